"""Open a recording of any format, with the work saved for it."""

from pathlib import Path

from mocaviewer.io.mat import read_mat
from mocaviewer.model import Recording


def load(path: Path | str) -> Recording:
    return read_mat(Path(path))
