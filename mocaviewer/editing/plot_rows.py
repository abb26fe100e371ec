"""Which signals the plots show, row by row. The choice is kept by name, so it fits other recordings too."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from mocaviewer.errors import InputError
from mocaviewer.model import Recording
from mocaviewer.model.signal import COMPONENT_NAMES
from mocaviewer.proposals.choice import clearest_signals
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.keypoints import newest_keypoint_signals
from mocaviewer.signals.names import find_signal
from mocaviewer.signals.sound import SOUND_VIEWS, cameras_with_sound, sound_signal_name
from mocaviewer.signals.video import video_signal_names

MOST_CURVES = 32
# Rows that the shown recording lacks are kept for others, up to this many.
_MOST_KEPT = 64
_DEFAULT_ROWS = 3


class Pick(NamedTuple):
    """One curve of a row: a signal's name, or something that `follows` what is being looked at.

    `Pick("z", "marker")` is the z of whichever marker is shown, and `Pick("motion", "camera")` the motion
    of the current camera. `Pick("waveform", "sound")` is of the sound that is heard.
    """

    name: str
    follows: Literal["", "marker", "camera", "sound"] = ""


Row = tuple[Pick, ...]
MARKER_SPEED = Pick("speed", "marker")
CAMERA_MOTION = Pick("motion", "camera")
WAVEFORM, LOUDNESS, SPECTROGRAM = (Pick(view, "sound") for view in SOUND_VIEWS)


def recording_type(rec: Recording) -> str:
    """Each type has its own choice of rows, since what suits one means nothing in another."""
    if rec.marker_names:
        return "markers"
    if rec.channels:
        return "channels"
    if any(camera.keypoint_files for camera in rec.cameras):
        return "keypoints"
    return "video"


def default_rows(rec: Recording) -> list[Row]:
    """The shown marker's x, y and z; else the clearest channels or keypoint; else the video's motion."""
    if rec.marker_names:
        return [(Pick(axis, "marker"),) for axis in COMPONENT_NAMES]
    if not rec.channels:
        newest = tuple(entry.load() for entry in newest_keypoint_signals(rec))
        if newest:
            keypoints = Recording(rec.positions, (), rec.rate, channels=newest)
            point = clearest_signals(keypoints)[0].name
            return [(Pick(f"{point}.{part}"),) for part in ("x", "y", "speed")]
        path, motion = video_signal_names(0)
        return [(Pick(name),) for name in (f"{path}.x", f"{path}.y", motion)]
    rows: list[Row] = []
    for signal in clearest_signals(rec):
        if len(rows) < _DEFAULT_ROWS:
            rows += [(Pick(part.name),) for part in components_of(signal)]
    return rows


def name_of(pick: Pick, rec: Recording, marker: str, camera: int) -> str:
    """The name of the signal that a pick stands for, whether or not the recording has it."""
    if pick.follows == "marker":
        return f"{marker}.{pick.name}"
    if pick.follows == "camera":
        _, motion = video_signal_names(camera)
        return motion
    if pick.follows == "sound":
        audible = cameras_with_sound(rec)
        if audible and camera not in audible:
            camera = audible[0]
        return sound_signal_name(camera, pick.name)
    return pick.name


def signal_of(pick: Pick, rec: Recording, marker: str, camera: int) -> SignalEntry | None:
    """The single series that a pick stands for in this recording; None if it has none."""
    try:
        entry = find_signal(rec, name_of(pick, rec, marker, camera))
    except InputError:
        return None
    if entry.components > 1:
        return None
    return entry


def without(rows: Sequence[Row], picks: Iterable[Pick]) -> list[Row]:
    """The rows without these curves, and without the rows that this leaves empty."""
    unwanted = set(picks)
    remaining = [tuple(pick for pick in row if pick not in unwanted) for row in rows]
    return [row for row in remaining if row]


def moved(rows: Sequence[Row], position: int, target: int) -> list[Row]:
    """The rows with the one at `position` at `target` instead."""
    result = list(rows)
    result.insert(target, result.pop(position))
    return result


def joined(rows: Sequence[Row], position: int) -> list[Row]:
    """The rows with the one at `position` drawn in the one above it."""
    return [*rows[: position - 1], rows[position - 1] + rows[position], *rows[position + 1 :]]


def split(rows: Sequence[Row], position: int) -> list[Row]:
    """The rows with a row for each curve of the one at `position`."""
    return [*rows[:position], *((pick,) for pick in rows[position]), *rows[position + 1 :]]


def rows_to_text(rows: Sequence[Row]) -> str:
    return json.dumps(rows[:_MOST_KEPT])


def rows_from_text(text: str) -> list[Row]:
    """What `rows_to_text` was given. Text that it cannot have written counts as no choice."""
    try:
        return [tuple(Pick(str(name), follows) for name, follows in row) for row in json.loads(text)]
    except (ValueError, TypeError):
        return []
