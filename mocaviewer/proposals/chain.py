"""Choose, among possible cuts, those that are clearest and follow one another most evenly."""

from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.hints import Feedback
from mocaviewer.proposals.proposal import rejection_radius
from mocaviewer.signals.peaks import distance_to_nearest

# Far more than any neighbour could gain by an example's absence.
_EXAMPLE_GAIN = 100.0


class Candidates(NamedTuple):
    """Possible cuts, in order. A gain of 1 is as clear as a cut gets, and 0 is no sign of one."""

    samples: Ints
    gains: Floats

    def where(self, keep: NDArray[np.bool_] | Ints) -> "Candidates":
        return Candidates(self.samples[keep], self.gains[keep])


def best_chain(
    found: Candidates, period: float, feedback: Feedback, *, by_pattern: bool = False
) -> Candidates:
    """The cuts with the highest total of gains, less the costs of their spacing. All examples are in it.

    A match `by_pattern` says more than a peak does, so its gain counts for more beside the rhythm.
    """
    examples = feedback.examples
    is_free = distance_to_nearest(found.samples, examples) >= tuning.SHORTEST * period
    is_free &= distance_to_nearest(found.samples, feedback.rejected) > rejection_radius(period)
    found = found.where(is_free)
    at = np.searchsorted(found.samples, examples)
    samples = np.insert(found.samples, at, examples)
    worth = found.gains - tuning.PASS_MARK
    if by_pattern:
        worth = tuning.PATTERN_WEIGHT * (found.gains - tuning.PATTERN_PASS_MARK)
    worth = np.insert(worth, at, _EXAMPLE_GAIN)
    chosen = _best_path(samples.tolist(), worth.tolist(), period)
    return Candidates(samples, np.insert(found.gains, at, 1.0)).where(chosen)


def _best_path(samples: list[int], worth: list[float], period: float) -> Ints:
    """By dynamic programming. Beyond some distance every step is a break, which keeps this linear."""
    break_from = period * np.exp(np.sqrt(tuning.BREAK / tuning.TEMPO))
    # For each cut, the best total of a chain that ends there, and the cut before it; -1 for none.
    totals: list[float] = []
    previous: list[int] = []
    first_near = 0
    before_break = (-inf, -1)
    for k, sample in enumerate(samples):
        while sample - samples[first_near] > break_from:
            before_break = max(before_break, (totals[first_near] - tuning.BREAK, first_near))
            first_near += 1
        best = max((0.0, -1), before_break)
        for earlier in range(first_near, k):
            best = max(best, (totals[earlier] - _cost((sample - samples[earlier]) / period), earlier))
        totals.append(best[0] + worth[k])
        previous.append(best[1])

    path = []
    if totals and max(totals) > 0:
        k = int(np.argmax(totals))
        while k >= 0:
            path.append(k)
            k = previous[k]
    return np.array(path[::-1], dtype=np.int64)


def _cost(length: float) -> float:
    """Of an instance that lasts so many periods."""
    if length < tuning.SHORTEST:
        # Only two examples can afford this.
        return _EXAMPLE_GAIN / 4
    cost = tuning.TEMPO * log(length) ** 2
    if length < 1:
        return tuning.HURRIED * cost
    return cost
