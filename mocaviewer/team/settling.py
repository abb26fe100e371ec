"""The consensus of a whole dataset: settle what the annotators agree on, and list what is left to decide."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mocaviewer.io import team
from mocaviewer.io.loading import load
from mocaviewer.io.store.saving import save
from mocaviewer.model import INDEX_TIER, Annotation, CutTier
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_cuts, filled_tiers
from mocaviewer.team.agreement import TOLERANCE, in_samples
from mocaviewer.team.consensus import Consensus
from mocaviewer.team.tiers import comparable, consensus_name, digest_of, own_work

State = Literal["agreed", "to decide", "decided by hand", "one annotator", "no work"]


@dataclass(frozen=True)
class Settlement:
    """What became of one recording.

    Attributes
    ----------
    state
        "decided by hand" means that someone has chosen in or edited its consensus, which is left as it is.
    is_published
        Whether the shared index is now the consensus, or else the one annotator's cuts.
    """

    recording: Path
    state: State
    annotators: tuple[str, ...] = ()
    disagreements: int = 0
    is_published: bool = False


def settle(
    recording: Path,
    annotator: str = "",
    *,
    tier: str = "",
    tolerance: float = TOLERANCE,
    publish: bool = False,
) -> Settlement:
    """Save the consensus as a tier of `annotator`'s work, if everyone agrees everywhere.

    With `publish`, it becomes the index too, as do the cuts of a recording that only one person had.
    """
    names = team.annotators(recording)
    if not names:
        return Settlement(recording, "no work")
    own = load(recording, annotator=annotator)
    annotations = {name: own_work(team.annotation_of(own, name)) for name in names}
    shared = comparable(annotations)
    chosen = tier or next(iter(shared), INDEX_TIER)
    if chosen not in shared:
        return _settle_alone(recording, annotations, chosen, publish)

    consensus = Consensus(shared[chosen], in_samples(tolerance, own.rate))
    result = Settlement(recording, "to decide", tuple(consensus.annotators), len(consensus.disputes))
    draft = replace(consensus.draft, name=consensus_name(chosen))
    held = own.annotation.tier(draft.name)
    is_saved = held is not None and digest_of([held]) == digest_of([draft])
    is_by_hand = held is not None and held.annotator != _signature(held)
    if is_by_hand and (consensus.disputes or not is_saved):
        # Only the person knows whether they have finished, so this is theirs to publish.
        assert held
        return replace(result, state="decided by hand", is_published=_is_index(recording, held))
    if consensus.disputes:
        return result

    if not is_saved:
        save(own.with_tier(replace(draft, annotator=_signature(draft))))
    if publish:
        _publish(recording, draft, annotator)
    return replace(result, state="agreed", is_published=publish or _is_index(recording, draft))


def _settle_alone(
    recording: Path, annotations: dict[str, Annotation], tier: str, publish: bool
) -> Settlement:
    """For a tier that no two annotators have."""
    for name, annotation in annotations.items():
        for found in filled_tiers(annotation):
            if found.name != tier:
                continue
            if publish:
                _publish(recording, found, name)
            return Settlement(recording, "one annotator", (name,), 0, publish or _is_index(recording, found))
    return Settlement(recording, "no work")


def _signature(tier: Tier) -> str:
    """What a consensus that nobody had to decide gives as its annotator.

    It fits only until a person edits the tier, and so tells what may be replaced when the annotators' work
    changes.
    """
    return f"automatic {digest_of([tier])}"


def _is_index(recording: Path, tier: Tier) -> bool:
    return isinstance(tier, CutTier) and _has_all_of(load(recording).index, tier)


def _has_all_of(index: CutTier, cuts: CutTier) -> bool:
    return index.same_cuts_and_labels(cuts) and index.left_out >= cuts.left_out


def _publish(recording: Path, tier: Tier, annotator: str) -> None:
    cuts = replace(as_cuts(tier), name=INDEX_TIER, annotator=annotator)
    shared = load(recording)
    if not _has_all_of(shared.index, cuts):
        save(shared.with_tier(cuts))
