"""Skeleton definitions, recognised from marker names.

A definition is a TOML file with a `name`, a `lead` marker and `bones`, each a chain of two or more
markers. "A|B" stands for whichever of the two a recording has. Markers that fit no definition are
joined by what their names say of the body.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import anatomy, text
from mocaviewer.io.anatomical_bones import Bone, bridges, distinct_bones
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.locations import RESOURCES, user_folder
from mocaviewer.model import Floats, Skeleton
from mocaviewer.model.arrays import thinned

_VERSION = 1
_BY_ANATOMY = "Anatomical names"
_SAMPLES_LOOKED_AT = 50
_ENOUGH_SHARE, _ENOUGH_BONES = 0.6, 8
_SIDE = re.compile(r"^(l)eft|^(r)ight|(l)eft$|(r)ight$")


class _Definition(msgspec.Struct):
    name: str
    bones: list[list[str]]
    lead: str = ""
    version: int = _VERSION


def recognise(marker_names: Sequence[str], positions: Floats | None = None) -> Skeleton:
    """The bones of each subject, in the recording's own names.

    They are those of the best-fitting definition, completed by anatomy where only part of it is there.
    With the (samples, markers, 3) `positions`, anatomy joins near markers and skips those never seen.
    """
    own = _own()
    subjects = anatomy.subjects(marker_names)
    # A definition drawn across several subjects keeps their prefixes.
    if len(subjects) > 1:
        across = _best(own, {name: name for name in marker_names}, only_whole=True)
        if across:
            return across
    if positions is None:
        positions = np.zeros((1, len(marker_names), 3))
    tracks = thinned(positions, _SAMPLES_LOOKED_AT).swapaxes(0, 1)
    fits = []
    for markers in subjects.values():
        fit, is_whole = _fit_subject(tuple(markers.items()), own)
        if not is_whole:
            fit = _completed(fit, markers, marker_names, tracks)
        if fit.bones:
            fits.append(fit)
    return Skeleton(
        " + ".join(dict.fromkeys(fit.name for fit in fits)),
        tuple(bone for fit in fits for bone in fit.bones),
        next((fit.lead for fit in fits if fit.lead), ""),
    )


def save_definition(skeleton: Skeleton) -> Path:
    """Keep a skeleton for all recordings with these markers. It replaces the user's one of that name."""
    name = skeleton.name.strip()
    if not name or not skeleton.bones:
        raise InputError("a skeleton needs a name and at least one bone")
    markers = {marker for bone in skeleton.bones for marker in bone}
    # Drawn on one subject, it should fit anybody who wears the same markers.
    one_subject = len({marker.rpartition(":")[0] for marker in markers}) == 1

    def bare(marker: str) -> str:
        if one_subject:
            return marker.rpartition(":")[2]
        return marker

    bones = [[bare(a), bare(b)] for a, b in skeleton.bones]
    content = {"version": _VERSION, "name": name, "lead": bare(skeleton.lead), "bones": bones}
    path = _path_for(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path.parent, f"cannot be created: {error.strerror}") from error
    write_atomically(path, msgspec.toml.encode(content))
    return path


def _path_for(name: str) -> Path:
    """The file that holds this name already, or else a new one."""
    folder = user_folder("config") / "skeletons"
    if same := [file for file, skeleton in _read_folder(folder).items() if skeleton.name == name]:
        return same[0]
    # The number also keeps clear of names that Windows reserves, such as "aux".
    paths = (folder / f"{text.column_key(name)[:40]}-{k}.toml" for k in range(1, 2**31))
    return next(path for path in paths if not path.exists())


def _own() -> tuple[Skeleton, ...]:
    return tuple(_read_folder(user_folder("config") / "skeletons").values())


@cache
def built_in() -> list[Skeleton]:
    return list(_read_folder(RESOURCES / "skeletons").values())


