"""Turn a table with a row for each marker or person at each instant into one with a row per instant."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.reading import check_size
from mocaviewer.io.tables.axis_rows import gather_markers
from mocaviewer.io.tables.body import Words
from mocaviewer.io.tables.header import POINT_KEY, Header
from mocaviewer.io.tables.samples import Samples
from mocaviewer.io.tables.sheet import is_sample_cell
from mocaviewer.model import Floats, Ints

_NAMING_KEYS = ("name", "label", "part")
_AXIS_KEYS = ("axis", "coord", "coords", "coordinate", "component", "dimension", "variable")
# What `read_samples` calls columns that are titled x, y and z alone.
_UNNAMED = ("marker", "point", "pos", "position")
_ONLY_AN_ID = re.compile(r"person|individual|subject|animal|track|tracking|.*(name|id|idx|index|number|no)")


def owner_columns(header: Header) -> list[int]:
    """The columns that may tell the rows of one instant apart, a person's before a point's."""
    columns = set(header.owners)
    ticks = [row.cell(header.clock) for row in header.first_rows]
    repeats = header.clock is not None and len(set(ticks)) < len(ticks)
    for column in header.texts:
        if column != header.time and (repeats or header.keys[column] in _NAMING_KEYS + _AXIS_KEYS):
            columns.add(column)
    return sorted(columns, key=lambda column: (_names_points(header, column), column))


def measured_columns(samples: Samples, header: Header) -> list[int]:
    """In a table that is not a long one, the columns such as "hand" that hold changing numbers."""
    columns = [column for column in header.owners if _may_be_measured(header, column, samples.words[column])]
    return [column for column in columns if len(samples.words[column].distinct) > 1]


def _may_be_measured(header: Header, column: int, words: Words) -> bool:
    if column in header.texts or _ONLY_AN_ID.fullmatch(header.keys[column]):
        return False
    return sum(map(is_sample_cell, words.distinct)) > len(words.distinct) / 2


def widen(samples: Samples, header: Header, path: Path) -> bool:
    """Change `samples` in place if the table is a long one, and return whether it is."""
    found = samples.reading
    owners = {column: samples.words[column] for column in owner_columns(header)}
    varying = {column: words for column, words in owners.items() if len(words.distinct) > 1}
    varying = _without_remarks(varying, samples, header)
    if not varying:
        return False
    codes = np.column_stack([words.codes for words in varying.values()])
    first_rows, owner_of_row = _in_order_of_appearance(codes)
    instant_of_row = _instants(samples, header, varying, owner_of_row, path)
    if instant_of_row is None:
        return False

    instants = int(instant_of_row.max()) + 1
    channel_columns = sum(channel.values[0].size for channel in found.channels)
    check_size(path, instants, len(first_rows) * (len(found.names) + channel_columns / 3))
    names = [_owner_name(header, varying, row) for row in first_rows]

    def by_owner(values: Floats) -> Floats:
        result = np.full((instants, len(names), *values.shape[1:]), np.nan)
        result[instant_of_row, owner_of_row] = values
        return result

    found.positions = by_owner(found.positions).reshape(instants, len(names) * len(found.names), 3)
    found.names = [_joined(owner, name) for owner in names for name in found.names]
    widened = [(channel, by_owner(channel.values)) for channel in found.channels]
    found.channels = [
        replace(channel, name=_joined(owner, channel.name), values=values[:, k])
        for k, owner in enumerate(names)
        for channel, values in widened
    ]
    gather_markers(found)
    _, first_of_instant = np.unique(instant_of_row, return_index=True)
    samples.clocks = {column: ticks[first_of_instant] for column, ticks in samples.clocks.items()}
    return True


def _without_remarks(varying: dict[int, Words], samples: Samples, header: Header) -> dict[int, Words]:
    """Leave out text that is not needed to tell the rows of an instant apart, such as a tracking state."""
    if header.clock is None or len(varying) < 2:
        return varying
    _, instants = np.unique(samples.clocks[header.clock], return_inverse=True)
    # The columns that name points come last, so they are the last to go.
    for column in [column for column in varying if column not in header.owners]:
        others = {other: words for other, words in varying.items() if other != column}
        codes = np.column_stack([instants, *(words.codes for words in others.values())])
        if others and len(_in_order_of_appearance(codes)[0]) == len(instants):
            varying = others
    return varying


def _instants(
    samples: Samples, header: Header, varying: dict[int, Words], owner_of_row: Ints, path: Path
) -> Ints | None:
    """The instant of each row, from 0; None if every row is an instant of its own."""
    is_by_point = any(POINT_KEY.fullmatch(header.keys[column]) for column in varying)
    counts = np.bincount(owner_of_row)
    # Owners have about as many rows each, while the values of a measurement are rare or common.
    is_uneven = counts.max() == 1 or counts.min() <= counts.max() / 2
    looks_measured = is_uneven and all(_may_be_measured(header, *each) for each in varying.items())
    for clock in (header.frame, header.time):
        if clock is None:
            continue
        ticks, instant_of_row = np.unique(samples.clocks[clock], return_inverse=True)
        if len(ticks) == len(instant_of_row):
            continue
        pairs, repeats = np.unique(instant_of_row * len(owner_of_row) + owner_of_row, return_counts=True)
        if looks_measured and not _owners_stay(pairs, len(owner_of_row)):
            return None
        if repeats.max() == 1:
            return instant_of_row
        if is_by_point:
            tick = ticks[pairs[repeats.argmax()] // len(owner_of_row)]
            raise FileError(path, f"lists a point twice at {header.keys[clock] or 'row'} {tick:.12g}")
        return None

    # No instant is shared, so only the order can tell: a point's next row is its next sample.
    takes_turns = np.count_nonzero(np.diff(owner_of_row)) > len(owner_of_row) / 2
    if looks_measured or counts.max() == 1:
        return None
    if not (takes_turns or (is_by_point and len(samples.reading.names) == 1)):
        return None
    if counts.min() < counts.max():
        raise FileError(path, "has more rows for some points than for others; add a column of frame numbers")
    instant_of_row = np.empty_like(owner_of_row)
    instant_of_row[np.argsort(owner_of_row, kind="stable")] = np.tile(np.arange(counts[0]), len(counts))
    # Such a column numbers the rows, not the instants.
    if header.frame is not None:
        del samples.clocks[header.frame]
    return instant_of_row


def _owners_stay(pairs: Ints, step: int) -> bool:
    """Whether most are still there at the next instant. A pair is an instant times `step`, plus an owner."""
    earlier = pairs[pairs // step < pairs[-1] // step]
    return bool(np.isin(earlier + step, pairs).sum() >= len(earlier) / 2)


def _in_order_of_appearance(codes: Ints) -> tuple[Ints, Ints]:
    """The first row with each combination of codes, and the combination of each row."""
    combined = np.zeros(len(codes), np.int64)
    for column in codes.T:
        _, first_rows, combined = np.unique(
            combined * (column.max() + 1) + column, return_index=True, return_inverse=True
        )
    order = np.argsort(first_rows)
    return first_rows[order], np.argsort(order)[combined]


def _names_points(header: Header, column: int) -> bool:
    return bool(POINT_KEY.fullmatch(header.keys[column])) or header.keys[column] in _NAMING_KEYS


def _owner_name(header: Header, varying: dict[int, Words], row: int) -> str:
    """Such as "nose", "Ann:nose" or, where the cells are numbers, "body1"."""
    cells = {column: words.distinct[words.codes[row]] for column, words in varying.items()}
    # A point's number adds nothing to its name.
    point_has_name = any(_names_points(header, k) and not cell.isdecimal() for k, cell in cells.items())
    parts = []
    for column, cell in cells.items():
        if not cell.isdecimal():
            parts.append(cell)
        elif not (point_has_name and _names_points(header, column)):
            parts.append(header.keys[column].partition("_")[0] + cell)
    return ":".join(filter(None, parts))


def _joined(owner: str, name: str) -> str:
    if name.lower() in _UNNAMED:
        return owner
    return f"{owner}:{name}"
