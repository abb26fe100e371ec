"""A video file as a numbered list of compressed packets."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from mocaviewer.errors import FileError

MISSING = np.iinfo(np.int64).min
"""Stands in the packet table for a timestamp or position that the file does not give."""

_ROW = np.dtype(
    [(name, np.int64) for name in ("pts", "dts", "position", "size")]
    + [(name, np.bool_) for name in ("key", "hidden", "corrupt")]
)

Signature = tuple[int, ...]


def file_signature(path: Path) -> Signature:
    """Differs whenever the file has been rewritten or replaced."""
    try:
        status = path.stat()
    except OSError as error:
        raise FileError(path, f"cannot be opened: {error.strerror}") from error
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class PacketReader:
    """Reads the picture stream in file order, from the start or from any keyframe."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._open()

    def _open(self) -> None:
        if not file_signature(self.path)[0]:
            raise FileError(self.path, "is empty")
        try:
            # An absolute path keeps FFmpeg from taking "take:1.mp4" for a network address.
            self.container = av.open(os.fspath(self.path.absolute()), metadata_errors="replace")
        except OSError as error:
            raise FileError(self.path, f"cannot be opened: {error.strerror}") from error
        except av.FFmpegError as error:
            raise FileError(self.path, "is not a video, or its recording was never finished") from error
        stream = self.container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            self.container.close()
            raise FileError(self.path, "holds no video in a known format")
        self.stream = stream

    def _packets(self) -> Iterator[av.Packet]:
        # An unreadable stretch ends the video; the index notices the shortfall.
        with suppress(av.FFmpegError):
            yield from (packet for packet in self.container.demux(self.stream) if packet.size)

    def table(self) -> Iterator[tuple[int, ...]]:
        """A row for each packet of a freshly opened file; `as_table` makes them an array."""
        for p in self._packets():
            numbers = (MISSING if value is None else value for value in (p.pts, p.dts, p.pos))
            yield *numbers, p.size, p.is_keyframe, p.is_discard, p.is_corrupt

    def read_from(self, table: np.ndarray, number: int) -> Iterator[av.Packet]:
        """Packets from that number on. Where a seek lands is checked, never trusted."""
        wanted = table[number]
        field, attribute = ("pts", "pts") if wanted["position"] == MISSING else ("position", "pos")
        for back in (0, 1, 30, 500):
            row = table[max(number - back, 0)]
            stamp = row["dts"] if row["pts"] == MISSING or back else row["pts"]
            if stamp == MISSING:
                continue
            try:
                self.container.seek(int(stamp), stream=self.stream)
            except av.FFmpegError:
                break
            packets = self._packets()
            for packet in packets:
                place = getattr(packet, attribute)
                if place == wanted[field] and packet.size == wanted["size"]:
                    yield packet
                    yield from packets
                    return
                if place is not None and place > wanted[field]:
                    break
        self.close()
        self._open()
        yield from (packet for count, packet in enumerate(self._packets()) if count >= number)

    def close(self) -> None:
        self.container.close()


def as_table(rows: Iterator[tuple[int, ...]]) -> np.ndarray:
    return np.fromiter(rows, _ROW)
