"""Exports of numbers: copies, instances, frame numbers and gaps."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from mocaviewer.analysis.cleanup import find_gaps
from mocaviewer.exports.samples import write_instance_samples
from mocaviewer.exports.source import NothingToExport, Output, Planner, Source
from mocaviewer.io import cut_files, omissions, text
from mocaviewer.io.cropping import crop
from mocaviewer.io.instances import write_instances
from mocaviewer.io.store import copies
from mocaviewer.io.store.outputs import replacing
from mocaviewer.progress import Progress
from mocaviewer.signals.nao import nao_signals


def one_file(write: Callable[[Source, Path, Progress], object]) -> Planner:
    """The planner of a kind that makes one file for each recording."""
    return lambda source, target: [Output(target, partial(write, source))]


def write_copy(source: Source, path: Path, progress: Progress) -> None:
    if source.suffix in copies.RECORDING_SUFFIXES:
        source.notes += omissions.removed_markers(source.given)
    if not source.rec.index.cuts and source.suffix in cut_files.WRITTEN_SUFFIXES:
        source.notes.append("has no cuts, so its list is empty")
    rec = source.rec
    if source.last - source.first + 1 < rec.sample_count:
        rec = crop(rec, source.first, source.last)
    copies.save_copy(rec, path, note=source.notes.append)


def write_all_tiers(source: Source, path: Path, progress: Progress) -> None:
    from mocaviewer.io.tiers.files import write_tiers

    source.notes += write_tiers(source.raw, path)


def write_gap_list(source: Source, path: Path, progress: Progress) -> None:
    find_gaps(source.raw).table().save(path)


def write_instance_markers(source: Source, path: Path, progress: Progress) -> None:
    source.notes += omissions.removed_markers(source.given)
    source.notes += omissions.left_out(source.rec, ["events", "channels"])
    if source.suffix == ".mat":
        write_instances(source.rec, source.instances, path)
    elif source.suffix == ".npz":
        _write_arrays(source, path)
    else:
        write_instance_samples(source, path, progress)


def write_frame_numbers(source: Source, path: Path, progress: Progress) -> None:
    """A row per cut. A cell is empty where the video does not cover the cut."""
    labels = {span.stop: "" for span in source.instances.values()}
    labels |= {span.start: span.label for span in source.instances.values()}
    rows = []
    for cut, label in sorted(labels.items()):
        numbers = [_frame_number(source, camera, cut) for camera in source.cameras]
        rows.append((cut + 1, round(cut / source.rec.rate, 6), label, *numbers))
    videos = [f"{name}_frame" for name in source.cameras.values()]
    text.write_csv(path, ("index", "seconds", "label", *videos), rows)


def _frame_number(source: Source, camera: int, sample: int) -> int | None:
    frame = source.timemap.frame_at(camera, sample)
    if frame is None:
        return None
    return frame + 1


def _write_arrays(source: Source, path: Path) -> None:
    rec = source.rec
    spans = source.instances
    arrays = {f"instance_{k:02}": rec.positions[span.rows] for k, span in spans.items()}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(
            file,
            allow_pickle=False,
            marker_names=np.array(rec.marker_names),
            rate=rec.rate,
            labels=np.array([span.label for span in spans.values()]),
            start=np.array([span.start + 1 for span in spans.values()]),
            stop=np.array([span.stop + 1 for span in spans.values()]),
            **arrays,
        )


def write_nao_angles(source: Source, path: Path, progress: Progress) -> None:
    signals = [entry.load() for entry in nao_signals(source.rec)]
    if not signals:
        raise NothingToExport(source.path, "has no Kinect body to work out NAO's angles from")
    rows = []
    for sample in range(source.first, source.last + 1):
        angles = [round(float(signal.values[sample]), 3) for signal in signals]
        rows.append([sample + 1, round(sample / source.rec.rate, 6), *angles])
    text.write_csv(path, ["sample", "seconds", *(signal.name for signal in signals)], rows)
