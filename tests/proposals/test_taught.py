from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from mocaviewer.errors import InputError
from mocaviewer.model import Recording, Skeleton
from mocaviewer.proposals import propose_cuts
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import local_maxima
from tests.motions import arm, bump, inner, matches, reaching, repeated, sawing, stirred, stirring, uneven

pytestmark = pytest.mark.filterwarnings("error")


def at_phase(cuts, phase):
    return np.round(cuts[:-1] + phase * np.diff(cuts)).astype(int)


@pytest.mark.parametrize(
    "picks", [[7], [7, 8], [1, 2, 3], [16, 17, 18], [2, 3, 15], [1, 6, 17], range(1, 19)]
)
def test_examples_from_anywhere_set_the_convention(picks):
    rec, cuts = stirred()
    tops = at_phase(cuts, 0.5)
    best = propose_cuts(rec, examples=tops[list(picks)])[0]
    assert matches(best.cuts, tops)
    assert np.isin(tops[list(picks)], best.cuts[best.confidence == 1]).all()


def test_careless_examples_stay_where_they_are():
    rec, cuts = stirred()
    examples = cuts[4:7] + np.array([2, -2, 1])
    best = propose_cuts(rec, examples=examples)[0]
    assert np.isin(examples, best.cuts).all()
    assert matches(*inner(best.cuts, cuts))


def test_a_phase_that_is_no_extremum_is_matched_as_a_pattern():
    rec, cuts = stirred(length=100)
    wanted = at_phase(cuts, 0.38)
    best = propose_cuts(rec, examples=wanted[4:7])[0]
    assert (best.kind, best.axis) == ("pattern", None)
    assert matches(best.cuts, wanted, tolerance=3)


def test_evenly_spaced_examples_may_ask_for_pairs():
    rec, cuts = stirred(count=24)
    first, second = propose_cuts(rec, examples=cuts[[2, 4, 6]])[:2]
    assert np.median(np.diff(first.cuts)) == pytest.approx(120, rel=0.1)
    assert matches(*inner(second.cuts, cuts))


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_groups_hold_the_same_number_of_repetitions_however_deep_each_goes(size, seed):
    path, cuts = repeated(stirring, uneven(30, 60, seed, spread=0.04))
    depths = np.random.default_rng(seed).uniform(-4, 4, len(cuts))
    path[:, 2] += np.interp(np.arange(len(path)), cuts, depths)
    wanted = cuts[1::size]
    best = propose_cuts(arm(path), examples=wanted[2:5])[0]
    assert matches(*inner(best.cuts, wanted))


def test_clicks_that_snapped_to_dips_in_flat_tops_do_not_ask_for_the_troughs():
    def held_up(phase):
        height = 300 * np.clip(3 * np.cos(2 * np.pi * phase), -3, 1)
        dip = 6 * (bump(phase, -0.08, 0.08) + bump(phase, 0.92, 1.08))
        return 0.2 * height, 0.1 * height, height - dip

    path, cuts = repeated(held_up, uneven(10, 200, spread=0.15), idle=20)
    rec = arm(path, noise=0)
    best = propose_cuts(rec, examples=cuts[2:5])[0]
    assert matches(*inner(best.cuts, cuts, margin=30), tolerance=20)


@pytest.mark.parametrize("phase", [0, 0.5])
def test_examples_choose_which_of_two_rests_is_cut(phase):
    path, cuts = repeated(reaching, uneven(14, 320))
    wanted = at_phase(cuts, phase)
    assert matches(*inner(propose_cuts(arm(path), examples=wanted[2:5])[0].cuts, wanted, 40), tolerance=20)


def test_examples_around_nested_strokes():
    path, cuts = repeated(sawing, uneven(12, 300, spread=0.15))
    assert matches(*inner(propose_cuts(arm(path), examples=cuts[1:4])[0].cuts, cuts))


def test_onsets_are_followed_through_rests_of_any_length():
    starts = 200 + np.cumsum([0, 200, 260, 1500, 180, 900, 2500, 300, 700, 220])
    time = np.arange(starts[-1] + 400)
    path = np.outer(sum(bump(time, start, start + 90) for start in starts), [100, 50, 200])
    assert matches(propose_cuts(arm(path), examples=starts[:3])[0].cuts, starts, tolerance=5)


