import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.units import NeedsSettings
from tests.marker_files import BVH, air, kinect_body, ntu, save
from tests.videos import write_numbered_video


def in_room(joints):
    return np.roll(joints, 1, axis=-1) * 1000


def test_bvh_is_posed_and_keeps_its_hierarchy(tmp_path):
    path = save(tmp_path, "a.bvh", "\ufeff" + BVH.replace("\n", "\r\n").replace("3 90", "3 \t 90"))
    with pytest.raises(NeedsSettings, match="--units"):
        mv.load(path)
    rec = mv.load(path, units="mm", up="z")
    expected = [[[1, 2, 3], [11, 2, 3], [11, 7, 3]], [[1, 2, 3], [1, 12, 3], [1, 7, 3]]]
    np.testing.assert_allclose(rec.positions, expected, atol=1e-5)
    assert (rec.rate, rec.skeleton.lead) == (120, "Right Hand")
    assert rec.skeleton.bones == (("Hips", "Right Hand"), ("Right Hand", "Right Hand_end"))


def test_bvh_joints_may_have_their_own_positions(tmp_path):
    content = BVH.replace("3 Zrotation Xrotation Yrotation", "3 Zrotation Zposition Xposition")
    rec = mv.load(save(tmp_path, "a.bvh", content.replace("0 0 0 0 0 0", "0 0 0 0 4 7")), units="mm", up="z")
    assert rec.positions[0, 1].tolist() == [8, 2, 7]


def test_bvh_truncation_and_damage(tmp_path):
    assert "1 of 2" in mv.load(save(tmp_path, "a.bvh", BVH[:-8]), units="cm").notes[-1]
    with pytest.raises(FileError, match="damaged HIERARCHY"):
        mv.load(save(tmp_path, "a.bvh", BVH.replace("OFFSET 10 0 0", "")), units="cm")


def test_ntu_people_keep_their_place_when_reordered_or_found_again(tmp_path):
    a, b = kinect_body(0), kinect_body(1)
    rec = mv.load(save(tmp_path, "a.skeleton", ntu([{1: a, 2: b}, {2: b, 1: a}, {1: a}, {3: b, 1: a}])))
    expected = np.tile(in_room(np.vstack([a, b])), (4, 1, 1))
    expected[2, 25:] = np.nan
    np.testing.assert_allclose(rec.positions, expected)
    assert (rec.rate, rec.marker_names[25], len(rec.skeleton.bones)) == (30, "person2:SpineBase", 48)


def test_ntu_truncation(tmp_path):
    rec = mv.load(save(tmp_path, "a.skeleton", ntu([{1: kinect_body(0)}] * 3)[:-200]))
    assert rec.notes == ("The file is truncated: it holds 2 of 3 samples.",)


def test_air_drops_unused_slots_and_reads_zeros_as_missing(tmp_path):
    body, zeros = kinect_body(0), np.zeros((25, 3))
    rec = mv.load(save(tmp_path, "a.joint", air([[zeros, None, body], [None, None, zeros]])))
    np.testing.assert_allclose(rec.positions, [in_room(body), zeros * np.nan])
    assert rec.skeleton.name == "Kinect v2"


def test_a_video_alone_has_a_sample_per_frame(tmp_path):
    write_numbered_video(tmp_path / "a.mp4", 12, fps=25, size=(64, 48))
    mv.save(mv.load(tmp_path / "a.mp4").with_cuts([2, 11]))
    rec = mv.load(tmp_path / "a.mp4")
    assert (rec.positions.shape, rec.rate, rec.cuts.tolist()) == ((12, 0, 3), 25, [2, 11])
    assert [camera.path for camera in rec.cameras] == [str(rec.path)]
