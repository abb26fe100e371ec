"""How far a tracker's 2D keypoints lie from the projected markers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.folders import without_subject
from mocaviewer.analysis.overlay.projection import from_camera, positions_at, project, zoom_to
from mocaviewer.errors import InputError
from mocaviewer.io.keypoints import Keypoints
from mocaviewer.io.text import write_csv
from mocaviewer.model import Camera, Floats, Recording
from mocaviewer.signals.sampling import spread_out
from mocaviewer.video.geometry import Size

# The nearest marker is looked for in this many frames.
_FRAMES_FOR_PAIRING = 200


class JointDistance(NamedTuple):
    """Over the `frames` that have both the joint and the marker; NaN if there are none.

    `paired` is "name", "nearest" or "chosen". `median_mm` is across the line of sight, at the marker's depth.
    """

    joint: str
    marker: str
    paired: str
    frames: int
    median_px: float
    mean_px: float
    p95_px: float
    median_mm: float


def keypoint_distances(
    rec: Recording,
    camera: Camera,
    times: Floats,
    size: Size,
    keypoints: Keypoints,
    pairs: Mapping[str, str] | None = None,
) -> list[JointDistance]:
    """Each joint against the marker that `pairs` gives it, else the one of its name, else the nearest.

    `times` are the video's, and `size` is that of its raster.
    """
    calibration = camera.calibration
    if calibration is None or not rec.marker_names:
        raise InputError(f"{camera.name} needs markers and a calibration to compare keypoints with")
    pairs = pairs or {}
    unknown = pairs.keys() - set(keypoints.names)
    if unknown:
        raise InputError(f'there is no joint "{min(unknown)}"; there are {", ".join(keypoints.names)}')

    filmed = keypoints.frames < len(times)
    tracked = keypoints.pixels[filmed]
    positions = positions_at(rec, camera.mocap_seconds(times)[keypoints.frames[filmed]])
    focal_length = calibration.matrix[1][1] * zoom_to(calibration, size)
    some_frames = spread_out(len(positions), _FRAMES_FOR_PAIRING)
    some_markers = project(calibration, positions[some_frames], size)
    marker_keys = [_key(name) for name in rec.marker_names]

    results = []
    for joint, pixels in zip(keypoints.names, tracked.swapaxes(0, 1), strict=True):
        if joint in pairs:
            paired = "chosen"
            column = rec.marker_column(pairs[joint])
        elif marker_keys.count(_key(joint)) == 1:
            paired = "name"
            column = marker_keys.index(_key(joint))
        else:
            paired = "nearest"
            column = _nearest_marker(some_markers, pixels[some_frames])
        points = positions[:, column]
        distances = np.linalg.norm(project(calibration, points, size) - pixels, axis=1)
        has_both = np.isfinite(distances)
        millimetres_per_pixel = from_camera(calibration, points[has_both])[:, 2] / focal_length
        marker = rec.marker_names[column]
        results.append(_summary(joint, marker, paired, distances[has_both], millimetres_per_pixel))
    return results


def _nearest_marker(markers: Floats, joint: Floats) -> int:
    """The column of the (frames, markers, 2) pixels that usually lies nearest to the (frames, 2) ones."""
    if not len(joint):
        return 0
    distances = np.ma.masked_invalid(np.linalg.norm(markers - joint[:, None], axis=2))
    return int(np.ma.median(distances, axis=0).argmin())


def _summary(
    joint: str, marker: str, paired: str, distances: Floats, millimetres_per_pixel: Floats
) -> JointDistance:
    if not len(distances):
        if paired == "nearest":
            marker = ""
        return JointDistance(joint, marker, paired, 0, np.nan, np.nan, np.nan, np.nan)
    return JointDistance(
        joint,
        marker,
        paired,
        frames=len(distances),
        median_px=float(np.median(distances)),
        mean_px=float(distances.mean()),
        p95_px=float(np.percentile(distances, 95)),
        median_mm=float(np.median(distances * millimetres_per_pixel)),
    )


def coverage_note(keypoints: Keypoints, path: Path, frame_count: int, video: Path) -> str:
    """What to tell a person whose keypoints do not span the video's frames; empty if they do."""
    rows = len(keypoints.frames)
    last = int(keypoints.frames[-1]) + 1
    if last > frame_count:
        return f"{path.name} goes on past the {frame_count} frames of {video.name}. Is it of another video?"
    if rows == frame_count:
        return ""
    first = int(keypoints.frames[0]) + 1
    return (
        f"{path.name} has {rows} rows for the {frame_count} frames of {video.name}, from frame {first} to "
        f"{last}. If it was tracked on a trimmed copy or at another rate, they are on the wrong frames."
    )


def write_distances(path: Path, cameras: Iterable[tuple[str, Sequence[JointDistance]]]) -> None:
    """Write a CSV row for each joint of each camera, given with its name."""
    rows = []
    for camera, distances in cameras:
        for joint, marker, paired, frames, *figures in distances:
            rows.append([camera, joint, marker, paired, frames, *(round(figure, 2) for figure in figures)])
    write_csv(path, ("camera", *JointDistance._fields), rows)


def _key(name: str) -> str:
    """Alike for right_wrist, r-wrist and subject:RWrist."""
    letters = re.sub(r"[\W_]+", "", without_subject(name).casefold())
    return letters.replace("right", "r").replace("left", "l")
