"""A video's motion, from dense optical flow on small grey pictures.

It is measured in short pieces and in any order. What was measured is kept, even if the work is cancelled.
"""

from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from os import PathLike
from typing import TYPE_CHECKING, Protocol

import numpy as np

from mocaviewer.model import Floats, Image
from mocaviewer.progress import Progress, no_progress
from mocaviewer.video import open_video
from mocaviewer.video.measurements import stored_arrays

if TYPE_CHECKING:
    from mocaviewer.video.reader import Video

_PIXELS = 160 * 120
GRID = 6
"""The picture is divided into this many rows and columns of cells."""
_PIECE_ROWS = 32
# Between closer frames, slow movement is lost in the noise.
_MOST_FPS = 40
# Grey levels. Flow counts only where the picture changes, since on a bare wall it is made up.
_NOISE, _CLEAR_CHANGE = 2, 8
_METHOD = 3
"""Raise it when the numbers change, so that cached ones are not used."""


@dataclass(frozen=True, eq=False)
class VideoMotion:
    """Row k is the movement from `times[k]` to `times[k + 1]`, in the video's pixels per second.

    Attributes
    ----------
    times
        Seconds since the first frame, of the frames that were compared: all, up to 40 a second.
    speed
        The flow's length, averaged over the picture: the motion profile. NaN where not measured yet.
    flow
        The flow itself, rightwards and downwards, averaged over the picture.
    """

    times: Floats
    speed: Floats
    flow: Floats

    @property
    def middles(self) -> Floats:
        """The video seconds that each row stands for."""
        return (self.times[:-1] + self.times[1:]) / 2

    def covers(self, first: float = 0.0, last: float = np.inf) -> bool:
        """Whether all is measured between these video seconds."""
        start, stop = self.times.searchsorted([first, last])
        return len(self.times) > 0 and not np.isnan(self.speed[start:stop]).any()


NOTHING_MEASURED = VideoMotion(np.empty(0), np.empty(0), np.empty((0, 2)))
"""Stands for a video that has not been opened yet."""


class Watcher(Protocol):
    """Follows a measurement as it goes. It is called in the threads that measure."""

    def wanted_first(self) -> float:
        """The video second from which to go on measuring. What lies before it comes last."""

    def advanced(self, so_far: Callable[[], VideoMotion]) -> None:
        """Hear that another piece is measured."""


def video_motion(
    path: str | PathLike[str], progress: Progress = no_progress, watcher: Watcher | None = None
) -> VideoMotion:
    """Measure a video, or recall what was measured while its file was the same."""
    return _measured(path, progress, watcher).motion()


def flow_in_cells(path: str | PathLike[str], progress: Progress = no_progress) -> tuple[Floats, Floats]:
    """The same measurement as `video_motion`, for each part of the picture.

    Returns
    -------
    times : (rows + 1,)
        As in `VideoMotion`.
    cells : (rows, GRID, GRID, 3)
        Each cell's mean flow rightwards and downwards, and the flow's mean length. They are in pictures
        per second, whatever the video's size: a picture is the side of a square of its area.
    """
    flow = _measured(path, progress, None)
    return flow.times, flow.cells


class _Flow:
    """The arrays of `flow_in_cells`, NaN where not measured yet. A picture is `side` pixels."""

    def __init__(self, times: Floats, cells: Floats, side: Floats) -> None:
        self.times = times
        self.cells = cells
        self.side = side
        self._means = cells.mean(axis=(1, 2), dtype=np.float64)

    @classmethod
    def unmeasured(cls, video: "Video") -> "_Flow":
        times = video.times[:: _frames_per_row(video)]
        cells = np.full((len(times) - 1, GRID, GRID, 3), np.nan, np.float32)
        return cls(times, cells, np.sqrt(video.size[0] * video.size[1]))

    def missing_pieces(self) -> list[int]:
        """The first row of each piece that is not measured."""
        is_missing = np.isnan(self._means[::_PIECE_ROWS, 0])
        return (_PIECE_ROWS * np.flatnonzero(is_missing)).tolist()

    def add(self, start: int, steps: Floats) -> None:
        """Take how far each cell moved in each row from `start` on."""
        rows = slice(start, start + len(steps))
        seconds = np.diff(self.times[start : rows.stop + 1]).astype(np.float32)
        self.cells[rows] = steps / seconds[:, None, None, None]
        self._means[rows] = self.cells[rows].mean(axis=(1, 2), dtype=np.float64)

    def motion(self) -> VideoMotion:
        means = self._means * self.side
        return VideoMotion(self.times, means[:, 2], means[:, :2])


