"""Each video's motion, as signals on the recording's clock."""

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from mocaviewer.model import Camera, Floats, Recording
from mocaviewer.progress import Progress
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.filters import smooth

if TYPE_CHECKING:
    from mocaviewer.signals.flow import VideoMotion

# Errors in the flow add up, so what changes more slowly than this is taken out of the path.
_PATH_MEMORY_SECONDS = 1.0

_SO_FAR: ContextVar["MotionSoFar | None"] = ContextVar("motion so far", default=None)


class MotionSoFar:
    """Within its `with` block and its thread, the signals of these videos wait for no measuring.

    They come from `motions`, by the video's path, and have gaps where those are not measured.

    Attributes
    ----------
    had_gaps
        Whether any signal that was worked out in the block came from an unfinished measurement.
    """

    def __init__(self, motions: Mapping[str, "VideoMotion"]) -> None:
        self.motions = motions
        self.had_gaps = False

    def __enter__(self) -> Self:
        self._token = _SO_FAR.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        _SO_FAR.reset(self._token)


def video_signal_names(camera: int) -> tuple[str, str]:
    """The names of the path and the motion of a camera, counted from 0.

    They go by its place and not its name, so that they mean the same in the next recording.
    """
    if camera == 0:
        return "video path", "video motion"
    return f"video {camera + 1} path", f"video {camera + 1} motion"


def video_signals(rec: Recording) -> Iterator[SignalEntry]:
    for position, camera in enumerate(rec.cameras):
        path, motion = video_signal_names(position)
        yield SignalEntry(path, rec.rate, "px", "video", 2, partial(_path, rec, camera), is_slow=True)
        yield SignalEntry(motion, rec.rate, "px/s", "video", 1, partial(_motion, rec, camera), is_slow=True)


def videos_behind(rec: Recording, entry: SignalEntry) -> set[str]:
    """The paths of the videos from whose motion a signal comes."""
    origins = {origin.name for origin in entry.origins if origin.is_slow}
    paths = set()
    for position, camera in enumerate(rec.cameras):
        if origins.intersection(video_signal_names(position)):
            paths.add(camera.path)
    return paths


def _measured(camera: Camera, progress: Progress) -> "VideoMotion":
    from mocaviewer.signals.flow import video_motion

    so_far = _SO_FAR.get()
    if so_far is None or camera.path not in so_far.motions:
        return video_motion(camera.path, progress)
    motion = so_far.motions[camera.path]
    if not motion.covers():
        so_far.had_gaps = True
    return motion


def _motion(rec: Recording, camera: Camera, progress: Progress) -> Floats:
    """The mean speed of the picture."""
    measured = _measured(camera, progress)
    return _per_sample(rec, camera, measured.middles, measured.speed)


def _path(rec: Recording, camera: Camera, progress: Progress) -> Floats:
    """The picture's mean flow added up, rightwards and upwards. Unlike speed, it tells there from back."""
    measured = _measured(camera, progress)
    if len(measured.times) < 2:
        return np.full((rec.sample_count, 2), np.nan)
    steps = measured.flow * np.diff(measured.times)[:, None] * (1, -1)
    path = np.nancumsum(np.insert(steps, 0, 0, axis=0), axis=0)
    steps_per_second = len(steps) / measured.times[-1]
    path = path - smooth(path, _PATH_MEMORY_SECONDS * steps_per_second)
    is_unmeasured = np.isnan(measured.speed)
    path[np.insert(is_unmeasured, 0, is_unmeasured[0])] = np.nan
    return np.column_stack([_per_sample(rec, camera, measured.times, column) for column in path.T])


def _per_sample(rec: Recording, camera: Camera, times: Floats, values: Floats) -> Floats:
    """Values at `times` of the video, at each of the recording's samples; NaN where it does not reach."""
    if len(times) < 2:
        return np.full(rec.sample_count, np.nan)
    seconds = camera.video_seconds(np.arange(rec.sample_count) / rec.rate)
    margin = times[1] - times[0]
    covered = (seconds > times[0] - margin) & (seconds < times[-1] + margin)
    return np.where(covered, np.interp(seconds, times, values), np.nan)
