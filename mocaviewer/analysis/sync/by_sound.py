"""Find how two videos lie to each other from the sound that they share.

Changes in the spectrum suggest offsets. Each is then checked, and made exact, in windows all along the
overlap, by correlating the waves themselves (GCC-PHAT), or for pure tones their levels.
"""

from contextlib import closing
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.sync.timing import Timing
from mocaviewer.model import Floats
from mocaviewer.progress import Progress, share_of
from mocaviewer.sound.summary import SPECTRUM_RATE, SoundSummary, sound_summary
from mocaviewer.sound.track import Soundtrack

_RATE = 8000
# The lowest bands of the spectrum are averaged, this many at a time, into this many groups.
_BAND_GROUP, _GROUPS = 4, 16
_WINDOWS, _WINDOW_SECONDS = 12, 1.0
# Nearer offsets are echoes of one another.
_APART_SECONDS = 0.2
_MOST_DRIFT = 2e-4
_MOST_TRIED = 4
# An offset that fits this well, as a share of the best, is a rival.
_RIVAL_SHARE = 0.7
# Standard deviations. Chance reaches about 5.
_CLEAR_PEAK = 7.0
_AGREEMENT_SECONDS = 0.002
# Levels are weaker evidence than waves: they must correlate this well, in this many windows.
_SAME_LEVELS, _LEAST_LEVEL_WINDOWS = 0.9, 5
_LEVEL_SMOOTHING = _RATE // 100
# Of normal noise, the median size over the standard deviation.
_MEDIAN_PER_DEVIATION = 0.6745


class SoundFit(NamedTuple):
    """One way for a video to lie on the reference's seconds. `support` is the share of windows agreeing."""

    offset: float
    drift: Timing | None
    support: float


class SoundSearch(NamedTuple):
    """`fits` holds the best and any rivals, or nothing. `scores` says how well each of `offsets` fits."""

    fits: list[SoundFit]
    offsets: Floats
    scores: Floats


def search_sound(reference: str, video: str, progress: Progress) -> SoundSearch:
    """Raises `FileError` if either video has no sound."""
    theirs = _changes(sound_summary(reference, share_of(progress, 0, 3)))
    ours = _changes(sound_summary(video, share_of(progress, 1, 3)))
    offsets, scores = _scores(theirs, ours)
    fits: list[SoundFit] = []
    left = scores.copy()
    with closing(Soundtrack(reference, _RATE)) as first, closing(Soundtrack(video, _RATE)) as second:
        for tried in range(_MOST_TRIED):
            progress((2 + tried / _MOST_TRIED) / 3)
            best = int(left.argmax())
            if left[best] <= max(_RIVAL_SHARE * scores.max(), 0):
                break
            centres, overlap = _windows(theirs, ours, offsets[best])
            reach = _APART_SECONDS + _MOST_DRIFT * overlap
            left[np.abs(offsets - offsets[best]) <= reach] = 0
            fit = _checked(first, second, centres, offsets[best], reach)
            if fit and all(abs(fit.offset - other.offset) > _AGREEMENT_SECONDS for other in fits):
                fits.append(fit)
    return SoundSearch(fits, offsets, scores)


def _changes(summary: SoundSummary) -> Floats:
    """(hundredths of a second, groups): how bands up to 4 kHz swell and fade, whatever the microphone."""
    spectra = summary.spectra[:, : _GROUPS * _BAND_GROUP]
    grouped = spectra.reshape(-1, _GROUPS, _BAND_GROUP).mean(axis=2, dtype=np.float32)
    changes = np.zeros((len(grouped) + 1, _GROUPS), np.float32)
    changes[1:-2] = grouped[2:] - grouped[:-2]
    # The start and the end of a file are no events in the room.
    heard = np.flatnonzero(grouped.any(axis=1))
    if len(heard):
        changes[: heard[0] + 4] = changes[max(heard[-1] - 4, 0) :] = 0
    return changes


