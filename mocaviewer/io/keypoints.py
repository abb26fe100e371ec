"""2D keypoints that a pose tracker found in a video: DeepLabCut's and SLEAP's files, and CLAD's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers.poses import LEAST_LIKELIHOOD, tracked_video
from mocaviewer.io.readers.reading import distinct
from mocaviewer.io.skeletons import recognise
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.io.tables.sheet import Sheet
from mocaviewer.model import Camera, Floats, Ints, Skeleton
from mocaviewer.model.setup import MAX_CAMERAS
from mocaviewer.progress import Progress, no_progress

_HDF5_SUFFIXES = (".h5", ".hdf5")
_CLAD_JOINTS = (
    *("head", "neck", "r-shoulder", "r-elbow", "r-hand", "l-shoulder", "l-elbow", "l-hand"),
    *("r-hip", "r-knee", "r-foot", "l-hip", "l-knee", "l-foot", "torso"),
)
_CLAD_CHAINS = (
    ("head", "neck", "torso"),
    ("neck", "r-shoulder", "r-elbow", "r-hand"),
    ("neck", "l-shoulder", "l-elbow", "l-hand"),
    ("torso", "r-hip", "r-knee", "r-foot"),
    ("torso", "l-hip", "l-knee", "l-foot"),
)
_CLAD_BONES = [bone for chain in _CLAD_CHAINS for bone in pairwise(chain)]
_CLAD_FRAME = re.compile(r"frame_(\d{1,9})\.txt", re.IGNORECASE)
# Not the digit of a name such as "joint1".
_NUMBER = re.compile(r"(?<![\w.])[+-]?(?:\d+\.?\d*(?:e[+-]?\d+)?|nan\b)", re.IGNORECASE)
_SCORER = "mocaviewer"
_MOST_REMEMBERED = 64
_remembered: dict[tuple[Path, int, int], "Keypoints"] = {}


@dataclass(frozen=True, eq=False)
class Keypoints:
    """Named points in a video's raster.

    Attributes
    ----------
    frames : (rows,)
        They rise, and count from 0.
    pixels : (rows, joints, 2)
        NaN where missing. In what was read from a file, unlikely points are missing too.
    likelihoods : (rows, joints)
        From 0 to 1. Where a file states none, 1 for each point that it has.
    """

    names: tuple[str, ...]
    frames: Ints
    pixels: Floats
    skeleton: Skeleton
    likelihoods: Floats

    @classmethod
    def of_every_frame(cls, names: Sequence[str], pixels: Floats, likelihoods: Floats) -> Self:
        return cls(tuple(names), np.arange(len(pixels)), pixels, recognise(names), likelihoods)

    def at(self, frame: int) -> Floats | None:
        """(joints, 2) pixels; None if the frame has no row."""
        row = int(np.searchsorted(self.frames, frame))
        if row == len(self.frames) or self.frames[row] != frame:
            return None
        return self.pixels[row]

    def by_frame(self, frame_count: int, column: int) -> Floats:
        """(frames, 2) pixels of one joint, with a row for each frame of a video; NaN where unlikely."""
        pixels = np.full((frame_count, 2), np.nan)
        filmed = (self.frames < frame_count) & (self.likelihoods[:, column] >= LEAST_LIKELIHOOD)
        pixels[self.frames[filmed]] = self.pixels[filmed, column]
        return pixels


def camera_keypoints(camera: Camera, progress: Progress = no_progress) -> Keypoints | None:
    """All of a camera's keypoints, loaded or tracked; None if it has none. Files are read once."""
    if not camera.keypoint_files:
        return None
    return joined(tuple(remembered_keypoints(Path(path), progress) for path in camera.keypoint_files))


def remembered_keypoints(path: Path, progress: Progress = no_progress) -> Keypoints:
    """As `read_keypoints`, but what was read lately is not read again while its file stays the same."""
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    key = path, status.st_mtime_ns, status.st_size
    keypoints = _remembered.pop(key, None) or read_keypoints(path, progress)
    _remembered[key] = keypoints
    for oldest in list(_remembered)[:-_MOST_REMEMBERED]:
        _remembered.pop(oldest, None)
    return keypoints


@lru_cache(maxsize=MAX_CAMERAS)
def joined(parts: tuple[Keypoints, ...]) -> Keypoints:
    """Side by side. A name that comes again is numbered."""
    if len(parts) == 1:
        return parts[0]
    names = distinct([name for part in parts for name in part.names])
    frames = np.unique(np.concatenate([part.frames for part in parts]))
    pixels = np.full((len(frames), len(names), 2), np.nan)
    likelihoods = np.zeros(pixels.shape[:2])
    bones = []
    first = 0
    for part in parts:
        rows = np.searchsorted(frames, part.frames)
        columns = slice(first, first + len(part.names))
        pixels[rows, columns] = part.pixels
        likelihoods[rows, columns] = part.likelihoods
        bones += [(names[first + a], names[first + b]) for a, b in part.skeleton.edges(part.names)]
        first = columns.stop
    return Keypoints(tuple(names), frames, pixels, Skeleton(bones=tuple(bones)), likelihoods)


def write_keypoints(path: Path, keypoints: Keypoints) -> None:
    write_atomically(path, deeplabcut_table(keypoints))


