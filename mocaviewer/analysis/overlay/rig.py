"""Fit a file of calibrations to a recording: which is whose video, and the unit and axes it leaves unsaid."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from mocaviewer.analysis.overlay.projection import as_vector, in_picture, project, rotation_matrix, zoom_to
from mocaviewer.errors import FileError, InputError
from mocaviewer.io.calibration import read_calibrations
from mocaviewer.io.cameras import with_videos
from mocaviewer.io.units import to_millimetres, to_z_up
from mocaviewer.model import Calibration, Floats, Recording
from mocaviewer.signals.sampling import TINY, spread_out
from mocaviewer.video import open_video
from mocaviewer.video.geometry import Geometry
from mocaviewer.video.suffixes import is_video

UNITS = ("m", "mm", "cm")
UP_AXES = ("z", "y", "x")
# This many samples stand for the whole recording.
_SAMPLES = 200
# Markers that span less of a picture are a speck: the cameras were put a thousand times too far away.
_LEAST_SPAN = 0.03
# Millimetres from a camera to the origin.
_USUAL_DISTANCE = 3000.0
# What else counts for a unit and an up axis, beside the share of the markers that is in the picture.
_SPAN_WEIGHT, _UPRIGHT_WEIGHT, _Z_UP_BONUS = 0.3, 0.1, 0.05
_FULL_SPAN = 0.5
_Z_UP_BONUS_WITHOUT_MARKERS = 0.3


@dataclass(frozen=True, eq=False)
class Rig:
    """A file's calibrations as written. `names` holds the one for each of the recording's cameras, or ""."""

    path: Path
    calibrations: Mapping[str, Calibration]
    names: tuple[str, ...]
    units: str
    up: str

    def calibration(self, name: str) -> Calibration:
        """For the recording's millimetres and Z up."""
        import cv2

        given = self.calibrations[name]
        rotation, _ = cv2.Rodrigues(to_z_up(rotation_matrix(given), self.up))
        translation = to_millimetres(np.array(given.translation), self.units)
        return replace(given, rotation=as_vector(rotation), translation=as_vector(translation))


def read_rig(rec: Recording, path: Path) -> tuple[Recording, Rig]:
    """The best guess. A lone video, or a recording without one, gets those nearby with the cameras' names."""
    calibrations = read_calibrations(path)
    own = [Path(camera.path) for camera in rec.cameras]
    if rec.path and own in ([], [rec.path]):
        nearby = _videos_near((rec.path.parent, path.parent), calibrations)
        if set(own) <= set(nearby):
            rec = with_videos(rec, [*own, *nearby])
    if not rec.cameras:
        raise InputError(f"{rec.name} has no video; attach those of {', '.join(calibrations)} first")
    names = tuple(_name_for((Path(camera.path).stem, camera.name), calibrations) for camera in rec.cameras)
    if not any(names) and len(names) == len(calibrations):
        names = tuple(calibrations)
    rigs = (Rig(path, calibrations, names, units, up) for up, units in product(UP_AXES, UNITS))
    if not rec.marker_names:
        return rec, max(rigs, key=_plausibility_without_markers)
    return rec, max(rigs, key=lambda rig: _plausibility(rec, rig))


def calibrated(rec: Recording, rig: Rig) -> Recording:
    """The recording with the rig's calibrations in place of any that its cameras had from files or clicks."""
    if not any(rig.names):
        raise FileError(
            rig.path, f"no video is named after one of its cameras, {', '.join(rig.calibrations)}"
        )
    for position, name in enumerate(rig.names):
        if not name:
            continue
        camera = rec.cameras[position]
        with open_video(camera.path) as video:
            geometry = video.geometry
        try:
            calibration = _for_raster(rig.calibration(name), geometry)
        except InputError as error:
            raise FileError(rig.path, f"{name} does not suit {Path(camera.path).name}: {error}") from error
        rec = rec.with_camera(position, replace(camera, calibration=calibration, clicks=()))
    return rec


