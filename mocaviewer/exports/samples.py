"""Tidy tables with a row for each marker and sample, or for each value of a signal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from mocaviewer.analysis.cleanup import filled_samples
from mocaviewer.exports.source import Source, without_shared_cuts
from mocaviewer.io import omissions, text
from mocaviewer.io.store.outputs import replacing
from mocaviewer.model import Instance, Signal
from mocaviewer.model.arrays import runs
from mocaviewer.progress import Progress
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal

_COLUMNS = ("recording", "instance", "label", "marker", "sample", "seconds", "x", "y", "z", "filled")
_SIGNAL_COLUMNS = ("folder", "recording", "instance", "label", "signal", "unit", "sample", "seconds", "value")

Stretch = tuple[int | None, Instance]
"""An instance's number from 1, or None outside all instances; and its samples and label."""


def write_instance_samples(source: Source, path: Path, progress: Progress) -> None:
    """Each instance whole, so that a cut's sample is in both of its instances."""
    _write(source, path, list(source.instances.items()), {}, progress)


def write_all_samples(source: Source, path: Path, progress: Progress) -> None:
    """Every sample, cut or not. The table has the recording's folder too, since many may be joined."""
    source.notes += omissions.removed_markers(source.given)
    source.notes += omissions.left_out(source.rec, ["events", "channels"])
    _write(source, path, _all_stretches(source), {"folder": source.folder}, progress)


def write_channels(source: Source, path: Path, progress: Progress) -> None:
    """Every channel, or the chosen signals, each at its own rate and a component at a time."""
    rec = source.rec
    entries = [SignalEntry.of(channel) for channel in rec.channels]
    if source.options.signals:
        entries = [find_signal(rec, name) for name in _chosen_names(source)]
    parts = [part for entry in entries for part in components_of(entry)]
    stretches = _all_stretches(source)
    words = [source.folder, rec.name, *(span.label for _, span in stretches)]
    words += [part.name + part.unit for part in parts]
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(_header(_SIGNAL_COLUMNS, words))
        for done, part in enumerate(parts):
            progress(done / len(parts))
            file.writelines(_signal_lines(source, stretches, part.load()))


def _chosen_names(source: Source) -> Iterator[str]:
    """Those that would share a row of the plots are written like any others."""
    for row in source.options.signals:
        if isinstance(row, str):
            yield row
        else:
            yield from row


def _signal_lines(source: Source, stretches: list[Stretch], signal: Signal) -> Iterator[bytes]:
    """A value belongs to the last sample of the markers that does not come after it."""
    rec = source.rec
    values = signal.values.ravel()
    seconds = np.arange(len(values)) / signal.rate
    samples = np.floor(seconds * rec.rate + 1e-6).astype(np.int64)
    for number, span in stretches:
        rows = slice(*np.searchsorted(samples, [span.start, span.stop + 1]))
        if rows.start < rows.stop:
            columns = (samples[rows] + 1).tolist(), seconds[rows].round(6).tolist(), values[rows].tolist()
            yield _csv_rows((source.folder, rec.name, number, span.label, signal.name, signal.unit), columns)


def _all_stretches(source: Source) -> list[Stretch]:
    """The instances, and what lies between them, in order."""
    instances = list(source.instances.values())
    stretches: list[Stretch] = list(zip(source.instances, without_shared_cuts(instances), strict=True))
    outside = np.zeros(source.rec.sample_count, dtype=bool)
    outside[source.first : source.last + 1] = True
    for instance in instances:
        outside[instance.rows] = False
    stretches += [(None, Instance(start, stop - 1, "")) for start, stop in runs(outside).tolist()]
    return sorted(stretches, key=lambda stretch: stretch[1].start)


def _write(
    source: Source, path: Path, stretches: list[Stretch], before: dict[str, str], progress: Progress
) -> None:
    """`before` holds further columns, which come first and have one value throughout."""
    rec = source.rec
    words = [*before.values(), rec.name, *rec.marker_names, *(span.label for _, span in stretches)]
    count = len(stretches) * len(rec.marker_names)
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(_header((*before, *_COLUMNS), words))
        for done, lines in enumerate(_lines(source, stretches, tuple(before.values()))):
            progress(done / count)
            file.write(lines)


def _lines(source: Source, stretches: list[Stretch], before: tuple[str, ...]) -> Iterator[bytes]:
    """The rows of one marker in one stretch at a time."""
    rec = source.rec
    filled = filled_samples(source.raw, rec).view(np.uint8)
    for number, span in stretches:
        samples = np.arange(span.start, span.stop + 1)
        times = (samples + 1).tolist(), (samples / rec.rate).round(6).tolist()
        for column, marker in enumerate(rec.marker_names):
            track = rec.positions[span.rows, column].T.astype(np.float64).round(6).tolist()
            columns = *times, *track, filled[span.rows, column].tolist()
            yield _csv_rows((*before, rec.name, number, span.label, marker), columns)


def _header(columns: Sequence[str], words: Sequence[str]) -> bytes:
    """Excel reads accents among the table's `words` only after a byte-order mark."""
    line = text.csv_lines([columns])
    if "".join(words).isascii():
        return line.encode()
    return line.encode("utf-8-sig")


def _csv_rows(words: Sequence[str | int | None], columns: Sequence[Sequence[float]]) -> bytes:
    """Rows that all start with `words`. msgspec prints numbers ten times as fast as `csv`."""
    lead = text.csv_lines([words]).removesuffix("\r\n").encode() + b","
    # As JSON the rows are "[[1,2],[3,null]]", so only the brackets and the nulls have to go.
    numbers = msgspec.json.encode(list(zip(*columns, strict=True)))[2:-2].replace(b"null", b"")
    return lead + numbers.replace(b"],[", b"\r\n" + lead) + b"\r\n"
