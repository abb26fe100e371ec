"""The published methods, which each end in a linear SVM."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mocaviewer.analysis.histograms import centred, common_extent, histogram
from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.named_arrays import Arrays
from mocaviewer.analysis.recognition.warping import nominal_curve, warped_pyramid
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress
from mocaviewer.signals import kinematics

_PAPER_MARKERS = ("elbow", "wrist", "palm", "ind")
_FRAMES = 32
_HARMONICS = 7


@dataclass(frozen=True)
class Histograms:
    """The MoCA paper's 3D+t histograms of the elbow, wrist, palm and index, or else of all markers."""

    space: bool
    velocity: bool

    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays:
        values = self._values(clips, body)
        extent = common_extent(values, share=0.9)
        progress(0.5)
        wanted = classes[:, None] == np.unique(classes)
        return {"extent": extent, "weights": _one_against_rest(_cubes(values, extent), wanted, cost=0.3)}

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        return _margins(_cubes(self._values(clips, body), arrays["extent"]), arrays["weights"])

    def _values(self, clips: Clips, body: Body) -> list[Floats]:
        columns = [k for k, name in enumerate(body.markers) if name.lower() in _PAPER_MARKERS]
        if len(columns) != len(_PAPER_MARKERS):
            columns = list(range(len(body.markers)))
        values = []
        for clip, rate in enumerate(clips.rates):
            samples = clips.samples(clip)
            parts = []
            if self.space:
                parts.append(centred(samples[:, columns], samples[:, body.lead]))
            if self.velocity:
                parts.append(kinematics.velocity(samples[:, columns], rate))
            values.append(np.concatenate(parts, axis=1))
        return values


@dataclass(frozen=True)
class WarpedCurves:
    """Per class: warp to its nominal curve, take the Fourier temporal pyramid, and tell it from the rest.

    `representation` turns (frames, markers, 3) poses and the usual pose into a (frames, dimensions) curve.
    """

    representation: Callable[[Floats, Floats, Body], Floats]

    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays:
        poses = _normalised_poses(clips, body)
        usual = poses.mean(axis=(0, 1))
        curves = self._curves(poses, usual, body)
        nominals, weights = [], []
        for k in np.unique(classes):
            progress(k / (classes.max() + 1))
            nominals.append(nominal_curve(curves[classes == k]))
            pyramids = warped_pyramid(curves, nominals[-1], _HARMONICS)
            weights.append(_one_against_rest(pyramids, classes[:, None] == k, cost=100))
        return {"usual": usual, "nominals": np.array(nominals), "weights": np.array(weights)}

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        curves = self._curves(_normalised_poses(clips, body), arrays["usual"], body)
        margins = []
        for nominal, weights in zip(arrays["nominals"], arrays["weights"], strict=True):
            margins.append(_margins(warped_pyramid(curves, nominal, _HARMONICS), weights))
        return np.hstack(margins)

    def _curves(self, poses: Floats, usual: Floats, body: Body) -> Floats:
        return np.array([self.representation(each, usual, body) for each in poses], order="C")


def joint_positions(poses: Floats, usual: Floats, body: Body) -> Floats:
    return poses.reshape(len(poses), -1)


def _normalised_poses(clips: Clips, body: Body) -> Floats:
    poses = body.with_usual_lengths(body.facing_forward(clips.resampled(_FRAMES)))
    # The unit of length sets how much translations weigh against radians.
    return poses / (2 * body.size)


def _cubes(values: list[Floats], extent: Floats) -> Floats:
    return np.sqrt(np.array([histogram(each, extent).ravel() for each in values], dtype=np.float32))


def _one_against_rest(features: Floats, wanted: np.ndarray, *, cost: float) -> Floats:
    """Weights, with the bias last, for each column of the boolean (examples, problems) `wanted`.

    There are far more features than examples, so the problems are solved on their shared Gram matrix.
    """
    from sklearn.svm import SVC

    gram = (features @ features.T).astype(np.float64)
    duals = np.zeros(wanted.T.shape, features.dtype)
    biases = np.zeros(len(duals), features.dtype)
    for k, column in enumerate(wanted.T):
        machine = SVC(kernel="precomputed", C=cost).fit(gram, column)
        duals[k, machine.support_] = machine.dual_coef_[0]
        biases[k] = machine.intercept_[0]
    return np.column_stack([duals @ features, biases])


def _margins(features: Floats, weights: Floats) -> Floats:
    return features @ weights[:, :-1].T + weights[:, -1]
