import shutil

import pytest
from scipy import stats

from mocaviewer.errors import InputError
from mocaviewer.experiment import analyse, read_runs, report
from mocaviewer.experiment.proportions import across, difference, share
from tests.experiments import answer, made_up_pool, rightly, wrongly


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (7, 10), (120, 120)])
def test_wilson_is_scipys(hits, count):
    got = share(k < hits for k in range(count))
    assert (got.low, got.high) == pytest.approx(stats.binomtest(hits, count).proportion_ci(method="wilson"))


def test_participants_are_the_unit_across_them():
    rates = [55, 80, 65, 90, 70]
    got = across([[k < rate for k in range(100)] for rate in rates])
    expected = stats.ttest_1samp(rates, 0).confidence_interval()
    assert (100 * got.low, 100 * got.high, got.count) == pytest.approx((*expected, 5))
    assert across([[True] * 4] * 2).low == share([True] * 8).low


def test_scores_follow_the_answers(tmp_path):
    def mistakes_act0_for_act1(trial):
        return (
            wrongly(trial) if (trial.target.action, trial.foil.action) == ("act0", "act1") else trial.correct
        )

    pool = made_up_pool(3, trials=12)
    answer(pool, "1", tmp_path, mistakes_act0_for_act1, seconds=2.0)
    answer(pool, "2", tmp_path, lambda trial: "A")
    results = analyse(read_runs(tmp_path), keep_all=True)
    first, second = results.participants
    assert (first.accuracy.value, first.rt[1], second.accuracy.value, second.chose_a.value) == (
        10 / 12,
        2,
        0.5,
        1,
    )
    assert results.overall.accuracy.value == pytest.approx(2 / 3)
    assert results.to_dataframe().accuracy.tolist() == [10 / 12, 0.5]
    assert results.to_dataframe("actions").trials.sum() == 24
    assert results.to_dataframe("observers").accuracy[0] == pytest.approx(2 / 3)
    assert results.to_dataframe("confusion").chosen.tolist()[:3] == [4, 3, 1]
    people, space = results.observers[:2]
    assert people.confusion == [[4, 3, 1], [1, 6, 1], [1, 1, 6]]
    assert results.offered == [[8, 4, 4], [4, 8, 4], [4, 4, 8]]
    assert [each.false_hits.value for each in results.actions] == [2 / 8, 4 / 8, 2 / 8]
    assert (space.accuracy.value, space.agreement.value) == (1, pytest.approx(2 / 3))
    assert results.same_recording.count == 0
    assert report.legend(results).startswith("Brackets hold")
    assert results.notes == ["Flagged but kept in the group: sub-2 (one key for 12 of 12 answers)"]


def test_time_outs_are_counted_apart_and_practice_not_at_all(tmp_path):
    pool = made_up_pool(trials=10, practice=2)
    with pytest.raises(InputError, match="apart from practice"):
        analyse([answer(pool, "1", tmp_path, wrongly, 2)])
    answer(pool, "1", tmp_path, lambda trial: None, 3)
    results = analyse([answer(pool, "1", tmp_path, rightly, 4)])
    assert (results.overall.answered, results.overall.timed_out, results.overall.accuracy.value) == (4, 3, 1)
    assert results.notes == ["Unfinished: sub-1"]


def test_mixed_designs_are_pointed_out_and_copies_count_once(tmp_path):
    answer(made_up_pool(trials=4), "1", tmp_path, rightly)
    answer(made_up_pool(trials=4, inverted=True, seed=9), "2", tmp_path, rightly)
    shutil.copy(tmp_path / "sub-1.json", tmp_path / "sub-1 copy.json")
    results = analyse(read_runs(tmp_path))
    assert len(results.participants) == 2
    assert "differ in design (inverted)" in results.notes[0]


def test_careless_participants_are_flagged_and_left_out(tmp_path):
    def misses_catch_trials(trial):
        if trial.phase == "catch":
            return wrongly(trial)
        return trial.correct

    pool = made_up_pool(trials=20, catch_every=5)
    answer(pool, "careful", tmp_path, rightly, 10, seconds=0.8)
    answer(pool, "careful", tmp_path, wrongly, 1, seconds=0.07)
    answer(pool, "careful", tmp_path, rightly, seconds=0.8)
    answer(pool, "hasty", tmp_path, rightly, seconds=0.07)
    answer(pool, "inattentive", tmp_path, misses_catch_trials)
    answer(pool, "onekey", tmp_path, lambda trial: "B")
    results = analyse(read_runs(tmp_path))
    careful, hasty, inattentive, one_key = results.participants
    assert results.excluded == ["sub-hasty", "sub-inattentive", "sub-onekey"]
    assert (careful.flags, hasty.too_fast, inattentive.flags) == ([], 20, ["missed 4 of 4 catch trials"])
    assert "one key for 20 of 20" in one_key.flags[0]
    assert (results.overall.planned, results.overall.accuracy.value, results.overall.rt[1]) == (20, 1, 0.8)
    assert "1 participant (3 more left out)" in report.headline(results)


def test_a_group_can_be_empty(tmp_path):
    pool = made_up_pool(trials=8, conditions=["normal", "still"])
    results = analyse([answer(pool, "1", tmp_path, rightly, seconds=0.07)])
    assert results.overall.accuracy.count == 0
    assert "No participant is left in the group" in results.notes
    assert report.tables(results)[0].rows[0][0] == "sub-1 (left out)"


def test_conditions_are_compared_within_participants(tmp_path):
    def guesses_when_inverted(trial):
        if trial.condition == "inverted" and trial.phase == "main":
            return "A"
        return trial.correct

    pool = made_up_pool(trials=40, conditions=["normal", "inverted"])
    results = analyse([answer(pool, name, tmp_path, guesses_when_inverted) for name in "135"])
    normal, inverted = results.conditions
    assert (normal.trials, normal.accuracy.value, inverted.accuracy.value) == (60, 1, 0.5)
    assert inverted.difference.low < inverted.difference.value == -0.5 < inverted.difference.high < 0
    assert "began with each: normal 3, inverted 0" in results.notes[0]


def test_differences_have_students_paired_interval_or_newcombes():
    def outcomes(hits, count=100):
        return [k < hits for k in range(count)]

    ones, others = [55, 80, 65, 90], [60, 50, 62, 55]
    got = difference([*map(outcomes, ones)], [*map(outcomes, others)])
    assert (100 * got.low, 100 * got.high) == pytest.approx(
        stats.ttest_rel(ones, others).confidence_interval()
    )
    # The first example in Newcombe (1998), Statistics in Medicine 17, 873.
    alone = difference([outcomes(56, 70)], [outcomes(48, 80)])
    assert (alone.low, alone.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_a_group_that_has_only_practised_is_saved_without_figures(cli, tmp_path):
    pool = made_up_pool(trials=20, practice=2)
    answer(pool, "1", tmp_path / "runs", rightly, count=1)
    answer(pool, "2", tmp_path / "runs", lambda trial: "A")
    outcome = cli("experiment", "results", tmp_path / "runs", "--table", "actions", "-o", tmp_path / "a.csv")
    rows = (tmp_path / "a.csv").read_text().splitlines()[1:]
    assert (outcome.status, [row.split(",")[:2] for row in rows]) == (0, [[f"act{k}", "0"] for k in range(4)])
