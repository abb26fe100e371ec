"""Repetitions whose length shows that a cut is missing or doubled."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from mocaviewer.model import Floats, Recording
from mocaviewer.proposals import limits
from mocaviewer.proposals.finding import Finding, place_of
from mocaviewer.proposals.motion import Motion
from mocaviewer.signals.filters import running_median, smooth
from mocaviewer.signals.sampling import TINY


def odd_lengths(rec: Recording, motion: Motion, is_acting: NDArray[np.bool_]) -> Iterator[Finding]:
    """Missed and doubled cuts in each regular run of instances with one label.

    Instances are judged by time and by distance travelled, since a rest adds to the first alone.
    """
    labels = rec.index.instance_labels
    for _, group in groupby(range(len(labels)), key=labels.__getitem__):
        acting = [k for k in group if is_acting[k]]
        if len(acting) < limits.FEWEST_REPEATS:
            continue
        run = _Run(rec, motion, range(acting[0], acting[-1] + 1), is_acting)
        if run.is_regular:
            yield from run.missed_cuts()
            yield from run.doubled_cuts()


class _Run:
    """Neighbouring instances of one action. `long` and `far` compare each with those around it."""

    def __init__(self, rec: Recording, motion: Motion, numbers: range, is_acting: NDArray[np.bool_]) -> None:
        self._rec = rec
        self._first = numbers.start
        self._is_acting = is_acting[numbers.start : numbers.stop]
        self._cuts = rec.cuts[numbers.start : numbers.stop + 1]
        lengths = np.diff(self._cuts)
        path = motion.path[self._cuts[0] : self._cuts[-1] + 1]
        path = smooth(path, limits.JITTER * np.median(lengths))
        self._travelled = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
        self._travelled_at_cuts = self._travelled[self._cuts - self._cuts[0]]
        self._long = self._beside_neighbours(lengths)
        self._far = self._beside_neighbours(np.diff(self._travelled_at_cuts))

    @property
    def is_regular(self) -> bool:
        unevenness = np.median(np.abs(np.log(self._long[self._is_acting])))
        return bool(unevenness <= limits.REGULAR_LENGTHS)

    def missed_cuts(self) -> Iterator[Finding]:
        holds_several = (self._long > limits.TWO_LONG) & (self._far > limits.TWO_FAR)
        for k in np.flatnonzero(holds_several).tolist():
            start, stop = self._travelled_at_cuts[k : k + 2]
            one_way = (stop - start) / round(self._far[k])
            sample = int(self._cuts[0] + np.searchsorted(self._travelled, start + one_way))
            number = self._first + k
            message = (
                f"instance {number + 1} lasts {self._long[k]:.1f} times as long as its neighbours; "
                f"a cut may be missing near {place_of(self._rec, sample)}"
            )
            yield Finding(number, sample, "missed cut", message)

    def doubled_cuts(self) -> Iterator[Finding]:
        """The smallest pairs come first, and no instance is in two of them."""
        pair_sizes = np.maximum(self._long[:-1] + self._long[1:], self._far[:-1] + self._far[1:])
        reported: set[int] = set()
        for k in np.argsort(pair_sizes).tolist():
            if pair_sizes[k] >= limits.AS_ONE:
                break
            if reported & {k - 1, k + 1} or not self._is_acting[k : k + 2].any():
                continue
            reported.add(k)
            sample = int(self._cuts[k + 1])
            second = self._first + k + 1
            message = (
                f"instances {second} and {second + 1} together last as long as one; "
                f"the cut at {place_of(self._rec, sample)} may be extra"
            )
            yield Finding(second, sample, "doubled cut", message)

    def _beside_neighbours(self, amounts: Floats) -> Floats:
        positions = np.arange(len(amounts))
        usual = running_median(amounts[self._is_acting], limits.NEIGHBOURS) + TINY
        ratios: Floats = amounts / np.interp(positions, positions[self._is_acting], usual)
        return ratios
