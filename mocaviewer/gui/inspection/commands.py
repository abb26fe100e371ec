"""The first part of the Analyse menu."""

from mocaviewer.gui.command import Command, has_dataset, has_markers

# fmt: off
COMMANDS = (
    Command("trajectories", "Analyse", 10, "Trajectories", "inspection.trajectories:show",
            ("Ctrl+Shift+T",), needs=has_markers),
    Command("histograms", "Analyse", 10, "3D+t Histograms", "inspection.histograms:show", ("Ctrl+Shift+H",),
            needs=has_markers),
    Command("statistics", "Analyse", 20, "Dataset Statistics", "inspection.statistics:show",
            ("Ctrl+Shift+D",), needs=has_dataset),
    Command("gaps", "Analyse", 30, "Gaps and False Markers", "inspection.gaps:show", ("Ctrl+Shift+G",),
            needs=has_markers),
)
# fmt: on
