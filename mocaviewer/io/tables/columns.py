"""Tell from a table's column titles what was measured: markers, vectors and single values, with units."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mocaviewer.io.anatomy import words_of
from mocaviewer.io.text import Row
from mocaviewer.io.units import unit_of

_LONGEST_TITLE = 300
_BRACKETED = re.compile(r"(.+?)[ _]?[(\[]([^()\[\]]+)[)\]]")
_SUFFIXED = re.compile(r"(.+)[ _]([a-z]+)", re.IGNORECASE)
# As in "left_foot", "air_in", "Knee_M" for medial and "R_MM" for the medial malleolus.
_UNIT_OR_NAME = re.compile(r"(?i:foot|feet|in)|[A-Z]{1,2}")
_ENDS_IN_AXIS = re.compile(r"[XYZ]$|(^|[\W_])[xyz]$")
_OTHER_UNIT = re.compile(
    r"px|pixels?|°c?|deg(rees?)?|rad(ians?)?|dps|[mµμu]?v|(milli|micro)?volts?|k?n|n[ .*·-]?m?m|w|g|kg|bw|%.*"
    r"|[mµμun]?s(ec(onds?)?)?|(milli|micro|nano)seconds?|[mµμun]?t|gauss|[hk]?pa|hz|bpm|a\.?u\.?"
    r"|[a-zµμ°.*]{1,7}/[a-z0-9^²/()]{1,7}|m ?s\^?-[12]",
    re.IGNORECASE,
)
_AXIS_LAST = re.compile(r"(?P<name>.*?)[ _.:/-]?[(\[]?(?P<axis>[wxyz])[)\]]?", re.IGNORECASE)
_AXIS_FIRST = re.compile(r"(?P<axis>[wxyz])[ _.:/-]?(?P<name>.+)", re.IGNORECASE)

# What a model computes, with the unit that Plug-in Gait gives it. Writers label these "mm" like the markers.
_MODEL_OUTPUTS = {"angle": "deg", "moment": "Nmm", "force": "N", "power": "W"}
_NO_POSITION = re.compile(
    r"(angle|moment|force|power|torque|velocity|acceleration|rotation|orientation|grf)s?[\W_\d]*$",
    re.IGNORECASE,
)
_LANDMARK = re.compile(r"(tri|rect|inf|sup|acrom|stern|scap|mandib|jaw|rib).*angle[\W_\d]*$", re.IGNORECASE)
# These could be short for a landmark too, so they count only where no unit of length is stated.
_SENSOR_WORD = re.compile(
    r"acc(el\w*)?|gyr(o\w*)?|mag(n|net\w*)?|vel(ocity)?|rot(ation)?|ori(entation)?|quat\w*|euler|ang|angles"
    r"|angular|omega|gravity|force|moment|mom|torque|grf|cop|emg|imu|(free|lin|user|raw|body|wrist|ankle|hip)acc"
)
_SENSOR_SETS = ("ag", "aw", "f")
_SENSOR_LETTER = re.compile(r"[afgmwc]\d?", re.IGNORECASE)
_SENSOR_SYMBOL = re.compile(r"([agw]|gf)[xyz]", re.IGNORECASE)


class Title(NamedTuple):
    name: str
    unit: str = ""


class Quantity(NamedTuple):
    """One column, or the x, y and perhaps z columns of one thing."""

    name: str
    columns: tuple[int, ...]
    unit: str = ""


def is_unit(cell: str) -> bool:
    return bool(unit_of(cell) or _OTHER_UNIT.fullmatch(cell.strip("()[] ")))


def title_of(cell: str) -> Title:
    """Part "palm_x (mm)", "EMG [mV]" or "palm_x_mm" into name and unit."""
    cell = cell[:_LONGEST_TITLE].replace("（", "(").replace("）", ")")
    if cell.endswith((")", "]")):
        match = _BRACKETED.fullmatch(cell)
        if match and is_unit(match[2]):
            return Title(match[1], unit_of(match[2]) or match[2])
    match = _SUFFIXED.fullmatch(cell)
    if match is None:
        return Title(cell)
    name, suffix = match.groups()
    unit = unit_of(suffix)
    may_be_name = _UNIT_OR_NAME.fullmatch(suffix) and not _ENDS_IN_AXIS.search(name)
    if unit is None or may_be_name:
        return Title(cell)
    return Title(name, unit)


def group_columns(titles: Mapping[int, Title]) -> list[Quantity]:
    """Join titles such as `palm_x`, `palm.Y` or `z_palm`, in any order. The others stay single."""
    axis_last, axis_first = _vectors(titles, _AXIS_LAST), _vectors(titles, _AXIS_FIRST)
    vectors = max(axis_last, axis_first, key=lambda found: sum(len(each.columns) for each in found))
    joined = {column for vector in vectors for column in vector.columns}
    singles = [
        Quantity(name, (column,), unit) for column, (name, unit) in titles.items() if column not in joined
    ]
    return sorted(vectors + singles, key=lambda quantity: quantity.columns)


def _vectors(titles: Mapping[int, Title], pattern: re.Pattern[str]) -> list[Quantity]:
    found: list[tuple[str, dict[str, int]]] = []
    latest: dict[str, dict[str, int]] = {}
    for column, title in titles.items():
        match = pattern.fullmatch(title.name)
        if match is None:
            continue
        name, axis = match["name"].strip(), match["axis"].lower()
        axes = latest.get(name.casefold())
        # An axis that comes again starts another marker of the same name.
        if axes is None or axis in axes:
            axes = latest[name.casefold()] = {}
            found.append((name, axes))
        axes[axis] = column

    vectors = []
    for name, axes in found:
        # With a w, it is a quaternion.
        if "x" in axes and "y" in axes and "w" not in axes:
            columns = tuple(axes[axis] for axis in "xyz" if axis in axes)
            # D-Flow writes LHEE.PosX.
            vectors.append(Quantity(name.removesuffix(".Pos"), columns, titles[axes["x"]].unit))
    return vectors


def stacked_triples(names: Row, axes: Row, units: Sequence[str] = ()) -> list[Quantity]:
    """From a row of X, Y, Z below a row that names each marker above its X."""
    letters = [cell.lower() for cell in axes]
    below = Row(units)
    return [
        Quantity(names.cell(k), (k, k + 1, k + 2), unit_of(below.cell(k)) or below.cell(k))
        for k, letter in enumerate(letters)
        if letter == "x" and letters[k + 1 : k + 3] == ["y", "z"]
    ]


def part_markers(
    quantities: Sequence[Quantity], titles: Sequence[Title] = ()
) -> tuple[list[Quantity], list[Quantity]]:
    """The quantities that are positions in space, and the others. `titles` has one for each column."""
    letters = [each.name.lower() for each in quantities if len(each.columns) == 3 and len(each.name) < 3]
    # As in ax, ay, az, gx, gy, gz or Fx, Fy, Fz, Mx, My, Mz; not as in the markers A, B, C or M1, M2.
    initials = {name[:1] for name in letters}
    are_sensors = all(map(_SENSOR_LETTER.fullmatch, letters)) and any(map(initials.issuperset, _SENSOR_SETS))
    # Alone, ax, ay, az is an accelerometer, while A_x, A_y, A_z is a marker.
    if titles and not are_sensors:
        firsts = [titles[each.columns[0]].name for each in quantities if len(each.columns) == 3]
        are_sensors = bool(firsts) and all(map(_SENSOR_SYMBOL.fullmatch, firsts))
    markers, others = [], []
    for quantity in quantities:
        is_sensor = are_sensors and len(quantity.name) < 3 and not quantity.unit
        if len(quantity.columns) == 3 and not is_sensor and is_position(quantity):
            markers.append(quantity)
        else:
            others.append(_with_model_unit(quantity))
    return markers, others


def is_position(quantity: Quantity) -> bool:
    """Judged by its unit and its name."""
    if _NO_POSITION.search(quantity.name) and not _LANDMARK.search(quantity.name):
        return False
    if quantity.unit:
        return bool(unit_of(quantity.unit)) or quantity.unit.lower().startswith(("px", "pixel"))
    return not names_a_sensor(quantity.name)


def names_a_sensor(name: str) -> bool:
    """Whether a title is that of an inertial, force or muscle signal, such as "left_gyr" or "FP1.For"."""
    own_name = name.rpartition(":")[2]
    return own_name.endswith(".For") or any(map(_SENSOR_WORD.fullmatch, words_of(own_name)))


def model_output(name: str) -> str | None:
    """The usual unit if the name is that of a joint's angles, moment, force or power."""
    match = _NO_POSITION.search(name)
    if match is None:
        return None
    return _MODEL_OUTPUTS.get(match[1].lower())


def _with_model_unit(quantity: Quantity) -> Quantity:
    if len(quantity.columns) == 3 and unit_of(quantity.unit):
        return quantity._replace(unit=model_output(quantity.name) or "")
    return quantity
