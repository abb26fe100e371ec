"""What every export of tiers writes."""

from mocaviewer.model import CutTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_intervals, is_filled


def exported_tiers(rec: Recording) -> list[Tier]:
    """The tiers that hold anything, the file's own events among them."""
    return list(filter(is_filled, rec.tiers))


def lone_cut_notes(tiers: list[Tier]) -> list[str]:
    """For a format that holds instances and no cuts."""
    lone = [tier.name for tier in tiers if isinstance(tier, CutTier) and len(tier.cuts) == 1]
    return [f"The lone cut of {name} makes no instance, and was left out." for name in lone]


def mark_notes(tiers: list[Tier]) -> list[str]:
    """On the marks that other tools have no place for."""
    items = [item for tier in tiers for item in as_intervals(tier)]
    notes = []
    if left_out := sum(item.left_out for item in items):
        notes.append(f"Marked as left out here, but written like any other: {left_out:,}.")
    if ongoing := sum(item.ongoing for item in items):
        notes.append(f"Started and not ended, and written as far as they had come: {ongoing:,}.")
    return notes
