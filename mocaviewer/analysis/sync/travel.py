"""The movement of a video and of the markers, in one form so that they compare."""

from dataclasses import dataclass

import numpy as np

from mocaviewer.model import Floats, Recording
from mocaviewer.model.arrays import bridge_gaps
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.flow import VideoMotion
from mocaviewer.signals.sampling import spread_out

_DIRECTIONS = 5
_MOST_MARKERS = 60
_FEW_GAPS = 0.02
_JITTER_SECONDS = 0.02


@dataclass(frozen=True, eq=False)
class Travel:
    """How far something has moved by each of `times`, in seconds.

    Column 0 of `totals` is the distance covered. The others are the way along each main direction.
    """

    times: Floats
    totals: Floats

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def moved(self, edges: Floats) -> Floats:
        """A row for each step between two of these seconds, however they fall among the samples."""
        return np.diff([np.interp(edges, self.times, column) for column in self.totals.T]).T


def video_travel(motion: VideoMotion) -> Travel:
    seconds = np.diff(motion.times)
    return _travel(motion.times, motion.speed * seconds, motion.flow * seconds[:, None])


def marker_travel(rec: Recording) -> Travel:
    missing = np.isnan(rec.positions[:, :, 0]).mean(axis=0)
    # A straight line across a gap is no movement that a camera saw, so the patchier markers stay out.
    usable = np.flatnonzero(missing <= max(_FEW_GAPS, np.percentile(missing, 25)))
    paths = bridge_gaps(rec.positions[:, usable[spread_out(len(usable), _MOST_MARKERS)]])
    steps = np.diff(smooth(paths, _JITTER_SECONDS * rec.rate), axis=0)
    lengths = np.linalg.norm(steps, axis=2).mean(axis=1)
    times = np.arange(rec.sample_count) / rec.rate
    return _travel(times, lengths, steps.reshape(len(steps), -1))


def _travel(times: Floats, lengths: Floats, steps: Floats) -> Travel:
    # A flash, a knock on the camera or a swapped marker must not outweigh all the rest.
    most = 1.5 * np.percentile(lengths, 98)
    rows = np.column_stack([lengths, steps])
    if most > 0:
        rows *= (most / np.maximum(lengths, most))[:, None]
    centred = rows[:, 1:] - rows[:, 1:].mean(axis=0)
    # The principal components. `eigh` gives the weakest first.
    _, directions = np.linalg.eigh(centred.T @ centred)
    along_main = centred @ directions[:, ::-1][:, :_DIRECTIONS]
    moved = np.column_stack([rows[:, 0], along_main])
    return Travel(times, np.insert(moved, 0, 0, axis=0).cumsum(axis=0))
