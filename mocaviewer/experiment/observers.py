"""Model observers: each picks the option that lies nearer to the Target by one cue."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.histograms import centred, common_extent, histogram
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.plan import Side, Trial
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import Pool
from mocaviewer.experiment.transforms import Figures
from mocaviewer.experiment.triplets import duration_ratio
from mocaviewer.model import Floats
from mocaviewer.progress import Progress, no_progress
from mocaviewer.signals import kinematics

# The last two see no motion at all. They show how much a design gives away without it.
OBSERVERS = ("space", "velocity", "combined", "duration", "posture")
# Instances that the histograms' extent is taken from, at most.
_ENOUGH = 1500
_TIE = 1e-5
# A guesser stays under 60% in this many trials, 999 times in 1,000.
_PROBE_TRIALS = 240


class _Percept(NamedTuple):
    """The square roots of two histograms, and the middle frame about its own centre."""

    space: Floats
    velocity: Floats
    posture: Floats


class Observers:
    """They see the 3D markers as the trial's condition changes them, whatever the viewpoint or figure."""

    def __init__(self, pool: Pool) -> None:
        self._lead = pool.lead
        self._looks = pool.design.looks()
        self._figures = Figures(pool.clips, pool.design)
        self._percepts: dict[tuple[Stimulus, str], _Percept] = {}
        some = list(pool.clips.values())[:: len(pool.clips) // _ENOUGH + 1]
        self._space = common_extent(self._places(clip.positions) for clip in some)
        self._velocity = common_extent(
            kinematics.velocity(clip.positions, clip.stimulus.rate) for clip in some
        )

    def answers(self, trials: Sequence[Trial]) -> dict[str, list[Side]]:
        """Each observer's answer to each trial. A tie is settled by a coin."""
        answers: dict[str, list[Side]] = {name: [] for name in OBSERVERS}
        chance = Chance("ties")
        for trial in trials:
            to_a = self._distances(trial.a, trial)
            to_b = self._distances(trial.b, trial)
            for name in OBSERVERS:
                chooses_a = to_a[name] < to_b[name]
                if abs(to_a[name] - to_b[name]) < _TIE:
                    chooses_a = chance.coin()
                answers[name].append("A" if chooses_a else "B")
        return answers

    def _distances(self, option: Stimulus, trial: Trial) -> dict[str, float]:
        seen = self._percept(option, trial.condition)
        target = self._percept(trial.target, trial.condition)
        space, velocity, posture = (
            float(np.square(one - other).sum()) for one, other in zip(seen, target, strict=True)
        )
        duration = duration_ratio(option, trial.target)
        if self._looks[trial.condition].still:
            duration = 1.0
        return dict(zip(OBSERVERS, (space, velocity, space + velocity, duration, posture), strict=True))

    def _percept(self, stimulus: Stimulus, condition: str) -> _Percept:
        if (stimulus, condition) not in self._percepts:
            look = self._looks[condition]
            positions = self._figures.positions(stimulus, look)
            space = histogram(self._places(positions), self._space)
            velocity = histogram(kinematics.velocity(positions, stimulus.rate), self._velocity)
            frame = self._figures.positions(stimulus, replace(look, still=True))[0]
            self._percepts[stimulus, condition] = _Percept(
                np.sqrt(space, dtype=np.float32),
                np.sqrt(velocity, dtype=np.float32),
                frame - frame.mean(axis=0),
            )
        return self._percepts[stimulus, condition]

    def _places(self, positions: Floats) -> Floats:
        return centred(positions, positions[:, self._lead])


def cue_scores(pool: Pool, progress: Progress = no_progress) -> dict[str, dict[str, float]]:
    """How much of the design each cue solves: by condition, each observer's share of correct answers.

    All conditions are tried on the same trials, enough of them that a short design is judged as
    surely as a long one.
    """
    probe = pool.design.changed(trials=_PROBE_TRIALS, trials_per_pair=0, conditions=(), practice=0)
    trials = make_plan(replace(pool, design=probe), "1").trials
    correct = np.array([trial.correct for trial in trials])
    observers = Observers(pool)
    scores = {}
    conditions = pool.design.looks()
    for done, condition in enumerate(conditions):
        progress(done / len(conditions))
        answers = observers.answers([replace(trial, condition=condition) for trial in trials])
        scores[condition] = {name: float(np.mean(correct == sides)) for name, sides in answers.items()}
    return scores
