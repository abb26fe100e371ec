"""Write ELAN's `.eaf`, with the videos linked and lined up."""

import os
import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path, PurePath
from typing import Any

import msgspec

from mocaviewer.io import project
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.io.tiers.clocks import Clock
from mocaviewer.io.tiers.elan_reader import PROPERTY, Provenance
from mocaviewer.io.tiers.exported import exported_tiers, lone_cut_notes, mark_notes
from mocaviewer.model import Camera, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.names import readable
from mocaviewer.model.tiers import as_intervals, kind_of, stack_rows

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The types that ELAN tells apart. It takes any other video as "video/*".
_MEDIA_TYPES = {".mp4": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg", ".mpeg": "video/mpeg"}
_VOCABULARY = "labels"
_UNDETERMINED = "und"


def write_eaf(rec: Recording, path: Path) -> list[str]:
    """Times are those of the first video, which ELAN plays by. Returns what the format could not hold."""
    from pympi.Elan import Eaf, to_string

    tiers = exported_tiers(rec)
    clock = _clock(tiers, rec)
    provenance = Provenance(
        rec.name,
        float(rec.rate),
        rec.sample_count,
        start=clock.offset,
        tiers={},
        pace=clock.pace,
        first_frame=int(rec.first_frame),
    )
    eaf = Eaf(author=next((tier.annotator for tier in tiers if tier.annotator), ""))
    if tiers:
        eaf.remove_tier("default")
    for tier in tiers:
        _add_tier(eaf, tier, provenance, clock)
    _add_vocabulary(eaf, rec)
    _sort_slots(eaf)
    for camera in rec.cameras:
        _link(eaf, camera, clock, path)
    eaf.header.update(MEDIA_FILE="", TIME_UNITS="milliseconds")
    eaf.adocument["DATE"] = datetime.now().astimezone().isoformat(timespec="seconds")
    eaf.properties = [
        ("lastUsedAnnotationId", eaf.maxaid),
        (PROPERTY, msgspec.json.encode(provenance).decode()),
    ]
    content, replaced = _NOT_IN_XML.subn(" ", readable(to_string(eaf)))
    write_atomically(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{content}'.encode())
    notes = _clock_notes(rec, clock) + lone_cut_notes(tiers) + mark_notes(tiers)
    if replaced:
        notes.append("Control characters in labels became spaces.")
    return notes


def _clock(tiers: list[Tier], rec: Recording) -> Clock:
    """ELAN can skip the start of a video but not wait for it, so its time starts with the last video."""
    if not rec.cameras:
        return Clock()
    starts = (item.start / rec.rate for tier in tiers for item in as_intervals(tier))
    earliest = min(starts, default=rec.duration)
    start = max([0, *(camera.offset for camera in rec.cameras if camera.offset <= earliest)])
    return Clock(float(start), float(rec.cameras[0].pace))


def _clock_notes(rec: Recording, clock: Clock) -> list[str]:
    notes = []
    if clock.offset > 0:
        notes.append(f"ELAN's time 0 is {clock.offset:g} s into the recording, to line up with the video.")
    for camera in rec.cameras:
        name = Path(camera.path).name
        if camera.offset - clock.offset > 0.001:
            notes.append(f"The annotation starts before {name}, whose offset is therefore negative.")
        drift = abs(clock.file_seconds(rec.duration) * (clock.pace / camera.pace - 1))
        if drift >= 0.001:
            notes.append(
                f"{name} drifts from the first video, which ELAN follows, by {drift:.3f} s at the end."
            )
    if rec.rate * clock.pace > 1000:
        notes.append("ELAN counts milliseconds, which are longer than this recording's samples.")
    return notes


def _link(eaf: Any, camera: Camera, clock: Clock, path: Path) -> None:
    video = Path(camera.path).absolute()
    kind = _MEDIA_TYPES.get(video.suffix.lower(), "video/*")
    skipped = round((clock.offset - camera.offset) / camera.pace * 1000)
    eaf.add_linked_file(media_url(video), _relative_url(video, path), kind, skipped or None)


def media_url(video: PurePath) -> str:
    """A link as ELAN writes it. ELAN decodes no percent escapes, so there are none."""
    posix = video.as_posix()
    if posix.startswith("//"):
        return f"file:{posix}"  # A network share.
    return f"file:///{posix.lstrip('/')}"


def _relative_url(video: Path, path: Path) -> str | None:
    try:
        link = Path(os.path.relpath(video, path.absolute().parent)).as_posix()
    except ValueError:  # It is on another drive.
        return None
    if link.startswith("../"):
        return link
    return f"./{link}"


def _add_tier(eaf: Any, tier: Tier, provenance: Provenance, clock: Clock) -> None:
    """An ELAN tier has one participant, no overlaps and no instants, so ours may become several."""
    kind = kind_of(tier)
    by_subject = defaultdict[str, list[tuple[int, int, str]]](list)
    if kind not in eaf.linguistic_types:
        eaf.add_linguistic_type(kind)
    for item in as_intervals(tier):
        ends = (item.start, item.stop)
        if kind == "event":
            ends = (item.start, item.start + 1)
        start, stop = (round(clock.file_seconds(end / provenance.rate) * 1000) for end in ends)
        by_subject[item.subject].append((start, max(stop, start + 1), item.label))
    for subject, spans in by_subject.items():
        spans.sort()
        name = tier.name
        if subject and len(by_subject) > 1:
            name += f" ({subject})"
        names: dict[int, str] = {}
        for span, row in zip(spans, stack_rows(span[:2] for span in spans), strict=True):
            if row not in names:
                names[row] = _unused_name(eaf, name)
                eaf.add_tier(names[row], kind, part=subject or None, ann=tier.annotator or None)
                provenance.tiers[names[row]] = tier.name, kind
            eaf.add_annotation(names[row], *span)


def _unused_name(eaf: Any, name: str) -> str:
    candidate, number = name, 1
    while candidate in eaf.tiers:
        number += 1
        candidate = f"{name} #{number}"
    return candidate


def _add_vocabulary(eaf: Any, rec: Recording) -> None:
    """The dataset's labels become a controlled vocabulary, which ELAN then offers on every tier."""
    if rec.path is None:
        return
    file = project.find(project.VOCABULARY, rec.path.parent)
    if file is None:
        return
    labels = list(project.read_vocabulary(file))
    if not labels:
        return
    eaf.add_language(_UNDETERMINED, None, "undetermined (und)")
    eaf.add_controlled_vocabulary(_VOCABULARY)
    for number, label in enumerate(labels):
        eaf.add_cv_entry(_VOCABULARY, f"cveid{number}", [(label, _UNDETERMINED, None)])
    for kind in {attributes["LINGUISTIC_TYPE_REF"] for _, _, attributes, _ in eaf.tiers.values()}:
        eaf.linguistic_types[kind]["CONTROLLED_VOCABULARY_REF"] = _VOCABULARY


def _sort_slots(eaf: Any) -> None:
    """ELAN takes the order of the slots, which pympi writes by their numbers, for their order in time."""
    by_time = sorted(eaf.timeslots, key=eaf.timeslots.get)
    renamed = {slot: f"ts{k}" for k, slot in enumerate(by_time, 1)}
    eaf.timeslots = {renamed[slot]: eaf.timeslots[slot] for slot in by_time}
    for aligned, *_ in eaf.tiers.values():
        aligned.update({key: (renamed[a], renamed[b], *rest) for key, (a, b, *rest) in aligned.items()})
