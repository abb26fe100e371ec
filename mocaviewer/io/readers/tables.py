"""`.csv` and `.tsv` files, whose maker only their first lines tell."""

from pathlib import Path

from mocaviewer.io.readers import motive, nexus, plain, qualisys
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.readers.sheet import Sheet, key_of, read_lines, split_lines

_HEAD_BYTES = 2**17


def holds_markers(path: Path) -> bool:
    """Judged from the head of the file alone."""
    with path.open("rb") as file:
        sheet = Sheet.of(path, split_lines(file.read(_HEAD_BYTES).decode("utf-8-sig", "replace")))
    if qualisys.matches(sheet):
        return any(key_of(row) in ("no_of_markers", "no_of_bodies") for row in sheet.head())
    return motive.matches(sheet) or nexus.matches(sheet) or plain.matches(sheet)


def read(path: Path) -> Reading:
    sheet = Sheet.of(path, read_lines(path))
    layout = next((maker for maker in (qualisys, motive, nexus) if maker.matches(sheet)), plain)
    found: Reading = layout.read(sheet)
    found.notes += sheet.notes
    return found
