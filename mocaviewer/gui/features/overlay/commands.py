"""Commands that calibrate the cameras and draw over them."""

from mocaviewer.gui.core.cameras import DRAW_NAMES, DRAW_OVERLAY
from mocaviewer.gui.core.command import (
    Command,
    Feature,
    has_keypoints,
    has_markers,
    has_markers_and_video,
    has_video,
)
from mocaviewer.gui.core.workspace import Workspace


def _can_be_calibrated(workspace: Workspace) -> bool:
    return has_markers(workspace) or has_video(workspace)


def _has_calibration(workspace: Workspace) -> bool:
    if not has_video(workspace):
        return False
    return any(camera.calibration or camera.clicks for camera in workspace.session.recording.cameras)


def _has_loaded_keypoints(workspace: Workspace) -> bool:
    return has_video(workspace) and any(camera.keypoints for camera in workspace.session.recording.cameras)


def _has_overlay(workspace: Workspace) -> bool:
    return _has_calibration(workspace) or has_keypoints(workspace)


def _toggle_guide(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import guide

    guide.toggle(workspace)


def _load_calibration(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import loading

    loading.load_calibration(workspace)


def _remove_calibration(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import loading

    loading.remove_calibration(workspace)


def _load_keypoints(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import loading

    loading.load_keypoints(workspace)


def _toggle_distances(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import distances

    distances.toggle(workspace)


def _remove_keypoints(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import loading

    loading.remove_keypoints(workspace)


def _redraw(workspace: Workspace) -> None:
    from mocaviewer.gui.features.overlay import drawing

    drawing.redraw(workspace)


COMMANDS = (
    Command(
        "calibrate",
        "Cameras/Overlay",
        30,
        "Calibrate by Clicking Markers",
        _toggle_guide,
        keys=("Ctrl+K",),
        needs=has_markers_and_video,
    ),
    Command(
        "load_calibration",
        "Cameras/Overlay",
        30,
        "Load a Calibration…",
        _load_calibration,
        needs=_can_be_calibrated,
    ),
    Command(
        "remove_calibration",
        "Cameras/Overlay",
        30,
        "Remove a Calibration…",
        _remove_calibration,
        needs=_has_calibration,
    ),
    Command("load_keypoints", "Cameras/Overlay", 31, "Load 2D Keypoints…", _load_keypoints, needs=has_video),
    Command(
        "keypoint_distances",
        "Cameras/Overlay",
        31,
        "Distances of the Keypoints",
        _toggle_distances,
        needs=has_keypoints,
    ),
    Command(
        "remove_keypoints",
        "Cameras/Overlay",
        31,
        "Remove Keypoints…",
        _remove_keypoints,
        needs=_has_loaded_keypoints,
    ),
    Command(
        "draw_overlay",
        "Cameras/Overlay",
        32,
        "Draw Markers and Keypoints",
        _redraw,
        keys=("D",),
        needs=_has_overlay,
        switch=DRAW_OVERLAY,
    ),
    Command(
        "draw_names",
        "Cameras/Overlay",
        32,
        "Draw Their Names",
        _redraw,
        keys=("Shift+D",),
        needs=_has_overlay,
        switch=DRAW_NAMES,
    ),
)


def install(workspace: Workspace) -> None:
    def follow_recording() -> None:
        if _has_overlay(workspace):
            _redraw(workspace)

    workspace.feed.cameras_changed.connect(follow_recording)
    workspace.session.markers_changed.connect(follow_recording)


OVERLAY = Feature(COMMANDS, install)
