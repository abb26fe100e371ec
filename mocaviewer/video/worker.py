"""The thread that owns one camera's decoder and keeps its pictures ready."""

import logging
import time
from collections import deque
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import Interpolation

from mocaviewer.errors import Cancelled, FileError
from mocaviewer.model.arrays import Floats
from mocaviewer.model.revision import file_signature
from mocaviewer.video.background import BackgroundThread, return_freed_memory
from mocaviewer.video.decoder import Decoder, UndecodableFrame
from mocaviewer.video.geometry import Geometry, Size
from mocaviewer.video.pictures import Look, Picture, PictureCache
from mocaviewer.video.pixels import Converter, toned
from mocaviewer.video.planning import Pacer, Wish, plan
from mocaviewer.video.proxy import Proxy, ProxyReader

_REST_SECONDS = 0.15  # a drag that holds still this long gets the full picture
# Playback uses up this share of what was read ahead before it is refilled. A decoder that works on several
# frames in a row finds them in the processor's cache, while eight that take turns push each other out.
_REFILLED_SHARE = 1 / 3


class VideoInfo(NamedTuple):
    """`note` tells of a file that ends early. With an `error` there are no frames."""

    times: Floats
    geometry: Geometry
    note: str = ""
    error: str = ""
    has_sound: bool = False

    @property
    def size(self) -> Size:
        return self.geometry.size


class CameraWorker(BackgroundThread):
    """Others set `wish` and add to `awaited`, then poke. They only read the other attributes.

    While playback is at one of the `stocked` frames, so much is ready ahead that there is no need to poke.
    """

    def __init__(
        self, path: Path, threads: int, on_change: Callable[[], None], on_idle: Callable[[], None]
    ) -> None:
        super().__init__(f"video {path.name}")
        self._path = path
        self._threads = threads
        self.on_change = on_change
        self._on_idle = on_idle
        self.wish = Wish()
        self.awaited: deque[int] = deque(maxlen=16)
        self.info: VideoInfo | None = None
        self.cache = PictureCache()
        self.proxy: Proxy | None = None
        self.busy = True
        self.stocked = range(0)

    def run(self) -> None:
        with suppress(Cancelled):
            while True:
                signature = file_signature(self._path)
                try:
                    self._serve_file()
                except Cancelled:
                    raise
                except Exception as error:
                    if isinstance(error, FileError):
                        cause = error.cause
                    else:
                        cause = f"cannot be decoded: {error}"
                        logging.getLogger(__name__).exception("%s stopped decoding", self._path)
                    # A file that has changed meanwhile is simply opened again.
                    if file_signature(self._path) == signature:
                        self.info = VideoInfo(np.zeros(0), Geometry((0, 0)), error=cause)
                        self.on_change()
                while file_signature(self._path) == signature and self.info and self.info.error:
                    self._rest()
        return_freed_memory()

    def _rest(self) -> None:
        self.busy = False
        self._on_idle()
        self.sleep()
        self.busy = True

    def _serve_file(self) -> None:
        """Until the file changes."""
        decoder = Decoder(self._path, threads=self._threads, progress=self.cancel_if_stopping)
        try:
            index = decoder.index
            if index.long_groups:
                self.proxy = Proxy(self._path, decoder.reader.identity, len(index))
            has_sound = bool(decoder.reader.container.streams.audio)
            self.info = VideoInfo(index.times, decoder.geometry, index.note, has_sound=has_sound)
            self.on_change()
            supply = _Supply(self, decoder)
            served = None
            while not decoder.reader.changed:
                if served is self.wish:
                    self._rest()
                else:
                    served = self.wish
                    supply.serve(served)
        finally:
            self.cache = PictureCache()
            self.proxy = None
            decoder.close()


