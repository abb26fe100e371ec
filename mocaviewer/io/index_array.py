"""MoCA's `index` array, which counts from 1, as a tier of cuts."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.model import CutTier, Floats, Recording
from mocaviewer.model.cuts import labelled_cuts


class InvalidIndex(FileError):
    """An `index` that cannot be used. Carries the recording without it, and the nearest valid one."""

    def __init__(self, path: Path, faults: list[str], recording: Recording, repair: CutTier) -> None:
        super().__init__(path, f"its index is invalid ({'; '.join(faults)}); the window can repair it")
        self.faults, self.recording, self.repair = faults, recording, repair

    def __reduce__(self) -> tuple[type[FileError], tuple[Path, str]]:
        return FileError, (self.path, self.cause)


def faults(index: Floats, sample_count: int) -> list[str]:
    """Each way in which `index` is not a list of increasing samples, with an example."""
    known = index[np.isfinite(index)]
    values, counts = np.unique(known, return_counts=True)
    examples = {
        "is not a number": index[~np.isfinite(index)],
        "is below 1, the first sample": known[known < 1],
        f"is past {sample_count}, the last sample": known[known > sample_count],
        "is not a whole number": known[known != np.round(known)],
        "is repeated": values[counts > 1],
        "is out of order": known[1:][np.diff(known) < 0],
    }
    return [f"{wrong[0]:.10g} {fault}" for fault, wrong in examples.items() if len(wrong)]


def nearest_valid(index: Floats, labels: Sequence[str], sample_count: int) -> CutTier:
    """Round, clamp, sort and drop repeats. A label stays with the cut that starts its instance."""
    samples = np.clip(np.round(index), 1, sample_count) - 1
    starts = {}
    for sample, label in zip_longest(samples, labels[: len(samples)], fillvalue=""):
        if not np.isnan(sample):
            starts[int(sample)] = label
    return labelled_cuts(starts)
