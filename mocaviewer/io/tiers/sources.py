"""Gather the annotations that are to be compared, from whatever a person names."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import cut_files, dataset, moca, team, text
from mocaviewer.io.cut_tables import ORIGIN_COLUMNS, origin_in
from mocaviewer.io.formats import looks_like_recording
from mocaviewer.io.loading import load
from mocaviewer.io.origin import Origin
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.tiers import boris_project, elan_reader
from mocaviewer.io.tiers.files import READ_SUFFIXES, NoTiers, parts_in, read_tiers
from mocaviewer.io.tiers.placing import NeedsChoice
from mocaviewer.model import Annotation, Recording
from mocaviewer.model.tiers import as_intervals, filled_tiers
from mocaviewer.video.suffixes import VIDEO_SUFFIXES
from mocaviewer.wording import first_few

_FILE_SUFFIXES = {*READ_SUFFIXES, *cut_files.WRITTEN_SUFFIXES}
# The length of a stand-in for a recording that is not at hand; it takes no memory.
_ENDLESS = 10**10


class Rater(NamedTuple):
    """Where an annotation came from, which tells whose work it is.

    Attributes
    ----------
    person
        The annotator whose own saved work it is, or "".
    shared
        Whether it is a recording's shared annotation, which anyone may have published.
    stamp
        The times and sizes of a recording's files, which a copy of them keeps.
    """

    person: str = ""
    shared: bool = False
    stamp: Hashable = None


@dataclass
class Gathered:
    """Everyone's annotation of one recording, and where it came from, by name."""

    name: str
    rate: float
    sample_count: int
    annotations: dict[str, Annotation]
    raters: dict[str, Rater]
    notes: list[str] = field(default_factory=list)


class _Heading(msgspec.Struct):
    """What a JSON file says of itself and of its recording. `first_frame` counts from 1."""

    format: str = ""
    rate: float | None = None
    samples: int | None = None
    first_frame: int = 1


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES or looks_like_recording(path)


def rater_of(rec: Recording) -> Rater:
    """Whose work a loaded recording holds. A name that has nothing, saved or not, is an error."""
    if rec.path is None or rec.revision is None:
        return Rater()
    person = rec.revision.annotator
    if not person:
        return Rater(shared=True, stamp=team.stamp(rec.path, team.SHARED))
    if not filled_tiers(rec.annotation):
        team.known_annotator(person, [rec.path])
    return Rater(person)


def from_annotators(path: Path, names: Sequence[str], **reading: Any) -> Gathered:
    """One recording as these people annotated it; by default everyone who has a name."""
    known = team.annotators(path)
    present = [name for name in names or known if name in (*known, team.SHARED)]
    if len(present) < 2:
        raise InputError(_too_few(path, [name for name in present if name != team.SHARED]))
    people = [name for name in present if name != team.SHARED]
    rec = load(path, annotator=people[0], **reading)
    annotations = {name: team.annotation_of(rec, name) for name in present}
    raters = {team.SHARED: Rater(shared=True)} | {name: Rater(name) for name in people}
    return Gathered(rec.name, rec.rate, rec.sample_count, annotations, raters)


def _too_few(path: Path, people: list[str]) -> str:
    if not people:
        return f"{path.stem} has fewer than two annotations to compare"
    advice = f"name {people[0]} and {team.SHARED} to compare with a shared annotation by someone else"
    return f"only {people[0]} has annotated {path.stem}; {advice}"


def from_files(
    files: dict[str, Path],
    recording: Path | None = None,
    unit: str | None = None,
    parts: dict[str, str] | None = None,
    **reading: Any,
) -> Gathered:
    """Recordings or files of cuts and tiers, by the name to call each.

    `parts` gives the observation to take for a name, and `reading` are options of `load`.
    """
    for path in files.values():
        if not path.is_file():
            raise FileError(path, "no such file, folder or annotator")
    loaded = {name: _load(path, reading) for name, path in files.items()}
    recordings = {name: rec for name, rec in loaded.items() if rec is not None}
    notes: list[str] = []
    if recording:
        rec = load(recording, **reading)
    elif recordings:
        rec = next(iter(recordings.values()))
    else:
        rec = _stand_in(list(files.values()), reading.get("rate"), notes)
    annotations, raters = {}, {}
    for name, path in files.items():
        if name in recordings:
            _refuse_another(recordings[name], rec, path)
            annotations[name], raters[name] = recordings[name].annotation, rater_of(recordings[name])
        else:
            annotations[name] = _read(path, rec, unit, (parts or {}).get(name), notes)
            raters[name] = Rater()
    sample_count = rec.sample_count
    if sample_count == _ENDLESS:
        tiers = (tier for annotation in annotations.values() for tier in annotation.tiers)
        sample_count = max((item.stop for tier in tiers for item in as_intervals(tier)), default=0) + 1
    name = rec.name
    if rec.path is None:
        name = next(iter(files.values())).stem
    return Gathered(name, rec.rate, sample_count, annotations, raters, notes)


def parts_of_one_file(path: Path, names: Sequence[str], **options: Any) -> Gathered:
    """As users of ELAN and BORIS work: a tier or an observation per annotator, in one file."""
    if set(names) <= set(parts_in(path)) or path.suffix.lower() == boris_project.SUFFIX:
        return from_files(dict.fromkeys(names, path), parts={name: name for name in names}, **options)
    whole = from_files({"": path}, **options)
    tiers = {tier.name: tier for tier in filled_tiers(whole.annotations[""])}
    for name in names:
        if name not in tiers:
            raise FileError(
                path, f'has no tier "{name}", and there is no such file; it has {first_few(list(tiers))}'
            )
    annotations = {name: Annotation().with_tier(tiers[name]) for name in names}
    return replace(whole, annotations=annotations, raters=dict.fromkeys(names, Rater()))


