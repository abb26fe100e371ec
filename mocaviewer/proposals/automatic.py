"""The automatic proposer: from examples, like another recording, or from the movement alone."""

from dataclasses import replace

import numpy as np

from mocaviewer.model import CutTier, Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.choice import signals_to_watch
from mocaviewer.proposals.cycles import propose_cycles
from mocaviewer.proposals.hints import Hints, feedback_on
from mocaviewer.proposals.like import propose_like
from mocaviewer.proposals.motion import FEWEST_SAMPLES, motion_of
from mocaviewer.proposals.proposal import Proposal, new_cuts, shared_cuts
from mocaviewer.proposals.taught import propose_from_examples
from mocaviewer.proposals.unaided import propose_unaided


def propose_automatically(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """Distinct ways to cut, best first. Each includes the examples, and none what was rejected."""
    if not isinstance(hints.tier, CutTier):
        return propose_cycles(_propose_cuts, rec, hints, progress)
    return _propose_cuts(rec, hints, progress)


def _propose_cuts(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    if hints.like is not None and len(hints.examples) < 2:
        proposals = propose_like(rec, hints.like, hints, progress)
    elif len(hints.examples):
        proposals = propose_from_examples(rec, hints, progress)
    else:
        proposals = _from_the_movement(rec, hints, progress)
    return _distinct([_respecting(each, hints) for each in proposals])[: tuning.MOST_PROPOSALS]


def _from_the_movement(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """The ways of the signal with the clearest rhythm, and the best way of each of the next few."""
    found = []
    for signal in signals_to_watch(rec, hints, progress)[: tuning.MOST_SIGNALS_UNAIDED]:
        motion = motion_of(rec, signal, hints.within, progress).trimmed()
        if len(motion) >= FEWEST_SAMPLES:
            conventions, others = propose_unaided(motion, feedback_on(motion, hints))
            if conventions:
                found.append((conventions, others))
    if not found:
        return []
    conventions, others = found[0]
    rivals = [theirs[0] for theirs, _ in found[1:]]
    first, *rest = conventions + rivals[:1] + others + rivals[1:]
    # However regular a way is, the movement cannot show that it is the one wanted.
    return [_doubted(first, tuning.FIRST_WANTED), *(_doubted(each, tuning.OTHER_WANTED) for each in rest)]


def _doubted(proposal: Proposal, chance: float) -> Proposal:
    return replace(proposal, confidence=chance * proposal.confidence)


def _respecting(proposal: Proposal, hints: Hints) -> Proposal:
    """With all of the person's cuts, and nothing that crowds them or that they refused."""
    new = new_cuts(proposal, hints.examples, hints.rejected)
    cuts = np.append(new.cuts, hints.examples)
    confidence = np.append(new.confidence, np.ones(len(hints.examples)))
    order = np.argsort(cuts)
    return replace(proposal, cuts=cuts[order], confidence=confidence[order])


def _distinct(proposals: list[Proposal]) -> list[Proposal]:
    kept: list[Proposal] = []
    for proposal in proposals:
        if len(proposal.cuts) < 2:
            continue
        if all(shared_cuts(proposal.cuts, other.cuts) < tuning.SAME_WAY for other in kept):
            kept.append(proposal)
    return kept
