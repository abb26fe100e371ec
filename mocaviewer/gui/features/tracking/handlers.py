"""Remove tracks, export keypoints, and triangulate them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.analysis.overlay.triangulation import Triangulated, save_markers, triangulate
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.camera_choice import ask_for_camera
from mocaviewer.gui.core.opening import open_path
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.io.keypoints import camera_keypoints, write_keypoints
from mocaviewer.progress import Progress


def remove_track(workspace: Workspace) -> None:
    rec = workspace.session.recording
    tracks = [(position, track) for position, camera in enumerate(rec.cameras) for track in camera.tracks]
    field = QComboBox()
    field.addItems([f"{track.name} in {rec.cameras[position].name}" for position, track in tracks])
    if not dialogs.form(workspace.window, "Remove a Track", {"Track": field}):
        return
    position, unwanted = tracks[field.currentIndex()]
    # A job may have added a track while the question was open.
    rec = workspace.session.recording
    camera = rec.cameras[position]
    kept = tuple(track for track in camera.tracks if track.name != unwanted.name)
    workspace.session.edit("Remove a Track", rec.with_camera(position, replace(camera, tracks=kept)))


def export_keypoints(workspace: Workspace) -> None:
    title = "Export the Keypoints"
    cameras = workspace.session.recording.cameras
    positions = [position for position, camera in enumerate(cameras) if camera.keypoint_files]
    chosen = ask_for_camera(workspace, title, positions)
    if chosen is None:
        return
    camera = cameras[chosen]
    name = f"{Path(camera.path).stem}_keypoints.csv"
    path = dialogs.choose_output(workspace.window, title, name, "DeepLabCut (*.csv)")
    if path is None:
        return

    def work(progress: Progress) -> None:
        keypoints = camera_keypoints(camera, progress)
        assert keypoints
        write_keypoints(path, keypoints)

    workspace.jobs.run("Writing the keypoints", work, lambda _: workspace.say(f"Wrote {path}."))


def save_triangulated(workspace: Workspace) -> None:
    rec = workspace.session.recording

    def ask_where(result: Triangulated) -> None:
        kinds = "C3D (*.c3d);;MATLAB (*.mat)"
        path = dialogs.choose_output(workspace.window, "Save the 3D Points", f"{rec.name}_3d.c3d", kinds)
        if path:
            workspace.jobs.run(
                "Writing", lambda _: save_markers(result, rec, path), partial(offer, result, path)
            )

    def offer(result: Triangulated, path: Path, notes: list[str]) -> None:
        text = " ".join([f"Wrote {path.name}: {result.summary}.", *notes])
        workspace.notices.post("triangulated", text, {"Open It": partial(open_path, workspace, path)})

    workspace.jobs.run("Triangulating", partial(triangulate, rec), ask_where, key="triangulate")
