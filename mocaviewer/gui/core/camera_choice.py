"""What features that work on one camera at a time share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import set_choices
from mocaviewer.gui.core.workspace import Workspace

if TYPE_CHECKING:
    from mocaviewer.video.loader import VideoInfo


def open_info(workspace: Workspace, camera: int) -> "VideoInfo":
    """What is known of a camera's video, or an error that says why it is not open."""
    info = workspace.feed.infos[camera]
    name = workspace.feed.cameras[camera].name
    if info is None:
        raise InputError(f"The video of {name} is still opening.")
    if info.error:
        raise InputError(f"The video of {name} {info.error}.")
    return info


def ask_for_camera(workspace: Workspace, title: str, positions: Sequence[int]) -> int | None:
    """One of these cameras, or None for Cancel. It asks only if there are several."""
    if len(positions) == 1:
        return positions[0]
    cameras = workspace.session.recording.cameras
    field = QComboBox()
    for position in positions:
        field.addItem(cameras[position].name, position)
    field.setCurrentIndex(max(0, field.findData(workspace.cameras.current)))
    if not dialogs.form(workspace.window, title, {"Camera": field}):
        return None
    return positions[field.currentIndex()]


class CameraChoice(QComboBox):
    """Shows and sets the current camera, as a click on its picture does."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._cameras, self._feed = workspace.cameras, workspace.feed
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(160)
        self.setAccessibleName("Camera")
        self.activated.connect(self._choose)
        self._feed.cameras_changed.connect(self._follow)
        self._cameras.current_changed.connect(self._follow)
        self._follow()

    def _choose(self, camera: int) -> None:
        if self._cameras.enlarged is not None:
            self._cameras.enlarge(camera)
        self._cameras.choose(camera)

    def _follow(self) -> None:
        set_choices(self, [camera.name for camera in self._feed.cameras])
        self.setCurrentIndex(self._cameras.current)
