import shutil
from dataclasses import replace

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.analysis.recognition import video_features
from mocaviewer.analysis.recognition.flow_descriptors import FRAMES, describe_flow
from mocaviewer.analysis.recognition.others import annotated_views
from mocaviewer.signals import flow
from tests.filmed_actions import SCENE, cuts_of, write_two_cameras, write_videos_alone


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return write_videos_alone(tmp_path_factory.mktemp("alone"))


@pytest.fixture(scope="module")
def lab(tmp_path_factory, alone):
    return write_two_cameras(tmp_path_factory.mktemp("lab"), alone)


@pytest.fixture(scope="module")
def _home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(autouse=True)
def _shared_cache(_home, user_home, monkeypatch):
    """So that each video is measured once."""
    monkeypatch.setenv("MOCAVIEWER_HOME", str(_home))


def _starting_late(rec, seconds):
    return rec.with_cameras([replace(rec.cameras[0], offset=seconds)])


def test_videos_alone_are_recognised_without_being_told(alone, tmp_path, monkeypatch):
    mv.train_recognizer(alone / "training").save(tmp_path / "m.npz")
    recognizer = mv.load_recognizer(tmp_path / "m.npz")
    assert (recognizer.source, recognizer.method) == ("video", "flow")
    assert recognizer.trained_on == ("nod_1", "stir_1", "sweep_1")
    assert recognizer.evaluate(alone / "test").confusion.tolist() == (3 * np.eye(3)).tolist()
    monkeypatch.setattr(flow, "_steps", None)
    assert recognizer.predict(mv.load(alone / "test" / "stir_2.mp4")) == ["stir"] * 3


def test_a_model_is_tested_on_the_cameras_asked_for(lab, tmp_path):
    assert mv.train_recognizer(lab / "training", method="histograms").source == "markers"
    mv.train_recognizer(lab / "training", source=mv.FromVideo("1")).save(tmp_path / "m.npz")
    recognizer = mv.load_recognizer(tmp_path / "m.npz")
    assert recognizer.evaluate(lab / "test").accuracy == 1
    across = recognizer.evaluate(lab / "test", cameras=["2"])
    assert {each.predicted for each in across.predictions if each.actual == "sweep"} == {"nod"}
    assert across.predictions[0].camera == "nod_2_side"
    with pytest.raises(mv.InputError, match='no camera "top"'):
        recognizer.evaluate(lab / "test", cameras=["top"])


def test_what_the_video_does_not_reach_gets_no_class(alone):
    recognizer = mv.train_recognizer(alone / "training")
    late = _starting_late(mv.load(alone / "test" / "nod_2.mp4"), 35 / 30)
    assert recognizer.predict(late)[::2] == ["", "nod"]
    assert recognizer.evaluate([late]).unfilmed == 1
    assert mv.suggest_labels(late, alone / "training").labels[::2] == ["", "nod"]
    with pytest.raises(mv.InputError, match="outside its video"):
        mv.find_similar(late, 0, alone)


def test_a_scene_is_cut_and_labelled_from_its_video(alone):
    scene = mv.load(alone / "scenes" / "scene1.mp4")
    assert mv.suggest_labels(scene.with_cuts(cuts_of(SCENE)), alone).labels == SCENE
    found = mv.suggest_labels(scene, alone)
    middles = cuts_of(SCENE)[:-1] + 10
    assert [found.labels[k - 1] for k in np.searchsorted(found.cuts, middles)] == SCENE


def test_another_recordings_lost_or_damaged_video_is_passed_over(alone, tmp_path):
    others = list(map(mv.load, sorted((alone / "training").glob("*.mp4"))))
    (tmp_path / "bad.mp4").write_bytes(b"no video")
    for name in ("gone.mp4", "bad.mp4"):
        others.append(others[0].with_cameras([mv.Camera(str(tmp_path / name))]))
    scene = mv.load(alone / "scenes" / "scene1.mp4").with_cuts(cuts_of(SCENE))
    assert mv.suggest_labels(scene, others).labels == SCENE
    assert len(mv.find_similar(scene, 0, others, elsewhere=True)) == 9
    with pytest.raises(mv.FileError, match=r"gone\.mp4"):
        mv.train_recognizer(others)