def _for_raster(calibration: Calibration, geometry: Geometry) -> Calibration:
    """Anamorphic video may have been calibrated as it is stored, or on pictures with square pixels."""
    with suppress(InputError):
        zoom_to(calibration, geometry.raster)
        return calibration
    across, down = np.divide(geometry.raster, geometry.size) * zoom_to(calibration, geometry.size)
    # Pixels are counted from the centre of the first, and stretched from its corner.
    stretch = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
    first, second, third = map(as_vector, stretch @ calibration.matrix)
    return replace(calibration, size=geometry.raster, matrix=(first, second, third))


def share_in_view(rec: Recording, calibration: Calibration) -> float:
    """The share of the markers, over the whole recording, that falls inside the picture; NaN of none."""
    if not rec.marker_names:
        return np.nan
    return float(in_picture(project(calibration, _some_points(rec)), calibration.size).mean())


def _some_points(rec: Recording) -> Floats:
    """(n, 3) positions from all over the recording. They are missing only if all are."""
    points = rec.positions[spread_out(rec.sample_count, _SAMPLES)].reshape(-1, 3)
    is_seen = np.isfinite(points[:, 0])
    if not is_seen.any():
        return points
    return points[is_seen]


def _plausibility(rec: Recording, rig: Rig) -> float:
    """Cameras are aimed so that markers fill the picture. Most stand upright, and most files are Z up."""
    points = _some_points(rec)
    names = [name for name in rig.names if name] or list(rig.calibrations)
    score = float(np.mean([_view_score(rig.calibration(name), points) for name in names]))
    if rig.up == "z":
        score += _Z_UP_BONUS
    return score


def _view_score(calibration: Calibration, points: Floats) -> float:
    pixels = project(calibration, points)
    inside = in_picture(pixels, calibration.size)
    if not inside.any():
        return 0.0
    span = float(np.ptp(pixels[inside], axis=0).max()) / max(calibration.size)
    if span <= _LEAST_SPAN:
        return 0.0
    share = float(inside.mean())
    return share + _SPAN_WEIGHT * min(span, _FULL_SPAN) + _UPRIGHT_WEIGHT * _uprightness(calibration)


def _plausibility_without_markers(rig: Rig) -> float:
    """Most cameras stand upright, a few metres from the origin."""
    calibrations = [rig.calibration(name) for name in rig.calibrations]
    distance = max(float(np.linalg.norm(each.translation)) for each in calibrations)
    decades_off = abs(np.log10((distance + TINY) / _USUAL_DISTANCE))
    score = float(np.mean([_uprightness(each) for each in calibrations]) - decades_off)
    if rig.up == "z":
        score += _Z_UP_BONUS_WITHOUT_MARKERS
    return score


def _uprightness(calibration: Calibration) -> float:
    """1 if the recording's Z points straight up the picture."""
    _, downwards, _ = rotation_matrix(calibration) @ (0, 0, 1)
    return -float(downwards)


def _key(name: str) -> str:
    """Alike for cam_01, Cam1 and cam-001."""
    words_and_numbers = re.findall(r"[^\W\d_]+|\d+", name.casefold())
    return " ".join(word.lstrip("0") or "0" for word in words_and_numbers)


def _name_for(titles: Sequence[str], names: Iterable[str]) -> str:
    """The one name that a title equals or, as in trial1-camA, ends with."""
    found = []
    for name in names:
        ending = re.compile(rf"(^| |cam){re.escape(_key(name))}$")
        if any(ending.search(_key(title)) for title in titles):
            found.append(name)
    if len(found) != 1:
        return ""
    return found[0]


def _videos_near(folders: Sequence[Path], names: Iterable[str]) -> list[Path]:
    """Pose2Sim keeps videos in a folder beside the markers'. A folder of several takes is no answer."""
    for folder in (folders[0], folders[0].parent / "videos", *folders[1:]):
        files = sorted(file for file in folder.glob("*") if is_video(file))
        cameras = {file: _name_for([file.stem], names) for file in files}
        named = [file for file in files if cameras[file]]
        if named and len({cameras[file] for file in named}) == len(named):
            return named
    return []
