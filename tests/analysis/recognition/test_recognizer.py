from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import mocaviewer as mv
from mocaviewer.analysis.recognition import METHOD_WORDS
from mocaviewer.analysis.recognition.body import MAX_MARKERS, body_of
from mocaviewer.analysis.recognition.classes import classed_instances
from mocaviewer.analysis.recognition.evaluation import Evaluation, Prediction
from mocaviewer.analysis.recognition.recognizer import METHODS
from mocaviewer.errors import Cancelled, FileError, InputError
from mocaviewer.model import Recording


@pytest.fixture(scope="module")
def trained(training):
    return cache(lambda method="motion": mv.train_recognizer(training, method=method))


def test_every_method_is_described():
    assert list(METHODS) == list(METHOD_WORDS)


@pytest.mark.parametrize("method", METHODS)
def test_recognises_other_takes_and_survives_saving(trained, mocap, tmp_path, method):
    evaluation = trained(method).evaluate(mocap / "test")
    assert evaluation.mean_class_accuracy >= 0.9
    assert set(evaluation.class_accuracy) == {"cutting", "eating", "reaching"}

    trained(method).save(tmp_path / "model.npz")
    assert mv.load_recognizer(tmp_path / "model.npz").evaluate(mocap / "test") == evaluation
    with np.load(tmp_path / "model.npz", allow_pickle=False) as stored:
        assert all(stored[name].dtype.kind in "iufU" for name in stored)


def test_neither_name_place_heading_rate_nor_marker_order_matters(trained, takes):
    rec = takes["eating_test"]
    moved = rec.positions[::2, ::-1] @ Rotation.from_euler("z", 15, degrees=True).as_matrix() + [
        900,
        -400,
        700,
    ]
    names = [name.lower() for name in rec.marker_names[::-1]]
    other = Recording(moved, names, rec.rate / 2, path=Path("mixing_test.mat")).with_cuts(rec.cuts // 2)
    assert trained().predict(other) == ["eating"] * 4


def test_each_instance_is_judged_alone(trained, takes):
    scene = takes["Scene1"]
    alone = [trained().predict(scene.with_cuts(each[:2]))[0] for each in scene.instances]
    assert alone == trained().predict(scene)


def test_a_motionless_instance_is_told_by_its_posture(trained, takes):
    rec = takes["rolling_tr"]
    held = np.repeat(rec.positions[[rec.cuts[2] + 20]], 80, axis=0)
    assert trained().predict(Recording(held, rec.marker_names, rec.rate)) == ["rolling"]


def test_gaps_are_bridged_but_a_missing_marker_is_named(trained, takes):
    rec = takes["cutting_test"]
    positions = rec.positions.copy()
    positions[::7] = np.nan
    assert trained().predict(replace(rec, positions=positions)) == ["cutting"] * 4
    positions[:, rec.marker_column("IND")] = np.nan
    with pytest.raises(InputError, match=r"cutting_test\.mat lacks .* IND"):
        trained().predict(replace(rec, positions=positions))


def _trial(name, seed, markers):
    """An uncut trial of a body with no known skeleton, whose last marker waves or bows."""
    random, phase = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 40)
    positions = np.random.default_rng(0).uniform(0, 900, (markers, 3)) + random.normal(0, 1, (40, markers, 3))
    positions[:, -1, 0 if name == "Wave" else 2] += random.uniform(150, 250) * np.sin(phase)
    return Recording(positions, [f"m{k}" for k in range(markers)], 30, path=Path(f"{name}_{seed:02}.c3d"))


@pytest.mark.parametrize(("method", "markers"), [("motion", 1), ("histograms", 3), ("lie", 8)])
def test_whole_trials_of_any_body_are_classed_by_file_name(method, markers):
    trials = [_trial(name, seed, markers) for seed in range(6) for name in ("Wave", "Bow")]
    evaluation = mv.train_recognizer(trials[:8], method=method).evaluate(trials[8:])
    assert evaluation.class_accuracy == {"bow": 1, "wave": 1}


