"""Writes pictures as a video that any player opens."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Self

import av
import numpy as np
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.store.outputs import replacing
from mocaviewer.model.arrays import Floats

_CODECS = {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".avi": "mpeg4"}
_OPTIONS = {"libx264": {"crf": "18", "preset": "veryfast"}, "mpeg4": {"qmin": "2", "qmax": "3"}}
SOUND_RATE = 48_000
# AAC starts with a lead-in, which only MP4 and QuickTime tell every player to drop.
_SOUND_CODECS = {".avi": "pcm_s16le", ".mkv": "flac"}
_AAC_BITS_PER_SECOND = 192_000
_QUICK_H264 = {"preset": "ultrafast", "coder": "cabac"}
# MPEG-4 keeps the ticks of a second in 16 bits.
_MOST_TICKS = 65535
# For uneven frames. AVI spends an entry of its index on every tick, so it gets fewer.
_TICKS_PER_SECOND = {"libx264": 60_000, "mpeg4": 600}
# Timestamps are often rounded to milliseconds, which does not make a video uneven.
_JITTER_FRAMES = 0.125
# The colour matrices that players assume where a file names none, by their codes in ITU-T H.273.
_UNSTATED_OR_BT601 = (2, 5, 6)
_MATRICES = {1: Colorspace.ITU709, 9: Colorspace.BT2020}


class VideoWriter:
    """Use in a `with` block: the file appears when the block ends, and not at all after an error.

    Parameters
    ----------
    size
        (width, height). Players need even sizes, so an odd one repeats its last column or row.
    fps
        Frames per second.
    times
        For frames that may be unevenly spaced: the seconds at which each starts, and the last one ends.
    quick
        Encode about twice as fast, into a larger file.
    with_sound
        Whether the video has sound, which `write_sound` takes.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        size: tuple[int, int],
        fps: float,
        *,
        times: Floats | None = None,
        quick: bool = False,
        with_sound: bool = False,
    ) -> None:
        self.path = Path(path)
        self.size = size
        self.fps = fps
        if self.path.suffix.lower() not in _CODECS:
            raise FileError(self.path, f"videos can be written as {', '.join(_CODECS)}")
        if min(size) < 1 or not 0.001 <= fps <= _MOST_TICKS:
            raise InputError(f"a video cannot be {size[0]}×{size[1]} pixels at {fps} frames a second")
        self._codec = _CODECS[self.path.suffix.lower()]
        self._options = {"g": "12", **_OPTIONS[self._codec]}
        if quick and self._codec == "libx264":
            self._options |= _QUICK_H264
        self._period = Fraction(1 / fps).limit_denominator(_MOST_TICKS)
        self._tick = self._period
        self._stamps: list[int] = []  # in ticks; none for even frames
        self._durations: dict[int | None, int] = {}
        if times is not None:
            self._keep_times(times - times[0])
        self._count = 0
        self._with_sound = with_sound
        self._sound_count = 0
        self._reformatter = VideoReformatter()
        self._exits = ExitStack()

    def _keep_times(self, times: Floats) -> None:
        even = np.arange(len(times)) / self.fps
        if np.abs(times - even).max() < _JITTER_FRAMES / self.fps:
            return
        enough_to_tell_apart = int(2 / np.diff(times).min())
        ticks = min(max(_TICKS_PER_SECOND[self._codec], enough_to_tell_apart), _MOST_TICKS)
        self._tick = Fraction(1, ticks)
        durations = np.diff(np.rint(times * ticks)).clip(1).astype(int)
        self._stamps = (durations.cumsum() - durations).tolist()
        self._durations = dict(zip(self._stamps, durations.tolist(), strict=True))

    @contextmanager
    def _encoding(self) -> Iterator[None]:
        try:
            with replacing(self.path) as draft, av.open(str(draft), "w") as self._container:
                # Encoding starts with the first frame's colours, which is late to learn of a missing folder.
                draft.touch()
                stream = self._container.add_stream(self._codec, 1 / self._period, options=self._options)
                assert isinstance(stream, av.VideoStream)
                context = stream.codec_context
                context.width, context.height = (side + side % 2 for side in self.size)
                context.pix_fmt = "yuv420p"
                stream.time_base = context.time_base = self._tick
                self._stream = stream
                if self._with_sound:
                    self._add_sound_stream()
                yield
                if not self._count:
                    raise FileError(self.path, "there are no frames to write")
                self._encode(None)
                if self._with_sound:
                    self._container.mux(self._sound_stream.encode(None))
        except av.FFmpegError as error:
            raise FileError(self.path, f"cannot be written: {error.strerror}") from error

    def _add_sound_stream(self) -> None:
        codec = _SOUND_CODECS.get(self.path.suffix.lower(), "aac")
        stream = self._container.add_stream(codec, SOUND_RATE, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        if codec == "aac":
            stream.codec_context.bit_rate = _AAC_BITS_PER_SECOND
            stream.codec_context.options = {"aac_coder": "fast"}
        self._sound_stream = stream

    def write_sound(self, samples: np.ndarray) -> None:
        """Add (samples, 2) 32-bit floats at `SOUND_RATE`, after the pictures that they go with."""
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="stereo")
        frame.sample_rate = SOUND_RATE
        frame.pts, frame.time_base = self._sound_count, Fraction(1, SOUND_RATE)
        self._sound_count += len(samples)
        self._container.mux(self._sound_stream.encode(frame))

    def write(self, rgb: np.ndarray) -> None:
        """Add a (height, width, 3) picture of bytes."""
        width, height = self.size
        if rgb.shape != (height, width, 3) or rgb.dtype != np.uint8:
            raise InputError(f"expected a {(height, width, 3)} uint8 picture, not {rgb.shape} {rgb.dtype}")
        if width % 2 or height % 2:
            rgb = np.pad(rgb, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
        # Where decoded frames came first, this one must have their colours.
        context = self._stream.codec_context
        matrix = _MATRICES.get(context.colorspace, Colorspace.ITU601)
        levels = context.color_range or ColorRange.MPEG
        self.write_frame(
            self._reformatter.reformat(frame, format="yuv420p", dst_colorspace=matrix, dst_color_range=levels)
        )

    def takes(self, frame: av.VideoFrame) -> bool:
        """Whether `write_frame` can take a decoded frame as it is, colours included."""
        context = self._stream.codec_context
        fits = (frame.width, frame.height) == (context.width, context.height)
        if frame.format.name != "yuv420p" or not fits:
            return False
        # MPEG-4 in an AVI does not say what its colours are.
        usual = frame.colorspace in _UNSTATED_OR_BT601 and frame.color_range != ColorRange.JPEG
        return usual or self._codec == "libx264"

    def write_frame(self, frame: av.VideoFrame) -> None:
        """Add a frame that the writer `takes`. The first one states the video's colours."""
        if not self._count:
            context = self._stream.codec_context
            context.colorspace, context.color_range = frame.colorspace, frame.color_range
            context.color_primaries, context.color_trc = frame.color_primaries, frame.color_trc
        frame.pts = self._count
        if self._stamps:
            frame.pts = self._stamps[self._count]
        frame.time_base, frame.pict_type = self._tick, PictureType.NONE
        self._count += 1
        self._encode(frame)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.get(packet.pts, 1)
            self._container.mux(packet)

    def __enter__(self) -> Self:
        self._exits.enter_context(self._encoding())
        return self

    def __exit__(self, *error: Any) -> None:
        self._exits.__exit__(*error)
