"""The window's background loader. No method blocks its caller."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.video.reader import Video

Size = tuple[int, int]


class VideoInfo(NamedTuple):
    times: np.ndarray
    size: Size
    note: str = ""
    error: str = ""


class Picture(NamedTuple):
    frame: int
    pixels: np.ndarray | None
    error: str = ""
    reduced: bool = False


class FrameLoader:
    def __init__(self, paths: Sequence[Path], on_change: Callable[[], None], budget: int = 512 << 20) -> None:
        self.infos: list[VideoInfo | None] = [None] * len(paths)
        self.preparation: float | None = None
        self._on_change, self._closed, self._tone = on_change, False, (1.0, 1.0)
        self._wanted: list = [(None, None)] * len(paths)
        self._pictures: list[Picture | None] = [None] * len(paths)
        self._changed = threading.Condition()
        self._threads = [threading.Thread(target=self._run, args=a, daemon=True) for a in enumerate(paths)]
        for thread in self._threads:
            thread.start()

    def _run(self, camera: int, path: Path) -> None:
        try:
            video = Video(Path(path))
        except FileError as error:
            self.infos[camera] = VideoInfo(np.zeros(0), (0, 0), error=error.cause)
            self._on_change()
            return
        self.infos[camera] = VideoInfo(video.times, video.size)
        self._on_change()
        done = None
        with video:
            while True:
                with self._changed:
                    while not self._closed and done == (self._wanted[camera], self._tone):
                        self._changed.wait()
                    if self._closed:
                        return
                    done = (frame, size), (gain, gamma) = self._wanted[camera], self._tone
                if frame is not None and size is not None:
                    rgb = next(video.frames(frame, size=min(size, video.size)))
                    rgb = (255 * np.clip(gain * np.arange(256) / 255, 0, 1) ** (1 / gamma)).astype("u1")[rgb]
                    pixels = np.dstack([rgb[..., ::-1], np.full(rgb.shape[:2], 255, "u1")])
                    self._pictures[camera] = Picture(frame, np.ascontiguousarray(pixels))
                    self._on_change()

    def request(
        self,
        frames: Sequence[int | None],
        *,
        sizes: Sequence[Size | None],
        stride: float = 0.0,
        dragging: bool = False,
    ) -> None:
        with self._changed:
            self._wanted = list(zip(frames, sizes, strict=True))
            self._changed.notify_all()

    def picture(self, camera: int, frame: int) -> Picture | None:
        picture = self._pictures[camera]
        return picture if picture and picture.frame == frame else None

    def expect(self, instants: Sequence[Sequence[int | None]]) -> None:
        pass

    def set_tone(self, brightness: float, gamma: float) -> None:
        with self._changed:
            self._tone = brightness, gamma
            self._changed.notify_all()

    def close(self, wait: bool = False) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads if wait else ():
            thread.join()
