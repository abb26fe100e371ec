"""Results as tables of plain numbers, for data frames. Proportions run from 0 to 1."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mocaviewer.analysis.table import Column, Table
from mocaviewer.experiment.proportions import Share

if TYPE_CHECKING:
    from mocaviewer.experiment.results import Results

_TIMES = [Column(f"rt_{name}_s", f"Time, {name} (s)", "s") for name in ("q1", "median", "q3")]


def _participants_table(results: "Results") -> Table:
    columns = _columns("participant", "planned", "answered", "timed_out")
    columns += _share_columns("accuracy", "chose_a") + _TIMES + _columns("late_frames", "too_fast", "flags")
    rows = []
    for each in results.participants:
        counts = each.planned, each.answered, each.timed_out
        shares = _share_cells(each.accuracy, each.chose_a)
        screening = each.too_fast, "; ".join(each.flags)
        rows.append((each.participant, *counts, *shares, *each.rt, each.late_frames, *screening))
    return Table(columns, rows)


def _conditions_table(results: "Results") -> Table:
    columns = _columns("condition", "trials") + _share_columns("accuracy", "difference") + _TIMES
    rows = []
    for each in results.conditions:
        shares = _share_cells(each.accuracy, each.difference)
        rows.append((each.condition, each.trials, *shares, *each.rt))
    return Table(columns, rows)


def _actions_table(results: "Results") -> Table:
    columns = _columns("action", "trials") + _share_columns("accuracy", "false_hits") + _TIMES
    columns += _columns(*(f"model_{name}" for name in results.actions[0].models))
    rows = []
    for each in results.actions:
        shares = _share_cells(each.accuracy, each.false_hits)
        rows.append((each.action, each.accuracy.count, *shares, *each.rt, *each.models.values()))
    return Table(columns, rows)


def _observers_table(results: "Results") -> Table:
    rows = [(each.observer, *_share_cells(each.accuracy, each.agreement)) for each in results.observers]
    return Table(_columns("observer") + _share_columns("accuracy", "agreement"), rows)


def _confusion_table(results: "Results") -> Table:
    actions = [each.action for each in results.actions]
    rows = [
        (each.observer, target, option, results.offered[row][column], each.confusion[row][column])
        for each in results.observers
        for row, target in enumerate(actions)
        for column, option in enumerate(actions)
    ]
    return Table(_columns("observer", "target", "option", "offered", "chosen"), rows)


def _columns(*names: str) -> list[Column]:
    return [Column(name, name.replace("_", " ").capitalize()) for name in names]


def _share_columns(*names: str) -> list[Column]:
    """Each proportion is followed by the ends of its 95% interval."""
    return _columns(*(f"{name}{end}" for name in names for end in ("", "_low", "_high")))


def _share_cells(*shares: Share) -> list[float]:
    return [number for share in shares for number in (share.value, share.low, share.high)]


TABLES: dict[str, Callable[["Results"], Table]] = {
    "participants": _participants_table,
    "conditions": _conditions_table,
    "actions": _actions_table,
    "observers": _observers_table,
    "confusion": _confusion_table,
}
