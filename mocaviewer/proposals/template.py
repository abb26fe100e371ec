"""What a person's cuts teach: the signals that matter, the pattern around a cut, and how alike cuts are."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.pattern import Grid, agreement, features, likeness_to, pooled, tops_of
from mocaviewer.signals.peaks import distance_to_nearest, spaced
from mocaviewer.signals.sampling import TINY, spread_out

REJECTED_LIKENESS = -1.0
"""Where the likeness is no higher, nothing may be proposed."""
# Keeps a division safe where the examples are no more alike than chance.
_LEAST_CONTRAST = 0.1


class Template:
    """The movement around example cuts, in the signals that tell them best.

    Parameters
    ----------
    motions
        Whole signals of one recording. The first is the one that would be watched with no examples.
    examples
        Its samples that are cuts.
    period
        The usual length of an instance, in samples.

    Attributes
    ----------
    telling
        Positions in `motions` of those that are compared, the most telling first.
    shown
        The position of the one to show with the cuts.
    misses
        For each example that was tried, how many samples away the others would have put it.
    """

    def __init__(self, motions: Sequence[Motion], examples: Ints, period: float) -> None:
        self.motions = motions
        self.examples = examples
        self.period = period
        self._grid = Grid(len(motions[0]), period)
        self._travels = motions[0].travels(period)
        self._tried = examples[spread_out(len(examples), tuning.MOST_PATTERNS)]
        self._weigh_signals()
        self._patterns = self._patterns_at(motions, self._grid, self._tried)
        self._own_stream = self._features(motions, self._grid, self._grid.samples)
        self._own = likeness_to(*self._patterns, self._own_stream)
        self._leave_one_out()

    def likeness(self, motions: Sequence[Motion], grid: Grid, rejected: Ints) -> Floats:
        """At each step of a recording: 1 if it is as like the examples as they are, 0 if as most steps are.

        It is `REJECTED_LIKENESS` where a movement is more like a rejected one. `motions` match its own.
        """
        stream = self._own_stream
        likenesses = self._own
        if motions is not self.motions:
            stream = self._features(motions, grid, grid.samples)
            likenesses = likeness_to(*self._patterns, stream)
        raw = pooled(likenesses)
        chance = float(np.percentile(raw, tuning.CHANCE_PERCENTILE))
        likeness = (raw - chance) / max(self._usual - chance, _LEAST_CONTRAST)

        # A rejected cut that looks like the examples says nothing about any other.
        unlike = rejected[np.interp(rejected, grid.samples, likeness) < 1 - tuning.PASS_MARK]
        if len(unlike):
            unlike = unlike[spread_out(len(unlike), tuning.MOST_PATTERNS)]
            from_rejected = 1 - likeness_to(*self._patterns_at(motions, grid, unlike), stream).max(axis=0)
            from_examples = 1 - likenesses.max(axis=0)
            likeness[from_rejected < tuning.NEARER_REJECTED * from_examples] = REJECTED_LIKENESS
        return likeness

    def _weigh_signals(self) -> None:
        """A signal counts by its size among those of its unit, and by how alike it is at the examples."""
        around = self._grid.around(self._tried)
        found = [agreement(self._grid.velocity(motion, around, self._travels)) for motion in self.motions]
        shares, sizes = np.array(found).T
        largest: dict[str, float] = defaultdict(lambda: TINY)
        for motion, size in zip(self.motions, sizes, strict=True):
            largest[motion.signal.unit] = max(largest[motion.signal.unit], size)
        scales = [largest[motion.signal.unit] for motion in self.motions]
        self._weights = shares**tuning.AGREEMENT_POWER / scales
        worth = self._weights * sizes
        self.telling: list[int] = np.argsort(-worth, kind="stable")[: tuning.MOST_SIGNALS].tolist()
        self.shown = 0
        if worth[0] < tuning.SHOWN_SHARE * worth.max():
            self.shown = self.telling[0]

    def _features(self, motions: Sequence[Motion], grid: Grid, at: Floats) -> Floats:
        return features(
            [self._weights[k] * grid.velocity(motions[k], at, self._travels) for k in self.telling]
        )

    def _patterns_at(self, motions: Sequence[Motion], grid: Grid, cuts: Ints) -> tuple[Floats, Floats]:
        around = grid.around(cuts)
        seen = (around >= 0) & (around <= len(motions[0]) - 1)
        return self._features(motions, grid, around), seen.astype(np.float32)

    def _leave_one_out(self) -> None:
        """Find each example by the others."""
        misses = []
        heights = []
        for k, example in enumerate(self._tried.tolist()):
            others = np.delete(self._own, k, axis=0)
            first = max(0, round(example / self._grid.step) - self._grid.reach)
            near = others[:, first : first + 2 * self._grid.reach + 1]
            if not near.size:
                continue
            likeness = pooled(near)
            tops, top_heights = tops_of(likeness, self._grid)
            heights.append(likeness.max())
            miss = self.period / 2
            if len(tops):
                miss = abs(first * self._grid.step + tops[top_heights.argmax()] - example)
            misses.append(miss)
        self.misses = np.array(misses)
        # One example can only be compared with the best that the recording has besides.
        if not heights:
            tops, top_heights = tops_of(pooled(self._own), self._grid)
            leading = spaced(tops, top_heights, self.period / 2)
            is_other = distance_to_nearest(tops[leading], self.examples) > self.period / 2
            heights = [top_heights[leading][is_other].max(initial=0)]
        self._usual = float(np.median(heights))
