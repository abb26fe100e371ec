"""Read ELAN's `.eaf`. Dependent tiers get times of their own, as ELAN draws them.

The XML is read directly, since pympi refuses files that ELAN opens, such as those with decimal times.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import msgspec

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.origin import Origin
from mocaviewer.io.tiers import clocks, placing
from mocaviewer.io.tiers.clocks import Clock
from mocaviewer.io.tiers.placing import Imported, Options, Span, counted_note
from mocaviewer.model import Recording
from mocaviewer.wording import first_few

PROPERTY = "mocaviewer"
_ALIGNED, _REFERRING = "ANNOTATION/ALIGNABLE_ANNOTATION", "ANNOTATION/REF_ANNOTATION"

Times = dict[str, tuple[float, float]]
"""Start and stop in milliseconds, by annotation."""


class Provenance(msgspec.Struct):
    """What an exported file says of where it came from, as a property that ELAN keeps.

    Attributes
    ----------
    start, pace
        ELAN's time t is the recording's `start + t * pace` seconds.
    tiers
        For each of ELAN's tiers, the name of the tier that it is part of and the kind of its items.
    first_frame
        The capture's number, from 0, of the recording's first sample, if the file says.
    """

    recording: str
    rate: float
    samples: int
    start: float
    tiers: dict[str, tuple[str, str]]
    version: int = 1
    pace: float = 1.0
    first_frame: int | None = None

    @property
    def origin(self) -> Origin:
        return Origin(self.rate, self.first_frame, self.samples)


def parse(path: Path) -> tuple[Element, Provenance | None]:
    """The document, and its provenance if it was exported from here."""
    try:
        document = fromstring(text.read_bytes(path, text.MAX_TABLE_BYTES))
        stated = document.findtext(f"HEADER/PROPERTY[@NAME='{PROPERTY}']")
        provenance = None
        if stated:
            provenance = msgspec.json.decode(stated, type=Provenance)
    except (ParseError, ValueError, LookupError, msgspec.DecodeError) as error:
        raise FileError(path, f"is not a whole ELAN file ({error})") from error
    if document.find("TIME_ORDER") is None:
        raise FileError(path, "is not a whole ELAN file (it lacks TIME_ORDER)")
    if provenance and not (provenance.rate > 0 and provenance.pace > 0):
        raise FileError(path, "is not a whole ELAN file (its rate is not positive)")
    return document, provenance


def read_eaf(path: Path, rec: Recording, options: Options) -> Imported:
    document, provenance = parse(path)
    for header in document.iterfind("HEADER[@TIME_UNITS]"):
        if header.get("TIME_UNITS") != "milliseconds":
            raise FileError(path, f"counts time in {header.get('TIME_UNITS')}; save it in a recent ELAN")
    parts = {}
    if provenance:
        parts = provenance.tiers
    times, shared_out = _times(document, _slots(document, path))
    spans, untimed = _spans(document, times, parts)
    imported = placing.place(spans, rec, _clock(document, provenance, rec, options))
    imported.turn_into_cuts({whole for whole, kind in parts.values() if kind == "instance"})
    imported.notes += counted_note("Left out, having no time", untimed)
    if shared_out:
        note = f"Annotations without times of their own share their parent's evenly: {shared_out:,}."
        imported.notes.append(note)
    imported.notes += _left_behind(document)
    return imported


def _spans(
    document: Element, times: Times, parts: dict[str, tuple[str, str]]
) -> tuple[list[Span], list[str]]:
    """The annotations that have a time, and the ids of those that have none."""
    spans, untimed = [], []
    for tier in document.iterfind("TIER"):
        name = tier.get("TIER_ID") or placing.DEFAULT_TIER
        whole, kind = parts.get(name, (name, ""))
        subject, annotator = tier.get("PARTICIPANT", ""), tier.get("ANNOTATOR", "")
        for annotation in tier.iterfind("ANNOTATION/*"):
            key = annotation.get("ANNOTATION_ID", "")
            if key not in times:
                untimed.append(key)
                continue
            start, stop = (time / 1000 for time in times[key])
            label = annotation.findtext("ANNOTATION_VALUE", "")
            span = Span(start, stop, label, subject, f"{name} at {start:g} s", whole, annotator)
            if kind == "event":
                span = span._replace(stop=None)
            spans.append(span)
    return spans, untimed


def _clock(document: Element, provenance: Provenance | None, rec: Recording, options: Options) -> Clock:
    """An annotation at t lies at t + TIME_ORIGIN in a linked video."""
    if options.offset is not None:
        return Clock(options.offset)
    links = []
    for media in document.iterfind("HEADER/MEDIA_DESCRIPTOR"):
        skipped = text.parse_number(media.get("TIME_ORIGIN", "")) or 0
        links.append((media.get("MEDIA_URL") or media.get("RELATIVE_MEDIA_URL", ""), skipped / 1000))
    by_video = clocks.linked_clock(rec, links)
    if provenance and (by_video is None or _is_from(provenance, rec)):
        return _stated_clock(provenance, rec)
    if by_video:
        return by_video
    if not links:
        return clocks.sample_clock(rec)
    # What was skipped of a video means nothing to a recording that has none.
    clock = Clock()
    if rec.cameras:
        _, first_skipped = links[0]
        clock = clocks.unnamed_video_clock(rec, first_skipped)
    if rec.path is None:
        return clock
    names = first_few([link.rpartition("/")[2] for link, _ in links])
    return clock._replace(
        notes=(f"Its media ({names}) are not among the videos of {rec.name}.", *clock.notes)
    )


def _is_from(provenance: Provenance, rec: Recording) -> bool:
    """Whether the file's own account of its clock fits `rec`. If so, it outlasts a change of the sync."""
    if provenance.recording != rec.name:
        return False
    return provenance.first_frame is not None or provenance.samples == rec.sample_count


