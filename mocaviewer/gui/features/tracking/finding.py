"""Track hands or a body: get the models, run them on the cameras, and keep whom the person picks."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox

from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.pretrained import with_models
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.tracking.picking import Offer, offers_of, pick
from mocaviewer.gui.features.tracking.results import PendingTracks
from mocaviewer.model import Camera, Track
from mocaviewer.progress import Progress, share_of
from mocaviewer.signals.tracking import models
from mocaviewer.signals.tracking.keeping import stored_track
from mocaviewer.signals.tracking.subjects import keypoints_of, track

_TITLES = {"hands": "Track Hands", "body": "Track a Body"}


def start(workspace: Workspace, model: str) -> None:
    models.require_runtime()
    recording = workspace.session.document.path
    cameras = _chosen_cameras(workspace, _TITLES[model])
    if cameras:
        with_models(workspace, models.MEDIAPIPE, partial(_run, workspace, recording, cameras, model))


def _chosen_cameras(workspace: Workspace, title: str) -> tuple[Camera, ...]:
    cameras = workspace.session.recording.cameras
    if len(cameras) == 1:
        return cameras
    field = QComboBox()
    field.addItems([*(camera.name for camera in cameras), "All cameras"])
    field.setCurrentIndex(workspace.cameras.current)
    if not dialogs.form(workspace.window, title, {"Camera": field}):
        return ()
    if field.currentIndex() == len(cameras):
        return cameras
    return (cameras[field.currentIndex()],)


def _run(
    workspace: Workspace, recording: Path, cameras: tuple[Camera, ...], model: str, folder: Path
) -> None:
    def work(progress: Progress) -> list[list[Offer]]:
        offers = []
        for number, camera in enumerate(cameras):
            share = share_of(progress, number, len(cameras))
            offers.append(offers_of(camera.path, track(camera.path, model, models=folder, progress=share)))
        return offers

    def done(offers: list[list[Offer]]) -> None:
        choose = partial(_choose, workspace, recording, model, dict(zip(cameras, offers, strict=True)))
        workspace.part(PendingTracks).when_shown(recording, choose)

    key = f"track {model} {[camera.path for camera in cameras]}"
    workspace.jobs.run(f"Tracking the {model}", work, done, key=key)


def _choose(workspace: Workspace, recording: Path, model: str, offers: dict[Camera, list[Offer]]) -> None:
    workspace.notices.dismiss("tracking")
    workspace.notices.dismiss("not picked")
    empty = [camera.name for camera in offers if not offers[camera]]
    if empty:
        workspace.notices.post("tracking", f"Found no {model} in {', '.join(empty)}.")
    passed_over = {}
    for camera in offers:
        offer = pick(workspace.window, f"{_TITLES[model]} in {camera.name}", offers[camera])
        if offer:
            _keep(workspace, recording, model, camera, offer)
        elif offers[camera]:
            passed_over[camera] = offers[camera]
    if passed_over:
        # The question comes up by itself, so a key that was meant for something else may have closed it.
        again = {"Pick Again": partial(_choose, workspace, recording, model, passed_over)}
        names = ", ".join(camera.name for camera in passed_over)
        workspace.notices.post("not picked", f"Nothing that was tracked in {names} is kept.", again)


def _keep(workspace: Workspace, recording: Path, model: str, camera: Camera, offer: Offer) -> None:
    def work(progress: Progress) -> Track:
        return stored_track(recording, model, keypoints_of(offer.subjects))

    def done(stored: Track) -> None:
        workspace.part(PendingTracks).keep(recording, _TITLES[model], camera.path, stored)
        workspace.say(f"{offer.description}. Ctrl+P plots any of the points.")

    workspace.jobs.run("Keeping the track", work, done)
