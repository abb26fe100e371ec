"""DeepLabCut's CSV, of 2D keypoints or 3D positions, which other pose trackers write too."""

import re

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.poses import Poses, pose_columns
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables.body import read_body
from mocaviewer.io.tables.sheet import Sheet, key_of
from mocaviewer.io.text import Row

_IMAGE = re.compile(r"(\d{1,9})\.(png|jpe?g|tiff?|bmp)$", re.IGNORECASE)


def matches(sheet: Sheet) -> bool:
    return {"bodyparts", "coords"} <= _header(sheet).keys()


def is_flat(sheet: Sheet) -> bool:
    """Whether this is a table of 2D keypoints."""
    return matches(sheet) and "z" not in map(str.lower, _header(sheet)["coords"])


def holds_samples(sheet: Sheet) -> bool:
    """Frames that were labelled by hand, to train on, are no recording."""
    return _column_of_images(sheet) is None


def read(sheet: Sheet) -> Reading:
    return read_poses(sheet).as_reading(sheet.path)


def read_poses(sheet: Sheet) -> Poses:
    if not matches(sheet):
        raise FileError(sheet.path, "is not a DeepLabCut table, which has a bodyparts row and a coords row")
    header = _header(sheet)
    coords, individuals = header["coords"], header.get("individuals", Row())
    labels = [(individuals.cell(k), header["bodyparts"].cell(k), coords[k]) for k in range(len(coords))]
    names, coordinates, likelihoods = pose_columns(labels, sheet.path)

    images = _column_of_images(sheet)
    if images is None:
        body = read_body(sheet, coords.line, [coordinates, likelihoods, [0]], width=len(coords))
        frames = body.numbers[2][:, 0]
    else:
        body = read_body(sheet, coords.line, [coordinates, likelihoods], width=len(coords), words=[images])
        files, codes = body.words[images]
        frames = np.array(list(map(_frame_of_image, files)))[codes]
    return Poses.of(sheet.path, names, frames, body.numbers[0], body.numbers[1], sheet.notes)


def _frame_of_image(name: str) -> float:
    match = _IMAGE.search(name)
    if match is None:
        return np.nan
    return float(match[1])


def _header(sheet: Sheet) -> dict[str, Row]:
    return {key_of(row): row for row in reversed(sheet.head()[:12])}


def _column_of_images(sheet: Sheet) -> int | None:
    """A table of labelled frames names each by its image, such as img0042.png."""
    first = next((row for row in sheet.head() if row.line > _header(sheet)["coords"].line), Row())
    return next((k for k, cell in enumerate(first[:3]) if _IMAGE.search(cell)), None)
