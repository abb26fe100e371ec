"""Conventions that cut at the minima or maxima of one coordinate, and proposals from any cuts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.model.arrays import runs
from mocaviewer.proposals import tuning
from mocaviewer.proposals.chain import Candidates
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.proposal import AXIS_NAMES, Kind, Proposal
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import local_maxima, spaced
from mocaviewer.signals.sampling import TINY, spread_out, weighted_median, windows

# A movement's size is judged at so many places, from so many samples at each.
_PLACES = 200
_PHASES = 12
_DENOISING_SAMPLES = 1.5
_BESIDE_GAP_SAMPLES = 2


@dataclass(frozen=True, eq=False)
class Extremum:
    """Cuts lie at the peaks of `curve`: a coordinate of `motion`, or for minima its negative."""

    motion: Motion
    period: float
    curve: Floats
    kind: Kind
    axis: int | None

    @cached_property
    def peaks(self) -> Ints:
        """The maxima that are the highest in their neighbourhood."""
        curve = self.curve
        near = max(1, round(tuning.NEIGHBOURHOOD * self.period))
        # A perfectly flat rest, as in generated data, has no peak to begin or end a bout, so its ends do.
        flats = runs(np.diff(curve) == 0)
        is_outer = (flats[:, 0] == 0) | (flats[:, 1] == len(curve) - 1)
        is_rest = np.diff(flats)[:, 0] > np.where(is_outer, near, self.period)
        ends = flats[is_rest].ravel()
        tops = np.union1d(local_maxima(curve), ends[(ends > 0) & (ends < len(curve) - 1)])
        if not len(tops):
            return tops
        bounds = np.clip(tops[:, None] + [-near, near + 1], 0, len(curve)).ravel()
        # Every second span lies between two neighbourhoods.
        highest_near = np.maximum.reduceat(np.append(curve, 0), bounds)[::2]
        highest: Ints = tops[curve[tops] >= highest_near]
        return highest

    @cached_property
    def falls(self) -> Floats:
        """How far the curve falls from each peak before it rises higher, as the mean of both sides."""
        far = max(2, round(tuning.RIVALRY * self.period))
        below = self.curve[self.peaks, None] - windows(self.curve, self.peaks, far)
        falls = np.zeros(len(self.peaks))
        for side in (below[:, far::-1], below[:, far:]):
            is_past_higher = np.logical_or.accumulate(side < 0, axis=1)
            falls += np.where(is_past_higher, 0, side).max(axis=1) / 2
        return falls

    @cached_property
    def leading(self) -> Ints:
        """The positions in `peaks` of those that no higher one outranks."""
        real = np.flatnonzero(self.falls > tuning.RIPPLE * weighted_median(self.falls))
        peaks = self.peaks[real]
        return real[spaced(peaks, self.curve[peaks], tuning.RIVALRY * self.period)]

    @property
    def usual_fall(self) -> float:
        return weighted_median(self.falls[self.leading])

    def heights_at(self, samples: Ints) -> Floats:
        """How far the curve lies above its lowest point nearby, on the side where that is less."""
        far = max(2, round(tuning.RIVALRY * self.period))
        below = self.curve[samples, None] - windows(self.curve, samples, far)
        heights: Floats = np.minimum(below[:, : far + 1].max(axis=1), below[:, far:].max(axis=1))
        return heights

    def candidates(self, enough: Floats | float) -> Candidates:
        """The peaks, which gain for falling far `enough` and for being the highest around."""
        gains = np.sqrt(np.minimum(self.falls / (enough + TINY), 1)) - tuning.OUTRANKED
        gains[self.leading] += tuning.OUTRANKED
        return Candidates(self.peaks, gains)

    def proposal(self, cuts: Ints, confidence: Floats) -> Proposal:
        words = f"{self.motion.name} {self.kind}"
        if self.axis is not None:
            words = f"{self.motion.name} {AXIS_NAMES[self.axis]} {self.kind}"
        return proposal_from(self.motion, cuts, confidence, words, self.kind, self.axis)


def extrema_of(motion: Motion, period: float) -> list[Extremum]:
    """The minima and the maxima of each coordinate. Clean data is not smoothed, so cuts are exact."""
    path = motion.path
    if motion.noise > tuning.NOISY * size_of(motion, period):
        path = smooth(path, tuning.NOISE_SMOOTHING * period)
    columns: dict[int | None, Floats] = dict(enumerate(path.T))
    if len(columns) == 1:
        columns = {None: path[:, 0]}
    elif motion.travels(period):
        # The horizontal extrema of a walk mean nothing.
        columns = {2: path[:, 2]}
    extrema = []
    for axis, column in columns.items():
        extrema.append(Extremum(motion, period, -column, "minima", axis))
        extrema.append(Extremum(motion, period, column, "maxima", axis))
    return extrema


def size_of(motion: Motion, period: float) -> float:
    """The usual radius of the movement in one period, where there is any. Noise adds little to it."""
    phases = np.linspace(0, period, _PHASES).round().astype(np.intp)
    rows = spread_out(len(motion), _PLACES)[:, None] + phases
    stretches = np.take(smooth(motion.path, _DENOISING_SAMPLES), rows, axis=0, mode="clip")
    return weighted_median(np.linalg.norm(stretches.std(axis=1), axis=1))


def proposal_from(
    motion: Motion, cuts: Ints, confidence: Floats, words: str, kind: Kind, axis: int | None
) -> Proposal:
    """A proposal from rows of `motion`, shown by its component `axis`, its speed or, for None, all of it."""
    confidence = np.clip(confidence, 0, 1)
    if motion.missing.any():
        by_gap = windows(motion.missing.astype(np.float32), cuts, _BESIDE_GAP_SAMPLES).any(axis=1)
        confidence = np.where(by_gap, tuning.IN_GAP * confidence, confidence)
    signal = motion.signal
    curve = signal.name
    if motion.is_envelope:
        curve = f"{signal.name}.envelope"
    elif axis is not None:
        curve = f"{signal.name}.{AXIS_NAMES[axis]}"
    marker, marker_axis = _marker_and_axis(signal, axis)
    samples = motion.first + cuts.astype(np.int64)
    return Proposal(samples, confidence, words, motion.rate, marker, marker_axis, kind, signal.name, curve)


def _marker_and_axis(signal: SignalEntry, axis: int | None) -> tuple[str, int | None]:
    if signal.derivation in AXIS_NAMES:
        signal, axis = signal.inputs[0], AXIS_NAMES.index(signal.derivation)
    if signal.kind == "marker":
        return signal.name, axis
    return "", None
