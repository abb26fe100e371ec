import pytest

from mocaviewer.errors import FileError
from mocaviewer.io.calibration import read_calibrations
from tests.filmed import write_toml


def test_cameras_come_by_name_with_the_stated_error(tmp_path):
    found = read_calibrations(
        write_toml(tmp_path / "c.toml", {"A": 0, "B": 1}, size=[480.0, 360.0], fisheye=True)
    )
    assert list(found) == ["A", "B"]
    assert (found["B"].size, found["B"].matrix[0][0], found["B"].error) == ((480, 360), 500, 0.4)
    assert found["B"].fisheye


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rotation": [1, 2]}, "rotation"),
        ({"matrix": "none"}, "matrix"),
        ({"distortions": [0.1] * 3}, "3 distortions"),
        ({"size": [0, 0]}, "size"),
        ({"translation": [float("nan"), 0, 0]}, "not finite"),
    ],
)
def test_a_faulty_camera_is_named(tmp_path, change, cause):
    with pytest.raises(FileError, match=rf"\[cam_0\].*{cause}"):
        read_calibrations(write_toml(tmp_path / "c.toml", {"A": 0}, **change))


@pytest.mark.parametrize(
    ("content", "cause"), [("", "no camera"), ("[a]\nb = 1", "no camera"), ("a,b", "TOML")]
)
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "c.toml").write_text(content)
    with pytest.raises(FileError, match=cause):
        read_calibrations(tmp_path / "c.toml")
