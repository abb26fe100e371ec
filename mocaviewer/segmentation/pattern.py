"""Find the instants where a motion does what it does around example cuts."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.segmentation.motion import Motion
from mocaviewer.segmentation.signals import TINY, slide, smooth, spread_out, windows

_MOST_EXAMPLES = 24
_SHORTEST_STRIDE = 400.0


class Pattern:
    """Velocity and speed through the period around the examples, weighted towards the cut itself."""

    def __init__(self, motion: Motion, examples: Ints, period: float) -> None:
        self._period = period
        self._travels = _travels(motion, examples, period)
        self._examples = examples[spread_out(len(examples), _MOST_EXAMPLES)]
        self._features = self._features_of(motion, period)
        self._around = windows(self._features, self._examples, _radius(period))

    def similarity(self, motion: Motion, period: float) -> Floats:
        """For each sample of a motion with this period, 1 for the same movement and 0 for none like it."""
        mean = self._around.mean(axis=0)
        phases, known = (np.linspace(-1, 1, 2 * _radius(p) + 1) for p in (period, self._period))
        template = np.stack([np.interp(phases, known, column) for column in mean.T], axis=1)
        return _similarity(self._features_of(motion, period), template)

    def misses(self) -> Floats:
        """How many samples from each example the other examples would have put it."""
        count, radius = len(self._examples), _radius(self._period)
        others = (self._around.sum(axis=0) - self._around) / max(1, count - 1)
        wide = windows(self._features, self._examples, 2 * radius)
        near = slice(radius + radius // 4, 3 * radius - radius // 4 + 1)
        best = [np.argmax(_similarity(*pair)[near]) for pair in zip(wide, others, strict=True)]
        return np.abs(np.array(best) + near.start - 2.0 * radius)

    def _features_of(self, motion: Motion, period: float) -> Floats:
        velocity = np.gradient(smooth(motion.path, period / 40), axis=0)
        speed = smooth(motion.speed(period / 100), period / 40) / motion.rate
        # Someone who walks may turn, so only the vertical is compared, weighted to stand for all three.
        features = np.column_stack([velocity[:, 2:] * 3 if self._travels else velocity, speed])
        result: Floats = features * period
        return result


def _radius(period: float) -> int:
    return max(2, round(0.6 * period))


def _travels(motion: Motion, examples: Ints, period: float) -> bool:
    """Whether each instance carries the marker on, as a stride does."""
    ground = windows(
        motion.path[:, :2], examples[spread_out(len(examples), _MOST_EXAMPLES)], round(period / 2)
    )
    net = np.linalg.norm(ground[:, -1] - ground[:, 0], axis=1)
    whole = np.linalg.norm(np.diff(ground, axis=1), axis=2).sum(axis=1)
    return bool(motion.marker and np.median(net / (whole + TINY)) > 0.8 and np.median(net) > _SHORTEST_STRIDE)


def _similarity(features: Floats, template: Floats) -> Floats:
    weight = np.exp(-3 * np.linspace(-1, 1, len(template)) ** 2)
    weight /= weight.sum()
    template = template - weight @ template
    shared = sum(slide(a, weight * b) for a, b in zip(features.T, template.T, strict=True))
    spread = slide((features**2).sum(axis=1), weight) - sum(slide(a, weight) ** 2 for a in features.T)
    result: Floats = 2 * shared / (spread + weight @ (template**2).sum(axis=1) + TINY)
    return result
