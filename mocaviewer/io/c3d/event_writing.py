"""Put a recording's events and cuts into a C3D head, as Nexus and Mokka expect them."""

from collections.abc import Sequence

import numpy as np

from mocaviewer.io.c3d.encoding import MAX_ENTRIES, TooLarge, with_numbers, with_texts, with_words
from mocaviewer.io.c3d.events import (
    CUT,
    GENERAL,
    UNLABELLED_CUT,
    StoredEvent,
    as_events,
    header_events,
    own_events,
)
from mocaviewer.io.c3d.head import BYTE, INTEGER, REAL, Head, Word, padded
from mocaviewer.model import Event, Recording

# Each context's description, icon and colour, and each label's description and icon, as Nexus has them.
_CONTEXTS = {
    GENERAL: ("For other events", 0, [255, 164, 0]),
    "Left": ("Left side", 1, [255, 0, 0]),
    "Right": ("Right side", 2, [0, 255, 0]),
}
# About as many as the parameters have room for.
_MOST_EVENTS = 5 * MAX_ENTRIES
_OTHER_CONTEXT = ("", 0, [128, 128, 128])
_GAIT_LABELS = {
    "Foot Strike": ("The instant the heel strikes the ground", 1),
    "Foot Off": ("The instant the toe leaves the ground", 2),
}


def distinct_events(rec: Recording) -> list[Event]:
    """Each event once, without what C3D has no place for."""
    return list(dict.fromkeys(Event(event.sample, event.label, event.subject) for event in rec.events))


def check_count(events: int, cuts: int) -> None:
    """Not every program reads past the first 255. Cuts have better formats, but gait events have none."""
    if cuts and events + cuts > MAX_ENTRIES:
        raise TooLarge(f"C3D holds at most {MAX_ENTRIES} events, not {cuts} cuts and {events} other events")
    if events > _MOST_EVENTS:
        raise TooLarge(f"C3D holds at most {_MOST_EVENTS:,} events, not {events:,}")


def with_events(head: Head, rec: Recording, stated_rate: float, *, cropped: bool = False) -> Head:
    """Replace the events in `head`, whose times go by `stated_rate`, with the recording's events and cuts.

    An event that is still there keeps its exact time and all its fields. So does one outside the
    recording, which nobody could see or edit, unless the recording is being `cropped`.
    """
    stored, wanted = own_events(head, stated_rate), distinct_events(rec)
    kept = []
    for old, event in zip(stored, as_events(stored, stated_rate, rec.first_frame), strict=True):
        if event in wanted:
            wanted.remove(event)
        elif cropped or 0 <= event.sample < rec.sample_count:
            continue
        kept.append(old)

    if kept == stored and not wanted and stated_rate == rec.rate:
        in_header = header_events(head)
        kept = [event for event in kept if event not in in_header]
    else:
        # The header would bring back what was moved or deleted, so its events move to the group.
        head = with_words(head, Word.EVENT_COUNT, 0)
        kept = [event._replace(seconds=event.seconds * stated_rate / rec.rate) for event in kept]
    people = _people(head, rec, stored)
    events = kept + [_new_event(event, rec, people, stored) for event in wanted]
    check_count(len(events), len(rec.index.cuts))
    events += _cut_events(rec, people)
    events = [event._replace(context=event.context or GENERAL) for event in events]
    return _with_contexts(_with_event_group(head, events), [event.context for event in events])


def _people(head: Head, rec: Recording, stored: Sequence[StoredEvent]) -> list[str]:
    """The subjects' names, from the first place that gives any."""
    places = (
        [event.subject for event in stored],
        head.texts("SUBJECTS:NAMES"),
        [name.rpartition(":")[0] for name in rec.marker_names],
    )
    for names in places:
        if any(names):
            return list(dict.fromkeys(filter(None, names)))
    return []


def _only(people: Sequence[str]) -> str:
    if len(people) != 1:
        return ""
    return people[0]


def _new_event(event: Event, rec: Recording, people: list[str], stored: Sequence[StoredEvent]) -> StoredEvent:
    person, _, side = event.subject.rpartition(" ")
    if side.capitalize() in _CONTEXTS:
        context = side.capitalize()
    elif event.subject in people:
        person, context = event.subject, GENERAL
    else:
        person, context = "", event.subject
    seconds = (event.sample + rec.first_frame) / rec.rate
    new = StoredEvent(seconds, event.label, context, person or _only(people))
    if event.label in _GAIT_LABELS:
        description, icon = _GAIT_LABELS[event.label]
        return new._replace(description=description, icon=icon)
    alike = next((old for old in stored if old.label == event.label), new)
    return new._replace(description=alike.description, icon=alike.icon, generic=alike.generic)


def _cut_events(rec: Recording, people: list[str]) -> list[StoredEvent]:
    events = []
    for cut, label in zip(rec.index.cuts, (*rec.index.instance_labels, ""), strict=False):
        seconds = (cut + rec.first_frame) / rec.rate
        if label:
            events.append(StoredEvent(seconds, label, GENERAL, _only(people), CUT))
        else:
            events.append(StoredEvent(seconds, "Cut", GENERAL, _only(people), UNLABELLED_CUT))
    return events


def _with_event_group(head: Head, events: list[StoredEvent]) -> Head:
    head = with_numbers(head, "EVENT:USED", len(events), INTEGER)
    times = np.reshape([divmod(event.seconds, 60) for event in events], (-1, 2))
    head = with_numbers(head, "EVENT:TIMES", times, REAL)
    for field in ("label", "context", "subject", "description"):
        head = with_texts(head, f"EVENT:{field.upper()}S", [getattr(event, field) for event in events])
    head = with_numbers(head, "EVENT:ICON_IDS", [event.icon for event in events], INTEGER)
    return with_numbers(head, "EVENT:GENERIC_FLAGS", [event.generic for event in events], BYTE)


def _with_contexts(head: Head, used: list[str]) -> Head:
    """Declare the contexts, which give the events their rows and colours on other programs' time bars."""
    labels = head.texts("EVENT_CONTEXT:LABELS")[: head.count("EVENT_CONTEXT:USED")]
    if set(used) <= set(labels):
        return head
    descriptions = padded(head.texts("EVENT_CONTEXT:DESCRIPTIONS"), len(labels), "")
    icons = padded(head.numbers("EVENT_CONTEXT:ICON_IDS"), len(labels), 0)
    colours = padded(head.numbers("EVENT_CONTEXT:COLOURS"), 3 * len(labels), 0)
    for context in [*_CONTEXTS, *used]:
        if context not in labels:
            description, icon, colour = _CONTEXTS.get(context, _OTHER_CONTEXT)
            labels.append(context)
            descriptions.append(description)
            icons.append(icon)
            colours += colour
    head = with_numbers(head, "EVENT_CONTEXT:USED", len(labels), INTEGER)
    head = with_texts(head, "EVENT_CONTEXT:LABELS", labels)
    head = with_texts(head, "EVENT_CONTEXT:DESCRIPTIONS", descriptions)
    head = with_numbers(head, "EVENT_CONTEXT:ICON_IDS", icons, INTEGER)
    return with_numbers(head, "EVENT_CONTEXT:COLOURS", np.reshape(colours, (-1, 3)), INTEGER)
