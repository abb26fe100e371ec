"""Work whose recording has been renamed, moved or deleted, and giving it to the recording it was made on."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from mocaviewer.io.store import autosave, drafts, kept, layout, locks, sidecar, tracks
from mocaviewer.io.store.following import Followed, follow
from mocaviewer.io.store.long_paths import with_room_for_copies
from mocaviewer.io.store.sidecar import StoredWork, UnreadableWork
from mocaviewer.model import Recording
from mocaviewer.model.revision import file_signature

# A folder of thousands of takes, each in a folder of its own, is not looked through on opening one.
_MOST_NEIGHBOURS = 200


@dataclass(frozen=True)
class Orphan:
    """An annotation file, or an autosave, whose `recording` is no longer there."""

    path: Path
    recording: Path
    annotator: str

    @property
    def is_unsaved(self) -> bool:
        return self.path.parent.name == layout.AUTOSAVE

    def read(self) -> StoredWork | None:
        """None if it is damaged or gone."""
        with suppress(UnreadableWork):
            return _read_once(self.path, self.recording, file_signature(self.path))
        return None

    def on(self, data: Recording, *, thorough: bool) -> Followed | None:
        """Its work on `data`, if that is the take it was made on."""
        stored = self.read()
        if stored is None or data.path is None:
            return None
        if stored.fingerprint is None:
            # Version 1 does not know its data. A name that has only moved, or a `.mat`'s index, tells.
            index = stored.annotation.index
            has_its_index = len(index.cuts) > 2 and index.same_cuts_and_labels(data.index)
            if not has_its_index and self.recording.name != data.path.name:
                return None
        return follow(relocated(stored, self.recording, data.path), data, thorough=thorough)


def orphans_in(folders: Iterable[Path]) -> list[Orphan]:
    """The orphans in these `mocaviewer-annotations` folders."""
    found = []
    for folder in folders:
        owners = [owner for spellings in layout.owners_in(folder).values() for owner in spellings]
        files = {
            layout.work_path(folder.parent / name, who): (name, who) for name, who in _gone(owners, folder)
        }
        for file in (folder / layout.AUTOSAVE).glob("*#*.json"):
            owner = autosave.owner_of(file)
            if _gone([owner], folder) and not locks.is_held(autosave.lock_path(file)):
                files[file] = owner
        found += [Orphan(file, folder.parent / name, who) for file, (name, who) in sorted(files.items())]
    return found


def folders_under(root: Path) -> list[Path]:
    """Every `mocaviewer-annotations` folder in a dataset."""
    found = []
    for folder, subfolders, _ in os.walk(root):
        if layout.FOLDER in subfolders:
            found.append(Path(folder, layout.FOLDER))
        subfolders[:] = sorted(name for name in subfolders if name != layout.FOLDER and name[0] != ".")
    return found


def folders_near(recording: Path) -> list[Path]:
    """Its own `mocaviewer-annotations` folder, and those one step up, down and sideways."""
    places = [recording.parent, recording.parent.parent]
    for above in tuple(places):
        with suppress(OSError), os.scandir(above) as listing:
            subfolders = (Path(entry.path) for entry in listing if entry.is_dir())
            places += islice(subfolders, _MOST_NEIGHBOURS)
    candidates = (place / layout.FOLDER for place in dict.fromkeys(places))
    return [folder for folder in candidates if os.path.isdir(folder)]  # noqa: PTH112  (never raises)


def adopt(gone: Path, data: Recording) -> None:
    """Move all that was stored for the recording `gone` over to `data`. The caller holds its lock.

    Work that is already saved on this take under the new name stays, and the orphan joins its history.
    """
    target = data.path
    assert target
    for orphan in orphans_in([layout.own_folder(gone)]):
        if orphan.recording == gone and (stored := orphan.read()):
            _adopt_work(orphan, relocated(stored, gone, target), data)

    old = layout.own_folder(gone)
    for file in (old / layout.HANDED_IN).glob("*.json"):
        name, annotator = layout.owner_of(file.stem)
        if name == gone.name:
            _move(file, target, layout.work_path(target, annotator).name, layout.HANDED_IN)
    _move(kept.original_path(gone), target, target.name, layout.ORIGINALS)
    for file in kept.history_folder(gone).glob("*.json"):
        tracks.copy_tracks_named_in(file, gone, target)
        _move(file, target, file.name.replace(gone.name, target.name, 1), layout.HISTORY, target.name)
    with suppress(OSError):
        kept.history_folder(gone).rmdir()


def relocated(stored: StoredWork, gone: Path, target: Path) -> StoredWork:
    """With each video where it is now: left behind, moved along, or renamed along."""

    def find(file: str) -> str:
        old = Path(file)
        candidates = [old]
        with suppress(ValueError):
            moved = Path(os.path.normpath(target.parent / os.path.relpath(old, gone.parent)))
            candidates.append(moved)
        candidates += [each.with_name(each.name.replace(gone.stem, target.stem, 1)) for each in candidates]
        if old == gone:
            candidates = [target]
        return str(next(filter(Path.exists, candidates), old))

    return replace(stored, setup=sidecar.with_paths(stored.setup, find))


def _adopt_work(orphan: Orphan, stored: StoredWork, data: Recording) -> None:
    target = data.path
    assert target
    path = layout.work_path(target, orphan.annotator)
    if orphan.is_unsaved:
        sitting = orphan.path.name.rpartition("#")[2]
        path = layout.make_own_folder(target, layout.AUTOSAVE) / f"{path.stem}#{sitting}"
    elif present := sidecar.read_work(path, target):
        followed = follow(present, data)
        if followed and followed.annotation != data.annotation:
            kept.keep_in_history(orphan.path, target, orphan.annotator)
            drafts.delete(orphan.path)
            return
        kept.keep_replaced(path, target)
    sidecar.write_work(path, stored, target)
    drafts.delete(orphan.path)
    with suppress(OSError):
        autosave.lock_path(orphan.path).unlink()


def _move(file: Path, recording: Path, name: str, *subfolders: str) -> None:
    if file.is_file():
        place = layout.make_own_folder(with_room_for_copies(recording), *subfolders) / name
        if not place.exists():
            drafts.move(file, place)


def _gone(owners: list[tuple[str, str]], folder: Path) -> list[tuple[str, str]]:
    """Those whose recording is not beside `folder`. It is asked for too, in case its spelling differs."""
    listed = layout.names_in(folder.parent)
    return [(name, who) for name, who in owners if name not in listed and not (folder.parent / name).exists()]


@lru_cache(maxsize=256)
def _read_once(path: Path, recording: Path, signature: tuple[int, ...]) -> StoredWork | None:
    return sidecar.read_work(path, recording)
