"""Skeletons as curves in the Lie algebra of SE(3) × ... × SE(3) (Vemulapalli et al., CVPR 2014).

Two markers do not say how a bone is turned about itself, so its frame takes a convention. Poses are
(frames, markers, 3), and each function gives one row per frame.
"""

import numpy as np

from mocaviewer.analysis.recognition.body import Body, unit
from mocaviewer.errors import InputError
from mocaviewer.model import Floats

Turns = tuple[Floats, Floats]
"""Unit quaternions as a real part and a vector, whose x, y and z lie along the first axis."""

_X = np.array([1, 0, 0], dtype=np.float32)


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
    (m, n), (real, vector) = _pairs(body), _shortest_turns(_directions(usual, body), _directions(poses, body))
    back = real[m], -vector[:, m]
    between = (
        back[0] * real[n] - (back[1] * vector[:, n]).sum(axis=0),
        back[0] * vector[:, n] + real[n] * back[1] + _cross(back[1], vector[:, n]),
    )
    twists = _logarithm(between, _turned(back, _offsets(poses, body)))
    # Relative geometry cannot see travel, which tells walking from stooping. Scaled so it is not drowned.
    return np.hstack([twists.reshape(-1, len(poses)).T, 0.8 * len(m) ** 0.5 * poses[:, body.root]])


def from_x_axis(poses: Floats, body: Body) -> Floats:
    """The paper's twists: lay one bone along x the shortest way, then take it to the other.

    The turn about x is always zero and is left out. Bones that point along -x are singular here.
    """
    (m, n), pointing = _pairs(body), _directions(poses, body)
    real, vector = _shortest_turns(pointing, _X)
    to_local = real[m], vector[:, m]
    between = _shortest_turns(_X, _turned(to_local, pointing.T[:, n]).T)
    return _logarithm(between, _turned(to_local, _offsets(poses, body)))[1:].reshape(-1, len(poses)).T


def _pairs(body: Body) -> tuple[np.ndarray, ...]:
    return np.nonzero(~np.eye(len(body.bones), dtype=bool))


def _directions(poses: Floats, body: Body) -> Floats:
    return unit(poses[..., body.bones[:, 1], :] - poses[..., body.bones[:, 0], :])


def _offsets(poses: Floats, body: Body) -> Floats:
    (m, n), starts = _pairs(body), poses[:, body.bones[:, 0]].T
    return starts[:, n] - starts[:, m]


def _shortest_turns(start: Floats, end: Floats) -> Turns:
    halfway = unit(start + end)
    return (start * halfway).sum(axis=-1).T, np.cross(start, halfway).T


def _turned(turns: Turns, vectors: Floats) -> Floats:
    real, vector = turns
    return vectors + 2 * _cross(vector, _cross(vector, vectors) + real * vectors)


def _logarithm(turns: Turns, shift: Floats) -> Floats:
    """(6, ...) rotation vector and linear part of the motions that turn and then shift."""
    real, vector = turns
    sine = np.sqrt((vector * vector).sum(axis=0)) + 1e-9
    # A quaternion and its negative are one rotation; the shorter way round keeps the twist bounded.
    half, axis = np.arctan2(sine, np.abs(real)), vector / np.copysign(sine, real)
    across = _cross(axis, shift)
    linear = shift - half * across + (1 - half * np.abs(real) / sine) * _cross(axis, across)
    return np.concatenate([2 * half * axis, linear])


def _cross(a: Floats, b: Floats) -> Floats:
    return np.cross(a, b, axis=0)
