from hypothesis import given

from mocaviewer.model import CutTier, Event, EventTier, IntervalTier
from mocaviewer.model.tiers import as_intervals
from mocaviewer.team.consensus import Consensus, choosing, followed
from tests.teams import cut_lists, tier, tiers


def siding_with(consensus, annotator):
    result = consensus.draft
    for dispute in consensus.disputes:
        result = choosing(result, dispute, annotator)
    return result


def test_the_draft_has_the_median_where_all_agree_and_the_majority_elsewhere():
    lists = (10, 100, 200, 300), (12, 130, 200, 250, 302), (14, 101, 301)
    consensus = Consensus({str(k): CutTier(cuts=cuts) for k, cuts in enumerate(lists)}, 5)
    assert consensus.draft.cuts == (12, 101, 200, 301)
    assert [(d.kind, d.extent) for d in consensus.disputes] == [
        ("timing", (100, 130)),
        ("missing", (200, 200)),
        ("missing", (250, 250)),
    ]
    assert [followed(consensus.draft, d) for d in consensus.disputes] == [[2], [0, 1], [0, 2]]
    assert siding_with(consensus, 2).cuts == (12, 101, 301)


def test_labels_are_disputed_and_follow_their_cuts():
    a = CutTier(cuts=(0, 100, 200, 300), labels=("reach", "stir", "pause"))
    b = CutTier(cuts=(0, 120, 200, 250, 300), labels=("Reach", "pour", "pause", "pause"))
    consensus = Consensus({"a": a, "b": b}, 5)
    assert [d.kind for d in consensus.disputes] == ["timing", "label", "missing"]
    assert siding_with(consensus, 0).same_cuts_and_labels(a)
    assert siding_with(consensus, 1).labels == ("reach", "pour", "pause", "pause")


@given(cut_lists, cut_lists)
def test_siding_with_one_person_throughout_gives_their_cuts(a, b):
    consensus = Consensus({"a": CutTier(cuts=tuple(a)), "b": CutTier(cuts=tuple(b))}, 0)
    assert [list(siding_with(consensus, k).cuts) for k in (0, 1)] == [a, b]


@given(tiers, tiers)
def test_siding_with_one_person_throughout_gives_their_intervals(a, b):
    consensus = Consensus({"a": a, "b": b}, 0)
    assert [siding_with(consensus, k).items for k in (0, 1)] == [a.items, b.items]


def test_events_and_mixed_kinds():
    a, b = (EventTier("e", items=(Event(10, "tap"), Event(s, label))) for s, label in ((90, "x"), (91, "y")))
    consensus = Consensus({"a": a, "b": b}, 3)
    assert [d.kind for d in consensus.disputes] == ["label"]
    assert siding_with(consensus, 1).items == b.items
    assert not Consensus({"a": CutTier(cuts=(5, 50)), "b": tier((6, 49))}, 3).disputes


def test_what_half_have_left_out_stays_left_out():
    cuts = CutTier(cuts=(0, 100, 200, 300))
    everyone = {"a": cuts.leaving_out([0]), "b": cuts.leaving_out([1]), "c": cuts.leaving_out([1])}
    assert list(Consensus(everyone, 5).draft.kept_instances) == [0, 2]
    intervals = {name: IntervalTier("t", items=as_intervals(each)) for name, each in everyone.items()}
    assert list(Consensus(intervals, 5).draft.kept_instances) == [0, 2]
