"""Cuts as text: a table with a row per cut or per instance, BIDS events, or a bare list."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.origin import Origin
from mocaviewer.io.text import Row, column_of
from mocaviewer.model import Instance, Recording


class Listing(NamedTuple):
    """A file's cuts, in samples from 1 of the recording that they were made on, and their labels."""

    cuts: ArrayLike
    labels: Sequence[str] = ()
    origin: Origin = Origin()


_INDEX = ("index", "cut", "cuts", "sample", "samples", "frame", "frames")
_START = ("start", "start_sample", "start_frame")
_STOP = ("stop", "end", "stop_sample", "end_sample", "stop_frame", "end_frame")
_LABEL = ("label", "labels", "trial_type")
_SECONDS = ("seconds", "time_s", "time_seconds")
ORIGIN_COLUMNS = ("rate", "first_frame", "last_frame")


def write_index_table(rec: Recording, path: Path) -> None:
    """A row per cut, with the label of the instance that starts there."""
    rows = zip(rec.index.cuts, (*rec.index.instance_labels, ""), strict=False)
    cells = ((cut + 1, _seconds(cut, rec), label, *origin_cells(rec)) for cut, label in rows)
    text.write_csv(path, ("index", "seconds", "label", *ORIGIN_COLUMNS), cells)


def write_bids_events(rec: Recording, path: Path) -> None:
    """A row per instance, in seconds from the first sample. A lone cut lasts no time."""
    spans = rec.instances or [Instance(cut, cut, "") for cut in rec.index.cuts]
    rows = (
        (_seconds(start, rec), _seconds(stop - start, rec), label or text.BIDS_NO_VALUE, *origin_cells(rec))
        for start, stop, label in spans
    )
    text.write_csv(path, ("onset", "duration", "trial_type", *ORIGIN_COLUMNS), rows, separator="\t")


def read_index(path: Path, rec: Recording) -> Listing:
    rows = text.read_rows(path)
    if table := text.find_header(rows, ["onset"], ["duration"]):
        return _from_bids_events(*table, path, rec)
    if table := text.find_header(rows, _START, _STOP):
        return _from_instance_table(*table, path)
    columns, below = text.find_header(rows, _INDEX) or ({}, [])
    if below and len(columns) > 1:
        return _from_index_table(columns, below, path, rec)
    return Listing(_bare_list(rows, path))


def origin_in(columns: dict[str, int], rows: list[Row], path: Path) -> Origin:
    """What the columns `rate`, `first_frame` and `last_frame` say. Added rows may leave them empty."""
    stated: dict[str, float] = {}
    for key in ORIGIN_COLUMNS:
        values = {text.number_in(row, columns[key], path) for row in rows if row.cell(columns.get(key))}
        if len(values) > 1 or not all(0 < value < 1e15 for value in values):
            raise FileError(path, f"`{key}` must be the same positive number in every row")
        if values:
            stated[key] = values.pop()
    if "first_frame" not in stated:
        return Origin(stated.get("rate"))
    first_frame = round(stated["first_frame"]) - 1
    samples = None
    if "last_frame" in stated:
        samples = round(stated["last_frame"]) - first_frame
    return Origin(stated.get("rate"), first_frame, samples)


def origin_cells(rec: Recording) -> tuple[float, int, int]:
    """What goes under `ORIGIN_COLUMNS`."""
    return float(rec.rate), rec.first_frame + 1, rec.first_frame + rec.sample_count


def _seconds(samples: int, rec: Recording) -> float:
    return round(samples / rec.rate, 6)


def _from_instance_table(columns: dict[str, int], rows: list[Row], path: Path) -> Listing:
    starts, stops, labels = (column_of(columns, keys) for keys in (_START, _STOP, _LABEL))
    spans = []
    for row in rows:
        start, stop = text.whole_number_in(row, starts, path), text.whole_number_in(row, stops, path)
        spans.append((start, stop, row.cell(labels)))
    return _from_spans(spans, path)


