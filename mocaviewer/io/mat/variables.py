"""List and read the variables of a MATLAB file of any version."""

import math
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.io.matlab import MatlabOpaque, matfile_version

from mocaviewer.errors import FileError
from mocaviewer.io.mat.elements import HEADER_BYTES, Element, read_elements
from mocaviewer.io.readers.reading import MAX_VALUES
from mocaviewer.model import Floats

Variables = dict[str, Any]

VERSION_4, VERSION_7, VERSION_7_3 = 0, 1, 2


def version_of(path: Path) -> int:
    """`VERSION_7` also stands for a file saved with `-v6`."""
    with _reading(path), path.open("rb") as file:
        return int(matfile_version(file)[0])


def list_variables(path: Path) -> dict[str, Element]:
    """What the file holds, found without reading any values. Of two with one name, the later counts."""
    version = version_of(path)
    with _reading(path), path.open("rb") as file:
        if version == VERSION_7:
            listed = list(read_elements(file))
        elif version == VERSION_4:
            listed = [Element(name, shape, kind == "double") for name, shape, kind in whosmat(file)]
        else:
            from mocaviewer.io.mat import hdf5

            listed = hdf5.list_elements(path)
    return {each.name: each for each in listed if each.name}


def read_variables(path: Path, names: Collection[str], listed: dict[str, Element] | None = None) -> Variables:
    """Those of `names` that the file holds. `listed` is its `list_variables`, if that is at hand."""
    listed = listed or list_variables(path)
    wanted = [name for name in names if name in listed]
    for name in wanted:
        if math.prod(listed[name].shape) > MAX_VALUES:
            raise FileError(path, f"`{name}` has over {MAX_VALUES:,} values, which is the limit")
    version = version_of(path)
    with _reading(path):
        if version == VERSION_7_3:
            from mocaviewer.io.mat import hdf5

            variables = hdf5.read_plain(path, wanted)
        elif version == VERSION_7:
            variables = _read_plain(path, [listed[name] for name in wanted if not listed[name].is_object])
        else:
            stored = loadmat(str(path), appendmat=False, variable_names=wanted)
            variables = {name: stored[name] for name in wanted}
        # mat-io reads everything, but it needs pandas, whose import would slow every first opening.
        if others := [name for name in wanted if name not in variables]:
            variables |= _read_any(path, others)
    return variables


def _read_plain(path: Path, wanted: list[Element]) -> Variables:
    """Those that scipy can read. It gets each as a file of its own, since it is slow to skip the others."""
    variables = {}
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
        for each in wanted:
            file.seek(each.start)
            try:
                value = loadmat(BytesIO(header + file.read(each.stop - each.start)))[each.name]
            # How scipy fails on text in which a letter takes two units of UTF-16.
            except TypeError:
                continue
            if not _holds_object(value):
                variables[each.name] = value
    return variables


def _holds_object(value: Any) -> bool:
    is_cell = isinstance(value, np.ndarray) and value.dtype == object
    return isinstance(value, MatlabOpaque) or (is_cell and any(map(_holds_object, value.flat)))


def _read_any(path: Path, names: list[str]) -> Variables:
    from matio import load_from_mat

    # Its warnings are about objects that are of no concern here.
    with warnings.catch_warnings(action="ignore"):
        variables = load_from_mat(path, variable_names=list(names))
    return {name: variables[name] for name in names}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (PermissionError, FileNotFoundError) as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    # The libraries raise a different error for nearly every way in which a file can be broken.
    except Exception as error:
        advice = "in Octave, save with -v7"
        raise FileError(path, f"is damaged or is not a MATLAB file ({error}); {advice}") from error


def numbers(variables: Variables, name: str, path: Path) -> Floats:
    """A row or a column of numbers; empty if there is no such variable."""
    values = np.asarray(variables.get(name, ()))
    if values.size and (values.dtype.kind not in "fiu" or values.size != max(values.shape, default=1)):
        raise FileError(path, f"`{name}` must be a row or a column of numbers")
    return values.astype(np.float64).ravel()


def texts(value: Any) -> list[str]:
    """The entries of a cell, a string or a categorical array, or the unpadded rows of a character matrix."""
    array = np.asarray(value)
    if array.dtype.kind == "U":
        return [str(row).rstrip() for row in array.ravel()]
    entries = array.ravel()
    # `{labels}` for `labels` is an easy slip in MATLAB.
    if len(entries) == 1 and isinstance(entries[0], np.ndarray) and entries[0].dtype.kind in "OT":
        return texts(entries[0])
    return [_text(entry) for entry in entries]


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return " ".join(map(_text, value.ravel()))
    if isinstance(value, float | np.floating):
        # NaN also stands for MATLAB's <missing> and <undefined>.
        if np.isnan(value):
            return ""
        return f"{value:.15g}"
    return str(value)


def cell(entries: Sequence[str]) -> np.ndarray:
    """A 1×n cell of character rows."""
    return np.array([list(entries)], dtype=object)
