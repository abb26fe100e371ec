"""The head and frames of a new C3D file, made from a recording."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mocaviewer.io.c3d.encoding import TooLarge, with_numbers, with_texts, with_words
from mocaviewer.io.c3d.event_writing import with_events
from mocaviewer.io.c3d.head import BLOCK, INTEGER, LARGEST_WORD, LONG_LABELS, REAL, Coding, Head, Word
from mocaviewer.io.c3d.plates import with_plates
from mocaviewer.model import Floats, Recording, Signal

_WORDS_AT_ONCE = 2**18


class Draft(NamedTuple):
    """A file to write. Its frames are made as they are needed.

    Attributes
    ----------
    frames_block
        Where `head` says that the frames start, from 1; 0 if it does not say yet.
    unit, up
        Of the positions in the frames.
    """

    head: Head
    frames: Iterator[bytes]
    frames_block: int = 0
    unit: str = "mm"
    up: str = "z"


def new_file(rec: Recording) -> Draft:
    """Floating-point frames in millimetres with Z up, and an analog channel per component of a channel."""
    channels = [channel for channel in rec.channels if len(channel.values)]
    # C3D has one analog rate, a multiple of the markers'.
    subframes = max((math.ceil(channel.rate / rec.rate - 1e-6) for channel in channels), default=1)
    analogs = [(label, channel.unit) for channel in channels for label in _analog_labels(channel)]
    markers, analog_words = len(rec.marker_names), len(analogs) * subframes
    if analog_words > LARGEST_WORD:
        raise TooLarge("C3D holds at most 65,535 analog samples per frame")

    head = Head(bytes(BLOCK), Coding())
    head = with_words(head, Word.POINTS, markers)
    head = with_words(head, Word.ANALOG_WORDS, analog_words)
    # A negative scale means floating point.
    head = with_words(head, Word.SCALE, -1, REAL)
    head = with_words(head, Word.SUBFRAMES, subframes)
    head = with_words(head, Word.RATE, rec.rate, REAL)
    head = with_words(head, Word.LABEL_KEY, LONG_LABELS)
    head = with_numbers(head, "POINT:USED", markers, INTEGER)
    head = with_numbers(head, "POINT:SCALE", -1, REAL)
    head = with_numbers(head, "POINT:RATE", rec.rate, REAL)
    head = with_texts(head, "POINT:LABELS", rec.marker_names)
    head = with_texts(head, "POINT:DESCRIPTIONS", [""] * markers)
    head = with_up_axis(with_texts(head, "POINT:UNITS", "mm"), "z")
    if rec.movie_delays:
        head = with_texts(head, "POINT:MOVIE_ID", [camera for camera, _ in rec.movie_delays])
        head = with_numbers(head, "POINT:MOVIE_DELAY", [delay for _, delay in rec.movie_delays], REAL)
    head = with_numbers(head, "ANALOG:USED", len(analogs), INTEGER)
    head = with_numbers(head, "ANALOG:RATE", rec.rate * subframes, REAL)
    head = with_numbers(head, "ANALOG:GEN_SCALE", 1, REAL)
    head = with_numbers(head, "ANALOG:SCALE", [1] * len(analogs), REAL)
    head = with_numbers(head, "ANALOG:OFFSET", [0] * len(analogs), INTEGER)
    head = with_texts(head, "ANALOG:LABELS", [label for label, _ in analogs])
    head = with_texts(head, "ANALOG:DESCRIPTIONS", [""] * len(analogs))
    head = with_texts(head, "ANALOG:UNITS", [unit for _, unit in analogs])
    head = with_plates(head, rec.force_plates)
    head = with_events(with_frame_count(head, rec.first_frame, rec.sample_count), rec, rec.rate)
    return Draft(head, _frames(rec, channels, subframes, 4 * markers + analog_words))


def with_up_axis(head: Head, up: str) -> Head:
    across = "+X"
    if up.endswith("x"):
        across = "+Y"
    head = with_texts(head, "POINT:X_SCREEN", across)
    return with_texts(head, "POINT:Y_SCREEN", up.upper().rjust(2, "+"))


def with_frame_count(head: Head, first_frame: int, frames: int) -> Head:
    """State the frames in every place where some program looks for them."""
    first, last = first_frame + 1, first_frame + frames
    if last >= 2**32:
        raise TooLarge(f"C3D cannot count to frame {last:,}")
    in_header = first, last
    if last > LARGEST_WORD:
        # The header keeps at least the number of frames, for the programs that read only it.
        in_header = 1, min(frames, LARGEST_WORD)
    head = with_words(head, Word.FIRST_FRAME, in_header)
    head = with_numbers(head, "POINT:FRAMES", min(frames, LARGEST_WORD), INTEGER)
    head = with_numbers(head, "POINT:LONG_FRAMES", frames, REAL)
    head = with_numbers(head, "TRIAL:ACTUAL_START_FIELD", divmod(first, 2**16)[::-1], INTEGER)
    return with_numbers(head, "TRIAL:ACTUAL_END_FIELD", divmod(last, 2**16)[::-1], INTEGER)


def _analog_labels(channel: Signal) -> list[str]:
    if channel.values.ndim == 1:
        return [channel.name]
    return [f"{channel.name} {axis}" for axis in "XYZ"[: channel.values.shape[1]]]


def _frames(rec: Recording, channels: list[Signal], subframes: int, frame_words: int) -> Iterator[bytes]:
    step = _WORDS_AT_ONCE // max(frame_words, 1) + 1
    for start in range(0, rec.sample_count, step):
        positions = rec.positions[start : start + step]
        points = np.zeros((*positions.shape[:2], 4), np.float32)
        points[..., :3] = positions
        points[np.isnan(positions).any(axis=2)] = (0, 0, 0, -1)
        words = [points.reshape(len(points), -1)]
        if channels:
            seconds = np.arange(start * subframes, (start + len(points)) * subframes) / (rec.rate * subframes)
            analogs = np.column_stack([_values_at(channel, seconds) for channel in channels])
            words.append(analogs.reshape(len(points), -1))
        yield Coding().encode(np.concatenate(words, axis=1), REAL)


def _values_at(channel: Signal, seconds: Floats) -> Floats:
    """A slower channel repeats its samples. One that ends early is missing from there on."""
    rows = (seconds * channel.rate + 1e-6).astype(np.intp)
    values = channel.values.take(rows, axis=0, mode="clip").astype(np.float32)
    values[rows >= len(channel.values)] = np.nan
    return values
