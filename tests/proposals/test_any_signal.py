"""Proposals and checks on channels, keypoints and derived signals."""

import csv
from dataclasses import replace

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import InputError
from mocaviewer.model import Recording, Signal
from mocaviewer.proposals import check, propose
from tests.filmed_actions import film
from tests.motions import inner, matches, repeated, stirred, stirring, treadmill, uneven


def only(rec, *names):
    return replace(rec, channels=tuple(each for each in rec.channels if each.name in names))


@pytest.mark.parametrize("rate", [50, 100, 1000, 2400])
@pytest.mark.parametrize("signal", ["Force.Fz1", None])
def test_three_foot_strikes_on_a_force_give_the_rest_at_any_rate(rate, signal):
    rec, strikes = treadmill(rate=rate)
    best = mv.propose_cuts(rec, signal=signal, examples=strikes[:3])[0]
    assert matches(best.cuts, strikes)
    assert (best.signal, best.marker, best.axis) == ("Force.Fz1", "", None)


def test_the_clearest_rhythm_is_cut_unaided():
    rec, strikes = treadmill()
    best = mv.propose_cuts(rec)[0]
    assert best.convention == "Force.Fz1 starts"
    assert matches(best.cuts, strikes, tolerance=1)


@pytest.mark.parametrize("swing", [(15, 15), (15, 10), (15, 0), (0, 8)])
@pytest.mark.parametrize("period", [20, 45])
def test_a_short_video_is_cut_into_whole_repetitions(tmp_path, swing, period):
    angles = 2 * np.pi * (np.arange(200) - 4) / period
    offsets = np.column_stack([np.cos(angles), np.sin(angles)]) * swing
    best = propose(mv.load(film(tmp_path / "take.mp4", offsets)))[0]
    assert np.median(np.diff(best.cuts)) == pytest.approx(period, abs=1)


@pytest.mark.parametrize("unit", ["deg", "deg/s"])
def test_an_infinite_sample_is_only_a_gap(unit):
    values = 100 * np.sin(2 * np.pi * np.arange(1000) / 100)
    values[500] = np.inf
    rec = Recording(np.empty((1000, 0, 3)), (), 100, channels=(Signal("knee", values, 100, unit),))
    assert np.median(np.diff(propose(rec)[0].cuts)) == pytest.approx(100, abs=1)


def test_one_step_on_a_plate_is_cut_where_it_starts_and_stops():
    rec, strikes = treadmill()
    force = rec.signal("Force.Fz1")
    on_plate = (force.times > strikes[3] / 100 - 0.2) & (force.times < strikes[3] / 100 + 0.9)
    best = mv.propose_cuts(rec, signal=replace(force, values=force.values * on_plate))[0]
    assert matches(best.cuts, [strikes[3], strikes[3] + 70], tolerance=1)


def test_raw_emg_is_cut_by_its_bursts():
    rec, strikes = treadmill()
    onsets = strikes[:-1] + np.diff(strikes) * 3 // 10
    best = mv.propose_cuts(only(rec, "Battery", "Unplugged", "Soleus"), examples=onsets[:3])[0]
    assert matches(best.cuts[: len(onsets)], onsets, tolerance=7)
    assert (best.signal, best.curve) == ("Soleus", "Soleus.envelope")


def test_noise_and_constants_give_nothing():
    assert mv.propose_cuts(only(treadmill()[0], "Battery", "Unplugged")) == []


@pytest.mark.parametrize("scale", [1e-9, 1e6])
def test_the_size_of_the_unit_does_not_matter(scale):
    rec, strikes = treadmill()
    force = rec.signal("Force.Fz1")
    scaled = replace(force, values=(force.values + 5000) * scale)
    assert matches(mv.propose_cuts(rec, signal=scaled, examples=strikes[:3])[0].cuts, strikes)


def test_the_examples_choose_between_two_rhythms():
    quick, quick_cuts = repeated(stirring, uneven(30, 40), idle=100)
    slow, slow_cuts = repeated(stirring, uneven(20, 67, seed=1), idle=50)
    count = min(len(quick), len(slow))
    points = (Signal(n, p[:count, ::2], 30.0, "px", "keypoint") for n, p in (("paw", quick), ("tail", slow)))
    rec = Recording(np.empty((count, 0, 3)), (), 30.0, channels=tuple(points))
    for name, cuts in (("paw", quick_cuts), ("tail", slow_cuts[slow_cuts < count - 30])):
        best = mv.propose_cuts(rec, examples=cuts[2:5])[0]
        assert best.curve == f"{name}.y"
        assert matches(*inner(best.cuts, cuts))


