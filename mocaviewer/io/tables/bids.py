"""BIDS-Motion: a `_motion.tsv` without titles, which a `_channels.tsv` and a `_motion.json` describe."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables.columns import Quantity
from mocaviewer.io.tables.samples import note_incomplete, read_samples
from mocaviewer.io.tables.sheet import Sheet, is_sample_cell

_SUFFIX = "_motion.tsv"
# Superior and inferior.
_UP_SIGNS = {"S": "", "I": "-"}
_VERTICAL = re.compile(r"superior|vertical", re.IGNORECASE)


class _Channel(NamedTuple):
    name: str
    component: str
    type: str
    tracked_point: str
    units: str
    reference_frame: str


def matches(sheet: Sheet) -> bool:
    """A file of another kind may be named like this too, but then it has titles and no channel list."""
    if not sheet.path.name.lower().endswith(_SUFFIX):
        return False
    return _starts_with_samples(sheet) or bool(_sidecars(sheet.path, "channels.tsv"))


def read(sheet: Sheet) -> Reading:
    path = sheet.path
    channels, about = _channels(path), _settings(path, "motion.json")
    start = _first_line_of_samples(sheet)
    if sheet.widest(start) not in (0, len(channels)):
        raise FileError(path, f"has {sheet.widest(start)} columns, but its channel list has {len(channels)}")

    markers, incomplete = _markers(channels)
    latency = [k for k, channel in enumerate(channels) if channel.type.upper() == "LATENCY"][:1]
    taken = {*latency, *(column for marker in markers for column in marker.columns)}
    others = [Quantity(each.name, (k,), each.units) for k, each in enumerate(channels) if k not in taken]
    samples = read_samples(
        sheet, start, markers, others, latency, width=len(channels), empty_rows_count=not latency
    )

    found = samples.reading
    note_incomplete(found, incomplete)
    rate = about.get("SamplingFrequencyEffective") or about.get("SamplingFrequency")
    found.rate = text.parse_number(str(rate)) or text.parse_number(str(about.get("SamplingFrequency")))
    if markers:
        _set_up_axis(found, path, about, [channels[column] for column in markers[0].columns])
    times = next(iter(samples.clocks.values()), None)
    timing.place_rows(found, path, times=times, time_unit="s")
    return found


def _starts_with_samples(sheet: Sheet) -> bool:
    return any(all(map(is_sample_cell, row)) for row in sheet.head()[:1])


def _first_line_of_samples(sheet: Sheet) -> int:
    """Below any titles. A first row with one spoiled cell is still a sample."""
    for position, row in enumerate(sheet.head()):
        if sum(is_sample_cell(cell) for cell in row if cell) > sum(map(bool, row)) / 2:
            if position == 0:
                return 0  # Any empty rows above it are samples too.
            return row.line - 1
    return len(sheet)


def _sidecars(path: Path, suffix: str) -> list[Path]:
    """The files that apply, the most general first: BIDS lets one in a folder above serve many."""
    entities = set(path.name.split("_")[:-1])
    found = []
    # The dataset's root is at most the fourth folder up: motion, session, subject, root.
    for folder in path.absolute().parents[:4]:
        named = [*folder.glob(f"*_{suffix}"), *folder.glob(suffix)]
        applying = [file for file in named if entities.issuperset(file.name.split("_")[:-1])]
        found += sorted(applying, key=lambda file: len(file.name), reverse=True)
        if (folder / "dataset_description.json").exists():
            break
    return found[::-1]


def _channels(path: Path) -> list[_Channel]:
    lists = _sidecars(path, "channels.tsv")
    if not lists:
        name = path.name[: -len(_SUFFIX)] + "_channels.tsv"
        raise FileError(path, f"is BIDS-Motion, whose columns are named in {name}; put that file beside it")
    table = text.find_header(text.read_rows(lists[-1]), ["name"], ["type"])
    if table is None:
        raise FileError(lists[-1], "is not a BIDS list of channels, which has a name and a type for each")
    columns, rows = table
    channels = []
    for row in rows:
        cells = [text.bids_cell(row, columns.get(key)) for key in _Channel._fields]
        channels.append(_Channel(*cells))
    return channels


def _settings(path: Path, suffix: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for file in _sidecars(path, suffix):
        try:
            settings |= json.loads(text.read_text(file))
        except (ValueError, TypeError, RecursionError) as error:
            raise FileError(file, f"is not a JSON object ({error})") from error
    return settings


def _markers(channels: list[_Channel]) -> tuple[list[Quantity], list[str]]:
    """The tracked points that have all three coordinates, and the names of those that have some."""
    points: dict[str, dict[str, int]] = {}
    for column, channel in enumerate(channels):
        if channel.type.upper() == "POS":
            points.setdefault(channel.tracked_point, {})[channel.component.lower()] = column
    markers, incomplete = [], []
    for name, axes in points.items():
        if axes.keys() >= set("xyz"):
            markers.append(Quantity(name, (axes["x"], axes["y"], axes["z"]), channels[axes["x"]].units))
        else:
            incomplete.append(name)
    return markers, incomplete


def _set_up_axis(found: Reading, path: Path, about: dict[str, Any], axes: list[_Channel]) -> None:
    """From `SpatialAxes`, such as "ALS" for anterior, left, superior; else from the channels' names."""
    frames = _settings(path, "channels.json").get("reference_frame")
    try:
        letters = frames["Levels"][axes[0].reference_frame]["SpatialAxes"]  # type: ignore[index]
    except (KeyError, TypeError):
        letters = about.get("SpatialAxes", "")
    for axis, letter in zip("xyz", str(letters).upper(), strict=False):
        if letter in _UP_SIGNS and len(str(letters)) == 3:
            found.up = _UP_SIGNS[letter] + axis
            found.up_is_fixed = True
            return
    for axis, channel in zip("xyz", axes, strict=True):
        if _VERTICAL.search(channel.name):
            found.up = axis
