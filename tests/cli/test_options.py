"""What holds for the options of every command."""

from types import SimpleNamespace

import pytest

import mocaviewer as mv
from tests.teams import annotate, write_take


@pytest.fixture
def take(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write_take(tmp_path / "lab" / "stir.mat", [10, 100])
    annotate(path, "first", [10, 100, 200])
    annotate(path, "second", [12, 100])
    return path


@pytest.mark.parametrize(
    "command",
    [
        "check lab",
        "stats lab",
        "info lab/stir.mat",
        "export lab/stir.mat -o out.csv",
        "propose lab/stir.mat --follow",
        "sync lab",
        "overlay lab/stir.mat",
        "recognize --train lab --save out.npz",
        "team export lab/stir.mat -o out.csv",
        "team check lab",
        "team hand-in lab/stir.mat",
        "team publish lab/stir.mat",
        "team rename lab a b",
    ],
)
def test_a_mistyped_annotator_is_an_error_that_lists_the_known_ones(cli, take, command):
    outcome = cli(*command.split(), "--annotator", "frist")
    assert (outcome.status, outcome.out) == (1, "")
    assert '"frist"; the annotators are first, second' in outcome.err


def test_statistics_refuses_a_mistyped_annotator(take):
    with pytest.raises(mv.MocaviewerError, match="the annotators are first, second"):
        mv.statistics(take, annotator="frist")


@pytest.mark.parametrize(("name", "instances"), [("First", 2), ("index", 1)])
def test_an_annotator_is_known_in_any_case(cli, take, name, instances):
    assert cli("check", take, "--annotator", name, "--json").json["instances"] == instances


def test_a_new_name_works_where_work_is_saved(cli, take, tmp_path):
    (tmp_path / "t.csv").write_text("start_s,stop_s,label\n1,2,stir")
    assert cli("team", "import", "t.csv", take, "--annotator", "third").status == 0
    assert cli("propose", take, "--minima", "z", "--save", "--annotator", "fourth").status == 0
    assert mv.load(take, annotator="third").annotation.tier("activities")
    assert len(mv.load(take, annotator="fourth").cuts)


@pytest.mark.parametrize(
    "command",
    [
        "stats lab --marker PALM --marker WRIST",
        "check lab --annotator first --annotator second",
        "recognize --train lab --train other --test lab",
        "team export lab/stir.mat -o a.csv -o b.csv",
    ],
)
def test_two_values_for_one_option_are_refused(cli, take, command):
    outcome = cli(*command.split())
    assert outcome.status == 2
    assert "more than once" in outcome.err


def test_the_same_value_twice_is_harmless(cli, take):
    assert cli("stats", take, "--marker", "PALM", "--marker", "PALM", "--json").json["markers"] == ["PALM"]


def test_wildcards_are_expanded_where_the_shell_leaves_them(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("mocaviewer.cli.parser.sys", SimpleNamespace(platform="win32"))
    folder = tmp_path / "round [2]"
    takes = [write_take(folder / name, [10, 100, 200]) for name in ("a.mat", "b.mat")]
    assert cli("agree", folder / "*.mat", "--json").json == cli("agree", *takes, "--json").json
    assert "*.eaf" in cli("agree", folder / "*.eaf").err
