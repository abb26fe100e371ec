"""Where the palm goes during one repetition of each action.

As in MoCA, the table top is z = 0 and the cook stands at +y facing -y, with the right arm at -x.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mocaviewer.model import Floats

REST = (40.0, 170.0, 45.0)
BOWL = (130.0, 75.0, 0.0)
BOARD = (150.0, 70.0, 0.0)
PLATE = (365.0, 160.0, 0.0)
MUG = (-150.0, 0.0, 0.0)


@dataclass(frozen=True)
class Action:
    """`stroke` gives the palm's (n, 3) displacement from `start` for phases from 0 to 1, 0 at both ends."""

    seconds: float
    start: tuple[float, float, float]
    stroke: Callable[[Floats], Floats]


def ease(fraction: Floats) -> Floats:
    """The minimum-jerk profile of a human reach, held at 0 before and at 1 after."""
    t = np.clip(fraction, 0, 1)
    return t**3 * (10 - 15 * t + 6 * t**2)


def _there_and_back(phase: Floats, arrive: float, leave: float, home: float) -> Floats:
    return ease(phase / arrive) - ease((phase - leave) / (home - leave))


def _stir(phase: Floats) -> Floats:
    angle = 2 * np.pi * phase
    return np.column_stack([48 * np.sin(angle), 42 * (1 - np.cos(angle)), 13 * np.sin(angle) ** 3])


def _roll(phase: Floats) -> Floats:
    push = (1 - np.cos(2 * np.pi * phase)) / 2
    return np.column_stack([12 * push, -150 * push, -7 * np.sin(2 * np.pi * phase)])


def _saw(phase: Floats) -> Floats:
    """Three strokes on the way down through the loaf, then the knife is lifted."""
    depth = _there_and_back(phase, 0.75, 0.75, 1.0)
    stroke = np.sin(6 * np.pi * np.minimum(phase / 0.75, 1)) * _there_and_back(phase, 0.1, 0.65, 0.8)
    return np.column_stack([16 * depth + 6 * stroke, -38 * stroke, -62 * depth])


def _eat(phase: Floats) -> Floats:
    lift = _there_and_back(phase, 0.42, 0.55, 0.97)
    return np.column_stack([-75 * lift, 150 * lift**1.6, 300 * lift])


def _reach(phase: Floats) -> Floats:
    out = _there_and_back(phase, 0.42, 0.52, 0.96)
    return np.column_stack([-135 * out, -105 * out, 20 * out + 45 * np.sin(np.pi * out)])


# Each lasts about as long as some other, or an experiment that matches durations would leave it out.
ACTIONS = {
    "cutting": Action(1.8, (95, 195, 125), _saw),
    "eating": Action(1.9, (305, 180, 75), _eat),
    "mixing": Action(0.7, (115, 65, 190), _stir),
    "reaching": Action(1.5, REST, _reach),
    "rolling": Action(0.8, (20, 175, 85), _roll),
}
