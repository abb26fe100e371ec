"""Each camera's 2D keypoints, as signals on the recording's clock."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.keypoints import Keypoints, camera_keypoints, remembered_keypoints
from mocaviewer.model import Camera, Floats, Recording
from mocaviewer.progress import Progress
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.video import open_video

# A sample that is this near to a frame, in frames, has that frame's value even beside a gap.
_ON_THE_FRAME = 0.1


def keypoint_signal_name(rec: Recording, camera: int, point: str) -> str:
    """The first camera's points go by their own names, unless a marker has that name too."""
    if camera > 0:
        return f"video {camera + 1} {point}"
    if point.casefold() in map(str.casefold, rec.marker_names):
        return f"video {point}"
    return point


def keypoint_signals(rec: Recording) -> Iterator[SignalEntry]:
    for position, camera in enumerate(rec.cameras):
        try:
            keypoints = camera_keypoints(camera)
        except FileError:
            # It is reported where the keypoints are drawn, and must not take the other signals with it.
            continue
        if keypoints is None or not Path(camera.path).exists():
            continue
        for column, point in enumerate(keypoints.names):
            name = keypoint_signal_name(rec, position, point)
            compute = partial(_per_sample, rec, camera, keypoints, column)
            yield SignalEntry(name, rec.rate, "px", "keypoint", 2, compute)


def newest_keypoint_signals(rec: Recording) -> list[SignalEntry]:
    """Those of what was tracked or loaded last, in the first camera that has any."""
    entries = {entry.name: entry for entry in keypoint_signals(rec)}
    for position, camera in enumerate(rec.cameras):
        with suppress(FileError):
            for path in camera.keypoint_files[-1:]:
                points = remembered_keypoints(Path(path)).names
                names = (keypoint_signal_name(rec, position, point) for point in points)
                return [entries[name] for name in names if name in entries]
    return []


def pixels_at(camera: Camera, keypoints: Keypoints, column: int, seconds: Floats) -> Floats:
    """(times, 2) pixels of a joint at the recording's `seconds`: between frames, and NaN beside a gap."""
    times = camera.mocap_seconds(frame_times(camera))
    pixels = keypoints.by_frame(len(times), column)
    if len(times) < 2:
        return np.full((len(seconds), 2), np.nan)
    first, last = times[0], times[-1]
    slack = _ON_THE_FRAME * (last - first) / (len(times) - 1)
    frames = np.interp(seconds, times, np.arange(len(times)))
    before = pixels[np.floor(frames).astype(int)]
    after = pixels[np.ceil(frames).astype(int)]
    values = before + (after - before) * (frames % 1)[:, None]
    on_a_frame = (np.abs(frames - frames.round()) < _ON_THE_FRAME)[:, None]
    values = np.where(on_a_frame & np.isnan(values), pixels[frames.round().astype(int)], values)
    values[(seconds < first - slack) | (seconds > last + slack)] = np.nan
    return values


def frame_times(camera: Camera) -> Floats:
    """The video's own seconds of each frame. They are remembered while its file stays the same."""
    from mocaviewer.model.revision import file_signature

    return _frame_times(camera.path, file_signature(Path(camera.path)))


@lru_cache(maxsize=16)
def _frame_times(path: str, signature: object) -> Floats:
    with open_video(path) as video:
        return video.times


def _per_sample(
    rec: Recording, camera: Camera, keypoints: Keypoints, column: int, progress: Progress
) -> Floats:
    return pixels_at(camera, keypoints, column, np.arange(rec.sample_count) / rec.rate)
