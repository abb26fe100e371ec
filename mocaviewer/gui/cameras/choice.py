"""What features that work on one camera at a time share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox

from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window
    from mocaviewer.video.loader import VideoInfo

Part = TypeVar("Part", bound=QObject)


def part_of(window: "Window", kind: type[Part]) -> Part:
    """The window's one object of a class, made when first needed. It must be the window's descendant."""
    make: Callable[[Window], Part] = kind
    return window.findChild(kind) or make(window)


def open_info(window: "Window", camera: int) -> "VideoInfo":
    info, name = window.feed.infos[camera], window.feed.cameras[camera].name
    if info is None or info.error:
        raise InputError(f"The video of {name} {info.error if info else 'is still opening'}.")
    return info


class CameraChoice(QComboBox):
    """Shows and sets the current camera, as a click on its picture does."""

    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._panel, self._feed = window.cameras, window.feed
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(160)
        self.setAccessibleName("Camera")
        self.activated.connect(self._choose)
        self._feed.cameras_changed.connect(self._follow)
        self._panel.current_changed.connect(self._follow)
        self._follow()

    def _choose(self, camera: int) -> None:
        if self._panel.enlarged is not None:
            self._panel.enlarge(camera)
        self._panel.choose(camera)

    def _follow(self) -> None:
        names = [camera.name for camera in self._feed.cameras]
        if names != [self.itemText(k) for k in range(self.count())]:
            self.clear()
            self.addItems(names)
        self.setCurrentIndex(self._panel.current)
