"""What the analyses of a whole folder share: how its files are read, and how labels and markers are named."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from mocaviewer.io.dataset import Entry, action_of
from mocaviewer.io.loading import load
from mocaviewer.io.team import known_annotator
from mocaviewer.model import Recording

UNLABELLED = "unlabelled"

Read = Callable[[Path], Recording]
"""Gives the recording of a file. The window's includes unsaved edits."""


def file_reader(
    entries: Sequence[Entry], *, rate: float | None, units: str | None, up: str | None, annotator: str
) -> Read:
    """`load` with these options. An `annotator` who has saved work for none of `entries` is an error."""
    if annotator:
        annotator = known_annotator(annotator, [entry.path for entry in entries])
    return partial(load, rate=rate, units=units, up=up, annotator=annotator)


def default_label(path: Path, has_labels: bool) -> str:
    """What to call an instance without a label: if its recording has none at all, the file's action."""
    if has_labels:
        return UNLABELLED
    return action_of(path)


def without_subject(marker: str) -> str:
    """The name that other people's trials give the marker too: "PALM" for "Anna:PALM"."""
    return marker.rpartition(":")[2]
