"""How long a repetition lasts, from the movement alone."""

from typing import NamedTuple

import numpy as np

from mocaviewer.model import Floats
from mocaviewer.proposals import tuning
from mocaviewer.proposals.motion import Motion
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import local_maxima, peak_shifts
from mocaviewer.signals.sampling import TINY

# At each level of detail, periods of this many steps are looked for.
_FEWEST_STEPS = 6
_MOST_STEPS = 48
# Smoothing over so many steps removes what halving the detail would alias.
_HALVING_SIGMA = 1.7


class _Period(NamedTuple):
    """`strength` grows with how regular and how large the movement is."""

    samples: float
    strength: float


class _Repeat(NamedTuple):
    """The lag at which velocity repeats, its autocorrelation there, and the radius of the movement."""

    lag: float
    regularity: float
    extent: float


def find_periods(motion: Motion) -> list[float]:
    """The distinct, credible periods in samples, strongest first."""
    found = sorted(_periods_by_level(motion), key=lambda period: -period.strength)
    distinct = [period.samples for period in found[:1]]
    for samples, strength in found[1:]:
        if strength < tuning.CREDIBLE * found[0].strength or _is_echo(samples, distinct[0], len(motion)):
            continue
        if all(abs(np.log(samples / other)) > tuning.SAME_PERIOD for other in distinct):
            distinct.append(samples)
    return distinct


def rhythm_strength(motion: Motion) -> float:
    """How regular and how large the strongest rhythm is; 0 if there is none."""
    return max((period.strength for period in _periods_by_level(motion)), default=0.0)


def beats_twice_in(motion: Motion, other: Motion) -> bool:
    """Whether the strongest rhythm of `motion` is twice as fast as that of `other`, at the same rate."""
    periods = find_periods(motion)[:1] + find_periods(other)[:1]
    return len(periods) == 2 and _is_double(periods[1], periods[0])


def _is_double(period: float, other: float) -> bool:
    return abs(period / other - 2) < tuning.ECHO


def _periods_by_level(motion: Motion) -> list[_Period]:
    """The periods of repetitions, but not of bouts of them.

    The path is halved in detail again and again, so that strokes and the slower action which holds
    them each show at their own level.
    """
    found = []
    shortest = tuning.SHORTEST_SECONDS * motion.rate
    longest = np.inf
    # Noise is strongest in the finest detail.
    path = smooth(motion.path, 1.0)
    step = 1
    while len(path) >= 2 * _FEWEST_STEPS:
        repeat = _first_repeat(path)
        if repeat and repeat.extent > motion.least_movement and shortest <= repeat.lag * step < longest:
            samples = repeat.lag * step
            size = repeat.extent**tuning.EXTENT_POWER
            room = (1 - repeat.lag / len(path)) ** tuning.CHANCE_POWER
            found.append(_Period(samples, repeat.regularity * size * room))
            if repeat.regularity > tuning.BOUT_REGULARITY:
                bout = max(tuning.BOUT_REPETITIONS * samples, tuning.BOUT_SECONDS * motion.rate)
                longest = min(longest, bout)
        path = smooth(path, _HALVING_SIGMA)[::2]
        step *= 2
    return found


def _is_echo(period: float, strongest: float, sample_count: int) -> bool:
    """Whether a slower rhythm is only every second repetition, or too rare to be more than chance."""
    if _is_double(period, strongest):
        return True
    return period > max(strongest, sample_count / tuning.FEWEST_GROUPS)


def _first_repeat(path: Floats) -> _Repeat | None:
    velocity = np.gradient(path, axis=0)
    vigour = np.sqrt(smooth((velocity**2).sum(axis=1), _MOST_STEPS / _FEWEST_STEPS))
    # Weighted by itself, so that idle stretches do not lower it.
    usual_vigour = float(vigour @ vigour / max(vigour.sum(), TINY))
    quiet = tuning.QUIET * usual_vigour
    if quiet < TINY:
        return None
    evened = (velocity / np.maximum(vigour, quiet)[:, None]).ravel()
    shifts = np.arange(min(_MOST_STEPS, len(path) * 3 // 4)) * path.shape[1]
    likeness = np.array([evened[shift:] @ evened[: len(evened) - shift] for shift in shifts])
    likeness /= likeness[0]

    tops = local_maxima(likeness)
    best = likeness[tops].max(initial=0)
    if best <= 0:
        return None
    top = tops[likeness[tops] >= tuning.NEARLY_BEST * best][:1]
    lag = float((top + peak_shifts(likeness, top))[0])
    if lag < _FEWEST_STEPS:
        return None
    circumference = np.average(vigour, weights=np.minimum(vigour, quiet)) * lag
    return _Repeat(lag, float(likeness[top[0]]), float(circumference / (2 * np.pi)))
