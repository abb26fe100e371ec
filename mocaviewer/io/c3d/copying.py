"""The head and frames of a copy of a C3D file.

All that a person did not change stays byte for byte: force plates, residuals and whatever a maker stores.
"""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.c3d.building import Draft, with_frame_count, with_up_axis
from mocaviewer.io.c3d.encoding import with_numbers, with_texts, with_words
from mocaviewer.io.c3d.event_writing import with_events
from mocaviewer.io.c3d.frames import Layout, frame_blocks, read_layout
from mocaviewer.io.c3d.head import BLOCK, INTEGER, LARGEST_WORD, REAL, Head, Word, padded
from mocaviewer.io.c3d.plates import without_baseline
from mocaviewer.io.c3d.reader import marker_columns, read
from mocaviewer.io.cropping import crop
from mocaviewer.io.readers.reading import blocks, to_recording
from mocaviewer.io.units import MILLIMETRES, to_z_up, unit_of
from mocaviewer.model import Recording


class _Changes(NamedTuple):
    """How a recording differs from its C3D source.

    Attributes
    ----------
    kept
        For each of its markers, which of the source's markers it is.
    filled : (samples, markers)
        Where it has a position and the source has a gap.
    unit, up
        As which the source's values were read.
    """

    kept: list[int]
    filled: np.ndarray
    unit: str
    up: str


def copy_of(rec: Recording, source: Path) -> Draft | None:
    """None unless `rec` is what `source` holds, apart from cropping, removed markers and filled gaps."""
    try:
        head, layout = read_layout(source)
        changes = _changes(rec, source)
    except FileError:
        return None
    if changes is None:
        return None
    markers = marker_columns(head, layout)
    columns = [markers[k] for k in changes.kept]
    points = sorted(set(range(layout.points)).difference(markers).union(columns))
    is_cropped = rec.sample_count < layout.frames
    if (is_cropped or len(points) < layout.points) and head.count("ROTATION:USED"):
        # Rotations lie behind the frames, at a place that fewer frames or markers would change.
        return None

    head = with_events(head, rec, layout.rate or rec.rate, cropped=is_cropped)
    frames_block = layout.start // BLOCK + 1
    if is_cropped:
        head, layout = _cropped(head, layout, rec)
    head = _with_corrections(_repaired(head, layout), layout, rec, changes)
    if len(points) < layout.points or not head.texts("POINT:LABELS"):
        head = _with_points(head, layout, points, dict(zip(columns, rec.marker_names, strict=True)))
    frames = _frames(rec, source, head, layout, changes, columns, points)
    is_whole = not is_cropped and layout.frames == layout.announced and len(points) == layout.points
    if is_whole:
        frames = chain(frames, _behind_frames(source, layout))
    return Draft(head, frames, frames_block, changes.unit, changes.up)


def _cropped(head: Head, layout: Layout, rec: Recording) -> tuple[Head, Layout]:
    """The head for the recording's frames alone, and where in the source those are."""
    skipped = rec.first_frame - layout.first_frame
    baseline_end = max(head.numbers("FORCE_PLATFORM:ZERO")[1:2], default=0)
    if baseline_end and (skipped or baseline_end > rec.sample_count):
        head = without_baseline(head)
    part = layout._replace(
        start=layout.start + skipped * layout.frame_bytes,
        first_frame=rec.first_frame,
        announced=rec.sample_count,
        frames=rec.sample_count,
    )
    return with_frame_count(head, rec.first_frame, rec.sample_count), part


def _changes(rec: Recording, source: Path) -> _Changes | None:
    found = read(source)
    with np.errstate(all="ignore"):
        original = to_recording(found, source, rec.setup)
    first = rec.first_frame - original.first_frame
    if not 0 <= first <= original.sample_count - rec.sample_count:
        return None
    original = crop(original, first, first + rec.sample_count - 1)
    kept = [k for k, name in enumerate(original.marker_names) if name in rec.marker_names]
    same = (
        tuple(original.marker_names[k] for k in kept) == rec.marker_names
        and [each.name for each in original.channels] == [each.name for each in rec.channels]
        and all(
            np.array_equal(old.values, new.values, equal_nan=True)
            for old, new in zip(original.channels, rec.channels, strict=True)
        )
    )
    if not same:
        return None
    filled = np.zeros(rec.positions.shape[:2], dtype=bool)
    for rows in blocks(rec.positions):
        old, new = original.positions[rows].take(kept, axis=1), rec.positions[rows]
        gaps = np.isnan(old)
        if not (gaps | (old == new)).all():
            return None
        filled[rows] = gaps[..., 0] & ~np.isnan(new).any(axis=2)
    return _Changes(kept, filled, unit_of(found.units or "") or "mm", found.up)


