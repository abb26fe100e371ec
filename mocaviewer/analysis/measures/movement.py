"""What one signal does between two instants."""

from math import ceil, floor, nan
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.measures.smoothness import log_dimensionless_jerk, sparc
from mocaviewer.model import Floats, Signal
from mocaviewer.signals.kinematics import magnitude, speed

PERCENT = np.arange(101)
"""The instants of a curve over normalised time."""


class Movement(NamedTuple):
    """In the signal's unit and in seconds. With a gap, only `missing_percent` is known.

    A point has no minimum, peak or mean, and its `range` is the furthest that it gets from its start.
    """

    minimum: float = nan
    peak: float = nan
    peak_time_s: float = nan
    peak_time_percent: float = nan
    range: float = nan
    mean: float = nan
    path_length: float = nan
    peak_speed: float = nan
    sparc: float = nan
    ldlj: float = nan
    missing_percent: float = 0.0


def measure_movement(signal: Signal, start: float, stop: float) -> tuple[Movement, Floats | None]:
    """Measure a signal from `start` to `stop` seconds.

    Returns
    -------
    movement
        Its measures.
    curve : (101,)
        Its values at `PERCENT` of that time. None for a point, an instant, or a stretch with a gap.
    """
    # Rounding keeps an instant that is on a row from falling just beside it.
    begin, end = round(start * signal.rate, 6), round(stop * signal.rate, 6)
    last_row = len(signal.values) - 1
    # A slower signal's last row stands for the time until its next would come.
    if last_row < end < last_row + 1:
        begin, end = min(begin, last_row), last_row
    first, last = floor(begin), ceil(end)
    values = signal.values[first : last + 1].astype(np.float64)
    known = 0
    if len(values):
        known = int(np.isfinite(magnitude(values)).sum())
    needed = last + 1 - first
    if known < needed:
        return Movement(missing_percent=100 * (1 - known / needed)), None

    rows = np.arange(first, last + 1, dtype=np.float64)
    if last > first:
        # The ends may lie between two rows of a signal at another rate.
        ends = (
            values[0] + (begin - first) * (values[1] - values[0]),
            values[-1] - (last - end) * (values[-1] - values[-2]),
        )
        values[0], values[-1] = ends
        rows[0], rows[-1] = begin, end
    movement = _extremes(values, (rows - begin) / signal.rate)
    if begin == end:
        return movement, None

    profile = _speed_profile(signal, ceil(begin), floor(end))
    movement = movement._replace(
        path_length=float(magnitude(np.diff(values, axis=0)).sum()),
        peak_speed=max(profile.tolist(), default=nan),
        sparc=sparc(profile, signal.rate),
        ldlj=log_dimensionless_jerk(profile),
    )
    if signal.components > 1:
        return movement, None
    return movement, np.interp(begin + (end - begin) * PERCENT / 100, rows, values)


def _extremes(values: Floats, seconds: Floats) -> Movement:
    if values.ndim > 1:
        return Movement(range=float(magnitude(values - values[0]).max()))
    highest = int(values.argmax())
    minimum, peak = float(values.min()), float(values[highest])
    duration = float(seconds[-1])
    if not duration:
        return Movement(minimum=minimum, peak=peak, mean=peak)
    return Movement(
        minimum=minimum,
        peak=peak,
        peak_time_s=float(seconds[highest]),
        peak_time_percent=100 * float(seconds[highest]) / duration,
        range=peak - minimum,
        mean=float(np.trapezoid(values, seconds)) / duration,
    )


def _speed_profile(signal: Signal, first: int, last: int) -> Floats:
    """The plotted speed of rows `first` to `last`, without an end row that lacks a neighbour.

    A one-sided difference there would count as a jerk.
    """
    padded = signal.values[max(first - 1, 0) : last + 2].astype(np.float64)
    profile = speed(padded, signal.rate)[1:-1]
    return profile[np.isfinite(profile)]
