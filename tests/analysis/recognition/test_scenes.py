from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import mocaviewer as mv
from mocaviewer.analysis.recognition import scene_model
from mocaviewer.analysis.recognition.clips import clips_in
from mocaviewer.analysis.recognition.label_kinds import linking_labels
from mocaviewer.analysis.recognition.others import annotated_others, is_copy
from mocaviewer.analysis.recognition.scene_labeller import SceneLabeller
from mocaviewer.errors import InputError
from mocaviewer.locations import user_folder
from mocaviewer.model import Instance, Recording


@pytest.fixture(scope="module")
def scene(takes):
    return takes["Scene1"]


@pytest.fixture(scope="module")
def labeller(scene, training):
    return SceneLabeller(scene, training)


def _labelled_only(scene, labels):
    return scene.with_labels([labels.get(k, "") for k in range(len(scene.labels))])


def _mixing(scene):
    return [k for k, label in enumerate(scene.labels) if label == "mixing"]


def _label_at(suggested, sample):
    return ["", *suggested.labels, ""][np.searchsorted(suggested.cuts, sample, side="right")]


def test_labels_for_given_cuts(labeller, scene):
    suggested = labeller.label(_labelled_only(scene, {}))
    assert np.array_equal(suggested.cuts, scene.cuts)
    assert np.mean(np.array(suggested.labels) == scene.labels) >= 0.9
    assert np.all((suggested.confidence > 0) & (suggested.confidence <= 1))


