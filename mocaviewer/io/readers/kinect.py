"""Kinect v2 skeletons, as NTU RGB+D (`.skeleton`) and AIR-Act2Act (`.joint`) store them."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers.reading import Reading, blank_zeros, check_size
from mocaviewer.io.tables.sheet import MAX_TEXT_BYTES, Sheet
from mocaviewer.model import Floats

RATE = 30.0
_MOST_PEOPLE = 100
JOINTS = (
    *("SpineBase", "SpineMid", "Neck", "Head"),
    *(f"{joint}{side}" for side in ("Left", "Right") for joint in ("Shoulder", "Elbow", "Wrist", "Hand")),
    *(f"{joint}{side}" for side in ("Left", "Right") for joint in ("Hip", "Knee", "Ankle", "Foot")),
    *("SpineShoulder", "HandTipLeft", "ThumbLeft", "HandTipRight", "ThumbRight"),
)

Bodies = dict[str, list[str]]
"""One frame of an NTU file: the joints' lines by tracking id."""


class _Joint(msgspec.Struct, gc=False):
    x: float | None
    y: float | None
    z: float | None


class _Body(msgspec.Struct, gc=False):
    joints: list[_Joint] = []


def read_ntu(path: Path) -> Reading:
    sheet = Sheet.open(path)
    lines = filter(None, map(str.strip, sheet.lines()))
    frames: list[Bodies] = []
    try:
        announced = int(next(lines, ""))
        while len(frames) < announced and (bodies := _ntu_frame(lines)) is not None:
            frames.append(bodies)
        slots = _slots(frames)
        positions = _empty(path, len(frames), max(slots.values(), default=-1) + 1)
        if where := [(k, slots[body]) for k, frame in enumerate(frames) for body in frame]:
            rows = [line for frame in frames for joints in frame.values() for line in joints]
            values = np.loadtxt(rows, usecols=(0, 1, 2), comments=None).reshape(-1, len(JOINTS), 3)
            positions[tuple(np.transpose(where))] = values
    except ValueError as error:
        raise FileError(path, f"is damaged or is not an NTU skeleton file ({str(error)[:100]})") from error
    found = _reading(positions, path)
    found.announced_samples = min(announced, 10**15)
    return found


def read_air(path: Path) -> Reading:
    try:
        content = text.read_text(path, limit=MAX_TEXT_BYTES)
        frames = msgspec.json.decode(content, type=list[list[_Body | None] | None], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(path, f"is damaged or is not an AIR-Act2Act joint file ({error})") from error
    positions = _empty(path, len(frames), max((len(frame or ()) for frame in frames), default=0))
    for k, frame in enumerate(frames):
        for slot, body in enumerate(frame or ()):
            if body and body.joints:
                if len(body.joints) != len(JOINTS):
                    raise FileError(path, f"a body in frame {k + 1} has {len(body.joints)} joints, not 25")
                positions[k, slot] = [(joint.x, joint.y, joint.z) for joint in body.joints]
    return _reading(positions, path)


def _ntu_frame(lines: Iterator[str]) -> Bodies | None:
    """None if the file ends before the frame does."""
    bodies = {}
    try:
        for _ in range(int(next(lines))):
            body, count = next(lines).split()[0], next(lines)
            joints = [next(lines) for _ in JOINTS]
            if int(count) != len(JOINTS):
                raise ValueError(f"a body has {count} joints, not 25")
            if len(joints[-1].split()) <= 3 < len(joints[0].split()):
                return None
            bodies[body] = joints
    except StopIteration:
        return None
    return bodies


def _slots(frames: list[Bodies]) -> dict[str, int]:
    """A person who is lost and found gets a new id, so an id takes over a slot whose owner never returns."""
    last_seen = {body: k for k, frame in enumerate(frames) for body in frame}
    slots: dict[str, int] = {}
    busy_until: dict[int, int] = {}
    for k, frame in enumerate(frames):
        for body in frame:
            if body in slots:
                continue
            free = (slot for slot, end in busy_until.items() if end < k)
            slots[body] = next(free, len(busy_until))
            busy_until[slots[body]] = last_seen[body]
            if len(busy_until) > _MOST_PEOPLE:
                raise ValueError(f"over {_MOST_PEOPLE} people at once")
    return slots


def _empty(path: Path, frames: int, slots: int) -> Floats:
    check_size(path, frames, slots * len(JOINTS))
    return np.zeros((frames, slots, len(JOINTS), 3))


def _reading(positions: Floats, path: Path) -> Reading:
    people = positions[:, positions.any(axis=(0, 2, 3))]
    count = people.shape[1]
    if not count:
        raise FileError(path, "holds no markers: nobody was tracked in any frame")
    names = list(JOINTS)
    if count > 1:
        names = [f"person{k + 1}:{joint}" for k in range(count) for joint in JOINTS]
    return Reading(blank_zeros(people.reshape(len(people), -1, 3)), names, RATE, "m", "y", up_is_fixed=True)
