"""Give cameras a calibration or keypoints from a file, and take them away."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from mocaviewer.analysis.overlay.rig import UNITS, UP_AXES, Rig, calibrated, read_rig, share_in_view
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.camera_choice import ask_for_camera, open_info
from mocaviewer.gui.core.cameras import DRAW_OVERLAY
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.overlay import distances
from mocaviewer.io.keypoints import Keypoints, remembered_keypoints
from mocaviewer.model import Calibration, Camera, Recording
from mocaviewer.progress import Progress
from mocaviewer.wording import counted

_LOAD_CALIBRATION = "Load a Calibration"
# A camera that has a smaller share of the markers in its picture gets a warning.
_IN_VIEW = 0.5


def load_calibration(workspace: Workspace) -> None:
    document = workspace.session.document
    kinds = "Pose2Sim or Anipose (*.toml)"
    path = dialogs.choose_file(workspace.window, _LOAD_CALIBRATION, kinds, document.path.parent)
    if path is None:
        return
    rec = document.recording

    def confirm(found: tuple[Recording, Rig]) -> None:
        if workspace.session.current is not document:
            return
        with_videos, guess = found
        rig = _confirmed(workspace, with_videos, guess)
        if rig:
            work = partial(_calibrated_cameras, with_videos, rig)
            workspace.jobs.run("Checking the videos", work, partial(apply, with_videos.cameras))

    def apply(found: Sequence[Camera], calibrations: dict[str, Calibration | None]) -> None:
        if workspace.session.current is not document:
            return
        # The cameras are taken as they are now, since a job may have added a track meanwhile.
        cameras = [*document.recording.cameras, *found[len(rec.cameras) :]]
        for position, camera in enumerate(cameras):
            if camera.path in calibrations:
                cameras[position] = replace(camera, calibration=calibrations[camera.path], clicks=())
        _edit(workspace, _LOAD_CALIBRATION, document.recording.with_cameras(cameras))
        _announce_calibration(workspace)

    workspace.jobs.run("Reading the calibration", lambda progress: read_rig(rec, path), confirm)


def _calibrated_cameras(rec: Recording, rig: Rig, progress: Progress) -> dict[str, Calibration | None]:
    """The calibration of each camera that the rig has one for, by the path of its video."""
    cameras = zip(calibrated(rec, rig).cameras, rig.names, strict=True)
    return {camera.path: camera.calibration for camera, name in cameras if name}


def _announce_calibration(workspace: Workspace) -> None:
    rec = workspace.session.recording
    shares = {each.name: share_in_view(rec, each.calibration) for each in rec.cameras if each.calibration}
    advice = "D hides and shows the markers."
    if not rec.marker_names:
        advice = "Track in them, then triangulate (Cameras > Track)."
    workspace.say(f"{counted(len(shares), 'camera')} calibrated. {advice}")
    missed = [name for name, share in shares.items() if share < _IN_VIEW]
    if missed:
        text = f"Most markers miss the picture of {', '.join(missed)}. Check the unit and the up axis."
        workspace.notices.post("calibration", text, warning=True)


def _confirmed(workspace: Workspace, rec: Recording, rig: Rig) -> Rig | None:
    """The rig as the person corrects it, or None for Cancel."""
    fields: dict[str, QWidget] = {}
    name_fields = []
    for number, (camera, name) in enumerate(zip(rec.cameras, rig.names, strict=True), 1):
        field = _choice(["(none)", *rig.calibrations], name)
        fields[menu_text(f"{number}. {Path(camera.path).name}")] = field
        name_fields.append(field)
    units = fields["Unit"] = _choice(list(UNITS), rig.units)
    up = fields["Up axis"] = _choice([axis.upper() for axis in UP_AXES], rig.up.upper())
    explanation = (
        "Each video takes one of the file's cameras. The file states neither its unit nor its up axis; "
        "those shown fit best."
    )
    if not dialogs.form(workspace.window, _LOAD_CALIBRATION, fields, explanation):
        return None
    names = ["", *rig.calibrations]
    chosen = tuple(names[field.currentIndex()] for field in name_fields)
    return replace(rig, names=chosen, units=units.currentText(), up=up.currentText().lower())


def load_keypoints(workspace: Workspace) -> None:
    title = "Load 2D Keypoints"
    document = workspace.session.document
    position = ask_for_camera(workspace, title, range(len(document.recording.cameras)))
    if position is None:
        return
    open_info(workspace, position)  # refuses a video that cannot be shown
    video = document.recording.cameras[position].path
    kinds = "DeepLabCut, SLEAP, or any CLAD frame (*.csv *.h5 frame_*.txt)"
    path = dialogs.choose_file(workspace.window, title, kinds, Path(video).parent)
    if path is None:
        return

    def apply(keypoints: Keypoints) -> None:
        rec = document.recording
        is_still_there = position < len(rec.cameras) and rec.cameras[position].path == video
        if workspace.session.current is not document or not is_still_there:
            return
        camera = replace(rec.cameras[position], keypoints=str(path))
        _edit(workspace, "Load Keypoints", rec.with_camera(position, camera))
        workspace.cameras.choose(position)
        joints = counted(len(keypoints.names), "joint")
        workspace.say(f"{joints} in {counted(len(keypoints.frames), 'frame')}.")
        if rec.marker_names:
            distances.show(workspace)

    workspace.jobs.run("Reading keypoints", partial(remembered_keypoints, path), apply)


def remove_calibration(workspace: Workspace) -> None:
    cameras = workspace.session.recording.cameras
    positions = [position for position, camera in enumerate(cameras) if camera.calibration or camera.clicks]
    _change_one_of(workspace, "Remove a Calibration", positions, calibration=None, clicks=())


def remove_keypoints(workspace: Workspace) -> None:
    cameras = workspace.session.recording.cameras
    positions = [position for position, camera in enumerate(cameras) if camera.keypoints]
    _change_one_of(workspace, "Remove Keypoints", positions, keypoints="")


def _change_one_of(workspace: Workspace, title: str, positions: list[int], **changes: Any) -> None:
    position = ask_for_camera(workspace, title, positions)
    if position is not None:
        rec = workspace.session.recording
        workspace.session.edit(title, rec.with_camera(position, replace(rec.cameras[position], **changes)))


def _choice(items: list[str], current: str) -> QComboBox:
    field = QComboBox()
    field.addItems(items)
    field.setCurrentText(current)
    return field


def _edit(workspace: Workspace, label: str, rec: Recording) -> None:
    workspace.switches.set(DRAW_OVERLAY, True)
    workspace.session.edit(label, rec)
