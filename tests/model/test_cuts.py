import pytest
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.errors import InputError
from mocaviewer.model import CutTier

TIER = CutTier(cuts=(10, 20, 30, 40), labels=("a", "b", "c"))
samples = st.sets(st.integers(0, 59), max_size=12)


def test_splitting_copies_the_label_and_extending_adds_none():
    assert TIER.adding([5, 25, 50]).labels == ("", "a", "b", "b", "c", "")


def test_merging_keeps_the_left_label():
    assert TIER.removing([20]).labels == ("a", "c")
    assert TIER.removing([10, 40]).labels == ("b",)


def test_new_cuts_take_labels_by_greatest_overlap():
    assert TIER.with_cuts([0, 10, 12, 29, 55, 58]).labels == ("", "a", "b", "c", "")


def test_a_cut_stops_short_of_its_neighbour_and_of_the_ends():
    assert TIER.shifting([20], 99, sample_count=60)[0].cuts == (10, 29, 30, 40)
    assert TIER.shifting([10, 20], -99, sample_count=60)[0].cuts == (0, 10, 30, 40)
    assert TIER.shifting([40], 99, sample_count=60)[1] == 19


def test_a_moved_proposal_becomes_the_persons_own():
    tier = TIER.adding([10, 15], accepted=True)
    assert tier.accepted == {15}
    assert tier.shifting([15], 1, sample_count=60)[0].accepted == set()


def test_a_cut_belongs_to_the_instance_it_starts():
    assert [TIER.instance_at(s) for s in (9, 10, 19, 20, 40, 41)] == [None, 0, 0, 1, 2, None]


def test_disordered_cuts_are_refused():
    with pytest.raises(InputError):
        CutTier(cuts=(3, 3))


@given(samples, samples, samples, st.integers(-70, 70))
def test_edits_keep_one_label_per_instance(added, removed, moved, by):
    tier = TIER.adding(added).removing(removed)
    shifted, _ = tier.shifting(moved & set(tier.cuts), by, sample_count=60)
    assert len(shifted.cuts) == len(tier.cuts)
    assert all(0 <= cut < 60 for cut in shifted.cuts)
    assert len(shifted.labels) in (0, shifted.instance_count)
    assert shifted.with_cuts(shifted.cuts) == shifted