def _measured(path: str | PathLike[str], progress: Progress, watcher: Watcher | None) -> _Flow:
    with stored_arrays(path, "motion", _METHOD, progress) as stored:
        flow = None
        arrays = stored.read()
        if arrays:
            flow = _Flow(*arrays)
            if not flow.missing_pieces():
                return flow
        with open_video(path) as video:
            if flow is None:
                flow = _Flow.unmeasured(video)
            try:
                _measure_the_rest(video, flow, progress, watcher)
            finally:
                stored.write([flow.times, flow.cells, flow.side])
    return flow


def _measure_the_rest(video: "Video", flow: _Flow, progress: Progress, watcher: Watcher | None) -> None:
    missing = flow.missing_pieces()
    total = ceil(len(flow.cells) / _PIECE_ROWS)
    done = total - len(missing)

    def read_next_piece() -> tuple[int, list[Image]] | None:
        if not missing:
            return None
        position = 0
        if watcher is not None:
            wanted_row = flow.times.searchsorted(watcher.wanted_first())
            position = bisect_left(missing, wanted_row - _PIECE_ROWS) % len(missing)
        start = missing.pop(position)
        return start, _pictures(video, start, min(start + _PIECE_ROWS, len(flow.cells)))

    # The next piece is decoded on a second core while the flow of this one is worked out.
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(read_next_piece)
        while piece := coming.result():
            progress(done / total)
            coming = pool.submit(read_next_piece)
            start, pictures = piece
            flow.add(start, _steps(pictures))
            done += 1
            if watcher is not None:
                watcher.advanced(flow.motion)
    progress(1.0)


def _frames_per_row(video: "Video") -> int:
    return ceil(video.fps / _MOST_FPS)


def _pictures(video: "Video", first: int, last: int) -> list[Image]:
    """The small grey pictures at `times[first]` to `times[last]`."""
    shrink = (video.size[0] * video.size[1] / _PIXELS) ** 0.5
    width, height = (max(32, 8 * round(side / shrink / 8)) for side in video.size)
    pictures: list[Image] = []
    for row in range(first, last + 1):
        frame = row * _frames_per_row(video)
        pictures.extend(video.frames(frame, frame + 1, (width, height), gray=True))
    return pictures


def _steps(pictures: list[Image]) -> Floats:
    """How far each cell moved from each picture to the next, in pictures."""
    import cv2

    estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    estimator.setFinestScale(1)
    weight_of = np.interp(np.arange(256), (_NOISE, _CLEAR_CHANGE), (0, 1)).astype(np.float32)
    steps = np.zeros((len(pictures) - 1, GRID, GRID, 3), np.float32)
    for row, (previous, picture) in enumerate(pairwise(pictures)):
        # A destroyed frame comes black, and is no movement.
        if not (previous.any() and picture.any()):
            continue
        weight = cv2.LUT(cv2.blur(cv2.absdiff(picture, previous), (3, 3)), weight_of)
        flow = estimator.calc(previous, picture, None)  # type: ignore[call-overload]
        flow = cv2.multiply(flow, cv2.merge([weight, weight]))
        right, down = cv2.split(flow)
        for column, values in enumerate((right, down, cv2.magnitude(right, down))):
            steps[row, :, :, column] = cv2.resize(values, (GRID, GRID), interpolation=cv2.INTER_AREA)
    return steps / _PIXELS**0.5
