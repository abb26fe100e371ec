"""ELAN's "Export as Tab-delimited Text", with a row per annotation or a column per tier.

The first kind has no header. Its columns are the tier, perhaps the participant and the annotator, then
begin, end and duration, each in every time format that was ticked, the annotation, and perhaps the file.
"""

import math
import re
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from mocaviewer.io import text
from mocaviewer.io.text import Row, parse_time
from mocaviewer.io.tiers import clocks
from mocaviewer.io.tiers.clocks import Clock
from mocaviewer.io.tiers.columns import Table
from mocaviewer.model import Recording

_MEDIA_LINE = re.compile(r"#(.+?) -- offset: (-?\d+)")
_TIMECODE = re.compile(r"\d+:\d\d:\d\d:\d\d")
_TIME_HEADINGS = ("begin_time", "end_time", "duration")
_FILE_HEADINGS = ("file", "file_path")
_TEXT_COLUMNS = ("tier", "participant", "annotator")
# About a frame of video. If every annotation were shorter, the numbers are not milliseconds.
_SHORTEST_MS = 30
_ROUNDING_SECONDS = 0.002
_ROWS_TO_JUDGE = 20


def clock_of(rows: list[Row], rec: Recording) -> Clock:
    """The clock of a video that the lines above the table name, if they were exported."""
    lines = filter(None, (_MEDIA_LINE.match(" ".join(row)) for row in rows[:_ROWS_TO_JUDGE]))
    links = [(line[1], int(line[2]) / 1000) for line in lines]
    return clocks.linked_clock(rec, links) or clocks.unnamed_video_clock(rec)


def with_a_column_per_tier(path: Path, rows: list[Row]) -> Table | None:
    """The table with a row per annotation, if its header is ELAN's."""
    header = next(
        (row for row in rows[:_ROWS_TO_JUDGE] if any(cell.startswith("Begin Time - ") for cell in row)), None
    )
    if header is None:
        return None
    keys = [text.column_key(cell) for cell in header]
    kept = [k for k, key in enumerate(keys) if key.startswith(_TIME_HEADINGS) or key in _FILE_HEADINGS]
    tiers = [k for k in range(len(header)) if k not in kept]
    if len(tiers) < 2 or "tier" in keys:
        return None  # It reads like any other table.
    annotations = []
    for row in rows[rows.index(header) + 1 :]:
        # An annotation without text does not show which tier it is on.
        labelled = [(header[k], row[k]) for k in tiers if row.cell(k)] or [("", "")]
        for tier_and_label in labelled:
            annotation = Row([*(row.cell(k) for k in kept), *tier_and_label])
            annotation.line = row.line
            annotations.append(annotation)
    columns = [*(keys[k] for k in kept), "tier", "label"]
    return Table(path, {key: k for k, key in enumerate(columns)}, annotations)


def with_a_row_per_annotation(path: Path, rows: list[Row]) -> Table | None:
    """The rows under the header that they lack, if they have this layout."""
    rows = list(dropwhile(_is_title, rows))
    if not rows:
        return None
    layout = _layout(rows)
    if layout is None or not layout.is_telling:
        # A damaged cell must not hide the layout. It is reported by its line when the table is read.
        fullest = _layout([max(rows[:_ROWS_TO_JUDGE], key=lambda row: sum(map(_is_time, row)))])
        if fullest and fullest.is_telling:
            layout = fullest
    if layout is None:
        return None
    columns = _columns(layout, rows)
    if columns is None:
        return None
    return Table(path, columns, rows)


class _Layout(NamedTuple):
    """The column where the times begin, and in how many formats each is given. The first format is read."""

    begin: int
    formats: int
    has_duration: bool

    @property
    def is_telling(self) -> bool:
        """Whether its columns repeat each other in a way that no other table's would."""
        return self.formats > 1 or (self.has_duration and self.begin > 1)


