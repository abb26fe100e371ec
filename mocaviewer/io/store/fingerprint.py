"""A sketch of a recording's data, stored with its annotation so that the take can be recognised later.

A digest would tell only that the data changed. The sketch holds a few signals at evenly spread moments,
the probes, which still fit after the take has been cropped, extended, filtered or exported again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.store.revisions import file_digest
from mocaviewer.model import Floats, Ints, Recording, Signal
from mocaviewer.video import open_video

QUANTILE = 0.8
"""Distances are judged by this quantile: above the rests that takes share, below the glitches mended."""

_SKETCHED_SIGNALS = 4
_PROBES_A_SECOND = 2
_FEWEST_PROBES = 64
_MOST_PROBES = 1024
# A probe is the mean over this many seconds either side, which filtering hardly changes.
_REACH_SECONDS = 0.05
# A signal may be off by this share of what it moves in a stroke, or else by this share of its size.
_SHARE_OF_MOVEMENT = 0.2
_STROKE_SECONDS = (0.1, 0.25)
_SHARE_OF_SIZE = 0.001

_PICTURES = 6
_THUMBNAIL = (12, 9)


@dataclass(frozen=True)
class Sketch:
    """One signal at the probes, as little-endian 32-bit floats, and how far the same take may be from it."""

    name: str
    tolerance: float
    components: int
    packed: bytes

    @property
    def values(self) -> Floats:
        """(probes, components), NaN where the signal was missing."""
        return np.frombuffer(self.packed, "<f4").reshape(-1, self.components).astype(np.float64)


@dataclass(frozen=True)
class Fingerprint:
    """Which data an annotation was made on.

    Attributes
    ----------
    rate, first_frame, samples
        Those of the recording.
    probes, reach
        The number of probes, and the samples either side that each is the mean of.
    sketches
        The liveliest markers, or else some channels, or else a video's pictures.
    digest
        Of the file, for a recording that is a video alone.
    """

    rate: float
    first_frame: int
    samples: int
    probes: int = 0
    reach: int = 0
    sketches: tuple[Sketch, ...] = ()
    digest: str = ""

    def __post_init__(self) -> None:
        sizes_fit = all(
            sketch.components > 0 and len(sketch.packed) == 4 * self.probes * sketch.components
            for sketch in self.sketches
        )
        probes_fit = 0 <= 2 * self.reach < self.samples and 0 <= self.probes <= self.samples
        if not (sizes_fit and probes_fit and self.rate > 0):
            raise ValueError("the sizes in its fingerprint contradict each other")

    @property
    def probe_samples(self) -> Ints:
        last = self.samples - 1 - self.reach
        return np.linspace(self.reach, last, self.probes).round().astype(np.int64)


def fingerprint_of(rec: Recording, *, with_pictures: bool = True) -> Fingerprint:
    """The fingerprint of a recording as it was read.

    Decoding a video's pictures takes a moment. Without them, only the very same file is recognised.
    """
    outline = Fingerprint(float(rec.rate), int(rec.first_frame), rec.sample_count)
    if is_video_alone(rec):
        return _of_video(rec, outline, with_pictures)

    probes = int(np.clip(_PROBES_A_SECOND * rec.duration, _FEWEST_PROBES, _MOST_PROBES))
    reach = min(round(_REACH_SECONDS * rec.rate), rec.sample_count // 8)
    outline = replace(outline, probes=min(probes, rec.sample_count - 2 * reach), reach=reach)
    chosen = _liveliest(signals_of(rec), outline)
    return replace(outline, sketches=tuple(_sketch(signal, outline) for signal in chosen))


def is_video_alone(rec: Recording) -> bool:
    return not signals_of(rec)


def signals_of(rec: Recording) -> list[Signal]:
    """What a take is recognised by: its markers, or else its file's channels."""
    if not rec.marker_names:
        return [channel for channel in rec.channels if channel.kind != "video"]
    return [Signal(name, rec.positions[:, k], rec.rate) for k, name in enumerate(rec.marker_names)]


