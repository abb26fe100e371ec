"""Which reader or writer a file of tiers needs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import cut_files, text
from mocaviewer.io.cut_tables import ORIGIN_COLUMNS
from mocaviewer.io.tiers import boris, boris_project, clad, elan_text, table
from mocaviewer.io.tiers.clocks import ASSUMED, ASSUMED_SAMPLES
from mocaviewer.io.tiers.columns import Table
from mocaviewer.io.tiers.elan_reader import read_eaf
from mocaviewer.io.tiers.elan_writer import write_eaf
from mocaviewer.io.tiers.exported import exported_tiers
from mocaviewer.io.tiers.parts import Parts, assign_parts
from mocaviewer.io.tiers.placing import UNITS, Imported, Options
from mocaviewer.io.tiers.table_writer import write_table
from mocaviewer.model import Camera, Recording
from mocaviewer.wording import first_few

WRITERS = {"elan": write_eaf, "table": write_table, "clad": clad.write_clad}
FORMAT_OF_SUFFIX = {".eaf": "elan", ".csv": "table", ".tsv": "table", ".txt": "clad"}
READ_SUFFIXES = (*FORMAT_OF_SUFFIX, boris_project.SUFFIX)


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
    """Read an ELAN, BORIS or CLAD file, or a table of start, stop and label, onto a recording's samples.

    Parameters
    ----------
    path
        The file to read.
    rec
        The recording that it annotates. It is not changed.
    unit
        Of a table's times: "seconds", "milliseconds" or "samples", which count from 1.
    fps
        The rate of the file's frames, if it is not the recording's.
    offset
        The recording's seconds at the file's time 0, in place of what the file and the cameras say.
    part
        The video or observation to take from a file that holds several.

    Returns
    -------
    Imported
        The `tiers`, and `notes` on what was assumed or could not be carried over.
    """
    path, options = Path(path), Options(unit, fps, offset, part)
    _check(options)
    suffix = path.suffix.lower()
    if suffix in (".json", ".npy"):
        return _from_cuts(path, rec, options)
    if suffix not in READ_SUFFIXES:
        raise NoTiers(path, f"cannot hold tiers; the formats are {', '.join(READ_SUFFIXES)}")
    if suffix == ".eaf":
        return read_eaf(path, rec, options)
    if suffix == boris_project.SUFFIX:
        return boris_project.read_project(path, rec, options)
    rows = text.read_rows(path)
    if len(rows) > 1 and text.column_key(rows[-1][0]) in ("total", "sum") and not all(rows[-1]):
        imported = _from_rows(path, rows[:-1], rec, options)
        imported.notes.append(f"Left out, being a row of totals: line {rows[-1].line}.")
        return imported
    return _from_rows(path, rows, rec, options)


def read_tiers_on_clock(path: Path, rec: Recording, camera: Camera | None, **options: Any) -> Imported:
    """Like `read_tiers`, where a person has said that the times count from a video or from the samples.

    Unlike an `offset`, this keeps what the file itself says, such as BORIS's time offset and its queue.
    """
    alone = rec.with_cameras(filter(None, [camera]))
    imported = read_tiers(path, alone, **options)
    if camera and any(note.startswith(ASSUMED_SAMPLES) for note in imported.notes):
        return read_tiers(path, rec, offset=camera.offset, **options)
    imported.notes = [note for note in imported.notes if not note.startswith(ASSUMED)]
    return imported


def _check(options: Options) -> None:
    if options.unit not in (None, *UNITS):
        raise InputError(f"the unit must be one of {', '.join(UNITS)}")
    if options.fps is not None and not 0 < options.fps < 1e6:
        raise InputError(f"the fps must be a positive number, not {options.fps:g}")
    if options.offset is not None and not abs(options.offset) < 1e9:
        raise InputError(f"the offset must be a number of seconds, not {options.offset:g}")


def _from_rows(path: Path, rows: list[text.Row], rec: Recording, options: Options) -> Imported:
    if found := text.find_header(rows, *boris.REQUIRED):
        export = Table(path, *found)
        above = [row for row in rows if row.line < export.first_row.line][:-1]
        return boris.read_boris(export, above, rec, options)
    if _lists_cuts(rows):
        return _from_cuts(path, rec, options)
    if by_tier := elan_text.with_a_column_per_tier(path, rows):
        return table.read_table(by_tier, rec, options, elan_text.clock_of(rows, rec))
    if found := text.find_header(rows, table.START, table.END):
        return table.read_table(Table(path, *found), rec, options)
    if bare := table.without_header(path, rows):
        return table.read_table(bare, rec, options)
    if by_annotation := elan_text.with_a_row_per_annotation(path, rows):
        return table.read_table(by_annotation, rec, options, elan_text.clock_of(rows, rec))
    if clad.is_clad(rows):
        return clad.read_clad(path, rows, rec, options)
    expected = "a header with start and stop columns, an export of BORIS or ELAN, or CLAD's rows"
    raise NoTiers(path, f"holds no intervals; expected {expected} of subject, label, start and end")


def _lists_cuts(rows: list[text.Row]) -> bool:
    """A row per cut. Its `first_frame` and `last_frame` are the recording's, not an interval's."""
    found = text.find_header(rows, ["index"], ["seconds", "label"])
    if found is None:
        return False
    return not (set(found[0]) - set(ORIGIN_COLUMNS)).intersection(table.START)


def _from_cuts(path: Path, rec: Recording, options: Options) -> Imported:
    if options.fps is not None or options.offset is not None or options.unit not in (None, "samples"):
        raise NoTiers(path, "is a file of cuts, which takes no --unit, --fps or --offset")
    notes: list[str] = []
    return Imported([cut_files.read_cuts(path, rec, notes.append)], notes)


def parts_for(path: Path, recordings: Sequence[Path]) -> list[tuple[Path, str]]:
    """For a file that names its videos or observations, each recording with a part that is about it."""
    parts = parts_in(path)
    if not parts:
        raise FileError(path, "has no column that names recordings; import it into one recording")
    assigned = assign_parts(parts, recordings)
    if not assigned:
        raise FileError(path, f"names none of the dataset's recordings, but {first_few(sorted(parts))}")
    return assigned


def parts_in(path: Path) -> Parts:
    """The videos or observations that a file names, if it does."""
    if path.suffix.lower() == boris_project.SUFFIX:
        return boris_project.observations(path)
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        return {}
    rows = text.read_rows(path)
    if found := text.find_header(rows, *boris.REQUIRED):
        return boris.observations(Table(path, *found))
    named: Table | None
    if found := text.find_header(rows, table.PART):
        named = Table(path, *found)
    else:
        named = elan_text.with_a_row_per_annotation(path, rows)
    if named is None:
        return {}
    return dict.fromkeys(named.values(named.take(table.PART)), ())


def write_tiers(rec: Recording, path: Path, form: str | None = None) -> list[str]:
    """Write every tier, and the file's own events, as one of `WRITERS`; by default the suffix's.

    Returns notes on what was not carried over.
    """
    form = form or FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if form is None:
        raise FileError(path, f"cannot hold tiers; use one of {', '.join(FORMAT_OF_SUFFIX)}")
    notes = WRITERS[form](rec, path)
    if not exported_tiers(rec):
        notes.append(f"{rec.name} has no cuts, intervals or events, so the file holds none.")
    return notes
