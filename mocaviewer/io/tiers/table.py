"""Any table with a start, a stop and a label; and the product's own table of tiers."""

from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers import placing
from mocaviewer.io.tiers.columns import Table, is_called
from mocaviewer.io.tiers.placing import DEFAULT_TIER, Imported, NeedsChoice, Options, Span
from mocaviewer.model import EventTier, Recording
from mocaviewer.model.tiers import as_intervals, filled_tiers

# A column's unit by the end of its name, the most telling first. "" leaves it to the values.
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds", "time_s", "time_ss_msec"), "seconds"),
    **dict.fromkeys(("ms", "msec", "milliseconds", "time_ms", "time_msec"), "milliseconds"),
    **dict.fromkeys(("timestamp", "time", "time_hh_mm_ss_ms"), ""),
    **dict.fromkeys(("sample", "samples", "frame", "frames"), "samples"),
    "": "",
}


def _named(*words: str) -> dict[str, str]:
    joined = (
        (f"{w}{gap}{end}".strip("_"), unit)
        for end, unit in _UNITS.items()
        for w in words
        for gap in ("_", "")
    )
    return dict(joined) | {f"{end}_{w}": unit for end, unit in _UNITS.items() if end for w in words}


START = _named("start", "begin", "onset", "starting", "from")
_STOP = _named("stop", "end", "offset", "ending", "to", "finish")
_DURATION = _named("duration")
END = _STOP | _DURATION
_LABEL = (
    *("label", "labels", "activity", "activity_label", "action", "behavior", "behaviour", "narration"),
    *("annotation", "trial_type", "event", "class", "description", "value", "text", "name"),
)
_SUBJECT = ("subject", "actor", "participant", "participant_id", "subject_id", "person")
PART = ("video_id", "recording", "video", "file", "filename", "file_name")
_HEADER = ("tier", "start_s", "stop_s", "start_sample", "stop_sample", "subject", "label")


def read_table(table: Table, rec: Recording, options: Options) -> Imported:
    table.check_widths()
    part = table.keep_part(PART, rec, options)
    start_key = next(key for key in START if key in table.columns)
    ends = [key for key in END if key in table.columns]
    end_key = next((key for key in ends if END[key] == START[start_key]), ends[0])
    start, end = table.take([start_key]), table.take([end_key])
    if START[start_key] and END[end_key] and START[start_key] != END[end_key]:
        raise FileError(table.path, f"its columns {start_key} and {end_key} are in different units")
    label, subject, tier = table.take(_LABEL), table.take(_SUBJECT), table.take(["tier"])
    annotator = table.take(["annotator", "coder", "rater"])
    if label is None:
        others = (
            k for key, k in table.columns.items() if key not in (*START, *END, *_SUBJECT, *PART, "tier")
        )
        worded = [k for k in others if any(text.parse_number(value) is None for value in table.values(k))]
        label = table.take([key for key, k in table.columns.items() if [k] == worded])
    stated = (
        START[start_key]
        or END[end_key]
        or ("seconds" if start_key == "onset" and end_key in _DURATION else "")
    )
    unit = options.unit or stated or _unit_of_values(table, (start, end), rec, options, "time" in start_key)
    scale = {"seconds": 1, "milliseconds": 1000}.get(unit) or options.fps or rec.rate
    first, spans, untimed = int(unit == "samples"), [], []
    for row in table.rows:
        begins, ends_at = table.time_in(row, start), table.time_in(row, end)
        if begins is None:
            untimed.append(row.line)
            continue
        if first:
            text.whole_number_in(row, start, table.path)
        if ends_at is not None and end_key in _DURATION:
            ends_at = begins + ends_at if ends_at else None
        stop = None if ends_at is None else (ends_at - first) / scale
        words = "" if row.cell(label) == "n/a" else row.cell(label)
        about = (
            words,
            row.cell(subject),
            f"line {row.line}",
            row.cell(tier) or DEFAULT_TIER,
            row.cell(annotator),
        )
        spans.append(Span((begins - first) / scale, stop, *about))
    table.note_rows("Left out, having no start", untimed)
    # A part called like the recording itself need not mean any of its videos.
    named = (each for each in rec.cameras if is_called(part, [placing.media_name(each.path)]))
    camera = (
        None if first or (rec.marker_names and part.casefold() == rec.name.casefold()) else next(named, None)
    )
    if options.offset is not None or camera is None:
        imported = placing.place(spans, rec, options.offset or 0)
        own_clock = first or options.offset is not None or "start_sample" in table.columns
        table.notes += [] if own_clock else placing.clock_note(rec)
    else:
        imported = placing.place(spans, rec, camera.offset, camera.pace)
    imported.notes += table.notes + table.unused_note([*START, *END])
    return imported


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
    if (
        not times
        or any(":" in value for value in table.values(columns[0]))
        or any(time % 1 for time in times)
    ):
        return "seconds"
    fits_in_seconds = max(times) <= rec.duration + 1
    if timed and fits_in_seconds:
        table.notes.append("The header names no unit; the times were read as seconds.")
        return "seconds"
    if not timed and (options.fps or (not fits_in_seconds and max(times) <= rec.sample_count)):
        table.notes.append("The header names no unit; the times were read as samples, from 1.")
        return "samples"
    raise NeedsChoice(table.path, "does not say what unit its times are in", "unit", placing.UNITS)


def write_table(rec: Recording, path: Path) -> list[str]:
    """A row per instance, interval and event. An event has no stop."""
    rows = []
    for tier in filled_tiers(rec.annotation):
        for item in as_intervals(tier):
            ends = (item.start, None if isinstance(tier, EventTier) else item.stop)
            seconds = [end and round(end / rec.rate, 6) for end in ends]
            samples = [None if end is None else end + 1 for end in ends]
            rows.append((tier.name, *seconds, *samples, item.subject, item.label))
    text.write_csv(path, _HEADER, rows, separator="\t" if path.suffix.lower() == ".tsv" else ",")
    return []
