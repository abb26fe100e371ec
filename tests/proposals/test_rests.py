import numpy as np

from mocaviewer.model import Recording, Signal
from mocaviewer.proposals import propose
from tests.motions import arm, bump

STARTS = 200 + np.cumsum([0, 300, 420, 260, 500])
TIME = np.arange(STARTS[-1] + 400)


def distances(wanted, found):
    return np.abs(wanted[:, None] - found).min(axis=1)


def test_noise_at_rest_does_not_start_a_movement_early():
    travelled = sum(bump(np.minimum(TIME, start + 80), start, start + 160) for start in STARTS)
    found = propose(arm(np.outer(travelled, [100, 50, 80]), noise=1), "instants")[0].cuts
    assert distances(np.append(STARTS, STARTS + 80), found).max() <= 10
    assert found[0] >= STARTS[0] - 10


def test_a_noisy_series_leaves_its_level_where_it_steps():
    force = sum((start <= TIME) & (start + 15 > TIME) for start in STARTS)
    force = force + np.random.default_rng(0).normal(0, 0.02, len(TIME))
    rec = Recording(np.empty((len(TIME), 0, 3)), (), 100.0, channels=(Signal("F", force, 100.0, "N"),))
    found = propose(rec, "instants")[0].cuts
    assert distances(STARTS, found).max() <= 1
