"""Events of a C3D file, from its EVENT group and its header, and the cuts among them."""

from collections.abc import Sequence
from typing import NamedTuple

from mocaviewer.io.c3d.frames import Layout
from mocaviewer.io.c3d.head import LONG_LABELS, Head, Word, decode_text, padded
from mocaviewer.io.readers.timing import sample_at
from mocaviewer.model import CutTier, Event
from mocaviewer.model.cuts import labelled_cuts

CUT = "mocaviewer cut"
UNLABELLED_CUT = "mocaviewer cut, no label"
"""The descriptions that mark an event as an exported cut."""
GENERAL = "General"
_HEADER_SLOTS = 18


class StoredEvent(NamedTuple):
    """`seconds` count from the start of the capture, which a cropped trial does not include."""

    seconds: float
    label: str
    context: str = ""
    subject: str = ""
    description: str = ""
    icon: float = 0
    generic: float = 0

    @property
    def is_cut(self) -> bool:
        return self.description in (CUT, UNLABELLED_CUT)


def group_events(head: Head) -> list[StoredEvent]:
    times, labels = head.numbers("EVENT:TIMES"), head.texts("EVENT:LABELS")
    if not times:
        return []
    used = head.count("EVENT:USED")
    if used is None:
        used = len(labels) or len(times) // 2
    shape = head.parameters["EVENT:TIMES"].shape
    # A pair of minutes and seconds per event, though some writers leave out the minutes.
    if len(times) >= 2 * used or (len(shape) == 2 and shape[0] == 2):
        times = [60 * minutes + seconds for minutes, seconds in zip(times[::2], times[1::2], strict=False)]
    used = min(used, len(times))
    columns = [times[:used]]
    for key in ("LABELS", "CONTEXTS", "SUBJECTS", "DESCRIPTIONS"):
        columns.append(padded(head.texts(f"EVENT:{key}"), used, ""))
    for key in ("ICON_IDS", "GENERIC_FLAGS"):
        columns.append(padded(head.numbers(f"EVENT:{key}"), used, 0))
    return list(map(StoredEvent._make, zip(*columns, strict=True)))


def header_events(head: Head) -> list[StoredEvent]:
    used = head.word(Word.EVENT_COUNT)
    if used > _HEADER_SLOTS:
        return []
    width = 2
    if head.word(Word.LABEL_KEY) == LONG_LABELS:
        width = 4
    letters = head.header[Word.EVENT_LABELS.offset :]
    labels = [decode_text(letters[k * width : (k + 1) * width]) for k in range(used)]
    return list(map(StoredEvent, head.reals(Word.EVENT_TIMES, used), labels))


def own_events(head: Head, rate: float) -> list[StoredEvent]:
    """The file's events, without the cuts that were exported into it."""
    stored = [event for event in group_events(head) if not event.is_cut]
    known = {sample_at(event.seconds, rate) for event in stored}
    # Writers that fill both places put the same events in the header, with shortened labels.
    return stored + [event for event in header_events(head) if sample_at(event.seconds, rate) not in known]


def as_events(stored: Sequence[StoredEvent], rate: float, first_frame: int) -> list[Event]:
    """An event's subject is its context, after the person's name if the events are of several people."""
    several = len({event.subject for event in stored} - {""}) > 1
    events = []
    for event in stored:
        words = []
        if several and event.subject:
            words.append(event.subject)
        if event.context not in ("", GENERAL):
            words.append(event.context)
        events.append(Event(sample_at(event.seconds, rate) - first_frame, event.label, " ".join(words)))
    return events


def events_inside(head: Head, layout: Layout) -> list[Event]:
    """The file's own events that lie on its frames."""
    events = as_events(own_events(head, layout.rate), layout.rate, layout.first_frame)
    return [event for event in events if 0 <= event.sample < layout.frames]


def exported_cuts(head: Head, layout: Layout) -> CutTier:
    labels = {}
    for event in group_events(head):
        sample = sample_at(event.seconds, layout.rate) - layout.first_frame
        if not 0 <= sample < layout.frames:
            continue
        if event.description == CUT:
            labels[sample] = event.label
        elif event.description == UNLABELLED_CUT:
            labels[sample] = ""
    return labelled_cuts(labels)