def _read_folder(folder: Path) -> dict[Path, Skeleton]:
    """A damaged or newer file is passed over."""
    found = {}
    for file in sorted(folder.glob("[!.]*.toml")):
        try:
            stored = msgspec.toml.decode(text.read_text(file), type=_Definition)
        except (FileError, msgspec.DecodeError):
            continue
        if stored.version <= _VERSION:
            bones = tuple(bone for chain in stored.bones for bone in pairwise(chain))
            found[file] = Skeleton(stored.name, bones, stored.lead)
    return found


@lru_cache(maxsize=32)
def _fit_subject(pairs: tuple[tuple[str, str], ...], own: tuple[Skeleton, ...]) -> tuple[Skeleton, bool]:
    """The best definition for one subject's (marker, full name) pairs, and whether all of it is there."""
    markers = dict(pairs)
    if exact := _best(own, markers, only_whole=True):
        return exact, True
    # Motive and Qualisys join the subject to the marker with an underscore.
    unprefixed = {marker.partition("_")[2]: name for marker, name in markers.items() if "_" in marker}
    every = [*own, *built_in()]
    fit = _best(every, markers) or _best(every, unprefixed) or Skeleton(_BY_ANATOMY)
    return fit, any(fit.name == each.name and len(fit.bones) == len(each.bones) for each in every)


def _completed(fit: Skeleton, markers: dict[str, str], names: Sequence[str], tracks: Floats) -> Skeleton:
    """`tracks` is (markers, samples, 3), in the order of `names`."""
    marks = {markers[marker]: mark for marker, mark in anatomy.landmarks(markers).items()}
    if not anatomy.shows_a_limb(marks):
        return fit
    unseen = {names[k] for k in np.flatnonzero(np.isnan(tracks).all(axis=(1, 2))).tolist()}
    row = {name: k for k, name in enumerate(names)}

    def lengths(bones: Sequence[Bone]) -> Floats:
        """Each one's mean, or infinity if its ends are never seen together."""
        spans = tracks[[row[a] for a, _ in bones]] - tracks[[row[b] for _, b in bones]]
        at_each_sample = np.sqrt(np.einsum("bsk,bsk->bs", spans, spans))
        known = np.isfinite(at_each_sample)
        counts = known.sum(axis=1)
        return np.where(counts, at_each_sample.sum(axis=1, where=known) / counts.clip(1), np.inf)

    drawn = [bone for bone in fit.bones if unseen.isdisjoint(bone)]
    seen = {name: mark for name, mark in marks.items() if name not in unseen}
    return replace(fit, bones=(*fit.bones, *bridges(drawn, seen, lengths)))


def _best(
    candidates: Sequence[Skeleton], markers: dict[str, str], *, only_whole: bool = False
) -> Skeleton | None:
    """The definition that joins most markers, of those with a good share of their bones present."""
    by_key = {_key(marker): name for marker, name in reversed(markers.items())}

    def find(marker: str) -> str:
        keys = (_key(spelling) for spelling in marker.split("|"))
        return markers.get(marker) or next((by_key[key] for key in keys if key in by_key), "")

    best, best_score = None, (0, 0.0)
    for definition in candidates:
        named = {marker: find(marker) for marker in {end for bone in definition.bones for end in bone}}
        present = [(named[a], named[b]) for a, b in definition.bones if named[a] and named[b]]
        share = len(present) / max(len(definition.bones), 1)
        score = (len({end for bone in present for end in bone}), share)
        fits = share == 1
        if not only_whole:
            fits = share >= _ENOUGH_SHARE or len(present) >= _ENOUGH_BONES
        if fits and score > best_score:
            bones = distinct_bones((a, b) for a, b in present if a != b)
            best, best_score = Skeleton(definition.name, tuple(bones), find(definition.lead)), score
    return best


@lru_cache(maxsize=8192)
def _key(marker: str) -> str:
    """The same for "left_wrist", "L.Wrist" and "WristLeft"."""
    letters = text.column_key(marker).replace("_", "")
    side = _SIDE.search(letters)
    if side is None:
        return letters or marker
    initial = "".join(side.groups(""))
    return initial + _SIDE.sub("", letters, count=1)
