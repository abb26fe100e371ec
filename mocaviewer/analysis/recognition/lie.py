"""Skeletons as curves in the Lie algebra of SE(3) × ... × SE(3) (Vemulapalli et al., CVPR 2014)."""

import numpy as np

from mocaviewer.analysis.recognition.body import Body, unit
from mocaviewer.errors import InputError
from mocaviewer.model import Floats


def relative_geometry(poses: Floats, usual: Floats, body: Body) -> Floats:
    """Per frame, the twist from one bone's frame to the other's for each ordered pair, then the root's place.

    `poses` is (frames, markers, 3). A bone's frame sits at its start and is turned the shortest way
    from where the bone points in the `usual` pose. The paper turns from the x axis instead, which is
    singular for the bones that point the other way, as a hip and a shoulder always do.
    """
    if len(body.bones) < 2:
        raise InputError('the method "lie" needs at least three markers')
    parents, children = body.bones.T
    resting, pointing = (unit(p[..., children, :] - p[..., parents, :]) for p in (usual, poses))
    halfway = unit(resting + pointing)
    # Unit quaternions as a real part and a vector; axes come first from here on.
    real, vector, starts = (
        (resting * halfway).sum(axis=-1).T,
        np.cross(resting, halfway).T,
        poses[:, parents].T,
    )

    m, n = np.nonzero(~np.eye(len(body.bones), dtype=bool))
    back_real, back = real[m], -vector[:, m]
    turn_real = back_real * real[n] - (back * vector[:, n]).sum(axis=0)
    turn = back_real * vector[:, n] + real[n] * back + _cross(back, vector[:, n])
    apart = starts[:, n] - starts[:, m]
    shift = apart + 2 * _cross(back, _cross(back, apart) + back_real * apart)
    twists = _logarithm(turn_real, turn, shift).reshape(-1, len(poses)).T
    # Relative geometry cannot see travel, which tells walking from stooping. Scaled so it is not drowned.
    return np.hstack([twists, 0.8 * len(m) ** 0.5 * poses[:, body.root]])


def _logarithm(real: Floats, vector: Floats, shift: Floats) -> Floats:
    """(6, ...) rotation vector and linear part of the motion with this quaternion and translation."""
    sine = np.sqrt((vector * vector).sum(axis=0)) + 1e-9
    # A quaternion and its negative are one rotation; the shorter way round keeps the twist bounded.
    half, axis = np.arctan2(sine, np.abs(real)), vector / np.copysign(sine, real)
    across = _cross(axis, shift)
    linear = shift - half * across + (1 - half * np.abs(real) / sine) * _cross(axis, across)
    return np.concatenate([2 * half * axis, linear])


def _cross(a: Floats, b: Floats) -> Floats:
    return np.cross(a, b, axis=0)
