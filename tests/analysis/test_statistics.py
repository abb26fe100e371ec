import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mocaviewer as mv
from mocaviewer.analysis.statistics import Statistics, measure_instances
from tests.takes import write_take


@given(st.sets(st.integers(0, 59), min_size=2, max_size=12), st.sets(st.integers(0, 59), max_size=40))
def test_each_instance_is_measured_as_numpy_would_alone(cuts, missing):
    positions = np.random.default_rng(0).normal(size=(60, 1, 3))
    positions[list(missing)] = np.nan
    rec = mv.Recording(positions, ("a",), 50.0).with_cuts(list(cuts))
    for found, span in zip(measure_instances(rec, "a"), rec.instances, strict=True):
        part = rec.marker("a")[span.rows]
        velocity = np.gradient(part, axis=0) * 50
        with warnings.catch_warnings(action="ignore"):
            deviations = [np.nanstd(each, axis=0, ddof=1) for each in (part, velocity)]
            speed = np.nanmedian(np.linalg.norm(velocity, axis=1))
        np.testing.assert_allclose([found.position_std, found.velocity_std], deviations, atol=1e-9)
        np.testing.assert_allclose(found.speed, speed)


def test_recordings_at_different_rates_are_compared_at_one():
    def line(rate, label):
        positions = np.arange(2 * rate + 1)[:, None, None] * np.array([300 / rate, 0, 0])
        rec = mv.Recording(positions, ("a",), rate).with_cuts([0, rate, 2 * rate])
        return measure_instances(rec.with_labels([label] * 2), "a")

    stats = Statistics(line(100, "a") + line(100, "b") + line(30, "c"))
    assert [row.speed for row in stats.actions] == pytest.approx([3, 3, 3])
    assert replace(stats, per_second=True).actions[2].speed == pytest.approx(300)


def test_actions_come_from_labels_or_else_file_names_with_shares_per_folder(tmp_path):
    write_take(tmp_path / "training" / "dish_tr.mat")
    write_take(tmp_path / "training" / "eggs_tr.mat", cuts=[10, 60])
    write_take(tmp_path / "training" / "uncut_tr.mat", cuts=[])
    write_take(tmp_path / "scenes" / "Scene1.mat", labels=["dish", "", "pause"])
    rows = {row.action: row for row in mv.statistics(tmp_path).actions}
    assert list(rows) == ["dish", "eggs", "pause", "unlabelled"]
    assert rows["dish"].shares == pytest.approx({"training": 3 / 4, "scenes": 1 / 3})
    assert (rows["eggs"].seconds_mean, max(rows["eggs"].normalised_std)) == (0.5, 1)
    assert [row.instances for row in mv.statistics(tmp_path, split="training").actions] == [3, 1]


def test_the_papers_table_5(real_data):
    rows = {row.action: row for row in mv.statistics(real_data / "moca", split="training").actions}
    assert sum(row.instances for row in rows.values()) == 516
    for action, printed in (
        ("carrot", (2.85, 2.73, 36.77, 0.66, 0.48, 5.14, 5.00)),
        ("eating", (20.49, 113.11, 92.89, 0.45, 1.97, 1.66, 0.51)),
        ("transporting", (117.59, 105.58, 26.27, 2.17, 1.96, 1.34, 0.86)),
    ):
        row = rows[action]
        assert (*row.position_std, *row.velocity_std, row.speed) == pytest.approx(printed, abs=0.01)


@pytest.mark.parametrize(("per_second", "unit", "speed"), [(False, "mm/sample", 3), (True, "mm/s", 300)])
def test_instances_are_in_the_unit_that_is_stated(tmp_path, per_second, unit, speed):
    positions = np.arange(201)[:, None, None] * np.array([3.0, 0, 0])
    mv.save(mv.Recording(positions, ("a",), 100).with_cuts([0, 100, 200]), tmp_path / "line.mat")
    stats = mv.statistics(tmp_path, per_second=per_second)
    assert stats.velocity_unit == unit
    assert [each.speed for each in (*stats.instances, *stats.actions)] == pytest.approx([speed] * 3)


def test_a_repeated_split_keeps_every_folder_once(tmp_path, cli):
    for split in ("training", "test", "scenes"):
        write_take(tmp_path / split / "dish.mat")
    words = ("--split", "training", "--split", "test", "--split", "test")
    assert cli("stats", tmp_path, *words, "--json").json["actions"][0]["counts"] == {"training": 3, "test": 3}
    assert "tset" in cli("stats", tmp_path, "--split", "tset", "--split", "test").err


@pytest.mark.parametrize("asked", ["", "toe"])
def test_one_marker_is_measured_whatever_subject_it_belongs_to(tmp_path, asked):
    wave = np.sin(np.arange(400) / 10)[:, None, None] * np.ones((1, 2, 3))
    for subject, sizes in (("P1", [[1], [90]]), ("P2", [[90], [1]])):
        rec = mv.Recording(wave * sizes, (f"{subject}:HEEL", f"{subject}:TOE"), 100)
        mv.save(rec.with_cuts([0, 100]), tmp_path / f"walk_{subject}.c3d")
    assert mv.statistics(tmp_path, marker=asked).markers == ["P1:TOE", "P2:TOE"]


def test_recordings_without_cuts_are_not_left_out_silently(tmp_path, cli):
    write_take(tmp_path / "dish.mat")
    write_take(tmp_path / "uncut.mat", cuts=[])
    assert "left out, having no instances: 1" in cli("stats", tmp_path).out


def test_a_loaded_recording_is_not_measured_as_if_it_were_another_persons():
    rec = mv.Recording(np.zeros((20, 1, 3)), ("a",), 100.0).with_cuts([0, 10])
    with pytest.raises(mv.InputError, match='no work is saved here as "Ann"'):
        mv.measure(rec, annotator="Ann")
