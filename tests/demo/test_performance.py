import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.demo.actions import ACTIONS
from mocaviewer.demo.performance import SNAP, perform
from mocaviewer.demo.takes import TAKES

BONES = [(0, 1), (1, 2), (2, 3), (3, 4), (3, 5)]
PALM, INDEX_FINGER = 3, 4
scripts = st.lists(st.tuples(st.sampled_from(sorted(ACTIONS)), st.integers(1, 4)), min_size=1, max_size=3)


@given(scripts, st.integers(0, 2**32))
def test_any_script_gives_an_arm_that_holds_together_above_the_table(script, seed):
    truth = perform(script, np.random.default_rng(seed))
    for a, b in BONES:
        assert np.ptp(np.linalg.norm(truth.positions[:, a] - truth.positions[:, b], axis=1)) < 1e-6
    assert truth.positions[..., 2].min() > 0
    assert np.linalg.norm(np.diff(truth.positions, axis=0), axis=-1).max() < 25  # 2.5 m/s
    assert len(truth.cuts) == len(truth.labels) + 1


@pytest.mark.parametrize("take", [t for t in TAKES if t.split == "training"], ids=lambda take: take.name)
def test_repetitions_vary_but_are_cut_at_the_same_pose(take):
    truth = take.perform()
    palm, lengths = truth.positions[:, PALM], np.diff(truth.cuts)
    assert 0.01 < lengths.std() / lengths.mean() < 0.15
    assert (
        np.ptp(palm[truth.cuts], axis=0).max()
        < 0.2 * np.ptp(palm[truth.cuts[0] : truth.cuts[1]], axis=0).max()
    )


@pytest.mark.parametrize("take", TAKES, ids=lambda take: take.name)
def test_the_finger_is_fastest_at_the_snap(take):
    positions = take.perform().positions
    speed = np.linalg.norm(np.gradient(positions[:, INDEX_FINGER] - positions[:, PALM], axis=0), axis=1)
    assert abs(speed.argmax() - SNAP) <= 1
