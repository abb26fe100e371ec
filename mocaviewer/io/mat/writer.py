"""Write a recording as a MATLAB file, leaving the bytes of every untouched variable as they are."""

import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import moca
from mocaviewer.io.mat import elements, reader
from mocaviewer.io.mat.variables import (
    VERSION_4,
    VERSION_7_3,
    Variables,
    cell,
    list_variables,
    numbers,
    read_variables,
    version_of,
)
from mocaviewer.io.store.drafts import replacing
from mocaviewer.model import Recording, Setup

_NAME_LIMIT = 63
_COPIED_AT_ONCE = 2**22
# Measured positions shrink by a tenth, at a second for every 25 MB.
_MOST_BYTES_TO_COMPRESS = 2**23


def write_mat(rec: Recording, path: Path) -> Setup:
    """Write atomically, after reading the draft back. Returns the setup that reads the new file right.

    A recording that came from a `.mat` is written as that file with its `index` and `labels` changed.
    """
    if not rec.marker_names:
        raise FileError(path, "a .mat needs markers; export the cuts as .csv, .npy or .json")
    source, listed, old = None, {}, {}
    if rec.path and rec.path.suffix.lower() == ".mat" and rec.path.is_file():
        source, listed = rec.path, list_variables(rec.path)
        old = read_variables(source, reader.RESERVED, listed)

    setup, markers, dropped = rec.setup, {}, set()
    as_read = replace(rec.setup, rate=rec.rate)
    if not (source and reader.read_markers(source, as_read, listed, old).has_markers_of(rec)):
        setup, markers = replace(rec.setup, rate=None, units=None, up=None), _marker_variables(rec)
        dropped = {*reader.marker_variables(listed), reader.NAME_TABLE, "up_axis"} - set(markers)
    changes = _changed_variables(rec, old, path) | markers
    compress = rec.positions.nbytes <= _MOST_BYTES_TO_COMPRESS

    with replacing(path) as draft:
        if source is None:
            write_variables(draft, changes, compress=compress)
        elif version_of(source) == VERSION_7_3:
            from mocaviewer.io.mat import hdf5

            hdf5.edit(shutil.copyfile(source, draft), changes, dropped)
        elif _can_be_spliced(source):
            _splice(source, draft, changes, dropped, compress=compress)
        else:
            kept = read_variables(source, [name for name in listed if name not in dropped], listed)
            write_variables(draft, kept | changes, compress=compress)
        if not _reads_back(draft, rec, markers, {*listed, *changes} - dropped):
            raise FileError(path, "was left as it was, because the new file did not read back the same")
    return setup


def write_variables(draft: Path, variables: Variables, *, compress: bool = True) -> None:
    """Write a new file of version 7, a variable at a time."""
    with draft.open("wb") as file:
        file.write(elements.new_header())
        for name, value in variables.items():
            elements.write_element(file, name, value, compress=compress)


def variable_names(names: Sequence[str], reserved: Sequence[str] = ()) -> list[str]:
    """Distinct names that MATLAB accepts."""
    taken, chosen = set(reserved), []
    for name in names:
        base = re.sub(r"^(?![A-Za-z])", "m", re.sub(r"\W", "_", name, flags=re.ASCII))
        candidate, number = base[:_NAME_LIMIT], 1
        while candidate in taken:
            number += 1
            candidate = f"{base[: _NAME_LIMIT - 6]}_{number}"
        taken.add(candidate)
        chosen.append(candidate)
    return chosen


def _changed_variables(rec: Recording, old: Variables, path: Path) -> Variables:
    changes: Variables = {}
    # Class double, since integer classes saturate in MATLAB arithmetic.
    index = rec.cuts.astype(np.float64)[None] + 1
    if not np.array_equal(np.ravel(old.get("index", ())), index[0]):
        changes["index"] = index
    labels = list(rec.index.instance_labels)
    if ("labels" in old or any(labels)) and list(reader.labels_in(old, path)) != labels:
        changes["labels"] = cell(labels)
    implied = []
    if moca.markers_among(rec.marker_names):
        implied = [moca.RATE]
    if np.ravel(old.get("rate", implied)).tolist() != [rec.rate]:
        changes["rate"] = np.array([[rec.rate]], dtype=np.float64)
    if (reader.stated_first_frame(old) or 0) != rec.first_frame:
        changes["first_frame"] = np.array([[rec.first_frame + 1]], dtype=np.float64)
    if rec.movie_delays and reader.MOVIE_TABLE not in old:
        rows = [(camera, str(seconds)) for camera, seconds in rec.movie_delays]
        changes[reader.MOVIE_TABLE] = np.array(rows, dtype=object)
    return changes


def _marker_variables(rec: Recording) -> Variables:
    names = variable_names(rec.marker_names, reader.RESERVED)
    variables: Variables = {name: rec.positions[:, k] for k, name in enumerate(names)}
    variables["units"] = "mm"
    # Stated, so that someone who lies down is not stood up on opening. MoCA's layout has no such variable.
    if rec.marker_names != moca.MARKERS:
        variables["up_axis"] = "z"
    if names != list(rec.marker_names):
        variables[reader.NAME_TABLE] = np.array(list(zip(names, rec.marker_names, strict=True)), dtype=object)
    return variables


def _can_be_spliced(source: Path) -> bool:
    """Version 4 has no cells for labels, and new variables are little-endian."""
    with source.open("rb") as file:
        return version_of(source) != VERSION_4 and elements.is_little_endian(file.read(elements.HEADER_BYTES))


def _splice(source: Path, draft: Path, changes: Variables, dropped: set[str], *, compress: bool) -> None:
    """Copy `source`, with each changed variable in its old place and the new ones at the end."""
    with source.open("rb") as old, draft.open("wb") as new:
        header = old.read(elements.HEADER_BYTES)
        new.write(header)
        stored = {each.name: each for each in elements.read_elements(old)}
        subsystem = stored.pop("", None)
        for name in dict.fromkeys([*stored, *changes]):
            if name in changes:
                elements.write_element(new, name, changes[name], compress=compress)
            elif name not in dropped:
                _copy(stored[name], old, new)
        if subsystem:
            offset = new.tell()
            _copy(subsystem, old, new)
            new.seek(elements.SUBSYSTEM_OFFSET_AT)
            new.write(offset.to_bytes(8, "little"))


def _copy(element: elements.Element, old: BinaryIO, new: BinaryIO) -> None:
    old.seek(element.start)
    for at in range(element.start, element.stop, _COPIED_AT_ONCE):
        new.write(old.read(min(_COPIED_AT_ONCE, element.stop - at)))


def _reads_back(draft: Path, rec: Recording, markers: Variables, names: Collection[str]) -> bool:
    """Whether the draft holds the variables `names`, the cuts and labels, and any new `markers`."""
    try:
        listed = list_variables(draft)
        back = read_variables(draft, ["index", "labels", *markers], listed)
        index = numbers(back, "index", draft)
    except FileError:
        return False
    labels = reader.labels_in(back, draft) or ("",) * rec.index.instance_count
    tracks = [name for name in reader.marker_variables(listed) if name in markers]
    return (
        set(listed) == set(names)
        and np.array_equal(index, rec.cuts + 1)
        and labels == rec.index.instance_labels
        and (not markers or len(tracks) == len(rec.marker_names))
        and all(np.array_equal(back[name], markers[name], equal_nan=True) for name in tracks)
    )
