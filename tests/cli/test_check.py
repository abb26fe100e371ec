import numpy as np

import mocaviewer as mv
from tests.motions import stirred


def test_findings_count_from_one_and_nothing_changes(cli, tmp_path):
    rec, cuts = stirred()
    path = tmp_path / "mix.mat"
    mv.save(rec.with_cuts([*cuts, cuts[-1] + 70]), path)
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    (finding,) = cli("check", path, "--json").json["findings"]
    assert (finding["recording"], finding["instance"], finding["kind"]) == ("mix", 21, "still")
    assert finding["sample"] == cuts[-1] + 1
    assert finding["message"] in cli("check", path).out
    assert before == {file: file.read_bytes() for file in tmp_path.rglob("*.*")}


def test_a_sound_recording_says_so(cli, tmp_path):
    rec, cuts = stirred()
    mv.save(rec.with_cuts(cuts), tmp_path / "mix.mat")
    assert cli("check", tmp_path)[:2] == (0, "Recordings: 1. Instances: 20. Findings: none.\n")


def test_a_bad_file_does_not_stop_the_folder(cli, tmp_path):
    rec, cuts = stirred()
    mv.save(rec.with_cuts(np.delete(cuts, 5)), tmp_path / "b.mat")
    (tmp_path / "a.mat").write_bytes((tmp_path / "b.mat").read_bytes()[:3000])
    status, out, err = cli("check", tmp_path)
    assert status == 1
    assert "a.mat" in err and "missed cut" in out


def test_a_missing_path_is_named(cli, tmp_path):
    status, out, err = cli("check", tmp_path / "nowhere")
    assert (status, out) == (1, "")
    assert "nowhere" in err
