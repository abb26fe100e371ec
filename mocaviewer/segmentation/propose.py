"""The way in to automatic proposals."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mocaviewer.model import Recording
from mocaviewer.segmentation.extrema import propose_extrema
from mocaviewer.segmentation.motion import lead_marker
from mocaviewer.segmentation.proposal import Proposal, distance_to_nearest, new_cuts


def propose_cuts(
    rec: Recording,
    *,
    examples: Iterable[int] | None = None,
    like: Recording | None = None,
    rejected: Iterable[int] = (),
    within: tuple[int, int] | None = None,
    marker: str | None = None,
) -> list[Proposal]:
    """Ways to cut a recording, best first."""
    marker = marker or lead_marker(rec)
    if not marker:
        return []
    given, refused = np.unique(np.fromiter(() if examples is None else examples, np.int64)), list(rejected)
    spacing = float(np.median(np.diff(given))) / rec.rate if len(given) > 1 else 0.4
    if like is not None and len(like.cuts) > 1:
        spacing = float(np.median(np.diff(like.cuts))) / like.rate
    found = [
        propose_extrema(rec, marker=marker, axis=axis, maxima=up, min_spacing=0.6 * spacing, within=within)
        for axis in range(3)
        for up in (False, True)
    ]
    found = sorted((p for p in found if len(p.cuts)), key=lambda p: distance_to_nearest(given, p.cuts).sum())
    result = []
    for proposal in (new_cuts(p, given, refused) for p in found):
        cuts = np.append(proposal.cuts, given)
        order = np.argsort(cuts)
        confidence = np.append(proposal.confidence, np.ones(len(given)))
        result.append(replace(proposal, cuts=cuts[order], confidence=confidence[order]))
    return result
