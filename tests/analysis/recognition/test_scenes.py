from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.analysis.recognition.body import body_of
from mocaviewer.analysis.recognition.others import annotated_others, is_copy
from mocaviewer.analysis.recognition.scenes import SceneLabeller
from mocaviewer.errors import InputError
from mocaviewer.model import Recording
from mocaviewer.progress import no_progress


@pytest.fixture(scope="module")
def labeller(takes):
    recordings, instances = annotated_others(takes["Scene1"], takes)
    return SceneLabeller(recordings, instances, body_of(recordings), no_progress)


def test_labels_for_given_cuts(labeller, takes):
    scene = takes["Scene1"]
    suggested = labeller.label(scene.with_labels(["wrong"] * len(scene.labels)))
    assert np.array_equal(suggested.cuts, scene.cuts)
    assert np.mean(np.array(suggested.labels) == scene.labels) >= 0.9
    assert np.all((suggested.confidence > 0) & (suggested.confidence <= 1))


@pytest.mark.parametrize("step", [1, 4])
def test_cuts_and_labels_from_nothing_at_any_rate(labeller, takes, step):
    scene = takes["Scene1"]
    blank = Recording(scene.positions[::step], scene.marker_names, scene.rate / step)
    suggested = labeller.cut_and_label(blank)
    ours = blank.with_cuts(suggested.cuts).with_labels(suggested.labels).index
    right = [
        (k := ours.instance_at(sample // step)) is not None and ours.labels[k] == each.label
        for each in scene.instances
        for sample in range(each.start, each.stop)
    ]
    assert np.mean(right) >= 0.7
    assert 5 <= suggested.labels.count("mixing") <= 7
    assert len(suggested.confidence) == len(suggested.labels)


@pytest.mark.parametrize("samples", [2, 400])
def test_nothing_is_suggested_where_nothing_moves(labeller, takes, samples):
    scene = takes["Scene1"]
    still = Recording(scene.positions[:1].repeat(samples, axis=0), scene.marker_names, scene.rate)
    assert labeller.cut_and_label(still).labels == []


def test_a_rest_between_actions_is_a_pause(labeller, takes):
    scene = takes["Scene1"]
    rest = scene.cuts[-2]
    held = np.insert(scene.positions, [rest] * 300, scene.positions[rest], axis=0)
    suggested = labeller.cut_and_label(Recording(held, scene.marker_names, scene.rate))
    assert suggested.labels[np.searchsorted(suggested.cuts, rest + 150) - 1] == "pause"


def test_pauses_are_known_without_a_labelled_scene_and_a_lost_marker_is_done_without(takes, training):
    take = takes["cutting_test"]
    end = take.cuts[-1]
    positions = np.concatenate([take.positions[:end], take.positions[[end] * 200]])
    positions[:, -1] = np.nan
    scene = Recording(positions, take.marker_names, take.rate).with_cuts([*take.cuts, end + 199])
    assert mv.suggest_labels(scene, training).labels == ["cutting"] * 4 + ["pause"]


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
        mv.suggest_labels(scene, copies)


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


def test_a_search_needs_an_instance_but_no_others(takes):
    lone = takes["mixing_tr"].with_cuts([100, 200])
    assert mv.find_similar(lone, 0, []) == []
    with pytest.raises(InputError, match="has 1 instances"):
        mv.find_similar(lone, 1, [])
