"""Score proposed cuts against a recording's published ones, and the plain scipy script to beat."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from mocaviewer.model import Floats, Ints, Recording
from mocaviewer.model.arrays import bridge_gaps


def _spread(path: Floats) -> float:
    return float(np.linalg.norm(path.std(axis=0)))


class Truth:
    """The published cuts, without the still instances at either end, which are artefacts."""

    def __init__(self, rec: Recording) -> None:
        self.palm = bridge_gaps(rec.marker("PALM"))
        spreads = np.array([_spread(self.palm[each.rows]) for each in rec.instances])
        self.spread = float(np.median(spreads))
        moving = np.flatnonzero(spreads >= 0.2 * self.spread)
        self.cuts = rec.cuts[moving[0] : moving[-1] + 2]
        self.length = float(np.median(np.diff(self.cuts)))
        self.tolerance = max(3.0, 0.1 * int(self.length))

    def f1(self, proposed: Ints, given: int = 0) -> float:
        """F1 on all but the first `given` cuts.

        Repetitions before the first published cut and after the last were left unmarked, so a proposal
        there is false only where the palm is still or it crowds the one before.
        """
        half = int(self.length) // 2
        inside = (proposed >= self.cuts[0] - self.tolerance) & (proposed <= self.cuts[-1] + self.tolerance)
        crowded = np.diff(proposed, prepend=-self.length) < int(self.length) / 2
        still = [_spread(self.palm[max(0, p - half) : p + half]) < 0.1 * self.spread for p in proposed]
        stray = np.sum(~inside & (crowded | np.array(still, dtype=bool)))
        scored = proposed[inside & (proposed > (self.cuts[given - 1] + self.tolerance if given else -1))]
        free = scored.tolist()
        for cut in self.cuts[given:]:
            if matches := [p for p in free if abs(p - cut) <= self.tolerance]:
                free.remove(matches[0])
        return float(2 * (len(scored) - len(free)) / (len(scored) + stray + len(self.cuts) - given))

    def has_length(self, proposed: Ints) -> bool:
        return len(proposed) > 1 and abs(np.median(np.diff(proposed)) / self.length - 1) <= 0.15

    def error(self, proposed: Ints, given: int) -> float:
        """The median distance in samples from a published cut to the nearest proposed one."""
        return float(np.median(np.abs(self.cuts[given:, None] - np.append(proposed, 0)).min(axis=1)))


def scipy_cuts(rec: Recording, examples: Ints | None = None) -> list[Ints]:
    """The extrema of each palm axis, widest axis first, or nearest to the examples first."""
    palm = bridge_gaps(rec.marker("PALM"))
    length = _period(palm) if examples is None else float(np.median(np.diff(examples)))
    found = []
    for axis in np.argsort(-palm.std(axis=0)):
        signal = gaussian_filter1d(palm[:, axis], max(1, length / 40))
        least = 0.075 * np.ptp(np.percentile(signal, [5, 95]))
        found += [
            find_peaks(s, distance=max(1, 0.6 * length), prominence=least)[0] for s in (-signal, signal)
        ]
    if examples is not None:
        found.sort(key=lambda cuts: np.abs(examples[:, None] - cuts).min(axis=1, initial=len(palm)).mean())
    return found


def _period(palm: Floats) -> float:
    velocity = gaussian_filter1d(palm, 3, axis=0, order=1)
    power = np.abs(np.fft.rfft(velocity.clip(*np.percentile(velocity, [2, 98])), 2 * len(palm), axis=0)) ** 2
    likeness = np.fft.irfft(power.sum(axis=1))[: len(palm) // 4]
    lags = 12 + find_peaks(likeness[12:])[0]
    return float(lags[np.argmax(likeness[lags])])
