"""Model observers: each picks the option whose histograms lie nearer to the Target's."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from mocaviewer.analysis.histograms import centred, common_extent, histogram, velocities
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.plan import Side, Trial
from mocaviewer.experiment.pool import Pool
from mocaviewer.experiment.triplets import duration_ratio
from mocaviewer.model import Floats

# The last sees no motion at all. It shows how much duration alone gives away.
OBSERVERS = ("space", "velocity", "combined", "duration")
# Instances that the histograms' extent is taken from, at most.
_ENOUGH = 1500


def model_answers(pool: Pool, trials: Sequence[Trial]) -> dict[str, list[Side]]:
    """Each observer's answer to each trial. A tie is settled by a coin."""

    def places(stimulus: Stimulus) -> Floats:
        positions = pool.clips[stimulus].positions
        return centred(positions, positions[:, pool.lead])

    def speeds(stimulus: Stimulus) -> Floats:
        return velocities(pool.clips[stimulus].positions, stimulus.rate)

    some = list(pool.clips)[:: len(pool.clips) // _ENOUGH + 1]
    kinds = [(values, common_extent(map(values, some))) for values in (places, speeds)]

    @cache
    def roots(stimulus: Stimulus) -> Floats:
        cubes = [histogram(values(stimulus), extent).ravel() for values, extent in kinds]
        return np.sqrt(cubes, dtype=np.float32)

    def distances(option: Stimulus, target: Stimulus) -> list[float]:
        space, velocity = ((roots(option) - roots(target)) ** 2).sum(axis=1).tolist()
        return [space, velocity, space + velocity, duration_ratio(option, target)]

    answers: dict[str, list[Side]] = {name: [] for name in OBSERVERS}
    chance = Chance("ties")
    for trial in trials:
        to_a, to_b = distances(trial.a, trial.target), distances(trial.b, trial.target)
        for name, a, b in zip(OBSERVERS, to_a, to_b, strict=True):
            coin = chance.coin()
            answers[name].append("A" if (coin if abs(a - b) < 1e-5 else a < b) else "B")
    return answers
