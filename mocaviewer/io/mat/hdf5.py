"""Numbers, text and cells of text in a MATLAB file of version 7.3, which is HDF5 with its axes reversed."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

import h5py
import numpy as np

from mocaviewer.io.mat.elements import Element

_CLASS, _EMPTY = "MATLAB_class", "MATLAB_empty"


class _NotPlain(Exception):
    """A struct, a sparse matrix or an object."""


def list_elements(path: Path) -> list[Element]:
    listed = []
    with h5py.File(path, "r") as file:
        for name, item in file.items():
            if _is_array(item) and not item.attrs.get(_EMPTY):
                is_real = item.dtype.kind in "fiu" and item.attrs.get(_CLASS) != b"char"
                listed.append(Element(name, item.shape[::-1], is_real))
            elif not name.startswith("#"):
                listed.append(Element(name, (), is_real=False))
    return listed


def read_plain(path: Path, names: Collection[str]) -> dict[str, Any]:
    """Those of `names` that hold only numbers, text and cells, in the form that scipy gives them."""
    variables = {}
    with h5py.File(path, "r") as file:
        for name in names:
            try:
                variables[name] = _value(file[name])
            except _NotPlain:
                continue
    return variables


def edit(path: Path, changes: Mapping[str, Any], dropped: set[str]) -> None:
    with h5py.File(path, "r+") as file:
        for name in (dropped | set(changes)) & set(file):
            del file[name]
        for name, value in changes.items():
            _write(file, name, value)


def _is_array(item: Any) -> bool:
    return isinstance(item, h5py.Dataset) and "MATLAB_object_decode" not in item.attrs


def _value(item: Any) -> np.ndarray:
    if not _is_array(item):
        raise _NotPlain
    if item.attrs.get(_EMPTY):
        return np.empty(0)
    stored = item[()].T
    if item.attrs.get(_CLASS) == b"char":
        encoding = {1: "utf-8", 2: "utf-16-le", 4: "utf-32-le"}[stored.itemsize]
        return np.array([row.tobytes().decode(encoding) for row in stored])
    if stored.dtype == object:
        for place, reference in np.ndenumerate(stored):
            stored[place] = _value(item.file[reference])
    return np.asarray(stored)


def _write(file: h5py.File, name: str, value: Any) -> h5py.Dataset:
    if isinstance(value, str):
        matlab_class, array = "char", np.frombuffer(value.encode("utf-16-le"), "<u2")[None]
    elif value.dtype == object:
        matlab_class, array = "cell", np.empty(value.shape, h5py.ref_dtype)
        for place, entry in np.ndenumerate(value):
            array[place] = _write(file, f"#refs#/{uuid4().hex}", entry).ref
    elif value.dtype == np.float32:
        matlab_class, array = "single", value
    else:
        matlab_class, array = "double", value.astype(np.float64, copy=False)

    if array.size:
        item = file.create_dataset(name, data=array.T, dtype=array.dtype)
    else:
        # An empty array is stored as its shape.
        item = file.create_dataset(name, data=np.zeros(2, np.uint64))
        item.attrs[_EMPTY] = np.uint8(1)
    item.attrs[_CLASS] = np.bytes_(matlab_class)
    if matlab_class == "char":
        item.attrs["MATLAB_int_decode"] = np.int32(2)
    return item
