import pytest

from tests.takes import files_in, write_take


@pytest.fixture
def folder(tmp_path):
    write_take(tmp_path / "takes" / "dish_tr.mat")
    write_take(tmp_path / "takes" / "salad_tr.mat", seed=1)
    return tmp_path / "takes"


def test_json_counts_from_one_and_has_null_where_a_gap_is(cli, folder):
    printed = cli("measure", folder, "--signal", "palm.z", "--json").json
    first, _, third = printed["rows"][:3]
    assert (first["recording"], first["instance"], first["start"], first["peak"]) == ("dish_tr", 1, 51, None)
    assert third["range"] == pytest.approx(third["peak"] - third["minimum"])
    assert printed["units"]["peak"] == "mm"


def test_a_folder_gets_every_table_that_has_rows_and_nothing_is_replaced(cli, folder, tmp_path):
    assert cli("measure", folder, "-o", tmp_path / "out").status == 0
    names = {name.partition(".")[0] for name in files_in(tmp_path / "out")}
    assert names == {"budget", "curves", "instances", "summary"}
    assert "salad (n = 1)" in (tmp_path / "out" / "curves.svg").read_text()
    assert "exists" in cli("measure", folder, "-o", tmp_path / "out").err


def test_histograms_of_chosen_actions_are_named_in_words(cli, folder, tmp_path):
    figure = tmp_path / "figure.svg"
    actions = "--action", "DISH", "--action", "wash the salad"
    assert cli("stats", folder, "--table", "histograms", *actions, "-o", figure).status == 0
    assert "Clean a dish" in figure.read_text()
    assert "there are dish, salad" in cli("stats", folder, "--action", "soup").err


def test_a_folder_goes_into_one_tidy_table_cut_or_not(cli, folder, tmp_path):
    import pandas as pd

    write_take(folder / "é" / "uncut.mat", cuts=[])
    assert cli("export", folder, "--tidy", "-o", tmp_path / "out" / "all.csv").status == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["all.csv"]
    table = pd.read_csv(tmp_path / "out" / "all.csv")
    assert len(table) == len(table.drop_duplicates(["recording", "marker", "sample"])) == 3 * 6 * 300
    palm = table.query("recording == 'dish_tr' and marker == 'PALM'")
    assert palm.groupby("instance")["sample"].agg(["min", "max"]).values.tolist() == [
        [51, 100],
        [101, 160],
        [161, 251],
    ]
    assert table.query("folder == 'é'").instance.isna().all()
    assert "exists" in cli("export", folder, "--tidy", "-o", tmp_path / "out" / "all.csv").err


def test_trajectories_have_a_plot_for_each_marker_that_is_seen(cli, folder, tmp_path):
    take = folder / "dish_tr.mat"
    assert cli("export", take, "--trajectories", "-o", tmp_path / "paths.svg").status == 0
    assert (tmp_path / "paths.svg").read_text().count(" (mm)") == 6
    hidden = "--marker", "PALM", "--samples", "125-140"
    assert (
        "no position of PALM" in cli("export", take, "--trajectories", *hidden, "-o", tmp_path / "a.svg").err
    )
