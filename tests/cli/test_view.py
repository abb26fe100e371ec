import os
import subprocess
import sys

import av
import pytest

from tests.recordings import snapshot, write_moca


def without_display(*words):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "mocaviewer", *map(str, words)]
    return subprocess.run(command, env=kept, capture_output=True, text=True, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_points_to_screenshot(tmp_path):
    result = without_display(write_moca(tmp_path / "a.mat"))
    assert result.returncode == 1
    assert "--screenshot" in result.stderr
    assert "Traceback" not in result.stderr


def test_screenshot_renders_the_window_and_changes_nothing(tmp_path):
    before = snapshot(write_moca(tmp_path / "data" / "a.mat").parent)
    result = without_display(tmp_path / "data", "--screenshot", tmp_path / "window.png")
    assert (result.returncode, result.stderr) == (0, "")
    with av.open(tmp_path / "window.png") as file:
        pixels = next(file.decode()).to_ndarray(format="rgb24").astype(int)
    assert (pixels[..., 0] - pixels[..., 2] > 100).sum() > 500  # the x curve
    assert snapshot(tmp_path / "data") == before


def test_screenshot_of_a_bad_file_is_an_error(tmp_path):
    (tmp_path / "bad.mat").write_text("not a recording")
    result = without_display(tmp_path / "bad.mat", "--screenshot", tmp_path / "window.png")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "bad.mat" in result.stderr
    assert not (tmp_path / "window.png").exists()