def test_strides_are_followed_round_a_bend():
    strides = uneven(14, 110, spread=0.03)
    swing, cuts = repeated(lambda p: (bump(p, 0.6, 1), 120 * bump(p, 0.5, 0.9)), strides, idle=0)
    heading = np.linspace(0, np.pi, len(swing))
    ground = np.cumsum(60 * swing[:, :1] * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)
    heel = np.column_stack([ground, swing[:, 1]])
    hand = np.column_stack([np.linspace(*ground[[0, -1]], len(heel)), np.full(len(heel), 900)])
    rec = Recording(
        np.stack([hand, heel], axis=1), ("hand", "heel"), 100, found_skeleton=Skeleton(lead="hand")
    )
    strikes = at_phase(cuts, 0.93)
    best = propose_cuts(rec, examples=strikes[:3])[0]
    assert best.marker == "heel"
    assert matches(best.cuts, strikes)
    assert propose_cuts(rec)[0].marker == "heel"


def test_a_rejected_cut_does_not_come_back_nor_beside_it():
    rec, cuts = stirred()
    for examples in (None, cuts[1:4]):
        proposals = propose_cuts(rec, examples=examples, rejected=[cuts[10]])
        assert all(np.abs(each.cuts - cuts[10]).min() > 8 for each in proposals)
    assert matches(*inner(proposals[0].cuts, np.delete(cuts, 10)))


def test_rejecting_a_cut_in_another_movement_removes_its_like():
    path, cuts = repeated(stirring, [60] * 30)
    path[cuts[18] :, :2] *= -1.5
    before, after = (
        propose_cuts(arm(path), examples=cuts[1:4], rejected=r)[0].cuts for r in ([], [cuts[22]])
    )
    assert np.sum(before > cuts[19] - 10) >= 10
    assert np.sum(after > cuts[19] - 10) <= 1
    assert np.sum(after < cuts[17] + 10) == 18


def test_examples_outside_the_range_still_teach():
    rec, cuts = stirred()
    tops = at_phase(cuts, 0.5)
    best = propose_cuts(rec, examples=tops[:3], within=(cuts[10], cuts[16]))[0]
    assert matches(best.cuts, np.append(tops[:3], tops[10:16]))


@pytest.mark.parametrize(("degrees", "rate"), [(0, 100), (0, 240), (90, 100), (200, 50)])
@pytest.mark.parametrize("phase", [0.25, 0.38])
def test_like_another_take_at_any_heading_and_rate(degrees, rate, phase):
    other, other_cuts = stirred(length=100, seed=1)
    rec, cuts = stirred(count=15, length=1.2 * rate, rate=rate, seed=2)
    rec = replace(rec, positions=rec.positions @ Rotation.from_euler("z", degrees, degrees=True).as_matrix())
    best = propose_cuts(rec, like=other.with_cuts(at_phase(other_cuts, phase)))[0]
    assert matches(best.cuts, at_phase(cuts, phase), tolerance=0.04 * rate)


def test_a_take_that_faces_about_the_same_way_keeps_the_axis():
    other, other_cuts = stirred(seed=1)
    rec, _ = stirred(seed=2)
    rec = replace(rec, positions=rec.positions @ Rotation.from_euler("z", 10, degrees=True).as_matrix())
    assert propose_cuts(rec, like=other.with_cuts(other_cuts))[0].convention.endswith(" z minima")


def test_a_take_of_another_action_is_not_sure_however_clear_its_peaks():
    example, cuts = stirred(length=100)
    example = example.with_cuts(cuts[1:-1])
    same, _ = stirred(length=100, seed=1)
    path, _ = repeated(reaching, uneven(12, 100))
    assert np.median(propose_cuts(same, like=example)[0].confidence) > 0.9
    assert propose_cuts(arm(path), like=example)[0].confidence.max() < 0.6


def test_one_example_on_a_ripple_of_a_quiet_coordinate_follows_the_movement():
    path, cuts = repeated(stirring, uneven(20, 100))
    wanted = at_phase(cuts, 0.38)
    path[:, 0] = 5 * np.cos(2 * np.pi * (np.arange(len(path)) - wanted[3]) / 107)
    best = propose_cuts(arm(path, noise=0), examples=wanted[3:4])[0]
    assert matches(best.cuts, wanted, tolerance=4)


def test_own_examples_overrule_the_other_take():
    rec, cuts = stirred()
    tops = at_phase(cuts, 0.5)
    assert matches(propose_cuts(rec, like=rec.with_cuts(cuts), examples=tops[:2])[0].cuts, tops)


