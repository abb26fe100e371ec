"""Assigning, progress, sending work out and collecting it, pay, and a dataset's consensus."""

import csv
import shutil
import zipfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pympi.Elan import Eaf

import mocaviewer as mv
from mocaviewer.io import project
from mocaviewer.io.project import Task
from mocaviewer.model import Camera, CutTier
from mocaviewer.team.agreement import compare, pooled
from mocaviewer.team.assignments import assignments_for, share_out
from mocaviewer.team.estimates import estimates
from mocaviewer.team.settling import settle
from mocaviewer.team.status import not_handed_in
from mocaviewer.team.task_rules import Rules
from tests.exported_takes import export
from tests.teams import annotate
from tests.videos import write_numbered_video

TASK = """
blind = true
proposals = false
leads = ["lead"]
pay = 0.5
pay_per_item = 0.1
[[questions]]
text = "Which hand?"
answers = ["right"]
"""


@pytest.fixture
def lab(tmp_path):
    root = tmp_path / "lab"
    for take, name in enumerate(["day1/a.mat", "day1/b.c3d", "day2/c.trc", "day2/d.mat"]):
        export(root / name, take, **({"index": np.array([[11.0, 99.0]])} if name.endswith(".mat") else {}))
    (root / project.TASK).write_text(TASK)
    project.write_vocabulary(root / project.VOCABULARY, {"reach": "", "=rest": ""})
    return root


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def states(cli, lab):
    status = cli("team", "status", lab, "--json").json
    return {
        (each["recording"], each["annotator"]): each["state"]
        for each in status["work"] + status["not_started"]
    }


@given(count=st.integers(1, 60), people=st.integers(1, 5), overlap=st.floats(0, 1), seed=st.integers(0, 9))
def test_shares_are_even_and_overlap_as_asked(count, people, overlap, seed):
    names = list("abcde"[:people])
    shares = share_out({Path(str(k)): [] for k in range(count)}, names, overlap, seed)
    raters = Counter(recording for own in shares.values() for recording in own)
    loads = [len(own) for own in shares.values()]
    wanted = max(round(overlap * count), overlap > 0) if people > 1 else 0
    assert (len(raters), sum(raters.values()) - count, max(raters.values()) <= 2) == (count, wanted, True)
    assert max(loads) - min(loads) <= 1


def test_every_pair_of_people_gets_something_in_common():
    shares = share_out({Path(str(k)): [] for k in range(60)}, list("abcd"), 0.2, 0)
    assert [len({*shares[a]} & {*shares[b]}) for a, b in combinations(shares, 2)] == [2] * 6


def test_assigning_again_takes_nothing_away(lab, cli):
    annotate(lab / "day1/a.mat", "Second", [1, 2])
    assert cli("team", "assign", lab, "first", "second", "--overlap", "25%").status == 0
    before = assignments_for(lab).recordings
    assert (lab / "day1/a.mat" in before["Second"], sum(map(len, before.values()))) == (True, 5)
    export(lab / "day3/e.csv", 9)
    cli("team", "assign", lab, "first", "second", "third", "--overlap", "0.2")
    after = assignments_for(lab).recordings
    assert all(set(before[name]) <= set(after[name]) for name in before)
    assert after["third"] == (lab / "day3/e.csv",)


def test_someone_who_leaves_keeps_what_they_handed_in(lab, cli):
    cli("team", "assign", lab, "first")
    done, begun = lab / "day1/a.mat", lab / "day1/b.c3d"
    for take in (done, begun):
        annotate(take, "first", [100, 200, 300])
    Rules(Task()).hand_in(done, "first", mv.load(done, annotator="first").annotation, {})
    cli("team", "assign", lab, "second")
    after = assignments_for(lab).recordings
    assert (after["first"], done in after["second"], begun in after["second"]) == ((done,), False, True)
    assert assignments_for(lab).people == ["second"]
    cli("team", "assign", lab, "first", "second")
    assert assignments_for(lab).people == ["first", "second"]


def test_status_follows_the_work_and_shows_a_change_after_hand_in(lab, cli):
    cli("team", "assign", lab, "first")
    take, key = lab / "day1/b.c3d", ("b", "first")
    seen = [states(cli, lab)[key]]
    annotate(take, "first", [150, 250])
    for answer in (None, "left", "right"):
        if answer:
            cli("team", "hand-in", take, "--annotator", "first", "--answer", answer)
        seen.append(states(cli, lab)[key])
    export(take, 1, first=100)
    seen.append(states(cli, lab)[key])
    annotate(take, "first", [50, 151])
    assert seen == ["not started", "in progress", "refused", "handed in", "handed in"]
    assert states(cli, lab)[key] == "changed since hand-in"
    assert "changed since it was handed in" in cli("team", "check", lab).out


