"""A video that indexes like an array."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av
import numpy as np

from mocaviewer.video.packets import PacketReader, as_table


class Video:
    def __init__(self, path: Path) -> None:
        self.path, self.note = path, ""
        self._reader = PacketReader(path)
        stream = self._reader.stream
        self._stamps = np.sort(as_table(self._reader.table())["pts"])
        self.times = (self._stamps - self._stamps[0]) * float(stream.time_base)
        self.size, self.fps = (stream.width, stream.height), float(stream.average_rate)
        self._next, self._run = -1, iter(())

    def __len__(self) -> int:
        return len(self.times)

    def _frame(self, number: int) -> av.VideoFrame:
        if not 0 <= number - self._next < 12 or self._next < 0:
            self._reader.container.seek(int(self._stamps[number]), stream=self._reader.stream)
            self._run = self._reader.container.decode(self._reader.stream)
        self._next = number + 1
        return next(frame for frame in self._run if frame.pts >= self._stamps[number])

    def __getitem__(self, number: int) -> np.ndarray:
        return self._frame(range(len(self))[number]).to_ndarray(format="rgb24")

    def frames(
        self, start: int = 0, stop: int | None = None, size: tuple[int, int] | None = None, gray: bool = False
    ) -> Iterator[np.ndarray]:
        width, height = size or self.size
        for number in range(len(self))[start:stop]:
            yield self._frame(number).to_ndarray(
                width=width, height=height, format="gray" if gray else "rgb24"
            )

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
