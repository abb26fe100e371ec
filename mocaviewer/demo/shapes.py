"""Shaded solids as flat polygons, to be painted back to front."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.demo.arm import unit
from mocaviewer.demo.lens import Lens
from mocaviewer.model import Floats, Image, Ints

Colour = tuple[float, float, float]

LIGHT = unit(np.array([-0.35, -0.45, 1.0]))
_FRACTION_BITS = 4


class Patch(NamedTuple):
    """A convex polygon of one colour. `corners` is (frames, corners, 2), in fixed-point pixels."""

    corners: Ints
    colour: Colour
    smooth_edge: bool = False


class Limb(NamedTuple):
    """Two balls and the cone between them. The centres are (3,), or (frames, 3) if they move."""

    start: ArrayLike
    end: ArrayLike
    start_radius: float
    end_radius: float


def ball(centre: ArrayLike, radius: float) -> Limb:
    return Limb(centre, centre, radius, radius)


def paint(picture: Image, patches: Iterable[Patch], frame: int = 0) -> None:
    for corners, colour, smooth_edge in patches:
        edge = cv2.LINE_AA if smooth_edge else cv2.LINE_8
        cv2.fillConvexPoly(picture, corners[frame], colour, edge, _FRACTION_BITS)


def enlarged(patches: Iterable[Patch], times: int) -> list[Patch]:
    """For a picture `times` as large, whose pixel centres lie elsewhere."""
    shift = (times - 1) << (_FRACTION_BITS - 1)
    return [Patch(patch.corners * times + shift, patch.colour) for patch in patches]


def rounded(lens: Lens, limbs: Sequence[Limb], colour: Colour, shades: int) -> list[Patch]:
    """Limbs that merge into one body: its outline, then ever smaller and lighter copies towards the light."""
    outlines = [_outline(lens, limb, corners_per_end=5 + shades) for limb in limbs]
    patches = []
    for lit in np.linspace(0, 1, shades):
        size = np.sqrt(1 - 0.9 * lit)
        tint = dimmed(colour, 0.66 + 0.38 * lit if shades > 1 else 1.0)
        for outline, highlight in outlines:
            patches.append(Patch(_fixed_point(highlight + (outline - highlight) * size), tint, lit == 0))
    return patches


def faceted(lens: Lens, faces: Floats, colour: Colour) -> list[Patch]:
    """The (faces, 4, 3) quadrilaterals that the camera sees, which run anticlockwise seen from outside."""
    normals = unit(np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1]))
    to_camera = lens.position - faces.mean(axis=1)
    corners = _fixed_point(lens.project(faces)[0])
    light = 0.74 + 0.28 * normals @ LIGHT
    visible = np.sum(normals * to_camera, axis=1) > 0
    far_first = np.argsort(-np.linalg.norm(to_camera, axis=1))
    return [Patch(corners[k : k + 1], dimmed(colour, light[k])) for k in far_first if visible[k]]


def turned(centre: ArrayLike, profile: ArrayLike, sides: int = 48) -> Floats:
    """The faces swept by (radius, height) points about a vertical axis: up outside, then down inside."""
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    radius, height = np.asarray(profile, dtype=float).T[:, :, None]
    rings = np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), height), axis=-1)
    faces = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    return faces.reshape(-1, 4, 3) + np.asarray(centre)


def box(centre: ArrayLike, width: float, depth: float, height: float) -> Floats:
    """The four sides, then the top, of a box whose underside is centred on `centre`."""
    corner = np.sqrt(0.5)
    cube = turned((0, 0, 0), [(corner, 0), (corner, 1), (0, 1)], sides=4)
    return cube * (width, depth, height) + np.asarray(centre)


def _outline(lens: Lens, limb: Limb, corners_per_end: int) -> tuple[Floats, Floats]:
    """The limb's (frames, corners, 2) outline, and for each corner the brightest point of its ball."""
    ends = np.stack([np.atleast_2d(limb.start), np.atleast_2d(limb.end)], axis=1)
    centres, scale = lens.project(ends)
    across, down = (centres[:, 0] - centres[:, 1]).T
    half_turn = np.linspace(-np.pi / 2, np.pi / 2, corners_per_end)
    angles = np.arctan2(down, across)[:, None] + np.concatenate([half_turn, half_turn + np.pi])
    radii = (scale * [[limb.start_radius], [limb.end_radius]]).repeat(corners_per_end, axis=1)
    centres = centres.repeat(corners_per_end, axis=1)
    rim = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return centres + radii * rim, centres + radii * 0.75 * (lens.axes @ LIGHT)[:2]


def _fixed_point(pixels: Floats) -> Ints:
    return np.round(pixels * (1 << _FRACTION_BITS)).astype(np.int32)


def dimmed(colour: Colour, light: float) -> Colour:
    red, green, blue = (min(255.0, float(channel * light)) for channel in colour)
    return red, green, blue
