"""Turn the keypoints of two or more calibrated cameras into a recording of 3D markers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.overlay.projection import project, rotation_matrix, zoom_to
from mocaviewer.errors import FileError, InputError
from mocaviewer.io.dataset import absolute
from mocaviewer.io.keypoints import Keypoints, camera_keypoints
from mocaviewer.io.skeletons import recognise
from mocaviewer.io.store.copies import RECORDING_SUFFIXES, save_copy
from mocaviewer.io.store.outputs import Sources, check_output
from mocaviewer.model import Calibration, Camera, Floats, Recording, Setup
from mocaviewer.progress import Progress, no_progress
from mocaviewer.signals.keypoints import pixels_at
from mocaviewer.video import open_video
from mocaviewer.wording import counted

# A camera disagrees if its ray misses the point by more than this tangent: 90 mm at 3 m.
_MOST_MISS = 0.03
# Rays that meet at less than about 3 degrees fix no depth.
_LEAST_SPREAD = 5e-3


class Triangulated(NamedTuple):
    """`error` is the median distance, in pixels, of the keypoints from the markers that they gave."""

    recording: Recording
    cameras: int
    error: float

    @property
    def summary(self) -> str:
        positions = self.recording.positions
        points = f"{counted(positions.shape[1], 'point')} from {self.cameras} cameras"
        return (
            f"{points}, {np.isfinite(positions).mean():.0%} complete, reprojection error {self.error:.1f} px"
        )


def triangulate(
    rec: Recording, progress: Progress = no_progress, *, keypoints: Mapping[int, Keypoints] | None = None
) -> Triangulated:
    """Place in space each point that two or more calibrated cameras have under the same name.

    Parameters
    ----------
    keypoints
        By a camera's position, keypoints to use in place of its own.

    Returns
    -------
    Triangulated
        Its recording has no file yet. It has the clock, the cameras and the annotation of `rec`. A point is
        missing wherever fewer than two cameras agree on it.

    Raises
    ------
    InputError
        If no two calibrated cameras share a point, or they agree on none.
    """
    views = []
    for position, camera in enumerate(rec.cameras):
        seen_by_it = (keypoints or {}).get(position) or camera_keypoints(camera)
        if camera.calibration and seen_by_it:
            views.append(_View.of(camera, camera.calibration, seen_by_it))
    counts = Counter(name for view in views for name in view.keypoints.names)
    names = tuple(name for name, cameras in counts.items() if cameras > 1)
    if not names:
        raise InputError(
            "Triangulating needs two cameras with a calibration, and with keypoints of the same names."
        )

    seconds = np.arange(rec.sample_count) / rec.rate
    origins = np.array([view.origin for view in views])
    positions = np.empty((rec.sample_count, len(names), 3))
    errors = []
    for column, name in enumerate(names):
        progress(column / len(names))
        pixels = [view.pixels(name, seconds) for view in views]
        rays = np.stack([view.rays(seen) for view, seen in zip(views, pixels, strict=True)], axis=1)
        positions[:, column] = meeting_points(origins, rays)
        for view, seen in zip(views, pixels, strict=True):
            projected = project(view.calibration, positions[:, column], view.size)
            errors.append(np.linalg.norm(projected - seen, axis=1))
    if np.isnan(positions).all():
        raise InputError(
            "The cameras agree on no point. Check the calibration, the sync, and that all follow one person."
        )
    annotation = rec.annotation
    if rec.source_events:
        annotation = annotation.with_tier(rec.file_events)
    markers = Recording(positions, names, rec.rate, annotation, Setup(cameras=rec.cameras))
    markers = replace(markers, first_frame=rec.first_frame, found_skeleton=recognise(names, positions))
    return Triangulated(markers, len(views), float(np.nanmedian(errors)))


def check_markers_path(path: Path, source: Path | None, *, overwrite: bool) -> None:
    """Raise `FileError` unless the markers triangulated from the recording `source` may be written there."""
    if path.suffix.lower() not in RECORDING_SUFFIXES:
        raise FileError(path, f"must be a {' or a '.join(RECORDING_SUFFIXES)}")
    check_output(path, Sources(filter(None, [source])), overwrite=overwrite, as_recording=True)


def save_markers(result: Triangulated, source: Recording, path: Path) -> list[str]:
    """Write the markers as a recording of their own, and return what its format could not hold."""
    check_markers_path(path, source.path, overwrite=True)
    notes: list[str] = []
    save_copy(result.recording, absolute(path), notes.append)
    return notes


def meeting_points(origins: Floats, rays: Floats) -> Floats:
    """Where rays meet, leaving out those that disagree with most others.

    Parameters
    ----------
    origins : (cameras, 3)
    rays : (samples, cameras, 3)
        Unit vectors, NaN where a camera does not see the point.

    Returns
    -------
    (samples, 3)
        NaN where no two rays meet.
    """
    seen = np.isfinite(rays[..., 0])
    rays = np.nan_to_num(rays)
    cameras = np.arange(len(origins))
    agreeing = np.zeros_like(seen)
    least_cost = np.full(len(rays), np.inf)
    # Each pair proposes a point, and the one that the cameras miss by least wins.
    for pair in combinations(cameras, 2):
        proposed = _nearest_points(origins, rays, seen & np.isin(cameras, pair))
        misses = np.where(seen, _misses(origins, rays, proposed), np.inf)
        cost = (np.fmin(misses, _MOST_MISS) ** 2).sum(axis=1)
        better = cost < least_cost
        least_cost[better] = cost[better]
        agreeing[better] = misses[better] < _MOST_MISS
    return _nearest_points(origins, rays, agreeing)


def _nearest_points(origins: Floats, rays: Floats, used: np.ndarray) -> Floats:
    """The point with the least squared distance from the rays that are used."""
    across = (np.eye(3) - rays[..., None] * rays[..., None, :]) * used[..., None, None]
    normal = across.sum(axis=1)
    target = np.einsum("scij,cj->si", across, origins)
    fixed = np.linalg.det(normal) > _LEAST_SPREAD
    points = np.full((len(rays), 3), np.nan)
    points[fixed] = np.linalg.solve(normal[fixed], target[fixed, :, None])[..., 0]
    return points


def _misses(origins: Floats, rays: Floats, points: Floats) -> Floats:
    """The tangent of each ray's angle with its point; infinite behind a camera or without a point."""
    offsets = points[:, None] - origins
    depths = (offsets * rays).sum(axis=2)
    aside = np.linalg.norm(offsets - depths[..., None] * rays, axis=2)
    misses: Floats = np.divide(aside, depths, out=np.full_like(aside, np.inf), where=depths > 0)
    return misses


