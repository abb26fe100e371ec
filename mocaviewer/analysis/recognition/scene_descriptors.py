"""What scene labelling looks at besides `features`: a stretch's outline, and the course around an instant.

Poses are (clips, FRAMES, markers, 3), at equal steps through clips that last `seconds`.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.features import FRAMES, describe
from mocaviewer.model import Floats

# The outline's few numbers are repeated until they weigh this much against the hundreds of others.
_OUTLINE_WEIGHT = 0.3
# In bone lengths, and in bone lengths per second. Less than this is noise.
_LEAST_DISTANCE = 0.03
_LEAST_SPEED = 0.05
# Frames counted from the middle one. They lie closer together near it.
_OFFSETS = np.array([-22, -15, -10, -6, -3, 0, 3, 6, 10, 15, 22])
_POSE_OFFSETS = np.array([-10, -3, 0, 3, 10])


def describe_with_outline(poses: Floats, seconds: Floats, body: Body) -> Floats:
    """(clips, descriptors) the features of recognition, and the outline of the movement as a whole."""
    features = describe(poses, seconds, body)
    outline = _outline(poses, seconds, body)
    copies = max(1, round(_OUTLINE_WEIGHT * features.shape[1] / outline.shape[1]))
    return np.hstack([features, outline.repeat(copies, axis=1)])


def describe_course(poses: Floats, seconds: Floats, body: Body) -> Floats:
    """(clips, descriptors) poses and speeds before, at and after the middle of each clip.

    The other descriptors sum a clip up. These keep its order, and so tell just when an action starts.
    """
    placed = body.facing_forward(poses) / body.size
    middle = FRAMES // 2
    smoothed = uniform_filter1d(placed, 3, axis=1)

    near = smoothed[:, middle + _POSE_OFFSETS]
    postures = near - near[:, :, [body.root]]

    shifts = smoothed[:, middle + _OFFSETS[_OFFSETS != 0]] - smoothed[:, [middle]]
    # By the square root of their length, so that a kick does not drown a twitch.
    shifts /= np.sqrt(_lengths(shifts) + _LEAST_DISTANCE)[..., None]

    # Step k leads from the frame before k + 1 to the one after it.
    steps = uniform_filter1d(_lengths(placed[:, 2:] - placed[:, :-2]), 3, axis=1)
    step_seconds = 2 * seconds / (FRAMES - 1)
    speeds = steps[:, middle + _OFFSETS - 1] / step_seconds[:, None, None]

    parts = postures, shifts, np.log(speeds + _LEAST_SPEED)
    return np.hstack([each.reshape(len(poses), -1) for each in parts], dtype=np.float32)


def _outline(poses: Floats, seconds: Floats, body: Body) -> Floats:
    """How long, how far and how fast the body moves, and whether it comes back and comes to rest."""
    # Distances between these points are root mean squares over the markers.
    path = poses.reshape(len(poses), FRAMES, -1) / (body.size * len(body.markers) ** 0.5)
    extent = 2 * _lengths(path - path.mean(axis=1, keepdims=True)).max(axis=1) + _LEAST_DISTANCE
    start_to_end = _lengths(path[:, -1] - path[:, 0])

    stride = 3
    steps = _lengths(np.diff(path[:, ::stride], axis=1))
    travelled = steps.sum(axis=1) + _LEAST_DISTANCE
    step_seconds = stride * seconds / (FRAMES - 1)
    speeds = np.log(steps / step_seconds[:, None] + _LEAST_SPEED)
    slow, usual, fast = np.quantile(speeds, (0.15, 0.5, 0.9), axis=1)
    columns = [
        np.log(seconds),
        np.log(extent),
        start_to_end / extent,
        start_to_end / travelled,
        np.log(travelled / extent),
        slow,
        usual,
        fast,
        speeds[:, 0] - fast,
        speeds[:, -1] - fast,
    ]
    return np.column_stack(columns).astype(np.float32)


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))
