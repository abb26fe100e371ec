"""Convert a file's positions to millimetres with Z up."""

from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.model import Floats

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "dm": 100.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
_SPELLED = {"millimeter": "mm", "centimeter": "cm", "decimeter": "dm", "meter": "m"}
_SPELLED |= {"inch": "in", "inche": "in", "foot": "ft", "feet": "ft"}

UP_AXES = ("x", "y", "z", "-x", "-y", "-z")


class NeedsSettings(FileError):
    """Neither the file nor its format fixes the `missing` settings: "rate", "units" or both."""

    def __init__(self, path: Path, missing: tuple[str, ...]) -> None:
        options = " and ".join(f"--{name}" for name in missing)
        super().__init__(path, f"does not state its {' or '.join(missing)}; give {options}")
        self.missing = missing

    def __reduce__(self) -> tuple[type["NeedsSettings"], tuple[Path, tuple[str, ...]]]:
        return NeedsSettings, (self.path, self.missing)


def unit_of(text: str) -> str | None:
    """The key in `MILLIMETRES` that "MM", "(m)" or "Metres" stands for, or None."""
    word = text.strip(" ()[].").lower()
    if word in MILLIMETRES:
        return word
    return _SPELLED.get(word.removesuffix("s").replace("metre", "meter"))


def to_millimetres(positions: Floats, units: str) -> Floats:
    unit = unit_of(units)
    if unit is None:
        raise InputError(f'"{units}" is not a unit of length; use one of {", ".join(MILLIMETRES)}')
    if unit == "mm":
        return positions
    return positions * MILLIMETRES[unit]


def axis_of(text: str) -> str:
    """The entry of `UP_AXES` that "Y", "+y" or "−Y" stands for."""
    axis = text.strip().lower().replace("−", "-").removeprefix("+")
    if axis not in UP_AXES:
        raise InputError(f'the vertical axis must be one of {", ".join(UP_AXES)}, not "{text}"')
    return axis


def up_vector(up: str) -> Floats:
    """The unit vector, on the file's axes, that points up."""
    return to_z_up(np.eye(3), up)[:, 2]


def to_z_up(positions: Floats, up: str) -> Floats:
    """Rotate, and never mirror: cycle the axes, and for a negative one turn half way round the new X."""
    axis = axis_of(up)
    if axis == "z":
        return positions
    turned = np.roll(positions, 2 - "xyz".index(axis[-1]), axis=-1)
    if axis.startswith("-"):
        turned[..., 1:] *= -1
    return turned
