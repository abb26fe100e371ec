"""A video that indexes like an array."""

import operator
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import av
import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.model.arrays import Image
from mocaviewer.video.decoder import Decoder, UndecodableFrame
from mocaviewer.video.geometry import Size
from mocaviewer.video.pixels import Converter

_BACKWARD_BYTES = 256 << 20
_BACKWARD_STEP = 5  # a move back by up to this many frames is likely to be followed by another


class Video:
    """Frames count from 0, in the order in which they are shown.

    `times` holds each frame's seconds since the first, `size` the (width, height) as shown and `fps` the
    mean rate. `geometry` relates a tracker's pixels to those shown. `note` is empty unless damage has
    been found.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        decoder = Decoder(path, threads=min(os.cpu_count() or 1, 8))
        self._decoder: Decoder | None = decoder
        self.times = decoder.index.times
        self.fps = decoder.index.fps
        self.geometry = decoder.geometry
        self.size = decoder.geometry.size
        self._shortfall = decoder.index.note
        self._damaged: set[int] = set()
        self._converter = Converter(decoder.geometry)
        self._behind: dict[int, av.VideoFrame] = {}
        self._previous = 0
        self._lock = threading.Lock()  # FFmpeg crashes if two threads share a decoder

    @property
    def note(self) -> str:
        if not self._damaged:
            return self._shortfall
        found = f"Frames that cannot be decoded: {len(self._damaged)}, from frame {min(self._damaged) + 1}."
        return f"{self._shortfall} {found}".strip()

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frame: int) -> Image:
        """(height, width, 3) RGB. Raises `FileError` for a frame that damage has destroyed."""
        if not -len(self) <= operator.index(frame) < len(self):
            raise IndexError(f"{self.path.name} has frames 0 to {len(self) - 1}, not {frame}")
        return self._pixels(int(frame) % len(self), self.size, "rgb24")

    def __iter__(self) -> Iterator[Image]:
        return self.frames()

    def frames(
        self, start: int = 0, stop: int | None = None, size: Size | None = None, gray: bool = False
    ) -> Iterator[Image]:
        """The frames of the slice `start:stop`, scaled to `size`; (height, width) if `gray`.

        To keep in step with `times`, a destroyed frame repeats the one before it, and `note` says so.
        """
        size = size or self.size
        width, height = size
        if min(size) < 1:
            raise InputError(f"frames cannot be scaled to {width}×{height} pixels")
        layout = "rgb24"
        shape: tuple[int, ...] = (height, width, 3)
        if gray:
            layout = "gray"
            shape = (height, width)
        pixels: Image = np.zeros(shape, np.uint8)
        for frame in range(len(self))[start:stop]:
            try:
                pixels = self._pixels(frame, size, layout, in_order=True)
            except UndecodableFrame:
                pixels = pixels.copy()
            yield pixels

    def _pixels(self, frame: int, size: Size, layout: str, *, in_order: bool = False) -> Image:
        with self._lock:
            if self._decoder is None:
                raise FileError(self.path, "has been closed")
            if frame not in self._behind:
                self._behind.clear()
                if 0 < self._previous - frame <= _BACKWARD_STEP:
                    self._keep_frames_up_to(self._decoder, frame)
            alone = abs(frame - self._previous) > _BACKWARD_STEP and not in_order
            self._previous = frame
            try:
                picture = self._behind.get(frame) or self._decoder.decode(frame, alone=alone)
            except UndecodableFrame:
                self._damaged.add(frame)
                raise
            return self._converter.array(picture, size, layout)

    def _keep_frames_up_to(self, decoder: Decoder, last: int) -> None:
        """They have to be decoded on the way anyhow, and stay unconverted until asked for."""
        most = max(_BACKWARD_BYTES // decoder.frame_bytes, 1)
        first = max(decoder.index.stretch(last).start, last + 1 - most)
        for frame in range(first, last + 1):
            with suppress(UndecodableFrame):
                self._behind[frame] = decoder.decode(frame)

    def close(self) -> None:
        with self._lock:
            if self._decoder:
                self._decoder.close()
            self._decoder = None
            self._behind.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return (
            f"<Video {self.path.name}: {len(self)} frames, {self.size[0]}×{self.size[1]}, {self.fps:.4g} fps>"
        )
