"""Smoothing and filtering along axis 0.

Most of it is written with numpy, because importing scipy.signal takes longer than ten proposals.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Ints
from mocaviewer.model.arrays import bridge_gaps, runs

# From this length a Fourier transform is faster than summing.
_LONG_KERNEL = 400
# Long enough to even out a muscle's firing, short enough to keep its bursts apart.
_ENVELOPE_SECONDS = 0.03
# A spline forgets a sample within a few knots, so only this many either side of a gap are fitted.
_KNOTS = 12


def smooth(values: Floats, sigma: float) -> Floats:
    """Gaussian smoothing along axis 0 of gapless values; `sigma` is in samples."""
    radius = min(int(3 * sigma + 0.5), len(values))
    if radius < 1:
        return values
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    columns = [slide(column, kernel / kernel.sum()) for column in values.reshape(len(values), -1).T]
    return np.stack(columns, axis=1).reshape(values.shape)


def slide(signal: Floats, kernel: Floats) -> Floats:
    """The sum of `kernel` times the signal around each sample. The ends are held; the kernel is odd."""
    padded = np.pad(signal, len(kernel) // 2, mode="edge")
    if len(kernel) < _LONG_KERNEL:
        return np.correlate(padded, kernel, mode="valid")
    size = 1 << len(padded).bit_length()
    return np.fft.irfft(np.fft.rfft(padded, size) * np.fft.rfft(kernel, size).conj(), size)[: len(signal)]


def running_median(values: Floats | Ints, radius: int = 4) -> Floats:
    """The median of the `radius` values either side of each of (n,) values, and itself."""
    padded = np.pad(values, radius, mode="reflect")
    result: Floats = np.median(sliding_window_view(padded, 2 * radius + 1), axis=1)
    return result


def lowpass(values: Floats, rate: float, cutoff: float) -> Floats:
    """A zero-lag low-pass: a second-order Butterworth filter, run forwards and backwards.

    Parameters
    ----------
    values : (rows,) or (rows, components)
        NaN where missing. Each stretch between gaps is filtered on its own, and gaps stay gaps.
    rate
        Rows per second.
    cutoff
        In hertz, below half of `rate`. Movement at this frequency keeps half of its size.

    Returns
    -------
    An array of the same shape.
    """
    from scipy.signal import butter, sosfiltfilt

    check_cutoff(rate, cutoff)
    sections = butter(2, cutoff, fs=rate, output="sos")
    # The filter needs about this many rows to settle, so each end is extended by as many.
    settling = round(3 * rate / cutoff)
    seen = np.isfinite(values.reshape(len(values), -1).sum(axis=1))
    filtered = np.full(values.shape, np.nan)
    for start, stop in runs(seen).tolist():
        stretch = values[start:stop].astype(np.float64)
        # A straight line passes unchanged. Taking it out first keeps a short stretch from bending.
        line = np.linspace(stretch[0], stretch[-1], len(stretch))
        padding = min(settling, len(stretch) - 1)
        filtered[start:stop] = line + sosfiltfilt(sections, stretch - line, axis=0, padlen=padding)
    return filtered


def check_cutoff(rate: float, cutoff: float) -> None:
    """Raise an `InputError` unless a signal at `rate` can be filtered at `cutoff`."""
    # Below a millionth of the rate, the filter's coefficients are lost in rounding.
    if not rate * 1e-6 < cutoff < rate / 2:
        raise InputError(
            f"the cutoff must lie between 0 and {rate / 2:g} Hz, half the signal's rate, not {cutoff:g}"
        )


def envelope(values: Floats, rate: float) -> Floats:
    """How strongly a signal vibrates, such as raw EMG: its moving standard deviation.

    Parameters
    ----------
    values : (rows,) or (rows, components)
        NaN where missing.
    rate
        Rows per second.

    Returns
    -------
    An array of the same shape and unit, with the same gaps.
    """
    sigma = max(1.0, _ENVELOPE_SECONDS * rate)
    seen = np.isfinite(values)
    bridged = bridge_gaps(np.where(seen, values, np.nan))
    squares = np.where(seen, bridged - smooth(bridged, sigma), 0) ** 2
    # Only what was seen counts, or the envelope would sag beside a gap.
    weights = smooth(seen.astype(np.float64), sigma)
    variance = smooth(squares, sigma).clip(0) / weights.clip(1e-9)
    return np.where(seen, np.sqrt(variance), np.nan)


def can_fill(start: int, stop: int, longest: int, samples: int) -> bool:
    """Gaps at either end stay, since a spline would only guess."""
    return stop - start <= longest and start > 0 and stop < samples


def fill_short_gaps(track: Floats, missing: NDArray[np.bool_], longest: int) -> None:
    """Fill the gaps of up to `longest` rows with a cubic spline, in place."""
    gaps = [(a, b) for a, b in runs(missing).tolist() if can_fill(a, b, longest, len(track))]
    if not gaps:
        return
    from scipy.interpolate import CubicSpline

    rows = np.concatenate([np.arange(a, b) for a, b in gaps])
    seen = np.flatnonzero(~missing)
    near = seen.searchsorted([a for a, _ in gaps])[:, None] + np.arange(-_KNOTS, _KNOTS)
    known = seen[np.unique(near.clip(0, len(seen) - 1))]
    track[rows] = CubicSpline(known, track[known])(rows)
