"""Cuts alone, in and out of small files. Every index in them counts from 1, as MoCA's does."""

import io
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import cut_tables, index_array, text
from mocaviewer.io.cut_tables import Listing
from mocaviewer.io.origin import Origin, moved, start_shift
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.model import CutTier, Event, Floats, Recording
from mocaviewer.model.cuts import labelled_cuts

WRITTEN_SUFFIXES = (".csv", ".tsv", ".npy", ".json")
READ_SUFFIXES = (*WRITTEN_SUFFIXES, ".txt", ".mat", ".c3d")
_JSON_VERSION = 1
_ANY_LENGTH = 10**12


class _Listed(msgspec.Struct):
    index: list[float]
    labels: list[str] = []
    version: int = _JSON_VERSION
    recording: str | None = None
    rate: Annotated[float, msgspec.Meta(gt=0, lt=1e15)] | None = None
    first_frame: Annotated[int, msgspec.Meta(ge=1, lt=10**15)] | None = None
    samples: Annotated[int, msgspec.Meta(ge=1, lt=10**15)] | None = None


def write_cuts(rec: Recording, path: Path) -> None:
    """Write the cuts and labels; the format follows the suffix. A `.npy` has no room for labels."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        cut_tables.write_index_table(rec, path)
    elif suffix == ".tsv":
        cut_tables.write_bids_events(rec, path)
    elif suffix == ".npy":
        array = io.BytesIO()
        np.save(array, rec.cuts + 1)
        write_atomically(path, array.getvalue())
    elif suffix == ".json":
        content = {
            "version": _JSON_VERSION,
            "recording": rec.name,
            "rate": float(rec.rate),
            "first_frame": rec.first_frame + 1,
            "samples": rec.sample_count,
            "index": (rec.cuts + 1).tolist(),
            "labels": rec.labels,
        }
        write_atomically(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
    else:
        raise FileError(path, f"cannot hold cuts; use one of {', '.join(WRITTEN_SUFFIXES)}")


def read_cuts(path: Path, rec: Recording, note: Callable[[str], object] = warnings.warn) -> CutTier:
    """The cuts in a file, checked against the recording they are meant for.

    Cuts that were made at another rate or from another first frame go by their time, which `note` hears of.
    """
    suffix = path.suffix.lower()
    if suffix not in READ_SUFFIXES:
        raise FileError(path, f"is not a file of cuts; the formats are {', '.join(READ_SUFFIXES)}")
    readers = {".npy": _from_npy, ".json": _from_json, ".mat": _from_mat, ".c3d": _from_c3d}
    listed, labels, origin = readers.get(suffix, cut_tables.read_index)(path, rec)
    index = np.asarray(listed)
    if index.dtype.kind not in "fiu" or (index.size and index.size != max(index.shape, default=1)):
        raise FileError(path, "its index must be one row or one column of numbers")
    index = index.astype(np.float64).ravel()
    if not len(index):
        raise FileError(path, "holds no cuts")
    with np.errstate(all="ignore"):
        samples = np.round(moved(index - 1, origin, rec))
    in_place = np.array_equal(samples, np.round(index - 1), equal_nan=True)
    length = _ANY_LENGTH
    if in_place:
        length = rec.sample_count
    if faults := index_array.faults(index, length):
        raise FileError(path, f"its cuts do not fit {rec.name}: {'; '.join(faults)}")
    if len(labels) not in (0, len(index) - 1):
        raise FileError(path, f"has {len(labels)} labels for {len(index) - 1} instances")
    if in_place:
        return index_array.nearest_valid(index, labels, rec.sample_count)

    tier = _inside(samples, labels, origin, rec)
    made = _how_made(origin, rec)
    if not tier.cuts:
        raise FileError(path, f"its cuts were made {made}, and by their time none lies within {rec.name}")
    note(f"The cuts in {path.name} were made {made}, and were placed by their time.")
    if lost := len(index) - len(tier.cuts):
        note(f"Cuts left out because they lie outside the recording or on another's sample: {lost}.")
    return tier


def _inside(samples: Floats, labels: Sequence[str], origin: Origin, rec: Recording) -> CutTier:
    # The last sample at another rate can be rounded to just past the end.
    end = rec.sample_count
    if origin.rate and origin.rate != rec.rate:
        end += 1
    inside = (samples >= 0) & (samples < end)
    first = int(np.argmax(inside))
    return index_array.nearest_valid(samples[inside] + 1, labels[first:], rec.sample_count)


def _how_made(origin: Origin, rec: Recording) -> str:
    ways = []
    if origin.rate and origin.rate != rec.rate:
        ways.append(f"at {origin.rate:.6g} Hz")
    if origin.first_frame is not None and start_shift(origin, rec):
        ways.append(f"on a recording that starts at frame {origin.first_frame + 1}")
    return " ".join(ways)


def cuts_from_events(events: Iterable[Event]) -> CutTier:
    """A cut at each event, whose subject and label go to the instance that it starts."""
    starts: dict[int, str] = {}
    for event in sorted(events):
        starts.setdefault(event.sample, f"{event.subject} {event.label}".strip())
    return labelled_cuts(starts)


def _from_npy(path: Path, rec: Recording) -> Listing:
    try:
        array = np.lib.format.read_array(io.BytesIO(text.read_bytes(path, text.MAX_TABLE_BYTES)))
    except FileError:
        raise
    # numpy evaluates the header, so a damaged one raises nearly anything.
    except Exception as error:
        raise FileError(path, f"is not a NumPy array of numbers ({error})") from error
    return Listing(array)


def _from_json(path: Path, rec: Recording) -> Listing:
    try:
        content = msgspec.json.decode(text.read_text(path), type=_Listed | list[float], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(path, f'is neither a list of cuts nor an object with an "index" ({error})') from error
    if isinstance(content, list):
        return Listing(content)
    if content.version > _JSON_VERSION:
        raise FileError(path, "was written by a newer mocaviewer; update to read it")
    rate = content.rate
    if (content.recording, content.samples) == (rec.name, rec.sample_count):
        # The same samples, whose rate has been corrected since.
        rate = None
    elif rate is None and content.samples not in (None, rec.sample_count):
        made_on = f"a recording of {content.samples:,} samples, not {rec.sample_count:,}"
        raise FileError(path, f'was made on {made_on}, and needs its "rate" to be placed by time')
    first_frame = None
    if content.first_frame is not None:
        first_frame = content.first_frame - 1
    return Listing(content.index, content.labels, Origin(rate, first_frame, content.samples))


def _from_mat(path: Path, rec: Recording) -> Listing:
    from mocaviewer.io.mat import reader
    from mocaviewer.io.mat.variables import list_variables, read_variables

    listed = list_variables(path)
    if "index" not in listed:
        raise FileError(path, "has no variable `index`")
    variables = read_variables(path, reader.RESERVED, listed)
    markers = reader.marker_variables(listed)
    first_frame, samples = reader.stated_first_frame(variables), None
    if markers:
        samples = listed[markers[0]].shape[0]
        # With its markers, a file that is written here has a `first_frame` unless that is the first.
        if first_frame is None and "up_axis" in listed:
            first_frame = 0
    origin = Origin(reader.stated_rate(variables, markers, path), first_frame, samples)
    return Listing(variables["index"], reader.labels_in(variables, path), origin)


def _from_c3d(path: Path, rec: Recording) -> Listing:
    """The cuts that were exported into the file, or else all its events."""
    from mocaviewer.io.c3d import events
    from mocaviewer.io.c3d.frames import read_layout

    head, layout = read_layout(path)
    layout = layout._replace(rate=layout.rate or rec.rate)
    tier = events.exported_cuts(head, layout)
    if not tier.cuts:
        tier = cuts_from_events(events.events_inside(head, layout))
    return Listing(
        np.array(tier.cuts) + 1, tier.labels, Origin(layout.rate, layout.first_frame, layout.frames)
    )
