"""Movements between rests, which need not be regular or alike."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.model.arrays import runs
from mocaviewer.proposals import tuning
from mocaviewer.proposals.conventions import proposal_from
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.proposal import SPEED, Kind, Proposal
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.sampling import weighted_median


def movements(motion: Motion) -> tuple[Ints, Floats]:
    """(movements, 2) first and last sample of each movement, and how clear it is, from 0 to 1."""
    speed = np.nan_to_num(motion.speed(max(1.0, tuning.SPEED_SECONDS * motion.rate)))
    usual = weighted_median(speed)
    shortest_rest = tuning.REST_SECONDS * motion.rate
    calmest = float(np.percentile(smooth(speed, shortest_rest / 2), 5))
    resting = np.clip(tuning.ABOVE_FLOOR * calmest, tuning.RESTING * usual, tuning.PAUSED * usual)
    spans = runs(speed > resting)
    if not len(spans):
        return spans, np.empty(0)

    is_rest = spans[1:, 0] - spans[:-1, 1] >= shortest_rest
    firsts = spans[np.append(True, is_rest), 0]
    lasts = spans[np.append(is_rest, True), 1] - 1
    spans = np.column_stack([firsts, lasts])
    rows = [slice(first, last + 1) for first, last in spans]
    top = np.array([speed[each].max() for each in rows]) / usual
    radius = np.array([np.linalg.norm(np.ptp(motion.path[each], axis=0)) / 2 for each in rows])
    is_real = (top > tuning.MOVING) & (radius > motion.least_movement)
    spans = spans[is_real]
    if len(spans) and motion.path.shape[1] == 1 and not motion.is_speed:
        spans = np.array([_tightened(motion, first, last) for first, last in spans])
    return spans, np.minimum(top[is_real], 1)


def _tightened(motion: Motion, first: int, last: int) -> tuple[int, int]:
    """Where a series leaves its level before a movement, and reaches that after it.

    Smoothing smears a sudden change, such as a foot strike on a force plate, over several samples.
    """
    values = motion.path[first : last + 1, 0]
    slack = max(tuning.LEVEL_SHARE * float(np.ptp(values)), tuning.LEVEL_NOISES * motion.noise)
    left = np.flatnonzero(np.abs(values - values[0]) > slack)
    not_arrived = np.flatnonzero(np.abs(values - values[-1]) > slack)
    if not (len(left) and len(not_arrived)) or left[0] > not_arrived[-1] + 1:
        return first, last
    start = first + int(left[0]) - 1
    stop = first + int(not_arrived[-1]) + 1
    # With no room for a rest beside it, the movement goes on beyond the recording.
    shortest_rest = tuning.REST_SECONDS * motion.rate
    if start < shortest_rest:
        start = 0
    if stop >= len(motion) - shortest_rest:
        stop = len(motion) - 1
    return start, stop


def speed_axis(motion: Motion) -> int | None:
    """What shows starts and stops best: a point's speed, but any other signal itself."""
    if motion.signal.is_point:
        return SPEED
    return None


def rest_proposals(motion: Motion) -> list[Proposal]:
    """Cuts in the middle of each rest, where movements start, where they stop, and at both."""
    spans, clear = movements(motion)
    if not len(spans):
        return []
    starts, stops = spans.T
    rests = starts[1:] - stops[:-1]
    # The idle stretches at the two ends have no middle that means anything.
    margin = 0
    if len(rests):
        margin = int(np.median(rests)) // 2
    middles = np.concatenate([[starts[0] - margin], stops[:-1] + rests // 2, [stops[-1] + margin]])
    clear_on_both_sides = np.minimum(np.append(1, clear), np.append(clear, 1))
    ways: list[tuple[Kind, Ints, Floats]] = [
        ("rests", middles, clear_on_both_sides),
        ("starts and stops", spans.ravel(), clear.repeat(2)),
        ("starts", starts, clear),
        ("stops", stops, clear),
    ]
    axis = speed_axis(motion)
    proposals = []
    for kind, cuts, confidence in ways:
        inside = (cuts > 0) & (cuts < len(motion) - 1) & (np.diff(cuts, prepend=-1) > 0)
        proposals.append(
            proposal_from(motion, cuts[inside], confidence[inside], f"{motion.name} {kind}", kind, axis)
        )
    return [proposal for proposal in proposals if len(proposal.cuts) > 1]
