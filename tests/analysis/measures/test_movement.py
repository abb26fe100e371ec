"""Measures of a signal against closed forms and published values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import mocaviewer as mv
from mocaviewer.analysis.measures.smoothness import log_dimensionless_jerk, sparc

RATE = 200.0


def recording(track, cuts, channels=()):
    positions = np.asarray(track, dtype=float).reshape(-1, 1, 3)
    return mv.Recording(positions, ["P"], RATE, channels=tuple(channels)).with_cuts(cuts)


def rows_of(rec, signal):
    frame = mv.measure(rec, signal).to_dataframe()
    return frame[frame.signal == signal]


def circle(turns=3):
    phase = 2 * np.pi * np.arange(turns * 200 + 1) / RATE
    return 50 * np.stack([np.cos(phase), np.sin(phase), 0 * phase], axis=1)


def test_smoothness_gives_the_values_in_the_authors_own_examples():
    speed = np.exp(-5 * np.arange(-1, 1, 0.01) ** 2)
    assert sparc(speed, 100) == approx(-1.41403, abs=1e-5)
    assert log_dimensionless_jerk(speed) == approx(-5.81636, abs=1e-5)


def test_a_minimum_jerk_reach_has_its_closed_forms():
    t = np.linspace(0, 1, 401)
    along = np.pad(300 * (10 * t**3 - 15 * t**4 + 6 * t**5), 50, mode="edge")
    reach = rows_of(recording(np.outer(along, [0.6, 0, 0.8]), [50, 450]), "P").iloc[0]
    assert (reach.duration_s, reach.range, reach.path_length) == approx((2, 300, 300))
    assert reach.peak_speed == approx(1.875 * 300 / 2, rel=1e-4)
    assert reach.ldlj == approx(-np.log(720 / 1.875**2), abs=0.03)
    assert reach.sparc == approx(-1.40, abs=0.01)


def test_a_circle_has_its_closed_forms():
    rec = recording(circle(), [200, 400])
    whole, sine = rows_of(rec, "P").iloc[0], rows_of(rec, "P.y").iloc[0]
    assert (whole.range, whole.path_length, whole.peak_speed) == approx((100, 314.159, 314.159), rel=1e-3)
    assert (sine.minimum, sine.peak, sine.range, sine.path_length) == approx((-50, 50, 100, 200))
    assert (sine.peak_time_s, sine.peak_time_percent, sine["mean"]) == approx((0.25, 25, 0), abs=1e-9)


@pytest.mark.parametrize("rate", [30.0, 1000.0])
def test_a_signal_at_another_rate_is_measured_between_the_same_instants(rate):
    ramp = mv.Signal("ramp", 10 * np.arange(int(3 * rate) + 1) / rate, rate, "N")
    row = rows_of(recording(circle(), [33, 411], [ramp]), "ramp").iloc[0]
    assert (row.minimum, row.peak, row.peak_speed) == approx((1.65, 20.55, 10))
    assert row.peak_time_s == approx(row.duration_s)


@given(st.integers(0, 600))
def test_a_gap_empties_its_own_instance_and_changes_no_other(missing):
    whole = rows_of(recording(circle(), [0, 200, 400, 600]), "P.y")
    track = circle()
    track[missing] = np.nan
    rows = rows_of(recording(track, [0, 200, 400, 600]), "P.y")
    hit = (rows.start <= missing) & (missing <= rows.stop)
    assert rows[hit][["peak", "range", "path_length", "peak_speed", "sparc", "ldlj"]].isna().all(axis=None)
    assert rows[hit].missing_percent.tolist() == approx([100 / 201] * hit.sum())
    for column in ("peak", "path_length", "peak_speed"):
        assert rows[~hit][column].tolist() == approx(whole[~hit][column].tolist(), rel=1e-3)


def test_a_signal_that_ends_early_is_missing_from_there_on():
    short = mv.Signal("short", np.arange(300.0), RATE)
    rows = rows_of(recording(circle(), [0, 200, 400, 600], [short]), "short")
    assert rows.missing_percent.round().tolist() == [0, 50, 100]


def test_curves_are_the_mean_and_sd_of_the_whole_instances_that_are_kept():
    sizes = [1, 3, 100, 100]
    lengths = [100, 300, 50, 60]
    parts = [size * np.sin(np.pi * np.arange(n) / n) for size, n in zip(sizes, lengths, strict=True)]
    values = np.concatenate([*parts, [0]])
    values[470] = np.nan
    rec = recording(np.outer(values, [0, 0, 1]), np.cumsum([0, *lengths]))
    measures = mv.measure(rec.with_tier(rec.index.leaving_out([2])), "P.z")
    curves = measures.to_dataframe("curves")
    shape = np.sin(np.pi * curves.percent.to_numpy() / 100)
    assert curves["mean"].to_numpy() == approx(2 * shape, abs=1e-9)
    assert curves.sd.to_numpy() == approx(np.sqrt(2) * shape, abs=1e-9)
    assert set(curves.n) == {2}
    assert measures.to_dataframe().instance.tolist() == [0, 1, 3]
    assert "Left out: 1." in measures.notes


def test_a_loaded_recording_takes_an_annotator_and_the_reading_that_it_has(tmp_path):
    mv.save(recording(1000 + circle(), [0, 200, 400]), tmp_path / "a.c3d")
    rec = mv.load(tmp_path / "a.c3d")
    mv.save(rec.with_cuts([0, 100]), annotator="first")

    def durations(source, **options):
        return mv.measure(source, "P.x", **options).to_dataframe().duration_s.tolist()

    assert durations(rec, rate=RATE, units="mm", up="z") == [1, 1]
    assert durations(rec, annotator="First") == [0.5]
    unsaved = mv.load(rec.path, annotator="first").with_cuts([0, 50])
    assert durations(unsaved, annotator="first") == [0.25]
    for options in ({"rate": 50}, {"units": "m"}, {"up": "y"}, {"annotator": "nobody"}):
        with pytest.raises(mv.InputError):
            mv.measure(rec, **options)