def _repaired(head: Head, layout: Layout) -> Head:
    """Other programs cannot open a file whose parameters lack these or contradict its header."""
    if layout.frames < layout.announced or head.count("POINT:FRAMES") != min(layout.frames, LARGEST_WORD):
        head = with_frame_count(head, layout.first_frame, layout.frames)
    basics = {"USED": (layout.points, INTEGER), "SCALE": (layout.scale, REAL), "RATE": (layout.rate, REAL)}
    for name, (value, kind) in basics.items():
        if not np.isclose(head.numbers(f"POINT:{name}")[:1], value).any():
            head = with_numbers(head, f"POINT:{name}", value, kind)
    if "ANALOG:USED" not in head.parameters:
        head = with_numbers(head, "ANALOG:USED", layout.channels, INTEGER)
    offsets = head.parameters.get("ANALOG:OFFSET")
    if offsets and offsets.kind == REAL and not any(head.numbers("ANALOG:OFFSET")):
        head = with_numbers(head, "ANALOG:OFFSET", [0] * layout.channels, INTEGER)
    analog_rate = layout.rate * (layout.subframes or head.word(Word.SUBFRAMES))
    if not np.isclose(head.numbers("ANALOG:RATE")[:1], analog_rate).all():
        head = with_numbers(head, "ANALOG:RATE", analog_rate, REAL)
    return head


def _with_corrections(head: Head, layout: Layout, rec: Recording, changes: _Changes) -> Head:
    """State the rate, unit and axis that the file was read with, so that any program reads it so."""
    if rec.rate != layout.rate:
        head = with_words(head, Word.RATE, rec.rate, REAL)
        head = with_numbers(head, "POINT:RATE", rec.rate, REAL)
        head = with_numbers(
            head, "ANALOG:RATE", rec.rate * (layout.subframes or head.word(Word.SUBFRAMES)), REAL
        )
        for key in ("TRIAL:CAMERA_RATE", "ROTATION:RATE"):
            if layout.rate and (stated := head.numbers(key)):
                head = with_numbers(head, key, stated[0] * rec.rate / layout.rate, REAL)
    if rec.marker_names and unit_of(head.text("POINT:UNITS")) != changes.unit:
        head = with_texts(head, "POINT:UNITS", changes.unit)
    if rec.setup.up:
        head = with_up_axis(head, changes.up)
    return head


def _with_points(head: Head, layout: Layout, points: list[int], names: dict[int, str]) -> Head:
    """List only these of the file's points, the markers among them under these `names`."""
    labels = padded(head.texts("POINT:LABELS"), layout.points, "")
    descriptions = padded(head.texts("POINT:DESCRIPTIONS"), layout.points, "")
    head = with_words(head, Word.POINTS, len(points))
    head = with_numbers(head, "POINT:USED", len(points), INTEGER)
    head = with_texts(head, "POINT:LABELS", [names.get(k, labels[k]) for k in points])
    return with_texts(head, "POINT:DESCRIPTIONS", [descriptions[k] for k in points])


def _frames(
    rec: Recording,
    source: Path,
    head: Head,
    layout: Layout,
    changes: _Changes,
    columns: list[int],
    points: list[int],
) -> Iterator[bytes]:
    """`columns` are the file's points that are the recording's markers; `points` are all that stay."""
    word = f"u{layout.kind}"
    to_file = to_z_up(np.eye(3), changes.up).T / MILLIMETRES[changes.unit]
    for rows, block in frame_blocks(source, layout):
        words = np.frombuffer(block, word).reshape(rows.stop - rows.start, -1)
        stored = words[:, : 4 * layout.points].reshape(len(words), layout.points, 4).copy()
        samples, markers = np.nonzero(changes.filled[rows])
        # The fourth word stays 0, the residual that marks a point as interpolated.
        values = np.zeros((len(samples), 4))
        values[:, :3] = rec.positions[rows][samples, markers] @ to_file
        if layout.kind == INTEGER:
            values = np.round(values / layout.scale)
        filled = np.frombuffer(head.coding.encode(values, layout.kind), word).reshape(-1, 4)
        stored[samples, np.array(columns, np.intp)[markers]] = filled
        kept = stored.take(np.array(points, np.intp), axis=1).reshape(len(words), -1)
        yield np.concatenate([kept, words[:, 4 * layout.points :]], axis=1).tobytes()


def _behind_frames(source: Path, layout: Layout) -> Iterator[bytes]:
    with source.open("rb") as file:
        file.seek(layout.start + layout.frames * layout.frame_bytes)
        yield from iter(lambda: file.read(2**20), b"")
