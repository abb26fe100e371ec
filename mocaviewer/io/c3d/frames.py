"""Where the frames of a C3D file are, and their values."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.errors import FileError, naming
from mocaviewer.io.c3d.head import (
    BLOCK,
    INTEGER,
    LARGEST_WORD,
    MAX_HEAD_BYTES,
    REAL,
    Head,
    Word,
    padded,
    read_head,
)
from mocaviewer.io.readers.reading import MAX_RATE, MAX_VALUES, check_size
from mocaviewer.model import Floats

_BYTES_AT_ONCE = 2**20


class Layout(NamedTuple):
    """Where the frames are and what each holds. `frames` is how many the file really has room for."""

    start: int
    points: int
    channels: int
    analog_words: int
    scale: float
    rate: float
    first_frame: int
    announced: int
    frames: int = 0

    @property
    def kind(self) -> int:
        if self.scale < 0:
            return REAL
        return INTEGER

    @property
    def frame_bytes(self) -> int:
        return (4 * self.points + self.analog_words) * self.kind

    @property
    def subframes(self) -> int:
        if not self.channels:
            return 0
        return self.analog_words // self.channels


def read_layout(path: Path) -> tuple[Head, Layout]:
    """All but the frames. A file past the limits is refused here."""
    try:
        with path.open("rb") as file:
            head = read_head(file.read(MAX_HEAD_BYTES), path)
        return head, _layout_of(head, path.stat().st_size, path)
    except OSError as error:
        raise naming(error, path) from error


def _layout_of(head: Head, size: int, path: Path) -> Layout:
    """The header decides; the parameters fill in what it lacks or cannot hold."""
    points, analog_words = head.word(Word.POINTS), head.word(Word.ANALOG_WORDS)
    if not points and not analog_words:
        if "ROTATION" in head.groups.values():
            raise FileError(path, "holds no markers, only rotations")
        raise FileError(path, "holds no markers")
    scales = head.reals(Word.SCALE) + head.numbers("POINT:SCALE")
    scale = next((each for each in scales if 0 < abs(each) < 1e9), None)
    start = (head.word(Word.FRAMES_BLOCK) or head.count("POINT:DATA_START") or 0) - 1
    if scale is None or start < 1:
        raise FileError(path, "is damaged: its header does not say where or how its frames are stored")
    counts = (head.count("ANALOG:USED"), analog_words // max(head.word(Word.SUBFRAMES), 1))
    channels = next((n for n in counts if n and analog_words and not analog_words % n), 0)
    rates = head.reals(Word.RATE) + head.numbers("POINT:RATE")
    if channels:
        rates += [rate * channels / analog_words for rate in head.numbers("ANALOG:RATE")]
    rate = next((r for r in rates if 0 < r <= MAX_RATE), 0.0)
    # The shortest decimal that the stored 32-bit rate stands for: 59.94, not 59.939998.
    rate = float(str(np.float32(rate)))
    layout = Layout(start * BLOCK, points, channels, analog_words, scale, rate, first_frame=0, announced=0)

    room = max(size - layout.start, 0) // layout.frame_bytes
    first, announced = _frame_range(head, room)
    if not room:
        raise FileError(path, "is truncated: it ends before its first frame")
    frames = min(announced, room)
    check_size(path, frames, points)
    if frames * analog_words > MAX_VALUES:
        limit = f"the limit is {MAX_VALUES:,}, so split it"
        raise FileError(path, f"has {frames * analog_words:,} analog values; {limit}")
    return layout._replace(first_frame=max(first - 1, 0), announced=announced, frames=frames)


def _frame_range(head: Head, room: int) -> tuple[int, int]:
    """The first frame, from 1, and the number of frames. The header can only count to 65,535."""
    first, last = head.word(Word.FIRST_FRAME), head.word(Word.LAST_FRAME)
    fields = [head.numbers(f"TRIAL:ACTUAL_{end}_FIELD") for end in ("START", "END")]
    if all(len(words) == 2 and np.isfinite(words).all() for words in fields):
        start, end = (int(low) % 2**16 + int(high) % 2**16 * 2**16 for low, high in fields)
        if end > LARGEST_WORD and end >= start:
            return start, end - start + 1
    stated = max(head.count("POINT:LONG_FRAMES") or 0, head.count("POINT:FRAMES") or 0)
    in_header = max(last - first + 1, 0)
    has_overflowed = last in (0, LARGEST_WORD) or last < first
    if has_overflowed:
        if stated > in_header and stated != LARGEST_WORD:
            return first, stated
        return first, room
    if LARGEST_WORD < stated <= room:
        return first, stated
    return first, in_header


def frame_blocks(path: Path, layout: Layout) -> Iterator[tuple[slice, bytes]]:
    """The frames, as many at a time as suit the cache, so that the file is never in memory as a whole."""
    step = _BYTES_AT_ONCE // layout.frame_bytes + 1
    with path.open("rb") as file:
        file.seek(layout.start)
        for start in range(0, layout.frames, step):
            count = min(step, layout.frames - start)
            block = file.read(count * layout.frame_bytes)
            if len(block) < count * layout.frame_bytes:
                raise FileError(path, "became shorter while it was being read")
            yield slice(start, start + count), block


def decode_points(block: bytes, head: Head, layout: Layout) -> Floats:
    """(frames, points, 3) in the file's unit, with NaN for gaps."""
    words = _words(block, head, layout)
    stored = words[:, : 4 * layout.points].reshape(len(words), layout.points, 4)
    points = np.empty((len(words), layout.points, 3))
    for axis in range(3):
        points[..., axis] = stored[..., axis]
    if layout.kind == INTEGER:
        points *= layout.scale
    points[stored[..., 3] < 0] = np.nan
    return points


def decode_analogs(block: bytes, head: Head, layout: Layout) -> Floats:
    """(frames, analog words) as stored; `in_real_units` converts them."""
    return _words(block, head, layout)[:, 4 * layout.points :]


def in_real_units(stored: Floats, head: Head, layout: Layout) -> Floats:
    """(channels, samples) from the (frames, analog words) of the whole file, which are changed in place."""
    samples = stored.reshape(-1, layout.channels)
    offsets = np.array(padded(head.numbers("ANALOG:OFFSET"), layout.channels, 0), dtype=np.float64)
    if _is_unsigned(head):
        offsets %= 2**16
        if layout.kind == INTEGER:
            samples %= 2**16
    general_scale = padded(head.numbers("ANALOG:GEN_SCALE"), 1, 1.0)[0]
    samples -= offsets
    samples *= np.array(padded(head.numbers("ANALOG:SCALE"), layout.channels, 1.0)) * general_scale
    return samples.T


def _words(block: bytes, head: Head, layout: Layout) -> Floats:
    return head.coding.decode(block, layout.kind).reshape(len(block) // layout.frame_bytes, -1)


def _is_unsigned(head: Head) -> bool:
    """Older files do not say so, but give it away by a zero level in the middle of the 16-bit range."""
    stated = head.text("ANALOG:FORMAT").upper()
    if stated:
        return stated == "UNSIGNED"
    return any(abs(offset) > 30_000 for offset in head.numbers("ANALOG:OFFSET"))
