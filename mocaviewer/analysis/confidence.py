"""95% confidence intervals, as (low, high)."""

from collections.abc import Sequence
from math import nan, sqrt
from statistics import NormalDist

import numpy as np

from mocaviewer.model import Floats

NO_INTERVAL = (nan, nan)
_UPPER_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_UPPER_QUANTILE)


def wilson_interval(successes: int, count: int) -> tuple[float, float]:
    """Wilson's score interval for a proportion. scipy.stats has it too, but is slow to import."""
    if not count:
        return NO_INTERVAL
    centre = (successes + _Z**2 / 2) / (count + _Z**2)
    half = _Z * sqrt(successes * (count - successes) / count + _Z**2 / 4) / (count + _Z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def student_interval(values: Floats | Sequence[float]) -> tuple[float, float]:
    """Student's interval for the mean, which needs two values."""
    from scipy.special import stdtrit

    count = len(values)
    if count < 2:
        return NO_INTERVAL
    mean = np.mean(values)
    half = stdtrit(count - 1, _UPPER_QUANTILE) * np.std(values, ddof=1) / sqrt(count)
    return float(mean - half), float(mean + half)