def paired_files(folders: dict[str, Path]) -> Iterator[dict[str, Path]]:
    """The files of the same name in each folder, whatever their suffix."""
    found = {who: _listing(folder) for who, folder in folders.items()}
    distinct = all(len({file.stem for file in files}) == len(files) for files in found.values())

    def name_of(file: Path, who: str) -> str:
        if distinct:
            return file.stem
        return file.relative_to(dataset.absolute(folders[who])).as_posix()

    listed = {who: {name_of(file, who): file for file in files} for who, files in found.items()}
    for name in dict.fromkeys(name for files in listed.values() for name in files):
        yield {who: files[name] for who, files in listed.items() if name in files}


def _listing(folder: Path) -> list[Path]:
    folder = dataset.absolute(folder)
    try:
        files = [entry.path for entry in dataset.find_recordings(folder)]
    except FileError:
        files = sorted(
            f for f in folder.rglob("*") if f.suffix.lower() in _FILE_SUFFIXES and f.name[0] != "."
        )
    if not files:
        raise FileError(folder, "holds no recordings or annotation files")
    return files


def _load(path: Path, reading: dict[str, Any]) -> Recording | None:
    """A recording; or, for one of the product's own annotation files, its recording with that work."""
    path = dataset.absolute(path)
    if path.parent.name != layout.FOLDER:
        if is_recording(path):
            return load(path, **reading)
        return None
    for name in (path.stem, path.stem.rpartition("@")[0]):
        owner = path.parent.parent / name
        if not owner.is_file():
            continue
        for annotator in ("", *team.annotators(owner)):
            if layout.work_path(owner, annotator) == path:
                rec = load(owner, annotator=annotator, **reading)
                team.annotation_in(path, rec)  # refuses work on another take
                return rec
    return None


def _refuse_another(other: Recording, rec: Recording, path: Path) -> None:
    if (other.sample_count, other.rate) != (rec.sample_count, rec.rate):
        sizes = (f"{each.sample_count} samples at {each.rate:g} Hz" for each in (other, rec))
        raise FileError(path, f"is another recording than {rec.name}: {', not '.join(sizes)}")


def _heading(path: Path) -> _Heading:
    try:
        return msgspec.json.decode(text.read_text(path), type=_Heading)
    except (msgspec.DecodeError, RecursionError):
        return _Heading()


def _origin(path: Path) -> Origin:
    """What a file of cuts or tiers says of its recording."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        heading = _heading(path)
        return Origin(heading.rate, heading.first_frame - 1, heading.samples)
    if suffix == ".eaf":
        _, provenance = elan_reader.parse(path)
        if provenance:
            return provenance.origin
    if suffix in (".csv", ".tsv", ".txt"):
        return _origin_of_table(path)
    return Origin()


def _origin_of_table(path: Path) -> Origin:
    rows = text.read_rows(path)
    if found := text.find_header(rows, *([key] for key in ORIGIN_COLUMNS)):
        return origin_in(*found, path)
    # A table that gives its times both ways tells the rate, most exactly in its last row.
    found = text.find_header(rows, ["start_s"], ["start_sample"])
    if found is None:
        return Origin()
    columns, below = found

    def start_of(row: text.Row) -> list[float]:
        return [text.parse_number(row.cell(columns[key])) or 0 for key in ("start_s", "start_sample")]

    seconds, sample = max(map(start_of, below), default=(0, 0))
    if seconds <= 0 or sample <= 1:
        return Origin()
    return Origin(round((sample - 1) / seconds, 3))


def _stand_in(files: list[Path], rate: float | None, notes: list[str]) -> Recording:
    """A recording without markers, as fine and as long as the files say, to put them all on."""
    origins = [each for each in map(_origin, files) if each.rate and rate in (None, each.rate)]
    stated = max(origins, key=lambda each: (each.rate, each.samples or 0), default=Origin())
    rate = rate or stated.rate
    if rate is None and all(path.suffix.lower() in (".eaf", boris_project.SUFFIX) for path in files):
        rate = 1000.0  # Both count milliseconds.
    elif rate is None:
        rate = moca.RATE
        notes.append(
            f"The files state no rate, so {rate:g} Hz was assumed; --rate or --recording would give it."
        )
    if stated.samples is not None and not 0 < stated.samples <= _ENDLESS:
        raise InputError(f"a recording cannot have {stated.samples} samples")
    return Recording(
        np.empty((stated.samples or _ENDLESS, 0, 3)), (), rate, first_frame=stated.first_frame or 0
    )


def _read(path: Path, rec: Recording, unit: str | None, part: str | None, notes: list[str]) -> Annotation:
    if path.suffix.lower() == ".json" and _heading(path).format == sidecar.FORMAT:
        return team.annotation_in(path, rec)
    try:
        imported = read_tiers(path, rec, unit=unit, part=part)
    except NoTiers:
        return Annotation(cut_files.read_cuts(path, rec, notes.append))
    except NeedsChoice as error:
        if error.option != "unit":
            advice = f"name the ones to compare after it, from {first_few(error.choices)}"
            raise FileError(path, f"{error.question}; {advice}") from error
        imported = read_tiers(path, rec, unit="samples", part=part)
        imported.notes.append(
            "Its times were read as samples, as in any file of cuts; --unit says otherwise."
        )
    notes += (f"{path.name}: {note}" for note in imported.notes)
    return reduce(Annotation.with_tier, imported.tiers, Annotation())
