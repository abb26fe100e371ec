"""Motion Analysis TRC files, which OpenSim, Pose2Sim and OpenCap write too."""

from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading
from mocaviewer.io.tables.columns import Quantity, part_markers
from mocaviewer.io.tables.samples import read_samples
from mocaviewer.io.tables.sheet import BLANKS, Sheet, key_of
from mocaviewer.io.text import Row
from mocaviewer.model import Floats


def read(path: Path) -> Reading:
    sheet = Sheet.open(path)
    if not any(len(row) > 4 for row in sheet.head()[:8]):
        sheet.separator = BLANKS
    rows = sheet.head()
    keys = next((k for k, row in enumerate(rows[:-2]) if key_of(row).startswith("datarate")), None)
    if keys is None or not key_of(rows[keys + 2]).startswith("frame"):
        raise FileError(path, "is not a TRC file: its header must have a DataRate row and a Frame# row")
    about = dict(zip(_words(rows[keys]), _words(rows[keys + 1]), strict=False))
    titles, start = rows[keys + 2], rows[keys + 2].line
    if keys + 3 < len(rows) and text.parse_number(rows[keys + 3][0].split(" ")[0]) is None:
        start = rows[keys + 3].line
    if len(next(sheet.rows(start), Row())) == 1:
        sheet.separator = BLANKS  # tabs in the header, and spaces below it

    width = sheet.widest(start)
    announced = round(text.parse_number(about.get("nummarkers", "")) or 0)
    names = _names(titles, announced) or [f"unnamed_{k + 1}" for k in range(min((width - 2) // 3, announced))]
    if not names:
        raise FileError(path, "holds no markers, only frame numbers and times")
    if width >= 5 + 3 * len(names):
        sheet.notes.append("Unidentified points, which follow the named markers, are not shown.")
    # Any unit of length will do to tell markers from the angles and forces among them.
    triples = [Quantity(name, (2 + 3 * k, 3 + 3 * k, 4 + 3 * k), "mm") for k, name in enumerate(names)]
    markers, channels = part_markers(triples)
    samples = read_samples(sheet, start, markers, channels, [0, 1], width=2 + 3 * len(names), ragged=True)

    found, frames, times = samples.reading, samples.clocks[0], samples.clocks[1]
    found.rate = text.parse_number(about.get("datarate", ""))
    found.units = about.get("units")
    found.up = "y"
    found.announced_samples = text.parse_number(about.get("numframes", ""))
    timing.place_rows(found, path, frames=frames, times=times)
    _start_of_renumbered_rows(found, frames, times, about)
    _start_of_rows_counted_from_one(found, frames, about)
    return found


def _words(row: Row) -> list[str]:
    return " ".join(row).lower().split()


def _names(titles: Row, announced: int) -> list[str]:
    """A name stands above each X column, though some writers leave out the empty cells, or use spaces."""
    cells = titles[2:]
    if any(cells[1::3] + cells[2::3]):
        names = [cell for cell in cells if cell]
    else:
        names = [cell or f"unnamed_{k + 1}" for k, cell in enumerate(cells[::3])]
    words = " ".join(titles).split()[2:]
    if len(names) < len(words) == announced:
        return words
    return names


def _start_of_renumbered_rows(found: Reading, frames: Floats, times: Floats, about: dict[str, str]) -> None:
    """Where the rows of a cropped trial are numbered from 1 again, only the header has its start."""
    original = text.parse_number(about.get("origdatastartframe", ""))
    if not len(frames) or frames[0] != 1 or found.first_frame or not found.rate:
        return
    if original is None or not 0 < original < 1e9:
        return
    original_rate = text.parse_number(about.get("origdatarate", "")) or found.rate
    # Pose2Sim gives frame 1 the time of one interval, writes metres, and counts the video's frames from 0.
    is_pose2sim = timing.sample_at(times[0], found.rate) == 1 and found.units == "m"
    skipped = original - 1
    if is_pose2sim:
        skipped = original
    found.first_frame = max(timing.sample_at(skipped / original_rate, found.rate), 0)


def _start_of_rows_counted_from_one(found: Reading, frames: Floats, about: dict[str, str]) -> None:
    """Earlier Pose2Sim gives the video's frame 0 the number 1 and the time of one interval.

    With its first rows cut away, only the last tells: frames from 0 would end one short of their count.
    """
    if not len(frames) or found.first_frame != frames[0] or not found.first_frame:
        return
    original = text.parse_number(about.get("origdatastartframe", ""))
    count = text.parse_number(about.get("orignumframes", ""))
    if original == 0 and frames[-1] == count:
        found.first_frame -= 1
