"""The window's background loader."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mocaviewer.errors import InputError
from mocaviewer.video.geometry import Size
from mocaviewer.video.pictures import Picture
from mocaviewer.video.planning import Wish
from mocaviewer.video.proxy import Preparer, Proxy
from mocaviewer.video.worker import CameraWorker, VideoInfo

__all__ = ["FrameLoader", "Picture", "VideoInfo"]

# Finished pictures get this much of the budget at least and at most; between, what the decoders leave.
_LEAST_SHARE, _MOST_SHARE = 0.15, 0.7
# Bytes a pixel for a decoder's own frames: measured on long-GOP H.264, and five frames otherwise.
_LONG_GOP_BYTES, _SHORT_GOP_BYTES = 23, 8


class FrameLoader:
    """Decodes each camera on a thread of its own. Call it from one thread; nothing here blocks.

    `on_change` is called from the other threads when `infos` or `preparation` has changed, or when a
    frame that was lately given to `request` or `picture` has a new picture. `budget` is in bytes.
    """

    def __init__(self, paths: Sequence[Path], on_change: Callable[[], None], budget: int = 512 << 20) -> None:
        self._on_change: Callable[[], None] | None = on_change
        self._budget = budget
        self._playing = False
        self._preparer = Preparer(self._proxies, self._is_calm, self._announce)
        threads = min(max((os.cpu_count() or 1) // max(len(paths), 1), 1), 4)
        self._workers = [CameraWorker(Path(p), threads, self._announce, self._preparer.poke) for p in paths]
        for thread in (*self._workers, self._preparer):
            thread.start()

    def _announce(self) -> None:
        # Another thread may close the loader at any moment.
        on_change = self._on_change
        if on_change:
            on_change()

    def _proxies(self) -> list[tuple[Proxy, int]]:
        """Those that are wanted, each with its playhead."""
        pairs = [(worker.proxy, worker.wish.frame or 0) for worker in self._workers]
        return [(proxy, playhead) for proxy, playhead in pairs if proxy]

    def _picture_budget(self) -> int:
        left = self._budget
        for worker in self._workers:
            if worker.info is None:
                continue
            width, height = worker.info.size
            if worker.proxy:
                left -= width * height * _LONG_GOP_BYTES
            else:
                left -= width * height * _SHORT_GOP_BYTES
        return int(min(max(left, _LEAST_SHARE * self._budget), _MOST_SHARE * self._budget))

    def _is_calm(self) -> bool:
        return not self._playing and not any(worker.busy for worker in self._workers)

    @property
    def infos(self) -> list[VideoInfo | None]:
        """None while a video is being opened. A file that changes gets a new `VideoInfo`."""
        return [worker.info for worker in self._workers]

    @property
    def preparation(self) -> float | None:
        """The fraction done of preparing videos for scrubbing, or None if there is nothing to do."""
        return self._preparer.fraction

    @property
    def nbytes(self) -> int:
        """The memory that finished pictures take."""
        return sum(worker.cache.nbytes for worker in self._workers)

    @staticmethod
    def _update(worker: CameraWorker, **changes: Any) -> None:
        before = worker.wish
        wish = before._replace(**changes)
        if wish != before:
            worker.wish = wish
        only_played_on = wish._replace(frame=before.frame, move=before.move) == before
        if not (only_played_on and wish.frame in worker.stocked):
            worker.poke()

    def request(
        self,
        frames: Sequence[int | None],
        *,
        sizes: Sequence[Size | None],
        stride: float = 0.0,
        dragging: bool = False,
    ) -> None:
        """Say what is wanted now, in place of every earlier request.

        `sizes` are the device pixels that each whole picture is shown at, None for a hidden pane.
        `stride` is the playback velocity: 0 paused, negative in reverse, 2 at double speed.
        """
        self._playing = stride != 0
        in_sight = sum(size is not None for size in sizes)
        share = self._picture_budget() // max(in_sight, 1)
        for worker, frame, size in zip(self._workers, frames, sizes, strict=True):
            if frame is not None:
                frame = int(frame)
                worker.awaited.append(frame)
            budget = 0
            if size:
                size = round(size[0]), round(size[1])
                budget = share
            move = _move_to(frame, worker.wish)
            self._update(
                worker, frame=frame, size=size, stride=stride, dragging=dragging, move=move, budget=budget
            )

    def picture(self, camera: int, frame: int) -> Picture | None:
        """Exactly that frame, or None if it is not ready. Its size and tone may lag behind a change."""
        worker = self._workers[camera]
        if frame not in worker.awaited:
            worker.awaited.append(frame)
        return worker.cache.get(frame)

    def expect(self, instants: Sequence[Sequence[int | None]]) -> None:
        """Name each camera's frame at the places the user may jump to next, most likely first."""
        for camera, worker in enumerate(self._workers):
            frames = (instant[camera] for instant in instants)
            self._update(worker, expected=tuple(int(frame) for frame in frames if frame is not None))

    def set_tone(self, brightness: float, gamma: float) -> None:
        """`brightness` is a gain, and a `gamma` above 1 lifts the shadows. 1 and 1 change nothing."""
        if not (brightness >= 0 and gamma > 0):
            raise InputError(f"brightness and gamma must be positive, not {brightness} and {gamma}")
        for worker in self._workers:
            self._update(worker, tone=(brightness, gamma))

    def close(self, wait: bool = False) -> None:
        """The threads release their files within one packet's decoding; `wait` waits for that."""
        self._on_change = None
        threads = (*self._workers, self._preparer)
        for thread in threads:
            thread.stop()
        if wait:
            for thread in threads:
                thread.join()


def _move_to(frame: int | None, before: Wish) -> int:
    """The last change of frame, once `frame` is wanted."""
    if frame == before.frame:
        return before.move
    if frame is None or before.frame is None:
        return 0
    return frame - before.frame
