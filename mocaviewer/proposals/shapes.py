"""The shape of the path between two cuts, whatever its place, tempo and rests."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.motion import Motion
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.sampling import TINY, spread_out

_POINTS = 12
# A route has so many marks for each sample, since fast stretches need more than their share.
_MARKS_PER_SAMPLE = 4


class Route:
    """A motion laid out by distance travelled, smoothed so that strokes within one `period` merge."""

    def __init__(self, motion: Motion, period: float) -> None:
        path = smooth(motion.path, tuning.SHAPE_SMOOTHING * period)
        steps = np.linalg.norm(np.diff(path, axis=0), axis=1) + TINY
        travelled = np.append(0, steps.cumsum())
        marks = np.linspace(0, travelled[-1], _MARKS_PER_SAMPLE * len(path))
        self._mark_of_sample = travelled / marks[1]
        self._points = np.column_stack([np.interp(marks, travelled, axis) for axis in path.T])

    def shapes(self, starts: Ints, stops: Ints) -> tuple[Floats, Floats]:
        """Each stretch as a centred vector of length 1, and its radius."""
        first = np.take(self._mark_of_sample, starts, mode="clip")
        last = np.take(self._mark_of_sample, stops, mode="clip")
        marks = np.linspace(first, last, _POINTS, axis=1).round().astype(np.intp)
        points = self._points[marks]
        centred = (points - points.mean(axis=1, keepdims=True)).reshape(len(points), -1)
        length = np.linalg.norm(centred, axis=1) + TINY
        return centred / length[:, None], length / _POINTS**0.5


def likeness(shapes: Floats, models: Floats) -> Floats:
    """How like `models` each shape is: the share of its variance that the more similar ones explain."""
    models = models[spread_out(len(models), tuning.MOST_PATTERNS)]
    best_first = np.sort(shapes @ models.T, axis=1)[:, ::-1]
    correlation = best_first[:, int(tuning.ALIKE_SHARE * len(models))]
    result: Floats = correlation.clip(0) ** 2
    return result


def size_likeness(sizes: Floats, usual: float) -> Floats:
    """1 for the usual size, and towards 0 for a much larger or smaller one."""
    result: Floats = np.exp(-tuning.SIZE_WEIGHT * np.log(sizes / usual) ** 2)
    return result
