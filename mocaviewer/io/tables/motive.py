"""OptiTrack Motive's CSV export."""

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables.columns import Quantity, stacked_triples
from mocaviewer.io.tables.samples import read_samples
from mocaviewer.io.tables.sheet import Sheet, key_of
from mocaviewer.io.text import Row


def matches(sheet: Sheet) -> bool:
    return any(key_of(row) == "format_version" for row in sheet.head()[:8])


def read(sheet: Sheet) -> Reading:
    rows = sheet.head()
    top = next(row for row in rows if key_of(row) == "format_version")
    about = dict(zip(map(text.column_key, top[::2]), top[1::2], strict=False))
    position = next((k for k, row in enumerate(rows) if k > 3 and key_of(row) == "frame"), None)
    if position is None:
        raise FileError(sheet.path, "is a Motive export whose column headers are missing or cut short")
    # Early versions leave these two rows untitled, right above those of ids and quantities.
    titled = {row.cell(1).lower(): row for row in rows[:position] if not row[0]}
    kinds, names = titled.get("type", rows[position - 4]), titled.get("name", rows[position - 3])
    quantities, axes = rows[position - 1], rows[position]

    by_kind: dict[str, list[Quantity]] = {}
    for triple in stacked_triples(names, axes):
        if quantities.cell(triple.columns[0]).lower() == "position":
            by_kind.setdefault(text.column_key(kinds.cell(triple.columns[0])), []).append(triple)
    markers = by_kind.pop("marker", [])
    # These are where Motive's solver expects a marker: a stand-in only if it was not exported itself.
    measured = {triple.name for triple in markers}
    solved = [*by_kind.pop("rigid_body_marker", []), *by_kind.pop("bone_marker", [])]
    markers += [triple for triple in solved if triple.name not in measured]
    if about.get("coordinate_space", "").lower() == "local" and "bone" in by_kind:
        del by_kind["bone"]
        cause = "bones are in Local space, each relative to its parent"
        advice = "export from Motive with World Coordinates set to Global"
        if not markers and not by_kind:
            raise FileError(sheet.path, f"its {cause}; {advice}")
        sheet.notes.append(f"The {cause}, so their positions are not shown; {advice}.")
    pivots = [triple for triples in by_kind.values() for triple in triples]

    clocks = [0]
    if axes.cell(1).lower().startswith("time") and "code" not in axes.cell(1).lower():
        clocks.append(1)
    samples = read_samples(
        sheet,
        axes.line,
        markers + pivots,
        _rotations(names, quantities, axes),
        clocks,
        width=max(map(len, (kinds, quantities, axes))),
    )
    found = samples.reading
    found.rate = text.parse_number(about.get("export_frame_rate") or about.get("capture_frame_rate", ""))
    found.units = about.get("length_units")
    found.up = "y"
    found.announced_samples = text.parse_number(about.get("total_exported_frames", ""))
    if markers:
        found.computed_points = len(pivots)
    timing.place_rows(found, sheet.path, frames=samples.clocks[0], times=samples.clocks.get(1), counts_from=0)
    return found


def _rotations(names: Row, quantities: Row, axes: Row) -> list[Quantity]:
    """Euler angles as one channel, and a quaternion as four."""
    columns_of: dict[str, list[int]] = {}
    for column, quantity in enumerate(quantities):
        if quantity.lower() == "rotation":
            columns_of.setdefault(f"{names.cell(column)} Rotation", []).append(column)
    rotations = []
    for name, columns in columns_of.items():
        if len(columns) == 3:
            rotations.append(Quantity(name, tuple(sorted(columns, key=axes.cell)), "deg"))
        else:
            rotations += [Quantity(f"{name} {axes.cell(column)}", (column,)) for column in columns]
    return rotations
