"""How well the markers' movement explains a video's, at one shift between them or at every shift.

Speed has to rise with speed. Directions are fitted by least squares, which stands in for the
camera's unknown point of view.
"""

from typing import NamedTuple

import numpy as np

from mocaviewer.model import Floats, Ints

# Shares of a signal's overall variance. The ridge keeps a still stretch from being scaled up to
# fit anything, and the floor keeps one from counting as well explained.
_RIDGE, _FLOOR = 1e-3, 1e-3


class Moments(NamedTuple):
    """Covariances of the markers' columns x and the video's y, for each of several alignments."""

    xx: Floats
    xy: Floats
    yy: Floats

    def information(self) -> Floats:
        """Minus the log of the share of variance left unexplained, summed over speed and direction."""
        speed = self.xy[:, 0, 0].clip(0) ** 2 / (self.xx[:, 0, 0] + _RIDGE) / (self.yy[:, 0] + _FLOOR)
        explained = (self.weights() * self.xy[:, 1:, 1:]).sum(axis=(1, 2))
        direction = explained / (self.yy[:, 1:].sum(axis=1) + _FLOOR)
        result: Floats = -np.log((1 - speed) * (1 - direction))
        return result

    def weights(self) -> Floats:
        """From the markers' directions to the video's."""
        xx = self.xx[:, 1:, 1:]
        return np.linalg.solve(xx + _RIDGE * np.eye(xx.shape[1]), self.xy[:, 1:, 1:])


def scale_of(moved: Floats) -> Floats:
    """What to divide the columns by, for speed and for direction each to have a variance of 1."""
    variance = moved.var(axis=0)
    variance[1:] = variance[1:].sum()
    result: Floats = np.sqrt(np.where(variance > 1e-12, variance, np.inf))
    return result


def moments(x: Floats, y: Floats) -> Moments:
    """Of rows that are already in step."""
    x, y = x - x.mean(axis=0), y - y.mean(axis=0)
    return Moments((x.T @ x)[None] / len(x), (x.T @ y)[None] / len(x), y.var(axis=0)[None])


def moments_by_shift(x: Floats, y: Floats, least_overlap: int) -> tuple[Ints, Ints, Moments]:
    """The row of x at which y starts, the rows that they then share, and the moments over those."""
    shifts = np.arange(least_overlap - len(y), len(x) - least_overlap + 1)
    first = np.maximum(shifts, 0)
    stop = np.minimum(shifts + len(y), len(x))

    def x_means(values: Floats) -> Floats:
        return _means_between(values, first, stop)

    def y_means(values: Floats) -> Floats:
        return _means_between(values, first - shifts, stop - shifts)

    # The sums of products at all shifts are a cross-correlation, which the Fourier transform gives at once.
    size = 1 << (len(x) + len(y)).bit_length()
    spectra = _outer(np.fft.rfft(x, size, axis=0), np.fft.rfft(y, size, axis=0).conj())
    products = np.fft.irfft(spectra, size, axis=0)[shifts]

    count = stop - first
    x_mean = x_means(x)
    y_mean = y_means(y)
    xy = products / count[:, None, None] - _outer(x_mean, y_mean)
    xx = x_means(_outer(x, x)) - _outer(x_mean, x_mean)
    yy = y_means(y**2) - y_mean**2
    return shifts, count, Moments(xx, xy, yy)


def _means_between(values: Floats, first: Ints, stop: Ints) -> Floats:
    """The mean of each stretch of rows, from running totals."""
    columns = values.reshape(len(values), -1)
    totals = np.cumsum(np.insert(columns, 0, 0, axis=0), axis=0)
    means: Floats = (totals[stop] - totals[first]) / (stop - first)[:, None]
    return means.reshape(-1, *values.shape[1:])


def _outer(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(rows, m, n) outer product of each row of (rows, m) with the same row of (rows, n)."""
    return first[:, :, None] * second[:, None, :]