class _View(NamedTuple):
    """A calibrated camera with keypoints. `size` is that of its video's raster."""

    camera: Camera
    calibration: Calibration
    keypoints: Keypoints
    size: tuple[int, int]

    @classmethod
    def of(cls, camera: Camera, calibration: Calibration, keypoints: Keypoints) -> "_View":
        with open_video(camera.path) as video:
            return cls(camera, calibration, keypoints, video.geometry.raster)

    @property
    def origin(self) -> Floats:
        return -rotation_matrix(self.calibration).T @ np.array(self.calibration.translation)

    def pixels(self, name: str, seconds: Floats) -> Floats:
        if name not in self.keypoints.names:
            return np.full((len(seconds), 2), np.nan)
        return pixels_at(self.camera, self.keypoints, self.keypoints.names.index(name), seconds)

    def rays(self, pixels: Floats) -> Floats:
        """(samples, 3) unit vectors from the camera through these pixels."""
        import cv2

        lens = self.calibration
        seen = np.isfinite(pixels[:, 0])
        rays = np.full((len(pixels), 3), np.nan)
        if not seen.any():
            return rays
        calibrated = (pixels[seen, None] + 0.5) / zoom_to(lens, self.size) - 0.5
        matrix = np.array(lens.matrix, float)
        distortion = np.array(lens.distortion, float)
        if lens.fisheye:
            flat = cv2.fisheye.undistortPoints(calibrated, matrix, distortion)
        else:
            flat = cv2.undistortPoints(calibrated, matrix, distortion)
        rays[seen] = np.column_stack([flat[:, 0], np.ones(len(flat))]) @ rotation_matrix(self.calibration)
        return rays / np.linalg.norm(rays, axis=1, keepdims=True)
