"""Skeletons as curves in the Lie algebra of SE(3) × ... × SE(3) (Vemulapalli et al., CVPR 2014)."""

import numpy as np

from mocaviewer.analysis.recognition.body import Body, unit
from mocaviewer.errors import InputError
from mocaviewer.model import Floats


def relative_geometry(poses: Floats, body: Body) -> Floats:
    """(frames, 5 × ordered pairs of bones) twists that take one bone to the other.

    `poses` is (frames, markers, 3). A bone's own frame has its start at the origin and is turned
    the shortest way to lay the bone along x. Bones cannot show a turn about x, which leaves five of
    a twist's six numbers.
    """
    if len(body.bones) < 2:
        raise InputError('the method "lie" needs at least three markers')
    starts = poses[:, body.bones[:, 0]]
    directions = unit(poses[:, body.bones[:, 1]] - starts)
    to_local = _laying_along_x(directions)
    others = ~np.eye(len(body.bones), dtype=bool)
    direction = (to_local @ directions.mT[:, None]).transpose(2, 0, 1, 3)[:, :, others]
    offset = (to_local @ (starts[:, None] - starts[:, :, None]).mT).transpose(2, 0, 1, 3)[:, :, others]
    return np.concatenate(_logarithm(direction, offset), axis=1)


def _laying_along_x(directions: Floats) -> Floats:
    x, y, z = np.moveaxis(directions, -1, 0)
    # Written with the axis's unit vector so that a bone along -x still gets a true rotation.
    heading = np.arctan2(z, y)
    c, s, fold = np.cos(heading), np.sin(heading), 1 - x
    rows = [x, y, z, -y, 1 - fold * c * c, -fold * c * s, -z, -fold * c * s, 1 - fold * s * s]
    return np.stack(rows, axis=-1).reshape(*x.shape, 3, 3)


def _logarithm(direction: Floats, offset: Floats) -> list[Floats]:
    """The twist of the motion that turns x the shortest way to `direction` and moves by `offset`."""
    (x, y, z), (tx, ty, tz) = direction, offset
    sine = np.sqrt(y * y + z * z) + 1e-9
    angle = np.arctan2(sine, x)
    ay, az, half = -z / sine, y / sine, angle / 2
    across = half / np.tan(half)
    along = (1 - across) * (ay * ty + az * tz)
    return [
        angle * ay,
        angle * az,
        across * tx - half * (ay * tz - az * ty),
        across * ty - half * az * tx + along * ay,
        across * tz + half * ay * tx + along * az,
    ]
