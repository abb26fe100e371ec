"""Calibrate a camera from markers that a person clicked in a few of its frames."""

from dataclasses import replace

import numpy as np

from mocaviewer.analysis.overlay.projection import as_vector, pose_at, positions_at, project
from mocaviewer.model import Calibration, Camera, Floats, Recording
from mocaviewer.signals.sampling import TINY, spread_out
from mocaviewer.video.geometry import Size

FEWEST_CLICKS = 6
_SUGGESTED_FRAMES, _SUGGESTED_MARKERS = 4, 8
_MOST_FRAMES_CONSIDERED = 2000
# A suggested frame shows at least this share of the markers that the best one does.
_LEAST_SEEN = 0.8
# A marker's speed is taken over this long either side of a frame.
_SPEED_SECONDS = 0.03
# Focal lengths in picture widths. Points at one depth do not fix it, so an ordinary lens is preferred.
_FOCAL_RANGE, _USUAL_FOCAL = (0.25, 8.0), 1.1
_FOCAL_ROUNDS, _FOCALS_PER_ROUND = 3, 9
# Points near one plane fit a mirror image as well, so that must fit this many times better.
# Errors below that of a careful click, in pixels, tell nothing.
_MIRROR_GAIN, _CLICK_ERROR = 3.0, 0.5


def clicked_points(rec: Recording, camera: Camera, times: Floats) -> tuple[Floats, Floats]:
    """(clicks, 3) where each clicked marker was, NaN if that is not known; and (clicks, 2) the pixels."""
    seconds = camera.mocap_seconds(times)
    points = np.full((len(camera.clicks), 3), np.nan)
    pixels = np.empty((len(camera.clicks), 2))
    for row, (frame, marker, x, y) in enumerate(camera.clicks):
        pixels[row] = x, y
        if 0 <= frame < len(seconds) and marker in rec.marker_names:
            points[row] = pose_at(rec, seconds[frame])[rec.marker_column(marker)]
    return points, pixels


def click_errors(rec: Recording, camera: Camera, times: Floats) -> Floats:
    """Pixels from each click to its projected marker; NaN where there is none."""
    if camera.calibration is None:
        return np.full(len(camera.clicks), np.nan)
    points, pixels = clicked_points(rec, camera, times)
    errors: Floats = np.linalg.norm(project(camera.calibration, points) - pixels, axis=1)
    return errors


def refitted(rec: Recording, camera: Camera, times: Floats, size: Size, pixel_aspect: float = 1.0) -> Camera:
    """With the calibration that its clicks give. While they are too few, it keeps the one it has."""
    points, pixels = clicked_points(rec, camera, times)
    known = np.isfinite(points).all(axis=1)
    if known.sum() < FEWEST_CLICKS:
        return camera
    fitted = fit_calibration(points[known], pixels[known], size, pixel_aspect)
    return replace(camera, calibration=fitted or camera.calibration)


def fit_calibration(
    points: Floats, pixels: Floats, size: Size, pixel_aspect: float = 1.0
) -> Calibration | None:
    """Fit the pose and focal length of a centred lens without distortion.

    Parameters
    ----------
    points, pixels
        (clicks, 3) millimetres, and (clicks, 2) where they are in a picture of `size`.
    pixel_aspect
        A pixel's width over its height.

    Returns
    -------
    Calibration or None
        None if the points cannot fix a camera. A mirror image has a negative focal length across.
    """
    direct = _best_lens(points, pixels, size, 1 / pixel_aspect)
    mirrored = _best_lens(points, pixels, size, -1 / pixel_aspect)
    if direct is None or mirrored is None:
        return direct
    assert direct.error is not None
    assert mirrored.error is not None
    if _MIRROR_GAIN * max(mirrored.error, _CLICK_ERROR) < direct.error:
        return mirrored
    return direct


