"""Which way is up, told from how a person in the recording stands."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mocaviewer.io import anatomy
from mocaviewer.io.units import up_vector
from mocaviewer.model import Floats
from mocaviewer.model.arrays import thinned

_FEET, _KNEES = ("ankle", "foot"), ("knee",)
_HIPS, _UPPER_BODY = ("pelvis", "hip"), ("head", "neck", "chest", "shoulder")
_SAMPLES_LOOKED_AT = 200
_UPRIGHT_COSINE = 0.8
# Shares of the time. Someone who stands along the usual axis for a while is lying down for the rest.
_ENOUGH_FOR_THE_USUAL = 0.15
_ENOUGH_FOR_ANOTHER = 0.5
# In millimetres. A depth camera sees no whole person from nearer than the highest bench.
_HIGHEST_BENCH = 1200
_THINNEST_BODY = 30
_HIGHEST_FOOT_MARKER = 200
_SHORTEST_SWIM = 2000


def upright_axis(positions: Floats, names: Sequence[str], usual: str, others: Sequence[str]) -> str:
    """The axis along which a person's body rises from feet to head.

    Parameters
    ----------
    positions : (samples, markers, 3)
        In millimetres, on the file's axes.
    usual
        The answer if the names show no person, or one who stands along none of the axes.
    others
        The signed axes that may be up instead.
    """
    some = thinned(positions, _SAMPLES_LOOKED_AT)
    column = {name: k for k, name in enumerate(names)}
    for markers in anatomy.subjects(names).values():
        marks = anatomy.landmarks(markers)
        levels = []
        for parts in (_FEET, _KNEES, _HIPS, _UPPER_BODY):
            columns = [column[markers[name]] for name, mark in marks.items() if mark.part in parts]
            levels.append(some[:, columns])
        feet, _, hips, upper_body = levels
        seen = [level for level in levels if np.isfinite(level).any()]
        has_feet_and_trunk = feet.size > 0 and hips.size + upper_body.size > 0
        if len(seen) < 2 or not (has_feet_and_trunk or anatomy.shows_a_limb(marks)):
            continue
        rise = _rise(seen)
        if _share_along(rise, usual) > _ENOUGH_FOR_THE_USUAL:
            return usual
        for axis in others:
            if _share_along(rise, axis) <= _ENOUGH_FOR_ANOTHER:
                continue
            if not _lies_down(seen, usual, axis) and not _swims(seen, axis):
                return axis
    return usual


def _rise(levels: list[Floats]) -> Floats:
    """(samples, 3): the sum of the directions from each level of the body to the next.

    Each counts alike, whatever its length. So the sum points up for someone who sits, squats or bends,
    and where a pose model exaggerates depth.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        centres = [np.nansum(level, axis=1) / np.isfinite(level).sum(axis=1) for level in levels]
        steps = np.array([upper - lower for lower, upper in pairwise(centres)])
        rise = np.nansum(steps / np.linalg.norm(steps, axis=2, keepdims=True), axis=0)
    return rise[rise.any(axis=1)]


def _share_along(directions: Floats, axis: str) -> float:
    along = directions @ up_vector(axis) > _UPRIGHT_COSINE * np.linalg.norm(directions, axis=1)
    return int(along.sum()) / max(len(along), 1)


def _lies_down(levels: list[Floats], usual: str, along: str) -> bool:
    """Whether the body rests on the usual floor or a bench, with no floor under its feet the other way."""
    heights = np.concatenate(levels, axis=1) @ up_vector(usual)
    lowest, middle = np.nanquantile(heights, [0.01, 0.5])
    under_feet = np.nanquantile(levels[0] @ up_vector(along), 0.05)
    rests = lowest > 0 and _THINNEST_BODY < middle < _HIGHEST_BENCH
    return bool(rests and abs(under_feet) > _HIGHEST_FOOT_MARKER)


def _swims(levels: list[Floats], along: str) -> bool:
    """Whether the body travels head first, farther than anyone jumps and straighter than up any stairs."""
    body = np.concatenate(levels, axis=1)
    travel = np.fmax.reduce(body) - np.fmin.reduce(body)
    usual_travel = np.nanmedian(travel, axis=0)
    ahead = abs(usual_travel @ up_vector(along))
    return bool(ahead > _SHORTEST_SWIM and ahead > 2 * np.median(usual_travel))
