"""Results in words and tables, the same in the window and on the command line."""

from math import isnan
from typing import NamedTuple

from mocaviewer.experiment.results import PEOPLE, Results


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str | int]]


def headline(results: Results) -> str:
    overall, count = results.overall, len(results.participants)
    people = f"{count} participant" + "s" * (count != 1)
    return (
        f"{people}, {overall.answered:,} answers. Correct: {overall.accuracy}. "
        f"Chose A: {overall.chose_a}. Response time: {_seconds(overall.rt)} s."
    )


def legend(results: Results) -> str:
    return (
        f"Correct with the match from the Target's recording: {results.same_recording}; "
        f"from another: {results.other_recording}. Brackets hold 95% intervals, "
        "or the quartiles around the median time of correct answers. Chance is 50%."
    )


def tables(results: Results) -> list[Table]:
    models = list(results.actions[0].models)
    participants: list[list[str | int]] = [
        [
            *(each.participant, f"{each.answered} of {each.planned}", each.timed_out),
            *(str(each.accuracy), str(each.chose_a), _seconds(each.rt), f"{each.late_frames:.1%}"),
        ]
        for each in (*results.participants, results.overall)
    ]
    actions: list[list[str | int]] = [
        [
            *(each.action, each.accuracy.count, str(each.accuracy), str(each.false_hits), _seconds(each.rt)),
            *("–" if isnan(each.models[name]) else f"{each.models[name]:.0%}" for name in models),
        ]
        for each in results.actions
    ]
    observers: list[list[str | int]] = [
        [each.observer, str(each.accuracy), "–" if each.observer == PEOPLE else str(each.agreement)]
        for each in results.observers
    ]
    return [
        Table(
            "Participants",
            ["Participant", "Answered", "Timed out", "Correct", "Chose A", "Time (s)", "Late frames"],
            participants,
        ),
        Table(
            "Actions",
            ["Action", "Trials", "Correct", "False hits", "Time (s)", *map(str.title, models)],
            actions,
        ),
        Table("Observers", ["Observer", "Correct", "Same answer as people"], observers),
    ]


def confusion_table(results: Results) -> Table:
    """People's choices. Columns go by the rows' numbers, to fit a terminal."""
    rows: list[list[str | int]] = [
        [
            f"{k:2} {each.action}",
            *(count if times else "." for count, times in zip(chosen, offered, strict=True)),
        ]
        for k, (each, chosen, offered) in enumerate(
            zip(results.actions, results.observers[0].confusion, results.offered, strict=True), 1
        )
    ]
    return Table("Confusions", ["Target \\ chosen", *(str(k + 1) for k in range(len(rows)))], rows)


def _seconds(quartiles: tuple[float, float, float]) -> str:
    low, middle, high = quartiles
    return "–" if isnan(middle) else f"{middle:.2f} ({low:.2f}–{high:.2f})"
