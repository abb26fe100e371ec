"""Convert a file's positions to millimetres with Z up."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.model import Floats

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "dm": 100.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
_SPELLED = {"millimeter": "mm", "centimeter": "cm", "decimeter": "dm", "meter": "m"}
_SPELLED |= {"inch": "in", "inche": "in", "foot": "ft", "feet": "ft"}

_FEET = re.compile(r"ank|hee|toe|foot|_f(cc|m\d)$|cal$", re.IGNORECASE)
_TRUNK = re.compile(r"head|[lr][fb]hd|neck|c7|cv7|sho|acrom|asi|psi|sacr|hip|pelvis|waist|_i[ap]s$", re.I)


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
    return word if word in MILLIMETRES else _SPELLED.get(word.removesuffix("s").replace("metre", "meter"))


def to_millimetres(positions: Floats, units: str) -> Floats:
    unit = unit_of(units)
    if unit is None:
        raise InputError(f'"{units}" is not a unit of length; use one of {", ".join(MILLIMETRES)}')
    return positions if unit == "mm" else positions * MILLIMETRES[unit]


def to_z_up(positions: Floats, up: str) -> Floats:
    """Cycle the axes, which keeps them right-handed."""
    if up.lower() not in ("x", "y", "z"):
        raise InputError(f'the vertical axis must be x, y or z, not "{up}"')
    return positions if up.lower() == "z" else np.roll(positions, 2 - "xyz".index(up.lower()), axis=-1)


def upright_axis(positions: Floats, marker_names: Sequence[str]) -> str | None:
    """The axis, y or z, along which a person's trunk stays above their feet; None if there is none."""
    subjects = [name.rpartition(":") for name in marker_names]
    person = next((subject for subject, _, name in subjects if _FEET.search(name)), None)
    feet, trunk = (
        [k for k, (subject, _, name) in enumerate(subjects) if subject == person and part.search(name)]
        for part in (_FEET, _TRUNK)
    )
    if len(feet) < 2 or not trunk:
        return None

    def centre(columns: list[int]) -> Floats:
        points = positions[:: len(positions) // 200 + 1, columns]
        return np.nansum(points, axis=1) / np.isfinite(points).sum(axis=1)

    with np.errstate(invalid="ignore"):
        rise = centre(trunk) - centre(feet)
        rise = rise[np.isfinite(rise).all(axis=1)]
        along = rise > 0.85 * np.linalg.norm(rise, axis=1, keepdims=True)
    return next((axis for k, axis in ((2, "z"), (1, "y")) if along[:, k].sum() > 0.6 * len(along)), None)
