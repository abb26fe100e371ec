import shutil
from pathlib import Path

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.dataset import action_of, actions_of, find_recordings
from mocaviewer.io.summary import summarise
from mocaviewer.model import TimeMap
from tests.recordings import write_moca

TABLE = "action,mocap_tr,video_tr,mocap_test,video_test\npestling,301,31,201,61\nscene1,101,1,101,1\n"


def touch(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(("data", "videos"), [("data", "video/{split}"), ("", "video/pestling/{split}")])
def test_both_published_layouts(tmp_path, data, videos):
    touch(tmp_path / "public functions" / "synch_index.csv", TABLE)
    for split, name, video in (
        ("training", "pestling_tr", "PESTARE_TR"),
        ("test", "pestling_test", "PESTLING_TE"),
        ("scenes", "Scene1", "SCENE1"),
    ):
        write_moca(tmp_path / data / "mocap" / split / f"{name}.mat")
        for view in (0, 2):
            touch(tmp_path / data / videos.format(split=split) / f"{video}_{view}.avi")
    write_moca(tmp_path / data / "mocap" / "test" / "pestling_test_instances.mat")
    entries = find_recordings(tmp_path, lone_videos=True)
    assert [(e.group, e.name) for e in entries] == [
        ("training", "pestling_tr"),
        ("test", "pestling_test"),
        ("scenes", "Scene1"),
    ]
    for entry, offset in zip(entries, (2, 0, 1), strict=True):
        cameras = mv.load(entry.path).cameras
        assert [(c.name, c.offset) for c in cameras] == [("Lateral", offset), ("Frontal", offset)]
        assert (summarise(entry.path).instances, summarise(entry.path).cameras) == (2, 2)


def test_videos_without_a_sync_row_say_so(tmp_path):
    touch(tmp_path / "DISH_TR_0.avi")
    assert "not synchronized" in mv.load(write_moca(tmp_path / "dish_tr.mat")).notes[0]


def test_attached_videos_follow_a_moved_folder(tmp_path):
    old = tmp_path / "données 実験"
    video, path = touch(old / "film" / "side view.mp4"), write_moca(old / "takes" / "a.mat")
    mv.save(mv.load(path, videos=[video]))
    new = shutil.move(old, tmp_path / "moved")
    assert [c.path for c in mv.load(new / "takes" / "a.mat").cameras] == [str(new / "film" / "side view.mp4")]


def test_the_products_own_folder_is_not_listed(tmp_path):
    mv.save(mv.load(write_moca(tmp_path / "a.mat")).with_cuts([1, 2]))
    assert [entry.name for entry in find_recordings(tmp_path)] == ["a"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mat", "mocaviewer-annotations"]


def test_a_folder_without_recordings_is_refused(tmp_path):
    with pytest.raises(FileError, match="no recordings"):
        find_recordings(tmp_path)


def test_load_action_by_action_marker_and_instance(tmp_path):
    training = mv.load(write_moca(tmp_path / "training" / "dish_tr.mat"))
    test = mv.load(write_moca(tmp_path / "test" / "dish_test.mat", seed=1))
    assert (
        mv.load_action(tmp_path, "dish", marker="palm", instance=1) == training.marker("PALM")[100:201]
    ).all()
    assert (mv.load_action(tmp_path, "Clean a dish", split="test", marker="IND") == test.marker("IND")).all()
    assert list(mv.load_dataset(tmp_path, split="test")) == ["dish_test"]


def test_load_action_never_gives_another_split_than_the_one_asked_for(tmp_path):
    write_moca(tmp_path / "training" / "eggs_tr.mat")
    test = mv.load(write_moca(tmp_path / "test" / "dish_test.mat", seed=1))
    with pytest.raises(mv.FileError, match='no single test take of "eggs"'):
        mv.load_action(tmp_path, "eggs", split="test")
    np.testing.assert_array_equal(mv.load_action(tmp_path, "dish_test"), test.positions)


@pytest.mark.parametrize(
    ("files", "action"),
    [
        (["wave.mat"], "wave"),
        (["day1/wave.mat"], "wave"),
        (["test/dish_test.mat"], "dish_test"),
        (["training/dish_tr.mat", "backup/dish_tr.mat"], "dish"),
    ],
)
def test_a_split_does_not_hide_the_take_that_is_clearly_meant(tmp_path, files, action):
    takes = [mv.load(write_moca(tmp_path / name, seed=seed)) for seed, name in enumerate(files)]
    np.testing.assert_array_equal(mv.load_action(tmp_path, action, split="training"), takes[0].positions)


def test_one_video_needs_no_list(tmp_path):
    video = tmp_path / "side.mp4"
    video.touch()
    rec = mv.load(write_moca(tmp_path / "a.mat"), videos=str(video))
    assert [camera.path for camera in rec.cameras] == [str(video)]


def test_the_published_sync_of_dish_test(real_data):
    rec = mv.load(real_data / "moca/data/mocap/test/dish_test.mat")
    with mv.open_video(rec.cameras[0].path) as video:
        timemap = TimeMap(rec.rate, rec.sample_count, [rec.cameras[0].mocap_seconds(video.times)])
    assert [timemap.frame_at(0, sample - 1) + 1 for sample in (868, 869, 932)] == [80, 81, 100]


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("S001C001P001R001A017.skeleton", "a017"),
        ("S001C001P001R001A017_rgb.avi", "a017"),
        ("C003P100A010S005.joint", "a010"),
        ("a010_3.c3d", "a010"),
        ("Walk_03.c3d", "walk"),
        ("DISH_TE_1.avi", "dish"),
        ("PESTARE_TR_0.avi", "pestling"),
    ],
)
def test_the_action_in_a_name(name, action):
    assert action_of(Path(name)) == action


def test_a_remark_after_the_number_makes_no_other_action_of_a_take():
    wanted = {"walk_01": "walk", "walk_02_retake": "walk", "S1_run": "s1_run", "S1_jump": "s1_jump"}
    assert list(actions_of(Path(f"{name}.c3d") for name in wanted).values()) == list(wanted.values())
