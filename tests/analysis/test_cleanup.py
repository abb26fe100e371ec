import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline

import mocaviewer as mv
from mocaviewer.analysis.cleanup import Gap, cleaned, filled_samples, with_cleanup
from mocaviewer.errors import InputError


def cubic(missing=(), names=("a",), samples=100):
    t = np.linspace(-1, 1, samples)[:, None, None]
    truth = np.broadcast_to(100 * t**3 + np.array([20, -30, 5]) * t, (samples, len(names), 3))
    positions = truth.copy()
    positions[list(missing), 0] = np.nan
    return mv.Recording(positions, names, 100.0), truth


def test_gaps_are_listed_per_marker_with_both_ends():
    rec, _ = cubic([0, 1, 40, 41, 42, 99], names=("a", "b"))
    assert mv.find_gaps(rec) == [Gap("a", 0, 1), Gap("a", 40, 42), Gap("a", 99, 99)]


@given(st.sets(st.integers(0, 99), max_size=70), st.integers(0, 8))
def test_exactly_the_gaps_listed_as_filled_are_filled_and_a_cubic_comes_back(missing, longest):
    rec, truth = cubic(missing)
    rec = with_cleanup(rec, fill_gaps=longest / 100)
    clean, expected = cleaned(rec), np.zeros(100, bool)
    for gap in mv.find_gaps(rec):
        assert gap.filled == (gap.length <= longest and gap.start > 0 and gap.stop < 99)
        expected[gap.start : gap.stop + 1] = gap.filled
    assert np.array_equal(filled_samples(rec, clean)[:, 0], expected)
    known = ~np.isnan(clean.positions)
    np.testing.assert_allclose(clean.positions[known], truth[known], atol=1e-6)
    assert np.isnan(rec.positions[:, 0, 0]).sum() == len(missing)


def test_the_fill_is_the_spline_through_all_samples():
    track = np.random.default_rng(0).normal(size=(400, 1, 3)).cumsum(axis=0)
    track[100:110] = track[112:115] = np.nan
    seen = np.flatnonzero(~np.isnan(track[:, 0, 0]))
    clean = mv.clean(mv.Recording(track, ("a",), 100.0), fill_gaps=0.1)
    np.testing.assert_allclose(clean.positions, CubicSpline(seen, track[seen])(np.arange(400)), atol=1e-4)


def test_a_gap_just_over_the_limit_stays():
    rec, _ = cubic(range(10, 13))
    assert mv.find_gaps(mv.clean(rec, fill_gaps=0.029)) == [Gap("a", 10, 12)]


def test_a_marker_or_a_whole_body_is_removed_but_never_all():
    rec, _ = cubic(names=("p1:head", "p1:hand", "p2:head", "p2:hand"))
    assert mv.clean(rec, remove=["P2", "p1:HAND"]).marker_names == ("p1:head",)
    with pytest.raises(InputError, match="has to stay"):
        mv.clean(rec, remove=["p1", "p2"])
    with pytest.raises(InputError, match="no marker"):
        mv.clean(rec, remove=["p3"])


def test_a_cleaned_copy_cannot_be_saved_over_its_source_by_accident(tmp_path):
    mv.save(cubic([40])[0], tmp_path / "take.mat")
    with pytest.raises(InputError, match="give a path"):
        mv.save(mv.clean(mv.load(tmp_path / "take.mat"), fill_gaps=1))
