"""Gaps in the markers, and the corrections of `Setup.cleanup`. The source never changes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mocaviewer.model import Cleanup, Floats, Recording
from mocaviewer.model.arrays import runs


class Gap(NamedTuple):
    """Samples `start` to `stop`, both included, in which a marker is missing."""

    marker: str
    start: int
    stop: int


def find_gaps(rec: Recording) -> list[Gap]:
    missing = np.isnan(rec.positions).any(axis=2)
    return [
        Gap(name, start, stop - 1)
        for name, column in zip(rec.marker_names, missing.T, strict=True)
        for start, stop in runs(column).tolist()
    ]


def cleaned(rec: Recording) -> Recording:
    """The recording without its removed markers and with its short gaps filled."""
    cleanup = rec.setup.cleanup
    if cleanup == Cleanup():
        return rec
    kept = [k for k, name in enumerate(rec.marker_names) if name not in cleanup.removed_markers]
    positions = rec.positions.take(kept, axis=1)
    for track in positions.swapaxes(0, 1):
        _fill(track, round(cleanup.fill_gaps_up_to * rec.rate))
    names = tuple(rec.marker_names[k] for k in kept)
    return replace(rec, positions=positions, marker_names=names).with_setup(cleanup=Cleanup())


def _fill(track: Floats, longest: int) -> None:
    """Fill by cubic spline, in place. Gaps at either end stay, since a spline would only guess."""
    missing = np.isnan(track).any(axis=1)
    gaps = [(a, b) for a, b in runs(missing) if b - a <= longest and a > 0 and b < len(track)]
    if not gaps:
        return
    from scipy.interpolate import CubicSpline

    rows = np.concatenate([np.arange(a, b) for a, b in gaps])
    # A spline forgets a sample within a few knots, so only those around the gaps are fitted.
    near = np.unique(np.array(gaps)[:, :, None] + np.arange(-12, 12)).clip(0, len(track) - 1)
    known = np.unique(near[~missing[near]])
    track[rows] = CubicSpline(known, track[known])(rows)
