"""The export dialog's place in the File menu."""

from mocaviewer.gui.command import Command

# fmt: off
COMMANDS = (
    Command("export", "File/Export", 41, "Instances, Clips, Frames, Video or Plots…",
            "exporting.handlers:export", ("Ctrl+Shift+E",)),
)
# fmt: on