def test_a_large_marker_set_is_thinned_to_a_tree():
    body = body_of([_trial("Wave", 0, 90)])
    assert len(body.markers) == MAX_MARKERS
    assert body.markers[body.lead] == "m89"
    assert sorted([body.root, *body.bones[:, 1]]) == list(range(MAX_MARKERS))


@pytest.mark.parametrize(
    "hips", [("LASI", "RASI"), ("HipLeft", "HipRight"), ("Ann:left_hip", "Ann:right_hip")]
)
def test_a_body_with_hips_is_turned_to_face_one_way(hips):
    poses = np.random.default_rng(1).uniform(0, 900, (1, 5, 4, 3))
    body = body_of([Recording(poses[0], (*hips, "head", "hand"), 30)])
    turned = poses @ Rotation.from_euler("z", 130, degrees=True).as_matrix() + 50
    assert body.facing_forward(turned) == pytest.approx(body.facing_forward(poses))


def test_classes_are_labels_or_else_the_action(takes):
    scene, take = takes["Scene1"], takes["reaching_tr"]
    partly = take.with_labels(["Reaching ", "", "miss", "", "", ""])
    unlabelled = scene.with_labels([""] * len(scene.labels))
    recordings, instances = classed_instances([take, partly, unlabelled, takes["mixing_test"]])
    assert recordings == [take, partly]
    assert [[each.label for each in own] for own in instances] == [["reaching"] * 6, ["reaching", "miss"]]


def test_each_class_weighs_the_same_and_an_unlearnt_one_scores_nothing():
    pairs = [("a", "a")] * 7 + [("a", "b"), ("b", "b"), ("new", "a")]
    evaluation = Evaluation("", ("a", "b", "unused"), tuple(Prediction(None, 0, 0, *pair) for pair in pairs))
    assert evaluation.class_accuracy == {"a": 7 / 8, "b": 1, "new": 0}
    assert (evaluation.mean_class_accuracy, evaluation.accuracy) == (0.625, 0.8)
    assert evaluation.confusion[0].tolist() == [7, 1, 0, 0]


def test_unusable_training_is_explained(training, takes):
    stranger = _trial("Wave", 0, 3).with_cuts([0, 30])
    for recordings, cause in [
        ([], "nothing to learn"),
        (training[:1], "two classes"),
        ([*training, stranger], "no marker in common"),
    ]:
        with pytest.raises(InputError, match=cause):
            mv.train_recognizer(recordings)
    with pytest.raises(InputError, match="choose from motion"):
        mv.train_recognizer(training, method="svm")


def test_training_can_be_cancelled(training):
    def stop(fraction):
        if fraction > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        mv.train_recognizer(training, progress=stop)


def test_a_foreign_damaged_or_newer_model_is_refused(trained, tmp_path):
    path = tmp_path / "model.npz"
    trained("histograms").save(path)
    whole = path.read_bytes()
    with np.load(path) as file:
        stored = dict(file)
    for change, cause in [
        ({"mocaviewer_recognizer": 99}, "later version"),
        ({"learnt_weights": np.zeros((2, 3))}, "damaged"),
        ({"classes": np.array([{}], dtype=object)}, "damaged"),
    ]:
        np.savez(path, **stored | change)
        with pytest.raises(FileError, match=cause):
            mv.load_recognizer(path)
    for content in (b"", b"text", whole[: len(whole) // 2]):
        path.write_bytes(content)
        with pytest.raises(FileError, match="not a recognition model"):
            mv.load_recognizer(path)


@pytest.mark.parametrize(("method", "least"), [("motion", 0.98), ("histograms", 0.95)])
def test_moca(real_data, method, least):
    mocap = real_data / "moca" / "data" / "mocap"
    assert (
        mv.train_recognizer(mocap / "training", method=method).evaluate(mocap / "test").mean_class_accuracy
        >= least
    )
