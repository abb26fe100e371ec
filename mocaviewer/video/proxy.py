"""A small copy of a video in which every frame stands alone, for scrubbing where keyframes are rare.

It is kept in the disk cache as chunks of JPEG pictures, so it serves while incomplete and resumes.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from mocaviewer.errors import Cancelled, FileError
from mocaviewer.video import disk_cache
from mocaviewer.video.background import BackgroundThread
from mocaviewer.video.decoder import Decoder, UndecodableFrame
from mocaviewer.video.pixels import Converter

_CHUNK = 128
_LONG_SIDE = 480
_START_DELAY = 0.5  # seconds left to the window's own start, and to users who are only passing through


class Proxy(NamedTuple):
    path: Path
    identity: str
    frame_count: int

    @property
    def chunks(self) -> range:
        return range(math.ceil(self.frame_count / _CHUNK))

    def entry(self, chunk: int) -> str:
        return f"{self.identity}.{chunk}"


class ProxyReader:
    def __init__(self, proxy: Proxy) -> None:
        self._proxy = proxy
        self._codec = av.CodecContext.create("mjpeg", "r")
        self._codec.thread_count = 1

    def read(self, frame: int) -> av.VideoFrame | None:
        """None for a frame that has not been prepared."""
        jpeg = disk_cache.read(self._proxy.entry(frame // _CHUNK), frame % _CHUNK)
        if not jpeg:
            return None
        return self._codec.decode(av.Packet(jpeg))[0]


class _ProxyEncoder:
    def __init__(self, proxy: Proxy, progress: Callable[[float], None]) -> None:
        self._decoder = decoder = Decoder(proxy.path, threads=1, progress=progress)
        if decoder.reader.identity != proxy.identity:
            decoder.close()
            raise FileError(proxy.path, "has changed since it was opened")
        shown = decoder.geometry.size
        scale = min(_LONG_SIDE / max(shown), 1)
        self._codec = codec = av.CodecContext.create("mjpeg", "w")
        codec.width, codec.height = (max(round(side * scale / 2) * 2, 2) for side in shown)
        codec.pix_fmt = "yuvj420p"
        codec.time_base = Fraction(1)
        codec.thread_count = 1
        codec.options = {"qmin": "4", "qmax": "4"}
        self._converter = Converter(decoder.geometry)
        self._reformatter = VideoReformatter()
        self._count = 0
        self._wait_for_turn = progress

    def jpeg(self, frame: int) -> bytes:
        """Empty for a frame that cannot be decoded."""
        picture = None
        try:
            while picture is None:
                self._wait_for_turn(0)
                picture = self._decoder.advance(frame)
        except UndecodableFrame:
            return b""
        codec = self._codec
        if self._converter.changes(picture):
            rgb = self._converter.array(picture, (codec.width, codec.height), "rgb24")
            picture = av.VideoFrame.from_ndarray(rgb, format="rgb24")
        # JPEG has one colour matrix and range, whatever the source's.
        small = self._reformatter.reformat(
            picture,
            codec.width,
            codec.height,
            "yuvj420p",
            dst_colorspace=Colorspace.ITU601,
            dst_color_range=ColorRange.JPEG,
            threads=1,
        )
        if small is picture:
            small = av.VideoFrame.from_ndarray(picture.to_ndarray(), format="yuvj420p")
        self._count += 1
        small.pts = self._count
        small.time_base = codec.time_base
        small.pict_type = PictureType.NONE
        return bytes(codec.encode(small)[0])

    def close(self) -> None:
        self._decoder.close()


class Preparer(BackgroundThread):
    """Makes the proxies that `wanted` lists, each with its playhead, while `may_work` says so.

    It gives way by pausing, not by a low thread priority: a starved thread that holds Python's
    global lock would stall the window.
    """

    def __init__(
        self,
        wanted: Callable[[], Sequence[tuple[Proxy, int]]],
        may_work: Callable[[], bool],
        on_change: Callable[[], None],
    ) -> None:
        super().__init__("video proxies")
        self._wanted = wanted
        self._may_work = may_work
        self._on_change = on_change
        self._missing: dict[Proxy, set[int]] = {}
        self._encoders: dict[Proxy, _ProxyEncoder] = {}
        self._free = 0

    @property
    def fraction(self) -> float | None:
        proxies = {proxy for proxy, _ in self._wanted()}
        left = sum(len(self._missing.get(proxy, proxy.chunks)) for proxy in proxies)
        if not left:
            return None
        return 1 - left / sum(len(proxy.chunks) for proxy in proxies)

    def run(self) -> None:
        try:
            with suppress(Cancelled):
                while True:
                    if not self._round():
                        self._close_encoders()
                        self.sleep()
        finally:
            self._close_encoders()

    def _close_encoders(self) -> None:
        while self._encoders:
            self._encoders.popitem()[1].close()

    def _wait_for_turn(self, fraction: float) -> None:
        self.cancel_if_stopping()
        while not self._may_work():
            self.sleep()

    def _round(self) -> bool:
        """One chunk of each video, from its playhead on. False when there is nothing left to do."""
        playheads = dict(self._wanted())
        new = playheads.keys() - self._missing.keys()
        if new:
            stored = disk_cache.entries()
            for proxy in new:
                self._missing[proxy] = {chunk for chunk in proxy.chunks if proxy.entry(chunk) not in stored}
            self._on_change()
        unfinished = [proxy for proxy in playheads if self._missing[proxy]]
        if unfinished and not self._encoders:
            self.stopping.wait(_START_DELAY)
        for proxy in unfinished:
            missing = self._missing[proxy]
            here = playheads[proxy] // _CHUNK
            chunk = min((chunk for chunk in missing if chunk >= here), default=min(missing))
            try:
                done = self._prepare(proxy, chunk, keep=tuple(other.identity for other in playheads))
            except (FileError, av.FFmpegError):
                done = False
            if done:
                missing.remove(chunk)
            else:
                # Give this proxy up. Scrubbing still works without it, only slower.
                missing.clear()
            self._on_change()
        return bool(unfinished)

    def _prepare(self, proxy: Proxy, chunk: int, keep: tuple[str, ...]) -> bool:
        if proxy not in self._encoders:
            self._encoders[proxy] = _ProxyEncoder(proxy, self._wait_for_turn)
        frames = range(proxy.frame_count)[chunk * _CHUNK : (chunk + 1) * _CHUNK]
        parts = [self._encoders[proxy].jpeg(frame) for frame in frames]
        size = sum(len(part) + 128 for part in parts)  # with the zip file's own records
        if size > self._free:
            # Claiming a little at a time keeps the limit when several windows share the cache.
            claim = max(size, disk_cache.LIMIT // 100)
            self._free = min(disk_cache.trim(room=claim, keep=keep), claim)
        self._free -= size
        return self._free >= 0 and disk_cache.write(proxy.entry(chunk), parts)
