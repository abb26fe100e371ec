"""Which instances can be learnt from or scored, and the class of each."""

import re
from collections.abc import Iterable, Sequence

from mocaviewer.io.dataset import action_of
from mocaviewer.model import Instance, Recording


def classed_instances(
    recordings: Sequence[Recording], known: Iterable[str] = (), *, needs_markers: bool = True
) -> tuple[list[Recording], list[list[Instance]]]:
    """The recordings that have classes, and their instances labelled with them.

    An instance's class is its own label or, where none has one, the recording's action.
    If no recording has cuts, each is one instance; otherwise one without cuts is not annotated yet.
    Classes that differ only in letter case take the first spelling, looking in `known` first.
    """
    spellings = {name.casefold(): name for name in known}
    nothing_is_cut = not any(rec.instances for rec in recordings)
    kept_recordings, kept_instances = [], []
    for rec in recordings:
        if needs_markers and not rec.marker_names:
            continue
        instances = list(rec.index.kept_instances.values())
        if nothing_is_cut:
            instances = [Instance(0, rec.sample_count - 1, "")]
        names = [single_action(rec)] * len(instances)
        if rec.labels:
            names = [instance.label.strip() for instance in instances]

        classed = []
        for instance, name in zip(instances, names, strict=True):
            if name:
                spelling = spellings.setdefault(name.casefold(), name)
                classed.append(instance._replace(label=spelling))
        if classed:
            kept_recordings.append(rec)
            kept_instances.append(classed)
    return kept_recordings, kept_instances


def single_action(rec: Recording) -> str:
    """The action that the file is named after, or "" for a scene, which holds many."""
    if not rec.path:
        return ""
    action = action_of(rec.path)
    if re.fullmatch(r"scene\d*", action):
        return ""
    return action