def _scores(theirs: Floats, ours: Floats) -> tuple[Floats, Floats]:
    """Every offset, and the cross-correlation of the reference's changes with the video's there."""
    size = 1 << (len(theirs) + len(ours)).bit_length()
    spectrum = np.zeros(size // 2 + 1, complex)
    for group in range(_GROUPS):
        spectrum += np.fft.rfft(theirs[:, group], size) * np.fft.rfft(ours[:, group], size).conj()
    shifts = np.arange(1 - len(ours), len(theirs))
    return shifts / SPECTRUM_RATE, np.fft.irfft(spectrum, size)[shifts]


def _windows(theirs: Floats, ours: Floats, offset: float) -> tuple[Floats, float]:
    """The video's seconds that are most alike, one in each part of the overlap; and the overlap's length."""
    shift = round(offset * SPECTRUM_RATE)
    first = max(0, -shift)
    stop = min(len(ours), len(theirs) - shift)
    overlap = (stop - first) / SPECTRUM_RATE
    alike = (ours[first:stop] * theirs[first + shift : stop + shift]).sum(axis=1)
    count = int(np.clip(overlap / _WINDOW_SECONDS, 1, _WINDOWS))
    parts = np.array_split(np.arange(stop - first), count)
    rows = [first + part[alike[part].argmax()] for part in parts]
    return np.array(rows) / SPECTRUM_RATE, overlap


def _checked(
    first: Soundtrack, second: Soundtrack, centres: Floats, offset: float, reach: float
) -> SoundFit | None:
    """The exact fit within `reach` of an offset, if the sound around the video's `centres` bears one out."""
    count = round(_WINDOW_SECONDS * _RATE)
    margin = round(reach * _RATE)
    least = round(offset * _RATE) - margin
    pairs = []
    for centre in centres:
        start = round(centre * _RATE) - count // 2
        theirs = first.read(start + least, count + 2 * margin)
        ours = second.read(start, count)
        pairs.append((theirs[:, 0], ours[:, 0]))

    likenesses = np.array([_wave_likeness(*pair) for pair in pairs])
    lags = np.array([_clear_peak(likeness) for likeness in likenesses])
    fit = _agreed(centres, (least + lags) / _RATE)
    if fit:
        return fit
    # In a room that echoes, the direct sound may show only in all windows together.
    lag = _clear_peak(likenesses.sum(axis=0))
    if np.isfinite(lag):
        return SoundFit((least + lag) / _RATE, None, 1 / len(centres))
    # A tone's wave fits at each of its periods, so only its level tells.
    lags = np.array([_lag_of_levels(*pair) for pair in pairs])
    fit = _agreed(centres, (least + lags) / _RATE)
    if fit and round(fit.support * len(centres)) >= _LEAST_LEVEL_WINDOWS:
        return fit
    return None


def _wave_likeness(theirs: Floats, ours: Floats) -> Floats:
    """For each lag at which `ours` lies within `theirs`."""
    size = 1 << (2 * len(theirs)).bit_length()
    cross = np.fft.rfft(theirs, size) * np.fft.rfft(ours * np.hanning(len(ours)), size).conj()
    # With every frequency counting alike, hum and echo do not smear the peak.
    whitened = cross / (np.abs(cross) + 1e-6 * np.abs(cross).max() + 1e-30)
    return np.fft.irfft(whitened, size)[: len(theirs) - len(ours) + 1]


def _clear_peak(likeness: Floats) -> float:
    """The lag that stands out, or NaN. A microphone may invert the wave, so a trough counts too."""
    heights = np.abs(likeness)
    peak = int(heights.argmax())
    # Two unrelated claps are alike at all lags near each other, so the peak must stand out there too.
    near = heights[max(peak - _RATE // 100, 0) : peak + _RATE // 100]
    deviation = max(np.median(near), np.median(heights)) / _MEDIAN_PER_DEVIATION
    if heights[peak] <= _CLEAR_PEAK * deviation:
        return np.nan
    return peak


def _lag_of_levels(theirs: Floats, ours: Floats) -> float:
    """The lag at which the two swell and fade alike, or NaN."""
    import cv2

    taper = np.hanning(_LEVEL_SMOOTHING)
    levels = [np.convolve(np.square(each), taper, "valid").astype(np.float32) for each in (theirs, ours)]
    if not (np.ptp(levels[0]) and np.ptp(levels[1])):
        return np.nan
    likeness = cv2.matchTemplate(levels[0][None], levels[1][None], cv2.TM_CCOEFF_NORMED)[0]
    if likeness.max() < _SAME_LEVELS:
        return np.nan
    return int(likeness.argmax())


def _agreed(centres: Floats, found: Floats) -> SoundFit | None:
    """The line that most windows lie on. Clocks may drift, but only a little."""
    clear = np.isfinite(found)
    if not clear.any():
        return None
    centres, found = centres[clear], found[clear]
    slopes = sorted(np.linspace(-_MOST_DRIFT, _MOST_DRIFT, 401), key=abs)
    # For each slope and window: where the line through it starts, and which other windows lie on that line.
    starts = found - np.multiply.outer(slopes, centres)
    together = (np.abs(starts[:, :, None] - starts[:, None]) <= _AGREEMENT_SECONDS).reshape(-1, len(found))
    agreeing = together[together.sum(axis=1).argmax()]
    centres, found = centres[agreeing], found[agreeing]
    drift = None
    if len(found) >= 4 and np.ptp(found) > 2 * _AGREEMENT_SECONDS:
        slope, start = np.polyfit(centres, found, 1)
        drift = Timing(float(start), 1 + float(slope))
    return SoundFit(float(np.median(found)), drift, len(found) / len(clear))
