"""The HDF5 files of pose trackers: DeepLabCut's, which pandas writes, and SLEAP's analysis files."""

import io
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import h5py
import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.poses import Poses, pose_columns
from mocaviewer.io.readers.reading import Reading, check_size, distinct

_NOT_POSES = "is not a DeepLabCut file or a SLEAP analysis file, the HDF5 files that can be read"


def read(path: Path) -> Reading:
    return read_poses(path).as_reading(path)


def read_poses(path: Path) -> Poses:
    with _opened(path) as file:
        if _is_sleap(file):
            return _read_sleap(file, path)
        return _read_deeplabcut(_data_frame(file, path), path)


def dimensions(path: Path) -> int | None:
    """2 for keypoints, 3 for positions, and None for any other file. No samples are read."""
    try:
        with _opened(path) as file:
            if _is_sleap(file):
                return 2
            frame = _data_frame(file, path)
            if _frame_numbers(frame, slice(1)).dtype.kind not in "iu":
                return None
            names, coordinates, _ = pose_columns(_labels(frame), path)
            return len(coordinates) // len(names)
    except FileError:
        return None


def holds_samples(path: Path) -> bool:
    return dimensions(path) is not None


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File]:
    try:
        with h5py.File(path, "r") as file:
            yield file
    except FileError:
        raise
    # h5py and pickle raise a different error for nearly every way in which a file can be broken.
    except Exception as error:
        raise FileError(path, f"is damaged, or {_NOT_POSES} ({str(error)[:100]})") from error


def _is_sleap(file: h5py.File) -> bool:
    return "tracks" in file and "node_names" in file


def _read_sleap(file: h5py.File, path: Path) -> Poses:
    nodes, individuals = _texts(file["node_names"]), _texts(file.get("track_names", []))
    tracks = file["tracks"]
    # SLEAP stores (tracks, 2, nodes, frames), for MATLAB's sake, unless it was told not to transpose.
    order = (0, 3, 1, 2)
    if tracks.shape[1:3] == (2, len(nodes)):
        order = (3, 0, 2, 1)
    frames, track_count, node_count, axes = (tracks.shape[axis] for axis in order)
    if (node_count, axes) != (len(nodes), 2):
        raise FileError(path, f"its tracks have the shape {tracks.shape}, which does not fit its nodes")
    check_size(path, frames, track_count * node_count)
    if len(individuals) != track_count:
        individuals = [f"track{k + 1}" for k in range(track_count)]
    names = nodes
    if track_count != 1:
        names = [f"{individual}:{node}" for individual in individuals for node in nodes]
    points = np.ascontiguousarray(tracks[()].transpose(order), float)
    return Poses.of(path, distinct(names), np.arange(frames, dtype=float), points)


def _data_frame(file: h5py.File, path: Path) -> h5py.Group:
    for group in file.values():
        if "pandas_type" in group.attrs:
            return group
    raise FileError(path, _NOT_POSES)


def _read_deeplabcut(frame: h5py.Group, path: Path) -> Poses:
    labels = _labels(frame)
    names, coordinates, likelihoods = pose_columns(labels, path)
    rows = len(frame.get("table") or frame["block0_values"])
    check_size(path, rows, len(labels) / 3)
    frames = _frame_numbers(frame, slice(None))
    if frames.dtype.kind not in "iu":
        raise FileError(path, "holds frames that were labelled by hand; give the CSV beside it")
    if "table" in frame:
        blocks = [frame["table"].fields(block)[()] for block in _unpickled(frame.attrs["values_cols"])]
    else:
        blocks = [frame[f"block{k}_values"][()] for k in range(frame.attrs["nblocks"])]
    values = blocks[0]
    if len(blocks) > 1:
        values = np.hstack(blocks)
    points = values.take(coordinates, axis=1).astype(float, copy=False)
    return Poses.of(path, names, frames.astype(float), points, values[:, likelihoods])


def _frame_numbers(frame: h5py.Group, rows: slice) -> np.ndarray:
    if "table" in frame:
        return frame["table"].fields("index")[rows]
    if "axis1" in frame:
        return frame["axis1"][rows]
    return np.array(["an index of several levels"])


def _labels(frame: h5py.Group) -> list[tuple[str, str, str]]:
    """The individual, body part and coordinate of each column, in the order of pandas' blocks."""
    columns: list[Any] = []
    if "table" in frame:
        for block in _unpickled(frame.attrs["values_cols"]):
            columns += _unpickled(frame["table"].attrs[f"{block}_kind"])
    else:
        for block in range(frame.attrs["nblocks"]):
            items = f"block{block}_items"
            levels = []
            for level in range(frame.attrs[f"{items}_nlevels"]):
                names = _texts(frame[f"{items}_level{level}"])
                levels.append([names[code] for code in frame[f"{items}_label{level}"][()]])
            columns += zip(*levels, strict=True)
    return list(map(_label, columns))


def _label(levels: Sequence[Any]) -> tuple[str, str, str]:
    """The levels are scorer, individual (if there are several animals), body part and coordinate."""
    individual = ""
    if len(levels) == 4:
        individual = str(levels[1])
    return individual, str(levels[-2]), str(levels[-1])


def _texts(names: Any) -> list[str]:
    return [name.decode("utf-8", "replace") for name in names[:]]


class _PlainUnpickler(pickle.Unpickler):
    """pandas pickles its lists of names. A pickle can run code, so only lists and text are let through."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"its column names refer to {module}.{name}")


def _unpickled(content: bytes) -> Any:
    return _PlainUnpickler(io.BytesIO(content), encoding="utf-8").load()
