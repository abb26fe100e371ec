"""Read MATLAB files with one (samples, 3) variable per marker, as MoCA publishes them."""

from collections import Counter
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import index_array, moca
from mocaviewer.io.mat.elements import Element
from mocaviewer.io.mat.variables import Variables, list_variables, numbers, read_variables, texts
from mocaviewer.io.readers.reading import Reading, check_size, to_recording
from mocaviewer.io.units import UP_AXES
from mocaviewer.model import CutTier, Floats, Recording, Setup

NAME_TABLE = "marker_names"
"""An n×2 cell of variable and marker, for marker names that MATLAB cannot use as variables."""
MOVIE_TABLE = "movie_delays"
"""An n×2 cell of camera and seconds, from a C3D source."""

RESERVED = ("index", "labels", "rate", "units", "up_axis", "first_frame", NAME_TABLE, MOVIE_TABLE)

# Samples. With a power of two, a block's rows would compete for the same lines of the cache.
_BLOCK = 1000


def read_mat(path: Path, setup: Setup) -> Recording:
    listed = list_variables(path)
    variables = read_variables(path, RESERVED, listed)
    bare = read_markers(path, setup, listed, variables)
    index, labels = numbers(variables, "index", path), labels_in(variables, path)
    if faults := index_array.faults(index, bare.sample_count):
        repair = index_array.nearest_valid(index, labels, bare.sample_count)
        raise index_array.InvalidIndex(path, faults, bare, repair)
    cuts = tuple((index.astype(np.int64) - 1).tolist())
    if not any(labels):
        labels = ()
    return bare.with_tier(CutTier(cuts=cuts, labels=labels))


def read_markers(path: Path, setup: Setup, listed: dict[str, Element], variables: Variables) -> Recording:
    """The recording without its cuts. `variables` are the file's `RESERVED` ones."""
    names = marker_variables(listed)
    if not names:
        held = ", ".join(list(listed)[:8]) or "nothing"
        raise FileError(path, f"holds no markers, which are samples × 3 arrays; it holds {held}")
    if moca.markers_among(listed) and not moca.markers_among(names):
        raise FileError(path, f"{', '.join(moca.MARKERS)} must all be samples × 3 arrays of one length")
    check_size(path, listed[names[0]].shape[0], len(names))

    markers = marker_names(names, variables)
    rate = stated_rate(variables, markers, path)
    units = ", ".join(dict.fromkeys(text.strip() for text in texts(variables.get("units", ()))))
    if not units and moca.markers_among(markers):
        units = "mm"
    found = Reading(_interleaved(read_variables(path, names, listed), names), markers, rate, units)
    found.first_frame = stated_first_frame(variables) or 0
    found.movie_delays = _movie_delays(variables)
    up = "".join(texts(variables.get("up_axis", ()))).lower()
    if up in UP_AXES:
        found.up, found.up_is_fixed = up, True
    return to_recording(found, path, setup)


def may_hold_markers(path: Path) -> bool:
    """For listing a folder. A file that cannot be read may, so that opening it tells what is wrong."""
    try:
        listed = list_variables(path)
    except FileError:
        return True
    # Three cuts in a row, or a 3 × 3 camera matrix, are not a marker.
    return any(
        each.is_real and (name.upper() in moca.MARKERS or (each.shape[1:] == (3,) and each.shape[0] > 4))
        for name, each in listed.items()
    )


def count_cuts(path: Path) -> int:
    return len(numbers(read_variables(path, ["index"]), "index", path))


def other_variables(path: Path) -> list[str]:
    """The names of those that are no part of a recording."""
    listed = list_variables(path)
    known = {*RESERVED, *marker_variables(listed)}
    return [name for name in listed if name not in known]


def marker_variables(listed: dict[str, Element]) -> list[str]:
    """The (samples, 3) arrays of the most common length, MoCA's first."""
    lengths = {
        name: each.shape[0]
        for name, each in listed.items()
        if name not in RESERVED and each.is_real and each.shape[1:] == (3,) and each.shape[0]
    }
    counts = Counter(lengths.values())
    samples = max(counts, key=lambda length: (counts[length], length), default=0)
    names = [name for name, length in lengths.items() if length == samples]
    own = moca.markers_among(names)
    return [*own, *(name for name in names if name not in own)]


def marker_names(names: list[str], variables: Variables) -> list[str]:
    """The marker that each of these variables stands for."""
    table = texts(variables.get(NAME_TABLE, ()))
    renamed = dict(zip(table[::2], table[1::2], strict=False))
    # A lab's own list of markers may have the table's name.
    if len(table) % 2 or not set(names).intersection(renamed.values()) <= renamed.keys():
        return names
    return [renamed.get(name, name) for name in names]


def labels_in(variables: Variables, path: Path) -> tuple[str, ...]:
    labels = variables.get("labels", ())
    # A struct, a table or another object.
    if np.asarray(labels).dtype.names or hasattr(labels, "columns") or hasattr(labels, "classname"):
        raise FileError(path, "`labels` must be a cell of text; in MATLAB, use labels = cellstr(labels)")
    # MATLAB counts through a matrix by columns.
    return tuple(texts(np.transpose(labels)))


def stated_rate(variables: Variables, markers: list[str], path: Path) -> float | None:
    """MoCA's files state no rate, but all have the same."""
    rate = numbers(variables, "rate", path)
    if len(rate) > 1 or not ((rate > 0) & (rate < np.inf)).all():
        raise FileError(path, "`rate` must be one positive number of samples per second")
    if len(rate):
        return float(rate[0])
    if moca.markers_among(markers):
        return moca.RATE
    return None


def stated_first_frame(variables: Variables) -> int | None:
    """From 0; the variable counts from 1. A lab's variable of that name that is no frame is passed over."""
    value = np.ravel(variables.get("first_frame", ()))
    if len(value) == 1 and value.dtype.kind in "fiu" and 1 <= value[0] < 2**53 and value[0] % 1 == 0:
        return int(value[0]) - 1
    return None


def _movie_delays(variables: Variables) -> list[tuple[str, float]]:
    table = texts(variables.get(MOVIE_TABLE, ()))
    try:
        return list(zip(table[::2], map(float, table[1::2]), strict=True))
    except ValueError:
        return []


def _interleaved(variables: Variables, names: list[str]) -> Floats:
    """(samples, markers, 3).

    MATLAB stores columns. Turning them into rows is several times faster in blocks that fit the cache.
    """
    tracks = [variables[name] for name in names]
    kind = np.result_type(*{track.dtype for track in tracks})
    if kind.kind != "f":
        kind = np.dtype(np.float64)
    rows = np.empty((len(tracks[0]), 3 * len(tracks)), kind)
    for start in range(0, len(rows), _BLOCK):
        block = np.concatenate([track[start : start + _BLOCK].T for track in tracks], dtype=rows.dtype)
        rows[start : start + _BLOCK] = block.T
    return rows.reshape(len(rows), len(tracks), 3)
