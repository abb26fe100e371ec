"""`Statistics` as the tables that the window shows, the command line prints and both save."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mocaviewer.analysis.table import Column, Table
from mocaviewer.model.names import readable
from mocaviewer.wording import counted, first_few

if TYPE_CHECKING:
    from mocaviewer.analysis.statistics import Statistics

_MOST_NAMED = 4
_ACTION = Column("action", "Action")
_FOLDER = Column("group", "Folder")
_COUNT = Column("instances", "Instances")


def describe(stats: "Statistics") -> str:
    """What was measured, in which units."""
    instances = counted(len(stats.instances), "instance")
    if 1 < len(stats.groups) <= _MOST_NAMED and all(stats.groups):
        instances += f" pooled from {', '.join(stats.groups)}"
    markers = first_few(stats.markers, _MOST_NAMED)
    unit = stats.velocity_unit
    if not stats.per_second:
        unit += f" at {stats.rate:g} Hz"
    sentences = [f"{instances}.", f"Marker: {markers}.", f"Positions in mm, velocities in {unit}."]
    if stats.uncut:
        sentences.append(f"Recordings left out, having no instances: {len(stats.uncut):,}.")
    return " ".join(sentences)


def _movement_columns(stats: "Statistics") -> list[Column]:
    tail = ""
    if stats.per_second:
        tail = "_per_s"
    return [
        *(Column(f"position_std_{axis}", f"Pos. SD {axis}", "mm") for axis in "xyz"),
        *(Column(f"velocity_std_{axis}{tail}", f"Vel. SD {axis}", stats.velocity_unit) for axis in "xyz"),
        Column(f"speed{tail}", "Speed", stats.velocity_unit),
    ]


def _actions_table(stats: "Statistics") -> Table:
    rows = [(a.action, a.instances, *a.position_std, *a.velocity_std, a.speed) for a in stats.actions]
    return Table([_ACTION, _COUNT, *_movement_columns(stats)], rows)


def _lengths_table(stats: "Statistics") -> Table:
    words = ("Mean", "Std", "Min", "Max")
    lengths = [Column(f"seconds_{word.lower()}", f"{word} (s)", "s") for word in words]
    rows = []
    for group in stats.groups:
        part = stats.only(group)
        for action, members in zip(part.actions, part.by_action().values(), strict=True):
            seconds = [each.seconds for each in members]
            spread = action.seconds_mean, action.seconds_std, min(seconds), max(seconds)
            rows.append((action.action, group, action.instances, *spread))
    rows.sort(key=lambda row: row[0].casefold())
    return Table([_ACTION, _FOLDER, _COUNT, *lengths], rows)


def _spread_table(stats: "Statistics") -> Table:
    columns = [_ACTION, *(Column(f"normalised_std_{axis}", axis) for axis in "xyz")]
    return Table(columns, [(a.action, *a.normalised_std) for a in stats.actions])


def _shares_table(stats: "Statistics") -> Table:
    columns = [_ACTION]
    for group in stats.groups:
        if group:
            columns += [Column(f"{group}_instances", group), Column(f"{group}_percent", f"{group} %", "%")]
        else:
            columns += [_COUNT, Column("percent", "%", "%")]
    rows = []
    for action in stats.actions:
        cells: list[float] = []
        for group, count in action.counts.items():
            cells += [count, 100 * action.shares[group]]
        rows.append((action.action, *cells))
    return Table(columns, rows)


def _instances_table(stats: "Statistics") -> Table:
    """In the order of `stats.instances`."""
    columns = [
        Column("recording", "Recording"),
        _FOLDER,
        Column("instance", "Instance", is_position=True),
        _ACTION,
        Column("marker", "Marker"),
        Column("start", "Start", is_position=True),
        Column("stop", "Stop", is_position=True),
        Column("seconds", "Seconds", "s"),
        *_movement_columns(stats),
    ]
    rows = []
    for each in stats.instances:
        place = readable(each.path.stem), each.group, each.instance, each.action, each.marker
        movement = *each.position_std, *each.velocity_std, each.speed
        rows.append((*place, each.start, each.stop, each.seconds, *movement))
    return Table(columns, rows)


TABLES: dict[str, Callable[["Statistics"], Table]] = {
    "actions": _actions_table,
    "lengths": _lengths_table,
    "spread": _spread_table,
    "shares": _shares_table,
    "instances": _instances_table,
}
