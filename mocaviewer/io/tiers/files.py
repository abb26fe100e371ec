"""Which reader or writer a file of tiers needs."""

from collections.abc import Sequence
from pathlib import Path

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import text
from mocaviewer.io.tiers import boris, clad, table
from mocaviewer.io.tiers.columns import Table, is_called
from mocaviewer.io.tiers.elan_reader import read_eaf
from mocaviewer.io.tiers.elan_writer import write_eaf
from mocaviewer.io.tiers.placing import UNITS, Imported, Options, listed
from mocaviewer.model import Recording

WRITERS = {"elan": write_eaf, "table": table.write_table, "clad": clad.write_clad}
FORMAT_OF_SUFFIX = {".eaf": "elan", ".csv": "table", ".tsv": "table", ".txt": "clad"}


class NoTiers(FileError):
    """A file that is not of any kind that holds tiers."""


def read_tiers(
    path: Path | str,
    rec: Recording,
    *,
    unit: str | None = None,
    fps: float | None = None,
    offset: float | None = None,
    part: str | None = None,
) -> Imported:
    """Read an ELAN, BORIS or CLAD file, or a table of start, stop and label, onto the samples of `rec`.

    The result has `tiers`, and `notes` on what could not be carried over. `Options` explains the rest.
    """
    path, options = Path(path), Options(unit, fps, offset, part)
    if unit not in (None, *UNITS) or not (fps is None or 0 < fps < 1e6) or not abs(offset or 0) < 1e9:
        raise InputError(
            f"the unit must be one of {', '.join(UNITS)}, the fps positive and the offset a number"
        )
    if path.suffix.lower() not in FORMAT_OF_SUFFIX:
        raise NoTiers(path, f"cannot hold tiers; the formats are {', '.join(FORMAT_OF_SUFFIX)}")
    if path.suffix.lower() == ".eaf":
        return read_eaf(path, rec, options)
    rows = text.read_rows(path)
    if len(rows) > 1 and text.column_key(rows[-1][0]) in ("total", "sum") and not all(rows[-1]):
        imported = _from_rows(path, rows[:-1], rec, options)
        imported.notes.append(f"Left out, being a row of totals: line {rows[-1].line}.")
        return imported
    return _from_rows(path, rows, rec, options)


def _from_rows(path: Path, rows: list[text.Row], rec: Recording, options: Options) -> Imported:
    if found := text.find_header(rows, *boris.REQUIRED):
        above = [row for row in rows if found[1] and row.line < found[1][0].line][:-1]
        return boris.read_boris(Table(path, *found), above, rec, options)
    if found := text.find_header(rows, table.START, table.END):
        return table.read_table(Table(path, *found), rec, options)
    if bare := table.without_header(path, rows):
        return table.read_table(bare, rec, options)
    if clad.is_clad(rows):
        return clad.read_clad(path, rows, rec, options)
    expected = "a header with start and stop columns, a BORIS export, or CLAD's subject, label, start and end"
    raise NoTiers(path, f"holds no intervals; expected {expected}")


def parts_for(path: Path, recordings: Sequence[Path]) -> dict[Path, str]:
    """For a table that names its videos or observations, the name that stands for each recording."""
    keys = ("observation_id", *table.PART)
    found = path.suffix.lower() != ".eaf" and text.find_header(text.read_rows(path), keys)
    if not found:
        raise FileError(path, "has no column that names recordings; import it into one recording")
    sheet = Table(path, *found)
    parts = sorted(sheet.values(sheet.take(keys)), key=len, reverse=True)
    named = {each: next((part for part in parts if is_called(part, [each.stem])), "") for each in recordings}
    if not any(named.values()):
        raise FileError(path, f"names none of the dataset's recordings, but {listed(sorted(parts))}")
    return {recording: part for recording, part in named.items() if part}


def write_tiers(rec: Recording, path: Path, form: str | None = None) -> list[str]:
    """Write every tier as one of `WRITERS`, by default the suffix's. Returns what was not carried over."""
    form = form or FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if form is None:
        raise FileError(path, f"cannot hold tiers; use one of {', '.join(FORMAT_OF_SUFFIX)}")
    return WRITERS[form](rec, path)
