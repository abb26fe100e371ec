"""A scene is a list of shapes, drawn in order. Both renderers get it already flattened to pixels."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.model import Floats


class Lines(NamedTuple):
    """`points` is (n, 2, 3): both ends of each line. `size` is the width in pixels."""

    points: Floats
    colour: QColor | str
    size: float = 1.0


class Dots(NamedTuple):
    """`points` is (n, 3). `size` is the diameter in pixels."""

    points: Floats
    colour: QColor | str
    size: float = 6.0


class Quads(NamedTuple):
    """`points` is (n, 4, 3), corners in order around each face; `colours` is (n, 4), RGBA from 0 to 1."""

    points: Floats
    colours: Floats


Shape = Lines | Dots | Quads


def path(points: Floats) -> Floats:
    """The lines that join (n, 3) points in order."""
    return np.stack([points[:-1], points[1:]], axis=1)


def flatten(shapes: Iterable[Shape], orbit: Orbit, width: float, height: float) -> list[Shape]:
    """The shapes with (x, y) pixels for points. What is missing or behind the eye is left out."""
    scene = list(shapes)
    # One projection for all, since each numpy call costs more than a skeleton's worth of points.
    points = np.concatenate([np.empty((0, 3)), *(shape.points.reshape(-1, 3) for shape in scene)])
    projected = orbit.project(points, width, height)
    has_gaps = np.isnan(projected).any()
    flat: list[Shape] = []
    start = 0
    for shape in scene:
        stop = start + shape.points.size // 3
        seen = projected[start:stop].reshape(shape.points.shape)
        start = stop
        whole: Any = slice(None)
        if has_gaps:
            whole = ~np.isnan(seen).any(axis=tuple(range(1, seen.ndim)))
        if isinstance(shape, Quads):
            far_first = np.argsort(-seen[whole][..., 2].sum(axis=1))
            flat.append(Quads(seen[whole][far_first, :, :2], shape.colours[whole][far_first]))
        else:
            flat.append(type(shape)(seen[whole][..., :2], shape.colour, shape.size))
    return [shape for shape in flat if len(shape.points)]
