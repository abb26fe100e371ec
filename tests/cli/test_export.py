import os

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import Cancelled
from mocaviewer.io.cut_files import read_cuts
from mocaviewer.io.store.drafts import replacing
from tests.takes import CUTS, files_in, write_take


@pytest.fixture
def take(tmp_path):
    return write_take(tmp_path / "in" / "training" / "dish_tr.mat", labels=["a", "b", "c"])


@pytest.mark.parametrize("suffix", ["csv", "tsv", "npy", "json", "mat", "C3D"])
def test_the_format_follows_the_suffix(cli, take, tmp_path, suffix):
    before, out = take.read_bytes(), tmp_path / f"out.{suffix}"
    assert cli("export", take, "--output", out).status == 0
    assert list(read_cuts(out, mv.load(take)).cuts) == CUTS
    assert take.read_bytes() == before and files_in(take.parent) == [take.name]


def test_elan_files_are_written_too(cli, take, tmp_path):
    assert cli("export", take.parent, "-o", tmp_path / "out", "--format", "eaf").status == 0
    assert (tmp_path / "out" / "dish_tr_cuts.eaf").read_text().count("<ALIGNABLE_ANNOTATION") == 3


def test_nothing_is_overwritten_unasked_and_the_source_never(cli, take, tmp_path):
    before, out, link = take.read_bytes(), tmp_path / "out.csv", tmp_path / "link.mat"
    out.write_text("mine")
    refused = cli("export", take, "-o", out)
    assert refused.status == 1 and "--overwrite" in refused.err and out.read_text() == "mine"
    assert cli("export", take, "-o", out, "--overwrite").status == 0 and out.read_text() != "mine"
    os.link(take, link)
    for target in (take, link, take.parent):
        refused = cli("export", take, "-o", target, "--format", "mat", "--overwrite", "--fill-gaps", 1)
        assert refused.status == 1 and "is a source" in refused.err
    assert take.read_bytes() == before


def test_a_copy_is_cleaned_and_takes_cuts_from_another_file(cli, take, tmp_path):
    (tmp_path / "cuts.txt").write_text("11 21 201\n")
    options = ("--cuts", tmp_path / "cuts.txt", "--fill-gaps", 0.1, "--remove-marker", "lit")
    assert cli("export", take, "-o", tmp_path / "out.mat", *options).status == 0
    copy = mv.load(tmp_path / "out.mat")
    assert copy.cuts.tolist() == [10, 20, 200] and "LIT" not in copy.marker_names
    assert [(gap.start, gap.stop) for gap in mv.find_gaps(copy)] == [(120, 149)]


def test_a_folder_goes_on_past_a_bad_file_and_fails_at_the_end(cli, take, tmp_path):
    write_take(tmp_path / "in" / "test" / "dish_test.mat")
    write_take(tmp_path / "in" / "test" / "uncut_test.mat", cuts=[])
    (tmp_path / "in" / "test" / "broken.mat").write_bytes(b"MATLAB 5.0" + bytes(20))
    outcome = cli("export", tmp_path / "in", "-o", tmp_path / "out", "--instances")
    assert (
        outcome.status == 1
        and "broken.mat" in outcome.err
        and "uncut_test.mat: has no instances" in outcome.err
    )
    assert files_in(tmp_path / "out") == ["test/dish_test_instances.mat", "training/dish_tr_instances.mat"]


def test_a_second_run_adds_what_is_missing_and_skips_its_own_output(cli, take, tmp_path):
    words = ("export", tmp_path / "in", "-o", tmp_path / "in" / "copies", "--format", "mat")
    assert cli(*words).status == 0
    write_take(take.with_name("eggs_tr.mat"))
    again = cli(*words)
    assert again.status == 1 and "dish_tr.mat: exists" in again.err
    assert files_in(tmp_path / "in" / "copies") == ["dish_tr.mat", "eggs_tr.mat"]


def test_a_folder_of_cuts_serves_a_folder_of_recordings(cli, take, tmp_path):
    write_take(take.with_name("eggs_tr.mat"))
    (tmp_path / "cuts").mkdir()
    np.save(tmp_path / "cuts" / "dish_tr_cuts.npy", [1, 9])
    np.save(tmp_path / "cuts" / "eggs_tr.npy", [2, 8])
    options = ("--cuts", tmp_path / "cuts", "--format", "mat", "--json")
    written = cli("export", take.parent, "-o", tmp_path / "out", *options).json["written"]
    assert [mv.load(path).cuts.tolist() for path in written] == [[0, 8], [1, 7]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a.xyz"], "cannot be written as .xyz"),
        (["a.json", "--instances"], "use one of .mat, .npz, .csv"),
        (["a.csv", "--format", "npy"], "does not end in .npy"),
        (["a.mp4", "--clips"], "name a folder"),
        (["a", "--clips"], "has no video"),
        (["a.csv", "--remove-marker", "NOSE"], 'no marker "NOSE"'),
        (["a.csv", "--fill-gaps", "nan"], "0 s or more"),
        (["a.csv", "--samples", "5-9"], "a range cannot"),
        (["a.csv", "--lab-frames", "90-200"], "a range cannot"),
        (["a.csv", "--gaps", "--lab-frames", "90-200"], "a range cannot"),
        (["a.npz", "--samples", "5-9"], "wholly inside"),
        (["a.npz", "--tier", "none"], "no tier"),
        (["a", "--frames", "--every", "0"], "at least"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(cli, take, tmp_path, words, cause):
    outcome = cli("export", take, "-o", tmp_path / words[0], *words[1:])
    assert outcome.status == 1 and cause in outcome.err and outcome.err.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_cancelling_stops_the_work_and_leaves_no_half_file(tmp_path, monkeypatch):
    def endless(decoder, frames, path, progress):
        with replacing(path) as draft:
            draft.write_bytes(b"half")
            while True:
                progress(0.5)

    def cancel(fraction):
        if fraction:
            raise Cancelled("enough")

    monkeypatch.setattr("mocaviewer.exports.clips.write_clip", endless)
    with pytest.raises(Cancelled):
        mv.export(write_take(tmp_path / "take.mat", frames=90), tmp_path / "out", "clips", progress=cancel)
    assert files_in(tmp_path / "out") == []


@pytest.mark.parametrize("what", ["nao", "trajectories"])
def test_among_many_a_recording_with_nothing_to_write_is_a_note(tmp_path, what):
    positions = np.random.default_rng(0).uniform(0, 500, (20, 2, 3))
    positions[:, 1] = np.nan
    for name in ("one.mat", "two.mat"):
        mv.save(mv.Recording(positions, ("WRIST", "PALM"), 100.0), tmp_path / name)
    report = mv.export(tmp_path, tmp_path / "out", what, marker="PALM")
    assert report.errors == []
    assert sum(note.endswith("(left out)") for note in report.notes) == 2


def test_signals_that_would_share_a_plot_are_all_written_as_channels(take, tmp_path):
    mv.export(take, tmp_path / "out.csv", "channels", signals=[("PALM.x", "IND.z")])
    rows = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert {row.split(",")[4] for row in rows} == {"PALM.x", "IND.z"}
