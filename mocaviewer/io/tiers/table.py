"""Any table with a start, a stop and a label, such as the one that `table_writer` writes."""

from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.cut_tables import ORIGIN_COLUMNS, origin_in
from mocaviewer.io.origin import Origin
from mocaviewer.io.text import Row
from mocaviewer.io.tiers import clocks, placing
from mocaviewer.io.tiers.clocks import Clock
from mocaviewer.io.tiers.columns import Table
from mocaviewer.io.tiers.frames import timed_by_frames
from mocaviewer.io.tiers.parts import is_called
from mocaviewer.io.tiers.placing import DEFAULT_TIER, Imported, NeedsChoice, Options, Span
from mocaviewer.model import INDEX_TIER, Recording

# A column's unit by the end of its name, the most telling first. "" leaves it to the values.
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds", "time_s", "time_ss_msec"), "seconds"),
    **dict.fromkeys(("ms", "msec", "milliseconds", "time_ms", "time_msec"), "milliseconds"),
    **dict.fromkeys(("timestamp", "time", "time_hh_mm_ss_ms"), ""),
    **dict.fromkeys(("sample", "samples", "frame", "frames"), "samples"),
    "": "",
}


def _named(*words: str) -> dict[str, str]:
    """The unit by each key that such a column may have: "start_ms", "startms" or "ms_start"."""
    units = {}
    for ending, unit in _UNITS.items():
        for word in words:
            units[f"{word}_{ending}".strip("_")] = unit
            units[f"{word}{ending}"] = unit
    for beginning, unit in _UNITS.items():
        if beginning:
            units |= {f"{beginning}_{word}": unit for word in words}
    return units


START = _named("start", "begin", "onset", "starting", "from")
_STOP = _named("stop", "end", "offset", "ending", "to", "finish")
_DURATION = _named("duration")
END = _STOP | _DURATION
_LABEL = (
    *("label", "labels", "activity", "activity_label", "action", "behavior", "behaviour", "narration"),
    *("annotation", "trial_type", "event", "class", "description", "value", "text", "name"),
)
_SUBJECT = ("subject", "actor", "participant", "participant_id", "subject_id", "person")
_ANNOTATOR = ("annotator", "coder", "rater")
PART = ("video_id", "recording", "video", "file", "filename", "file_name")
_RATE = ("rate", "fps", "frame_rate", "framerate", "sample_rate", "sampling_rate")


def read_table(table: Table, rec: Recording, options: Options, fallback: Clock | None = None) -> Imported:
    """`fallback` is the clock of a table that names no video, if it is not the samples'."""
    table.check_widths()
    part_column = table.take(PART)
    part = table.keep_part(dict.fromkeys(table.values(part_column), ()), part_column, rec, options)
    start_key, end_key = _time_keys(table)
    unit = options.unit or _stated_unit(start_key, end_key)
    if not unit:
        columns = (table.columns[start_key], table.columns[end_key])
        unit = _unit_of_values(table, columns, rec, options, "time" in start_key)
    if unit == "samples" and not options.fps and _column_rate(table) not in (None, rec.rate):
        options = replace(options, fps=_column_rate(table))
    spans = _spans(table, start_key, end_key, unit, options.fps or rec.rate)
    if unit == "samples" and "frame" in start_key and not options.fps:
        spans = timed_by_frames(spans, rec)
    imported = placing.place(spans, rec, _clock(table, part, unit, rec, options, fallback))
    imported.turn_into_cuts([INDEX_TIER])
    imported.notes += table.notes + table.unused_note([*START, *END, *ORIGIN_COLUMNS, "file_path"])
    return imported


def _stated_origin(table: Table) -> Origin | None:
    """The recording that the table was exported from, if it is one of the product's own."""
    if not all(key in table.columns for key in ORIGIN_COLUMNS):
        return None
    return origin_in(table.columns, table.rows, table.path)


def _column_rate(table: Table) -> float | None:
    """The rate that a column gives for the table's frames."""
    column = table.take(_RATE)
    rates = {text.parse_number(value) for value in table.values(column)}
    if len(rates) > 1:
        raise FileError(table.path, "its rows give different rates; give the one to use as the fps")
    rate = next(iter(rates), None)
    if rate is None or rate <= 0:
        return None
    return rate


def _time_keys(table: Table) -> tuple[str, str]:
    """The most telling column of starts, and the stops or durations in the same unit."""
    start_key = next(key for key in START if key in table.columns)
    ends = [key for key in END if key in table.columns]
    end_key = next((key for key in ends if END[key] == START[start_key]), ends[0])
    if START[start_key] and END[end_key] and START[start_key] != END[end_key]:
        raise FileError(table.path, f"its columns {start_key} and {end_key} are in different units")
    return start_key, end_key