def _layout(rows: list[Row]) -> _Layout | None:
    begin, times = _time_columns(rows)
    if not times or begin > len(_TEXT_COLUMNS):
        return None
    formats = 1
    while formats < len(times) and _repeats(times[0], times[formats]):
        formats += 1
    if len(times) < 2 * formats:
        return None
    has_duration = len(times) >= 3 * formats and _is_duration(times[2 * formats], times[0], times[formats])
    return _Layout(begin, formats, has_duration)


def _columns(layout: _Layout, rows: list[Row]) -> dict[str, int] | None:
    """The header that the rows lack. None if they may as well be a list of cuts or CLAD's."""
    begin, end = layout.begin, layout.begin + layout.formats
    label = end + layout.formats
    if layout.has_duration:
        label += layout.formats
    labels = [row.cell(label) for row in rows if row.cell(label)]
    spans = [(parse_time(row.cell(begin)) or 0, parse_time(row.cell(end)) or 0) for row in rows]
    if layout.formats > 1 or not all(row.cell(k).isdigit() for row in rows for k in (begin, end)):
        if not (labels or layout.has_duration or layout.formats > 1):
            return None
        unit = "_s"
    elif layout.is_telling and max(stop - start for start, stop in spans) >= _SHORTEST_MS:
        unit = "_ms"
    elif layout.is_telling or any(parse_time(each) is None for each in labels):
        unit = ""  # Whole numbers from a spreadsheet or another program, in any unit.
    else:
        return None
    end_key = "stop"
    if not layout.has_duration and 2 * sum(stop < start for start, stop in spans) >= len(spans):
        end_key = "duration"
    columns = {key: k for k, key in enumerate(_TEXT_COLUMNS[:begin])}
    columns |= {f"start{unit}": begin, f"{end_key}{unit}": end, "label": label}
    if all(row.cell(label + 1).lower().endswith(".eaf") for row in rows):
        columns |= {"file": label + 1, "file_path": label + 2}
    further = range(max(columns.values()) + 1, max(map(len, rows)))
    return columns | {f"column {k + 1}": k for k in further}


def _is_title(row: Row) -> bool:
    return len(row) < 3 or row[0].startswith("#")


def _is_time(cell: str) -> bool:
    return parse_time(cell) is not None or bool(_TIMECODE.fullmatch(cell))


def _time_or_nan(cell: str) -> float:
    time = parse_time(cell)
    if time is None:
        return math.nan
    return time


def _time_columns(rows: list[Row]) -> tuple[int, list[list[float]]]:
    """Where the columns that hold a time in every row begin, and their values. A timecode is NaN."""
    if any(_is_time(row[0]) for row in rows):
        return 0, []
    begin = 1
    times: list[list[float]] = []
    for column in range(1, max(map(len, rows), default=0)):
        if all(_is_time(row.cell(column)) for row in rows):
            times.append([_time_or_nan(row[column]) for row in rows])
        elif times:
            break
        else:
            begin += 1
    # A participant may be called by a number. ELAN never puts milliseconds before another format.
    is_whole = all(row.cell(begin).isdigit() and not row.cell(begin + 1).isdigit() for row in rows)
    if len(times) > 2 and is_whole and not _is_duration(times[2], times[0], times[1]):
        return begin + 1, times[1:]
    return begin, times


def _repeats(times: list[float], others: list[float]) -> bool:
    """Whether `others` are the same instants, in seconds, in milliseconds or as a timecode."""
    if all(map(math.isnan, others)):
        return True
    pairs = list(zip(times, others, strict=True))
    return any(
        all(abs(time - other / scale) < _ROUNDING_SECONDS for time, other in pairs) for scale in (1, 1000)
    )


def _is_duration(values: list[float], begins: list[float], ends: list[float]) -> bool:
    """Half of the rows are enough, since a person who corrects a time leaves the duration as it was."""
    rows = zip(values, begins, ends, strict=True)
    return 2 * sum(abs(end - begin - value) < _ROUNDING_SECONDS for value, begin, end in rows) >= len(values)
