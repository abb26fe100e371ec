"""Draw a flattened scene with vispy, in one call: every line and dot is a capsule on two triangles."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtOpenGL import QOpenGLWindow
from vispy import gloo
from vispy.gloo.context import FakeCanvas, set_current_canvas

from mocaviewer.gui.core.drawing.shapes import Dots, Lines, Quads, Shape
from mocaviewer.model import Floats

_VERTEX_SHADER = """
uniform vec2 size;
attribute vec3 corner;
attribute vec4 ends;
attribute vec4 colour;
varying vec3 v_corner;
varying vec4 v_ends;
varying vec4 v_colour;
void main() {
    v_corner = corner;
    v_ends = ends;
    v_colour = colour;
    gl_Position = vec4(2.0 * corner.x / size.x - 1.0, 1.0 - 2.0 * corner.y / size.y, 0.0, 1.0);
}
"""
_FRAGMENT_SHADER = """
uniform float ratio;
varying vec3 v_corner;
varying vec4 v_ends;
varying vec4 v_colour;
void main() {
    vec2 along = v_ends.zw - v_ends.xy, here = v_corner.xy - v_ends.xy;
    float away = length(here - along * clamp(dot(here, along) / max(dot(along, along), 1e-6), 0.0, 1.0));
    gl_FragColor = vec4(v_colour.rgb, v_colour.a * clamp((v_corner.z - away) * ratio + 0.5, 0.0, 1.0));
}
"""
# `corner` is x, y and the capsule's radius.
_VERTEX = np.dtype([("corner", np.float32, 3), ("ends", np.float32, 4), ("colour", np.float32, 4)])
_TRIANGLES = [0, 1, 2, 0, 2, 3]
# Where the parts of a vertex lie among its numbers.
_PLACE, _RADIUS, _ENDS, _COLOUR = slice(0, 2), 2, slice(3, 7), slice(7, 11)
_VERTEX_LENGTH = 11
# A face is drawn as a capsule so large that it covers both triangles.
_WHOLE_FACE = 1e6


class GlCanvas(QOpenGLWindow):
    """`scene` gives the background and the flattened shapes whenever they are to be drawn.

    It is a window to embed, since with an OpenGL widget Qt composes all other panels through OpenGL too.
    """

    def __init__(self, scene: Callable[[], tuple[QColor, list[Shape]]]) -> None:
        super().__init__()
        self._scene = scene
        self.setFlags(Qt.WindowType.WindowTransparentForInput | Qt.WindowType.WindowDoesNotAcceptFocus)
        wanted = self.format()
        # Waiting for the display's refresh would hold up the cameras and the plots.
        wanted.setSwapInterval(0)
        self.setFormat(wanted)

    def initializeGL(self) -> None:
        self._canvas = FakeCanvas()
        self._program = gloo.Program(_VERTEX_SHADER, _FRAGMENT_SHADER)
        self._vertices = gloo.VertexBuffer()
        blending = "src_alpha", "one_minus_src_alpha", "zero", "one"
        self._canvas.context.set_state(blend=True, blend_func=blending)

    def resizeGL(self, width: int, height: int) -> None:
        # A window that only shrinks has nothing newly exposed, so Qt would leave the old picture, cut off.
        self.update()

    def paintGL(self) -> None:
        background, flat = self._scene()
        set_current_canvas(self._canvas)
        context = self._canvas.context
        ratio = self.devicePixelRatio()
        context.set_viewport(0, 0, round(self.width() * ratio), round(self.height() * ratio))
        context.clear(color=background.getRgbF(), depth=False, stencil=False)
        if flat:
            triangles = np.ascontiguousarray(_corners(flat)[:, _TRIANGLES])
            self._vertices.set_data(triangles.reshape(-1).view(_VERTEX))
            self._program.bind(self._vertices)
            self._program["size"] = self.width(), self.height()
            self._program["ratio"] = ratio
            self._program.draw("triangles")
        self._canvas.flush()


def _corners(flat: list[Shape]) -> Floats:
    """(n, 4, 11): four vertices for each face, line or dot, in the order of drawing."""
    parts = []
    for are_faces, run in groupby(flat, lambda shape: isinstance(shape, Quads)):
        if are_faces:
            parts.append(_faces(list(run)))
        else:
            parts.append(_capsules(list(run)))
    return np.concatenate(parts)


def _faces(shapes: list[Any]) -> Floats:
    points = np.concatenate([shape.points for shape in shapes])
    colours = np.concatenate([shape.colours for shape in shapes])
    corners = np.zeros((len(points), 4, _VERTEX_LENGTH), dtype=np.float32)
    corners[..., _PLACE] = points
    corners[..., _RADIUS] = _WHOLE_FACE
    corners[..., _COLOUR] = colours[:, None]
    return corners


def _ends(shape: Lines | Dots) -> Floats:
    """(n, 4): x and y of both ends. A dot is a line of no length."""
    if isinstance(shape, Dots):
        return shape.points[:, [0, 1, 0, 1]]
    return shape.points.reshape(-1, 4)


def _capsules(shapes: list[Any]) -> Floats:
    """A rectangle around each line or dot, with a pixel to spare for smoothing its edge."""
    ends = np.concatenate([_ends(shape) for shape in shapes])
    counts = [len(shape.points) for shape in shapes]
    radii = np.array([[shape.size / 2] for shape in shapes]).repeat(counts, axis=0)
    colours = np.array([QColor(shape.colour).getRgbF() for shape in shapes]).repeat(counts, axis=0)
    # As complex numbers, a quarter turn is a multiplication.
    tips = ends[:, ::2] + 1j * ends[:, 1::2]
    direction = np.exp(1j * np.angle(tips[:, 1:] - tips[:, :1]))
    outline = tips[:, [0, 0, 1, 1]] + (radii + 1) * direction * [-1 - 1j, -1 + 1j, 1 + 1j, 1 - 1j]
    corners = np.empty((len(ends), 4, _VERTEX_LENGTH), dtype=np.float32)
    corners[..., 0] = outline.real
    corners[..., 1] = outline.imag
    corners[..., _RADIUS] = radii
    corners[..., _ENDS] = ends[:, None]
    corners[..., _COLOUR] = colours[:, None]
    return corners
