"""Read the columns of a table's markers and channels, as its header describes them, into a `Reading`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables.body import Words, read_body
from mocaviewer.io.tables.columns import Quantity, is_position, model_output
from mocaviewer.io.tables.sheet import Sheet
from mocaviewer.io.units import MILLIMETRES, unit_of
from mocaviewer.model import Floats, Signal
from mocaviewer.model.arrays import thinned
from mocaviewer.model.signal import SignalKind

_FORCE_PLATE = re.compile(r"^(force|moment)|plate|fp\d", re.IGNORECASE)


@dataclass
class Samples:
    """A `Reading` with a sample per row, and the columns that say when each row was measured, and of whom."""

    reading: Reading
    clocks: dict[int, Floats]
    words: dict[int, Words]
    channel_columns: list[int]
    """The first column of each of the reading's channels."""


def read_samples(
    sheet: Sheet,
    start: int,
    markers: Sequence[Quantity],
    channels: Sequence[Quantity] = (),
    clocks: Sequence[int] = (),
    **layout: Any,
) -> Samples:
    """Positions come in the first marker's unit. `layout` is for `read_body`.

    A channel without any number is left out. Text in a channel is a gap; in a marker, it is an error.
    """
    channel_columns = [column for channel in channels for column in channel.columns]
    groups = [[column for marker in markers for column in marker.columns], channel_columns, clocks]
    body = read_body(sheet, start, groups, lenient=set(channel_columns), **layout)
    coordinates, values, ticks = body.numbers

    positions = coordinates.reshape(len(coordinates), len(markers), 3)
    names = [marker.name or "marker" for marker in markers]
    found = Reading(positions, names, units=_in_one_unit(positions, markers), notes=sheet.notes)
    values[np.isinf(values)] = np.nan
    taken, first_columns = 0, []
    for channel in channels:
        own = values[:, taken : taken + len(channel.columns)]
        taken += len(channel.columns)
        if not np.isnan(own[:1]).all() or not np.isnan(own).all():
            found.channels.append(_signal(channel, own))
            first_columns.append(channel.columns[0])
    _keep_incomplete_markers(found)
    return Samples(found, dict(zip(clocks, ticks.T, strict=True)), body.words, first_columns)


def _in_one_unit(positions: Floats, markers: Sequence[Quantity]) -> str | None:
    units = [unit_of(marker.unit) for marker in markers]
    common = next(filter(None, units), None)
    for k, unit in enumerate(units):
        if unit and common and unit != common:
            positions[:, k] *= MILLIMETRES[unit] / MILLIMETRES[common]
    return common


def _signal(channel: Quantity, values: Floats) -> Signal:
    """Its rate is set once the rows have their times."""
    kind: SignalKind = "analog"
    if len(channel.columns) == 1:
        return Signal(channel.name, values[:, 0], 1.0, channel.unit, kind)
    if len(channel.columns) == 2 and is_position(channel):
        kind = "keypoint"
    elif model_output(channel.name) and not _FORCE_PLATE.search(channel.name):
        kind = "model"
    return Signal(channel.name or "point", values, 1.0, channel.unit, kind)


def _keep_incomplete_markers(found: Reading) -> None:
    """A marker with an empty column is missing throughout, so its other columns become channels."""
    positions = found.positions
    missing = np.asarray(np.isnan(thinned(positions, 50)).all(axis=0))
    incomplete = []
    for k in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
        incomplete.append(found.names[k])
        for axis in np.flatnonzero(~missing[k]):
            name = f"{found.names[k]}_{'xyz'[axis]}"
            found.channels.append(Signal(name, positions[:, k, axis].copy(), 1.0, found.units or ""))
    note_incomplete(found, incomplete)


def note_incomplete(found: Reading, names: Sequence[str]) -> None:
    if names:
        listed = ", ".join(names[:10])
        found.notes.append(f"Markers that lack a coordinate are not shown in 3D, only as channels: {listed}.")
