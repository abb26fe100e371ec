"""A video's sound, decoded a stretch at a time. Position 0 is the instant of the first frame."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from mocaviewer.errors import FileError
from mocaviewer.model.revision import file_signature
from mocaviewer.video.packets import open_stream

Samples = NDArray[np.float32]
"""(samples, channels), with full scale at ±1."""

# Timestamps are rounded, so only a jump of more than this is a gap or an overlap.
_JUMP_SECONDS = 0.02
# A jump of more than this is the file's clock starting anew, as where two recordings were joined.
_RESTART_SECONDS = 600
# Decoders need a run-up, and some containers seek only roughly.
_RUN_UPS_SECONDS = (0.3, 3.0)
_KEPT_SECONDS = 12


def has_sound(path: str | Path) -> bool:
    """Whether a video has sound that can be decoded. One that cannot be opened has none."""
    return _has_sound(Path(path), file_signature(Path(path)))


@lru_cache(maxsize=1024)
def _has_sound(path: Path, signature: tuple[int, ...]) -> bool:
    try:
        container, _ = open_stream(path)
    except FileError:
        return False
    with container:
        return _sound_stream(container) is not None


def _sound_stream(container: av.container.InputContainer) -> av.AudioStream | None:
    # Phones add a spatial track that FFmpeg cannot decode.
    for stream in container.streams.audio:
        if stream.codec_context is not None and stream.codec_context.sample_rate:
            return stream
    return None


class Soundtrack:
    """Belongs to one thread. It keeps the last few seconds that were read, and no more.

    Parameters
    ----------
    path
        The video.
    rate, channels
        What the sound is converted to: samples a second, and 1 or 2.

    Raises
    ------
    FileError
        If the video cannot be opened, or has no sound.
    """

    def __init__(self, path: str | Path, rate: int, channels: int = 1) -> None:
        self.path = Path(path)
        self.rate = rate
        self.channels = channels
        self._container, pictures = open_stream(self.path)
        if _sound_stream(self._container) is None:
            self.close()
            raise FileError(path, "has no sound")
        self.stated_seconds = (self._container.duration or 0) / av.time_base
        self._origin = _first_frame_seconds(self._container, pictures)
        self._kept: dict[int, Samples] = {}
        self._coming: Iterator[Samples] = iter(())
        self._next_second: int | None = None

    def read(self, start: int, count: int) -> Samples:
        """`count` samples from position `start`. Where the file has none, they are silence."""
        first, last = start // self.rate, (start + count - 1) // self.rate
        parts = []
        for second in range(first, last + 1):
            within = start - second * self.rate
            parts.append(self._second(second)[max(within, 0) : within + count])
        return np.concatenate(parts)

    def seconds(self, first: int = 0) -> Iterator[Samples]:
        """One whole second after the other, to the end of the sound."""
        position = first * self.rate
        block = self._silence()
        filled = False
        for start, samples in self._pieces_from(first):
            while start + len(samples) > position:
                if start < position + self.rate:
                    part = samples[max(position - start, 0) : position + self.rate - start]
                    block[max(start - position, 0) :][: len(part)] = part
                    filled = True
                if start + len(samples) < position + self.rate:
                    break
                yield block
                position += self.rate
                block = self._silence()
                filled = False
        if filled:
            yield block

    def close(self) -> None:
        self._container.close()

    def _silence(self) -> Samples:
        return np.zeros((self.rate, self.channels), np.float32)

    def _second(self, second: int) -> Samples:
        if second < 0:
            return self._silence()
        block = self._kept.pop(second, None)
        if block is None:
            if second != self._next_second:
                self._coming = self.seconds(second)
            block = next(self._coming, self._silence())
            self._next_second = second + 1
        self._kept[second] = block
        if len(self._kept) > _KEPT_SECONDS:
            del self._kept[next(iter(self._kept))]
        return block

    def _pieces_from(self, second: int) -> Iterator[tuple[int, Samples]]:
        """Positions and samples, from no later than that second. Seeking is checked by where it lands."""
        for run_up in _RUN_UPS_SECONDS:
            if second <= run_up:
                break
            stream = _sound_stream(self._container)
            assert stream and stream.time_base
            try:
                self._container.seek(int((self._origin + second - run_up) / stream.time_base), stream=stream)
            except av.FFmpegError:
                continue
            pieces = self._pieces()
            piece = next(pieces, None)
            if piece is None and second >= self.stated_seconds:
                return
            if piece is not None and piece[0] <= (second - _RUN_UPS_SECONDS[0] / 3) * self.rate:
                yield piece
                yield from pieces
                return
        # Only a file that was just opened drops the encoder's lead-in as it should.
        self.close()
        self._container, _ = open_stream(self.path)
        yield from self._pieces()

    def _pieces(self) -> Iterator[tuple[int, Samples]]:
        """Converted sound with its positions. After a jump in time or a change of format, it starts anew."""
        layout = {1: "mono", 2: "stereo"}[self.channels]
        resampler = None
        form = None
        origin = self._origin
        due = 0.0  # the second at which the next frame starts if it follows on
        position = 0
        for frame in self._frames():
            start = due
            if frame.time is not None:
                start = frame.time - origin
            if resampler and not -1 < start - due < _RESTART_SECONDS:
                origin += start - due
                start = due
            new_form = (frame.format.name, frame.layout.name, frame.sample_rate)
            if resampler is None or new_form != form or abs(start - due) > _JUMP_SECONDS:
                resampler = av.AudioResampler("flt", layout, self.rate)
                form = new_form
                due = start
                position = round(start * self.rate)
            due += frame.samples / frame.sample_rate
            frame.pts = None
            gain = _mixing_gain(frame.layout.nb_channels, self.channels)
            for converted in resampler.resample(frame):
                samples = converted.to_ndarray().reshape(-1, self.channels)
                yield position, (samples * gain).astype(np.float32, copy=False)
                position += len(samples)

    def _frames(self) -> Iterator[av.AudioFrame]:
        """A damaged packet is passed over, and an unreadable stretch ends the sound."""
        stream = _sound_stream(self._container)
        assert stream
        for other in self._container.streams.video:
            other.discard = av.stream.Discard.all
        with suppress(av.FFmpegError, IndexError):
            for packet in self._container.demux(stream):
                with suppress(av.FFmpegError):
                    yield from stream.decode(packet)


def _mixing_gain(channels_in: int, channels_out: int) -> np.float32:
    """FFmpeg keeps the power when it mixes floats. This keeps the level of what all channels share."""
    return np.float32((channels_out / min(channels_in, 2)) ** 0.5)


def _first_frame_seconds(container: av.container.InputContainer, pictures: av.VideoStream) -> float:
    """On the file's clock, which the sound shares."""
    # AVI has no times of showing, and those that FFmpeg makes up are late if there are B-frames.
    if container.format.name != "avi":
        with suppress(av.FFmpegError, IndexError):
            first = next(container.decode(pictures), None)
            if first is not None and first.pts is not None:
                return float(first.time)
    return float((pictures.start_time or 0) * (pictures.time_base or 0))
