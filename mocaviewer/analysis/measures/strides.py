"""The times and the length of a stride, over ground or on a treadmill."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from mocaviewer.model import Floats
from mocaviewer.model.gait import FOOT_OFF, FOOT_STRIKE, GaitEvent

# The part of stance in which the forefoot lies still on the ground, and that in which the heel does.
_TOE_AT_REST = (0.3, 0.6)
_HEEL_AT_REST = (0.2, 0.4)
# Without a foot off, stance is taken to be as short as a runner's.
_SHORTEST_STANCE = 0.4
# Over ground the resting foot creeps by a few percent of the stride. On a belt it makes nearly all of it.
_ON_A_BELT = 0.25
_STEPS_IN_A_STRIDE = 2


class Stride(NamedTuple):
    """NaN where an event or a marker is missing. `belt_speed_mm_per_s` is 0 over ground."""

    stride_time_s: float
    stride_length_mm: float
    speed_mm_per_s: float
    cadence_steps_per_min: float
    stance_percent: float
    step_time_s: float
    double_support_percent: float
    belt_speed_mm_per_s: float


def measure_stride(
    events: Sequence[GaitEvent],
    strike: GaitEvent,
    stop: int,
    rate: float,
    foot: tuple[Floats, Floats] | None,
) -> Stride:
    """Measure the stride from a foot's `strike` to its next, at sample `stop`.

    Parameters
    ----------
    events
        All of the recording's, in order.
    foot
        The (samples, 3) positions of that foot's heel and toe, if it has such markers.
    """
    start = strike.sample
    first = bisect_left(events, start, key=lambda event: event.sample)
    last = bisect_right(events, stop, key=lambda event: event.sample)
    inside = [event for event in events[first:last] if event.person == strike.person]
    own = [event for event in inside if event.side == strike.side]
    others = [event for event in inside if event.side != strike.side]
    foot_off = _the_one(own, FOOT_OFF)
    other_strike = _the_one(others, FOOT_STRIKE)
    other_off = _the_one(others, FOOT_OFF)

    double_support = nan
    if other_off <= other_strike <= foot_off:
        double_support = (other_off - start) + (foot_off - other_strike)
    elif foot_off <= other_strike <= other_off:
        # Running: each foot leaves the ground before the other lands.
        double_support = 0.0

    samples = stop - start
    seconds = samples / rate
    length = belt_travel = nan
    if foot is not None:
        length, belt_travel = _length(*foot, start, foot_off, stop)
    return Stride(
        stride_time_s=seconds,
        stride_length_mm=length,
        speed_mm_per_s=length / seconds,
        cadence_steps_per_min=_STEPS_IN_A_STRIDE * 60 / seconds,
        stance_percent=100 * (foot_off - start) / samples,
        step_time_s=(stop - other_strike) / rate,
        double_support_percent=100 * double_support / samples,
        belt_speed_mm_per_s=belt_travel / seconds,
    )


def _the_one(events: Sequence[GaitEvent], label: str) -> float:
    """The sample of the only event with this label; NaN if there are none or several."""
    samples = {event.sample for event in events if event.label == label}
    if len(samples) != 1:
        return nan
    return samples.pop()


def _length(heel: Floats, toe: Floats, start: int, foot_off: float, stop: int) -> tuple[float, float]:
    """How far the foot gets over the surface that it walks on, and how far that surface moves meanwhile."""
    stance = foot_off - start
    if np.isnan(stance):
        stance = _SHORTEST_STANCE * (stop - start)
    advance = _first_known([track[stop] - track[start] for track in (heel, toe)])
    resting = [
        _velocity(track, start + round(since * stance), start + round(until * stance))
        for track, (since, until) in ((toe, _TOE_AT_REST), (heel, _HEEL_AT_REST))
    ]
    belt = _first_known(resting) * (stop - start)
    over_the_belt = float(np.linalg.norm(advance - belt))
    belt_travel = float(np.linalg.norm(belt))
    if np.isnan(over_the_belt):
        return nan, nan
    if belt_travel > _ON_A_BELT * over_the_belt:
        return over_the_belt, belt_travel
    return float(np.linalg.norm(advance)), 0.0


def _velocity(track: Floats, first: int, last: int) -> Floats:
    """(3,) millimetres per sample, between the first and the last sample of these that was seen."""
    stretch = track[first : max(last, first + 1) + 1]
    seen = np.flatnonzero(np.isfinite(stretch).all(axis=1))
    if len(seen) < 2:
        return np.full(3, nan)
    return (stretch[seen[-1]] - stretch[seen[0]]) / (seen[-1] - seen[0])


def _first_known(vectors: Sequence[Floats]) -> Floats:
    return next((vector for vector in vectors if np.isfinite(vector).all()), np.full(3, nan))
