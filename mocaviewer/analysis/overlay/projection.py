"""Where markers appear in a calibrated camera's picture."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.model import Calibration, Floats, Recording
from mocaviewer.model.setup import Vector
from mocaviewer.video.geometry import Size

# Encoders pad or crop a picture to a multiple of 16 at its right and bottom, which moves nothing.
_PADDING = 16
# Further off the axis than this tangent, a lens's polynomial may fold a point back into the picture.
_WIDEST = 3.0


def positions_at(rec: Recording, seconds: Floats) -> Floats:
    """(times, markers, 3) between the samples; NaN in gaps and outside the recording."""
    rows = np.asarray(seconds) * rec.rate
    inside = (rows >= -0.5) & (rows <= rec.sample_count - 0.5)
    rows = rows.clip(0, rec.sample_count - 1).round(6)
    before = rec.positions[np.floor(rows).astype(int)]
    after = rec.positions[np.ceil(rows).astype(int)]
    between = before + (after - before) * (rows % 1)[:, None, None]
    return np.where(inside[:, None, None], between, np.nan)


def pose_at(rec: Recording, seconds: float) -> Floats:
    """(markers, 3) `positions_at` one instant."""
    pose: Floats = positions_at(rec, np.array([seconds]))[0]
    return pose


def zoom_to(calibration: Calibration, size: Size) -> float:
    """Pixels of a video of this size per pixel of the pictures that were calibrated."""
    width, height = calibration.size
    new_width, new_height = size
    if abs(new_width - width) < _PADDING and abs(new_height - height) < _PADDING:
        return 1.0
    # Padding distorts the ratio of the longer sides least.
    zoom = new_height / height
    if width > height:
        zoom = new_width / width
    if max(abs(new_width / zoom - width), abs(new_height / zoom - height)) >= _PADDING:
        raise InputError(
            f"the calibration is for pictures of {width}×{height}, and the video is {new_width}×{new_height}"
        )
    return zoom


def as_vector(values: np.ndarray) -> Vector:
    x, y, z = values.ravel().tolist()
    return x, y, z


def rotation_matrix(calibration: Calibration) -> Floats:
    """(3, 3) that takes the recording's axes to the camera's."""
    import cv2

    matrix, _ = cv2.Rodrigues(np.array(calibration.rotation, dtype=float))
    return matrix.astype(float)


def from_camera(calibration: Calibration, points: Floats) -> Floats:
    """(..., 3) millimetres rightwards, downwards and away from the camera."""
    seen: Floats = points @ rotation_matrix(calibration).T + calibration.translation
    return seen


def project(calibration: Calibration, points: Floats, size: Size | None = None) -> Floats:
    """(..., 2) pixels of (..., 3) points, in a video of `size`; NaN if missing or behind the camera."""
    import cv2

    seen = from_camera(calibration, points)
    depth = seen[..., 2]
    through_lens: Callable[..., Any]
    if calibration.fisheye:
        through_lens = cv2.fisheye.projectPoints
        ahead = depth > 0
    else:
        through_lens = cv2.projectPoints
        ahead = depth * _WIDEST > np.hypot(seen[..., 0], seen[..., 1])
    pixels = np.full((*points.shape[:-1], 2), np.nan)
    if ahead.any():
        matrix = np.array(calibration.matrix, float)
        distortion = np.array(calibration.distortion, float)
        # The points are on the camera's axes already, so they need no rotation or translation.
        projected, _ = through_lens(seen[ahead][:, None], np.zeros(3), np.zeros(3), matrix, distortion)
        pixels[ahead] = projected[:, 0]
    # Pixels are counted from the centre of the first, and zoomed from its corner.
    return (pixels + 0.5) * zoom_to(calibration, size or calibration.size) - 0.5


def in_picture(pixels: Floats, size: Size) -> np.ndarray:
    return np.asarray(((pixels >= 0) & (pixels < size)).all(axis=-1))
