"""Find the header of a table that no known program wrote, and what each of its columns is for."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from mocaviewer.io import text
from mocaviewer.io.tables.columns import Quantity, Title, group_columns, is_unit, part_markers, title_of
from mocaviewer.io.tables.sheet import is_sample_cell
from mocaviewer.io.tables.stamps import stamp_seconds
from mocaviewer.io.text import Row
from mocaviewer.io.units import unit_of

_FRAME = re.compile(r"(frame|sample|field)s?_?(number|num|no|nr|id|count|counter)?|coords")
_FRAME_FROM_0 = re.compile(r"(frame|sample)_?(index|idx)|fnum|coords")
_TIME = re.compile(
    r"(?:(?:elapsed|relative|rel|unix|epoch|device|system|sensor)_?)?(?:time_?stamps?|times?|t|date_?time)"
    r"(?:_?(?:elapsed|(?:in_)?(?P<unit>[a-zμ]+)))?|(?P<bare>(?:milli|micro|nano)?seconds|secs?)(?:_elapsed)?"
    r"|elapsed|epoch"
)
_TIME_UNITS = {
    "s": re.compile(r"s|secs?|seconds?"),
    "ms": re.compile(r"ms|msecs?|millis|milliseconds?"),
    "µs": re.compile(r"[uμ]s|[uμ]secs?|micros|microseconds?"),
    "ns": re.compile(r"ns|nsecs?|nanos|nanoseconds?"),
}
_UNSTATED = "?"
_NUMBERED = r"(?:_?(?:name|id|idx|index|number|no))?"
POINT_KEY = re.compile(rf"(?:marker|key_?point|joint|landmark|body_?part|node|point|segment|bone){_NUMBERED}")
_SUBJECT_KEY = re.compile(
    rf"(?:body|person|individual|subject|animal|track|tracking|skeleton|hand|sensor|object){_NUMBERED}|id"
)


@dataclass
class Header:
    """The columns of a plain table, by their positions from 0.

    Attributes
    ----------
    start, width
        The first line of samples, and the number of columns.
    keys
        The `column_key` of each column's title.
    texts
        Columns that hold text in the first rows.
    owners
        Columns that may say whose row it is, in a table with a row for each marker or each person.
    first_rows
        A few rows of samples.
    own_times
        The time column of each column that is sampled at another rate than the table's.
    """

    start: int
    width: int
    keys: list[str]
    first_rows: list[Row]
    frame: int | None = None
    counts_from: int = 1
    time: int | None = None
    time_unit: str | None = None
    texts: list[int] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    own_times: dict[int, int] = field(default_factory=dict)
    markers: list[Quantity] = field(default_factory=list)
    channels: list[Quantity] = field(default_factory=list)

    @property
    def clock(self) -> int | None:
        """The column that tells one instant from the next: that of frames, or else that of times."""
        if self.frame is None:
            return self.time
        return self.frame


class _TimeColumn(NamedTuple):
    """A column that may hold the times. The least is the surest: numbers in a known unit."""

    is_text: bool
    lacks_unit: bool
    column: int
    unit: str


def find_header(rows: list[Row], no_owners: Collection[int] = ()) -> Header | None:
    """From a table's first rows. Titles, notes and settings may stand above the header.

    `no_owners` are columns that the further rows have shown to hold measurements.
    """
    position = _row_of_titles(rows)
    if position is None:
        return None
    titles = _titles(rows, position)
    last = position
    below = next(iter(rows[position + 1 :]), Row())
    # Dashes stand for "no unit" under a clock. Elsewhere they may be a first sample that is missing.
    first_key = text.column_key(titles[0].name)
    has_clock = bool(_FRAME.fullmatch(first_key) or _TIME.fullmatch(first_key))
    if _is_row_of_units(below) or (has_clock and set(below) - {""} == {"-"}):
        last += 1
        for column, title in enumerate(titles):
            unit = below.cell(column).strip("()[] ")
            if is_unit(unit):
                titles[column] = title._replace(unit=unit_of(unit) or unit)
    elif len(below) == 1 and not is_sample_cell(below[0]) and len(titles) > 1:
        # pandas writes the name of its index on a row of its own.
        last += 1
        titles[0] = title_of(below[0])

    keys = [text.column_key(title.name) for title in titles]
    header = Header(rows[last].line, len(titles), keys, rows[last + 1 :])
    _assign_columns(header, titles, no_owners)
    return header


def _row_of_titles(rows: list[Row]) -> int | None:
    """The first row that names a marker's axes or, without one, the row of text above the samples."""
    for position, row in enumerate(rows):
        following = rows[position + 1 : position + 3]
        if _names_axes(row) and (not following or any(map(_holds_numbers, following))):
            return position
    position = len(rows) - 1
    while position >= 0 and not _holds_numbers(rows[position]):
        position -= 1
    while position >= 0 and _holds_numbers(rows[position]):
        position -= 1
    if position < 0:
        return None
    if position == 0:
        return position
    above, row, below = rows[position - 1 : position + 2]
    is_index_name = len(row) == 1 and len(below) > 1 and len(below) == len(above)
    if is_index_name or _is_row_of_units(row):
        return position - 1
    return position


