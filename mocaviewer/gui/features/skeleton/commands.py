"""Commands about the skeleton."""

from functools import partial

from mocaviewer.gui.core.command import Command, Feature, has_markers
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.skeleton import handlers
from mocaviewer.gui.features.skeleton.panel import TRAIL, SkeletonPanel
from mocaviewer.gui.features.skeleton.viewpoints import VIEWPOINTS, Viewpoint


def _is_drawing_bones(workspace: Workspace) -> bool:
    return workspace.part(SkeletonPanel).drawing_bones


def _viewpoint_command(number: int, viewpoint: Viewpoint) -> Command:
    run = partial(handlers.look_from, viewpoint=viewpoint)
    keys = (f"Alt+{number}",)
    return Command(viewpoint.command, "View/Skeleton", 30, viewpoint.title, run, keys=keys, needs=has_markers)


COMMANDS = (
    *(_viewpoint_command(number, each) for number, each in enumerate(VIEWPOINTS, 1)),
    Command("trail", "View/Skeleton", 31, "Trail", handlers.redraw, needs=has_markers, switch=TRAIL),
    Command(
        "draw_bones",
        "View/Skeleton",
        32,
        "Draw Bones",
        handlers.draw_bones,
        needs=has_markers,
        checked=_is_drawing_bones,
    ),
    Command("save_skeleton", "View/Skeleton", 32, "Save the Definition…", handlers.save, needs=has_markers),
)


def install(workspace: Workspace) -> None:
    workspace.panels.offer("Skeleton", workspace.part(SkeletonPanel))


SKELETON = Feature(COMMANDS, install)
