"""Give cameras a calibration or keypoints from a file, and take them away."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from mocaviewer.analysis.overlay.rig import UNITS, UP_AXES, Rig, calibrated, read_rig, share_in_view
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.camera_choice import open_info
from mocaviewer.gui.core.cameras import DRAW_OVERLAY
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.overlay import distances
from mocaviewer.io.keypoints import Keypoints, remembered_keypoints
from mocaviewer.model import Recording
from mocaviewer.wording import counted

_IN_VIEW = 0.5


def load_calibration(workspace: Workspace) -> None:
    document, kinds = workspace.session.document, "Pose2Sim or Anipose (*.toml)"
    path, rec = (
        dialogs.choose_file(workspace.window, "Load a Calibration", kinds, document.path.parent),
        document.recording,
    )
    if path is None:
        return

    def confirm(found: tuple[Recording, Rig]) -> None:
        if workspace.session.current is document and (rig := _confirmed(workspace, *found)):
            workspace.jobs.run("Checking the videos", lambda progress: calibrated(found[0], rig), apply)

    def apply(changed: Recording) -> None:
        if workspace.session.current is not document:
            return
        _edit(workspace, "Load a Calibration", document.recording.with_cameras(changed.cameras))
        shares = {c.name: share_in_view(changed, c.calibration) for c in changed.cameras if c.calibration}
        advice = "D hides and shows the markers."
        if not changed.marker_names:
            advice = "Track in them, then triangulate (Cameras > Track)."
        workspace.say(f"{counted(len(shares), 'camera')} calibrated. {advice}")
        if missed := [name for name, share in shares.items() if share < _IN_VIEW]:
            text = f"Most markers miss the picture of {', '.join(missed)}. Check the unit and the up axis."
            workspace.notices.post("calibration", text, warning=True)

    workspace.jobs.run("Reading the calibration", lambda progress: read_rig(rec, path), confirm)


def _confirmed(workspace: Workspace, rec: Recording, rig: Rig) -> Rig | None:
    names = [_choice(["(none)", *rig.calibrations], name or "(none)") for name in rig.names]
    units, up = _choice(list(UNITS), rig.units), _choice([axis.upper() for axis in UP_AXES], rig.up.upper())
    fields: dict[str, QWidget] = {
        menu_text(f"{k + 1}. {Path(camera.path).name}"): names[k] for k, camera in enumerate(rec.cameras)
    }
    explanation = (
        "Each video takes one of the file's cameras. The file states neither its unit nor its up axis; "
        "those shown fit best."
    )
    if not dialogs.form(
        workspace.window, "Load a Calibration", fields | {"Unit": units, "Up axis": up}, explanation
    ):
        return None
    chosen = tuple(field.currentText() if field.currentIndex() else "" for field in names)
    return replace(rig, names=chosen, units=units.currentText(), up=up.currentText().lower())


def load_keypoints(workspace: Workspace) -> None:
    document, k = workspace.session.document, _which_camera(workspace, "Load 2D Keypoints", "path")
    if k is None:
        return
    open_info(workspace, k)  # refuses a video that cannot be shown
    video = document.recording.cameras[k].path
    kinds = "DeepLabCut, SLEAP, or any CLAD frame (*.csv *.h5 frame_*.txt)"
    path = dialogs.choose_file(workspace.window, "Load 2D Keypoints", kinds, Path(video).parent)
    if path is None:
        return

    def apply(keypoints: Keypoints) -> None:
        rec = document.recording
        if workspace.session.current is not document or video not in [c.path for c in rec.cameras[k : k + 1]]:
            return
        _edit(workspace, "Load Keypoints", rec.with_camera(k, replace(rec.cameras[k], keypoints=str(path))))
        workspace.cameras.choose(k)
        workspace.say(
            f"{counted(len(keypoints.names), 'joint')} in {counted(len(keypoints.frames), 'frame')}."
        )
        if rec.marker_names:
            distances.show(workspace)

    workspace.jobs.run("Reading keypoints", lambda progress: remembered_keypoints(path, progress), apply)


def remove_calibration(workspace: Workspace) -> None:
    _remove(workspace, "Remove a Calibration", calibration=None, clicks=())


def remove_keypoints(workspace: Workspace) -> None:
    _remove(workspace, "Remove Keypoints", keypoints="")


def _remove(workspace: Workspace, title: str, **blank: Any) -> None:
    if (k := _which_camera(workspace, title, *blank)) is not None:
        rec = workspace.session.recording
        workspace.session.edit(title, rec.with_camera(k, replace(rec.cameras[k], **blank)))


def _which_camera(workspace: Workspace, title: str, *having: str) -> int | None:
    """Asks only if several cameras have one of these attributes."""
    cameras = workspace.session.recording.cameras
    able = [k for k, camera in enumerate(cameras) if any(getattr(camera, name) for name in having)]
    if len(able) == 1:
        return able[0]
    field = _choice([cameras[k].name for k in able], cameras[workspace.cameras.current].name)
    return able[field.currentIndex()] if dialogs.form(workspace.window, title, {"Camera": field}) else None


def _choice(items: list[str], current: str) -> QComboBox:
    field = QComboBox()
    field.addItems(items)
    field.setCurrentText(current)
    return field


def _edit(workspace: Workspace, label: str, rec: Recording) -> None:
    workspace.switches.set(DRAW_OVERLAY, True)
    workspace.session.edit(label, rec)
