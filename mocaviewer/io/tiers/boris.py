"""BORIS's exports: aggregated events, with a row per state; and tabular events, with a row per key press."""

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers import placing
from mocaviewer.io.tiers.columns import Table
from mocaviewer.io.tiers.placing import Imported, Options, Span
from mocaviewer.model import Recording

REQUIRED = (("behavior",), ("behavior_type", "status"), ("time", "start_s", "start"))
_MEDIA = ("media_file_name", "media_file_path", "media_file")
_TOTAL = ("total_length", "total_duration")
# They repeat what is imported, or what the video itself tells.
_DERIVED = (
    *("duration_s", "fps", "fps_frame_s", "media_duration_s", "image_index", "image_index_start"),
    *("image_index_stop", "observation_duration", "observation_duration_by_subject_by_observation"),
)


def read_boris(table: Table, above: list[Row], rec: Recording, options: Options) -> Imported:
    """`above` are the lines over the header, where older tabular exports describe the observation."""
    table.check_widths()
    media = table.take(_MEDIA)
    table.keep_part(["observation_id"], rec, options, also=media)
    spans = _spans(table)
    offset, pace = _clock(table, above, media, rec) if options.offset is None else (options.offset, 1.0)
    imported = placing.place(spans, rec, offset, pace)
    imported.notes += table.notes + table.unused_note(_DERIVED)
    if above:
        imported.notes.append("The lines above the table, which describe the observation, were not imported.")
    return imported


def _spans(table: Table) -> list[Span]:
    start, stop = table.take(REQUIRED[2]), table.take(["stop_s", "stop"])
    kind, subject, behaviour = table.take(REQUIRED[1]), table.take(["subject"]), table.take(REQUIRED[0])
    modifiers = [table.take([key]) for key in sorted(table.columns) if key.startswith("modifier")]
    spans, untimed, unpaired = [], [], []
    begun: dict[tuple[str, str], tuple[float, int]] = {}
    for row in table.rows:
        time, status = table.time_in(row, start), row.cell(kind).upper()
        details = ", ".join(row.cell(k) for k in modifiers if row.cell(k) not in ("", "None", "NA"))
        who = "" if row.cell(subject).casefold() == "no focal subject" else row.cell(subject)
        what = (f"{row.cell(behaviour)} ({details})" if details else row.cell(behaviour), who)
        if time is None:
            untimed.append(row.line)
        elif status == "START":
            unpaired += [begun[what][1]] if what in begun else []
            begun[what] = time, row.line
        elif status == "STOP" and what in begun:
            spans.append(Span(begun.pop(what)[0], time, *what, f"line {row.line}"))
        elif status == "POINT":
            spans.append(Span(time, None, *what, f"line {row.line}"))
        elif status == "STATE" and row.cell(stop)[:1].isdigit():
            spans.append(Span(time, table.time_in(row, stop), *what, f"line {row.line}"))
        else:
            unpaired.append(row.line)
    table.note_rows("Left out, having no time", untimed)
    table.note_rows(
        "Left out, lacking a start or a stop", sorted([*unpaired, *(n for _, n in begun.values())])
    )
    return spans


def _clock(table: Table, above: list[Row], media: int | None, rec: Recording) -> tuple[float, float]:
    """BORIS adds the observation's time offset to the video's time, and counts on through queued videos."""
    stated = [(row, 1) for row in above if text.column_key(row[0]) == "time_offset_s"]
    row, column = next(iter(stated), (next(iter(table.rows), Row()), table.take(["time_offset_s"])))
    added = table.time_in(row, column) or 0
    if added:
        table.notes.append(f"The observation's time offset of {added:g} s was taken off.")
    videos, total = table.values(media), table.take(_TOTAL)
    shown = [(k, camera) for k, video in enumerate(videos) if (camera := placing.camera_showing(rec, video))]
    if not shown:
        if len(videos) > 1:
            table.notes.append(f"The times run on through {len(videos)} videos: {placing.listed(videos)}.")
        table.notes += placing.clock_note(rec)
        return -added, 1.0
    position, camera = shown[0]
    if position:
        if position < len(videos) - 1 or rec.marker_names or not table.values(total):
            cause = f"does not say when {videos[position]} starts; give that time as a negative offset"
            raise FileError(table.path, cause)
        # BORIS's length of a video ends at its last frame.
        added += (table.time_in(table.rows[0], total) or 0) - (rec.sample_count - 1) / rec.rate
    return camera.offset - added * camera.pace, camera.pace
