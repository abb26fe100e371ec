"""Designs and results in words and tables, the same in the window and on the command line."""

from collections.abc import Mapping
from math import isnan
from typing import NamedTuple

from mocaviewer.experiment.pool import Pool, list_reasons
from mocaviewer.experiment.results import PEOPLE, Results, Score
from mocaviewer.wording import counted

# With two options, 75% is halfway from chance to perfect, the usual threshold.
_SOLVES = 0.75
_HELPS = 0.6
# The combined observer is no cue of its own.
_CUES = ("duration", "posture", "space", "velocity")


class TextTable(NamedTuple):
    """For reading, with several figures in a cell. `result_tables` has the plain numbers."""

    title: str
    header: list[str]
    rows: list[list[str | int]]


def cue_sentences(scores: Mapping[str, Mapping[str, float]]) -> list[str]:
    """For each condition of `cue_scores`, which cues solve it."""
    sentences = []
    for condition, by_cue in scores.items():
        verdicts: dict[str, list[str]] = {"solved by": [], "helped by": [], "not by": []}
        for cue in _CUES:
            verdict = "not by"
            if by_cue[cue] >= _SOLVES:
                verdict = "solved by"
            elif by_cue[cue] >= _HELPS:
                verdict = "helped by"
            verdicts[verdict].append(f"{cue} ({by_cue[cue]:.0%})")
        verdicts["solved by"] = verdicts["solved by"] or ["no single cue"]
        parts = [f"{verdict} {', '.join(cues)}" for verdict, cues in verdicts.items() if cues]
        subject = "This design"
        if condition:
            subject = f"“{condition}”"
        sentences.append(f"{subject} is {'; '.join(parts)}")
    return sentences


def losses_table(pool: Pool) -> TextTable:
    """How many instances each action keeps, and how many it loses to which limit."""
    rows: list[list[str | int]] = []
    for action, lost in pool.losses.items():
        rows.append([action, pool.used[action], lost.total(), list_reasons(lost)])
    return TextTable("Instances", ["Action", "Used", "Left out", "Why"], rows)


def headline(results: Results) -> str:
    overall = results.overall
    count = len(results.participants) - len(results.excluded)
    if not count:
        return "Every participant was flagged and left out, so there is no group to score."
    people = counted(count, "participant")
    if results.excluded:
        people += f" ({len(results.excluded)} more left out)"
    return (
        f"{people}, {overall.answered:,} answers. Correct: {overall.accuracy}. "
        f"Chose A: {overall.chose_a}. Response time: {_seconds(overall.rt)} s."
    )


def legend(results: Results) -> str:
    sentences = []
    if results.same_recording.count and results.other_recording.count:
        sentences.append(
            f"Correct with the match from the Target's recording: {results.same_recording}; "
            f"from another: {results.other_recording}."
        )
    elif results.same_recording.count:
        sentences.append("Every match came from the Target's recording.")
    sentences.append(
        "Brackets hold 95% intervals, or the quartiles around the median time of correct answers."
    )
    return " ".join([*sentences, "Chance is 50%.", results.rule])


def participants_table(results: Results) -> TextTable:
    rows: list[list[str | int]] = []
    for score in (*results.participants, results.overall):
        name = score.participant
        if score.flags and name in results.excluded:
            name += " (left out)"
        elif score.flags:
            name += " (flagged)"
        answered = f"{score.answered} of {score.planned}"
        scores = [str(score.accuracy), str(score.chose_a), _seconds(score.rt), f"{score.late_frames:.1%}"]
        rows.append([name, answered, score.timed_out, score.too_fast, _catch(score), *scores])
    header = ["Participant", "Answered", "Timed out", "Too fast", "Catch"]
    return TextTable("Participants", [*header, "Correct", "Chose A", "Time (s)", "Late frames"], rows)


def conditions_table(results: Results) -> TextTable:
    rows: list[list[str | int]] = []
    for score in results.conditions:
        scores = [str(score.accuracy), str(score.difference), _seconds(score.rt)]
        rows.append([score.condition, score.trials, *scores, *map(_percent, score.models.values())])
    header = ["Condition", "Trials", "Correct", "Difference", "Time (s)"]
    return TextTable("Conditions", header + _model_titles(results), rows)


def actions_table(results: Results) -> TextTable:
    rows: list[list[str | int]] = []
    for score in results.actions:
        scores = [str(score.accuracy), str(score.false_hits), _seconds(score.rt)]
        rows.append([score.action, score.accuracy.count, *scores, *map(_percent, score.models.values())])
    header = ["Action", "Trials", "Correct", "False hits", "Time (s)"]
    return TextTable("Actions", header + _model_titles(results), rows)


def observers_table(results: Results) -> TextTable:
    rows: list[list[str | int]] = []
    for score in results.observers:
        agreement = str(score.agreement)
        if score.observer == PEOPLE:
            agreement = "–"
        rows.append([score.observer, str(score.accuracy), agreement])
    return TextTable("Observers", ["Observer", "Correct", "Same answer as people"], rows)


def confusion_table(results: Results) -> TextTable:
    """People's choices. Columns go by the rows' numbers, to fit a terminal."""
    people = results.observers[0]
    rows = []
    for row, score in enumerate(results.actions):
        cells: list[str | int] = [f"{row + 1:2} {score.action}"]
        for chosen, offered in zip(people.confusion[row], results.offered[row], strict=True):
            if offered:
                cells.append(chosen)
            else:
                cells.append(".")
        rows.append(cells)
    return TextTable("Confusions", ["Target \\ chosen", *(str(k + 1) for k in range(len(rows)))], rows)


def tables(results: Results) -> list[TextTable]:
    """All that have rows. Without a group, only the participants have any figures."""
    if len(results.excluded) == len(results.participants):
        return [participants_table(results)]
    makers = participants_table, conditions_table, actions_table, observers_table, confusion_table
    made = [make(results) for make in makers]
    return [table for table in made if table.rows]


def _model_titles(results: Results) -> list[str]:
    return [score.observer.title() for score in results.observers if score.observer != PEOPLE]


def _catch(score: Score) -> str:
    if not score.catch.count:
        return "–"
    return f"{round(score.catch.value * score.catch.count)} of {score.catch.count}"


def _percent(value: float) -> str:
    if isnan(value):
        return "–"
    return f"{value:.0%}"


def _seconds(quartiles: tuple[float, float, float]) -> str:
    low, middle, high = quartiles
    if isnan(middle):
        return "–"
    return f"{middle:.2f} ({low:.2f}–{high:.2f})"
