"""Tables that no known program wrote: markers, 2D keypoints or sensors, under one or more rows of titles."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables import axis_rows, long
from mocaviewer.io.tables.columns import is_position, is_unit, names_a_sensor
from mocaviewer.io.tables.header import Header, find_header
from mocaviewer.io.tables.samples import Samples, note_incomplete, read_samples
from mocaviewer.io.tables.sheet import Sheet
from mocaviewer.io.tables.stamps import stamp_seconds
from mocaviewer.model import Floats, Signal
from mocaviewer.wording import first_few

# Titles of tables whose rows are cuts, events or results instead of instants.
_START = re.compile(r"(start|begin|onset)(_?(s|ms|sec|time|frame|sample|timestamp|time_\w+))?")
_END = re.compile(r"(stop|end|offset|duration)(_?(s|ms|sec|time|frame|sample|timestamp|time_\w+))?")
_OF_EVENTS = {"tier", "behavior", "behaviour", "trial_type", "observation_id"}
_OF_RESULTS = {"response", "answer", "correct", "rt", "rt_s", "reaction_time", "kappa"}
_OF_SUMMARIES = {"instance", "instances", "action", "recording", "participant", "participant_id", "camera"}
_RATE = re.compile(r"((sample|sampling|frame|data|update|output)_?)?(rate|freq|frequency)(_hz)?|fps|fs")
_LONE_COORDINATE = re.compile(r"(.+)[ _.][xyz]", re.IGNORECASE)
_DEVICE_CLOCK = re.compile(r"stamp|^(device|system|sensor|unix|epoch)")
# Such as "12%", "1.5 mV", "<0.01" or "1.5D+00", but no date or clock time.
_MUCH_LIKE_A_NUMBER = re.compile(r"[<>~≤≥]? ?[-+]?\d+([.,]\d+)?([dD][-+]?\d+|\*| ?(?P<unit>\D\S*))?")
_ROWS_TO_JUDGE = 30


def holds_samples(sheet: Sheet) -> bool:
    """Whether the table is surely a recording. Tables of other things have columns of numbers too."""
    header = find_header(sheet.head())
    if header is None or _is_about_something_else(header):
        return False
    if header.markers:
        return True
    rows = list(islice(sheet.rows(header.start), _ROWS_TO_JUDGE))
    if not header.channels or len(rows) < 2:
        return False
    is_timed = header.clock is not None
    has_vectors = any(len(channel.columns) > 1 for channel in header.channels)
    sensors = sum(names_a_sensor(channel.name) for channel in header.channels)
    if (has_vectors or sensors >= len(header.channels) / 2) and (is_timed or not header.texts):
        return True
    remarks = set(header.texts) - set(header.owners) - {header.time}
    if len(rows) < _ROWS_TO_JUDGE and (remarks or not is_timed):
        return False
    if header.time is not None or (header.frame is not None and header.counts_from == 1):
        return _ticks_evenly(rows, header)
    # Nothing but measurements, more of them than a table of results has.
    return not header.texts and not header.owners and len(sheet) > 300


def read(sheet: Sheet, no_owners: Collection[int] = ()) -> Reading:
    """`no_owners` is as in `find_header`."""
    header = _header_of_recording(sheet, no_owners)
    clocks = [column for column in (header.frame, header.time) if column is not None]
    stamps = [column for column in clocks if column in header.texts]
    samples = read_samples(
        sheet,
        header.start,
        header.markers,
        header.channels,
        sorted({*clocks, *header.own_times.values()} - set(stamps)),
        width=header.width,
        words=long.owner_columns(header) + stamps,
        empty_rows_count=not clocks and not header.owners,
    )
    found = samples.reading
    for column in stamps:
        cells, codes = samples.words[column]
        samples.clocks[column] = np.array(list(map(stamp_seconds, cells)), float)[codes]
    if header.markers:
        note_incomplete(found, _incomplete_markers(header))
    else:
        _name_pixels(found)
    apart = _take_channels_with_own_times(samples, header, sheet.path)
    if not long.widen(samples, header, sheet.path):
        measured = long.measured_columns(samples, header)
        if measured:
            # It took all the rows to tell that a column such as "hand" is a channel.
            return read(replace(sheet, notes=[]), [*no_owners, *measured])
    _note_unread_numbers(found, sheet, header)

    if not clocks and not header.owners:
        _note_empty_rows(found)
    found.rate = _stated_rate(sheet, header)
    frames = _frames(samples.clocks, header)
    times, time_unit, time_title = None, header.time_unit, ""
    if header.time is not None:
        times = samples.clocks[header.time]
        if stamps:
            time_unit = "s"
        else:
            time_title = header.keys[header.time]
    timing.place_rows(
        found,
        sheet.path,
        frames=frames,
        times=times,
        time_unit=time_unit,
        time_title=time_title,
        counts_from=header.counts_from,
    )
    if _runs_on_a_device_clock(found, header, frames):
        found.first_frame = 0
    found.channels += apart
    return found


def _header_of_recording(sheet: Sheet, no_owners: Collection[int]) -> Header:
    if not sheet.head():
        raise FileError(sheet.path, "is empty")
    header = find_header(sheet.head(), no_owners)
    # Positions that someone opens by name are samples, unless they are an export of instances.
    if header and _is_about_something_else(header) and (not header.markers or _lists_instances(header)):
        raise FileError(sheet.path, "holds no markers or signals: its rows are cuts, events or results")
    if header is None or not (header.markers or header.channels):
        if axis_rows.is_transposed(sheet.head()):
            raise FileError(sheet.path, "has a column for each sample; transpose it, so that each has a row")
        expected = "a row of titles, such as time, palm_x, palm_y, palm_z, above rows of numbers"
        raise FileError(sheet.path, f"holds no markers or signals; expected {expected}")
    return header


def _lists_instances(header: Header) -> bool:
    return {"recording", "instance"} <= set(header.keys)


def _is_about_something_else(header: Header) -> bool:
    """Whether the rows are cuts, events or results."""
    keys = set(header.keys)
    # An untitled index numbers the rows of any table.
    is_timed = header.time is not None or (header.frame is not None and bool(header.keys[header.frame]))
    if _lists_instances(header) or (keys & _OF_SUMMARIES and not is_timed):
        return True
    if header.markers:
        # Statistics by marker have no column that is titled x alone.
        return not is_timed and "marker" in keys and any(marker.name for marker in header.markers)
    are_trials = bool(keys & _OF_RESULTS and keys & {"trial", "participant", "subject"})
    are_cuts = keys == {"index"} or ("index" in keys and bool(keys & {"seconds", "label"}))
    are_spans = any(map(_START.fullmatch, keys)) and any(map(_END.fullmatch, keys))
    are_events = bool(keys & _OF_EVENTS) and not any(names_a_sensor(each.name) for each in header.channels)
    return are_trials or are_cuts or are_spans or are_events or {"mocap_tr", "video_tr"} <= keys


def _ticks_evenly(rows: list[text.Row], header: Header) -> bool:
    """Samples follow each other quickly and regularly. Events and trials do not."""
    column = header.frame
    if header.time is not None:
        column = header.time
    cells = [row.cell(column) for row in rows]
    if column in header.texts:
        ticks = list(map(stamp_seconds, cells))
    else:
        ticks = list(map(text.parse_number, cells))
    steps = np.diff(np.unique(np.array(ticks, float)))
    if not len(steps) or not np.isfinite(steps).all():
        return False
    usual = np.median(steps)
    if header.time is None:
        return bool(usual == 1)
    is_regular = np.mean(np.abs(steps - usual) < 0.05 * usual) > 0.9
    # Steps of over 1,000 are micro- or nanoseconds.
    is_quick = usual < 0.2 or usual > 1000
    return bool(is_regular or is_quick)


def _take_channels_with_own_times(samples: Samples, header: Header, path: Path) -> list[Signal]:
    """Remove them from the reading, and return them at their own rates."""
    if any(marker.columns[0] in header.own_times for marker in header.markers):
        raise FileError(path, "has markers that are timed apart from its other columns; export them alone")
    if header.time is None or not header.own_times:
        return []
    per_second = timing.PER_SECOND[header.time_unit or "s"]
    table_seconds = samples.clocks[header.time] / per_second
    apart = []
    for channel, column in zip(list(samples.reading.channels), samples.channel_columns, strict=False):
        if column in header.own_times:
            seconds = samples.clocks[header.own_times[column]] / per_second
            apart.append(timing.at_own_times(channel, seconds, table_seconds, path))
            samples.reading.channels.remove(channel)
    return apart


def _frames(clocks: dict[int, Floats], header: Header) -> Floats | None:
    if header.frame not in clocks:
        return None
    frames = clocks[header.frame]
    # An index that starts again, as in joined tables, or a counter that wraps, tells nothing.
    is_dispensable = header.time is not None or not header.keys[header.frame]
    if is_dispensable and not (np.diff(frames) > 0).all():
        return None
    return frames


def _runs_on_a_device_clock(found: Reading, header: Header, frames: Floats | None) -> bool:
    """Whether a late start counts from when a device was switched on, and so tells of no crop."""
    if found.timed_rows is None or header.time is None or not found.rate:
        return False
    if frames is None or frames[0] <= 1:
        return bool(_DEVICE_CLOCK.search(header.keys[header.time]))
    # After a crop, the times either start again or go on with the frame numbers. D-Flow's do neither.
    start = found.timed_rows.seconds[0] * found.rate
    return bool(start > 1.5 and abs(start - found.first_frame) > 1.5 + 0.01 * found.first_frame)


def _stated_rate(sheet: Sheet, header: Header) -> float | None:
    """From a line above the header, such as "Sampling rate: 1000 Hz"."""
    for row in sheet.head():
        if row.line >= header.start:
            break
        name, _, value = re.sub("[=:]", "\t", "\t".join(row[:2])).partition("\t")
        if _RATE.fullmatch(text.column_key(name)):
            return text.parse_number(value.lower().strip().removesuffix("hz"))
    return None


def _incomplete_markers(header: Header) -> list[str]:
    names = []
    for channel in header.channels:
        lone = _LONE_COORDINATE.fullmatch(channel.name)
        if len(channel.columns) == 2 and is_position(channel):
            names.append(channel.name)
        elif len(channel.columns) == 1 and lone and is_position(channel._replace(name=lone[1])):
            names.append(lone[1])
    quaternions = {key[:-2] for key in header.keys if key.endswith("_w")}
    return [name for name in dict.fromkeys(names) if text.column_key(name) not in quaternions]


def _note_unread_numbers(found: Reading, sheet: Sheet, header: Header) -> None:
    """A column that starts with text is passed over as remarks. Say so if it seems to hold measurements."""
    passed_over = sorted(set(header.texts) - {header.time, *long.owner_columns(header)})
    if not passed_over:
        return
    rows = [*header.first_rows, *sheet.rows(max(len(sheet) - 5, header.start))]
    examples = []
    for column in passed_over:
        cells = [row.cell(column) for row in rows if row.cell(column)]
        if any(map(_is_much_like_a_number, cells)):
            examples.append(f'"{cells[0][:40]}" in column {column + 1}')
    if examples:
        found.notes.append(f"Columns that start with text are not shown: {first_few(examples, 5)}.")


def _is_much_like_a_number(cell: str) -> bool:
    match = _MUCH_LIKE_A_NUMBER.fullmatch(cell)
    if match is None:
        return text.parse_number(cell) is not None
    return match["unit"] is None or is_unit(match["unit"])


def _name_pixels(found: Reading) -> None:
    """Keypoints without a unit are in pixels, unless they are fractions of the picture."""
    for k, channel in enumerate(found.channels):
        if channel.kind == "keypoint" and not channel.unit and (np.abs(channel.values) > 2).any():
            found.channels[k] = replace(channel, unit="px")


def _note_empty_rows(found: Reading) -> None:
    empty = np.isnan(found.positions[:, :, 0]).all(axis=1)
    for channel in found.channels:
        if empty.any():
            empty &= np.isnan(channel.values.reshape(len(channel.values), -1)).all(axis=1)
    if empty.any():
        found.notes.append(f"Without a time column, rows of empty cells count as samples: {empty.sum()}.")
