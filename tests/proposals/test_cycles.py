import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.cli.main import main
from mocaviewer.model import Event, EventTier, Interval, IntervalTier
from mocaviewer.proposals.checks import check, standing_out
from tests.motions import arm, matches, repeated, stirred, stirring, uneven


def at_phase(cuts, phase):
    return np.round(cuts[:-1] + phase * np.diff(cuts)).astype(int).tolist()


def test_the_events_of_one_cycle_give_the_others():
    rec, cuts = stirred()
    wanted = {"up": at_phase(cuts, 0.35), "down": at_phase(cuts, 0.65)}
    tier = EventTier("turns", items=tuple(Event(samples[4], label) for label, samples in wanted.items()))
    (proposal,) = mv.propose(rec, tier=tier)
    for label, samples in wanted.items():
        assert matches([item.sample for item in proposal.items if item.label == label], samples, 3)


@pytest.mark.parametrize("in_another_take", [False, True])
def test_both_ends_of_an_interval_follow_the_movement(in_another_take):
    path, cuts = repeated(stirring, uneven(12, 100, spread=0.15))
    rec = arm(path)
    starts, stops = at_phase(cuts, 0.3), at_phase(cuts, 0.7)
    tier = IntervalTier("lifts", items=tuple(Interval(starts[k], stops[k], "high") for k in (2, 3)))
    if in_another_take:
        (proposal,) = mv.propose(rec, tier=IntervalTier("lifts"), like=rec.with_tier(tier))
    else:
        (proposal,) = mv.propose(rec, tier=tier)
    assert matches([item.start for item in proposal.items], starts, 4)
    assert matches([item.stop for item in proposal.items], stops, 4)


@pytest.mark.parametrize("late", [0, 9])
def test_intervals_that_touch_do_so_in_every_cycle_also_after_one_edge_is_corrected(late):
    path, cuts = repeated(stirring, uneven(12, 100, spread=0.1))
    ups, downs = at_phase(cuts, 0.25), at_phase(cuts, 0.7)
    marked = [Interval(ups[2], downs[2], "up"), Interval(downs[2], ups[3] + 2, "down")]
    if late:
        marked += [Interval(ups[3] + 2, downs[3], "up"), Interval(ups[5], downs[5] + late, "up")]
    (proposal,) = mv.propose(arm(path), tier=IntervalTier("phases", items=tuple(marked)))
    assert proposal.description == "cycles of 2 kinds, 23 intervals"
    assert [item.stop for item in proposal.items[:-1]] == [item.start for item in proposal.items[1:]]
    assert set(marked) <= set(proposal.items)
    assert matches([item.start for item in proposal.items if item.label == "up"], ups, 4)


def test_a_phase_that_is_much_shorter_than_marked_still_ends_where_the_next_begins():
    path, cuts = repeated(stirring, [100, 100, 100, 100, 100, 100, 100, 100])
    ups, downs = at_phase(cuts, 0.25), at_phase(cuts, 0.7)
    marked = [Interval(ups[1], downs[1], "up"), Interval(downs[1], ups[2], "down")]
    marked += [Interval(ups[2], downs[2], "up"), Interval(ups[4], ups[5] - 15, "up")]
    (proposal,) = mv.propose(arm(path), tier=IntervalTier("phases", items=tuple(marked)))
    assert [item.stop for item in proposal.items[:-1]] == [item.start for item in proposal.items[1:]]


def test_an_odd_instance_stands_out_until_it_is_left_out():
    path, cuts = repeated(stirring, uneven(12, 60))
    path[cuts[5] : cuts[6], 0] *= -1
    rec = arm(path).with_cuts(cuts)
    assert [(each.instance, each.kind) for each in check(rec)] == [(5, "unlike")]
    assert standing_out(rec) == [5]
    assert check(rec.with_tier(rec.index.leaving_out([5]))) == []


def test_the_command_adds_the_other_cycles_to_a_tier(tmp_path, capsys):
    rec, cuts = stirred()
    wanted = at_phase(cuts, 0.35)
    tier = EventTier("turns", items=tuple(Event(sample, "up") for sample in wanted[:2]))
    path = tmp_path / "take.mat"
    mv.save(rec.with_tier(tier), path)
    assert main(["propose", str(path), "--tier", "turns", "--follow", "--save"]) == 0
    assert [str(wanted[0] + 1), str(wanted[0] + 1), "up"] in map(
        str.split, capsys.readouterr().out.splitlines()
    )
    (saved,) = (each for each in mv.load(path).tiers if each.name == "turns")
    assert matches([item.sample for item in saved.items], wanted, 3)
