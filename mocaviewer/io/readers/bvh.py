"""BVH files, whose joint angles become joint positions. PyMotion reads the hierarchy and poses it."""

import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from pymotion.io.bvh import BVH
from pymotion.ops.skeleton import fk
from pymotion.rotations import quat

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers.reading import Reading, check_size, distinct
from mocaviewer.io.tables.body import read_body
from mocaviewer.io.tables.sheet import BLANKS, Sheet
from mocaviewer.model import Floats, Skeleton

_FRAMES_AT_ONCE = 500
_MAX_HIERARCHY_LINES = 50_000
_HAND = re.compile(r"(r|right)[_ ]?(hand|wrist)$|(hand|wrist)[_.]?(r|right)$", re.IGNORECASE)


def read(path: Path) -> Reading:
    sheet = Sheet.open(path)
    sheet.separator = BLANKS
    head = _head(sheet)
    joints, channels, tree = _hierarchy(head, path)
    width = sum(map(len, channels))
    check_size(path, len(sheet) - len(head), len(joints))
    (motion,) = read_body(sheet, len(head), [range(width)], width=width).numbers
    short = np.flatnonzero(np.isnan(motion[:, -1]))
    if len(short):
        raise FileError(path, f"frame {short[0] + 1} has fewer than the {width} values that the joints need")

    # An end site with no length would sit on its joint.
    end_sites = zip(tree["end_sites_parents"], tree["end_sites"], strict=True)
    tips = [(parent, offset) for parent, offset in end_sites if offset.any()]
    names = distinct([*joints, *(f"{joints[parent]}_end" for parent, _ in tips)])
    parents = [*tree["parents"], *(parent for parent, _ in tips)]
    offsets = np.array([*tree["offsets"], *(offset for _, offset in tips)])
    check_size(path, len(motion), len(names))
    positions = np.empty((len(motion), len(names), 3))
    for at in range(0, len(motion), _FRAMES_AT_ONCE):
        part = slice(at, at + _FRAMES_AT_ONCE)
        positions[part] = _pose(motion[part], channels, tree["rot_order"], offsets, parents)

    bones = tuple((names[parent], names[k]) for k, parent in enumerate(parents) if k)
    counts = (words[-1] for words in head if words and words[0].lower().startswith("frames"))
    return Reading(
        positions,
        names,
        _rate(" ".join(head[-1]).rpartition(":")[2].strip()),
        up="y",
        announced_samples=text.parse_number(next(counts, "").rpartition(":")[2]),
        skeleton=Skeleton("BVH hierarchy", bones, next(filter(_HAND.search, names), "")),
        notes=sheet.notes,
    )


def _head(sheet: Sheet) -> list[list[str]]:
    """The words of each line above the frames."""
    head = []
    for line in sheet.lines(0, _MAX_HIERARCHY_LINES):
        head.append(line.split())
        if line.lstrip().lower().startswith("frame time"):
            return head
    raise FileError(sheet.path, 'is not a BVH file, or is cut short: it has no "Frame Time" line')


def _hierarchy(head: list[list[str]], path: Path) -> tuple[list[str], list[list[str]], dict[str, Any]]:
    """The joints' names and channels, and PyMotion's tree.

    The library finds keywords anywhere in a line and reads in the system's encoding, so it is given
    a copy without names.
    """
    names: list[str] = []
    channels, bare = [], []
    for first, *rest in filter(None, head):
        keyword = first.upper()
        if keyword == "ROOT" and names:
            raise FileError(path, "has several ROOT skeletons; export one to a file")
        if keyword in ("ROOT", "JOINT"):
            names.append(" ".join(rest).rstrip(" {"))
            bare.append("JOINT joint")
        elif keyword == "CHANNELS":
            channels.append([word.capitalize() for word in rest[1:]])
            turns = [word for word in channels[-1] if word.endswith("rotation")]
            unused = [f"{axis}rotation" for axis in "XYZ" if f"{axis}rotation" not in turns]
            bare.append(" ".join(["CHANNELS 3", *turns, *unused]))
        elif keyword == "END":
            bare.append("End Site")
        elif keyword in ("OFFSET", "}"):
            bare.append(" ".join([keyword, *rest]).replace(",", "."))
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy, tree = Path(folder, "hierarchy.bvh"), BVH()
            copy.write_text("\n".join([*bare, "Frames: 0", "Frame Time: 1"]), "ascii", "replace")
            tree.load(str(copy))
        data = tree.data
        known = {f"{axis}{kind}" for axis in "XYZ" for kind in ("position", "rotation")}
        if len(channels) != len(names) or not any(channels) or not all(map(known.issuperset, channels)):
            raise ValueError("each joint needs one line of position and rotation CHANNELS")
        data["parents"] = data["parents"].astype(np.intp)
        data["end_sites_parents"] = data["end_sites_parents"].astype(np.intp)
        data["end_sites"] = data["end_sites"].astype(np.float64).reshape(len(data["end_sites_parents"]), 3)
        data["offsets"] = data["offsets"].astype(np.float64).reshape(len(names), 3)
        data["rot_order"] = data["rot_order"].reshape(len(names), 3)
    # The library checks nothing, so a broken hierarchy raises nearly anything.
    except Exception as error:
        raise FileError(path, f"has a damaged HIERARCHY ({error})") from error
    return names, channels, data


def _pose(
    motion: Floats, channels: list[list[str]], orders: Any, offsets: Floats, parents: list[int]
) -> Floats:
    """A position channel replaces that part of the joint's offset."""
    local = np.tile(offsets, (len(motion), 1, 1))
    angles = np.zeros_like(local)
    columns = iter(motion.T)
    for joint, words in enumerate(channels):
        for word in words:
            if word.endswith("position"):
                local[:, joint, "XYZ".index(word[0])] = next(columns)
            else:
                angles[:, joint, list(orders[joint]).index(word[0].lower())] = next(columns)
    axes = np.tile(np.eye(3), (len(offsets), 1, 1))
    axes[: len(orders)] = orders[..., None] == np.array(["x", "y", "z"])
    first, second, third = (
        quat.from_angle_axis(np.radians(angles[..., k, None]), axes[:, k]) for k in range(3)
    )
    positions, _ = fk(quat.mul(first, quat.mul(second, third)), local[:, 0], local, np.array(parents))
    return np.asarray(positions)


def _rate(frame_time: str) -> float | None:
    """The whole rate that the rounded frame time stands for, if any: 0.008333 is 120 Hz."""
    seconds = text.parse_number(frame_time)
    if not seconds or seconds < 1e-9:
        return None
    whole = max(round(1 / seconds), 1)
    decimals = len(frame_time.partition(".")[2])
    rounding = min(10.0**-decimals, seconds / 50)
    if abs(1 / whole - seconds) < rounding:
        return float(whole)
    return 1 / seconds