def _holds_numbers(row: Row) -> bool:
    """Unless they number the channels, as in "time, 1, 2"."""
    if _TIME.fullmatch(text.column_key(row[0])) and len(row) > 2 and row[1] in ("0", "1"):
        return False
    return any(cell and is_sample_cell(cell) for cell in row[:100])


def _names_axes(row: Row) -> bool:
    if len(row) < 3 or is_sample_cell(row[-1]):
        return False
    # The first cells usually tell, and a wide row is slow to take apart.
    for cells in (row[:12], row):
        quantities = group_columns(dict(enumerate(map(title_of, cells))))
        if any(len(quantity.columns) == 3 for quantity in quantities):
            return True
    return False


def _is_row_of_units(row: Row) -> bool:
    cells = [cell for cell in row if cell and not is_sample_cell(cell)]
    units = sum(map(is_unit, cells[:30]))
    return units > len(cells[:30]) / 2 and all(text.parse_number(cell) is None for cell in row[:30])


def _titles(rows: list[Row], position: int) -> list[Title]:
    """A title per column. Where they repeat, as X, Y, Z do, the rows above tell them apart."""
    titles = [title_of(cell) for cell in rows[position]]
    for above in reversed(rows[max(position - 2, 0) : position]):
        names = [title.name.casefold() for title in titles if title.name]
        is_lone_triple = names[-3:] == ["x", "y", "z"] and len(above) > 1 and len(above) >= len(titles) - 2
        if len(set(names)) == len(names) and not is_lone_triple:
            break
        # A lone cell is the table's title, and a wider row is about something else.
        if len(above) == 1 or len(above) > len(titles):
            break
        titles = _under(above, titles)
    return titles


def _under(above: Row, titles: list[Title]) -> list[Title]:
    """Put each name of the row above before the titles that it spans."""
    joined = []
    owner = Title("")
    for column, title in enumerate(titles):
        if above.cell(column):
            owner = title_of(above[column])
        key = text.column_key(title.name)
        is_axis = key in ("x", "y", "z", "w")
        if not title.name:
            name = title_of(above.cell(column)).name
        elif not owner.name or (column == 0 and not is_axis) or _FRAME.fullmatch(key) or _time_unit(key, ""):
            name = title.name
        elif is_axis:
            name = f"{owner.name}_{title.name}"
        else:
            name = f"{owner.name}:{title.name}"
        joined.append(Title(name, title.unit or owner.unit))
        if column == 0 and not is_axis:
            owner = Title("")
    return joined


