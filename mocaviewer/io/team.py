"""Who has annotated a recording, and what each of them made."""

from collections.abc import Iterable
from pathlib import Path

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.loading import load
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.store.following import follow, is_of_file
from mocaviewer.io.store.revisions import data_of
from mocaviewer.io.store.sources import reading_of
from mocaviewer.io.tiers import clad
from mocaviewer.model import Annotation, Recording
from mocaviewer.model.names import readable

SHARED = "index"
"""Stands for the annotation that belongs to nobody, among annotators' names."""
_LONGEST_NAME = 60


def annotators(recording: Path) -> list[str]:
    """Everyone with saved work, or with a file in a CLAD dataset."""
    return sorted({*layout.annotators(recording), *clad.annotation_files(recording)})


def everyone(recordings: Iterable[Path]) -> list[str]:
    """Everyone with saved work for any of these recordings."""
    return sorted({name for recording in recordings for name in annotators(recording)})


def known_annotator(name: str, recordings: Iterable[Path]) -> str:
    """`name` as its saved work spells it, or "" for `SHARED`. An unknown name is an error."""
    known = everyone(recordings)
    if name in known:
        return name
    if name.casefold() == SHARED:
        return ""
    spelled = checked_name(name, known)
    if spelled in known:
        return spelled
    if not known:
        raise InputError(f'no work is saved here as "{name}", nor under any other name')
    raise InputError(f'no work is saved here as "{name}"; the annotators are {", ".join(known)}')


def checked_name(name: str, known: list[str]) -> str:
    """A name as it was spelled before, since on most systems "Ann" and "ann" would share one file."""
    name = " ".join(readable(name).split())
    if name.casefold() == SHARED or len(name) > _LONGEST_NAME:
        raise InputError(
            f'an annotator\'s name has at most {_LONGEST_NAME} characters, and is not "{SHARED}"'
        )
    return next((each for each in known if each.casefold() == name.casefold()), name)


def annotation_of(rec: Recording, name: str) -> Annotation:
    """What is saved for `rec` by an annotator, or as `SHARED`. Only the latter reads the markers again."""
    if rec.path is None:
        return Annotation()
    if name == SHARED:
        return load(rec.path, **reading_of(rec.setup)).annotation
    if layout.work_path(rec.path, name).exists():
        return annotation_in(layout.work_path(rec.path, name), rec)
    return clad.with_own_file(rec.with_annotation(Annotation()), name).annotation


def annotation_in(file: Path, rec: Recording) -> Annotation:
    """What an annotation file holds, on the samples of `rec`. Work on another take is an error."""
    stored = sidecar.read_work(file, rec.path or file)
    if stored is None:
        return Annotation()
    if rec.path is None:
        # A stand-in for a recording that is not at hand has no data to compare.
        return stored.annotation
    followed = follow(stored, data_of(rec))
    if followed is None:
        raise FileError(file, f"was made on another take than {rec.path.name} now holds")
    return followed.annotation


def stamp(recording: Path, name: str) -> tuple[tuple[int, int], ...]:
    """Changes whenever what `annotation_of` gives may have."""
    own = layout.work_path(recording)
    if name != SHARED:
        own = layout.work_path(recording, name)
    files = (own, recording, clad.annotation_files(recording).get(name, own))
    return tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in files if file.exists())


def saved_by(recording: Path, name: str) -> Annotation:
    """An annotator's work. The recording is opened only if it has changed since, or for a CLAD file."""
    stored = sidecar.read_work(layout.work_path(recording, name), recording)
    if stored and is_of_file(stored, recording):
        return stored.annotation
    return load(recording, annotator=name).annotation
