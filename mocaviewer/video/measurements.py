"""Measure a video once, and recall the result while its file stays the same."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import numpy as np

from mocaviewer.progress import Progress
from mocaviewer.video import disk_cache


class StoredArrays:
    """One entry of the cache."""

    def __init__(self, name: str) -> None:
        self._name = name

    def read(self) -> list[np.ndarray]:
        """What was written last; nothing if the entry is not there."""
        stored = disk_cache.read(self._name, 0)
        if not stored:
            return []
        return list(np.load(io.BytesIO(stored), allow_pickle=False).values())

    def write(self, arrays: list[np.ndarray]) -> None:
        packed = io.BytesIO()
        np.savez(packed, *arrays)
        disk_cache.write(self._name, [packed.getvalue()])
        disk_cache.trim()


@contextmanager
def stored_arrays(
    path: str | PathLike[str], kind: str, method: int, progress: Progress
) -> Iterator[StoredArrays]:
    """A video's entry, which other threads wait for. Raise the `method`'s number when its results change."""
    from mocaviewer.model.revision import file_signature

    file = Path(path)
    name = f"{disk_cache.name_for(file.resolve(), file_signature(file), method)}.{kind}"
    with disk_cache.one_at_a_time(name, progress):
        yield StoredArrays(name)


def cached_arrays(
    path: str | PathLike[str],
    kind: str,
    method: int,
    measure: Callable[[], list[np.ndarray]],
    progress: Progress,
) -> list[np.ndarray]:
    """What `measure` returns for this video, from its `stored_arrays` if it was measured before."""
    with stored_arrays(path, kind, method, progress) as stored:
        arrays = stored.read()
        if not arrays:
            arrays = measure()
            stored.write(arrays)
    return arrays
