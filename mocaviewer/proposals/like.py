"""Take another, annotated recording as the template."""

from dataclasses import replace

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.choice import signals_to_watch
from mocaviewer.proposals.hints import Feedback, Hints
from mocaviewer.proposals.motion import FEWEST_SAMPLES, Motion, motion_of, rows_within
from mocaviewer.proposals.periods import find_periods
from mocaviewer.proposals.proposal import Proposal
from mocaviewer.proposals.spacing import nearest_period, periods_meant
from mocaviewer.proposals.taught import follow, signals_to_learn
from mocaviewer.proposals.template import Template
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal
from mocaviewer.signals.sampling import spread_out
from mocaviewer.signals.sources import own_signals

_GLIMPSES = 300


def propose_like(rec: Recording, other: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """Ways to cut `rec` as `other` is cut, best first."""
    if len(other.cuts) < 2:
        raise InputError(f"{other.name} has fewer than two cuts, so there is nothing to follow")
    pairs = [
        (motion_of(rec, mine, progress=progress), motion_of(other, theirs, progress=progress))
        for mine, theirs in _signals_to_compare(rec, other, hints, progress)
    ]
    pairs = [pair for pair in pairs if not any(motion.missing.all() for motion in pair)]
    if not pairs or min(rec.sample_count, other.sample_count) < FEWEST_SAMPLES:
        return []
    motions = [mine for mine, _ in pairs]
    sources = [theirs for _, theirs in pairs]
    periods = periods_meant(Feedback(other.cuts, other.cuts[:0]), sources[0])
    if not periods:
        return []
    rows = rows_within(rec, hints.within)
    period = _period_in(motions[0].between(rows.start, rows.stop), sources[0], periods[0])

    turn = _turn_onto(rec, other)
    if turn is not None:
        motions = [_turned(motion, turn) for motion in motions]
    words = f"as in {other.name}"
    template = Template(sources, other.cuts, periods[0])
    proposals = follow(template, motions, period, Feedback(hints.examples, hints.rejected), words)
    if turn is None:
        return proposals
    return [_without_axis(proposal, f"{proposal.signal.lower()} {words}") for proposal in proposals]


def _period_in(mine: Motion, theirs: Motion, their_period: float) -> float:
    """How long an instance of `mine` lasts, if one of `theirs` lasts `their_period`."""
    same_tempo = their_period * mine.rate / theirs.rate
    own = find_periods(mine.trimmed())
    if near := nearest_period(same_tempo, own):
        return near
    # One person may be twice as quick as another. If their instance is one repetition, so is mine.
    if own and nearest_period(their_period, find_periods(theirs.trimmed())[:1]):
        return own[0]
    return same_tempo


def _signals_to_compare(
    rec: Recording, other: Recording, hints: Hints, progress: Progress
) -> list[tuple[SignalEntry, SignalEntry]]:
    """Pairs of a signal of each: those that both have, and else the working marker of each."""
    chosen = hints.signal
    if chosen and chosen.kind == "marker" and not chosen.inputs and other.marker_names:
        return [(chosen, _same_or_working_marker(other, chosen))]
    if chosen:
        return [(chosen, find_signal(other, chosen.name))]
    own = own_signals(rec)
    pairs = []
    for theirs in signals_to_learn(other, Hints(examples=other.cuts), progress):
        mine = own.get(theirs.name)
        if mine and mine.components == theirs.components:
            pairs.append((mine, theirs))
    if pairs:
        return pairs
    if not (rec.marker_names and other.marker_names):
        raise InputError(f"{rec.name} and {other.name} have no moving signal in common to compare")
    mine = signals_to_watch(rec, hints)[0]
    return [(mine, _same_or_working_marker(other, mine))]


def _same_or_working_marker(other: Recording, marker: SignalEntry) -> SignalEntry:
    if marker.name in other.marker_names:
        return find_signal(other, marker.name)
    return signals_to_watch(other, Hints())[0]


def _turned(motion: Motion, turn: Floats) -> Motion:
    if not motion.is_position:
        return motion
    return replace(motion, path=motion.path @ turn)


def _without_axis(proposal: Proposal, words: str) -> Proposal:
    """The x of a take that faces another way is not this one's, so naming an axis would mislead."""
    if proposal.kind not in ("minima", "maxima"):
        return proposal
    return replace(proposal, convention=words, axis=None, kind="pattern", curve=proposal.signal)


def _turn_onto(rec: Recording, other: Recording) -> Floats | None:
    """The rotation that gives `rec`'s mean posture `other`'s heading, or None if they face the same way.

    The movement itself cannot tell: a circle turned is the same circle at another phase.
    """
    shared = [name for name in rec.marker_names if name in other.marker_names]
    if len(shared) < 3:
        return None
    mine = _posture(rec, shared, 0, rec.sample_count - 1)
    theirs = _posture(other, shared, other.cuts[0], other.cuts[-1])
    seen = np.isfinite(mine + theirs).all(axis=1)
    if seen.sum() < 3:
        return None
    mine = mine[seen] - mine[seen].mean(axis=0)
    theirs = theirs[seen] - theirs[seen].mean(axis=0)
    # Kabsch's method.
    left, _, right = np.linalg.svd(mine.T @ theirs)
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    turn: Floats = left @ right
    cosine = (np.trace(turn) - 1) / 2
    if cosine >= np.cos(np.radians(tuning.SAME_HEADING_DEGREES)):
        return None
    return turn


def _posture(rec: Recording, names: list[str], first: int, last: int) -> Floats:
    rows = first + spread_out(last - first + 1, _GLIMPSES)
    columns = [rec.marker_column(name) for name in names]
    posture: Floats = np.ma.masked_invalid(rec.positions[rows][:, columns]).mean(axis=0).filled(np.nan)
    return posture
