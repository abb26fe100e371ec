"""List the ways to cut a motion about which nothing is known."""

import numpy as np

from mocaviewer.model import Floats
from mocaviewer.proposals import tuning
from mocaviewer.proposals.hints import Feedback
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.periods import find_periods
from mocaviewer.proposals.proposal import Kind, Proposal, shared_cuts
from mocaviewer.proposals.rests import rest_proposals
from mocaviewer.proposals.ways import Way, ways_at


def propose_unaided(motion: Motion, feedback: Feedback) -> tuple[list[Proposal], list[Proposal]]:
    """Conventions, best first; and the best of each other length and kind, to be offered in any case."""
    periods = find_periods(motion)[: tuning.MOST_PERIODS]
    rhythms = [ways_at(period, motion, feedback) for period in periods]
    rhythms = [rhythm for rhythm in rhythms if rhythm]
    ways = _covering(rhythms)
    proposals = [way.proposal for way in ways]
    leaders = [_best_of(rhythm).proposal for rhythm in rhythms]

    rests = {each.kind: each for each in rest_proposals(motion)}
    bounds = rests.get("starts and stops")
    if bounds is None:
        return proposals, leaders
    movements = len(bounds.cuts) / 2
    kinds: tuple[Kind, ...] = ("starts and stops", "rests")
    if not ways or _is_scene(ways[0], movements):
        return [rests[kind] for kind in kinds if kind in rests] + proposals[:1], leaders
    if not motion.is_position and len(ways[0].scores) < tuning.FEWEST_ALIKE:
        # One step on a force plate has two humps, which are no repetitions.
        return [bounds, *proposals], leaders

    one_movement_each = 1 / tuning.ONE_EACH < movements / len(proposals[0].cuts) < tuning.ONE_EACH
    if one_movement_each and ways[0].is_regular:
        kinds = ("starts", "stops", "rests")
        starts = rests.get("starts")
        # A force has two humps of nearly one height, between which its extrema jump. Its onsets are steady.
        if starts and not motion.is_position and _unevenness(starts) < _unevenness(proposals[0]) / 2:
            proposals.insert(0, starts)
    return proposals, leaders + [rests[kind] for kind in kinds if kind in rests]


def _covering(rhythms: list[list[Way]]) -> list[Way]:
    """The ways in the order that soonest offers the one that a person wants, or one much like it.

    So a variant of a way that is already listed comes after another rhythm or phase.
    """
    if not rhythms:
        return []
    likeliest = max(rhythms, key=lambda rhythm: _chances(rhythm).sum())
    first = max(likeliest, key=lambda way: way.merit * way.popularity**tuning.FIRST)

    ways = [way for rhythm in rhythms for way in rhythm]
    chances = np.concatenate([_chances(rhythm) for rhythm in rhythms])
    serves = np.array([_serves(way, ways) for way in ways])
    chosen = [first]
    served = _serves(first, ways)
    while len(chosen) < tuning.MOST_WAYS_UNAIDED:
        gains = np.maximum(serves - served, 0) @ chances
        best = int(gains.argmax())
        if gains[best] <= 0:
            break
        chosen.append(ways[best])
        served = np.maximum(served, serves[best])
    return chosen


def _serves(way: Way, wanted: list[Way]) -> Floats:
    """How well a way would do for someone who wants each of these, from 0 to 1."""
    shares = np.array([shared_cuts(way.proposal.cuts, other.proposal.cuts) for other in wanted])
    served: Floats = shares**tuning.OVERLAP_POWER
    return served


def _best_of(rhythm: list[Way]) -> Way:
    return max(rhythm, key=lambda way: way.merit)


def _chances(rhythm: list[Way]) -> Floats:
    """How likely each way is to be wanted. The best speaks for the rhythm, and they share that."""
    best = _best_of(rhythm)
    length = float(np.median(np.diff(best.proposal.cuts)))
    total = best.merit * length**tuning.LONGER
    shares = np.array([way.popularity * way.merit for way in rhythm])
    chances: Floats = total * shares / shares.sum()
    return chances


def _unevenness(proposal: Proposal) -> float:
    """How far, in samples, an instance's length is from the median length on average."""
    lengths = np.diff(proposal.cuts)
    return float(np.abs(lengths - np.median(lengths)).mean())


def _is_scene(best: Way, movements: float) -> bool:
    """Whether the best repetitions are poor or rare, and few beside the separate movements."""
    return not best.is_regular and movements > tuning.SCENE * len(best.scores)
