"""Act out a script: a finger snap, then repetitions that vary as a person's do, then rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mocaviewer.demo.actions import ACTIONS, REST, Action, ease
from mocaviewer.demo.arm import markers_from
from mocaviewer.io.moca import MARKERS, RATE
from mocaviewer.model import Floats

SNAP = 80
"""The sample of the finger snap, which the sync table pairs with a video frame."""
PAUSE = "pause"
_SNAP_POSE = (70.0, 190.0, 170.0)

Script = Sequence[tuple[str, int]]
"""Actions in order, each with its number of repetitions."""


@dataclass(frozen=True)
class Performance:
    """What truly happened: (samples, 6, 3) positions without noise, the cuts and each instance's label."""

    positions: Floats
    cuts: list[int]
    labels: list[str]


def perform(script: Script, rng: np.random.Generator) -> Performance:
    rest, raised = np.array(REST), np.array(_SNAP_POSE)
    pieces = [_move(rest, rest, 25), _move(rest, raised, 45), _move(raised, raised, 25)]
    cuts: list[int] = []
    labels: list[str] = []
    for name, repetitions in script:
        action = ACTIONS[name]
        start = np.array(action.start) + rng.normal(0, 3, 3)
        pieces += [_move(pieces[-1][-1], start, 65), _move(start, start, int(rng.integers(35, 55)))]
        path, bounds = _repeat(action, repetitions, rng)
        if cuts:
            labels.append(PAUSE)
        labels += [name] * repetitions
        cuts += (sum(map(len, pieces)) + bounds).tolist()
        pieces += [start + path, _move(start, start, 25)]
    pieces += [_move(pieces[-1][-1], rest, 60), _move(rest, rest, 45)]
    palm = _smooth(np.concatenate(pieces), 2.5)
    palm += _wander(rng, len(palm), 35) * 1.2
    from_snap = np.arange(len(palm)) - SNAP
    tension = ease((from_snap + 30) / 22) - ease((from_snap + 3) / 6)
    flick = ease((from_snap + 3) / 6) - ease((from_snap - 6) / 25)
    palm[:, 2] -= 22 * flick
    curl = 0.35 - 0.4 * tension + 0.8 * flick + 0.05 * _wander(rng, len(palm), 25)[:, 0]
    return Performance(markers_from(palm, curl), cuts, labels)


def measured(positions: Floats, rng: np.random.Generator) -> Floats:
    """As a capture system would report them: single precision, jitter, and one marker briefly hidden."""
    noisy = (positions + rng.normal(0, 0.08, positions.shape)).astype(np.float32)
    hidden = int(len(positions) * rng.uniform(0.5, 0.7))
    noisy[hidden : hidden + round(0.15 * RATE), MARKERS.index("LIT")] = np.nan
    return noisy


def _repeat(action: Action, repetitions: int, rng: np.random.Generator) -> tuple[Floats, np.ndarray]:
    """The palm's displacement, and the samples at which repetitions begin and end."""
    tempo = rng.uniform(0.94, 1.06) * (1 + 0.06 * rng.normal(size=repetitions).clip(-2, 2))
    bounds = np.round(np.cumsum([0, *(action.seconds * RATE * tempo)])).astype(int)
    phase = np.interp(np.arange(bounds[-1]), bounds, np.arange(repetitions + 1)) % 1
    size = 1 + 0.05 * _wander(rng, len(phase), action.seconds * RATE / 2).clip(-2, 2)
    return action.stroke(phase) * size, bounds


def _move(start: Floats, end: Floats, samples: int) -> Floats:
    return start + (end - start) * ease(np.linspace(0, 1, samples))[:, None]


def _wander(rng: np.random.Generator, samples: int, smoothness: float) -> Floats:
    """(samples, 3) slow random drift with a standard deviation of about 1."""
    margin = round(3 * smoothness)
    drift = _smooth(rng.normal(size=(samples + 2 * margin, 3)), smoothness)[margin:-margin]
    return drift * np.sqrt(2 * np.sqrt(np.pi) * smoothness)


def _smooth(values: Floats, sigma: float) -> Floats:
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, sigma, axis=0, mode="nearest")
