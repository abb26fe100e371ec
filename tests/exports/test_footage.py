from dataclasses import replace

import cv2
import pytest

import mocaviewer as mv
from mocaviewer.model import Camera
from tests.takes import files_in, write_take
from tests.videos import frame_number, write_numbered_video


def numbers_in(path):
    """By another decoder than the product's."""
    capture, numbers = cv2.VideoCapture(str(path)), []
    while (picture := capture.read()[1]) is not None:
        numbers.append(frame_number(picture))
    return numbers


@pytest.mark.parametrize(
    ("suffix", "video"),
    [
        ("mp4", {"g": 250, "bf": 3}),
        ("avi", {}),
        ("mkv", {"rotation": 90}),
        ("mov", {"pix_fmt": "yuv444p", "size": (97, 65)}),
    ],
)
def test_clips_hold_exactly_the_frames_of_their_instance(tmp_path, suffix, video):
    take = write_take(tmp_path / "take.mat", frames=90, labels=["a/b", "", "stir"], **video)
    written = mv.export(take, tmp_path / "out", "clips", format=suffix).written
    assert [numbers_in(path) for path in written] == [
        list(range(a, b + 1)) for a, b in ((15, 30), (30, 48), (48, 75))
    ]
    assert written[2] == tmp_path / "out" / f"take_03_stir_take_cam.{suffix}"


def test_clips_follow_the_sync_and_leave_out_what_the_video_misses(tmp_path):
    rec = mv.load(write_take(tmp_path / "take.mat", frames=90))
    report = mv.export(rec.with_camera(0, replace(rec.cameras[0], offset=0.9)), tmp_path / "out", "clips")
    assert [numbers_in(path)[0] for path in report.written] == [3, 21]
    assert "does not cover: 1" in report.notes[0]


def test_a_broken_camera_is_reported_and_the_others_go_on(tmp_path):
    rec = mv.load(write_take(tmp_path / "take.mat", frames=90))
    (tmp_path / "bad.mp4").write_bytes(b"not a video")
    report = mv.export(
        rec.with_cameras([Camera(str(tmp_path / "bad.mp4")), *rec.cameras]), tmp_path / "o", "clips"
    )
    assert (len(report.written), [error.path.name for error in report.errors]) == (3, ["bad.mp4"])


def test_frames_every_half_second_go_into_a_folder_per_label(tmp_path):
    take = write_take(tmp_path / "take.mat", frames=90, labels=["../up", "", "stir"])
    written = mv.export(take, tmp_path / "out", "frames").written
    assert all(path.parent.parent == tmp_path / "out" for path in written)
    found = {frame_number(cv2.imread(str(path))): path for path in written}
    assert {frame: path.parent.name[:4] for frame, path in found.items()} == {
        15: "__up",
        30: "unla",
        45: "unla",
        60: "stir",
        75: "stir",
    }
    assert found[60].name == "take_take_cam_000061.jpg"


def test_frames_of_an_earlier_labelling_are_pointed_out(tmp_path):
    rec = mv.load(write_take(tmp_path / "take.mat", frames=90, labels=["a", "b", "c"]))
    assert not mv.export(rec, tmp_path / "out", "frames").notes
    again = mv.export(rec.with_labels(["a", "b", "d"]), tmp_path / "out", "frames", overwrite=True)
    assert "earlier export that this one does not make: 2" in again.notes[0]


def test_videos_without_markers_are_labelled_by_name_or_by_folder(tmp_path):
    for name in ("pizza/cook_1.mp4", "salad/cook_2.mp4"):
        write_numbered_video(tmp_path / "in" / name, 20, size=(64, 64))
    mv.export(tmp_path / "in", tmp_path / "a", "frames", format="png", every=1)
    assert files_in(tmp_path / "a") == ["pizza/cook/cook_1_000001.png", "salad/cook/cook_2_000001.png"]
    mv.export(tmp_path / "in", tmp_path / "b", "frames", every=1, label_by_folder=True)
    assert files_in(tmp_path / "b") == ["pizza/cook_1_000001.jpg", "salad/cook_2_000001.jpg"]


def test_a_misspelt_camera_among_several_is_pointed_out(tmp_path):
    rec = mv.load(write_take(tmp_path / "take.mat", frames=90))
    name = rec.cameras[0].name
    report = mv.export(rec, tmp_path / "out.csv", "frame-numbers", cameras=[name.upper(), "Frontl"])
    assert report.notes == [f'{rec.path}: has no video named "Frontl"']
