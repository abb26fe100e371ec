"""Cuts as text: a table with a row per cut or per instance, BIDS events, or a bare list."""

import re
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row, column_of
from mocaviewer.model import Instance, Recording

Listing = tuple[list[int], list[str]]

_NO_VALUE = "n/a"
_INDEX = ("index", "cut", "cuts", "sample", "samples", "frame", "frames")
_START = ("start", "start_sample", "start_frame")
_STOP = ("stop", "end", "stop_sample", "end_sample", "stop_frame", "end_frame")
_LABEL = ("label", "labels", "trial_type")


def write_index_table(rec: Recording, path: Path) -> None:
    """A row per cut, with the label of the instance that starts there."""
    rows = zip(rec.index.cuts, (*rec.index.instance_labels, ""), strict=False)
    cells = ((cut + 1, _seconds(cut, rec), label) for cut, label in rows)
    text.write_csv(path, ("index", "seconds", "label"), cells)


def write_bids_events(rec: Recording, path: Path) -> None:
    """A row per instance, in seconds from the first sample. A lone cut lasts no time."""
    spans = rec.instances or [Instance(cut, cut, "") for cut in rec.index.cuts]
    rows = ((_seconds(a, rec), _seconds(b - a, rec), label or _NO_VALUE) for a, b, label in spans)
    text.write_csv(path, ("onset", "duration", "trial_type"), rows, separator="\t")


def read_index(path: Path, rec: Recording) -> Listing:
    """The index, from 1, and the instances' labels."""
    rows = text.read_rows(path)
    if table := text.find_header(rows, ["onset"], ["duration"]):
        return _from_spans([_bids_span(row, table[0], path, rec) for row in table[1]], path)
    if table := text.find_header(rows, _START, _STOP):
        start, stop, label = (column_of(table[0], keys) for keys in (_START, _STOP, _LABEL))
        whole = text.whole_number_in
        spans = [(whole(row, start, path), whole(row, stop, path), row.cell(label)) for row in table[1]]
        return _from_spans(spans, path)
    if (table := text.find_header(rows, _INDEX)) and table[1]:
        index, label = (column_of(table[0], keys) for keys in (_INDEX, _LABEL))
        if label is not None or len(table[0]) > 1:
            cuts = [text.whole_number_in(row, index, path) for row in table[1]]
            return cuts, [row.cell(label) for row in table[1][:-1]]
    return _bare_list(rows, path), []


def _seconds(samples: int, rec: Recording) -> float:
    return round(samples / rec.rate, 6)


def _bids_span(row: Row, columns: dict[str, int], path: Path, rec: Recording) -> tuple[int, int, str]:
    onset = text.number_in(row, columns["onset"], path)
    timed = row.cell(columns["duration"]).lower() not in ("", _NO_VALUE)
    end = onset + (text.number_in(row, columns["duration"], path) if timed else 0)
    if not 0 <= onset <= end <= rec.duration + 1e-6:
        raise FileError(path, f"line {row.line}: lies outside the {rec.duration:g} s of {rec.name}")
    start, stop = (min(round(seconds * rec.rate) + 1, rec.sample_count) for seconds in (onset, end))
    label = row.cell(column_of(columns, _LABEL))
    return start, stop, "" if label.lower() == _NO_VALUE else label


def _from_spans(spans: list[tuple[int, int, str]], path: Path) -> Listing:
    """Time between two spans becomes an instance without a label."""
    starts: dict[int, str] = {}
    reached = 0
    for start, stop, label in sorted(set(spans)):
        if stop < start or start < reached:
            cause = "runs backwards" if stop < start else "overlaps the one before; import it as intervals"
            raise FileError(path, f"the row from sample {start} to {stop} {cause}")
        starts[start], reached = label, stop
        starts.setdefault(stop, "")
    return list(starts), list(starts.values())[:-1]


def _bare_list(rows: list[Row], path: Path) -> list[int]:
    """One row or one column of numbers, below any title; also as MATLAB and Python print them."""
    lines: list[Row] = []
    for row in rows:
        # In a lone column, a decimal comma looks like a separator; no cut is 0.
        joined = ("," if len(row) == 2 and not row[1].strip("0") else " ").join(row)
        words = Row(joined.rpartition("=")[2].translate(str.maketrans("[]();", "     ")).split())
        words.line = row.line
        if words and text.column_key(words[0]) in _INDEX:
            del words[0]
        is_title = any(map(str.isalpha, words)) or not re.match(r"[-+]?\d", words.cell(0))
        if words and (lines or not is_title):
            lines.append(words)
    bracketed = any("[" in cell for row in rows for cell in row)
    if len(lines) > 1 and not bracketed and (wide := [line for line in lines if len(line) > 1]):
        cause = "expected one row or one column of samples, or a header that names an `index` column"
        raise FileError(path, f"line {wide[0].line}: {cause}")
    return [text.whole_number_in(line, k, path) for line in lines for k in range(len(line))]
