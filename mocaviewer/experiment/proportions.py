"""Proportions with 95% confidence intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot, nan
from statistics import fmean

from mocaviewer.analysis.confidence import student_interval, wilson_interval


@dataclass(frozen=True)
class Share:
    """A proportion and its interval, from `count` trials or participants. NaN if there are none."""

    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        if not self.count:
            return "–"
        return f"{self.value:.0%} ({self.low * 100:.0f}–{self.high * 100:.0f})"


@dataclass(frozen=True)
class Difference(Share):
    """One proportion less another, from `count` participants."""

    def __str__(self) -> str:
        if not self.count:
            return "–"
        return f"{self.value * 100:+.0f} ({self.low * 100:+.0f} to {self.high * 100:+.0f})"


def share(outcomes: Iterable[bool]) -> Share:
    """With Wilson's score interval."""
    values = list(outcomes)
    count = len(values)
    if not count:
        return Share(nan, nan, nan, 0)
    successes = sum(values)
    low, high = wilson_interval(successes, count)
    return Share(successes / count, low, high, count)


def across(participants: Sequence[Sequence[bool]]) -> Share:
    """The mean of the participants' proportions, with Student's interval; one alone keeps Wilson's.

    Participants who happen to agree would give an interval of no width, so it is never narrower
    than Wilson's for all their trials together.
    """
    groups = [outcomes for outcomes in participants if outcomes]
    pooled = share(outcome for outcomes in groups for outcome in outcomes)
    if len(groups) < 2:
        return pooled
    shares = [fmean(outcomes) for outcomes in groups]
    low, high = student_interval(shares)
    low = min(low, pooled.low)
    high = max(high, pooled.high)
    return Share(fmean(shares), max(low, 0.0), min(high, 1.0), len(groups))


def difference(ones: Sequence[Sequence[bool]], others: Sequence[Sequence[bool]]) -> Difference:
    """The mean of each participant's proportion in `ones` less their own in `others`.

    The interval is Student's for paired values, and never narrower than Newcombe's for all their
    trials together, which is what one participant alone gets.
    """
    pairs = [(one, other) for one, other in zip(ones, others, strict=True) if one and other]
    if not pairs:
        return Difference(nan, nan, nan, 0)
    first = share(outcome for one, _ in pairs for outcome in one)
    second = share(outcome for _, other in pairs for outcome in other)
    value = first.value - second.value
    low = value - hypot(first.value - first.low, second.high - second.value)
    high = value + hypot(first.high - first.value, second.value - second.low)
    if len(pairs) > 1:
        differences = [fmean(one) - fmean(other) for one, other in pairs]
        value = fmean(differences)
        paired_low, paired_high = student_interval(differences)
        low = min(paired_low, low)
        high = max(paired_high, high)
    return Difference(value, max(low, -1.0), min(high, 1.0), len(pairs))
