"""Which tiers are a person's own work, and which of several people's are about the same thing."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from mocaviewer.errors import InputError
from mocaviewer.model import INDEX_TIER, Annotation, CutTier
from mocaviewer.model.annotation import FILE_EVENTS, Tier
from mocaviewer.model.tiers import as_intervals, filled_tiers

CONSENSUS = "consensus"


def consensus_name(tier: str) -> str:
    """What the consensus on a tier is called."""
    if tier == INDEX_TIER:
        return CONSENSUS
    return f"{CONSENSUS} on {tier}"


def own_work(annotation: Annotation) -> Annotation:
    """What a person has, less any consensus that they built from everyone's."""
    for tier in annotation.tiers:
        if tier.name == CONSENSUS or tier.name.startswith(f"{CONSENSUS} on "):
            annotation = annotation.without_tier(tier.name)
    return annotation


def digest_of(tiers: Iterable[Tier]) -> str:
    """Changes with what the tiers say, and with nothing else. Hand-ins store it, so it must stay as it is."""
    said = []
    for tier in sorted(tiers, key=lambda tier: tier.name):
        cuts: tuple[int, ...] = ()
        if isinstance(tier, CutTier):
            cuts = tier.cuts
        items = [
            (each.start, each.stop, each.label, each.subject, each.left_out) for each in as_intervals(tier)
        ]
        said.append((tier.name, cuts, items))
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:16]


def comparable(annotations: Mapping[str, Annotation]) -> dict[str, dict[str, Tier]]:
    """By name, the tiers that two or more people have: the cuts, then the most widely held.

    If no name is shared and each has a single tier, those are taken to be about the same thing.
    """
    filled = {who: filled_tiers(annotation) for who, annotation in annotations.items()}
    by_name: dict[str, dict[str, Tier]] = {}
    for who, tiers in filled.items():
        for tier in tiers:
            by_name.setdefault(tier.name, {})[who] = tier
    shared = [name for name in by_name if len(by_name[name]) > 1]
    # A file's own events come last, since every export of it has them, whoever made it.
    shared.sort(key=lambda name: (name != INDEX_TIER, name == FILE_EVENTS, -len(by_name[name])))
    if not shared and len(filled) > 1 and all(len(tiers) == 1 for tiers in filled.values()):
        return {" / ".join(by_name): {who: tiers[0] for who, tiers in filled.items()}}
    return {name: by_name[name] for name in shared}


def nothing_comparable(annotations: Mapping[str, Annotation], wanted: str | None) -> InputError:
    lacking = "a tier in common"
    if wanted:
        lacking = f"the tier {wanted}"
    held = []
    for who, annotation in annotations.items():
        names = ", ".join(tier.name for tier in filled_tiers(annotation))
        held.append(f"{who} has {names or 'nothing annotated'}")
    return InputError(f"no two have {lacking}: {'; '.join(held)}")
