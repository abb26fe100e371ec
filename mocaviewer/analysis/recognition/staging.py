"""Pauses and movements between actions, made up from annotated clips. A lab has few real ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mocaviewer.analysis.recognition.body import Body, turned
from mocaviewer.model import Floats

# In a pause a hand still drifts by about this many bone lengths.
_DRIFT = 0.03


@dataclass(frozen=True, eq=False)
class Staging:
    """What is to be made of each of some clips.

    Attributes
    ----------
    frozen
        These become pauses.
    linking
        These lead from one action to the next, as carrying does, so they may go either way and have any
        posture.
    rerouted
        These lead from any one posture to any other.
    """

    frozen: NDArray[np.bool_]
    linking: NDArray[np.bool_]
    rerouted: NDArray[np.bool_]

    @classmethod
    def unchanged(cls, count: int) -> Self:
        none = np.zeros(count, dtype=bool)
        return cls(none, none, none)

    def __getitem__(self, rows: slice) -> "Staging":
        return Staging(self.frozen[rows], self.linking[rows], self.rerouted[rows])


def staged(
    poses: Floats, staging: Staging, postures: Floats, body: Body, random: np.random.Generator
) -> Floats:
    """(clips, frames, markers, 3) `poses` as they might be in a scene.

    `postures` is (any number, 1, markers, 3): some that the body takes in other clips.
    """
    count, frames = poses.shape[:2]
    frozen, rerouted = staging.frozen, staging.rerouted
    backwards = staging.linking & (random.random(count) < 0.5)
    poses[backwards] = poses[backwards, ::-1]
    poses[rerouted] = _between_postures(poses[rerouted], postures, random)

    posture = poses.mean(axis=1, keepdims=True)
    movement = poses - posture
    posture[frozen] = poses[frozen, random.integers(frames, size=frozen.sum()), None]
    borrows = staging.linking & ~rerouted & (random.random(count) < 0.6)
    borrowed_share = np.where(borrows, random.uniform(0.3, 1, count), 0)
    posture += (random.choice(postures, count) - posture) * _per_clip(borrowed_share)

    drift = _DRIFT * body.size * np.exp(random.normal(0, 0.9, count))
    extent = movement.std(axis=1).max(axis=(1, 2))
    gain_in_pause = np.minimum(drift / (extent + 1e-6), 0.2)
    # An action is often smaller in a scene than in a take of its own.
    gain_in_action = np.exp(-random.exponential(0.15, count))
    gain = np.where(frozen, gain_in_pause, gain_in_action)
    noise = 0.1 * random.standard_normal(poses.shape, dtype=np.float32)
    return posture + movement * _per_clip(gain) + noise


def _between_postures(poses: Floats, postures: Floats, random: np.random.Generator) -> Floats:
    """Each movement with another start and end. It keeps its timing, and some of its arc."""
    count = len(poses)
    steps = np.linalg.norm(np.diff(poses, axis=1, prepend=poses[:, :1]), axis=(2, 3))
    travelled = steps.cumsum(axis=1)[..., None, None]
    share_done = travelled / (travelled[:, -1:] + 1e-6)
    straight = poses[:, :1] + (poses[:, -1:] - poses[:, :1]) * share_done
    arc = (poses - straight) * _per_clip(random.uniform(0.1, 0.8, count))

    start = random.choice(postures, count)
    end = turned(random.choice(postures, count), random.normal(0, 0.4, count))
    return start + (end - start) * share_done + arc


def _per_clip(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None, None, None]
