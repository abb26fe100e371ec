"""CLAD: `Videos/vid_1.mp4` with `Annotations/vid_1/annot3.txt`, rows of subject, label and frames."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers.clocks import Clock, unnamed_video_clock
from mocaviewer.io.tiers.exported import exported_tiers, lone_cut_notes, mark_notes
from mocaviewer.io.tiers.frames import frames_of, timed_by_frames
from mocaviewer.io.tiers.placing import Imported, Options, Span, place
from mocaviewer.model import EventTier, Recording
from mocaviewer.model.tiers import as_intervals

VIDEOS, ANNOTATIONS = "Videos", "Annotations"
# Each holds a file per frame: far too many to look through for recordings.
_FRAME_FOLDERS = ("images", "skeletons", "point cloud", "pointcloud", "point_cloud")


def without_frame_folders(subfolders: list[str]) -> list[str]:
    if {VIDEOS, ANNOTATIONS}.issubset(subfolders):
        return [name for name in subfolders if name.casefold() not in _FRAME_FOLDERS]
    return subfolders


def is_clad_video(video: Path) -> bool:
    return video.parent.name == VIDEOS and (video.parent.parent / ANNOTATIONS).is_dir()


def annotation_files(video: Path) -> dict[str, Path]:
    """The dataset's own files by annotator, who is called like the file."""
    if not is_clad_video(video):
        return {}
    folder = video.parent.parent / ANNOTATIONS / video.stem
    files = sorted(folder.glob("annot*"))
    return {file.stem: file for file in files if file.suffix.lower() in (".txt", ".csv")}


def is_clad(rows: Iterable[Row]) -> bool:
    fitting = [_fits(row) for row in rows]
    return bool(fitting) and sum(fitting) >= len(fitting) / 2


def read_clad(path: Path, rows: list[Row], rec: Recording, options: Options) -> Imported:
    """Frames count from 1, as CLAD's images do. A comma in a label need not be quoted."""
    rate, spans, unread = options.fps or rec.rate, [], []
    for row in rows:
        if _fits(row):
            start = text.whole_number_in(row, len(row) - 2, path) - 1
            stop = text.whole_number_in(row, len(row) - 1, path) - 1
            spans.append(Span(start / rate, stop / rate, ", ".join(row[1:-2]), row[0], f"line {row.line}"))
        else:
            unread.append(str(row.line))
    if not options.fps:
        spans = timed_by_frames(spans, rec)
    clock = Clock(options.offset or 0)
    if options.fps and options.offset is None:
        clock = unnamed_video_clock(rec)  # Frames at a rate of their own are a video's.
    imported = place(spans, rec, clock)
    if unread:
        imported.notes.append(f"Left out, not being subject, label, start and end: line {', '.join(unread)}.")
    if rec.marker_names and not options.fps:
        imported.notes.append(
            f"Frames were read as samples at {rec.rate:g} Hz; give the fps if they are a video's."
        )
    return imported


def with_own_file(rec: Recording, annotator: str) -> Recording:
    """The recording with an annotator's file in the dataset, if there is one. That file is never written."""
    assert rec.path
    file = annotation_files(rec.path).get(annotator)
    if file is None:
        return rec
    imported = read_clad(file, text.read_rows(file), rec, Options())
    for tier in imported.tiers:
        rec = rec.with_tier(replace(tier, annotator=annotator))
    return replace(rec, notes=(*rec.notes, *(f"{file.name}: {note}" for note in imported.notes)))


def write_clad(rec: Recording, path: Path) -> list[str]:
    """Returns what the format could not hold."""
    tiers = exported_tiers(rec)
    items = sorted(item for tier in tiers for item in as_intervals(tier))
    if not items:
        raise FileError(path, f"was not written: {rec.name} has no intervals")
    frames = frames_of((edge for item in items for edge in (item.start, item.stop)), rec)
    first, *rest = ((i.subject, i.label, frames[i.start] + 1, frames[i.stop] + 1) for i in items)
    text.write_csv(path, first, rest)  # type: ignore[arg-type]  # the format has no header
    notes = lone_cut_notes(tiers) + mark_notes(tiers)
    if len(tiers) > 1:
        notes.append(f"CLAD has no tiers, so the {len(tiers)} were written as one.")
    if any(isinstance(tier, EventTier) for tier in tiers):
        notes.append("CLAD has no events; each became an activity of one frame.")
    if rec.marker_names:
        notes.append(f"The frames are samples at {rec.rate:g} Hz.")
    return notes


def _fits(row: Row) -> bool:
    """Whether it ends in two numbers. A third before them is a label only in a row of just four cells."""
    if len(row) < 4 or any(text.parse_number(cell) is None for cell in row[-2:]):
        return False
    return len(row) == 4 or text.parse_time(row[-3]) is None