class _Supply:
    """Fills a worker's cache from one open file."""

    def __init__(self, worker: CameraWorker, decoder: Decoder) -> None:
        self._worker = worker
        self._decoder = decoder
        self._cache = worker.cache
        # Pictures are only ever shrunk here, which averaging does in as little as half the time.
        self._converter = Converter(decoder.geometry, Interpolation.AREA)
        # The proxy's pictures are stored as they are shown.
        self._reduced_converter = Converter(Geometry(decoder.geometry.size))
        self._proxy: ProxyReader | None = None
        if worker.proxy:
            self._proxy = ProxyReader(worker.proxy)
        self._pacer = Pacer(decoder)
        self._before = Wish()
        self._shown: dict[int, av.VideoFrame] = {}  # unconverted, so a new size or tone needs no decoding

    def serve(self, wish: Wish) -> None:
        """Work through the plan for a wish, until it is done or another takes its place."""
        self._worker.cancel_if_stopping()
        self._worker.stocked = range(0)
        self._drop_outdated(wish)
        frame = wish.frame
        index = self._decoder.index
        if frame is None or wish.size is None:
            return
        source = self._decoder.geometry.size
        width, height = (min(max(side, 1), most) for side, most in zip(wish.size, source, strict=True))
        look = Look((width, height), wish.tone)
        if not 0 <= frame < len(index):
            if not self._cache.holds(frame, look):
                self._store(Picture(frame, None, f"has no frame {frame + 1}"), look, ())
            return
        self._cache.touch(frame)
        if wish.dragging and self._served_reduced(wish, frame, look):
            return
        capacity = max(wish.budget // (4 * width * height), 1)
        aim = self._pacer.aim(frame, wish.stride, lambda frame: self._cache.holds(frame, look))
        frames = plan(wish, frame, index, capacity)
        if aim != frame:
            frames = [*plan(wish, aim, index, capacity - 1), frame]
        keep = set(frames)
        for target in frames:
            if not self._cache.holds(target, look) and not self._fetch(wish, target, look, keep):
                return
        if wish.stride > 0 and aim == frame:
            self._worker.stocked = range(frame, frame + round(_REFILLED_SHARE * len(frames)))

    def _drop_outdated(self, wish: Wish) -> None:
        before = self._before
        self._before = wish
        if wish.tone != before.tone:
            self._cache.discard(lambda picture: picture.frame != wish.frame)
        if self._proxy and not wish.dragging:
            self._cache.discard(lambda picture: picture.reduced and picture.frame != wish.frame)
        if wish.budget < before.budget:
            self._cache.shrink(wish.budget, {wish.frame or 0})

    def _served_reduced(self, wish: Wish, frame: int, look: Look) -> bool:
        """Whether the proxy stood in for the frame until the drag moved on."""
        if self._proxy is None:
            return False
        if not self._cache.holds(frame, look, reduced_will_do=True):
            small = self._proxy.read(frame)
            if small is None:
                return False
            pixels = toned(self._reduced_converter.array(small, look.size, "bgra"), look.tone)
            self._store(Picture(frame, pixels, reduced=True), look, {frame})
        # Decoding at once would keep the next position of the drag waiting.
        deadline = time.monotonic() + _REST_SECONDS
        while self._worker.wish is wish and time.monotonic() < deadline:
            self._worker.sleep(deadline - time.monotonic())
        return self._worker.wish is not wish

    def _fetch(self, wish: Wish, target: int, look: Look, keep: Container[int]) -> bool:
        """False if a newer wish came first. The decoder keeps its progress either way."""
        decoded = self._shown.get(target)
        try:
            while decoded is None:
                self._worker.cancel_if_stopping()
                if self._worker.wish is not wish:
                    return False
                decoded = self._pacer.timed_advance(target)
        except UndecodableFrame as error:
            self._store(Picture(target, None, error.cause), look, keep)
            return True
        if target == wish.frame:
            self._shown = {target: decoded}
        pixels = toned(self._converter.array(decoded, look.size, "bgra"), look.tone)
        self._store(Picture(target, pixels), look, keep)
        return True

    def _store(self, picture: Picture, look: Look, keep: Container[int]) -> None:
        self._cache.put(picture, look)
        self._cache.shrink(self._before.budget, keep)
        # Reading ahead would otherwise wake the window for frames that it has not asked for.
        if picture.frame in self._worker.awaited.copy():
            self._worker.on_change()
