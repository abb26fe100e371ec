"""Write a recording as C3D, with its events and cuts.

A C3D source is copied. Any other source becomes a new file of floating-point frames.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.c3d import events
from mocaviewer.io.c3d.building import Draft, new_file
from mocaviewer.io.c3d.copying import copy_of
from mocaviewer.io.c3d.encoding import MAX_ENTRIES, TooLarge, encode
from mocaviewer.io.c3d.event_writing import check_count, distinct_events
from mocaviewer.io.c3d.frames import decode_points, frame_blocks, read_layout
from mocaviewer.io.c3d.head import BLOCK, INTEGER, padded
from mocaviewer.io.c3d.reader import marker_columns
from mocaviewer.io.readers.reading import distinct
from mocaviewer.io.store.drafts import replacing
from mocaviewer.io.units import MILLIMETRES, to_millimetres, to_z_up
from mocaviewer.model import Recording, Setup

_WAY_OUT = "export the cuts as .csv or .tsv, or the recording as .mat, instead"
_MANY_EVENTS = (
    "The events after the first 255 are in EVENT:TIMES2, LABELS2 and so on. Mokka reads those, but some "
    "programs do not; for them, export shorter ranges."
)
_NOT_A_COPY = (
    "The markers or channels are no longer those of the C3D source, so a new file was made. It lacks the "
    "source's residuals and its maker's parameters."
)


def write_c3d(rec: Recording, path: Path, note: Callable[[str], object] = warnings.warn) -> Setup:
    """Write atomically, after reading the draft back. Returns the setup that reads the new file right.

    The file holds all of `rec.events`. `note` hears if a C3D source could not be copied.
    """
    if not rec.marker_names and not rec.channels:
        raise FileError(path, "a C3D file needs markers; export the cuts as .csv or .tsv instead")
    source = rec.path or rec.made_from
    if source and source.suffix.lower() != ".c3d":
        source = None
    try:
        check_count(len(distinct_events(rec)), len(rec.index.cuts))
        copy = None
        if source:
            copy = copy_of(rec, source)
        content = copy or new_file(rec)
        head = encode(content.head, content.frames_block)
    except TooLarge as error:
        raise FileError(path, f"{error}; {_WAY_OUT}") from error

    with replacing(path) as draft:
        with draft.open("wb") as file:
            file.write(head)
            file.writelines(content.frames)
            file.write(bytes(-file.tell() % BLOCK))
        try:
            difference = _difference(rec, draft, content)
        except FileError as error:
            raise FileError(path, f"was not written: as C3D it {error.cause}") from error
        if difference:
            raise FileError(path, f"was not written: C3D would change its {difference}; {_WAY_OUT}")
    if source and not copy:
        note(_NOT_A_COPY)
    if (content.head.count("EVENT:USED") or 0) > MAX_ENTRIES:
        note(_MANY_EVENTS)
    setup = replace(rec.setup, rate=None, units=None)
    # Only +Z is believed of a C3D file whatever it shows.
    if content.up == "z":
        return replace(setup, up=None)
    return setup


def _difference(rec: Recording, draft: Path, content: Draft) -> str:
    """What did not survive, or "". C3D pads text with spaces, so those at its ends do not count."""
    head, layout = read_layout(draft)
    columns, labels = marker_columns(head, layout), padded(head.texts("POINT:LABELS"), layout.points, "")
    if distinct(labels[k] for k in columns) != [name.strip() for name in rec.marker_names]:
        return "marker names"
    if not np.isclose(layout.rate, rec.rate, rtol=1e-6):
        return "rate"
    if (layout.frames, layout.first_frame) != (rec.sample_count, rec.first_frame):
        return "frames"

    cuts = events.exported_cuts(head, layout)
    stripped = tuple(label.strip() for label in rec.index.instance_labels)
    if not cuts.same_cuts_and_labels(replace(rec.index, labels=stripped)):
        return "cuts or labels"
    inside = {(event.sample, event.label) for event in events.events_inside(head, layout)}
    if inside != {(event.sample, event.label.strip()) for event in rec.events}:
        return "events"

    step = 0.0
    if layout.kind == INTEGER:
        step = layout.scale * MILLIMETRES[content.unit]
    for rows, block in frame_blocks(draft, layout):
        points = decode_points(block, head, layout).take(columns, axis=1)
        back, meant = to_z_up(to_millimetres(points, content.unit), content.up), rec.positions[rows]
        same = np.isclose(back, meant, rtol=1e-6, atol=1e-3 + step)
        # A gap may be stored in any of the ways that a copied source has.
        same[np.isnan(meant).any(axis=2)] = True
        if not same.all():
            return "positions"
    return ""
