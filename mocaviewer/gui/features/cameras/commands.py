"""The Cameras menu."""

from mocaviewer.gui.core.command import Command, Feature, always, has_video
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.cameras import handlers
from mocaviewer.gui.features.cameras.panel import CameraPanel

COMMANDS = (
    Command("attach_videos", "Cameras", 10, "Attach Videos…", handlers.attach),
    Command("attach_images", "Cameras", 10, "Attach a Folder of Images…", handlers.attach_images),
    Command("detach_video", "Cameras", 10, "Detach a Video…", handlers.detach, needs=has_video),
    Command(
        "enlarge",
        "Cameras",
        20,
        "Enlarge the Next Camera",
        handlers.enlarge_next,
        keys=("E",),
        needs=has_video,
    ),
    Command(
        "reset_cameras",
        "Cameras",
        20,
        "Show All, Unzoomed",
        handlers.show_all,
        keys=("Shift+E",),
        needs=has_video,
    ),
    Command("tone", "Cameras", 20, "Brightness and Gamma…", handlers.show_tone, keys=("B",), needs=has_video),
    Command("clear_cache", "Cameras", 90, "Clear the Video Cache", handlers.clear_cache, needs=always),
)


def install(workspace: Workspace) -> None:
    workspace.panels.offer("Cameras", workspace.part(CameraPanel))


CAMERAS = Feature(COMMANDS, install)
