"""Choose the marker that stands for a recording's movement."""

from contextlib import suppress

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Recording
from mocaviewer.model.gait import FOOT_STRIKE
from mocaviewer.proposals import tuning
from mocaviewer.proposals.gait.feet import find_feet
from mocaviewer.signals.sampling import TINY, spread_out

_GLIMPSES = 1500


def lead_marker(rec: Recording) -> str:
    """The skeleton's lead marker, else the liveliest; "" if there are no markers."""
    lead = rec.skeleton.lead
    if lead in rec.marker_names and not np.isnan(rec.marker(lead)[:, 0]).all():
        return lead
    if not rec.marker_names:
        return ""
    return rec.marker_names[int(np.argmax(_liveliness(rec.positions, rec.rate)))]


def first_shown_marker(rec: Recording) -> str:
    """The lead marker, or a heel in a trial with force plates or foot strikes, where a hand tells little."""
    if rec.force_plates or any(event.label == FOOT_STRIKE for event in rec.source_events):
        with suppress(InputError):
            return find_feet(rec, {})[-1].heel
    return lead_marker(rec)


def working_marker(rec: Recording, rows: slice = slice(None)) -> str:
    """The lead marker, unless another limb plainly does the work in `rows`, as the feet do in a walk."""
    lead = lead_marker(rec)
    if not lead:
        return lead
    positions = rec.positions[rows]
    column = rec.marker_column(lead)
    liveliness = _liveliness(positions, rec.rate)
    rival = int(np.argmax(liveliness))
    glimpses = positions[spread_out(len(positions), _GLIMPSES)]
    distances = np.linalg.norm(glimpses[:, rival] - glimpses[:, column], axis=1)
    is_on_other_limb = np.mean(distances < tuning.OTHER_LIMB_MILLIMETRES) < 0.5
    if is_on_other_limb and liveliness[rival] > tuning.LIVELIER * liveliness[column]:
        return rec.marker_names[rival]
    return lead


def _liveliness(positions: Floats, rate: float) -> Floats:
    """How much each marker's velocity changes, which being carried along does not raise."""
    room = (len(positions) - 1) // 2
    step = min(max(1, round(tuning.LIVELY_SECONDS * rate)), room)
    movement, noise = _changes(positions, step)
    # A slow movement rises above the noise only over a longer time.
    while 0 < 2 * step <= min(room, rate) and not (movement > (tuning.ABOVE_NOISE - 1) * noise).any():
        step *= 2
        movement, noise = _changes(positions, step)
    seen = np.isfinite(positions[spread_out(len(positions), _GLIMPSES), :, 0]).mean(axis=0)
    result: Floats = (movement + TINY) * seen
    return result


def _changes(positions: Floats, step: int) -> tuple[Floats, Floats]:
    """For each marker, how much movement and how much noise change its velocity in `step` samples."""
    at = step + spread_out(len(positions) - 2 * step, _GLIMPSES)

    def change(apart: int) -> Floats:
        bend = positions[at - apart] - 2 * positions[at] + positions[at + apart]
        size = np.nan_to_num(np.linalg.norm(bend, axis=2), posinf=0)
        without_jumps = np.sort(size, axis=0)[: len(at) - int(tuning.JUMPS * len(at))]
        result: Floats = without_jumps.mean(axis=0)
        return result

    if step <= 1:
        return change(step), np.zeros(positions.shape[1])
    # Noise is as large between neighbouring samples as between distant ones, and movement is not.
    noise = change(1)
    return (change(step) - noise).clip(0), noise
