"""What plots and sync need of a video's sound, worked out in one pass and kept in the cache."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mocaviewer.progress import Progress, no_progress
from mocaviewer.sound.track import Samples, Soundtrack
from mocaviewer.video.measurements import cached_arrays

_RATE = 16_000
LEVEL_RATE, SPECTRUM_RATE = 1000, 100
HIGHEST_FREQUENCY = _RATE / 2
BANDS = 128
STEPS_PER_DECIBEL, QUIETEST_DECIBELS = 2, -120
_METHOD = 2
"""Raise it when the numbers change, so that cached ones are not used."""


@dataclass(frozen=True, eq=False)
class SoundSummary:
    """Both start at the video's first frame.

    Attributes
    ----------
    levels : (milliseconds, 3)
        The lowest sample, the highest, and the mean square of each millisecond.
    spectra : (hundredths of a second, BANDS)
        The strength of even bands up to `HIGHEST_FREQUENCY`, in steps above `QUIETEST_DECIBELS`.
    """

    levels: NDArray[np.float32]
    spectra: NDArray[np.uint8]

    @property
    def power(self) -> NDArray[np.float32]:
        return self.levels[:, 2]

    @property
    def duration(self) -> float:
        return len(self.levels) / LEVEL_RATE


def sound_summary(path: str | Path, progress: Progress = no_progress) -> SoundSummary:
    """Go through a video's sound, or recall what was found while its file was the same."""
    levels, spectra = cached_arrays(path, "sound", _METHOD, lambda: _measure(path, progress), progress)
    return SoundSummary(levels, spectra)


def _measure(path: str | Path, progress: Progress) -> list[np.ndarray]:
    # A track may hold no sound at all.
    levels = [np.zeros((0, 3), np.float32)]
    spectra = [np.zeros((0, BANDS), np.uint8)]
    with closing(Soundtrack(path, _RATE)) as track:
        for number, padded in enumerate(_padded_seconds(track)):
            progress(min(number / max(track.stated_seconds, 1), 1))
            levels.append(_levels(padded[BANDS:-BANDS]))
            spectra.append(_spectra(padded))
    return [np.concatenate(levels), np.concatenate(spectra)]


def _padded_seconds(track: Soundtrack) -> Iterator[Samples]:
    """Each second with half a window of its neighbours on either side."""
    before = silence = np.zeros(BANDS, np.float32)
    seconds = (np.nan_to_num(second[:, 0], posinf=0, neginf=0) for second in track.seconds())
    for second, following in pairwise(chain(seconds, [silence])):
        yield np.concatenate([before, second, following[:BANDS]])
        before = second[-BANDS:]


def _levels(second: Samples) -> NDArray[np.float32]:
    # With a column for each millisecond, NumPy reduces many times faster.
    columns = np.ascontiguousarray(second.reshape(LEVEL_RATE, -1).T)
    return np.column_stack([columns.min(axis=0), columns.max(axis=0), np.square(columns).mean(axis=0)])


def _spectra(padded: Samples) -> NDArray[np.uint8]:
    windows = sliding_window_view(padded, 2 * BANDS)[: _RATE : _RATE // SPECTRUM_RATE]
    taper = np.hanning(2 * BANDS).astype(np.float32)
    amplitudes = np.abs(np.fft.rfft(windows * taper)[:, :BANDS]) * (2 / taper.sum())
    decibels = 20 * np.log10(amplitudes + np.float32(1e-9))
    steps: NDArray[np.uint8] = (STEPS_PER_DECIBEL * (decibels - QUIETEST_DECIBELS)).clip(0, 255).astype("u1")
    return steps