def test_like_needs_cuts():
    with pytest.raises(InputError, match="fewer than two cuts"):
        propose_cuts(stirred()[0], like=stirred()[0])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("noise", "pauses"), [(5, [40, 50, 95, 30, 170, 25, 60, 200]), (20, [40, 50, 55, 30, 270, 25, 60, 300])]
)
def test_noisy_gestures_of_several_strokes_are_found_between_uneven_pauses(seed, noise, pauses):
    phase = np.linspace(0, 1, 60)
    wave = np.column_stack([150 * np.sin(8 * np.pi * phase), 0 * phase, 100 * np.sin(np.pi * phase)])
    pieces = [piece for pause in pauses for piece in (np.zeros((pause, 3)), wave)]
    rec = arm(np.vstack([*pieces, np.zeros((140, 3))]), rate=30.0, noise=noise, seed=seed)
    marks = np.cumsum(np.add(pauses, 60)) - 37
    best = propose_cuts(rec, examples=marks[:3])[0]
    assert matches(best.cuts, marks, tolerance=4)


def test_one_correction_carries_on_where_the_movement_fades():
    path, cuts = repeated(stirring, uneven(24, 60))
    rest = path[cuts[12]].copy()
    path[cuts[12] :] = rest + 0.06 * (path[cuts[12] :] - rest)
    rec = arm(path, noise=0.02)
    corrected = propose_cuts(rec, examples=cuts[1:14])[0]
    assert matches(corrected.cuts[corrected.cuts > cuts[13] + 10], cuts[14:], tolerance=4)


def test_rejecting_two_repetitions_in_a_row_makes_uneven_examples_neighbours():
    rec, cuts = stirred(count=40)
    examples = cuts[[1, 5, 14]]
    assert matches(*inner(propose_cuts(rec, examples=examples)[0].cuts, cuts))
    first, second = propose_cuts(rec, examples=examples, rejected=cuts[15:17])[:2]
    assert np.median(np.diff(first.cuts)) > 4 * 60
    assert np.median(np.diff(second.cuts)) == pytest.approx(60, rel=0.1)


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_examples_that_snapped_to_ripples_do_not_choose_that_coordinate(seed):
    path, cuts = repeated(stirring, uneven(20, 100))
    path[:, 0] = smooth(np.random.default_rng(seed).normal(0, 2, len(path)), 3)
    rec = arm(path, noise=0)
    wanted = at_phase(cuts, 0.38)
    ripples = local_maxima(rec.marker("PALM")[:, 0])
    snapped = ripples[np.abs(ripples - wanted[2:10, None]).argmin(axis=1)]
    assert propose_cuts(rec, examples=snapped)[0].kind == "pattern"


def with_coming_and_going(path):
    """The hand comes from its place on the table, and goes back there."""
    way = np.outer(bump(np.arange(60), 0, 120), [-200, 150, -250])
    home = np.tile(path[0] + way[-1], (40, 1))
    return np.vstack([home, path[0] + way[::-1], path, path[-1] + way, home])


@pytest.mark.parametrize("idle", [15, 30, 45])
@pytest.mark.parametrize("shape", [stirring, sawing])
def test_a_bout_opens_and_closes_with_its_repetitions(shape, idle):
    path, cuts = repeated(shape, uneven(8, 150, spread=0.03), idle=idle)
    cuts = cuts + 100
    rec = arm(with_coming_and_going(path))
    assert matches(propose_cuts(rec, examples=cuts[2:5])[0].cuts, cuts, tolerance=15)


def test_no_cut_closes_the_last_of_evenly_timed_onsets():
    starts = 200 + 200 * np.arange(8)
    time = np.arange(starts[-1] + 500)
    path = np.outer(sum(bump(time, start, start + 90) for start in starts), [100, 50, 200])
    assert matches(propose_cuts(arm(path), examples=starts[:3])[0].cuts, starts, tolerance=5)


@pytest.mark.parametrize("length", [45, 55, 200, 240])
def test_a_take_is_followed_by_someone_twice_as_quick_or_as_slow(length):
    model, model_cuts = stirred(12, 100)
    rec, cuts = stirred(12, length, seed=1)
    best = propose_cuts(rec, like=model.with_cuts(model_cuts))[0]
    assert matches(*inner(best.cuts, cuts), tolerance=3)
