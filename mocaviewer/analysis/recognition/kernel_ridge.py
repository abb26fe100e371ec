"""Kernel ridge classification, which is solved in one step and so learns in a fraction of a second."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax

from mocaviewer.model import Floats, Ints

_CENTRES = 1200
_RIDGE = 0.3
# Turns the regression's outputs, which lie about 0 to 1, into log probabilities.
_SHARPNESS = 14.0


@dataclass(frozen=True, eq=False)
class KernelRidge:
    """Ridge regression on Gaussian kernels around some of the examples, an output for each class."""

    mean: Floats
    scale: Floats
    centres: Floats
    weights: Floats

    @classmethod
    def fit(cls, descriptors: Floats, classes: Ints, class_count: int) -> Self:
        """Learn from (examples, descriptors) and each example's class."""
        mean = descriptors.mean(axis=0)
        scale = descriptors.std(axis=0) + 1e-3
        points = _points(descriptors, mean, scale)
        centres = points[:: 1 + len(points) // _CENTRES]
        basis = _basis(points, centres)
        gram = (basis.T @ basis).astype(np.float64)
        gram[np.diag_indices_from(gram)] += _RIDGE
        targets = np.eye(class_count, dtype=np.float32)[classes]
        weights = solve(gram, basis.T @ targets, assume_a="sym")
        return cls(mean, scale, centres, weights.astype(np.float32))

    def points(self, descriptors: Floats) -> Floats:
        """Scaled so that the squared distance between two unrelated examples is about 2."""
        return _points(descriptors, self.mean, self.scale)

    def probabilities(self, points: Floats) -> Floats:
        """(points, classes), each row summing to 1."""
        return softmax(_SHARPNESS * _basis(points, self.centres) @ self.weights, axis=1)


def squared_distances(a: Floats, b: Floats) -> Floats:
    """(len(a), len(b)) between the rows of `a` and of `b`."""
    squares = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b)
    return np.maximum(squares - 2 * a @ b.T, 0)


def standardised(descriptors: Floats, mean: Floats, scale: Floats) -> Floats:
    """In deviations from the mean, and limited, so that no one odd value decides."""
    return np.clip((descriptors - mean) / scale, -6, 6)


def _points(descriptors: Floats, mean: Floats, scale: Floats) -> Floats:
    return standardised(descriptors, mean, scale) / np.float32(np.sqrt(len(mean)))


def _basis(points: Floats, centres: Floats) -> Floats:
    return np.exp(-squared_distances(points, centres))