def _assign_columns(header: Header, titles: list[Title], no_owners: Collection[int]) -> None:
    measured = {}
    time_columns = []
    for column, (title, key) in enumerate(zip(titles, header.keys, strict=True)):
        cells = list(filter(None, (row.cell(column) for row in header.first_rows[:5])))
        is_text = bool(cells) and not any(map(is_sample_cell, cells))
        time_unit = _time_unit(key, title.unit)
        may_count = header.frame is None and bool(cells) and not is_text and not title.unit
        if is_text:
            header.texts.append(column)
        if time_unit and cells and (not is_text or stamp_seconds(cells[0]) is not None):
            time_columns.append(_TimeColumn(is_text, time_unit == _UNSTATED, column, time_unit))
        elif may_count and _counts_rows(header, column):
            header.frame = column
            if key == "coords" or not _FRAME.fullmatch(key):
                header.counts_from = 0
        elif column not in no_owners and _may_name_owners(header, column):
            header.owners.append(column)
        elif key not in ("", "sub_frame", "subframe") and not time_unit:
            measured[column] = title
    if time_columns:
        measured |= _choose_time(header, titles, time_columns)
    if not measured:
        # There are no rows to tell apart where nothing is measured, as in "time, sensor".
        measured = {column: titles[column] for column in header.owners if column not in header.texts}
        header.owners = [column for column in header.owners if column not in measured]

    quantities = group_columns(measured)
    # Text in a coordinate is a fault to report. A single column of text is a remark.
    quantities = [each for each in quantities if len(each.columns) > 1 or each.columns[0] not in header.texts]
    header.markers, header.channels = part_markers(quantities, titles)
    coordinates = {column for each in quantities for column in each.columns}
    header.texts = [column for column in header.texts if column not in coordinates]


def _may_name_owners(header: Header, column: int) -> bool:
    """A column "hand" or "sensor" may say whose row it is, unless it starts with fractions."""
    key = header.keys[column]
    if not POINT_KEY.fullmatch(key) and not _SUBJECT_KEY.fullmatch(key):
        return False
    numbers = (text.parse_number(row.cell(column)) for row in header.first_rows)
    return all(number is None or number.is_integer() for number in numbers)


def _choose_time(header: Header, titles: list[Title], candidates: list[_TimeColumn]) -> dict[int, Title]:
    """Returns the columns that hold no times after all: beside those, T is a torque or a temperature."""
    surest = min(candidates)
    header.time = surest.column
    if not surest.lacks_unit:
        header.time_unit = surest.unit
    alike = [each.column for each in candidates if titles[each.column] == titles[surest.column]]
    if len(alike) > 1 and not surest.is_text:
        _assign_times(header, alike)
    others = [each.column for each in candidates if each.column not in alike]
    return {column: titles[column] for column in others if titles[column] == Title("T")}


def _assign_times(header: Header, time_columns: list[int]) -> None:
    """Where each sensor follows a time column of its own, the quickest of them is the table's."""
    starts, spans = {}, {}
    for column in time_columns:
        ticks = [text.parse_number(row.cell(column)) or 0 for row in header.first_rows[:3]]
        starts[column] = ticks[0]
        spans[column] = ticks[-1] - ticks[0]
    header.time = min(time_columns, key=spans.__getitem__)
    for column, following in pairwise([*time_columns, header.width]):
        has_other_rate = spans[column] != spans[header.time]
        starts_apart = abs(starts[column] - starts[header.time]) > spans[column] / 2
        if has_other_rate or starts_apart:
            header.own_times |= dict.fromkeys(range(column + 1, following), column)


def _counts_rows(header: Header, column: int) -> bool:
    key = header.keys[column]
    if _FRAME.fullmatch(key) or _FRAME_FROM_0.fullmatch(key):
        return True
    # pandas writes its index first: untitled, or under the name of the columns' level.
    if column > 0 or key not in ("", "axis", "index", "unnamed_0") or header.width == 1:
        return False
    if any(_FRAME.fullmatch(other) or _FRAME_FROM_0.fullmatch(other) for other in header.keys):
        return False
    return all(row[0].isdecimal() for row in header.first_rows)


def _time_unit(key: str, stated: str) -> str | None:
    """None unless this is a column of times; `_UNSTATED` if its unit is not stated."""
    # Delsys titles its times X[s].
    if key == "x" and stated == "s":
        return "s"
    match = _TIME.fullmatch(key)
    if match is None:
        return None
    spelled = match["unit"] or match["bare"] or text.column_key(stated)
    for unit, pattern in _TIME_UNITS.items():
        if pattern.fullmatch(spelled):
            return unit
    if key == "t" and stated:
        return None  # Such as "T (Nm)" or "T (°C)".
    if match["unit"] in (None, "utc", "unix"):
        return _UNSTATED
    return None