def _stated_clock(provenance: Provenance, rec: Recording) -> Clock:
    crop = clocks.crop_clock(rec, provenance.origin)
    return Clock(provenance.start + crop.offset, provenance.pace, crop.notes)


def _slots(document: Element, path: Path) -> dict[str, float]:
    """Milliseconds by time slot, for those that are aligned."""
    slots = {}
    for slot in document.iterfind("TIME_ORDER/TIME_SLOT"):
        name, value = slot.get("TIME_SLOT_ID", ""), slot.get("TIME_VALUE")
        if not value:
            continue
        time = text.parse_number(value)
        if time is None:
            raise FileError(path, f'the time of its slot {name} is "{value[:40]}", which is not a number')
        slots[name] = time
    return slots


def _times(document: Element, slots: dict[str, float]) -> tuple[Times, int]:
    """Every annotation's times that can be found, and how many had to share out their parent's."""
    stated, times, shared_out = set(slots), Times(), 0
    tiers = [(_slots_by_annotation(tier), list(_families(tier))) for tier in document.iterfind("TIER")]
    # A tier may come before its parent, so they are gone through until nothing new is found.
    known = -1
    while known < len(times):
        known = len(times)
        for aligned, families in tiers:
            _spread_slots(dict(aligned.values()), slots)
            for key, (first, last) in aligned.items():
                if key not in times and first in slots and last in slots:
                    times[key] = slots[first], slots[last]
                    if first not in stated or last not in stated:
                        shared_out += 1
            for parent, children in families:
                if parent in times and children[0] not in times:
                    times.update(zip(children, _divided(*times[parent], len(children)), strict=True))
                    if len(children) > 1:
                        shared_out += len(children)
    return times, shared_out


def _divided(start: float, stop: float, count: int) -> Iterator[tuple[float, float]]:
    return pairwise(start + (stop - start) * k / count for k in range(count + 1))


def _slots_by_annotation(tier: Element) -> dict[str, tuple[str, str]]:
    return {
        each.get("ANNOTATION_ID", ""): (each.get("TIME_SLOT_REF1", ""), each.get("TIME_SLOT_REF2", ""))
        for each in tier.iterfind(_ALIGNED)
    }


def _spread_slots(following: dict[str, str], slots: dict[str, float]) -> None:
    """Give the unaligned slots of a chain of annotations even times between its aligned ones."""
    for first in [slot for slot in following if slot in slots and following[slot] not in slots]:
        chain = [following[first]]
        while chain[-1] not in slots and chain[-1] in following and len(chain) <= len(following):
            chain.append(following[chain[-1]])
        if chain[-1] in slots:
            step = (slots[chain[-1]] - slots[first]) / len(chain)
            slots.update({slot: slots[first] + step * k for k, slot in enumerate(chain[:-1], 1)})


def _families(tier: Element) -> Iterator[tuple[str, list[str]]]:
    """Each parent with its referring annotations, in the order that their links to the previous one give."""
    families = defaultdict[str, dict[str | None, str]](dict)
    for each in tier.iterfind(_REFERRING):
        after = families[each.get("ANNOTATION_REF", "")]
        after[each.get("PREVIOUS_ANNOTATION")] = each.get("ANNOTATION_ID", "")
    for parent, after in families.items():
        children: list[str] = []
        previous = None
        while previous in after:
            previous = after.pop(previous)
            children.append(previous)
        yield parent, [*children, *after.values()]


def _left_behind(document: Element) -> list[str]:
    def values(elements: str, attribute: str) -> list[str]:
        return [each.get(attribute, "") for each in document.iterfind(elements)]

    empty = [tier.get("TIER_ID", "") for tier in document.iterfind("TIER") if len(tier) == 0]
    linked = values("HEADER/LINKED_FILE_DESCRIPTOR", "LINK_URL")
    lost = {
        "Now independent of their parent tiers": values("TIER[@PARENT_REF]", "TIER_ID"),
        "Empty tiers, left out": empty,
        "Controlled vocabularies, left out": values("CONTROLLED_VOCABULARY", "CV_ID"),
        "Lexicons, left out": values("LEXICON_REF", "LEX_REF_ID"),
        "Linked files, left out": [link.rpartition("/")[2] for link in linked],
    }
    return [f"{what}: {first_few(names)}." for what, names in lost.items() if names]