@pytest.mark.parametrize(("step", "degrees"), [(1, 0), (4, 130)])
def test_cuts_and_labels_from_nothing_at_any_rate_place_and_heading(scene, training, step, degrees):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    blank = Recording(scene.positions[::step] @ turn + 9 * degrees, scene.marker_names, scene.rate / step)
    suggested = mv.suggest_labels(blank, training)
    right = [
        _label_at(suggested, sample // step) == each.label
        for each in scene.instances
        for sample in range(each.start, each.stop)
    ]
    assert np.mean(right) >= 0.7
    assert 5 <= suggested.labels.count("mixing") <= 7
    assert len(suggested.confidence) == len(suggested.labels)


@pytest.mark.parametrize("label", ["rolling", "Whisking"])
def test_one_correction_mends_a_whole_run_and_nothing_else(labeller, scene, label):
    before = labeller.label(_labelled_only(scene, {})).labels
    after = labeller.label(_labelled_only(scene, {_mixing(scene)[0]: label})).labels
    assert after == [label if k in _mixing(scene) else old for k, old in enumerate(before)]


def test_a_later_correction_takes_over_in_a_run(labeller, scene):
    run = _mixing(scene)
    after = labeller.label(_labelled_only(scene, {run[0]: "slow", run[1]: "slow", run[2]: "fast"})).labels
    assert [after[k] for k in run[:4]] == ["slow", "slow", "fast", "fast"]


@pytest.mark.parametrize("trained", [True, False])
def test_one_instance_with_a_new_label_has_its_run_cut_and_labelled(scene, training, trained):
    run = _mixing(scene)
    first = scene.with_cuts(scene.cuts[run[0] : run[0] + 2]).with_labels(["whisking"])
    suggested = mv.suggest_labels(first, training if trained else [], keep_cuts=False)
    starts = [
        cut for cut, label in zip(suggested.cuts, suggested.labels, strict=False) if label == "whisking"
    ]
    assert starts[-len(run) :] == pytest.approx(scene.cuts[run].tolist(), abs=20)
    assert len(starts) <= len(run) + 1


def test_the_table_of_proposers_offers_labels(scene, training):
    (whole,) = mv.propose(scene.with_cuts([]), "labels", others=training)
    assert [item.label for item in whole.items] == mv.suggest_labels(scene.with_cuts([]), training).labels
    slip = scene.with_tier(scene.index.labelling({0: "mine", 3: "rolling"}))
    check = mv.propose(slip, "labels", others=training)[0]
    assert [(item.start, item.label) for item in check.items] == [(scene.cuts[3], "mixing")]


def test_without_others_a_label_spreads_only_to_its_like(scene):
    suggested = mv.suggest_labels(_labelled_only(scene, {_mixing(scene)[0]: "whisking"}))
    assert [k for k, label in enumerate(suggested.labels) if label == "whisking"] == _mixing(scene)


@pytest.mark.parametrize("seed", range(6))
def test_what_a_person_placed_labelled_or_rejected_stays(labeller, scene, seed):
    random = np.random.default_rng(seed)
    cuts = np.sort(random.choice(scene.sample_count, 7, replace=False))
    labels = random.choice(["", "", "pause", "Mixing", "mine"], 6).tolist()
    rec = scene.with_cuts(cuts).with_labels(labels)
    free = labeller.cut_and_label(rec)
    typed = [each for each in rec.instances if each.label]
    offered = [each for each in map(Instance, free.cuts, free.cuts[1:], free.labels) if each not in typed]
    rejected = offered[::3]

    for suggested in (labeller.cut_and_label(rec, rejected), labeller.label(rec, rejected)):
        instances = set(map(Instance, suggested.cuts, suggested.cuts[1:], suggested.labels))
        assert set(cuts) <= set(suggested.cuts)
        assert instances.issuperset(typed)
        assert instances.isdisjoint(rejected)


def test_what_was_learnt_is_kept_until_the_examples_change(scene, training, monkeypatch):
    few = training[:2]
    blank = _labelled_only(scene, {})
    expected = SceneLabeller(scene, few).label(blank)
    with monkeypatch.context() as patch:
        patch.setattr(scene_model, "TrainingSet", None)
        assert SceneLabeller(scene, few).label(blank).confidence == pytest.approx(expected.confidence)

    for entry in user_folder("cache").rglob("scenes-*"):
        entry.write_bytes(entry.read_bytes()[:5000])
    assert mv.suggest_labels(blank, few).labels == expected.labels
    renamed = [rec.with_labels([f"new {rec.name}"] * len(rec.instances)) for rec in few]
    assert all(label.startswith(("new", "pause")) for label in mv.suggest_labels(blank, renamed).labels)


@pytest.mark.parametrize("samples", [2, 400])
def test_nothing_is_suggested_where_nothing_moves(scene, training, samples):
    still = Recording(scene.positions[:1].repeat(samples, axis=0), scene.marker_names, scene.rate)
    assert mv.suggest_labels(still, training).labels == []


def test_a_rest_between_actions_is_a_pause(scene, training):
    rest = scene.cuts[-2]
    suggested = mv.suggest_labels(
        Recording(_held(scene, rest, 300), scene.marker_names, scene.rate), training
    )
    assert suggested.labels[np.searchsorted(suggested.cuts, rest + 150) - 1] == "pause"


def test_pauses_are_known_without_a_labelled_scene_and_a_lost_marker_is_done_without(takes, training):
    take = takes["cutting_test"]
    end = take.cuts[-1]
    positions = np.concatenate([take.positions[:end], take.positions[[end] * 200]])
    positions[:, -1] = np.nan
    scene = Recording(positions, take.marker_names, take.rate).with_cuts([*take.cuts, end + 199])
    assert mv.suggest_labels(scene, training).labels == ["cutting"] * 4 + ["pause"]


def _held(rec, sample, count):
    """The positions, with a standstill of `count` samples put in."""
    return np.insert(rec.positions, [sample] * count, rec.positions[sample], axis=0)


def test_a_short_rest_between_two_repetitions_is_no_pause(takes, training):
    take = takes["eating_test"]
    rest = take.cuts[2]
    suggested = mv.suggest_labels(Recording(_held(take, rest, 250), take.marker_names, take.rate), training)
    assert _label_at(suggested, rest + 125) == "eating"


def test_a_movement_between_two_long_rests_is_no_pause(takes, training):
    take = takes["eating_test"]
    first = take.instances[1]
    positions = take.positions[np.arange(first.start - 600, first.stop + 600).clip(first.start, first.stop)]
    suggested = mv.suggest_labels(Recording(positions, take.marker_names, take.rate), training)
    assert set(suggested.labels) == {"eating"}


def test_a_held_pose_that_was_annotated_is_no_pause(takes, training):
    def holding(take):
        highest = np.nanargmax(take.marker("PALM")[:, 2])
        tremor = np.random.default_rng(highest).normal(0, 0.1, (900, *take.positions.shape[1:]))
        rec = Recording(take.positions[highest] + tremor, take.marker_names, take.rate)
        return rec.with_cuts([0, 300, 600, 899])

    annotated = holding(takes["eating_tr"]).with_labels(["holding"] * 3)
    assert mv.suggest_labels(holding(takes["eating_test"]), [*training, annotated]).labels == ["holding"] * 3


def test_a_take_that_is_cut_at_both_ends_of_its_way_shows_a_linking_label():
    swing = 100 * np.cos(np.linspace(0, 8 * np.pi, 801))
    stream = swing[:, None, None] * np.ones((1, 1, 3))
    one_way = [Instance(start, start + 100, "carry") for start in range(0, 800, 100)]
    cycles = [Instance(start, start + 200, "stir") for start in range(0, 800, 200)]
    lone = [Instance(0, 100, "sit down")]
    clips = clips_in([stream] * 3, [100] * 3, [one_way, cycles, lone])
    in_scene = np.zeros(len(clips), dtype=bool)
    assert linking_labels(clips, clips.sources, in_scene, 3).tolist() == [True, False, False]


def test_actions_are_told_apart_where_the_movement_never_slows():
    def circling(seed):
        """A hand at one speed, which goes round flat and upright circles in turn."""
        turns = np.random.default_rng(seed).integers(2, 5, 6)
        upright = np.repeat(np.arange(6) % 2, 50 * turns)
        angle = 2 * np.pi * np.arange(len(upright)) / 50
        sine = np.sin(angle)
        hand = 100 * np.column_stack([np.cos(angle), sine * (1 - upright), sine * upright])
        rec = Recording(hand[:, None], ["hand"], 50)
        cuts = np.append(0, 50 * turns.cumsum()).clip(max=len(hand) - 1)
        return rec.with_cuts(cuts).with_labels(["flat", "upright"] * 3)

    scene = circling(0)
    others = [replace(rec, positions=rec.positions + 500) for rec in map(circling, (1, 2))]
    suggested = mv.suggest_labels(scene.with_cuts([]), others)
    right = [_label_at(suggested, k) == each.label for each in scene.instances for k in range(*each[:2])]
    assert np.mean(right) > 0.9


def test_it_never_learns_from_the_scene_or_a_copy(takes, training):
    scene = takes["Scene1"]
    renamed = replace(scene, path=Path("backup.mat"))
    exported = replace(
        renamed, positions=scene.positions[:, ::-1].round(1), marker_names=scene.marker_names[::-1]
    )
    cropped = (
        Recording(scene.positions[500:900], scene.marker_names, 100).with_cuts([0, 99]).with_labels(["a"])
    )
    copies = [scene, renamed, exported, cropped]
    assert annotated_others(scene, copies + training)[0] == training
    assert is_copy(cropped, scene)
    with pytest.raises(InputError, match="nothing to learn"):
        mv.suggest_labels(_labelled_only(scene, {}), copies)


def test_another_take_is_no_copy(takes):
    assert [(a, b) for a in takes for b in takes if a < b and is_copy(takes[a], takes[b])] == []


def test_similar_instances_are_of_the_same_action(takes):
    scene = takes["Scene1"]
    query = scene.labels.index("mixing") + 1
    stranger = Recording(np.zeros((9, 1, 3)), ["head"], 30).with_cuts([0, 8])
    matches = mv.find_similar(scene, query, [*takes.values(), stranger], count=10)
    assert [match.label for match in matches] == ["mixing"] * 10
    assert sorted(matches, key=lambda match: -match.similarity) == matches
    assert (scene, query) not in [(match.recording, match.instance) for match in matches]
    assert mv.find_similar(scene, query, takes, count=1, elsewhere=True)[0].recording.name == "mixing_tr"


def test_instances_that_are_left_out_are_not_found(takes):
    take = takes["mixing_tr"]
    take = take.with_tier(take.index.leaving_out([0, 2]))
    found = {match.instance for match in mv.find_similar(take, 0, [])}
    assert found == set(take.index.kept_instances)


def test_a_search_needs_an_instance_but_no_others(takes):
    lone = takes["mixing_tr"].with_cuts([100, 200])
    assert mv.find_similar(lone, 0, []) == []
    with pytest.raises(InputError, match="has 1 instances"):
        mv.find_similar(lone, 1, [])