def _from_index_table(columns: dict[str, int], rows: list[Row], path: Path, rec: Recording) -> Listing:
    index, label, seconds = (column_of(columns, keys) for keys in (_INDEX, _LABEL, _SECONDS))
    cuts = [text.whole_number_in(row, index, path) for row in rows]
    origin = origin_in(columns, rows, path)
    if origin.rate is None:
        times = [text.parse_number(row.cell(seconds)) for row in rows]
        origin = origin._replace(rate=_rate_by_seconds(cuts, times, rec.rate))
    return Listing(cuts, [row.cell(label) for row in rows[:-1]], origin)


def _rate_by_seconds(cuts: list[int], times: list[float | None], usual: float) -> float | None:
    """The rate at which most cuts have the seconds beside them, unless `usual` does as well.

    So a cut that someone has changed in only one of the two columns does not decide.
    """
    pairs = [(cut - 1, time) for cut, time in zip(cuts, times, strict=True) if time and time > 0 and cut > 1]
    if not pairs:
        return None
    samples, seconds = np.array(pairs, dtype=np.float64).T
    implied = float(np.median(samples / seconds))

    def agreeing(rate: float) -> int:
        # Seconds may be rounded to hundredths, or count the first sample too.
        return int(np.sum(np.abs(samples / rate - seconds) <= 0.0051 + 1 / rate))

    if agreeing(implied) > max(agreeing(usual), len(pairs) / 2):
        return implied
    return None


def _from_bids_events(columns: dict[str, int], rows: list[Row], path: Path, rec: Recording) -> Listing:
    origin = origin_in(columns, rows, path)
    rate, samples = rec.rate, rec.sample_count
    if origin.rate and origin.samples:
        rate, samples = origin.rate, origin.samples
    spans = []
    for row in rows:
        onset = end = text.number_in(row, columns["onset"], path)
        if text.bids_cell(row, columns["duration"]):
            end += text.number_in(row, columns["duration"], path)
        if not 0 <= onset <= end <= samples / rate + 1e-6:
            raise FileError(path, f"line {row.line}: lies outside the recording's {samples / rate:g} s")
        start, stop = (min(round(seconds * rate) + 1, samples) for seconds in (onset, end))
        spans.append((start, stop, text.bids_cell(row, column_of(columns, _LABEL))))
    if origin.rate and not origin.samples:
        origin = Origin()
    return _from_spans(spans, path)._replace(origin=origin)


def _from_spans(spans: list[tuple[int, int, str]], path: Path) -> Listing:
    """Time between two spans becomes an instance without a label."""
    starts: dict[int, str] = {}
    reached = 0
    for start, stop, label in sorted(set(spans)):
        row = f"the row from sample {start} to {stop}"
        if stop < start:
            raise FileError(path, f"{row} runs backwards")
        if start < reached:
            raise FileError(path, f"{row} overlaps the one before; import it as intervals")
        starts[start] = label
        starts.setdefault(stop, "")
        reached = stop
    return Listing(list(starts), list(starts.values())[:-1])


def _bare_list(rows: list[Row], path: Path) -> list[int]:
    """One row or one column of numbers, below any title; also as MATLAB and Python print them."""
    lines: list[Row] = []
    for row in rows:
        joined = " ".join(row)
        if len(row) == 2 and not row[1].strip("0"):
            # In a lone column, a decimal comma looks like a separator; no cut is 0.
            joined = ",".join(row)
        values = joined.rpartition("=")[2]
        words = Row(re.sub(r"[\[\]();]", " ", values).split())
        words.line = row.line
        if words and text.column_key(words[0]) in _INDEX:
            del words[0]
        is_title = any(map(str.isalpha, words)) or not re.match(r"[-+]?\d", words.cell(0))
        if words and (lines or not is_title):
            lines.append(words)
    bracketed = any("[" in cell for row in rows for cell in row)
    wide = [line for line in lines if len(line) > 1]
    if wide and len(lines) > 1 and not bracketed:
        cause = "expected one row or one column of samples, or a header that names an `index` column"
        raise FileError(path, f"line {wide[0].line}: {cause}")
    return [text.whole_number_in(line, k, path) for line in lines for k in range(len(line))]
