"""Stretches of recordings in the one shape that every method learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Instance, Ints, Recording
from mocaviewer.model.arrays import bridge_gaps

_BATCH = 200


@dataclass(frozen=True, eq=False)
class Clips:
    """Stretches of recordings that are laid end to end, without gaps, in `positions`.

    Attributes
    ----------
    spans : (clips, 2)
        First and last row of each clip.
    runs : (clips, 2)
        First and last row of the unbroken series of clips of one label that each belongs to. A span
        that reaches beyond them holds the pose at their end.
    rates, labels, sources : (clips,)
        `sources` says which of the recordings given each came from.
    """

    positions: Floats
    spans: Ints
    runs: Ints
    rates: Floats
    labels: np.ndarray
    sources: Ints

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, chosen: np.ndarray | slice) -> Self:
        return replace(
            self,
            spans=self.spans[chosen],
            runs=self.runs[chosen],
            rates=self.rates[chosen],
            labels=self.labels[chosen],
            sources=self.sources[chosen],
        )

    @property
    def seconds(self) -> Floats:
        return np.maximum(self.spans[:, 1] - self.spans[:, 0], 1) / self.rates

    def batches(self) -> list[slice]:
        """A few clips at a time, which keeps the arrays made from them small."""
        return [slice(first, first + _BATCH) for first in range(0, len(self), _BATCH)]

    def samples(self, clip: int) -> Floats:
        return self.positions[self.spans[clip, 0] : self.spans[clip, 1] + 1]

    def extents(self) -> Floats:
        """How far each clip's liveliest marker strays from its mean, as a root mean square."""
        return np.sqrt([self.samples(k).var(axis=0).sum(axis=1).max() for k in range(len(self))])

    def resampled(self, frames: int) -> Floats:
        """(clips, frames, markers, 3) positions at equal steps from each clip's start to its end."""
        first, last = self.runs[:, :1], self.runs[:, 1:]
        places = np.linspace(self.spans[:, 0], self.spans[:, 1], frames, axis=1).clip(first, last)
        rows = places.astype(np.intp)
        before = self.positions[rows]
        after = self.positions[np.minimum(rows + 1, last)]
        shares = (places - rows).astype(np.float32)
        return before + (after - before) * shares[..., None, None]


def seen_markers(rec: Recording) -> list[str]:
    seen = np.isfinite(rec.positions[:, :, 0]).any(axis=0)
    return [rec.marker_names[k] for k in np.flatnonzero(seen)]


def missing_markers(rec: Recording, markers: Sequence[str]) -> list[str]:
    seen = {name.casefold() for name in seen_markers(rec)}
    return [name for name in markers if name.casefold() not in seen]


def marker_positions(rec: Recording, markers: Sequence[str]) -> Floats:
    """(samples, markers, 3) positions of these markers in this order, with gaps bridged."""
    missing = missing_markers(rec, markers)
    if missing:
        raise InputError(f"{rec.path or rec.name} lacks markers that were learnt: {', '.join(missing)}")
    columns = [rec.marker_column(name) for name in markers]
    return bridge_gaps(rec.positions[:, columns]).astype(np.float32)


def clips_of(
    recordings: Sequence[Recording], instances: Sequence[Sequence[Instance]], markers: Sequence[str]
) -> Clips:
    """Gather `instances`, one list per recording, with these markers in this order."""
    streams = [marker_positions(rec, markers) for rec in recordings]
    return clips_in(streams, [rec.rate for rec in recordings], instances)


def clips_in(
    streams: Sequence[Floats], rates: Sequence[float], instances: Sequence[Sequence[Instance]]
) -> Clips:
    """Gather `instances`, one list for each stream of per-sample values."""
    spans, runs = [], []
    offset = 0
    for stream, own in zip(streams, instances, strict=True):
        spans += [(offset + each.start, offset + each.stop) for each in own]
        for run in runs_of(own):
            runs += [(offset + run[0].start, offset + run[-1].stop)] * len(run)
        offset += len(stream)
    sources = np.repeat(np.arange(len(streams)), [len(own) for own in instances])
    return Clips(
        np.concatenate(streams),
        np.array(spans, dtype=np.intp).reshape(-1, 2),
        np.array(runs, dtype=np.intp).reshape(-1, 2),
        np.array(rates)[sources],
        np.array([each.label for own in instances for each in own], dtype=str),
        sources,
    )


def clips_at(stream: Floats, rate: float, spans: Ints) -> Clips:
    """Unlabelled clips of one stream, from the first to the last row of each of the (clips, 2) `spans`."""
    whole = clips_in([stream], [rate], [[Instance(0, len(stream) - 1, "")]])
    return replace(whole[np.zeros(len(spans), dtype=np.intp)], spans=spans)


def runs_of(instances: Sequence[Instance]) -> list[list[Instance]]:
    """The unbroken series of instances of one label."""
    runs: list[list[Instance]] = []
    previous = None
    for each in instances:
        if previous is None or previous.stop != each.start or previous.label != each.label:
            runs.append([])
        runs[-1].append(each)
        previous = each
    return runs
