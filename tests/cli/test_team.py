import pytest

import mocaviewer as mv
from mocaviewer.io import project
from mocaviewer.io.store import layout
from tests.teams import annotate, tier, write_clad, write_take

TASK = """
letters_only = true
max_words = 4
minimum_count = 2
max_attempts = 2

[[questions]]
text = "How many cups?"
between = [2, 3]
"""


@pytest.fixture
def take(tmp_path):
    return write_take(tmp_path / "lab" / "stir.mat", [10, 100, 200], ["mix", "rest"])


def test_import_adds_to_one_persons_file_and_export_writes_it_back(cli, take, tmp_path):
    table, out, before = tmp_path / "t.csv", tmp_path / "out.txt", take.read_bytes()
    table.write_text("start,stop,label,subject\n0.5,1.5,mix,cook\n8,9,late,cook\n")
    assert "line 3" in cli("team", "import", table, take, "--annotator", "first").out
    assert "there already" in cli("team", "import", table, take, "--annotator", "first").out
    expected = tier((50, 150, "mix", "cook"), annotator="first")
    assert (mv.load(take, annotator="first").annotation.interval_tiers, take.read_bytes()) == (
        (expected,),
        before,
    )
    assert cli("team", "status", take.parent, "--json").json["work"][0]["tiers"] == {"activities": 1}
    export = ("team", "export", take, "--annotator", "first", "--output", out)
    assert (cli(*export).status, out.read_text()) == (0, "cook,mix,51,151\n")
    assert "exists" in cli(*export).err


def test_one_table_is_imported_across_a_dataset(cli, take, tmp_path):
    other, table = write_take(take.with_name("pour_left.mat")), tmp_path / "t.csv"
    table.write_text("video_id,start_s,stop_s,label\nstir,0,1,a\npour,1,2,b\nchop,1,2,c\n")
    assert len(cli("team", "import", table, take.parent, "--json").json["recordings"]) == 2
    assert mv.load(other).annotation.interval_tiers == (tier((100, 200, "b")),)
    assert mv.load(take).labels == ["mix", "rest"]


def test_an_import_goes_on_past_a_recording_that_cannot_be_read(cli, take, tmp_path):
    take.with_name("pour.mat").write_bytes(take.read_bytes()[:200])
    table = tmp_path / "t.csv"
    table.write_text("video_id,start_s,stop_s,label\npour,1,2,b\nstir,0,1,a\n")
    outcome = cli("team", "import", table, take.parent)
    assert (outcome.status, "pour.mat" in outcome.err) == (1, True)
    assert mv.load(take).annotation.interval_tiers == (tier((0, 100, "a")),)


def test_rename_touches_only_whose_files_are_named_and_keeps_copies(cli, take):
    annotate(take, "first", [5, 50], ["mix"], [(0, 9, "mix"), (0, 9, "other")])
    project.write_vocabulary(take.parent / project.VOCABULARY, {"mix": "#112233", "rest": ""})
    before, rename = take.read_bytes(), ("team", "rename", take.parent, "mix", "stir", "--json")
    assert (cli(*rename, "--everyone", "--dry-run").json["renamed"], take.read_bytes()) == (3, before)
    assert cli(*rename).json["renamed"] == 1
    assert (mv.load(take).labels, mv.load(take, annotator="first").labels) == (["stir", "rest"], ["mix"])
    assert before in [version.path.read_bytes() for version in mv.versions(mv.load(take))]
    assert project.read_vocabulary(take.parent / project.VOCABULARY) == {"stir": "#112233", "rest": ""}
    assert cli(*rename, "--everyone").json["renamed"] == 2
    assert mv.load(take, annotator="first").annotation.tier("activities") == tier(
        (0, 9, "other"), (0, 9, "stir")
    )


def test_rename_goes_on_past_a_damaged_file(cli, take):
    annotate(take, "second", [5, 50], ["mix"])
    layout.work_path(take, "first").write_text("{")
    outcome = cli("team", "rename", take, "mix", "stir", "--everyone")
    assert (outcome.status, "damaged" in outcome.err) == (1, True)
    assert mv.load(take, annotator="second").labels == ["stir"]


def test_publish_makes_a_tier_the_index(cli, take):
    annotate(take, "first", items=[(5, 50, "a"), (50, 90, "b")])
    assert "nothing in" in cli("team", "publish", take, "--annotator", "first").err
    assert cli("team", "publish", take, "--annotator", "first", "--tier", "activities").status == 0
    assert (mv.load(take).cuts.tolist(), mv.load(take).labels) == ([5, 50, 90], ["a", "b"])


def test_submissions_pass_by_their_saved_work_and_last_answers(cli, take):
    (take.parent / project.TASK).write_text(TASK)
    for who in ("careful", "guessing", "silent", "changed"):
        annotate(take, who, items=[(0, 9, "take cup"), (5, 20, "pour")])

    def hand_in(who, answer):
        return cli("team", "hand-in", take, "--annotator", who, "--answer", answer)

    assert [hand_in("careful", answer).status for answer in ("7", "2")] == [1, 0]
    assert [hand_in("guessing", answer).status for answer in ("0", "1", "2")] == [1, 1, 1]
    assert hand_in("changed", "3").status == 0
    annotate(take, "changed", items=[(0, 9, "cup 2")])
    results = {s["annotator"]: s for s in cli("team", "check", take.parent, "--json").json["submissions"]}
    assert [who for who, result in results.items() if result["passed"]] == ["careful"]
    assert "No attempts are left." in results["guessing"]["problems"]
    assert "Not handed in" in results["silent"]["problems"][0]
    assert len(results["changed"]["problems"]) == 2
    assert "1 of 4" in cli("team", "check", take.parent).out


def test_clads_own_files_are_checked(cli, tmp_path):
    root, task = write_clad(tmp_path / "clad"), tmp_path / "rules.toml"
    assert "--task" in cli("team", "check", root).err
    task.write_text("letters_only = true")
    results = cli("team", "check", root, "--task", task, "--json").json["submissions"]
    assert [(each["annotator"], each["passed"]) for each in results] == [("annot1", True), ("annot2", False)]
