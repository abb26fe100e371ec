"""Give a recording its cameras, each placed on the recording's clock."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import moca
from mocaviewer.io.dataset import absolute, bears_id, cameras_of_take, home_of_take, videos_of
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.store.following import is_of_file
from mocaviewer.model import Camera, Recording
from mocaviewer.model.names import readable
from mocaviewer.video.image_folders import RATE as IMAGE_RATE
from mocaviewer.video.image_folders import is_image_folder, numbered_images

# A video that was cropped with its trial may be longer or shorter by a keyframe's distance.
_CROPPING_SLACK_SECONDS = 0.5


def with_found_cameras(rec: Recording) -> Recording:
    """Look for the videos of a recording that has just been read from `rec.path`."""
    if rec.path is None:
        return rec
    if any(Path(camera.path) == rec.path for camera in rec.found_cameras):
        return _with_cameras_of_take(rec, rec.path)
    cameras, notes = moca.find_cameras(rec.path, rec.rate)
    if not cameras:
        camera_ids = [camera_id for camera_id, _ in rec.movie_delays if camera_id]
        videos = videos_of(rec.path, camera_ids)
        cameras = tuple(_new_camera(rec, video) for video in videos)
        notes = _placement_notes(rec, cameras)
    elif notes:
        # MoCA's table could not place them.
        cameras = tuple(replace(camera, offset=video_offset(rec, Path(camera.path))) for camera in cameras)
    return replace(rec, found_cameras=cameras, notes=rec.notes + notes)


def _with_cameras_of_take(rec: Recording, video: Path) -> Recording:
    """A video's own camera and the others of its take, as they were set up under any of them."""
    own = rec.found_cameras[0]
    others = cameras_of_take(video)[1:]
    cameras = {own.path: own}
    for other in others:
        cameras[str(other)] = Camera(str(other), readable(other.stem), pace=own.pace)
    for other in others:
        if saved := _cameras_saved_under(other, own):
            cameras |= {camera.path: camera for camera in saved if camera.path in cameras}
            break
    notes = rec.notes
    home = home_of_take(video)
    if home != video:
        notes += (f"This take's work is saved under {readable(home.name)}; name that video to use its cuts.",)
    return replace(rec, found_cameras=tuple(cameras.values()), notes=notes)


def _cameras_saved_under(video: Path, own: Camera) -> list[Camera]:
    """The cameras that were saved with another video of the take, moved onto the clock of `own`."""
    stored = sidecar.readable_work(layout.work_path(video), video)
    if stored is None or not stored.setup.cameras or not is_of_file(stored, video):
        return []
    own_there = next((camera for camera in stored.setup.cameras if camera.path == own.path), None)
    if own_there is None:
        return []
    stretch = own.pace / own_there.pace
    moved = []
    for camera in stored.setup.cameras:
        offset = (camera.offset - own_there.offset) * stretch
        pace = own.pace * (camera.pace / own_there.pace)
        # Marks are samples of the other video.
        moved.append(replace(camera, offset=offset, pace=pace, marks=()))
    return moved


def with_videos(rec: Recording, videos: Sequence[Path | str] | Path | str) -> Recording:
    """Make these the cameras. One that the recording already has keeps its name and sync."""
    if isinstance(videos, Path | str):
        videos = [videos]
    known = {camera.path: camera for camera in (*rec.found_cameras, *rec.cameras)}
    cameras, added = [], []
    for video in dict.fromkeys(map(absolute, videos)):
        camera = known.get(str(video))
        if camera is None:
            if video.is_dir() and not is_image_folder(video):
                raise FileError(video, "is a folder without numbered images")
            if not video.exists():
                raise FileError(video, "no such video")
            camera = _new_camera(rec, video)
            added.append(camera)
        cameras.append(camera)
    return replace(rec, notes=rec.notes + _placement_notes(rec, added)).with_cameras(cameras)


def video_offset(rec: Recording, video: Path) -> float:
    """The recording's seconds at a video's first frame, as far as the files themselves tell.

    A video runs from the start of the capture, plus any delay that a C3D file states, while a cropped
    trial starts at its `first_frame`. But a video that is as long as the trial was cropped with it.
    """
    offset = _capture_offset(rec, video)
    if not rec.first_frame or offset >= 0:
        return offset
    seconds = _video_seconds(video)
    if seconds is None:
        return offset
    lead_in = -offset
    cropped_alike = abs(seconds - rec.duration) < min(lead_in / 2, _CROPPING_SLACK_SECONDS)
    ends_before_the_trial = seconds <= lead_in
    if cropped_alike or ends_before_the_trial:
        return 0.0
    return offset


def _new_camera(rec: Recording, video: Path) -> Camera:
    if video.is_dir() and len(numbered_images(video)) == rec.sample_count:
        # Images state no rate, but there is one for each sample.
        return Camera(str(video), readable(video.name), pace=IMAGE_RATE / rec.rate)
    return Camera(str(video), readable(video.stem), video_offset(rec, video))


def _capture_offset(rec: Recording, video: Path) -> float:
    return _stated_delay(rec, video) - rec.first_frame / rec.rate


def _stated_delay(rec: Recording, video: Path) -> float:
    """The delay of the camera that the video is named after, or else the one that all cameras share."""
    for camera_id, delay in rec.movie_delays:
        if camera_id and bears_id(video, camera_id):
            return delay
    delays = {delay for _, delay in rec.movie_delays}
    if len(delays) == 1:
        return delays.pop()
    return 0.0


def _video_seconds(video: Path) -> float | None:
    from mocaviewer.video.packets import stated_seconds

    try:
        return stated_seconds(video)
    except FileError:
        return None


def _placement_notes(rec: Recording, cameras: Sequence[Camera]) -> tuple[str, ...]:
    """Name the videos that neither reach the cropped trial nor have its length."""
    notes = []
    for camera in cameras:
        video = Path(camera.path)
        if camera.offset == _capture_offset(rec, video):
            continue
        seconds = _video_seconds(video)
        if seconds is not None and abs(seconds - rec.duration) >= _CROPPING_SLACK_SECONDS:
            notes.append(
                f"The markers start {rec.first_frame / rec.rate:.2f} s into the capture, but {video.name} "
                f"lasts only {seconds:.2f} s. It was placed at their start; check its sync."
            )
    return tuple(notes)
