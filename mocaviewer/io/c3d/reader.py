"""C3D files: markers, model outputs, analog channels and events."""

from functools import partial
from pathlib import Path

import numpy as np

from mocaviewer.io.c3d import events
from mocaviewer.io.c3d.frames import (
    Layout,
    decode_analogs,
    decode_points,
    frame_blocks,
    in_real_units,
    read_layout,
)
from mocaviewer.io.c3d.head import Head, padded
from mocaviewer.io.c3d.plates import read_plates
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.units import UP_AXES
from mocaviewer.model import Floats, Signal
from mocaviewer.model.arrays import thinned

# Vicon stores model outputs as points and lists their labels by kind; each kind has a usual unit.
_MODEL_UNITS = {"ANGLE": "deg", "FORCE": "N", "MOMENT": "Nmm", "POWER": "W", "SCALAR": "", "REACTION": ""}
# What POINT:Y_SCREEN says is up, and what a standing person may show to be up instead. Writers that do
# not know put +Y, and Qualisys has written -Z for +Z.
_UP_BY_SCREEN = {
    "X": ("x", "z"),
    "Y": ("y", "z"),
    "Z": ("z",),
    "-X": ("-x", "x", "z"),
    "-Y": ("-y", "y", "z"),
    "-Z": ("z", "-z"),
}


def read(path: Path) -> Reading:
    head, layout = read_layout(path)
    labels, units = padded(head.texts("POINT:LABELS"), layout.points, ""), _model_units(head)
    markers = marker_columns(head, layout)
    outputs = [k for k, label in enumerate(labels) if label in units]

    positions = np.empty((layout.frames, len(markers), 3))
    modelled = np.empty((len(outputs), layout.frames, 3))
    analogs = np.empty((layout.frames, layout.analog_words))
    for rows, block in frame_blocks(path, layout):
        points = decode_points(block, head, layout)
        if outputs:
            modelled[:, rows] = points.take(outputs, axis=1).swapaxes(0, 1)
            points = points.take(markers, axis=1)
        positions[rows] = points
        analogs[rows] = decode_analogs(block, head, layout)

    up, *other_ups = _UP_BY_SCREEN.get(head.text("POINT:Y_SCREEN").upper().lstrip("+"), ("z", *UP_AXES))
    found = Reading(
        positions,
        [labels[k] for k in markers],
        layout.rate,
        head.text("POINT:UNITS"),
        up=up,
        up_is_fixed=not other_ups,
        other_ups=tuple(other_ups),
        first_frame=layout.first_frame,
        announced_samples=layout.announced,
        movie_delays=_movie_delays(head),
    )
    if not found.units and _spans_a_room_in_millimetres(positions):
        found.units = "mm"
        found.notes.append("The file states no unit; millimetres, the C3D default, were used.")
    for k, values in zip(outputs, modelled, strict=True):
        found.channels.append(Signal(labels[k], values, layout.rate, units[labels[k]], "model"))
    if layout.channels:
        found.channels += _analog_channels(head, layout, in_real_units(analogs, head, layout))
        found.read_plates = partial(read_plates, head)
    if layout.rate:
        found.events = events.as_events(events.own_events(head, layout.rate), layout.rate, layout.first_frame)
        found.index = events.exported_cuts(head, layout)
    elif events.group_events(head):
        found.notes.append("The file states no rate, so its events cannot be placed.")
    return found


def count_events(path: Path) -> int:
    """How many of the file's events lie inside the recording. No frame is read."""
    head, layout = read_layout(path)
    if not layout.rate:
        return 0
    return len(events.events_inside(head, layout))


def marker_columns(head: Head, layout: Layout) -> list[int]:
    """Which of the file's points are markers. The others are model outputs."""
    outputs = _model_units(head)
    labels = padded(head.texts("POINT:LABELS"), layout.points, "")
    return [k for k, label in enumerate(labels) if label not in outputs]


def _model_units(head: Head) -> dict[str, str]:
    """The unit of each model output, by its label."""
    units: dict[str, str] = {}
    for kind, usual in _MODEL_UNITS.items():
        labels = filter(None, head.texts(f"POINT:{kind}S"))
        units |= dict.fromkeys(labels, head.text(f"POINT:{kind}_UNITS") or usual)
    return units


def _movie_delays(head: Head) -> list[tuple[str, float]]:
    delays, cameras = head.numbers("POINT:MOVIE_DELAY"), head.texts("POINT:MOVIE_ID")
    count = max(len(delays), len(cameras))
    pairs = zip(padded(cameras, count, ""), padded(delays, count, 0.0), strict=True)
    return [(camera, round(delay, 6)) for camera, delay in pairs if np.isfinite(delay)]


def _spans_a_room_in_millimetres(positions: Floats) -> bool:
    """Small values may be metres, and then the person has to be asked."""
    return bool((np.abs(thinned(positions, 100)) > 100).any())


def _analog_channels(head: Head, layout: Layout, analogs: Floats) -> list[Signal]:
    labels, units = (padded(head.texts(f"ANALOG:{key}"), layout.channels, "") for key in ("LABELS", "UNITS"))
    rate = layout.rate * layout.subframes
    return [
        Signal(labels[k] or f"analog_{k + 1}", values, rate, units[k]) for k, values in enumerate(analogs)
    ]