def _stated_unit(start_key: str, end_key: str) -> str:
    if START[start_key] or END[end_key]:
        return START[start_key] or END[end_key]
    if start_key == "onset" and end_key in _DURATION:
        return "seconds"  # As BIDS has them.
    return ""


def _spans(table: Table, start_key: str, end_key: str, unit: str, fps: float) -> list[Span]:
    start, end = table.take([start_key]), table.take([end_key])
    subject, tier, annotator = table.take(_SUBJECT), table.take(["tier"]), table.take(_ANNOTATOR)
    label = _label_column(table)
    per_second, first = {"seconds": (1, 0), "milliseconds": (1000, 0), "samples": (fps, 1)}[unit]
    spans, untimed = [], []
    for row in table.rows:
        begins, ends = table.time_in(row, start), table.time_in(row, end)
        if begins is None:
            untimed.append(row.line)
            continue
        if unit == "samples":
            text.whole_number_in(row, start, table.path)
        if end_key in _DURATION and ends:
            ends += begins
        elif end_key in _DURATION:
            ends = None  # What lasts no time is an event.
        span = Span(
            start=begins,
            stop=ends,
            label=row.cell(label),
            subject=row.cell(subject),
            where=f"line {row.line}",
            tier=row.cell(tier) or DEFAULT_TIER,
            annotator=row.cell(annotator),
        )
        if span.label == text.BIDS_NO_VALUE:
            span = span._replace(label="")
        spans.append(span.retimed(lambda time: (time - first) / per_second))
    table.note_rows("Left out, having no start", untimed)
    return spans


def _label_column(table: Table) -> int | None:
    """A column called like one of labels, or else the only other one that holds words."""
    named = table.take(_LABEL)
    if named is not None:
        return named
    known = {*START, *END, *_SUBJECT, *_ANNOTATOR, *PART, "tier", "file_path"}
    worded = [
        key
        for key, column in table.columns.items()
        if key not in known and any(text.parse_number(value) is None for value in table.values(column))
    ]
    if len(worded) != 1:
        return None
    return table.take(worded)


def _clock(
    table: Table, part: str, unit: str, rec: Recording, options: Options, fallback: Clock | None
) -> Clock:
    if options.offset is not None:
        return Clock(options.offset)
    if origin := _stated_origin(table):
        return clocks.crop_clock(rec, origin)
    counts_samples = unit == "samples" and not options.fps
    if counts_samples:
        return Clock()
    # A part called like the recording itself need not mean any of its videos.
    if not rec.marker_names or part.casefold() != rec.name.casefold():
        for camera in rec.cameras:
            if is_called(part, [clocks.media_name(camera.path)]):
                return clocks.camera_clock(camera)
    if "start_sample" in table.columns:
        return Clock()
    if unit == "samples":
        # Frames at a rate of their own are a video's.
        return clocks.unnamed_video_clock(rec)
    return fallback or clocks.sample_clock(rec)


def without_header(path: Path, rows: list[Row]) -> Table | None:
    """Start, stop and label in that order, as Audacity and many scripts write them."""
    timed = [row for row in rows if all(row.cell(k)[:1].isdigit() for k in (0, 1))]
    if not any(map(str.isalpha, "".join(row.cell(2) for row in timed))) or 2 * len(timed) <= len(rows):
        return None
    return Table(path, {"start": 0, "stop": 1, "label": 2}, rows[rows.index(timed[0]) :])


def _unit_of_values(
    table: Table, columns: tuple[int | None, ...], rec: Recording, options: Options, timed: bool
) -> str:
    """Whole numbers could be in any unit, unless just one fits. A `timed` column is never samples."""
    times = [time for row in table.rows for k in columns if (time := table.time_in(row, k)) is not None]
    are_clock_times = any(":" in value for value in table.values(columns[0]))
    has_fractions = any(time % 1 for time in times)
    if not times or are_clock_times or has_fractions:
        return "seconds"
    fits_in_seconds = max(times) <= rec.duration + 1
    if timed and fits_in_seconds:
        table.notes.append("The header names no unit; the times were read as seconds.")
        return "seconds"
    if not timed and (options.fps or (not fits_in_seconds and max(times) <= rec.sample_count)):
        table.notes.append("The header names no unit; the times were read as samples, from 1.")
        return "samples"
    raise NeedsChoice(table.path, "does not say what unit its times are in", "unit", placing.UNITS)
