import pytest

import mocaviewer as mv
from mocaviewer.experiment import load_pool, read_design
from tests.experiments import answer, rightly


def test_plan_counts_from_one(cli, folder):
    words = "experiment", "plan", folder, "--participant", "07", "--seed", 3
    plan = cli(*words, "--json").json
    assert (plan["participant"], plan["seed"], len(plan["trials"])) == ("sub-07", 3, 120)
    for each in (plan["trials"][0][role] for role in ("a", "b", "target")):
        rec = mv.load(folder / f"{each['recording']}.mat")
        assert rec.name.startswith(each["action"])
        assert rec.cuts[each["instance"] - 1] == each["first_sample"] - 1
    assert cli(*words, "--json").json == plan
    assert "120 trials after 6 for practice: about" in cli(*words).out


def test_from_design_to_results(cli, folder, tmp_path):
    design, table = tmp_path / "pilot.toml", tmp_path / "all.csv"
    settings = "--trials", 8, "--actions", "wave, lift", "--set", "figure=points", "--set", "practice=0"
    assert cli("experiment", "design", folder, "--output", design, *settings).status == 0
    assert "--overwrite" in cli("experiment", "design", folder, "--output", design).err
    pool = load_pool(read_design(design))
    assert (pool.design.figure, list(pool.by_action)) == ("points", ["lift", "wave"])
    for participant in "12":
        answer(pool, participant, tmp_path / "pilot-results", rightly)
    results = cli("experiment", "results", design, "--json", "--output", table).json
    assert results["observers"][0]["confusion"] == [[8, 0], [0, 8]]
    assert len(table.read_text().splitlines()) == 17
    assert (
        "1 participant, 8 answers" in cli("experiment", "results", tmp_path / "pilot-results/sub-2.csv").out
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["plan", "nowhere", "--participant", "1"], "no such file"),
        (["plan", ".", "--participant", "a/b"], "participant id"),
        (["plan", ".", "--participant", "1", "--set", "loop=perhaps"], "loop cannot be"),
        (["plan", "wave_tr.mat", "--participant", "1"], "needs two actions"),
        (["results", "."], "holds no runs"),
    ],
)
def test_a_mistake_gets_one_line(cli, folder, monkeypatch, words, cause):
    monkeypatch.chdir(folder)
    outcome = cli("experiment", *words)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert cause in outcome.err