def test_a_scene_is_never_learnt_from_its_own_video_under_another_name(alone, lab):
    video = mv.load(alone / "test" / "nod_2.mp4")
    views, _ = annotated_views(video, lab / "test", mv.FromVideo())
    assert {view.name for view in views} == {"stir_2", "sweep_2"}


def test_similar_instances_are_looked_for_through_the_same_camera(lab):
    rec = mv.load(lab / "test" / "sweep_2.c3d")
    matches = mv.find_similar(rec, 1, lab, count=3, elsewhere=True, source=mv.FromVideo("2"))
    assert [match.recording.name for match in matches] == ["sweep_1"] * 3
    assert matches[0].recording.marker_names


def test_an_instance_seen_by_two_cameras_is_listed_once(alone, lab):
    matches = mv.find_similar(mv.load(alone / "test" / "stir_2.mp4"), 0, lab / "training", elsewhere=True)
    assert len(matches) == len({(match.recording.name, match.instance) for match in matches}) == 9


def test_the_real_dishs_repetitions_rank_above_its_still_stretches(real_data):
    rec = mv.load(real_data / "moca" / "data" / "mocap" / "test" / "dish_test.mat")
    still = [620, 665, 710, 755, 1890, 1935, 1980, 2025]
    whole = rec.with_cuts([*rec.cuts, *still])
    starts = [
        whole.cuts[match.instance] for match in mv.find_similar(whole, 10, [], count=16, source="video")
    ]
    assert set(starts) == set(rec.cuts[:-1]) - {whole.cuts[10]}


def test_measuring_can_be_cancelled(alone, tmp_path):
    def cancel(fraction):
        if fraction > 0.1:
            raise mv.Cancelled

    with pytest.raises(mv.Cancelled):
        mv.train_recognizer(shutil.copytree(alone / "training", tmp_path / "new"), progress=cancel)


def test_wrong_requests_are_explained(alone, training):
    with pytest.raises(mv.InputError, match="have no video"):
        mv.train_recognizer(training, source="video")
    with pytest.raises(mv.InputError, match="is for markers"):
        mv.train_recognizer(alone / "training", method="lie")
    with pytest.raises(mv.InputError, match="the source must be"):
        mv.train_recognizer(training, source="sound")


def test_a_model_of_the_first_format_opens(training, tmp_path):
    recognizer = mv.train_recognizer(training, method="histograms")
    recognizer.save(tmp_path / "m.npz")
    stored = dict(np.load(tmp_path / "m.npz"))
    del stored["source"], stored["trained_on"]
    np.savez(tmp_path / "m.npz", **stored | {"mocaviewer_recognizer": 1})
    old = mv.load_recognizer(tmp_path / "m.npz")
    assert (old.source, old.trained_on) == ("markers", ())
    assert old.predict(training[0]) == recognizer.predict(training[0])


def test_the_network_tells_apart_what_moves_alike(alone, tmp_path, monkeypatch):
    def what_is_in_view(path, models, progress):
        embedding = np.random.default_rng(int(path.endswith("red_1.mp4"))).random(512)
        return np.zeros(1), embedding[None] / np.linalg.norm(embedding)

    monkeypatch.setattr(video_features, "frame_embeddings", what_is_in_view)
    takes = []
    for name in ("red_1", "blue_1"):
        video = shutil.copy(alone / "training" / "stir_1.mp4", tmp_path / f"{name}.mp4")
        takes.append(mv.load(video).with_cuts(cuts_of("abc")))
    assert mv.train_recognizer(takes).evaluate(takes).accuracy == 0.5
    result = mv.train_recognizer(takes, source=mv.FromVideo(network=True)).evaluate(takes)
    assert (result.method, result.accuracy) == ("flow+frames", 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_nearer_camera_changes_only_the_amount_of_flow(seed):
    cells = np.random.default_rng(seed).normal(0, 1, (2, FRAMES, flow.GRID, flow.GRID, 3))
    cells[..., 2] = np.hypot(cells[..., 0], cells[..., 1])
    far, near = (describe_flow(cells * gain, np.ones(2), np.zeros((2, 2))) for gain in (1, 3))
    assert np.flatnonzero(np.abs(far - near).max(axis=0) > 0.01).tolist() == [1, 2]