def test_an_assignment_without_a_task_can_be_handed_in(lab, cli):
    (lab / project.TASK).unlink()
    cli("team", "assign", lab, "first")
    annotate(lab / "day1/b.c3d", "first", [150, 250])
    assert cli("team", "hand-in", lab / "day1/b.c3d", "--annotator", "first").status == 0
    assert states(cli, lab)["b", "first"] == "handed in"


def test_a_task_without_proposals_refuses_them(lab, cli):
    take = lab / "day1/b.c3d"
    assert "without proposals" in cli("propose", take, "--annotator", "first", "--save", "--minima", "z").err
    assert cli("propose", take, "--annotator", "lead", "--save", "--minima", "z").status == 0
    rec = mv.load(take, annotator="first")
    mv.save(rec.with_tier(rec.index.adding([5, 9], accepted=True)))
    assert "Accepted from a proposal" in cli("team", "check", take, "--annotator", "first").out


@pytest.fixture
def abroad(lab, tmp_path, cli):
    """The first annotator's assignment, unzipped on their own computer."""
    video = tmp_path / "elsewhere" / "side.mp4"
    write_numbered_video(video, 10)
    mv.save(mv.load(lab / "day1/a.mat").with_cameras([Camera(str(video), "side", 0.25)]))
    annotate(lab / "day1/a.mat", "second", [7, 8])
    project.write_assignments(
        lab / project.ASSIGNMENTS,
        {"first": ["day1/a.mat", "day1/b.c3d", "day2/c.trc"], "second": ["day1/a.mat"]},
    )
    assert cli("team", "pack", lab, "--annotator", "First", "-o", tmp_path / "out.zip").status == 0
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path / "abroad")
    shutil.rmtree(video.parent)
    return tmp_path / "abroad"


def test_a_pack_holds_the_assignment_and_gives_nothing_away(abroad):
    assert list(mv.load_dataset(abroad)) == ["a", "b", "c"]
    assert "keep the name first" in (abroad / "README.txt").read_text()
    rec = mv.load(abroad / "day1/a.mat")
    assert (rec.cuts.tolist(), rec.notes, rec.cameras[0].offset) == ([], (), 0.25)
    assert abroad in Path(rec.cameras[0].path).parents
    assert len(mv.open_video(rec.cameras[0].path)) == 10
    texts = [file.read_text() for file in abroad.rglob("*") if file.suffix in (".json", ".toml")]
    assert not [word for word in ("second", "right", "lead") for text in texts if word in text]


def test_a_subfolder_is_packed_by_its_own_task(lab, tmp_path, cli):
    (lab / project.TASK).rename(lab / "day1" / project.TASK)
    project.write_vocabulary(lab / "day1" / project.VOCABULARY, {"stir": ""})
    project.write_assignments(lab / project.ASSIGNMENTS, {"first": ["day1/a.mat", "day2/d.mat"]})
    assert cli("team", "pack", lab, "-o", tmp_path / "out.zip").status == 0
    abroad = tmp_path / "abroad"
    shutil.unpack_archive(tmp_path / "out.zip", abroad)
    assert [len(mv.load(abroad / name).cuts) for name in ("day1/a.mat", "day2/d.mat")] == [0, 2]
    task = project.read_task(abroad / "day1" / project.TASK)
    assert (task.blind, task.leads, task.questions) == (True, (), (project.Question("Which hand?"),))
    assert not project.read_task(abroad / project.TASK).blind
    assert list(project.read_vocabulary(abroad / "day1" / project.VOCABULARY)) == ["stir"]
    assert not_handed_in(assignments_for(lab), "first") == "Not handed in, or changed since: a."


