"""Keep the items that a script adds within the recording. The window cannot place any outside it."""

from dataclasses import replace

from mocaviewer.errors import InputError
from mocaviewer.io.store import layout, sidecar
from mocaviewer.model import Annotation, Recording
from mocaviewer.wording import counted, first_few


def within_bounds(rec: Recording, annotator: str) -> Recording:
    """End new intervals at the last sample at the latest, and refuse new items that lie wholly outside.

    What the annotator's file holds already stays as it is, so that other work can be saved beside it.
    """
    outside = _outside(rec.annotation, rec)
    if outside and rec.path:
        stored = sidecar.readable_work(layout.work_path(rec.path, annotator), rec.path)
        if stored:
            outside -= _outside(stored.annotation, rec)
    if not outside:
        return rec
    last = rec.sample_count - 1
    for name, start, _ in sorted(outside):
        if not 0 <= start <= last:
            raise InputError(
                f'the tier "{name}" must lie within samples 0 to {last}, but has an item at {start}'
            )
    for tier in rec.annotation.interval_tiers:
        items = list(tier.items)
        for place, item in enumerate(items):
            if (tier.name, item.start, item.stop) in outside:
                items[place] = replace(item, stop=last)
        rec = rec.with_tier(replace(tier, items=tuple(items)))
    return rec


def note_on_outside(rec: Recording) -> str:
    """Such items are out of sight in the plots, yet they count in results. "" if there are none."""
    outside = _outside(rec.annotation, rec)
    if not outside:
        return ""
    tiers = first_few(sorted({f'"{name}"' for name, _, _ in outside}))
    return f"It has {counted(len(outside), 'item')} outside its samples, in {tiers}. Results count them too."


def _outside(annotation: Annotation, rec: Recording) -> set[tuple[str, int, int]]:
    """The tier's name, the start and the stop of each item that is not wholly inside."""
    samples = range(rec.sample_count)
    found = set()
    for cuts in annotation.cut_tiers:
        found |= {(cuts.name, cut, cut) for cut in cuts.cuts if cut not in samples}
    for tier in annotation.interval_tiers:
        found |= {(tier.name, each.start, each.stop) for each in tier.items if each.stop not in samples}
    of_the_source = {event.sample for event in rec.source_events}
    for events in annotation.event_tiers:
        added = {event.sample for event in events.items} - of_the_source
        found |= {(events.name, sample, sample) for sample in added if sample not in samples}
    return found
