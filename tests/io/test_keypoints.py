import numpy as np
import pytest

from mocaviewer.errors import FileError
from mocaviewer.io.keypoints import read_keypoints

HEAD = "scorer,m,m,m,m,m,m\nbodyparts,nose,nose,nose,tail,tail,tail\ncoords,x,y,likelihood,x,y,likelihood\n"
TABLE = HEAD + "0,1.5,2.5,0.99,3,4,0.1\n2,5,6,0.7,,,\n"


def read(tmp_path, content):
    (tmp_path / "k.csv").write_text(content, encoding="utf-8", newline="")
    return read_keypoints(tmp_path / "k.csv")


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeffMy mouse\r\n\r\n" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
    ],
)
def test_deeplabcut_without_its_unlikely_points(tmp_path, content):
    found = read(tmp_path, content)
    assert (found.names, found.frames.tolist(), found.at(1), found.at(9)) == (
        ("nose", "tail"),
        [0, 2],
        None,
        None,
    )
    np.testing.assert_equal(found.pixels, [[[1.5, 2.5], [np.nan] * 2], [[5, 6], [np.nan] * 2]])


def test_labelled_frames_of_several_individuals(tmp_path):
    head = "scorer,,,m,m,m,m\nindividuals,,,a,a,b,b\nbodyparts,,,nose,nose,nose,nose\ncoords,,,x,y,x,y\n"
    found = read(
        tmp_path, head + "labeled-data,v1,img042.png,1,2,3,4\nlabeled-data,v1,img007.png,0.1,6,7,8\n"
    )
    assert (found.names, found.frames.tolist()) == (("a:nose", "b:nose"), [7, 42])
    assert found.at(7).tolist() == [[0.1, 6], [7, 8]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a DeepLabCut table"),
        (HEAD, "no frames"),
        (TABLE.replace("likelihood", "z"), "3D"),
        (TABLE + "2,1,1,1,1,1,1\n", "frame 2 twice"),
        (TABLE + "2.5,1,1,1,1,1,1\n", "frame numbers"),
        (TABLE + "3,left,1,1,1,1,1\n", 'line 6: "left"'),
    ],
)
def test_a_faulty_table_names_its_cause(tmp_path, content, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("joint", ["{},{}\n", "({}, {}), ", "{} {}\r\n", "j1: {};{}\n"])
def test_clad_by_folder_or_by_any_of_its_files(tmp_path, joint):
    for person, number in (("person_1", 1), ("person_1", 3), ("person_2", 3)):
        (tmp_path / person).mkdir(exist_ok=True)
        pose = "".join(joint.format(k * 1.5, k * number) for k in range(15))
        (tmp_path / person / f"frame_{number:04}.txt").write_text(pose, newline="")
    one, both = read_keypoints(tmp_path / "person_1/frame_0003.txt"), read_keypoints(tmp_path)
    assert (one.frames.tolist(), one.names[4], one.at(2)[4].tolist()) == ([0, 2], "r-hand", [6, 12])
    assert np.isnan(one.at(0)[0]).all() and np.isnan(both.at(0)[15:]).all()
    assert (both.names[-1], len(both.skeleton.edges(both.names))) == ("person_2:torso", 28)


def test_a_clad_frame_with_other_joints_is_refused(tmp_path):
    (tmp_path / "frame_0001.txt").write_text("1,2\n3,4\n")
    with pytest.raises(FileError, match="holds 4 numbers"):
        read_keypoints(tmp_path)
