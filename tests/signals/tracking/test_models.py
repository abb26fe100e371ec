import hashlib
import subprocess
import sys
import zipfile

import pytest

import mocaviewer as mv
from mocaviewer.signals.tracking import models

CONTENTS = {name: name.encode() for name in models.CHECKSUMS}


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Puts a wheel into a folder, which is the only place where pip may look."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    for name, content in CONTENTS.items():
        monkeypatch.setitem(models.CHECKSUMS, name, hashlib.sha256(content).hexdigest())

    def with_files(contents):
        info = "mediapipe-0.10.21.dist-info"
        with zipfile.ZipFile(tmp_path / "index" / "mediapipe-0.10.21-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
            for name, content in contents.items():
                wheel.writestr(f"mediapipe/modules/{name}", content)

    return with_files


def test_models_are_taken_from_the_wheel_and_checked_at_each_use(offer, tmp_path):
    offer(CONTENTS | {"other.tflite": b"x"})
    folder = tmp_path / "models"
    models.MEDIAPIPE.download(folder)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == CONTENTS
    (folder / "pose_detection.tflite").write_bytes(b"cut short")
    with pytest.raises(mv.FileError, match="is damaged"):
        models.MEDIAPIPE.read(folder, "pose_detection.tflite")


def test_a_wrong_checksum_writes_nothing(offer, tmp_path):
    offer(CONTENTS | {"pose_landmark_full.tflite": b"other"})
    with pytest.raises(mv.FileError, match="wrong checksum"):
        models.MEDIAPIPE.download(tmp_path / "models")
    assert not (tmp_path / "models").exists()


def test_a_failed_download_says_why(offer, tmp_path):
    with pytest.raises(mv.FileError, match="No matching distribution"):
        models.MEDIAPIPE.download(tmp_path / "models")


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    with pytest.raises(mv.InputError, match=r"mocaviewer\[tracking\]"):
        mv.track("a.mp4", "hands")


def test_loading_the_models_prints_nothing_and_leaves_errors_visible(real_models):
    # LiteRT speaks only once in a process, so this needs a new one.
    script = (
        "import sys, pathlib; from mocaviewer.signals.tracking.hands import HandModel; "
        "HandModel(pathlib.Path(sys.argv[1])); print('after', file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script, real_models], capture_output=True, text=True)
    assert ran.stderr == "after\n"