@pytest.mark.parametrize("by_hand", [False, True])
def test_what_comes_back_is_judged_by_the_whole_task_and_paid(lab, abroad, tmp_path, cli, by_hand):
    for name, answer in (("day1/a.mat", "right"), ("day1/b.c3d", "left")):
        annotate(abroad / name, "first", [10, 20, 30, 40])
        assert cli("team", "hand-in", abroad / name, "--annotator", "first", "--answer", answer).status == 0
    annotate(abroad / "day1/a.mat", "second", [1, 2])
    back = tmp_path / "back.zip"
    if by_hand:
        shutil.make_archive(back.with_suffix(""), "zip", tmp_path, "abroad")
    else:
        assert cli("team", "pack-work", abroad, "-o", back).status == 0

    for _ in range(2):
        result = cli("team", "collect", lab, back, "-o", tmp_path / "pay.csv", "--overwrite", "--json").json
        assert result["totals"] == {"first": 0.8, "second": 0}
    assert [mv.load(lab / "day1/a.mat", annotator=name).cuts[0] for name in ("first", "second")] == [10, 7]
    paid = [(row["recording"], row["state"], row["pay"]) for row in rows_of(tmp_path / "pay.csv")]
    assert paid[:3] == [
        ("day1/a.mat", "handed in", "0.8"),
        ("day1/b.c3d", "refused", "0"),
        ("day2/c.trc", "not started", "0"),
    ]
    assert cli("team", "check", lab, "--annotator", "first", "--json").json["submissions"][0]["attempts"] == 1


