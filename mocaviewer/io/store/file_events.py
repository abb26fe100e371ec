"""Keep edited file events in step with a source that is exported again with other events."""

from dataclasses import replace

from mocaviewer.io.store.alignment import Alignment
from mocaviewer.io.store.sidecar import StoredWork
from mocaviewer.model import FILE_EVENTS, Annotation, Event, EventTier, Recording


def known_events(stored: StoredWork, alignment: Alignment) -> tuple[Event, ...]:
    """The source's events that the edited ones stand for, on today's samples. Some may lie outside."""
    if stored.annotation.tier(FILE_EVENTS) is None:
        return ()
    return tuple(replace(event, sample=alignment.sample(event.sample)) for event in stored.known_events or ())


def with_new_events(
    annotation: Annotation, stored: StoredWork, alignment: Alignment, rec: Recording
) -> tuple[Annotation, str]:
    """Add the source's events in the parts of the take that are new, and tell of any other change.

    Where the events were edited, the edits stay: nothing says which new event an edited one stands for.
    """
    edited = annotation.tier(FILE_EVENTS)
    if not isinstance(edited, EventTier) or stored.fingerprint is None or stored.known_events is None:
        return annotation, ""
    known = known_events(stored, alignment)
    earlier = range(alignment.sample(0), alignment.sample(stored.fingerprint.samples))
    # At another rate, one instant may be rounded to neighbouring samples.
    slack = 0
    if alignment.stretch != 1:
        slack = int(alignment.stretch) + 1

    new = _lacking_in(known, rec.source_events, slack)
    added = _lacking_in(edited.items, tuple(event for event in new if event.sample not in earlier), slack)
    hidden = _lacking_in(edited.items, tuple(event for event in new if event.sample in earlier), slack)
    gone = _lacking_in(rec.source_events, tuple(set(known) & set(edited.items)), slack)

    notes = []
    if added:
        annotation = annotation.with_tier(replace(edited, items=tuple(sorted(edited.items + added))))
        notes.append(f"The file's events in the new part were added to the edited ones: {len(added)}.")
    if hidden or gone:
        notes.append(
            f"The file's own events have changed since they were edited ({len(hidden)} new, "
            f"{len(gone)} gone), and the edited ones are shown."
        )
    return annotation, " ".join(notes)


def _lacking_in(others: tuple[Event, ...], events: tuple[Event, ...], slack: int) -> tuple[Event, ...]:
    """Those of `events` that have no like among `others` within `slack` samples."""
    steps = range(-slack, slack + 1)
    near = {(other.sample + step, other.label, other.subject) for other in others for step in steps}
    return tuple(event for event in events if (event.sample, event.label, event.subject) not in near)
