"""`mocaviewer propose --tier`: the other cycles of a tier's intervals or events."""

from typing import TYPE_CHECKING

from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.model import Recording
    from mocaviewer.model.annotation import Tier
    from mocaviewer.proposals import Proposal


def tier_named(name: str, rec: "Recording", like: "Recording | None") -> "Tier":
    """The recording's tier of intervals or events, or an empty one like that of the take to follow."""
    from mocaviewer.model import CutTier

    for source in filter(None, (rec, like)):
        for tier in source.tiers:
            if tier.name != name or isinstance(tier, CutTier):
                continue
            if source is rec:
                return tier
            return type(tier)(name=tier.name)
    raise InputError(f'there is no tier of intervals or events called "{name}"')


def with_new_items(rec: "Recording", tier: "Tier", proposal: "Proposal") -> tuple["Recording", int]:
    """The recording with the proposed items that the tier lacks, and how many those are."""
    from mocaviewer.editing.review import Review, accepting

    new = [each.item for each in Review(tier, proposals=[proposal]).open_suggestions(tier, ())]
    return rec.with_tier(accepting(tier, new)), len(new)