def _best_lens(points: Floats, pixels: Floats, size: Size, stretch: float) -> Calibration | None:
    """Narrow the focal length down in a few rounds. `stretch` is that across over that down."""

    def cost(lens: Calibration) -> float:
        assert lens.error is not None
        unusual = np.log(lens.matrix[1][1] / max(size) / _USUAL_FOCAL) ** 2
        return float(len(points) * np.log(lens.error + 0.01) + unusual)

    best = None
    low, high = (max(size) * each for each in _FOCAL_RANGE)
    for _ in range(_FOCAL_ROUNDS):
        focals = np.geomspace(low, high, _FOCALS_PER_ROUND).tolist()
        lenses = (_posed_lens(points, pixels, size, focal * stretch, focal) for focal in focals)
        best = min(filter(None, lenses), key=cost, default=None)
        if best is None:
            break
        focal = best.matrix[1][1]
        step = (high / low) ** (1 / (_FOCALS_PER_ROUND - 1))
        low, high = focal / step, focal * step
    return best


def _posed_lens(points: Floats, pixels: Floats, size: Size, across: float, down: float) -> Calibration | None:
    """The camera of these focal lengths that puts the points nearest to the pixels."""
    import cv2

    rows = ((across, 0.0, (size[0] - 1) / 2), (0.0, down, (size[1] - 1) / 2), (0.0, 0.0, 1.0))
    matrix = np.array(rows)
    distortion = np.zeros(4)
    middle = points.mean(axis=0)
    centred = points - middle
    try:
        found, rotation, translation = cv2.solvePnP(
            centred, pixels, matrix, distortion, flags=cv2.SOLVEPNP_SQPNP
        )
        rotation, translation = cv2.solvePnPRefineLM(
            centred, pixels, matrix, distortion, rotation, translation
        )
    except cv2.error:
        return None
    translation = translation.ravel() - cv2.Rodrigues(rotation)[0] @ middle
    lens = Calibration(size, rows, (0.0,) * 4, as_vector(rotation), as_vector(translation))
    error = float(np.sqrt(((project(lens, points) - pixels) ** 2).sum(axis=1).mean()))
    if not found or not np.isfinite(error):
        return None
    return replace(lens, error=error)


def suggested_frames(rec: Recording, camera: Camera, times: Floats) -> list[int]:
    """A few frames whose poses differ most, among those in which little is missing or blurred."""
    frames = spread_out(len(times), _MOST_FRAMES_CONSIDERED)
    seconds = camera.mocap_seconds(times)[frames]
    poses = positions_at(rec, seconds)
    seen = np.isfinite(poses[..., 0]).sum(axis=1)
    steps = positions_at(rec, seconds + _SPEED_SECONDS) - positions_at(rec, seconds - _SPEED_SECONDS)
    moved = np.linalg.norm(steps, axis=2)
    usable = np.isfinite(moved).any(axis=1) & (seen >= _LEAST_SEEN * seen.max())
    if not usable.any():
        return []
    # Where markers move slowly, an error in the sync matters least too.
    speed = np.nansum(moved[usable], axis=1) / seen[usable].clip(1)
    calm = 1 / (1 + speed / (np.median(speed) + TINY))
    chosen = _far_apart(poses[usable].reshape(len(calm), -1), calm, _SUGGESTED_FRAMES)
    return sorted(frames[usable][chosen].tolist())


def suggested_markers(rec: Recording, seconds: float) -> list[str]:
    """The markers to ask for at an instant: all, or of many, those that lie furthest apart."""
    pose = pose_at(rec, seconds)
    seen = np.flatnonzero(np.isfinite(pose[:, 0]))
    if not len(seen):
        return []
    chosen = _far_apart(pose[seen], np.ones(len(seen)), _SUGGESTED_MARKERS)
    return [rec.marker_names[column] for column in sorted(seen[chosen])]


def _far_apart(rows: Floats, merit: Floats, count: int) -> list[int]:
    """Farthest-point sampling: each next row is furthest from those chosen, weighted by its `merit`."""
    chosen = [int(merit.argmax())]
    distance = np.full(len(rows), np.inf)
    while len(chosen) < count:
        from_last = np.sqrt(np.nansum((rows - rows[chosen[-1]]) ** 2, axis=1))
        distance = np.minimum(distance, from_last)
        if not distance.any():
            break
        chosen.append(int((distance * merit).argmax()))
    return chosen
