"""Pair the sharp sounds of a video, such as claps and finger snaps, with jolts of the markers."""

import numpy as np

from mocaviewer.model import Floats, Recording
from mocaviewer.sound.summary import LEVEL_RATE, SoundSummary

_APART_SECONDS = 0.15
_MOST_EVENTS = 30
# Milliseconds of sound that are compared either side of an onset, and how much the power must grow.
_BEFORE, _AFTER, _SHARP_RISE = 40, 10, 30
# In mm/s. A jolt loses this much speed within `_JOLT_SECONDS`, and several times what others usually do.
_LEAST_JOLT, _JOLT_SECONDS, _STANDS_OUT = 250, 0.02, 4
_SAME_SECONDS = 0.025


def sound_onsets(summary: SoundSummary) -> Floats:
    """The video's seconds at which the loudest sharp sounds begin."""
    totals = np.cumsum(summary.power, dtype=np.float64)
    starts = np.arange(_BEFORE, len(totals) - _AFTER)
    after = (totals[starts + _AFTER] - totals[starts]) / _AFTER
    before = (totals[starts] - totals[starts - _BEFORE]) / _BEFORE
    strength = np.where((after > _SHARP_RISE * before) & (starts > 2 * _BEFORE), after, 0)
    return (starts[_strongest(strength, LEVEL_RATE, share=0.1)] + 1) / LEVEL_RATE


def marker_jolts(rec: Recording) -> Floats:
    """The seconds at which a marker that was moving is stopped dead, as a hand is by a clap."""
    steps = max(1, round(_JOLT_SECONDS * rec.rate))
    loss = np.zeros(rec.sample_count)
    if rec.sample_count <= 4 * steps:
        return np.zeros(0)
    for path in rec.positions.transpose(1, 0, 2):
        velocity = (path[steps:] - path[:-steps]) * (rec.rate / steps)
        # Three velocities in a row, with the instant that is judged between the last two.
        earlier = velocity[: -2 * steps]
        before = velocity[steps:-steps]
        after = velocity[2 * steps :]
        speed = np.linalg.norm(before, axis=1) + 1e-9
        lost = speed - (after * before).sum(axis=1) / speed
        # A swapped marker leaps in one step, where a limb was on its way already.
        was_moving = (earlier * before).sum(axis=1) > 0.2 * speed**2
        part = loss[2 * steps : -steps]
        part[:] = np.fmax(part, np.where(was_moving, lost, 0))
    loss[loss < max(_LEAST_JOLT, _STANDS_OUT * np.percentile(loss, 90))] = 0
    return _strongest(loss, rec.rate, share=0.5) / rec.rate


def paired_offsets(jolts: Floats, onsets: Floats) -> list[tuple[float, int]]:
    """Each offset that lays a sound on a jolt, with how many it does; those with most first."""
    differences = np.subtract.outer(jolts, onsets).ravel()
    paired = []
    while len(differences):
        close = np.abs(differences[:, None] - differences) <= _SAME_SECONDS
        members = close[close.sum(axis=1).argmax()]
        paired.append((float(differences[members].mean()), int(members.sum())))
        differences = differences[~members]
    return paired


def _strongest(strength: Floats, rate: float, *, share: float) -> np.ndarray:
    """The rows of the peaks that reach a `share` of the highest, in order."""
    left = strength.copy()
    reach = round(_APART_SECONDS * rate)
    rows: list[int] = []
    while len(rows) < _MOST_EVENTS and left.max(initial=0) > share * strength.max(initial=0):
        rows.append(int(left.argmax()))
        left[max(rows[-1] - reach, 0) : rows[-1] + reach + 1] = 0
    return np.sort(np.array(rows, int))
