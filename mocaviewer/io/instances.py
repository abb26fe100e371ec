"""The MoCA dataset's own loaders: `loadDataset`, `loadAction` and `segmentAction`."""

import warnings
from collections.abc import Mapping
from pathlib import Path

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import moca, omissions
from mocaviewer.io.dataset import Entry, find_recordings, find_split
from mocaviewer.io.loading import load
from mocaviewer.io.store.outputs import replacing
from mocaviewer.model import Floats, Instance, Recording


def load_dataset(folder: Path | str, *, split: str | None = None) -> dict[str, Recording]:
    """Load every recording in a folder and below it.

    Parameters
    ----------
    folder
        The dataset.
    split
        Only the subfolder of this name, such as "training", "test" or "scenes".

    Returns
    -------
    dict of str to Recording
        By name. If a name occurs twice, all are given as paths below `folder`.
    """
    entries = find_split(folder, split)
    names = [entry.name for entry in entries]
    if len(set(names)) < len(names):
        names = [f"{entry.group}/{entry.path.name}".lstrip("/") for entry in entries]
    return {name: load(entry.path) for name, entry in zip(names, entries, strict=True)}


def load_action(
    folder: Path | str,
    action: str,
    *,
    split: str | None = None,
    marker: str | None = None,
    instance: int | None = None,
) -> Floats:
    """Load the positions of one action.

    Parameters
    ----------
    folder
        The dataset.
    action
        Named as its file (`dish`, `dish_test`) or in words.
    split
        The subfolder that decides between takes of the same action; by default "training". If it is
        given, a training take never stands in for a test take, nor the reverse.
    marker
        Only this marker.
    instance
        Only this instance, counted from 0; by default the whole take.

    Returns
    -------
    ndarray
        (samples, markers, 3), or (samples, 3) for one `marker`, in millimetres.
    """
    entries = find_recordings(folder)
    named = [entry for entry in entries if action.lower() in _spellings(entry)]
    if len(named) > 1:
        split = split or "training"
        in_folder = [entry for entry in named if entry.path.parent.name == split]
        named = in_folder or [entry for entry in named if split in _splits_of(entry)]
    elif named and split and _is_of_another_split(named[0], action, split):
        named = []
    if len(named) != 1:
        known = ", ".join(sorted({entry.action for entry in entries}))
        take = f"{split or ''} take".strip()
        raise FileError(folder, f'has no single {take} of "{action}"; its actions are {known}')
    rec = load(named[0].path)
    positions = rec.positions
    if marker is not None:
        positions = rec.marker(marker)
    if instance is None:
        return positions
    if not 0 <= instance < rec.index.instance_count:
        raise InputError(
            f"{rec.name} has {rec.index.instance_count} instances, counted from 0, not {instance}"
        )
    return positions[rec.instances[instance].rows]


def _spellings(entry: Entry) -> tuple[str, ...]:
    return entry.name.lower(), entry.action, moca.in_words(entry.action).lower()


def _splits_of(entry: Entry) -> set[str]:
    """By its folder, or by a name such as `dish_test`."""
    splits = {entry.path.parent.name, entry.group}
    if take := moca.take_of(entry.name):
        splits.add(take.split)
    return splits


def _is_of_another_split(entry: Entry, action: str, split: str) -> bool:
    """Whether a training take would pass for a test take, or the reverse. A file's name says which it is."""
    if action.lower() == entry.name.lower() and moca.take_of(entry.name):
        return False
    splits = _splits_of(entry)
    return split not in splits and bool(splits & {"training", "test"})


def segment_action(rec: Recording, path: Path | str | None = None) -> list[Floats]:
    """Split a recording into its instances, without those that are left out.

    Parameters
    ----------
    rec
        A recording with at least two cuts.
    path
        Also write them to this `.mat`: a struct of markers per instance, named `<name>_01`, `<name>_02`
        and so on, and `labels` if there are any.

    Returns
    -------
    list of ndarray
        (samples, markers, 3) each, in millimetres. Neighbours share their boundary sample.
    """
    kept = rec.index.kept_instances
    if path is not None:
        write_instances(rec, {k + 1: instance for k, instance in kept.items()}, Path(path))
        for note in omissions.left_out(rec, ["events", "channels"]):
            warnings.warn(note, stacklevel=2)
    return [rec.positions[instance.rows] for instance in kept.values()]


def write_instances(rec: Recording, instances: Mapping[int, Instance], path: Path) -> None:
    """`instances` are given by their number from 1."""
    from mocaviewer.io.mat.variables import cell
    from mocaviewer.io.mat.writer import variable_names, write_variables

    if not instances:
        raise FileError(rec.path or path, "has no instances to write; it needs at least two cuts")
    markers = variable_names(rec.marker_names)
    # Shortened here, or MATLAB's limit on names would cut off the number.
    stem = variable_names([rec.name])[0][:56]
    variables: dict[str, object] = {}
    for number, instance in instances.items():
        tracks = rec.positions[instance.rows].swapaxes(0, 1)
        variables[f"{stem}_{number:02}"] = dict(zip(markers, tracks, strict=True))
    labels = [instance.label for instance in instances.values()]
    if any(labels):
        variables["labels"] = cell(labels)
    with replacing(path) as draft:
        write_variables(draft, variables)
