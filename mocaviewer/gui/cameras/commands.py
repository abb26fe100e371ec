"""The Cameras menu."""

from mocaviewer.gui.command import Command, always, has_video

# fmt: off
COMMANDS = (
    Command("attach_videos", "Cameras", 10, "Attach Videos…", "cameras.handlers:attach"),
    Command("detach_video", "Cameras", 10, "Detach a Video…", "cameras.handlers:detach", needs=has_video),
    Command("enlarge", "Cameras", 20, "Enlarge the Next Camera", "cameras.handlers:enlarge_next", ("E",),
            needs=has_video),
    Command("reset_cameras", "Cameras", 20, "Show All, Unzoomed", "cameras.handlers:show_all", ("Shift+E",),
            needs=has_video),
    Command("tone", "Cameras", 20, "Brightness and Gamma…", "cameras.handlers:show_tone", ("B",),
            needs=has_video),
    Command("clear_cache", "Cameras", 90, "Clear the Video Cache", "cameras.handlers:clear_cache",
            needs=always),
)
# fmt: on
