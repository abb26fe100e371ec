"""The first and last cut of a bout, which have a repetition on one side only.

A pattern matches only by half there, and a peak may lie anywhere in the rest beside it. So these cuts are
judged by the instance that they close.
"""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.chain import Candidates
from mocaviewer.proposals.hints import Feedback
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.shapes import Route, likeness, size_likeness
from mocaviewer.signals.sampling import spread_out

_LENGTHS_TRIED = 40


def with_tidy_ends(chain: Candidates, motion: Motion, period: float, feedback: Feedback) -> Candidates:
    """The chain with its two ends mended, if its instances are alike enough to tell. Examples stay."""
    if len(chain.samples) < tuning.FEWEST_ALIKE:
        return chain
    instances = _Instances(motion, period, chain.samples)
    if instances.usual_likeness < tuning.REGULAR:
        return chain
    cuts = chain.samples.tolist()
    gains = chain.gains.tolist()
    # The same steps serve both ends, with the lists turned round for the first.
    for outwards in (-1, 1):
        cuts.reverse()
        gains.reverse()
        if cuts[-1] not in feedback.examples:
            if gains[-1] < tuning.CLEAR_GAIN and instances.is_unlike(cuts[-2], cuts[-1]):
                cuts.pop()
                gains.pop()
            else:
                cuts[-1] = instances.without_rest(cuts[-2], cuts[-1])
        closing = instances.closing_cut(cuts[-1], outwards)
        if closing is not None:
            cuts.append(closing)
            gains.append(tuning.CLEAR_GAIN)
    return Candidates(np.array(cuts, dtype=np.int64), np.array(gains))


class _Instances:
    """What the instances of a chain are like."""

    def __init__(self, motion: Motion, period: float, cuts: Ints) -> None:
        self._path = motion.path
        self._cuts = cuts
        self._length = float(np.median(np.diff(cuts)))
        self._route = Route(motion, period)
        self._shapes, sizes = self._route.shapes(cuts[:-1], cuts[1:])
        self._size = float(np.median(sizes))
        self.usual_likeness = float(np.median(likeness(self._shapes, self._shapes)))

    def is_unlike(self, cut: int, other: int) -> bool:
        shapes, _ = self._stretches(cut, np.array([other]))
        return bool(likeness(shapes, self._shapes)[0] < tuning.UNLIKE * self.usual_likeness)

    def closing_cut(self, cut: int, outwards: int) -> int | None:
        """Where one more whole repetition beyond a cut ends; None if there is none."""
        lengths = self._length * np.geomspace(1 / tuning.NEAR_PERIOD, tuning.NEAR_PERIOD, _LENGTHS_TRIED)
        ends = np.round(cut + outwards * lengths).astype(np.int64)
        ends = ends[(ends >= 0) & (ends < len(self._path))]
        if not len(ends) or self._ends_in_rest(outwards):
            return None
        shapes, sizes = self._stretches(cut, ends)
        scores = likeness(shapes, self._shapes) * size_likeness(sizes, self._size)
        if scores.max() < tuning.WHOLE * self.usual_likeness:
            return None
        return self.without_rest(cut, int(ends[scores.argmax()]))

    def without_rest(self, inner: int, outer: int) -> int:
        """The outer cut, moved in through any rest until its instance is no longer than usual."""
        inwards = int(np.sign(inner - outer))
        excess = abs(outer - inner) - round(self._length)
        rest = self._rest_beside(outer, inwards, excess)
        # Every turning point is briefly still, and a cut there stays exact.
        if rest < tuning.SAME_CUT * self._length:
            return outer
        return outer + inwards * rest

    def _ends_in_rest(self, outwards: int) -> bool:
        """Whether cuts mark the movement beyond them, as onsets do. With no such movement there is no cut."""
        tried = self._cuts[spread_out(len(self._cuts), tuning.MOST_PATTERNS)]
        rests = [self._rest_beside(cut, -outwards, round(self._length)) for cut in tried.tolist()]
        return bool(np.median(rests) > tuning.LONG_REST * self._length)

    def _rest_beside(self, cut: int, direction: int, most: int) -> int:
        """For how many samples, up to `most`, nothing moves on one side of a cut."""
        beside = np.take(self._path, cut + direction * np.arange(1, most + 1), axis=0, mode="clip")
        is_still = np.linalg.norm(beside - self._path[cut], axis=1) <= tuning.AT_REST * self._size
        return int(np.logical_and.accumulate(is_still).sum())

    def _stretches(self, cut: int, others: Ints) -> tuple[Floats, Floats]:
        """The shapes and sizes from a cut to each of some samples before or after it."""
        return self._route.shapes(np.minimum(cut, others), np.maximum(cut, others))
