import json
from dataclasses import replace

import numpy as np
import pytest

import mocaviewer as mv
from tests.motions import arm, inner, matches, stirred, treadmill

REC, CUTS = stirred()
TOPS = (CUTS[:-1] + CUTS[1:]) // 2


@pytest.fixture
def take(tmp_path):
    mv.save(REC, tmp_path / "mix.mat")
    return tmp_path / "mix.mat"


@pytest.fixture
def dataset(tmp_path):
    for split in ("training", "test"):
        (tmp_path / split).mkdir()
    mv.save(REC.with_cuts(TOPS), tmp_path / "training/mixing_tr.mat")
    mv.save(REC.with_cuts(CUTS), tmp_path / "training/dish_tr.mat")
    for action in ("mixing", "dish"):
        mv.save(REC, tmp_path / f"test/{action}_test.mat")
    return tmp_path


def best(outcome):
    return np.array(outcome.json["proposals"][0]["index"]) - 1


def test_json_counts_from_one(cli, take):
    listed = cli("propose", take, "--json").json["proposals"]
    expected = mv.propose_cuts(mv.load(take))
    assert [each["index"] for each in listed] == [(each.cuts + 1).tolist() for each in expected]
    assert all(each.description in cli("propose", take).out for each in expected)


def test_examples_range_and_marker(cli, take):
    examples, span = ",".join(map(str, TOPS[:3] + 1)), f"{CUTS[0]}-{CUTS[9]}"
    outcome = cli("propose", take, "--examples", examples, "--range", span, "--marker", "wrist", "--json")
    assert matches(best(outcome), TOPS[:9])
    assert best(outcome)[:3].tolist() == TOPS[:3].tolist()
    assert outcome.json["proposals"][0]["marker"] == "WRIST"


def test_manual_extrema_and_dynamic_instants(cli, take):
    assert matches(best(cli("propose", take, "--maxima", "Z", "--json")), TOPS)
    assert np.diff(best(cli("propose", take, "--minima", "z", "--min-spacing", 1, "--json"))).min() >= 100
    instants = best(cli("propose", take, "--dynamic-instants", "--json"))
    assert matches(instants[[0, -1]], CUTS[[0, -1]], tolerance=5)


def test_output_holds_the_chosen_proposal_and_is_not_overwritten_unasked(cli, take, tmp_path):
    out, before = tmp_path / "out.mat", take.read_bytes()
    second = cli("propose", take, "--output", out, "--choose", 2, "--json").json["proposals"][1]["index"]
    for target in (out, take):
        refused = cli("propose", take, "--output", target)
        assert refused.status == 1 and "--overwrite" in refused.err
    assert (mv.load(out).cuts + 1).tolist() == second
    assert cli("propose", take, "--output", out, "--overwrite").status == 0
    assert matches(*inner(mv.load(out).cuts, CUTS))
    assert take.read_bytes() == before


def test_saving_keeps_a_persons_cuts_and_labels(cli, take):
    mine = TOPS[4:7] + np.array([1, -1, 0])
    mv.save(mv.load(take).with_cuts(mine).with_labels(["a", "b"]))
    assert cli("propose", take, "--follow", "--save", "--json").json["added"] == len(TOPS) - 3
    saved = mv.load(take)
    assert matches(saved.cuts, TOPS)
    assert set(saved.index.cuts) - saved.index.accepted == set(mine)
    assert saved.labels[4:6] == ["a", "b"]


def test_another_convention_never_splits_a_persons_instances(cli, take):
    mv.save(mv.load(take).with_cuts(TOPS))
    assert cli("propose", take, "--save").status == 0
    cuts = mv.load(take).cuts
    assert cuts[(cuts >= TOPS[0]) & (cuts <= TOPS[-1])].tolist() == TOPS.tolist()


def test_a_folder_follows_the_take_of_each_action(cli, dataset):
    mv.save(REC, dataset / "test/eggs_test.mat")
    words = ("propose", dataset / "test", "--like", dataset / "training", "--output", dataset / "out")
    status, out, err = cli(*words, "--json")
    assert status == 1 and 'take of "eggs"' in err
    assert [each["recording"] for each in json.loads(out)["recordings"]] == ["dish_test", "mixing_test"]
    assert matches(mv.load(dataset / "out/mixing_test.mat").cuts, TOPS)
    assert matches(*inner(mv.load(dataset / "out/dish_test.mat").cuts, CUTS))


def test_a_folder_follows_one_recording(cli, dataset):
    status, out, _ = cli("propose", dataset / "test", "--like", dataset / "training/mixing_tr.mat", "--save")
    assert status == 0 and out.count("20 cuts") == 2
    assert matches(mv.load(dataset / "test/dish_test.mat").cuts, TOPS)


def test_a_still_recording_has_nothing_to_propose_or_save(cli, tmp_path):
    path = tmp_path / "still.mat"
    mv.save(arm(np.zeros((500, 3))), path)
    assert cli("propose", path, "--json").json["proposals"] == []
    assert "Nothing to propose" in cli("propose", path).out
    assert cli("propose", path, "--output", tmp_path / "out.mat").status == 1
    assert not (tmp_path / "out.mat").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--examples", "0,5"], "from 1"),
        (["--examples", "a,b"], "from 1"),
        (["--examples", "99999"], "past the last sample"),
        (["--range", "50-10"], "first and a last"),
        (["--range", "99998-99999"], "within"),
        (["--marker", "knee"], "PALM"),
        (["--signal", "plam.z"], 'did you mean "PALM"'),
        (["--like", "nowhere.mat"], "nowhere.mat"),
        (["--follow"], "no cuts"),
        (["--prominence", "0.3"], "--minima"),
        (["--save", "--choose", "99"], "--choose"),
        (["--choose", "99"], "--choose"),
    ],
)
def test_mistakes_name_their_cause(cli, take, words, cause):
    status, out, err = cli("propose", take, *words)
    assert status != 0 and not out
    assert cause in err


def test_the_api_follows_a_file_as_the_command_does(cli, dataset, take):
    other = dataset / "training/mixing_tr.mat"
    printed = cli("propose", take, "--like", other, "--json").json["proposals"][0]["index"]
    assert (mv.propose_cuts(mv.load(take), like=other)[0].cuts + 1).tolist() == printed


def test_a_channel_is_proposed_from_and_saved(cli, tmp_path):
    walk, strikes = treadmill()
    path = tmp_path / "walk.c3d"
    mv.save(replace(arm(np.zeros((walk.sample_count, 3))), channels=walk.channels), path)
    examples = ",".join(map(str, strikes[:3] + 1))
    outcome = cli("propose", path, "--signal", "force.fz1", "--examples", examples, "--save", "--json")
    assert outcome.json["proposals"][0]["signal"] == "Force.Fz1"
    assert matches(mv.load(path).cuts, strikes)


@pytest.mark.parametrize(
    ("words", "curve"),
    [
        (["--signal", "WRIST.z", "--maxima"], "WRIST.z"),
        (["--signal", "lowpass(wrist,10)", "--maxima", "z"], "lowpass(WRIST,10).z"),
        (["--maxima", "wrist.z"], "WRIST.z"),
        (["--marker", "wrist", "--maxima", "z"], "WRIST.z"),
    ],
)
def test_extrema_of_any_signal(cli, take, words, curve):
    outcome = cli("propose", take, *words, "--json")
    assert outcome.json["proposals"][0]["curve"] == curve
    assert matches(best(outcome), TOPS)
