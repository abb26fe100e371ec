"""Qualisys Track Manager's TSV exports: markers (3D), rigid bodies (6D), analog channels and forces."""

from itertools import takewhile
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading, blank_zeros
from mocaviewer.io.tables import plain
from mocaviewer.io.tables.columns import Quantity, group_columns, title_of
from mocaviewer.io.tables.samples import read_samples
from mocaviewer.io.tables.sheet import Sheet, is_sample_cell, key_of
from mocaviewer.io.text import Row
from mocaviewer.model import Event

_VALUES_PER_BODY = 16
_LISTS = ("marker_names", "body_names", "channel_names")
# QTM's default, for exports without column titles.
_ANGLES = ("Roll", "Pitch", "Yaw")


def matches(sheet: Sheet) -> bool:
    return any(key_of(row) in ("no_of_frames", "no_of_samples") for row in sheet.head()[:8])


def read(sheet: Sheet) -> Reading:
    header = list(takewhile(lambda row: not _is_sample(row), sheet.head()))
    if len(header) == len(sheet.head()):
        header = list(takewhile(lambda row: not _is_sample(row), sheet.rows()))
    about = {key_of(row): row for row in header}
    listed = next((key for key in _LISTS if len(about.get(key, ())) > 1), None)
    if listed is None:
        # An export of forces names its columns like any table.
        return plain.read(sheet)
    names, start = about[listed][1:], header[-1].line
    width = sheet.widest(start)

    markers: list[Quantity] = []
    channels: list[Quantity] = []
    if listed == "channel_names":
        leading = _leading_columns(len(names), width, sheet.path)
        channels = [Quantity(name, (column,)) for column, name in enumerate(names, leading)]
        is_counted = leading >= 2
    else:
        titles = Row()
        if key_of(header[-1]) not in _LISTS:
            titles = header[-1]
        markers = _markers(names, titles, width, listed == "body_names", sheet.path)
        is_counted = markers[0].columns[0] >= 2 or titles.cell(0).lower() == "frame"
        if listed == "body_names":
            channels = _angles(markers, titles)
    width = max([width, *(each.columns[-1] + 1 for each in markers + channels)])
    clocks = []
    if is_counted:
        clocks.append(0)
    samples = read_samples(sheet, start, markers, channels, clocks, width=width)

    found = samples.reading
    blank_zeros(found.positions)
    found.rate = text.parse_number(about.get("frequency", Row()).cell(1))
    found.announced_samples = text.parse_number(about.get("no_of_frames", Row()).cell(1))
    timing.place_rows(found, sheet.path, frames=samples.clocks.get(0))
    for row in header:
        if key_of(row) == "event":
            frame = round(text.number_in(row, 2, sheet.path))
            found.events.append(Event(frame - 1 - found.first_frame, row.cell(1)))
    if listed == "body_names":
        found.notes.append("The file holds rigid bodies and no markers; each is shown as its origin.")
    return found


def _is_sample(row: Row) -> bool:
    """A time code may stand among the numbers."""
    numeric = [is_sample_cell(cell) for cell in row[:6]]
    return numeric[0] or (sum(numeric) == 5 and ":" in row[0])


def _markers(names: list[str], titles: Row, width: int, are_bodies: bool, path: Path) -> list[Quantity]:
    titled = group_columns(dict(enumerate(map(title_of, titles))))
    firsts = [each.columns[0] for each in titled if len(each.columns) == 3]
    if len(firsts) != len(names):
        stride, needed = 3, 3 * len(names)
        if are_bodies:
            # An empty column parts the bodies.
            stride = _VALUES_PER_BODY + 1
            needed = stride * len(names) - 1
        firsts = list(range(_leading_columns(needed, width, path), width, stride))
    return [Quantity(name, (k, k + 1, k + 2), "mm") for name, k in zip(names, firsts, strict=True)]


def _leading_columns(needed: int, width: int, path: Path) -> int:
    """Without column titles, whatever precedes the values is frame, time and time code."""
    if width - needed not in (0, 2, 3, 4):
        raise FileError(path, f"its rows have {width} cells, but what it names needs {needed}")
    return width - needed


def _angles(bodies: list[Quantity], titles: Row) -> list[Quantity]:
    """Three angles follow each body's position."""
    after_first = bodies[0].columns[2] + 1
    names = titles[after_first : after_first + 3]
    if len(names) < 3 or titles.cell(after_first - 1).lower()[-1:] != "z":
        names = list(_ANGLES)
    return [
        Quantity(f"{body.name} {name}", (body.columns[2] + k,), "deg")
        for body in bodies
        for k, name in enumerate(names, 1)
    ]
