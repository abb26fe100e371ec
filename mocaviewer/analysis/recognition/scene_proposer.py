"""Scene labelling as an entry in the table of proposers."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mocaviewer.analysis.recognition.scene_examples import UNNAMED
from mocaviewer.analysis.recognition.scene_labeller import SceneLabeller, SuggestedLabels
from mocaviewer.analysis.recognition.scenes import labeller_for
from mocaviewer.model import CutTier, Instance, Interval, Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import Hints, Proposal


def propose_labels(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """Up to two ways to go on with a tier of cuts, the likelier wish first. Their items are instances.

    One annotates the whole scene. The other keeps to the person's instances: it labels those that have no
    label or, if all have one, gives a second opinion.
    """
    tier = hints.tier
    assert isinstance(tier, CutTier)
    rec = rec.with_tier(replace(tier, name=rec.index.name, annotator=rec.index.annotator))
    rejected = [
        Instance(item.start, item.stop, item.label)
        for item in hints.rejected_items
        if isinstance(item, Interval)
    ]
    labeller = labeller_for(rec, hints.others, progress, hints.source)
    found = labeller.cut_and_label(rec, rejected)
    whole = _proposal(found, "cuts and labels for the whole scene", rec.rate)
    if not tier.instances:
        return [whole]

    if not all(tier.instance_labels):
        within = _proposal(labeller.label(rec, rejected), "labels for your instances", rec.rate)
        is_wanted = _has_own_unlabelled(tier)
    elif labeller.source_count:
        within = _second_opinion(labeller, rec)
        is_wanted = tier.cuts[-1] - tier.cuts[0] > (found.cuts[-1] - found.cuts[0]) / 2
    else:
        return [whole]
    if is_wanted:
        return [within, whole]
    return [whole, within]


def _has_own_unlabelled(tier: CutTier) -> bool:
    """Whether the person cut an instance and left it unlabelled. A gap between accepted ones is none."""
    return any(
        not each.label and tier.accepted.isdisjoint((each.start, each.stop)) for each in tier.instances
    )


def _second_opinion(labeller: SceneLabeller, rec: Recording) -> Proposal:
    """Where the other recordings alone suggest another label. They have no say on one that they lack."""
    suggested = labeller.label(rec.with_labels([""] * len(rec.instances)))
    known = {label.casefold() for label in labeller.labels}
    differs = []
    for own, label in zip(rec.index.instance_labels, suggested.labels, strict=True):
        plain = own.strip().casefold()
        differs.append(plain in known and label.casefold() not in (plain, UNNAMED))
    return _proposal(suggested, "labels that differ from yours", rec.rate).keeping(np.array(differs))


def _proposal(suggested: SuggestedLabels, convention: str, rate: float) -> Proposal:
    spans = pairwise(suggested.cuts.tolist())
    instances = [Interval(*span, label) for span, label in zip(spans, suggested.labels, strict=True)]
    return Proposal.of_items(instances, suggested.confidence, convention, rate)
