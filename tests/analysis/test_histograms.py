import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.analysis.histograms import (
    centred,
    common_extent,
    histogram,
)
from mocaviewer.errors import InputError
from mocaviewer.signals.kinematics import velocity


@given(seed=st.integers(0, 999), bins=st.integers(1, 12))
def test_agrees_with_numpy_inside_the_extent(seed, bins):
    values = np.random.default_rng(seed).uniform(-1, 1, (50, 2, 3)) * [10, 20, 30]
    expected, _ = np.histogramdd(values[:, 1], bins, range=[(-10, 10), (-20, 20), (-30, 30)])
    assert histogram(values, [10, 20, 30], bins=bins)[1] == pytest.approx(expected / 50)


def test_outliers_count_at_the_edge_and_gaps_do_not_count():
    cube = histogram(np.array([[1e9, 0, -1e9], [np.nan, 0, 0]]), 10, bins=3)
    assert cube[2, 1, 0] == cube.sum() == 1


def test_a_marker_never_seen_has_an_empty_cube():
    positions = np.random.default_rng(0).normal(size=(20, 2, 3))
    positions[:, 1] = np.nan
    extent = common_extent([centred(positions)])
    assert histogram(centred(positions), extent).sum(axis=(1, 2, 3)) == pytest.approx([1, 0])


def test_the_place_of_a_movement_does_not_matter():
    positions = np.random.default_rng(0).normal(size=(40, 3))
    assert np.array_equal(histogram(centred(positions), 2), histogram(centred(positions + 500), 2))


def test_velocity_is_per_second():
    positions = np.outer(np.arange(10), [1.0, 0, 0])
    assert histogram(velocity(positions, 100), 120, bins=3)[2, 1, 1] == 1
    assert histogram(velocity(positions, 10), 120, bins=3)[1, 1, 1] == 1
    assert histogram(velocity(positions[:1], 100), 120).sum() == 0


def test_an_empty_extent_is_refused():
    with pytest.raises(InputError, match="positive extent"):
        histogram(np.zeros((2, 3)), 0)