@pytest.mark.parametrize("signal", ["WRIST.x", "PALM.speed", "angle(SHOULDER,ELBOW,WRIST)"])
def test_a_chosen_signal_stays_whatever_is_rejected(signal):
    rec, cuts = stirred()
    rejected = []
    for _ in range(4):
        proposals = mv.propose_cuts(rec, signal=signal, examples=cuts[1:4], rejected=rejected)
        assert {each.signal for each in proposals} == {signal}
        assert all(abs(cut - refused) > 5 for cut in proposals[0].cuts for refused in rejected)
        rejected.append(int(proposals[0].cuts[-3]))


@pytest.mark.parametrize("signal", ["Force.Fz1", "lowpass(Force.Fz1,20)", None])
def test_another_walk_is_followed_at_another_rate(signal):
    (rec, strikes), (other, theirs) = treadmill(), treadmill(seed=1, rate=500)
    assert matches(mv.propose_cuts(rec, signal=signal, like=other.with_cuts(theirs))[0].cuts, strikes)


def test_takes_with_no_signal_in_common_cannot_be_compared():
    other, cuts = stirred()
    with pytest.raises(InputError, match="in common"):
        mv.propose_cuts(treadmill()[0], like=other.with_cuts(cuts))


def test_extrema_and_instants_of_a_channel_are_in_the_recordings_samples():
    rec, strikes = treadmill()
    (tops,) = propose(
        rec, "extrema", signal="Soleus.envelope", settings={"kind": "maxima", "min_spacing": 0.6}
    )
    assert matches(tops.cuts[:12], strikes[:-1] + 0.425 * np.diff(strikes), tolerance=7)
    (instants,) = propose(rec, "instants", signal="Force.Fz1")
    assert np.abs(instants.cuts[:, None] - strikes).min(axis=0).max() <= 5


def test_a_missed_stride_is_found_without_markers():
    rec, strikes = treadmill()
    assert check(rec.with_cuts(strikes)) == []
    assert [(each.kind, each.instance) for each in check(rec.with_cuts(np.delete(strikes, 5)))] == [
        ("missed cut", 4)
    ]


@pytest.mark.parametrize("axis", "xy")
def test_rejections_do_not_switch_to_a_twin_convention(real_data, axis):
    rec = mv.load(real_data / "moca/data/mocap/test/dish_test.mat")
    examples = propose(rec, "extrema", signal=f"PALM.{axis}", within=(860, 1700))[0].cuts[:3]
    first = mv.propose_cuts(rec, examples=examples)[0]
    later = first.cuts[first.cuts > examples[-1]]
    for count in (1, 2, 3):
        assert mv.propose_cuts(rec, examples=examples, rejected=later[:count])[0].curve == first.curve


def test_examples_on_lesser_peaks_of_real_emg_keep_their_phase(real_data):
    rec = mv.load(real_data / "c3d/task.c3d")
    strikes = [
        event.sample for event in rec.events if (event.subject, event.label) == ("Left", "Foot Strike")
    ]
    assert matches(mv.propose_cuts(rec, signal="L_GL", examples=[11, 110, 211])[0].cuts, strikes, tolerance=6)


@pytest.mark.parametrize("foot", ["left", "right"])
@pytest.mark.parametrize("event", ["ic", "tc"])
def test_three_events_cut_a_real_imu_walk_into_strides(real_data, foot, event):
    rec = mv.load(real_data / "signals/gaitmap_imu_sample.csv", rate=204.8)
    with (real_data / "signals/gaitmap_stride_events_sample.csv").open() as file:
        events = np.array([round(float(row[event])) for row in csv.DictReader(file) if row["foot"] == foot])
    cuts = mv.propose_cuts(rec, examples=events[:3])[0].cuts
    assert np.abs(events[:, None] - cuts).min(axis=1).max() <= 22
    between = cuts[(cuts > events[0]) & (cuts < events[-1])]
    # One stride of the left foot, in the turn, has no published events.
    assert np.sum(np.abs(between[:, None] - events).min(axis=1) > 22) <= 1