def is_exported_table(path: Path) -> bool:
    """Whether `write_keypoints` wrote this file. It opens as a recording, but can be made again."""
    with path.open("rb") as file:
        return f"scorer,{_SCORER},".encode() in file.read(32)


def deeplabcut_table(keypoints: Keypoints) -> bytes:
    """DeepLabCut's CSV: three rows of header, then x, y and likelihood of each joint, a frame to a row."""
    joints = len(keypoints.names)
    scorer = ["scorer", *[_SCORER] * 3 * joints]
    bodyparts = ["bodyparts", *(name for name in keypoints.names for _ in range(3))]
    coords = ["coords", *["x", "y", "likelihood"] * joints]
    values = np.dstack([keypoints.pixels.round(2), keypoints.likelihoods.round(3)]).reshape(-1, 3 * joints)
    rows = ([frame, *row.tolist()] for frame, row in zip(keypoints.frames.tolist(), values, strict=True))
    return text.csv_bytes(scorer, [bodyparts, coords, *rows])


def read_keypoints(path: Path, progress: Progress = no_progress) -> Keypoints:
    """From DeepLabCut's or SLEAP's file, or a folder of CLAD's `frame_0001.txt` files or any file in it."""
    if path.is_dir():
        return _read_clad(path, progress)
    if path.is_file() and _CLAD_FRAME.fullmatch(path.name):
        return _read_clad(path.parent, progress)
    if path.suffix.lower() in _HDF5_SUFFIXES:
        from mocaviewer.io.readers.pose_hdf5 import read_poses

        poses = read_poses(path)
    else:
        from mocaviewer.io.tables import deeplabcut

        poses = deeplabcut.read_poses(Sheet.open(path))
    if poses.points.shape[2] == 3:
        raise FileError(path, "holds 3D positions; open it as a recording")
    names = tuple(poses.names)
    likelihoods = poses.likelihoods
    if likelihoods is None:
        likelihoods = _present(poses.points)
    return Keypoints(names, poses.frames, poses.points, recognise(names), likelihoods)


def _present(pixels: Floats) -> Floats:
    return np.isfinite(pixels[..., 0]).astype(float)


def video_of_keypoints(path: Path) -> Path | None:
    """The video that a file of 2D keypoints lies beside and is named after. None for any other file."""
    video = tracked_video(path)
    if video and holds_keypoints(path):
        return video
    return None


def holds_keypoints(path: Path) -> bool:
    """Whether a file is DeepLabCut's or SLEAP's, of 2D keypoints; judged cheaply."""
    suffix = path.suffix.lower()
    if suffix in _HDF5_SUFFIXES:
        from mocaviewer.io.readers.pose_hdf5 import dimensions

        return dimensions(path) == 2
    if suffix not in (".csv", ".tsv"):
        return False
    from mocaviewer.io.tables import deeplabcut

    try:
        return deeplabcut.is_flat(Sheet.open(path, peek=True))
    except FileError:
        return False


def _read_clad(folder: Path, progress: Progress) -> Keypoints:
    people = _clad_people(folder)
    if not people:
        raise FileError(folder, "holds no files named like frame_0001.txt")
    numbers = sorted({number for files in people.values() for number in files})
    pixels = np.full((len(numbers), len(people), len(_CLAD_JOINTS), 2), np.nan)
    for row, number in enumerate(numbers):
        progress(row / len(numbers))
        for k, files in enumerate(people.values()):
            if number in files:
                pixels[row, k] = _clad_pose(files[number])
    # Trackers write a joint that they did not find as zeros or as -1.
    pixels[~(pixels > 0).any(axis=-1) | ~np.isfinite(pixels).all(axis=-1)] = np.nan
    prefixes = [""]
    if len(people) > 1:
        prefixes = [f"{person}:" for person in people]
    bones = tuple((prefix + a, prefix + b) for prefix in prefixes for a, b in _CLAD_BONES)
    names = tuple(prefix + joint for prefix in prefixes for joint in _CLAD_JOINTS)
    frames = np.array(numbers) - min(numbers[0], 1)
    joints = pixels.reshape(len(numbers), -1, 2)
    return Keypoints(names, frames, joints, Skeleton("CLAD", bones), _present(joints))


def _clad_people(folder: Path) -> dict[str, dict[int, Path]]:
    """Each person's files by frame: those in the folder itself, or else in a subfolder for each."""
    if own := _clad_files(folder):
        return {"": own}
    people = {each.name: _clad_files(each) for each in sorted(folder.iterdir()) if each.is_dir()}
    return {person: files for person, files in people.items() if files}


def _clad_files(folder: Path) -> dict[int, Path]:
    return {int(match[1]): file for file in folder.iterdir() if (match := _CLAD_FRAME.fullmatch(file.name))}


def _clad_pose(path: Path) -> Floats:
    numbers = np.array(_NUMBER.findall(text.read_text(path, limit=2**20)), dtype=float)
    if not len(numbers):
        return np.full((len(_CLAD_JOINTS), 2), np.nan)
    if len(numbers) != 2 * len(_CLAD_JOINTS):
        raise FileError(path, f"holds {len(numbers)} numbers, not an x and a y for each of CLAD's 15 joints")
    return numbers.reshape(-1, 2)
