from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.analysis.sync.timing import Timing, as_found, frame_times, retimed
from mocaviewer.io.cameras import with_found_cameras, with_videos
from mocaviewer.io.dataset import find_recordings
from mocaviewer.model import Recording
from tests.videos import write_numbered_video


def trial(folder, name="walk.c3d", **facts):
    """Two seconds at 100 Hz."""
    (folder / name).touch()
    return Recording(np.zeros((200, 1, 3)), ("M",), 100, path=folder / name, **facts)


def film(path, seconds):
    return write_numbered_video(path, round(seconds * 25), 25, (32, 32))


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mkv", ".m2ts"])
@pytest.mark.parametrize(
    ("first_frame", "seconds", "offset"),
    [(100, 4, -1), (100, 3, -1), (100, 1.2, -1), (100, 2, 0), (100, 2.2, 0), (20, 2.2, -0.2), (0, 4, 0)],
)
def test_a_cropped_trial_starts_within_its_video(tmp_path, first_frame, seconds, offset, suffix):
    rec = trial(tmp_path, first_frame=first_frame)
    video = film(tmp_path / f"walk_1{suffix}", seconds)
    for placed in (with_found_cameras(rec), with_videos(rec, [video])):
        assert [camera.offset for camera in placed.cameras] == pytest.approx([offset])
        assert placed.notes == ()


def test_a_video_that_would_end_before_the_trial_starts_with_it_and_says_so(tmp_path):
    film(tmp_path / "walk.mp4", 4)
    rec = with_found_cameras(trial(tmp_path, first_frame=360_000))
    assert rec.cameras[0].offset == 0
    assert "3600.00 s into the capture, but walk.mp4 lasts only 4.00 s" in rec.notes[0]


def test_resetting_the_sync_of_an_attached_video_places_it_again(tmp_path):
    rec = with_videos(trial(tmp_path, first_frame=100), [film(tmp_path / "other.mp4", 4)])
    moved = retimed(rec, frame_times(rec), {0: Timing(3.0, 1.01)})
    assert as_found(moved, frame_times(rec), [0]).cameras == rec.cameras


def test_each_camera_has_the_delay_of_its_id(tmp_path):
    for name in ("walk.111.20240131.avi", "walk.22.20240131.avi", "run.22.20240131.avi"):
        film(tmp_path / name, 4)
    rec = trial(tmp_path, first_frame=100, movie_delays=(("111", 0.25), ("22", -0.5)))
    cameras = with_found_cameras(rec).cameras
    assert [(c.name[:7], c.offset) for c in cameras] == [("walk.11", -0.75), ("walk.22", -1.5)]
    shared = with_found_cameras(replace(rec, first_frame=0, movie_delays=(("", 0.25),)))
    assert [camera.offset for camera in shared.cameras] == [0.25, 0.25]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (["Walk01.c3d", "Walk01.77.avi", "Walk02.77.avi"], ["Walk01.77.avi"]),
        (["Walk02.c3d", "77_Walk01_filtered.avi", "77_Walk02.avi"], ["77_Walk01_filtered.avi"]),
        (["Capture.77.avi", "Capture.770.avi"], ["Capture.77.avi"]),
        (["77.avi"], ["77.avi"]),
        (["Walk02.c3d", "Walk03.77.avi"], []),
        (["Walk02.77.avi", "Walk03.77.avi"], []),
    ],
)
def test_videos_are_found_by_camera_id_but_never_another_trials(tmp_path, files, found):
    for name in files:
        (tmp_path / name).touch()
    rec = with_found_cameras(trial(tmp_path, "Walk01_filtered.c3d", movie_delays=(("77", 0.0),)))
    assert [Path(camera.path).name for camera in rec.cameras] == found


def test_typescript_and_hidden_twins_are_no_videos(tmp_path):
    for name in ("walk_1.ts", "walk_2.m2ts", "walk_3.MTS", "lone.ts"):
        film(tmp_path / name, 1)
    for name in ("walk_4.ts", "walk.mts", "index.ts", "._walk_1.mp4", "._lone.mp4", "._walk.c3d"):
        (tmp_path / name).write_bytes(b"Get started: export const a = 1;\r\n" * 100)
    assert [c.name for c in with_found_cameras(trial(tmp_path)).cameras] == ["walk_1", "walk_2", "walk_3"]
    assert [e.path.name for e in find_recordings(tmp_path, lone_videos=True)] == ["lone.ts", "walk.c3d"]


@pytest.mark.parametrize("name", ["crop.trc", "cropc.c3d"])
def test_the_reported_files(real_data, name):
    assert mv.load(real_data / "cases/cropped-start" / name).cameras[0].offset == pytest.approx(-1)
