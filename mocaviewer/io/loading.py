"""Open a recording of any format, with the work saved for it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from mocaviewer.errors import FileError, InputError
from mocaviewer.io.cameras import with_found_cameras, with_videos
from mocaviewer.io.dataset import absolute
from mocaviewer.io.index_array import InvalidIndex
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.store.bounds import note_on_outside
from mocaviewer.io.store.following import Followed, follow
from mocaviewer.io.store.revisions import revision_of
from mocaviewer.io.store.sidecar import StoredWork, UnreadableWork
from mocaviewer.io.store.sources import (
    ReadOptions,
    Source,
    choices_beyond,
    is_written_by_saving,
    read_source,
    reading_of,
)
from mocaviewer.io.store.versions import Version, offered_version
from mocaviewer.io.tiers import clad
from mocaviewer.io.units import NeedsSettings
from mocaviewer.model import Annotation, CutTier, Recording, Revision, Setup
from mocaviewer.model.tiers import filled_tiers


@dataclass(frozen=True)
class Opened:
    """A recording, with whatever about its files a person has to decide.

    Attributes
    ----------
    invalid_index
        The `.mat`'s index cannot be used; `recording` has no cuts and the error has a repair.
    unreadable
        The annotation file could not be read; `recording` is without it.
    last_saved_index
        The index as the product last saved it, if the `.mat` has changed since.
    index_has_moved
        The `.mat` was cropped or extended without its index. `recording` has the cuts where they belong.
    change
        How the data has changed since it was annotated, in words. It is among the notes too.
    other_take
        That the saved work is of another take and was not applied, in words. It is among the notes too.
    lacks_work, offer
        Whether no annotation is saved for this take under its name; and if so, work on it that was saved
        in the same folder under another name, or has been replaced.
    """

    recording: Recording
    invalid_index: InvalidIndex | None = None
    unreadable: UnreadableWork | None = None
    last_saved_index: CutTier | None = None
    index_has_moved: bool = False
    change: str = ""
    other_take: str = ""
    lacks_work: bool = False
    offer: Version | None = None

    @property
    def other_index(self) -> str:
        """That the `.mat` has lost the index that was saved here, in words. It is among the notes too."""
        if self.last_saved_index is None or not self.last_saved_index.cuts or self.recording.index.cuts:
            return ""
        return "The file no longer has the index that was saved here; `mocaviewer versions` brings it back."


def load(
    path: Path | str,
    *,
    rate: float | None = None,
    units: str | None = None,
    up: str | None = None,
    videos: Sequence[Path | str] | Path | str | None = None,
    annotator: str = "",
) -> Recording:
    """Read a recording with its saved cuts, tiers and cameras. Nothing is written.

    Parameters
    ----------
    path
        A file of markers or channels, or a video.
    rate, units, up
        Samples per second, a unit of length such as "m" and a vertical axis such as "y" or "-y", where
        the file lacks or misstates them.
    videos
        Use these videos instead of the ones found or remembered.
    annotator
        Bring this person's annotation instead of the shared one.

    Returns
    -------
    Recording
        In millimetres with Z up, whatever the file's own unit and axes.
    """
    opened = open_recording(path, annotator=annotator, rate=rate, units=units, up=up)
    if problem := opened.unreadable or opened.invalid_index:
        raise problem
    if videos is None:
        return opened.recording
    return with_videos(opened.recording, videos)


def open_recording(
    path: Path | str, *, annotator: str = "", remembered: bool = True, **given: Unpack[ReadOptions]
) -> Opened:
    """Like `load`, but hands over the problems that the window can put right instead of raising.

    What is not `given` of the rate, unit and up axis is as `remembered`, or else as the file says.
    """
    source = absolute(path)
    if source.is_dir():
        raise FileError(path, "is a folder; name one recording")
    if not source.is_file():
        raise FileError(path, "no such file")
    rate = given.get("rate")
    if rate is not None and not 0 < rate < float("inf"):
        raise InputError(f"the rate must be a positive number, not {rate:g}")
    source = layout.as_spelled(source)
    # Taken first, so that a change during the reading counts as one after it.
    revision = revision_of(source, annotator)

    # The shared file comes first: a person has its setup wherever they chose none.
    stored: dict[str, StoredWork] = {}
    unreadable = None
    try:
        for name in dict.fromkeys(("", annotator)):
            if work := sidecar.read_work(layout.work_path(source, name), source):
                stored[name] = work
    except UnreadableWork as error:
        unreadable = error

    found, followed = _read_with_work(source, revision, stored, Setup(**given), remembered)
    opened = _with_own_work(found, stored.get(annotator), followed.get(annotator), annotator)
    rec = opened.recording
    if annotator and annotator not in stored:
        rec = clad.with_own_file(rec, annotator)
    own = followed.get(annotator)
    if not unreadable and not (own and filled_tiers(own.annotation)):
        opened = replace(opened, lacks_work=True, offer=offered_version(rec, [layout.own_folder(source)]))
    notes = [opened.change, opened.other_take, opened.other_index, note_on_outside(rec)]
    if opened.offer:
        notes.append(opened.offer.invitation)
    rec = replace(rec, notes=(*rec.notes, *filter(None, notes)))
    return replace(opened, recording=with_found_cameras(rec), unreadable=unreadable)


def _read_with_work(
    source: Path, revision: Revision, stored: dict[str, StoredWork], given: Setup, remembered: bool
) -> tuple[Source, dict[str, Followed]]:
    """The source with its setup, and the stored work that is of its take, by annotator.

    Reading may need the stored rate and unit, yet only the data tells whether these still apply.
    """

    def read(works: Iterable[StoredWork | Followed]) -> Source:
        setup = _merged([*(work.setup for work in works), given])
        if not remembered:
            setup = replace(setup, **reading_of(given))
        rec, invalid_index = read_source(source, setup)
        as_read = replace(revision, index=rec.index, source=rec)
        return Source(replace(rec, setup=setup, revision=as_read), invalid_index)

    def of_this_take(rec: Recording) -> dict[str, Followed]:
        placed = {name: follow(work, rec) for name, work in stored.items()}
        return {name: work for name, work in placed.items() if work}

    found = read(stored.values())
    followed = of_this_take(found.recording)
    shared = followed.get("")
    if shared and shared.alignment.turned and (shared.setup.units or shared.setup.up):
        # The file may have been exported again without the mistake that these corrected.
        uncorrected = replace(shared, setup=replace(shared.setup, units=None, up=None))
        with suppress(NeedsSettings):
            plain = read((followed | {"": uncorrected}).values())
            again = follow(stored[""], plain.recording)
            if again and not again.alignment.turned:
                found, followed = plain, followed | {"": uncorrected}

    setup = _merged([*(work.setup for work in followed.values()), given])
    in_use = reading_of(found.recording.setup)
    if remembered and reading_of(setup) != in_use:
        # Another take goes by its own file. If that does not say, it came out of the same export.
        with suppress(NeedsSettings):
            return read(followed.values()), followed
    return found._replace(recording=replace(found.recording, setup=replace(setup, **in_use))), followed


def _with_own_work(found: Source, stored: StoredWork | None, own: Followed | None, annotator: str) -> Opened:
    rec, invalid_index = found
    source = rec.path
    assert source
    if annotator:
        rec, invalid_index = rec.with_annotation(Annotation(CutTier(annotator=annotator))), None
    if stored is None:
        return Opened(rec, invalid_index)
    if own is None:
        file = f"{layout.FOLDER}/{layout.work_path(source, annotator).name}"
        note = (
            "The work saved under this name was made on another take, so none of it is applied. "
            f"It is kept in {file}, and after the next save in {layout.FOLDER}/{layout.REPLACED}. "
            "If it is the same take after all, `mocaviewer versions` applies it."
        )
        return Opened(rec, invalid_index, other_take=note)

    opened = Opened(rec.with_annotation(own.annotation), change=own.note)
    if not is_written_by_saving(source, annotator):
        return opened
    if not invalid_index and own.annotation.index.same_cuts_and_labels(rec.index):
        return opened
    if own.note and _is_left_over(found, stored.annotation.index):
        return replace(opened, index_has_moved=True)
    rec = opened.recording.with_tier(rec.index)
    return Opened(rec, invalid_index, last_saved_index=own.annotation.index, change=own.note)


def _is_left_over(found: Source, last_saved: CutTier) -> bool:
    """Whether a `.mat` whose data has changed has no index, or still the one saved for the data before."""
    rec, invalid_index = found
    if invalid_index:
        # The repair puts the cuts past the end on the last sample.
        return set(invalid_index.repair.cuts) <= {*last_saved.cuts, rec.sample_count - 1}
    return not rec.index.cuts or rec.index.same_cuts_and_labels(last_saved)


def _merged(setups: Iterable[Setup]) -> Setup:
    """Each later one counts wherever it makes a choice."""
    merged = Setup()
    for setup in setups:
        merged = replace(merged, **choices_beyond(setup, Setup()))
    return merged
