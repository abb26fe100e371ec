"""Dynamic time warping of many curves at once, and the Fourier temporal pyramid."""

from functools import cache

import numpy as np

from mocaviewer.analysis.recognition.kernel_ridge import squared_distances
from mocaviewer.model import Floats

_MOST_ROUNDS = 10
_LEVELS = 3
# Twice the amplitude: how a curve changes tells actions apart better than where it lies.
_WAVE_WEIGHT = 4


def alignment(curves: Floats, nominal: Floats) -> Floats:
    """(curves, frames, frames) weights that warp each curve onto `nominal`: `weights @ curves`.

    `curves` is (curves, frames, dimensions). Each frame of the nominal curve gets the mean of the
    frames that the cheapest warping path pairs with it.
    """
    count, frames, _ = curves.shape
    total = _cheapest_totals(curves, nominal)

    # All paths are traced back together, each until it reaches its start.
    weights = np.zeros((count, frames, frames), dtype=curves.dtype)
    tracing = np.arange(count)
    row = np.full(count, frames)
    column = np.full(count, frames)
    while len(tracing):
        weights[tracing, row - 1, column - 1] = 1
        rows_before = np.array([row - 1, row - 1, row])
        columns_before = np.array([column - 1, column, column - 1])
        cheapest = total[rows_before, columns_before, tracing].argmin(axis=0)
        row = np.choose(cheapest, rows_before)
        column = np.choose(cheapest, columns_before)
        goes_on = row > 0
        tracing, row, column = tracing[goes_on], row[goes_on], column[goes_on]
    return weights / weights.sum(axis=2, keepdims=True)


def _cheapest_totals(curves: Floats, nominal: Floats) -> Floats:
    """(nominal's frames + 1, frames + 1, curves) the cost of the cheapest path to each pair of frames."""
    count, frames, _ = curves.shape
    cost = squared_distances(curves.reshape(count * frames, -1), nominal).reshape(count, frames, frames)
    cost = np.ascontiguousarray(cost.T, dtype=np.float64)

    # A row's totals depend on each other only through a running minimum, so rows are whole-array steps.
    total = np.full((frames + 1, frames + 1, count), np.inf)
    total[0, 0] = 0
    for k in range(frames):
        along = np.cumsum(cost[k], axis=0)
        entering = np.minimum(total[k, :-1], total[k, 1:]) + cost[k]
        total[k + 1, 1:] = along + np.minimum.accumulate(entering - along, axis=0)
    return total


def nominal_curve(curves: Floats) -> Floats:
    """The mean of the curves once they are warped onto it."""
    distances_from_mean = np.square(curves - curves.mean(axis=0)).sum(axis=(1, 2))
    nominal = curves[distances_from_mean.argmin()]
    for _ in range(_MOST_ROUNDS):
        previous = nominal
        nominal = (alignment(curves, nominal) @ curves).mean(axis=0)
        if np.array_equal(previous, nominal):
            break
    return nominal


@cache
def _pyramid_basis(frames: int, harmonics: int) -> tuple[Floats, ...]:
    """Matrices that take a curve to the means, cosines and sines of its whole, halves and quarters."""
    parts = [part for level in range(_LEVELS) for part in np.array_split(np.eye(frames), 2**level)]
    means = np.array([part.sum(axis=0) for part in parts])
    waves = np.concatenate(
        [_WAVE_WEIGHT * np.fft.fft(part, frames, axis=0)[1 : harmonics + 1] for part in parts]
    )
    return tuple((basis / frames).astype(np.float32) for basis in (means, waves.real, waves.imag))


def warped_pyramid(curves: Floats, nominal: Floats, harmonics: int) -> Floats:
    """(curves, features): low Fourier magnitudes of each warped curve, its halves and its quarters."""
    weights = alignment(curves, nominal)
    means, cosines, sines = (basis @ weights for basis in _pyramid_basis(curves.shape[1], harmonics))
    pyramid = np.empty((len(curves), means.shape[1] + sines.shape[1], curves.shape[2]), dtype=np.float32)
    # One curve at a time stays in the processor's cache.
    for k, curve in enumerate(curves):
        pyramid[k, : means.shape[1]] = means[k] @ curve
        pyramid[k, means.shape[1] :] = np.sqrt((cosines[k] @ curve) ** 2 + (sines[k] @ curve) ** 2)
    return pyramid.reshape(len(curves), -1)
