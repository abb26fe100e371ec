"""Commands that calibrate the cameras and draw over them."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, has_markers, has_video
from mocaviewer.gui.sync.commands import has_markers_and_video

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def _has_calibration(window: "Window") -> bool:
    return has_video(window) and any(c.calibration or c.clicks for c in window.session.recording.cameras)


def _has_keypoints(window: "Window") -> bool:
    return has_video(window) and any(camera.keypoints for camera in window.session.recording.cameras)


def _has_overlay(window: "Window") -> bool:
    return _has_calibration(window) or _has_keypoints(window)


_OVERLAY = "Cameras/Overlay"

# fmt: off
COMMANDS = (
    Command("calibrate", _OVERLAY, 30, "Calibrate by Clicking Markers", "overlay.guide:toggle", ("Ctrl+K",),
            needs=has_markers_and_video),
    Command("load_calibration", _OVERLAY, 30, "Load a Calibration…", "overlay.loading:load_calibration",
            needs=has_markers),
    Command("remove_calibration", _OVERLAY, 30, "Remove a Calibration…",
            "overlay.loading:remove_calibration", needs=_has_calibration),
    Command("load_keypoints", _OVERLAY, 31, "Load 2D Keypoints…", "overlay.loading:load_keypoints",
            needs=has_video),
    Command("keypoint_distances", _OVERLAY, 31, "Distances of the Keypoints", "overlay.distances:toggle",
            needs=_has_keypoints),
    Command("remove_keypoints", _OVERLAY, 31, "Remove Keypoints…", "overlay.loading:remove_keypoints",
            needs=_has_keypoints),
    Command("draw_overlay", _OVERLAY, 32, "Draw Markers and Keypoints", "overlay.drawing:redraw", ("D",),
            needs=_has_overlay, remembered=True),
    Command("draw_names", _OVERLAY, 32, "Draw Their Names", "overlay.drawing:redraw", ("Shift+D",),
            needs=_has_overlay, remembered=False),
)
# fmt: on


def install(window: "Window") -> None:
    def follow_recording() -> None:
        if _has_overlay(window):
            from mocaviewer.gui.overlay.drawing import redraw

            redraw(window)

    window.feed.cameras_changed.connect(follow_recording)
    window.session.markers_changed.connect(follow_recording)
