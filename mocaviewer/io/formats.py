"""Which reader a file needs."""

from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io.skeletons import recognise
from mocaviewer.model import Recording, Setup

RECORDING_SUFFIXES = (".mat",)


def looks_like_recording(path: Path) -> bool:
    return path.suffix.lower() in RECORDING_SUFFIXES


def read_recording(path: Path, setup: Setup) -> Recording:
    from mocaviewer.io.mat import read_mat

    if not looks_like_recording(path):
        raise FileError(path, f"is not a recording; the formats are {', '.join(RECORDING_SUFFIXES)}")
    rec = read_mat(path, setup)
    return replace(rec, found_skeleton=recognise(rec.marker_names))
