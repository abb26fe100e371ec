"""Skeletons as curves in the Lie algebra of SE(3) × ... × SE(3) (Vemulapalli et al., CVPR 2014).

Two markers do not say how a bone is turned about itself, so its frame takes a convention. Poses are
(frames, markers, 3), and each function gives one row per frame.
"""

from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.recognition.body import Body, unit
from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Ints

_X = np.array([1, 0, 0], dtype=np.float32)


class Turns(NamedTuple):
    """Unit quaternions: (bones, frames) real parts, and (3, bones, frames) vectors."""

    real: Floats
    vector: Floats

    def of(self, bones: Ints) -> "Turns":
        return Turns(self.real[bones], self.vector[:, bones])

    def inverse(self) -> "Turns":
        return Turns(self.real, -self.vector)

    def after(self, other: "Turns") -> "Turns":
        """The product of the quaternions, which turns by `other` first."""
        real = self.real * other.real - (self.vector * other.vector).sum(axis=0)
        vector = self.real * other.vector + other.real * self.vector + _cross(self.vector, other.vector)
        return Turns(real, vector)

    def applied_to(self, vectors: Floats) -> Floats:
        return vectors + 2 * _cross(self.vector, _cross(self.vector, vectors) + self.real * vectors)


def lie_curve(poses: Floats, usual: Floats, body: Body) -> Floats:
    """Both conventions side by side."""
    if len(body.bones) < 2:
        raise InputError('the method "lie" needs at least three markers')
    each_facing_forward = body.facing_forward(poses[:, None])[:, 0]
    return np.hstack([from_usual_pose(poses, usual, body), from_x_axis(each_facing_forward / 2, body)])


def from_usual_pose(poses: Floats, usual: Floats, body: Body) -> Floats:
    """The twist between the frames of each ordered pair of bones, then the root's place.

    A bone's frame sits at its start and is turned the shortest way from its `usual` direction.
    """
    first, second = _pairs(body)
    turns = _shortest_turns(_directions(usual, body), _directions(poses, body))
    to_local = turns.of(first).inverse()
    between = to_local.after(turns.of(second))
    twists = _logarithm(between, to_local.applied_to(_offsets(poses, body)))
    # Relative geometry cannot see travel, which tells walking from stooping. Scaled so it is not drowned.
    travel = 0.8 * len(first) ** 0.5 * poses[:, body.root]
    return np.hstack([twists.reshape(-1, len(poses)).T, travel])


def from_x_axis(poses: Floats, body: Body) -> Floats:
    """The paper's twists: lay one bone along x the shortest way, then take it to the other.

    The turn about x is always zero and is left out. Bones that point along -x are singular here.
    """
    first, second = _pairs(body)
    directions = _directions(poses, body)
    to_local = _shortest_turns(directions, _X).of(first)
    local_directions = to_local.applied_to(directions.T[:, second])
    between = _shortest_turns(_X, local_directions.T)
    twists = _logarithm(between, to_local.applied_to(_offsets(poses, body)))
    return twists[1:].reshape(-1, len(poses)).T


def _pairs(body: Body) -> tuple[Ints, ...]:
    """The first and the second bone of each ordered pair."""
    return np.nonzero(~np.eye(len(body.bones), dtype=bool))


def _directions(poses: Floats, body: Body) -> Floats:
    return unit(poses[..., body.bones[:, 1], :] - poses[..., body.bones[:, 0], :])


def _offsets(poses: Floats, body: Body) -> Floats:
    """(3, pairs, frames) from the start of the first bone to that of the second."""
    first, second = _pairs(body)
    starts = poses[:, body.bones[:, 0]].T
    return starts[:, second] - starts[:, first]


def _shortest_turns(start: Floats, end: Floats) -> Turns:
    halfway = unit(start + end)
    return Turns((start * halfway).sum(axis=-1).T, np.cross(start, halfway).T)


def _logarithm(turns: Turns, shift: Floats) -> Floats:
    """(6, ...) rotation vector and linear part of the motions that turn and then shift."""
    real, vector = turns
    sine = np.sqrt((vector * vector).sum(axis=0)) + 1e-9
    # A quaternion and its negative are one rotation; the shorter way round keeps the twist bounded.
    half = np.arctan2(sine, np.abs(real))
    axis = vector / np.copysign(sine, real)
    across = _cross(axis, shift)
    linear = shift - half * across + (1 - half * np.abs(real) / sine) * _cross(axis, across)
    return np.concatenate([2 * half * axis, linear])


def _cross(a: Floats, b: Floats) -> Floats:
    return np.cross(a, b, axis=0)
