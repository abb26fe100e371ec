"""Vicon's ASCII exports: titled sections of trajectories, devices, model outputs and events."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.c3d.events import StoredEvent, as_events
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import MAX_RATE, Reading
from mocaviewer.io.tables.columns import Quantity, part_markers, stacked_triples
from mocaviewer.io.tables.samples import note_incomplete, read_samples
from mocaviewer.io.tables.sheet import Sheet, is_sample_cell, key_of
from mocaviewer.io.text import Row
from mocaviewer.model import Event, Floats, Signal
from mocaviewer.model.signal import SignalKind

_MODELLED = ("model_outputs", "joints", "segments")
_MEASURED = ("devices", "analog", "force_plates")
# The first of these that a file has sets the recording's rate.
_SAMPLED = ("trajectories", *_MODELLED, *_MEASURED)
_TITLES = (*_SAMPLED, "events", "gait_cycle_parameters", "analysis")
_FRAME_TITLES = ("frame", "field", "sample")
_LINE_STARTS = np.frombuffer(b'"' + bytes(range(ord("A"), ord("z") + 1)), np.uint8)


class _Section(NamedTuple):
    """`start` and `stop` bound the lines below the title."""

    title: str
    start: int
    stop: int


def matches(sheet: Sheet) -> bool:
    """A title alone on its line, above a rate or, for events, above their columns."""
    for row, below in pairwise(sheet.head()[:12]):
        is_rate = len(below) <= 2 and is_sample_cell(below[0])
        if len(row) == 1 and key_of(row) in _TITLES and (is_rate or key_of(below) == "subject"):
            return True
    return False


def holds_samples(sheet: Sheet) -> bool:
    return any(section.title in _SAMPLED for section in _sections(sheet))


def read(sheet: Sheet) -> Reading:
    sections = _sections(sheet)
    sampled = [section for section in sections if section.title in _SAMPLED]
    if not sampled:
        raise FileError(sheet.path, "holds no markers or signals: export Trajectories or Devices from Nexus")
    main = min(sampled, key=lambda section: _SAMPLED.index(section.title))
    found = _read_section(sheet, main)
    # Markers are worth opening even if a section beside them is not.
    for section in sections:
        try:
            if section.title == "events":
                found.events += _events(sheet, section, found)
            elif section in sampled and section is not main:
                found.channels += _aligned_channels(_read_section(sheet, section), found)
        except FileError as error:
            found.notes.append(f"The {section.title.replace('_', ' ')} could not be read ({error.cause}).")
    return found


def _sections(sheet: Sheet) -> list[_Section]:
    lettered = np.flatnonzero(np.isin(sheet.initials, _LINE_STARTS))
    titles = {}
    for run in np.split(lettered, np.flatnonzero(np.diff(lettered) > 1) + 1):
        if not len(run):
            continue
        for position, line in enumerate(sheet.lines(run[0], run[-1] + 1), int(run[0])):
            key = text.column_key(line.strip(f'{sheet.separator} "')[:40])
            if key in _TITLES:
                titles[position] = key
    stops = [*list(titles)[1:], len(sheet)]
    return [_Section(titles[line], line + 1, stop) for line, stop in zip(titles, stops, strict=False)]


def _read_section(sheet: Sheet, section: _Section) -> Reading:
    rows = [row for row in sheet.head(section.start) if row.line <= section.stop]
    position = next((k for k, row in enumerate(rows[:-1]) if k and key_of(row) in _FRAME_TITLES), None)
    if position is None:
        raise FileError(sheet.path, f"the section on line {section.start} is empty or cut short")
    rate = text.number_in(rows[0], 0, sheet.path)
    if not 1 / MAX_RATE <= rate <= MAX_RATE:
        raise FileError(sheet.path, f"line {rows[0].line}: {rate:g} is not a rate")
    names, components, below = rows[position - 1 : position + 2]
    if position == 1:
        names = Row()
    units = Row()
    if text.parse_number(below[0]) is None:
        units = below
    clocks = [0]
    if text.column_key(components.cell(1)) == "sub_frame":
        clocks.append(1)

    markers: list[Quantity] = []
    channels = _quantities(names, components, units, len(clocks))
    if section.title == "trajectories":
        # Older exports state no unit. Vicon's is the millimetre.
        markers, channels = part_markers([each._replace(unit=each.unit or "mm") for each in channels])
    start = (units or components).line
    samples = read_samples(sheet, start, markers, channels, clocks, stop=section.stop, width=len(components))
    found = samples.reading
    found.rate, found.up_is_fixed = rate, True
    if section.title == "trajectories":
        lone = (names.cell(each.columns[0]) for each in channels if len(each.columns) == 1)
        note_incomplete(found, list(filter(None, lone)))
    else:
        kind: SignalKind = "analog"
        if section.title in _MODELLED:
            kind = "model"
        found.channels = [replace(channel, kind=kind) for channel in found.channels]
    timing.place_rows(found, sheet.path, frames=_sample_numbers(samples.clocks[0], samples.clocks.get(1)))
    return found


def _quantities(names: Row, components: Row, units: Row, first_column: int) -> list[Quantity]:
    """A device's or a marker's name stands above the first of its components."""
    triples = {triple.columns[0]: triple for triple in stacked_triples(names, components, units)}
    quantities, owner, column = [], "", first_column
    while column < len(components):
        owner = names.cell(column) or owner
        if column in triples:
            quantities.append(triples[column]._replace(name=owner))
        else:
            quantities.append(
                Quantity(f"{owner} {components[column]}".strip(), (column,), units.cell(column))
            )
        column += len(quantities[-1].columns)
    return quantities


def _sample_numbers(frames: Floats, sub_frames: Floats | None) -> Floats:
    """From 1. A device has several samples in each frame of the cameras."""
    if sub_frames is None or not len(frames) or np.isnan(sub_frames).any():
        return frames
    return (frames - 1) * (sub_frames.max() + 1) + sub_frames + 1


def _aligned_channels(other: Reading, main: Reading) -> list[Signal]:
    """Make the channels of a section start with the recording, as model outputs need not."""
    assert main.rate and other.rate
    delay = other.first_frame / other.rate - main.first_frame / main.rate
    duration = len(main.positions) / main.rate
    return [timing.delayed(channel, delay, duration) for channel in other.channels]


def _events(sheet: Sheet, section: _Section, found: Reading) -> list[Event]:
    assert found.rate
    table = text.find_header(list(sheet.rows(section.start, section.stop)), ["name"], ["time_s"])
    if table is None:
        return []
    columns, rows = table
    stored = []
    for row in rows:
        seconds = text.number_in(row, columns["time_s"], sheet.path)
        label, context, subject = (row.cell(columns.get(key)) for key in ("name", "context", "subject"))
        stored.append(StoredEvent(seconds, label, context, subject))
    # They are the events of the trial's C3D file, and read the same.
    return as_events(stored, found.rate, found.first_frame)
