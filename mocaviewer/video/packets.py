"""A video file as a numbered list of compressed packets."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import av
import msgspec
import numpy as np
from av.packet import PacketSideData, packet_sidedata_type_from_literal

from mocaviewer.errors import FileError
from mocaviewer.model.revision import file_signature
from mocaviewer.progress import Progress
from mocaviewer.video import disk_cache

MISSING = np.iinfo(np.int64).min
"""Stands in the packet table for a timestamp or position that the file does not give."""

_ROW = np.dtype(
    [(name, np.int64) for name in ("pts", "dts", "position", "duration", "size")]
    + [(name, np.bool_) for name in ("key", "discard", "corrupt")]
)
# Beyond either, listing the packets takes long enough to be worth keeping on disk.
_MANY_PACKETS, _MANY_BYTES = 5000, 100 << 20


# Before PyAV 19, which needs Python 3.12, a title that is not UTF-8 is an error unless waived.
_ANY_METADATA: dict[str, Any] = {}
if int(av.__version__.split(".")[0]) < 19:
    _ANY_METADATA["metadata_errors"] = "replace"


def open_stream(path: Path, **how: Any) -> tuple[av.container.InputContainer, av.VideoStream]:
    """A video's container, for the caller to close, and its pictures."""
    try:
        # An absolute path keeps FFmpeg from taking "take:1.mp4" for a network address.
        container = av.open(os.fspath(path.absolute()), **_ANY_METADATA, **how)
    except OSError as error:
        raise FileError(path, f"cannot be opened: {error.strerror}") from error
    except av.FFmpegError as error:
        raise FileError(path, "is not a video, or is damaged or unfinished") from error
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
        container.close()
        raise FileError(path, "holds no video in a known format")
    return container, stream


def stated_seconds(path: Path) -> float | None:
    """How long a video says that it lasts, without reading its packets; None if it does not say."""
    return _stated_seconds(path, file_signature(path))


@lru_cache(maxsize=1024)
def _stated_seconds(path: Path, signature: tuple[int, ...]) -> float | None:
    container, stream = open_stream(path)
    with container:
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if container.duration:
            return container.duration / av.time_base
    return None


class PacketReader:
    """Reads the picture stream in file order, from any keyframe. `table` has a row for each packet."""

    def __init__(self, path: Path, threads: int, progress: Progress) -> None:
        self.path = path
        self._absolute = path.absolute()
        self._threads = threads
        self._signature = file_signature(path)
        self.identity = disk_cache.name_for(path.resolve(), self._signature, av.library_versions)
        self._palettes: dict[int, bytes] = {}  # by the packet from which each holds
        self._open(path)
        try:
            self.table = self._stored_table(progress)
        except BaseException:
            self.close()
            raise

    def _open(self, path: Path) -> None:
        self.container, self.stream = open_stream(path)
        self.codec = self.stream.codec_context
        self.codec.thread_type = "AUTO"
        self.codec.thread_count = self._threads

    @property
    def changed(self) -> bool:
        return file_signature(self._absolute) != self._signature

    def _packets(self) -> Iterator[av.Packet]:
        # An unreadable stretch ends the video; the index notices the shortfall. PyAV raises
        # IndexError when damage makes a new stream appear.
        with suppress(av.FFmpegError, IndexError):
            yield from (packet for packet in self.container.demux(self.stream) if packet.size)

    def _rows(self, progress: Progress) -> Iterator[tuple[int, ...]]:
        size = self.container.size or 1
        for number, packet in enumerate(self._packets()):
            if packet.has_sidedata("palette"):
                self._note_palette(number, bytes(packet.get_sidedata("palette")))
            progress((packet.pos or 0) / size)
            places = (MISSING if value is None else value for value in (packet.pts, packet.dts, packet.pos))
            flags = packet.is_keyframe, packet.is_discard, packet.is_corrupt
            yield *places, packet.duration or 0, packet.size, *flags

    def _note_palette(self, number: int, palette: bytes) -> None:
        if palette != next(reversed(self._palettes.values()), None):
            self._palettes[number] = palette

    def _stored_table(self, progress: Progress) -> np.ndarray:
        name = f"{self.identity}.packets"
        stored, palettes = disk_cache.read(name, 0), disk_cache.read(name, 1)
        if stored and palettes:
            self._palettes = msgspec.msgpack.decode(palettes)
            return np.frombuffer(stored, _ROW)
        table = np.fromiter(self._rows(progress), _ROW)
        if len(table) > _MANY_PACKETS or table["size"].sum() > _MANY_BYTES:
            disk_cache.write(name, [table.tobytes(), msgspec.msgpack.encode(self._palettes)])
            disk_cache.trim()
        return table

    def read_from(self, first: int) -> Iterator[av.Packet]:
        """Packets from that one on, each with its number in place of its timestamps.

        The decoder hands the number on to the picture, which identifies it whatever the file claims.
        """
        if self.changed:
            raise FileError(self.path, "has changed since it was opened")
        sizes = self.table["size"]
        for number, packet in zip(range(first, len(sizes)), self._seek(first), strict=False):
            if packet.size != sizes[number]:
                return
            packet.pts = packet.dts = number
            if self._palettes:
                self._attach_palette(packet, number)
            yield packet

    def decode(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        return self.codec.decode(packet)

    def _attach_palette(self, packet: av.Packet, number: int) -> None:
        """Containers hand a palette over only once, so a decoder that starts later would miss it."""
        start = max((start for start in self._palettes if start <= number), default=min(self._palettes))
        palette = self._palettes[start]
        side_data = PacketSideData(packet_sidedata_type_from_literal("palette"), len(palette))  # type: ignore[call-arg]
        side_data.update(palette)
        packet.set_sidedata(side_data)

    def _seek(self, number: int) -> Iterator[av.Packet]:
        """Containers seek by different clocks, some only roughly, so the landing place is checked."""
        wanted = self.table[number]
        # The table's column, and the packet's attribute, by which the wanted packet is known.
        column, attribute = "position", "pos"
        if wanted["position"] == MISSING:
            column, attribute = "pts", "pts"
        for back in (0, 1, 30, 500):
            row = self.table[max(number - back, 0)]
            stamp = row["pts"]
            if back or stamp == MISSING:
                stamp = row["dts"]
            if stamp == MISSING:
                continue
            try:
                self.container.seek(int(stamp), stream=self.stream)
            except av.FFmpegError:
                continue
            packets = self._packets()
            for packet in packets:
                place = getattr(packet, attribute)
                if place == wanted[column] and packet.size == wanted["size"]:
                    yield packet
                    yield from packets
                    return
                if place is not None and place > wanted[column]:
                    break
        self.close()
        self._open(self._absolute)
        yield from islice(self._packets(), number, None)

    def declared_seconds(self) -> float:
        """How long the header says that the pictures last; 0 if it does not say."""
        stream, container = self.stream, self.container
        tick = float(stream.time_base or 0)
        if container.format.name == "avi":
            # FFmpeg shortens the duration of a truncated AVI, but not its count of ticks.
            return (stream.frames - max(int(self.table["dts"][0]), 0)) * tick
        if "matroska" not in container.format.name:
            return (stream.duration or 0) * tick
        end = 0.0
        # The container lasts as long as its longest stream, which may be the sound.
        if len(container.streams) == 1:
            end = (container.duration or 0) / av.time_base
        with suppress(KeyError, ValueError):
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            end = 3600 * hours + 60 * minutes + seconds
        return end - (stream.start_time or 0) * tick

    def close(self) -> None:
        self.container.close()
