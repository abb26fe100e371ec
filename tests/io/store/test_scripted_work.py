"""Whatever a script puts into a recording is saved so that it opens again, or is refused."""

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.io.store.saving import save_in_place


@pytest.fixture
def rec(tmp_path):
    positions = np.random.default_rng(0).uniform(100, 900, (100, 2, 3))
    mv.save(mv.Recording(positions, ("a", "b"), 100), tmp_path / "a.mat")
    return mv.load(tmp_path / "a.mat")


def test_tiers_made_from_arrays_open_again(rec):
    samples = np.round(np.array([0.5, 0.6, 0.1, 0.2]) * rec.rate)
    intervals = [mv.Interval(*samples[:2], label=np.int64(3)), mv.Interval(*samples[2:], subject=7)]
    rec = rec.with_tier(mv.IntervalTier("states", items=intervals))
    rec = rec.with_tier(mv.EventTier("taps", items=[mv.Event(sample, 1) for sample in samples]))
    rec = rec.with_tier(mv.CutTier("phases", cuts=np.sort(samples), labels=np.arange(3)))
    mv.save(rec)
    back = mv.load(rec.path)
    assert back.annotation == rec.annotation
    assert back.tier("states").items == (mv.Interval(10, 20, subject="7"), mv.Interval(50, 60, "3"))
    assert back.tier("taps").items == tuple(mv.Event(sample, "1") for sample in (10, 20, 50, 60))
    assert back.tier("phases").instances == [(10, 20, "0"), (20, 50, "1"), (50, 60, "2")]


@pytest.mark.parametrize("sample", [2.5, np.nan, "2", None])
def test_a_position_that_is_no_whole_sample_is_refused(sample):
    for make in (mv.Event, lambda start: mv.Interval(start, 9), lambda cut: mv.CutTier(cuts=(cut,))):
        with pytest.raises(mv.InputError, match="whole samples"):
            make(sample)


def test_work_that_could_not_be_read_again_replaces_nothing(rec):
    rec = rec.with_tier(mv.EventTier("taps", items=(mv.Event(5),)))
    mv.save(rec)
    with pytest.raises(mv.FileError, match=r"cameras\[0\].offset"):
        mv.save(rec.with_cameras([mv.Camera("side.mp4", offset=np.nan)]))
    assert mv.load(rec.path).work == rec.work


@pytest.mark.parametrize(
    "tier",
    [
        mv.IntervalTier("late", items=[mv.Interval(100, 300)]),
        mv.EventTier("late", items=[mv.Event(100)]),
        mv.EventTier("late", items=[mv.Event(-1)]),
        mv.CutTier("late", cuts=(5, 100)),
    ],
)
def test_an_item_outside_the_recording_is_refused(rec, tier):
    for path in (None, rec.path.with_suffix(".eaf")):
        with pytest.raises(mv.InputError, match='"late" must lie within samples 0 to 99'):
            mv.save(rec.with_tier(tier), path)
    assert mv.load(rec.path).tier("late") is None


def test_an_interval_ends_with_the_recording(rec):
    mv.save(rec.with_tier(mv.IntervalTier("states", items=[mv.Interval(90, rec.sample_count, "rest")])))
    back = mv.load(rec.path)
    assert (back.tier("states").items, back.notes) == ((mv.Interval(90, 99, "rest"),), ())


def test_items_that_were_stored_outside_are_pointed_out_and_kept(rec):
    late = mv.IntervalTier("late", items=[mv.Interval(90, 120), mv.Interval(150, 300)])
    save_in_place(rec.with_tier(late), "", rec.revision, overwrite=False)
    back = mv.load(rec.path)
    assert '2 items outside its samples, in "late"' in back.notes[0]
    mv.save(back.with_cuts([3, 9]))
    assert mv.load(rec.path).tier("late") == late


def test_a_camera_that_is_not_there_cannot_be_replaced(rec):
    with pytest.raises(mv.InputError, match="0 cameras"):
        rec.with_camera(0, mv.Camera("side.mp4"))
