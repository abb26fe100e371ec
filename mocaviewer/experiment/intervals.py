"""Proportions with 95% confidence intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import nan, sqrt
from statistics import NormalDist, fmean, stdev

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    """A proportion and its interval, from `count` trials or participants. NaN if there are none."""

    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.low * 100:.0f}–{self.high * 100:.0f})" if self.count else "–"


def share(outcomes: Iterable[bool]) -> Share:
    """With Wilson's score interval."""
    values = list(outcomes)
    if not (count := len(values)):
        return Share(nan, nan, nan, 0)
    value, spread = sum(values) / count, _Z**2 / count
    centre = (value + spread / 2) / (1 + spread)
    half = sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Share(value, max(centre - half, 0.0), min(centre + half, 1.0), count)


def across(participants: Sequence[Sequence[bool]]) -> Share:
    """The mean of the participants' proportions, with Student's interval; one alone keeps Wilson's.

    Participants who happen to agree would give an interval of no width, so it is never narrower
    than Wilson's for all their trials together.
    """
    groups = [outcomes for outcomes in participants if outcomes]
    pooled = share(outcome for outcomes in groups for outcome in outcomes)
    if len(groups) < 2:
        return pooled
    from scipy.special import stdtrit

    values = [fmean(outcomes) for outcomes in groups]
    mean, half = fmean(values), float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / sqrt(len(values))
    return Share(
        mean, max(min(mean - half, pooled.low), 0.0), min(max(mean + half, pooled.high), 1.0), len(values)
    )
