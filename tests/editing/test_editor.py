"""The one editor, without a window."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mocaviewer as mv
from mocaviewer.editing import labelling, placing, reviewing, selecting, tier_managing, undoing
from mocaviewer.editing.dataset_reader import DatasetReader
from mocaviewer.editing.document import Document
from mocaviewer.editing.editor import INDEX, Editor, NothingThere, TierKey
from mocaviewer.editing.label_keys import assign_keys
from mocaviewer.editing.proposing import Question, has_first_examples
from mocaviewer.editing.tier_edits import extent, items_of, position_of, start_of
from mocaviewer.errors import InputError
from mocaviewer.io.store.autosave import left_behind
from mocaviewer.model import Annotation, CutTier, Event, EventTier, Interval, IntervalTier, Recording
from mocaviewer.progress import no_progress
from mocaviewer.proposals import Proposal
from tests.motions import stirred
from tests.teams import annotate, write_take

ACTIVITIES = TierKey("", "activities")


@pytest.fixture
def take(tmp_path):
    return write_take(tmp_path / "stir.mat", [10, 100, 200, 300])


@pytest.fixture
def editor(take):
    document = Document(take)
    yield Editor(document)
    document.close(discard=True)


def intervals(editor):
    return [(each.start, each.stop, each.label) for each in editor.tiers[ACTIVITIES].items]


def offer(editor, items, convention="a way", learns=False):
    reviewing.begin(editor, learns=learns)
    reviewing.take(editor, [proposal(items, convention)], editor.tier)
    reviewing.go_on(editor, -1)


def proposal(items, convention="a way"):
    if isinstance(items[0], int):
        return Proposal(np.array(items), np.ones(len(items)), convention, 100.0)
    return Proposal.of_items(items, np.ones(len(items)), convention, 100.0)


def proposed(editor):
    return [each.item for each in editor.suggestions]


THREE_OF_EACH = [
    CutTier("other", cuts=(20, 120, 220)),
    IntervalTier("other", items=(Interval(20, 50), Interval(120, 150), Interval(220, 250))),
    EventTier("other", items=(Event(20), Event(120), Event(220))),
]


@pytest.mark.parametrize("tier", THREE_OF_EACH)
def test_every_kind_is_stepped_nudged_removed_and_undone_alike(editor, tier):
    editor.change("Add", tier)
    assert selecting.step(editor, 60, 1).go_to == 120
    assert placing.shift_selection(editor, 5) == 5
    assert list(map(start_of, items_of(editor.tier))) == [20, 125, 220]
    assert placing.remove(editor).go_to == 220
    assert selecting.step(editor, 220, -1).go_to == 20
    editor.activate(INDEX)
    assert undoing.undo(editor).go_to == 125
    assert (editor.active.name, list(map(start_of, editor.selected))) == ("other", [125])
    selecting.select_range(editor, 0, 200)
    placing.remove(editor)
    assert list(map(start_of, items_of(editor.tier))) == [220]
    assert editor.recording.index.cuts == (10, 100, 200, 300)


@pytest.mark.parametrize("tier", THREE_OF_EACH)
def test_every_kind_is_reviewed_alike(editor, tier):
    first, second, third = items_of(tier)
    editor.change("Add", type(tier)("other"))
    offer(editor, [first, second, third])
    assert reviewing.accept_and_go_on(editor, 20).go_to == 120
    assert placing.remove(editor).go_to == 220
    assert proposed(editor) == [third]
    undoing.undo(editor)
    assert proposed(editor) == [second, third]
    placing.shift_selection(editor, 2)
    reviewing.accept_all(editor)
    assert (list(map(start_of, items_of(editor.tier))), proposed(editor)) == ([20, 122, 220], [])


def test_a_label_between_start_and_end_goes_to_the_interval_just_started(editor):
    placing.add_interval(editor, 5, 15)
    labelling.set_label(editor, 15, "earlier")
    placing.start_interval(editor, 40)
    assert labelling.key_would_label(editor, 55, "pour", live=True)
    labelling.set_label(editor, 55, "pour")
    placing.end_interval(editor, 90)
    assert intervals(editor) == [(5, 15, "earlier"), (40, 90, "pour")]
    assert not editor.ongoing


def test_an_ongoing_interval_outlives_a_save_and_can_then_be_ended(editor, take):
    labelling.code(editor, 40, "pour")
    placing.catch_up(editor, 70)
    editor.document.save()
    assert mv.load(take).annotation.tier("activities").items == (Interval(40, 70, "pour", ongoing=True),)
    again = Editor(Document(take))
    placing.end_interval(again, 90)
    assert again.tier.items == (Interval(40, 90, "pour"),)
    again.document.close(discard=True)


def test_an_ongoing_interval_outlives_a_crash(take):
    document = Document(take)
    placing.start_interval(Editor(document), 40)
    document.close()
    (edits,) = left_behind(mv.load(take))
    assert edits.work[0].tier("activities").items == (Interval(40, 40, ongoing=True),)


def test_coded_behaviours_overlap_in_any_order_and_by_subject(editor):
    for sample, label in ((10, "a"), (20, "b"), (25, "drop"), (30, "a"), (35, "c"), (40, "b"), (50, "c")):
        labelling.code(editor, sample, label, event_labels={"drop"})
    assert intervals(editor) == [(10, 30, "a"), (20, 40, "b"), (35, 50, "c")]
    assert (editor.recording.events, editor.active) == ([Event(25, "drop")], ACTIVITIES)
    for sample, subject in ((60, "cook"), (70, "guest"), (80, "cook"), (90, "guest")):
        editor.subject = subject
        labelling.code(editor, sample, "a")
    assert intervals(editor)[3:] == [(60, 80, "a"), (70, 90, "a")]


def test_a_label_stays_an_event_or_an_interval_whichever_tier_is_active(editor):
    labelling.code(editor, 10, "stir")
    labelling.code(editor, 20, "stir")
    placing.add_event(editor, 30)
    labelling.set_label(editor, 30, "tap")
    for sample, label in ((40, "stir"), (45, "tap"), (50, "stir")):
        labelling.code(editor, sample, label)
    assert intervals(editor) == [(10, 20, "stir"), (40, 50, "stir")]
    assert [event.sample for event in editor.recording.events] == [30, 45]


def test_escape_drops_only_an_interval_that_holds_no_work(editor):
    labelling.code(editor, 10, "stir")
    placing.start_interval(editor, 20)
    for _ in range(3):
        placing.escape(editor)
    assert (intervals(editor), editor.active) == ([(10, 10, "stir")], ACTIVITIES)


LABELS = [Interval(10, 100, "a"), Interval(100, 200, "b"), Interval(200, 300, "c")]


def test_a_label_during_a_review_goes_to_the_selected_proposal_and_stays(editor):
    editor.change("Clear", CutTier())
    offer(editor, LABELS)
    reviewing.accept_and_go_on(editor, 10)
    assert labelling.target(editor, 100).label == "b"
    assert labelling.set_label(editor, 100, "mine").go_to == 200
    reviewing.accept_all(editor)
    assert editor.recording.labels == ["a", "mine", "c"]


def test_accepting_all_never_replaces_a_label(editor):
    labelling.set_label(editor, 50, "before")
    offer(editor, LABELS)
    editor.select()
    labelling.set_label(editor, 150, "meanwhile")
    assert "replace labels" in reviewing.accept_all(editor).message
    assert editor.recording.labels == ["before", "meanwhile", "c"]
    reviewing.go_on(editor, -1)
    reviewing.accept_and_go_on(editor, 10)
    assert editor.recording.labels == ["a", "meanwhile", "c"]


def test_a_proposed_instance_follows_a_cut_that_was_moved(editor):
    editor.change("Clear", CutTier())
    offer(editor, LABELS)
    reviewing.accept_and_go_on(editor, 10)
    placing.nudge(editor, 100, 4)
    reviewing.accept_all(editor)
    assert editor.recording.instances == [(10, 104, "a"), (104, 200, "b"), (200, 300, "c")]


def answer_again(editor, items):
    reviewing.take(editor, [proposal(items)], editor.tier)


@pytest.mark.parametrize("to", [40, 85, 115, 170])
def test_a_proposed_boundary_that_is_moved_does_not_come_back(editor, to):
    editor.change("Clear", CutTier())
    offer(editor, LABELS, learns=True)
    editor.select([LABELS[1]])
    for _ in range(5):
        placing.shift_selection(editor, (to - 100) // 5, gesture="drag")
    wanted = [Interval(10, to, "a"), Interval(to, 200, "b"), LABELS[2]]
    assert proposed(editor) == wanted
    first, second = sorted((to, 101))
    sliver = Interval(first, second, "b")
    answer_again(editor, [Interval(10, first, "a"), sliver, Interval(second, 200, "b"), LABELS[2]])
    assert proposed(editor) == wanted

    undoing.undo(editor)
    answer_again(editor, LABELS)
    assert proposed(editor) == LABELS
    undoing.redo(editor)
    reviewing.accept_all(editor)
    assert editor.recording.instances == [(10, to, "a"), (to, 200, "b"), (200, 300, "c")]


def test_a_long_drag_removes_only_the_proposed_instances_that_it_crosses_whole(editor):
    editor.change("Clear", CutTier())
    cuts = [10, 40, 60, 120, 180, 240, 300, 360]
    instances = [Interval(*ends, label) for ends, label in zip(pairwise(cuts), "abcdefg", strict=True)]
    offer(editor, instances, learns=True)
    editor.select([instances[2]])
    placing.shift_selection(editor, 210, gesture="drag")
    assert proposed(editor) == [instances[0], Interval(40, 270, "b"), Interval(270, 300, "f"), instances[6]]


def test_a_short_instance_before_a_long_one_keeps_its_label(editor):
    editor.change("Clear", CutTier())
    offer(editor, [Interval(10, 100, "stir"), Interval(100, 120, "reach"), Interval(120, 300, "pause")])
    reviewing.accept_and_go_on(editor, 10)
    reviewing.accept_all(editor)
    assert editor.recording.instances == [(10, 100, "stir"), (100, 120, "reach"), (120, 300, "pause")]


@pytest.mark.parametrize("cut, labels", [(110, "abc"), (150, "abbc")])
def test_a_cut_that_is_added_replaces_a_boundary_nearby_or_else_splits_the_instance(editor, cut, labels):
    editor.change("Clear", CutTier())
    offer(editor, LABELS)
    placing.add_cut(editor, cut)
    reviewing.accept_all(editor)
    assert cut in editor.cuts.cuts
    assert editor.recording.labels == list(labels)


def test_a_label_goes_to_the_proposal_under_the_playhead_and_not_to_the_gap_around_it(editor):
    editor.change("Ends", CutTier(cuts=(0, 10, 300, 310), labels=("first", "", "last")))
    offer(editor, LABELS)
    editor.select()
    assert labelling.target(editor, 150).label == "b"
    labelling.set_label(editor, 150, "mine")
    assert editor.recording.labels == ["first", "", "mine", "", "last"]
    assert proposed(editor) == [LABELS[0], LABELS[2]]


def test_a_rejected_instance_does_not_return_under_another_label(editor):
    editor.change("Clear", CutTier())
    offer(editor, LABELS, learns=True)
    placing.remove(editor)
    answer_again(editor, [Interval(12, 40, "new"), Interval(40, 100, "b"), *LABELS[1:]])
    assert proposed(editor) == LABELS[1:]
    longer = Interval(10, 200, "b")
    answer_again(editor, [longer, LABELS[2]])
    assert proposed(editor) == [longer, LABELS[2]]


def test_rejections_are_undone_and_redone_in_order_with_the_edits(editor):
    editor.change("Clear", CutTier())
    offer(editor, [50, 100, 150, 200, 250])
    states = [(editor.cuts.cuts, proposed(editor))]
    for act in (placing.remove, lambda editor: reviewing.accept_and_go_on(editor, 100), placing.remove):
        act(editor)
        states.append((editor.cuts.cuts, proposed(editor)))
    for state in states[-2::-1]:
        undoing.undo(editor)
        assert (editor.cuts.cuts, proposed(editor)) == state
    assert undoing.redo_label(editor) == "Reject"
    for state in states[1:]:
        undoing.redo(editor)
        assert (editor.cuts.cuts, proposed(editor)) == state
    assert undoing.redo_label(editor) == ""


def test_only_a_new_example_changes_the_way_on_show(editor):
    editor.change("Examples", CutTier(cuts=(10, 50)))
    offer(editor, [10, 50, 90, 130, 170], "y minima", learns=True)
    placing.remove(editor)
    other_axis = proposal([10, 50, 100, 140], "z minima")
    reviewing.take(editor, [other_axis], editor.tier)
    assert proposed(editor) == [130, 170]
    reviewing.take(editor, [other_axis, proposal([10, 50, 170], "y minima")], editor.tier)
    assert proposed(editor) == [170]
    placing.add_cut(editor, 140)
    reviewing.take(editor, [other_axis], editor.tier)
    assert editor.review.proposal is other_axis


def test_rejections_outlive_the_review_until_forgotten_or_the_tier_is_cleared(editor):
    editor.change("Clear", CutTier())
    offer(editor, [50, 150, 250])
    placing.remove(editor)
    placing.escape(editor)
    offer(editor, [51, 150, 250])
    assert proposed(editor) == [150, 250]
    reviewing.accept_all(editor)
    selecting.select_all(editor)
    placing.remove(editor)
    offer(editor, [50, 150, 250])
    assert proposed(editor) == [50, 150, 250]


def test_only_dismissing_what_examples_brought_stops_further_examples_asking(editor):
    editor.change("Clear", CutTier())
    offer(editor, [50, 150, 250], learns=True)
    placing.escape(editor)
    editor.change("Examples", CutTier(cuts=(10, 50)))
    assert has_first_examples(editor)
    offer(editor, [10, 50, 90], learns=True)
    placing.escape(editor)
    placing.add_cut(editor, 90)
    assert not has_first_examples(editor)


@pytest.mark.parametrize("length", [0, 30])
def test_a_proposer_of_cuts_proposes_events_and_intervals_of_one_kind(length):
    positions = np.zeros((1000, 1, 3))
    positions[:, 0, 2] = 100 * np.cos(2 * np.pi * np.arange(1000) / 100)
    rec = Recording(positions, ("HEEL",), 100.0)
    tier = EventTier(
        "e", items=(Event(150, "strike", "Left"), Event(190, "off"), Event(250, "strike", "Left"))
    )
    if length:
        tier = IntervalTier(
            "i", items=tuple(Interval(e.sample, e.sample + length, e.label, e.subject) for e in tier.items)
        )
    best = Question(kind=("strike", "Left"), unasked=True)(rec, tier, [], no_progress)[0]
    starts, stops = np.transpose([extent(item) for item in best.items])
    assert starts.tolist() == list(range(50, 1000, 100))
    assert stops == pytest.approx(starts + length, abs=1)
    assert {(item.label, item.subject) for item in best.items} == {("strike", "Left")}


def test_what_comes_unasked_keeps_to_one_kind_and_touches_as_the_examples_do():
    rec, cuts = stirred(count=10)
    marked = [Interval(int(cuts[k]), int(cuts[k + 1]), "stir") for k in (2, 3)]
    tier = IntervalTier("phases", items=(*marked, Interval(int(cuts[4]) - 9, int(cuts[4]), "note")))
    (found,) = Question(kind=("stir", ""), unasked=True)(rec, tier, (), no_progress)
    assert [item.label for item in found.items] == ["stir"] * 10
    assert [item.stop for item in found.items[:-1]] == [item.start for item in found.items[1:]]


def test_leaving_out_toggles_instances_and_intervals(editor):
    labelling.toggle_left_out(editor, 150)
    assert list(editor.cuts.kept_instances) == [0, 2]
    labelling.toggle_left_out(editor, 150)
    assert not editor.document.modified
    with pytest.raises(NothingThere):
        labelling.toggle_left_out(editor, 5)
    placing.add_interval(editor, 20, 60)
    labelling.toggle_left_out(editor, 0)
    assert editor.tier.kept_instances == {}


def test_an_item_that_is_moved_onto_its_twin_is_not_lost(editor):
    editor.change("Add", EventTier("events", items=(Event(20), Event(21))), [Event(20)])
    placing.nudge(editor, 20, 1)
    assert len(editor.tier.items) == 2


def test_others_tiers_cannot_be_changed_and_the_index_keeps_its_name(editor):
    with pytest.raises(InputError, match="keeps its name"):
        tier_managing.rename_tier(editor, "x")
    editor.show_others({"first": Annotation(CutTier(cuts=(5, 50)))})
    selecting.next_tier(editor)
    selecting.select_all(editor)
    with pytest.raises(InputError, match="read-only"):
        placing.remove(editor)
    tier_managing.copy_tier(editor)
    assert (editor.active, editor.tier.cuts) == (("", "index 2"), (5, 50))


def test_labels_beyond_nine_get_free_letters_of_their_own():
    labels = [*"abcdefghi", "rinse", "rub", "wipe", "chosen"]
    keys = assign_keys(labels, {"chosen": "R", "b": "1"}, taken={"Shift+W"})
    assert [keys[label] for label in ("a", "b", "i")] == ["2", "1", "9"]
    assert [keys[label] for label in labels[9:]] == ["Shift+R", "Shift+U", "Shift+I", "R"]


def test_the_reader_knows_annotator_blind_work_and_unsaved_edits(take):
    annotate(take, "first", [50, 150])
    unsaved = mv.load(take).with_cuts([1, 2])
    reader = DatasetReader((take,), "second", edited={(take, ""): unsaved})
    assert reader.read(take).index.cuts == ()
    assert reader.read_example(take) is unsaved
    assert replace(reader, blind=True).read_example(take).index.cuts == ()
    assert replace(reader, annotator="first").read_example(take).index.cuts == (50, 150)
    batch = reader.read_all([take, take.with_name("gone.mat")])
    assert (len(batch.recordings), batch.note) == (1, " Could not be read: gone.mat.")


ACTS = [
    placing.add_cut,
    placing.add_event,
    placing.start_interval,
    placing.end_interval,
    placing.catch_up,
    labelling.toggle_left_out,
    reviewing.accept_and_go_on,
    lambda editor, at: placing.nudge(editor, at, 1),
    lambda editor, at: placing.move_edge(editor, at, at % 2),
    lambda editor, at: placing.remove(editor),
    lambda editor, at: placing.escape(editor),
    lambda editor, at: labelling.code(editor, at, "ab"[at % 2]),
    lambda editor, at: labelling.set_label(editor, at, "ab"[at % 2]),
    lambda editor, at: selecting.step(editor, at, 1),
    lambda editor, at: selecting.select_range(editor, at, 8),
    lambda editor, at: selecting.next_tier(editor),
    lambda editor, at: tier_managing.remove_tier(editor),
    lambda editor, at: offer(
        editor, [*items_of(THREE_OF_EACH[list(map(type, THREE_OF_EACH)).index(type(editor.tier))])]
    ),
    lambda editor, at: reviewing.accept_all(editor),
    lambda editor, at: undoing.undo(editor),
    lambda editor, at: undoing.redo(editor),
]


def test_any_order_of_edits_keeps_the_selection_real_and_can_be_undone(take):
    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 12)), min_size=15, max_size=40))
    def check(acts):
        editor = Editor(Document(take))
        for act, playhead in acts:
            with suppress(InputError):
                act(editor, playhead)
            for item in editor.selected:
                assert item in proposed(editor) or position_of(editor.tier, item) is not None
            assert list(items_of(editor.tier)) == sorted(set(items_of(editor.tier)))
        while undoing.undo_label(editor):
            undoing.undo(editor)
        assert not editor.document.modified
        editor.document.close(discard=True)

    check()


def test_while_playing_over_instances_a_key_codes_only_a_label_that_was_coded_before(editor):
    labelling.code(editor, 10, "stir")
    labelling.code(editor, 20, "stir")
    editor.activate(INDEX)
    assert not labelling.key_would_label(editor, 50, "stir", live=True)
    assert labelling.key_would_label(editor, 50, "stir", live=False)
    assert labelling.key_would_label(editor, 50, "new", live=True)


def test_a_side_stays_with_the_files_events(editor):
    strike = Event(20, "Foot Strike", "Left")
    editor.change("Add", EventTier("file events", items=(strike,)))
    selecting.pick(editor, strike)
    placing.add_interval(editor, 5, 9)
    labelling.code(editor, 120, "Foot Strike")
    assert editor.tier.items == (Interval(5, 9),)
    assert editor.recording.file_events.items == (strike, replace(strike, sample=120))
