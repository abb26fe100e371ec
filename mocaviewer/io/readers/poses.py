"""What a pose tracker found in a video, however it was stored: 2D keypoints or 3D positions by frame."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.listing import per_folder
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading, distinct
from mocaviewer.model import Floats, Ints, Signal
from mocaviewer.model.names import SEPARATOR, longest_stem
from mocaviewer.video.suffixes import videos_among

LEAST_LIKELIHOOD = 0.6
"""DeepLabCut's own default for `pcutoff`."""
# SLEAP writes labels.v001.000_walk.analysis.h5 for walk.mp4.
_SLEAP_NAME = re.compile(r".*\.\d{3}_(.+)\.analysis")


@dataclass(frozen=True, eq=False)
class Poses:
    """`points` is (rows, names, 2 or 3), NaN where missing or unlikely. `frames` rise, and count from 0."""

    names: list[str]
    frames: Ints
    points: Floats
    notes: list[str]
    likelihoods: Floats | None = None

    @classmethod
    def of(
        cls,
        path: Path,
        names: list[str],
        frames: Floats,
        coordinates: Floats,
        likelihoods: Floats | None = None,
        notes: Sequence[str] = (),
    ) -> Self:
        """Check and sort a file's rows. `coordinates` has a row per frame, and is changed in place."""
        if not len(frames):
            raise FileError(path, "holds no frames")
        if not ((frames >= 0) & (frames < 2**31) & (frames == frames.round())).all():
            raise FileError(path, "its first column must hold frame numbers, from 0")
        points = coordinates.reshape(len(frames), len(names), -1)
        notes = list(notes)
        if likelihoods is not None and not likelihoods.size:
            likelihoods = None
        if points.shape[2] == 2:
            points[~np.isfinite(points).all(axis=2)] = np.nan
            if likelihoods is not None:
                notes += _blank_unlikely(points, likelihoods)
        if (np.diff(frames) <= 0).any():
            order = np.argsort(frames, kind="stable")
            frames, points = frames[order], points[order]
            if likelihoods is not None:
                likelihoods = likelihoods[order]
            again = frames[1:][np.diff(frames) == 0]
            if len(again):
                raise FileError(path, f"lists frame {again[0]:.0f} twice")
        return cls(names, frames.astype(np.int64), points, notes, likelihoods)

    def as_reading(self, path: Path) -> Reading:
        """3D points become markers. 2D ones become channels, at the rate of their video if it is there."""
        if self.points.shape[2] == 3:
            found = Reading(self.points, self.names, notes=list(self.notes))
        else:
            found = Reading(
                np.empty((len(self.frames), 0, 3)), [], _rate_of_video(path), notes=list(self.notes)
            )
            for k, name in enumerate(self.names):
                found.channels.append(Signal(name, self.points[:, k], 1.0, "px", "keypoint"))
        timing.place_rows(found, path, frames=self.frames.astype(float), counts_from=0)
        return found


def pose_columns(labels: Sequence[Sequence[str]], path: Path) -> tuple[list[str], list[int], list[int]]:
    """The points' names, their coordinates' columns and their likelihoods' columns, if all have one.

    `labels` has DeepLabCut's individual, body part and coordinate for each column.
    """
    points: list[tuple[str, str, dict[str, int]]] = []
    latest: dict[tuple[str, str], dict[str, int]] = {}
    for column, (individual, part, coordinate) in enumerate(labels):
        coordinate = coordinate.lower()
        if coordinate not in ("x", "y", "z", "likelihood"):
            continue
        columns = latest.get((individual, part))
        if columns is None or coordinate in columns:
            columns = latest[individual, part] = {}
            points.append((individual, part, columns))
        columns[coordinate] = column
    if not points:
        raise FileError(path, "names no x and y columns")

    axes = "xy"
    if any("z" in columns for _, _, columns in points):
        axes = "xyz"
    for _, part, columns in points:
        if missing := [axis for axis in axes if axis not in columns]:
            raise FileError(path, f'has no {missing[0]} column for "{part}"')
    individuals = {individual for individual, _, _ in points}
    if len(individuals) > 1 or (axes == "xyz" and individuals != {""}):
        names = [f"{individual}:{part}" for individual, part, _ in points]
    else:
        names = [part for _, part, _ in points]
    coordinates = [columns[axis] for _, _, columns in points for axis in axes]
    likelihoods = [columns["likelihood"] for _, _, columns in points if "likelihood" in columns]
    if len(likelihoods) < len(points):
        likelihoods = []
    return distinct(names), coordinates, likelihoods


def tracked_video(path: Path) -> Path | None:
    """The video beside a file of keypoints that it is named after: walk.mp4 for walkDLC_resnet50.csv."""
    videos = _videos_by_stem(path.parent)
    name = path.stem.lower()
    if sleap := _SLEAP_NAME.fullmatch(name):
        name = sleap[1]
    stem = longest_stem(name, videos, f"{SEPARATOR}|dlc|deepcut")
    if stem is None:
        return None
    return videos[stem]


@per_folder
def _videos_by_stem(folder: Path, names: list[str]) -> dict[str, Path]:
    return {video.stem.lower(): video for video in sorted(videos_among(folder, names))}


def _rate_of_video(path: Path) -> float | None:
    video_path = tracked_video(path)
    if video_path is None:
        return None
    from mocaviewer.video import open_video

    try:
        with open_video(video_path) as video:
            return float(video.fps)
    except FileError:
        return None


def _blank_unlikely(points: Floats, likelihoods: Floats) -> list[str]:
    unlikely = ~(likelihoods >= LEAST_LIKELIHOOD) & ~np.isnan(points[..., 0])
    points[unlikely] = np.nan
    if not unlikely.any():
        return []
    return [f"Keypoints with a likelihood under {LEAST_LIKELIHOOD} are shown as gaps: {unlikely.sum()}."]
