"""Convert a file's positions to millimetres with Z up."""

from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.model import Floats

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}


class NeedsSettings(FileError):
    """Neither the file nor its format fixes the `missing` settings: "rate", "units" or both."""

    def __init__(self, path: Path, missing: tuple[str, ...]) -> None:
        options = " and ".join(f"--{name}" for name in missing)
        super().__init__(path, f"does not state its {' or '.join(missing)}; give {options}")
        self.missing = missing

    def __reduce__(self) -> tuple[type["NeedsSettings"], tuple[Path, tuple[str, ...]]]:
        return NeedsSettings, (self.path, self.missing)


def to_millimetres(positions: Floats, units: str) -> Floats:
    factor = MILLIMETRES.get(units.strip().lower())
    if factor is None:
        raise InputError(f'"{units}" is not a unit of length; use one of {", ".join(MILLIMETRES)}')
    return positions if factor == 1 else positions * factor


def to_z_up(positions: Floats, up: str) -> Floats:
    """Cycle the axes, which keeps them right-handed."""
    return positions if up == "z" else np.roll(positions, 2 - "xyz".index(up), axis=-1)
