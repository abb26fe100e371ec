import sys

import pytest

from mocaviewer.cli import doctor


def test_a_working_machine_has_no_problem(cli, qapp):
    checks = {each["check"]: each for each in cli("doctor", "--json").json["checks"]}
    assert {"display", "OpenGL", "video decoders", "cache folder"} <= set(checks)
    assert "h264" in checks["video decoders"]["detail"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_a_missing_library_comes_with_its_fix(cli, qapp, monkeypatch):
    monkeypatch.setattr(doctor, "_loads", lambda library: "cursor" not in library)
    status, out, _ = cli("doctor")
    assert status == 1
    assert "sudo apt-get install libxcb-cursor0" in out
