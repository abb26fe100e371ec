"""Which frames a camera should have ready, most urgent first."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import av

from mocaviewer.video.decoder import Decoder
from mocaviewer.video.geometry import Size
from mocaviewer.video.index import FrameIndex
from mocaviewer.video.pixels import NEUTRAL, Tone

_AHEAD_SECONDS = 0.5
_MISSES = 3  # frames missed in a row before playback counts as having outrun the decoder
_SAFETY = 1.3  # decoding is allowed this many times as long as it has lately taken
_STEP = 5  # a move of up to this many frames is stepping rather than jumping


class Wish(NamedTuple):
    """What the window wants of one camera. `move` is the last change of `frame`, `budget` in bytes."""

    frame: int | None = None
    size: Size | None = None
    tone: Tone = NEUTRAL
    stride: float = 0.0
    dragging: bool = False
    move: int = 0
    expected: tuple[int, ...] = ()
    budget: int = 0


def plan(wish: Wish, frame: int, index: FrameIndex, capacity: int) -> list[int]:
    """At most `capacity` frames, `frame` among them, in the order in which to decode them."""
    ahead = math.ceil(_AHEAD_SECONDS * index.fps * max(abs(wish.stride), 1))
    if index.unsettled:
        ahead += round(index.group_length)  # learning a group's order holds decoding up for that long
    forward = range(frame, min(frame + 1 + ahead, len(index)))
    if wish.stride > 0:
        return list(forward[:capacity])
    if wish.stride < 0:
        return list(_backward(frame, ahead, index, capacity))

    # Stepping gets most of the room; what is left stays for the places the user may jump to.
    room = max(capacity // 3, 1)
    if abs(wish.move) <= _STEP:
        room = max(capacity * 3 // 4, 1)
    forward = forward[: max(room // 2, 1)]
    backward = _backward(frame, ahead, index, room)
    margin = 0
    if index.long_groups:
        margin = 2  # a nudge after the jump would cost a whole seek
    jumps = []
    if not wish.dragging:
        jumps = [range(target - margin, target + margin + 1) for target in wish.expected[:capacity]]

    if -_STEP <= wish.move < 0:
        order = chain(backward, forward[:3], *jumps)
    elif 0 < wish.move <= _STEP:
        order = chain(forward, *jumps)
    elif wish.dragging:
        order = chain([frame])
    else:
        order = chain(forward[: 1 + margin], *jumps[:2], backward, forward, *jumps[2:])
    existing = (each for each in dict.fromkeys(order) if 0 <= each < len(index))
    return list(islice(existing, capacity))


def _backward(frame: int, count: int, index: FrameIndex, capacity: int) -> Iterator[int]:
    """Frames from `frame` back by `count` or more, in blocks that each run forwards.

    Block edges do not move with the playhead, or each step would decode from the keyframe again.
    """
    last = frame
    longest = max(capacity // 2, 1)
    while last >= 0:
        stretch = index.stretch(last)
        length = math.ceil(len(stretch) / math.ceil(len(stretch) / longest))
        first = last - (last - stretch.start) % length
        if frame - first >= capacity:
            return
        yield from range(first, last + 1)
        # The next block is begun a whole block early, since reaching it may take that long.
        if last < frame and frame - first >= count:
            return
        last = first - 1


class Pacer:
    """Aims ahead of a playhead that has outrun the decoder, where chasing it would show nothing at all."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._packet_seconds = 0.002
        self._frame = self._aim = self._misses = 0

    def timed_advance(self, target: int) -> av.VideoFrame | None:
        start = time.perf_counter()
        picture = self._decoder.advance(target)
        self._packet_seconds += 0.05 * (time.perf_counter() - start - self._packet_seconds)
        return picture

    def aim(self, frame: int, stride: float, is_ready: Callable[[int], bool]) -> int:
        """The nearest frame that can be decoded before the playhead gets there."""
        before = self._frame
        self._frame = frame
        if stride <= 0 or frame < before or is_ready(frame):
            self._aim = self._misses = 0
        elif frame > before and is_ready(before):
            self._misses = 0
        elif frame > before:
            self._misses += 1
        if self._misses >= _MISSES and self._aim <= frame:
            self._aim = self._first_in_time(frame, stride)
        return max(self._aim, frame)

    def _first_in_time(self, frame: int, stride: float) -> int:
        """It tries the next keyframe, and frames ever further ahead. If none will do, it is the keyframe."""
        index = self._decoder.index
        next_key = index.stretch(frame).stop
        candidates = [next_key, *(frame + 2**power for power in range(9))]
        for candidate in sorted(candidates):
            if candidate >= len(index):
                break
            decoding_seconds = _SAFETY * self._decoder.packets_to(candidate) * self._packet_seconds
            playing_seconds = (candidate - frame) / (index.fps * stride)
            if decoding_seconds <= playing_seconds:
                return candidate
        return min(next_key, len(index) - 1)
