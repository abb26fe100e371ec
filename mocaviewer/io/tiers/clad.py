"""CLAD: `Videos/vid_1.mp4` with `Annotations/vid_1/annot3.txt`, rows of subject, label and frames."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers.placing import Imported, Options, Span, place
from mocaviewer.model import Recording
from mocaviewer.model.tiers import as_intervals, filled_tiers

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
    folder = video.parent.parent / ANNOTATIONS / video.stem
    files = sorted(folder.glob("annot*")) if is_clad_video(video) else ()
    return {file.stem: file for file in files if file.suffix.lower() in (".txt", ".csv")}


def is_clad(rows: Iterable[Row]) -> bool:
    fitting = [_fits(row) for row in rows]
    return 2 * sum(fitting) >= len(fitting) > 0


def read_clad(path: Path, rows: list[Row], rec: Recording, options: Options) -> Imported:
    """Frames count from 1, as CLAD's images do. A comma in a label need not be quoted."""
    rate, spans, unread = options.fps or rec.rate, [], []
    for row in rows:
        if _fits(row):
            start, stop = ((text.whole_number_in(row, len(row) - k, path) - 1) / rate for k in (2, 1))
            spans.append(Span(start, stop, ", ".join(row[1:-2]), row[0], f"line {row.line}"))
        else:
            unread.append(str(row.line))
    imported = place(spans, rec, options.offset or 0)
    if unread:
        imported.notes.append(f"Left out, not being subject, label, start and end: line {', '.join(unread)}.")
    if rec.marker_names and not options.fps:
        imported.notes.append(
            f"Frames were read as samples at {rec.rate:g} Hz; give the fps if they are a video's."
        )
    return imported


def with_own_file(rec: Recording, annotator: str) -> Recording:
    """The recording with an annotator's file in the dataset, if there is one. That file is never written."""
    file = annotation_files(rec.path).get(annotator) if rec.path else None
    if file is None:
        return rec
    imported = read_clad(file, text.read_rows(file), rec, Options())
    for tier in imported.tiers:
        rec = rec.with_tier(replace(tier, annotator=annotator))
    return replace(rec, notes=(*rec.notes, *(f"{file.name}: {note}" for note in imported.notes)))


def write_clad(rec: Recording, path: Path) -> list[str]:
    """Returns what the format could not hold."""
    tiers = filled_tiers(rec.annotation)
    items = sorted(item for tier in tiers for item in as_intervals(tier))
    if not items:
        raise FileError(path, f"was not written: {rec.name} has no intervals")
    first, *rest = ((item.subject, item.label, item.start + 1, item.stop + 1) for item in items)
    text.write_csv(path, first, rest)  # type: ignore[arg-type]  # the format has no header
    notes = [f"CLAD has no tiers, so the {len(tiers)} were written as one."] * (len(tiers) > 1)
    if any(tier.items for tier in rec.annotation.event_tiers):
        notes.append("CLAD has no events; each became an activity of one frame.")
    return notes + [f"The frames are samples at {rec.rate:g} Hz."] * bool(rec.marker_names)


def _fits(row: Row) -> bool:
    numbers = [text.parse_number(cell) is not None for cell in row[-3:]]
    return len(row) >= 4 and numbers[1:] == [True, True] and not (numbers[0] and len(row) > 4)