def probed(signal: Signal, samples: Floats | Ints, reach: float, rate: float) -> Floats:
    """(samples, components) means of a signal around samples counted at `rate`. NaN beyond its ends."""
    rows_a_sample = signal.rate / rate
    half = round(reach * rows_a_sample)
    centres = np.round(samples * rows_a_sample).astype(np.int64)
    inside = (centres >= half) & (centres + half < len(signal.values))
    columns = signal.values.reshape(len(signal.values), -1)

    means = np.full((len(samples), columns.shape[1]), np.nan)
    windows = centres[inside, None] + np.arange(-half, half + 1)
    means[inside] = columns[windows].mean(axis=1, dtype=np.float64)
    return means


def usual_length(vectors: Floats) -> float:
    """The `QUANTILE` of the lengths of (n, components) vectors, without the missing ones. 0 if all are."""
    lengths = np.sort(np.linalg.norm(vectors, axis=1))
    known = np.count_nonzero(np.isfinite(lengths))
    if not known:
        return 0.0
    return float(lengths[int(QUANTILE * known)])


def _liveliest(signals: Sequence[Signal], outline: Fingerprint) -> list[Signal]:
    samples = outline.probe_samples

    def liveliness(signal: Signal) -> float:
        # The change from probe to probe, summed, so that gaps count against a marker.
        steps = np.diff(probed(signal, samples, 0, outline.rate), axis=0)
        return float(np.nansum(np.abs(steps)))

    return sorted(signals, key=liveliness, reverse=True)[:_SKETCHED_SIGNALS]


def _sketch(signal: Signal, outline: Fingerprint) -> Sketch:
    samples = outline.probe_samples
    values = probed(signal, samples, outline.reach, outline.rate)
    movement = 0.0
    for seconds in _STROKE_SECONDS:
        later = samples + np.clip(round(seconds * outline.rate), 1, outline.samples // 4 + 1)
        stroke = probed(signal, later, outline.reach, outline.rate) - values
        movement = max(movement, usual_length(stroke))
    tolerance = max(_SHARE_OF_MOVEMENT * movement, _SHARE_OF_SIZE * usual_length(values))
    return _packed(signal.name, tolerance, values)


def _packed(name: str, tolerance: float, values: Floats) -> Sketch:
    smallest = float(np.finfo(np.float32).tiny)
    return Sketch(name, max(tolerance, smallest), values.shape[1], values.astype("<f4").tobytes())


def _of_video(rec: Recording, outline: Fingerprint, with_pictures: bool) -> Fingerprint:
    if rec.path is None:
        return outline
    on_disk = file_digest(rec.path)
    as_read = on_disk
    if rec.revision:
        as_read = rec.revision.source_digest
    outline = replace(outline, digest=as_read)
    # A video that has been replaced since it was read has other pictures.
    if not with_pictures or as_read != on_disk:
        return outline

    pictured = replace(outline, probes=min(_PICTURES, rec.sample_count))
    pictures = thumbnails(rec.path, outline.digest, tuple(pictured.probe_samples.tolist()))
    # Takes from a fixed camera differ only where something moves.
    movement = usual_length(np.diff(pictures, axis=0))
    return replace(pictured, sketches=(_packed("pictures", _SHARE_OF_MOVEMENT * movement, pictures),))


@lru_cache(maxsize=8)
def thumbnails(path: Path, digest: str, frames: tuple[int, ...]) -> Floats:
    """(frames, pixels) of tiny grey pictures; NaN for a frame that the video lacks or cannot give.

    `digest` only keeps the pictures of a replaced file out of the cache.
    """
    import cv2

    pictures = np.full((len(frames), _THUMBNAIL[0] * _THUMBNAIL[1]), np.nan)
    try:
        with open_video(path) as video:
            for row, frame in enumerate(frames):
                if frame < len(video):
                    grey = cv2.cvtColor(video[frame], cv2.COLOR_RGB2GRAY).astype(np.float32)
                    pictures[row] = cv2.resize(grey, _THUMBNAIL, interpolation=cv2.INTER_AREA).ravel()
    except FileError:
        pass  # The pictures so far still serve, and so does the digest.
    return pictures
