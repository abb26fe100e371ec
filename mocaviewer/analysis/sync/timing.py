"""Changes to when a recording's cameras took their frames. Cuts are samples, so they never move."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.overlay.clicks import refitted
from mocaviewer.errors import FileError, InputError
from mocaviewer.io.cameras import video_offset
from mocaviewer.io.moca import CAMERA_NAMES
from mocaviewer.model import Camera, Floats, Recording
from mocaviewer.video import open_video

FrameTimes = Sequence[Floats | None]
"""Each camera's `Video.times`, or None if its video cannot be opened."""

# Marks closer than this would turn an error of one frame into a large drift; the newer replaces the older.
_MARKS_APART_SECONDS = 2.0
PACES = (1 / 20, 20.0)
"""Wide enough for slow motion."""


class Timing(NamedTuple):
    """Where a video lies on the markers' clock.

    Attributes
    ----------
    offset
        Mocap seconds at the video's first frame.
    pace
        Mocap seconds for each of the video's.
    """

    offset: float
    pace: float = 1.0


def frame_times(rec: Recording) -> FrameTimes:
    times: list[Floats | None] = [None] * len(rec.cameras)
    for position, camera in enumerate(rec.cameras):
        with suppress(FileError), open_video(camera.path) as video:
            times[position] = video.times
    return times


def share_a_clock(rec: Recording) -> bool:
    """MoCA's cameras do. Of others, nothing is known."""
    return all(camera.name in CAMERA_NAMES for camera in rec.cameras)


def retimed(
    rec: Recording, times: FrameTimes, timings: Mapping[int, Timing], *, together: bool = False
) -> Recording:
    """With new timings for some cameras. With `together`, the rest keep their relation to the first of those.

    Marks stay on their frames, and a calibration that was made from clicks is fitted again.
    """
    first, new = next(iter(timings.items()))
    old = rec.cameras[first]
    stretch = new.pace / old.pace
    cameras = list(rec.cameras)
    for position, camera in enumerate(rec.cameras):
        if position in timings:
            timing = timings[position]
        elif together:
            timing = Timing(new.offset + (camera.offset - old.offset) * stretch, camera.pace * stretch)
        else:
            continue
        moved = replace(camera, offset=float(timing.offset), pace=float(timing.pace))
        cameras[position] = _settled(rec, moved, times[position])
    return rec.with_cameras(cameras)


def marked(
    rec: Recording, times: FrameTimes, camera: int, frame: int, sample: int, *, together: bool = False
) -> Recording:
    """With a frame and a sample declared the same instant. From the second mark on, drift is fitted too."""
    old = rec.cameras[camera]
    own_times = times[camera]
    if own_times is None or not 0 <= frame < len(own_times):
        raise InputError(f"the video of {old.name} has no frame {frame + 1}")
    earlier = [
        (its_frame, its_sample)
        for its_frame, its_sample in old.marks
        if its_frame < len(own_times) and abs(own_times[its_frame] - own_times[frame]) >= _MARKS_APART_SECONDS
    ]
    marks = tuple(sorted([*earlier, (frame, sample)]))
    frames, samples = np.transpose(marks)
    video_seconds = own_times[frames]
    mocap_seconds = samples / rec.rate

    pace = old.pace
    if earlier:
        pace = float(np.polyfit(video_seconds, mocap_seconds, 1)[0])
        if not PACES[0] <= pace <= PACES[1]:
            other_frame, other_sample = earlier[0]
            raise InputError(
                f"frame {frame + 1} cannot be sample {rec.frame_number(sample)} if frame {other_frame + 1} "
                f"is sample {rec.frame_number(other_sample)}; reset the sync to start again"
            )
    offset = float(np.mean(mocap_seconds - pace * video_seconds))
    rec = retimed(rec, times, {camera: Timing(offset, pace)}, together=together)
    if together:
        # The others get the marks too, so that the next one may be made in any camera.
        rec = _with_marks_at(rec, times, mocap_seconds)
    return rec.with_camera(camera, replace(rec.cameras[camera], marks=marks))


def _with_marks_at(rec: Recording, times: FrameTimes, instants: Floats) -> Recording:
    """With marks on each video's frames that are nearest to these mocap seconds, where it covers them."""
    cameras = []
    for camera, its_times in zip(rec.cameras, times, strict=True):
        if its_times is not None:
            seconds = camera.mocap_seconds(its_times)
            covered = [instant for instant in instants if seconds[0] <= instant <= seconds[-1]]
            frames = [int(np.abs(seconds - instant).argmin()) for instant in covered]
            camera = replace(camera, marks=_marks_on(frames, seconds, rec.rate))
        cameras.append(camera)
    return rec.with_cameras(cameras)


def as_found(rec: Recording, times: FrameTimes, cameras: Sequence[int]) -> Recording:
    """With these cameras timed as the dataset or the files themselves say, and without marks."""
    found = {camera.path: Timing(camera.offset, camera.pace) for camera in rec.found_cameras}
    timings = {}
    for position in cameras:
        camera = rec.cameras[position]
        timings[position] = found.get(camera.path) or Timing(video_offset(rec, Path(camera.path)))
        rec = rec.with_camera(position, replace(camera, marks=()))
    return retimed(rec, times, timings)


def _settled(rec: Recording, camera: Camera, times: Floats | None) -> Camera:
    """The camera with its marks and its clicked calibration brought in line with its new timing."""
    if times is None:
        return replace(camera, marks=())
    frames = [frame for frame, _ in camera.marks if frame < len(times)]
    camera = replace(camera, marks=_marks_on(frames, camera.mocap_seconds(times), rec.rate))
    lens = camera.calibration
    if lens is None:
        return camera
    pixel_aspect = abs(lens.matrix[1][1] / lens.matrix[0][0])
    return refitted(rec, camera, times, lens.size, pixel_aspect)


def _marks_on(frames: Sequence[int], seconds: Floats, rate: float) -> tuple[tuple[int, int], ...]:
    return tuple((frame, round(float(seconds[frame]) * rate)) for frame in frames)
