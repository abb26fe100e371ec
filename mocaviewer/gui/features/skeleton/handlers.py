"""What the skeleton's commands do."""

from PySide6.QtWidgets import QLineEdit

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.skeleton.panel import SkeletonPanel
from mocaviewer.gui.features.skeleton.viewpoints import Viewpoint
from mocaviewer.io.skeletons import save_definition
from mocaviewer.model import Skeleton


def look_from(workspace: Workspace, viewpoint: Viewpoint) -> None:
    angles = viewpoint.angles(workspace.session.markers, workspace.playback.sample)
    workspace.part(SkeletonPanel).look_from(*angles)


def redraw(workspace: Workspace) -> None:
    workspace.part(SkeletonPanel).redraw()


def draw_bones(workspace: Workspace) -> None:
    panel = workspace.part(SkeletonPanel)
    if panel.drawing_bones:
        panel.finish_bones()
    else:
        panel.begin_bones()


def save(workspace: Workspace) -> None:
    skeleton = workspace.session.recording.skeleton
    if not skeleton.bones:
        raise InputError("There are no bones yet. Use View > Skeleton > Draw Bones first.")
    name = QLineEdit(skeleton.name or "My marker set")
    about = "Recordings with these markers will get these bones."
    if dialogs.form(workspace.window, "Save the Definition", {"Name": name}, about):
        path = save_definition(Skeleton(name.text().strip(), skeleton.bones, workspace.session.marker))
        workspace.say(f"Saved {path}")