def test_an_old_delivery_or_work_on_another_take_replaces_nothing(lab, abroad, tmp_path, cli):
    for number, cuts in enumerate(([1, 2], [3, 4])):
        annotate(abroad / "day1/a.mat", "first", cuts)
        annotate(abroad / "day2/c.trc", "first", cuts)
        cli("team", "pack-work", abroad, "-o", tmp_path / f"{number}.zip")
    export(lab / "day2/c.trc", take=8)
    outcome = cli("team", "collect", lab, *(tmp_path / f"{number}.zip" for number in (0, 1, 0)))
    assert (outcome.status, "newer work" in outcome.err, "another take" in outcome.err) == (1, True, True)
    assert [
        mv.load(lab / name, annotator="first").cuts.tolist() for name in ("day1/a.mat", "day2/c.trc")
    ] == [[3, 4], []]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        (None, "not a zip"),
        ({"notes.txt": "hello"}, "not one annotator's work"),
        ({project.ASSIGNMENTS: "[people]\nstranger = []"}, "no assignment here"),
        (
            {
                project.ASSIGNMENTS: "[people]\nfirst = []",
                "day1/mocaviewer-annotations/a.mat@first.json": "{",
            },
            "damaged",
        ),
    ],
)
def test_a_bad_delivery_is_named(lab, abroad, tmp_path, cli, members, cause):
    back = tmp_path / "back.zip"
    back.write_text("text")
    if members:
        with zipfile.ZipFile(back, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    outcome = cli("team", "collect", lab, back)
    assert (outcome.status, cause in outcome.err) == (1, True)


def test_a_datasets_consensus_leaves_only_the_disagreements(lab, cli):
    for name, first, second in (
        ("day1/a.mat", [100, 200], [102, 204]),
        ("day1/b.c3d", [100, 200], [100, 200, 400]),
    ):
        annotate(lab / name, "first", first)
        annotate(lab / name, "second", second)
    annotate(lab / "day2/c.trc", "first", [5, 6])
    command = ("team", "consensus", lab, "--annotator", "lead")
    for _ in range(2):
        found = cli(*command, "--json").json["recordings"]
        assert [(each["state"], each["disagreements"]) for each in found] == [
            ("agreed", 0),
            ("to decide", 1),
            ("one annotator", 0),
            ("no work", 0),
        ]
    assert mv.load(lab / "day1/a.mat", annotator="lead").annotation.tier("consensus").cuts == (100, 200)
    assert mv.load(lab / "day1/a.mat").cuts.tolist() == [10, 98]
    assert "Disagreements left: 1, in 1 recordings" in cli(*command, "--publish").out
    indexes = [rec.cuts.tolist() for rec in mv.load_dataset(lab).values()]
    assert indexes == [[100, 200], [], [5, 6], [10, 98]]


def test_an_automatic_consensus_follows_the_annotators(lab):
    take = lab / "day1/a.mat"
    annotate(take, "first", [100, 200])
    for second, state, held in (
        ([102, 204], "agreed", (100, 200)),
        ([96, 204], "agreed", (96, 200)),
        ([96, 204, 300], "to decide", (96, 200)),
    ):
        annotate(take, "second", second)
        assert settle(take, "lead").state == state
        assert mv.load(take, annotator="lead").annotation.tier("consensus").cuts == held


def test_a_consensus_that_a_person_has_edited_is_never_replaced(lab):
    take = lab / "day1/a.mat"
    annotate(take, "first", [100, 200])
    annotate(take, "second", [102, 204])
    settle(take, "lead")
    rec = mv.load(take, annotator="lead")
    mv.save(rec.with_tier(rec.annotation.tier("consensus").labelling({0: "reach"})))
    result = settle(take, "lead", publish=True)
    assert (result.state, result.is_published) == ("decided by hand", False)
    assert mv.load(take, annotator="lead").annotation.tier("consensus").labels == ("reach",)


def test_agree_says_what_came_from_proposals(lab, cli):
    take = lab / "day1/b.c3d"
    for name, own in (("first", [10]), ("second", [80])):
        rec = mv.load(take, annotator=name)
        mv.save(rec.with_tier(rec.index.adding([200, 300, 400], accepted=True).adding(own)))
    (pair,) = cli("agree", take, "--json").json["pairs"]
    assert (pair["f1"], pair["accepted"], pair["f1_by_hand"]) == (0.75, [0.75, 0.75], 0)
    assert "75% of first's" in cli("agree", take).out


def test_agreement_as_a_table_with_intervals(lab, tmp_path, cli):
    for name in ("day1/a.mat", "day1/b.c3d"):
        annotate(lab / name, "first", [100, 200, 300, 400], ["a", "b", "a"])
        annotate(lab / name, "second", [101, 203, 300, 500], ["a", "b", "b"])
    assert "95% interval" in cli("agree", lab, "-o", tmp_path / "agreement.csv").out
    rows = rows_of(tmp_path / "agreement.csv")
    assert [row["recording"] for row in rows] == [""] * 4 + ["a"] * 4 + ["b"] * 4
    assert all(float(row["low"]) <= float(row["value"]) <= float(row["high"]) for row in rows)
    # Wilson's interval for 6 of 10 is 0.3127 to 0.8318.
    assert [float(rows[0][key]) for key in ("value", "low", "high")] == pytest.approx(
        [0.75, 0.4764, 0.9082], abs=2e-4
    )


@pytest.mark.parametrize("recordings", [1, 20])
def test_the_intervals_cover_the_truth_about_95_times_in_100(recordings):
    random, cuts, covered = np.random.default_rng(0), np.arange(1, 200 // recordings + 1) * 100, 0
    for _ in range(100):
        parts = []
        for _ in range(recordings):
            # Each finds four cuts in five, so the true F1 is 0.8.
            tiers = {
                name: CutTier(cuts=tuple(cuts[random.random(len(cuts)) < 0.8].tolist())) for name in "ab"
            }
            parts.append(compare(tiers, 30_000, 100, 0.1))
        f1 = estimates([each.pairs["a", "b"] for each in parts], pooled(parts).pairs["a", "b"])[0]
        covered += f1.low <= 0.8 <= f1.high
    assert 88 <= covered <= 99


def test_one_elan_file_holds_everyone_and_the_vocabulary(lab, tmp_path, cli):
    take, path = lab / "day1/a.mat", tmp_path / "all.eaf"
    annotate(take, "first", [100, 200], ["reach"])
    annotate(take, "second", [101, 203], ["=rest"], [(5, 9, "reach")])
    assert cli("team", "export", take, "--everyone", "-o", path).status == 0
    eaf = Eaf(str(path))
    by_tier = {name: eaf.get_parameters_for_tier(name).get("ANNOTATOR") for name in eaf.get_tier_names()}
    assert by_tier == {
        "index": None,
        "index - first": "first",
        "index - second": "second",
        "activities - second": "second",
    }
    assert [values[0][0] for values, _ in eaf.get_cv_entries("labels").values()] == ["reach", "=rest"]
    assert eaf.linguistic_types["instance"]["CONTROLLED_VOCABULARY_REF"] == "labels"
    assert cli("agree", path, "index - first", "index - second", "--json").json["f1"] == 1


def test_a_rejected_proposal_is_no_work_by_hand(lab, cli):
    take = lab / "day1/b.c3d"
    for name, accepted in (("first", [200, 300, 400]), ("second", [300, 400])):
        rec = mv.load(take, annotator=name)
        mv.save(rec.with_tier(rec.index.adding(accepted, accepted=True)))
    (pair,) = cli("agree", take, "--json").json["pairs"]
    assert (pair["f1"], pair["f1_by_hand"]) == (0.8, None)
