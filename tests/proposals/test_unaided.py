from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from mocaviewer.errors import InputError
from mocaviewer.model import Recording, Signal
from mocaviewer.proposals import propose_cuts
from tests.motions import arm, bump, inner, matches, reaching, repeated, sawing, stirred, stirring, uneven

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("length", "rate"), [(25, 100), (60, 100), (400, 100), (20, 30), (700, 1000)])
def test_finds_cycles_of_any_length(length, rate):
    rec, cuts = stirred(length=length, rate=rate, noise=0.01)
    best = propose_cuts(rec)[0]
    assert (best.marker, best.axis, best.kind) == ("PALM", 2, "minima")
    assert matches(*inner(best.cuts, cuts, length // 4), tolerance=max(1, length // 50))
    assert len(best.cuts) == len(cuts)


def test_a_perfectly_flat_rest_opens_and_closes_the_bout():
    path, cuts = repeated(stirring, uneven(10, 60))
    assert matches(propose_cuts(arm(path, noise=0))[0].cuts, cuts, tolerance=0)


def test_description():
    path, _ = repeated(stirring, [45] * 20)
    assert propose_cuts(arm(path))[0].description == "palm z minima, 21 cuts, every 0.45 s"


def test_ignores_an_opening_gesture_and_a_drifting_baseline():
    path, cuts = repeated(stirring, uneven(20, 60), idle=600)
    time = np.arange(len(path))
    path += np.outer(bump(time, 100, 200), [-150, 100, 300]) + np.outer(
        np.clip(time, cuts[0], cuts[-1]), [0.2, 0, 0.1]
    )
    best = propose_cuts(arm(path))[0]
    assert matches(*inner(best.cuts, cuts))
    assert cuts[0] - 60 < best.cuts[0] and best.cuts[-1] < cuts[-1] + 60


def test_follows_a_tempo_that_doubles():
    path, cuts = repeated(stirring, np.geomspace(100, 48, 40).astype(int))
    assert matches(*inner(propose_cuts(arm(path))[0].cuts, cuts))


def test_leaves_a_long_break_uncut():
    path, cuts = repeated(stirring, uneven(10, 60), idle=400)
    found = propose_cuts(arm(np.vstack([path, path])))[0].cuts
    assert len(found) == 2 * len(cuts)
    assert not np.any((found > cuts[-1] + 60) & (found < len(path) + cuts[0] - 60))


def test_regular_bouts_are_not_mistaken_for_instances():
    path, cuts = repeated(stirring, uneven(15, 60), idle=150)
    rec = arm(np.tile(path, (12, 1)))
    assert len(propose_cuts(rec)[0].cuts) == pytest.approx(12 * len(cuts), abs=12)
    assert len(propose_cuts(rec, examples=np.arange(1, 4) * len(path))[0].cuts) == pytest.approx(12, abs=1)


def test_nested_strokes_are_one_instance_and_also_on_offer():
    path, cuts = repeated(sawing, uneven(12, 300))
    proposals = propose_cuts(arm(path))
    assert np.median(np.diff(proposals[0].cuts)) == pytest.approx(300, rel=0.1)
    assert any(matches(*inner(each.cuts, cuts)) for each in proposals[:4])
    assert any(np.median(np.diff(each.cuts)) == pytest.approx(300 / 8, rel=0.15) for each in proposals)


def test_there_and_back_is_offered_whole_and_one_way():
    path, _ = repeated(reaching, uneven(12, 320))
    lengths = [np.median(np.diff(each.cuts)) for each in propose_cuts(arm(path))[:4]]
    assert lengths[0] == pytest.approx(320, rel=0.1)
    assert any(length == pytest.approx(160, rel=0.1) for length in lengths)


def test_alternatives_are_distinct_and_few():
    proposals = propose_cuts(stirred()[0])
    assert 3 <= len(proposals) <= 7
    for a, b in combinations(proposals, 2):
        assert np.mean(np.abs(a.cuts[:, None] - b.cuts).min(axis=1) <= 5) < 0.8


def test_a_scene_is_cut_where_movements_start_and_stop():
    rng = np.random.default_rng(3)
    starts = 200 + np.cumsum(rng.integers(160, 700, 12))
    time = np.arange(starts[-1] + 400)
    path = sum(np.outer(bump(np.minimum(time, s + 80), s, s + 160), rng.normal(0, 150, 3)) for s in starts)
    best = propose_cuts(arm(path))[0]
    assert best.kind == "starts and stops"
    assert matches(best.cuts, np.column_stack([starts, starts + 80]).ravel(), tolerance=10)


def test_an_odd_repetition_is_the_least_certain():
    path, cuts = repeated(stirring, uneven(20, 60))
    path[cuts[9] : cuts[10], 0] *= -3
    best = propose_cuts(arm(path))[0]
    assert best.cuts[1 + np.argmin(best.confidence[1:-1])] == pytest.approx(cuts[9] + 30, abs=35)
    assert np.median(best.confidence) > 0.6


def test_no_way_is_sure_where_any_phase_could_be_meant():
    first, *others = propose_cuts(stirred()[0])
    assert first.confidence.max() < 0.75
    assert max(each.confidence.max() for each in others) < 0.5


def test_a_gap_is_bridged_by_a_neighbouring_marker_and_doubted():
    rec, cuts = stirred()
    positions = rec.positions.copy()
    positions[cuts[8] - 20 : cuts[9] + 20, 3] = np.nan
    best = propose_cuts(replace(rec, positions=positions))[0]
    assert matches(*inner(best.cuts, cuts))
    assert set(np.argsort(best.confidence)[:2]) == {8, 9}


def test_range_and_marker():
    rec, cuts = stirred()
    best = propose_cuts(rec, within=(cuts[5] - 20, cuts[12] + 20), marker="wrist")[0]
    assert best.marker == "WRIST"
    assert matches(best.cuts, cuts[5:13])


def test_own_cuts_play_no_part():
    rec, _ = stirred()
    assert np.array_equal(propose_cuts(rec.with_cuts([5, 50, 700]))[0].cuts, propose_cuts(rec)[0].cuts)


def test_video_alone_is_cut_by_its_motion_profile():
    path, cuts = repeated(stirring, uneven(15, 24))
    profile = Signal("video motion", path[:, 2] / 1000, 30.0, "px/s", "video")
    rec = Recording(np.empty((len(path), 0, 3)), (), 30.0, channels=(profile,))
    for best in (propose_cuts(rec)[0], propose_cuts(rec, examples=cuts[3:6])[0]):
        assert (best.convention, best.marker, best.axis) == ("video motion minima", "", None)
        assert matches(*inner(best.cuts, cuts, 6))
    assert propose_cuts(replace(rec, channels=())) == []


@pytest.mark.parametrize("noise", [0, 0.1, 3])
@pytest.mark.parametrize("samples", [1, 2, 11, 40, 3000])
def test_still_or_tiny_recordings_give_nothing(samples, noise):
    rec = arm(np.zeros((samples, 3)), noise=noise)
    assert propose_cuts(rec) == []
    assert propose_cuts(rec, examples=[0, samples // 2, samples - 1]) == []


@pytest.mark.parametrize(
    "hints",
    [
        {"within": (9, 3)},
        {"within": (10**6, 10**7)},
        {"marker": "knee"},
        {"examples": [-1]},
        {"examples": [1.5]},
    ],
)
def test_unusable_hints_are_named(hints):
    with pytest.raises(InputError):
        propose_cuts(stirred()[0], **hints)


@pytest.mark.parametrize("seed", range(3))
def test_a_slow_movement_is_found_and_cut_exactly_under_noise(seed):
    rec, cuts = stirred(length=300, noise=2, seed=seed)
    best = propose_cuts(rec)[0]
    assert best.marker == "PALM"
    assert np.abs(np.subtract(*inner(best.cuts, cuts, margin=50))).mean() < 2.5


def test_a_foot_is_watched_if_it_works_while_the_hand_rests():
    path, cuts = repeated(stirring, uneven(12, 60))
    resting = arm(np.zeros_like(path))
    positions = np.concatenate([resting.positions, path[:, None] - [0, 0, 900]], axis=1)
    rec = Recording(positions, (*resting.marker_names, "FOOT"), 100.0, found_skeleton=resting.found_skeleton)
    best = propose_cuts(rec)[0]
    assert best.marker == "FOOT"
    assert matches(*inner(best.cuts, cuts))
