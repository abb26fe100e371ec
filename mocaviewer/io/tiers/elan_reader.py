"""Read ELAN's `.eaf`. Dependent tiers get times of their own, as ELAN draws them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import text
from mocaviewer.io.tiers import placing
from mocaviewer.io.tiers.placing import Imported, Options, Span
from mocaviewer.model import Recording
from mocaviewer.model.tiers import as_cuts

PROPERTY = "mocaviewer"
Times = dict[str, tuple[float, float]]


class Origin(msgspec.Struct):
    """What an exported file says of where it came from, as a property that ELAN keeps.

    `start` is the recording's seconds at ELAN's time 0. `tiers` gives, for each of ELAN's tiers,
    the name of the tier that it is part of and the kind of its items.
    """

    recording: str
    rate: float
    samples: int
    start: float
    tiers: dict[str, tuple[str, str]]
    version: int = 1


def parse(path: Path) -> tuple[Any, Origin | None]:
    from pympi.Elan import Eaf

    text.read_bytes(path, text.MAX_TABLE_BYTES)
    try:
        eaf = Eaf(str(path), suppress_version_warning=True)
        stated = dict(eaf.properties).get(PROPERTY)
        return eaf, msgspec.json.decode(stated, type=Origin) if stated else None
    # pympi raises a bare Exception for bad XML, and KeyError for whatever is missing.
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error.__context__ or error
        raise FileError(path, f"is not a whole ELAN file ({cause})") from error


def read_eaf(path: Path, rec: Recording, options: Options) -> Imported:
    eaf, origin = parse(path)
    if eaf.header.get("TIME_UNITS", "milliseconds") != "milliseconds":
        raise FileError(path, f"counts time in {eaf.header['TIME_UNITS']}; save it again in a recent ELAN")
    times, shared_out = _times(eaf)
    parts = origin.tiers if origin else {}
    spans, untimed = [], []
    for name, (aligned, referring, about, _) in eaf.tiers.items():
        whole, kind = parts.get(name, (name, ""))
        labels = {key: item[2] for key, item in aligned.items()} | {k: v[1] for k, v in referring.items()}
        for key, label in labels.items():
            if key not in times:
                untimed.append(key)
                continue
            start, stop = (time / 1000 for time in times[key])
            who = (about.get("PARTICIPANT", ""), f"{name} at {start:g} s", whole, about.get("ANNOTATOR", ""))
            spans.append(Span(start, None if kind == "event" else stop, label, *who))
    offset, pace, notes = _clock(eaf, origin, rec, options)
    imported = placing.place(spans, rec, offset, pace)
    cut_tiers = {whole for whole, kind in parts.values() if kind == "instance"}
    for k, tier in enumerate(imported.tiers):
        try:
            imported.tiers[k] = replace(as_cuts(tier), name=tier.name) if tier.name in cut_tiers else tier
        except InputError as error:
            notes.append(f"{error}.")
    if untimed:
        notes.append(f"Left out, having no time: {len(untimed):,} ({placing.listed(untimed)}).")
    if shared_out:
        notes.append(f"Annotations without times of their own share their parent's evenly: {shared_out:,}.")
    imported.notes += [*notes, *_left_behind(eaf)]
    return imported


def _clock(
    eaf: Any, origin: Origin | None, rec: Recording, options: Options
) -> tuple[float, float, list[str]]:
    """An annotation at t lies at t + TIME_ORIGIN in a linked video."""
    if options.offset is not None:
        return options.offset, 1, []
    links = {
        unquote(media.get("MEDIA_URL", "")): (text.parse_number(media.get("TIME_ORIGIN", "")) or 0) / 1000
        for media in eaf.media_descriptors
    }
    shown = [(camera, links[link]) for link in links if (camera := placing.camera_showing(rec, link))]
    if origin and (origin.recording == rec.name or not shown):
        return origin.start, 1, []
    if shown:
        camera, skipped = shown[0]
        return camera.offset + skipped * camera.pace, camera.pace, []
    names = placing.listed(link.rpartition("/")[2] for link in links)
    foreign = [f"Its media ({names}) are not among the videos of {rec.name}."] if links and rec.path else []
    return 0, 1, foreign + placing.clock_note(rec)


def _times(eaf: Any) -> tuple[Times, int]:
    """Milliseconds by annotation, and how many had to share out their parent's."""
    slots = {slot: time for slot, time in eaf.timeslots.items() if time is not None}
    stated, times, shared_out = set(slots), Times(), 0
    for _ in eaf.tiers:  # a tier may come before its parent
        known = len(times)
        for aligned, referring, *_ in eaf.tiers.values():
            _spread_slots({item[0]: item[1] for item in aligned.values()}, slots)
            for key, (start, stop, *_) in aligned.items():
                if key not in times and start in slots and stop in slots:
                    times[key] = slots[start], slots[stop]
                    shared_out += not stated.issuperset((start, stop))
            for parent, children in _children(referring):
                if parent in times and children[0] not in times:
                    start, stop = times[parent]
                    edges = (start + (stop - start) * k / len(children) for k in range(len(children) + 1))
                    times.update(zip(children, pairwise(edges), strict=True))
                    shared_out += len(children) * (len(children) > 1)
        if len(times) in (known, len(eaf.annotations)):
            break
    return times, shared_out


def _spread_slots(following: dict[str, str], slots: dict[str, float]) -> None:
    """Give the unaligned slots of a chain of annotations even times between its aligned ones."""
    for first in [slot for slot in following if slot in slots and following[slot] not in slots]:
        chain = [following[first]]
        while chain[-1] not in slots and chain[-1] in following and len(chain) <= len(following):
            chain.append(following[chain[-1]])
        if chain[-1] in slots:
            step = (slots[chain[-1]] - slots[first]) / len(chain)
            slots.update({slot: slots[first] + step * k for k, slot in enumerate(chain[:-1], 1)})


def _children(referring: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """Each parent with its referring annotations, in the order that their links to the previous one give."""
    families = defaultdict[str, dict[str | None, str]](dict)
    for key, (parent, _, previous, _) in referring.items():
        families[parent][previous] = key
    for parent, after in families.items():
        children: list[str] = []
        while child := after.pop(children[-1] if children else None, None):
            children.append(child)
        yield parent, [*children, *after.values()]


def _left_behind(eaf: Any) -> list[str]:
    lost = {
        "Now independent of their parent tiers": [n for n, t in eaf.tiers.items() if t[2].get("PARENT_REF")],
        "Empty tiers, left out": [name for name, tier in eaf.tiers.items() if not tier[0] and not tier[1]],
        "Controlled vocabularies, left out": list(eaf.controlled_vocabularies),
        "Lexicons, left out": list(eaf.lexicon_refs),
        "Linked files, left out": [
            f.get("LINK_URL", "").rpartition("/")[2] for f in eaf.linked_file_descriptors
        ],
    }
    return [f"{what}: {placing.listed(names)}." for what, names in lost.items() if names]
