"""Check what a person asks for, and put it to a proposer."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.io.loading import load
from mocaviewer.model import CutTier, Event, EventTier, Interval, Ints, Recording, Signal
from mocaviewer.model.annotation import Tier
from mocaviewer.model.source import Source
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals.hints import Hints
from mocaviewer.proposals.motion import rows_within
from mocaviewer.proposals.proposal import Proposal, TierKind
from mocaviewer.proposals.proposers import PROPOSERS
from mocaviewer.signals.names import entry_for


def propose_cuts(
    rec: Recording,
    *,
    signal: str | Signal | None = None,
    examples: Iterable[int] | None = None,
    like: Recording | Path | str | None = None,
    rejected: Iterable[int] = (),
    within: tuple[int, int] | None = None,
    marker: str | None = None,
    progress: Progress = no_progress,
) -> list[Proposal]:
    """Distinct ways to cut a recording into repetitions.

    The recording's own cuts play no part unless they are passed as `examples`. All samples are the
    recording's and count from 0, whatever the signal's rate.

    Parameters
    ----------
    rec
        The recording to cut.
    signal
        The signal to watch, such as "PALM.z" or "Force.Fz1"; no other is used. By default it is the
        marker that does the work or, without markers, the signal that best fits the examples or has the
        clearest rhythm.
    examples
        Cuts to follow. They need not be neighbours, and every proposal includes them, unmoved.
    like
        An annotated recording to follow, or its file, at any rate and heading. Two or more `examples`
        overrule it.
    rejected
        Samples that a person refused. Nothing is proposed there, nor at movements like theirs.
    within
        The first and last sample to propose in.
    marker
        The same as `signal`, for a marker.
    progress
        Told how far it is, when a video has to be measured first.

    Returns
    -------
    list of Proposal
        Up to seven, best first; none if the recording is still or too short.

    Raises
    ------
    InputError
        If there is no such signal, or a sample lies outside the recording.
    """
    if marker and signal is not None:
        raise InputError("give a signal or a marker to watch, not both")
    if marker:
        signal = rec.marker_names[rec.marker_column(marker)]
    return propose(
        rec, signal=signal, examples=examples, like=like, rejected=rejected, within=within, progress=progress
    )


def propose(
    rec: Recording,
    method: str = "automatic",
    *,
    signal: str | Signal | None = None,
    examples: Iterable[int] | None = None,
    like: Recording | Path | str | None = None,
    rejected: Iterable[int] = (),
    within: tuple[int, int] | None = None,
    tier: Tier | None = None,
    settings: Mapping[str, float | str] | None = None,
    others: Iterable[Recording] = (),
    rejected_items: Iterable[Interval | Event] = (),
    source: Source = None,
    progress: Progress = no_progress,
) -> list[Proposal]:
    """Ask any proposer, built in or registered.

    Parameters
    ----------
    rec
        The recording to annotate.
    method
        "automatic", "extrema", "instants", "like", "gait", "labels", or the name of a registered `Proposer`.
    signal, examples, like, rejected, within, progress
        As for `propose_cuts`.
    tier
        The tier to propose for. By default it is the recording's index, or for "gait" the file's events.
    settings
        The proposer's own, by name. "extrema" has `kind` ("minima" or "maxima"), `min_spacing` and
        `smoothing` in seconds, and `prominence` as a share of the signal's range.
    others
        For "labels", the recordings to learn from.
    rejected_items
        For "labels", intervals with a label that a person refused for them.
    source
        For "labels", as for `suggest_labels`.

    Returns
    -------
    list of Proposal
        Best first. None of them holds anything at a rejected sample or, but for examples, outside `within`.

    Raises
    ------
    InputError
        If there is no such method, signal or setting, or the method does not propose for such a tier.
    """
    if method not in PROPOSERS:
        raise InputError(f'there is no way to propose called "{method}"; there are {", ".join(PROPOSERS)}')
    proposer = PROPOSERS[method]
    if tier is None and proposer.for_file_events:
        tier = rec.file_events
    elif tier is None:
        tier = rec.index
    elif tier_kind(tier) not in proposer.tiers:
        kinds = " and ".join(proposer.tiers)
        raise InputError(f'{proposer.title} proposes {kinds}, but "{tier.name}" holds {tier_kind(tier)}')
    if isinstance(like, Path | str):
        like = load(like)
    if like is None and proposer.needs_like:
        raise InputError(f"{proposer.title} needs an annotated recording to follow")
    rows = rows_within(rec, within)
    hints = Hints(
        entry_for(rec, signal),
        _samples(rec, examples, "examples"),
        _samples(rec, rejected, "rejected cuts"),
        within,
        like,
        tier,
        proposer.settings_from(settings or {}),
        tuple(others),
        tuple(rejected_items),
        source,
    )
    proposals = []
    for proposal in proposer.propose(rec, hints, progress):
        rec.checked_samples(proposal.cuts, f"what {proposer.title} proposes")
        in_range = (proposal.cuts >= rows.start) & (proposal.cuts < rows.stop)
        allowed = in_range & ~np.isin(proposal.cuts, hints.rejected)
        proposal = proposal.keeping(allowed | np.isin(proposal.cuts, hints.examples))
        if hints.signal and not (proposal.signal or proposal.rows):
            proposal = replace(proposal, signal=hints.signal.name, curve=hints.signal.name)
        if len(proposal.cuts):
            proposals.append(proposal)
    return proposals


def tier_kind(tier: Tier) -> TierKind:
    """Which of a proposer's `tiers` this one is."""
    if isinstance(tier, CutTier):
        return "cuts"
    if isinstance(tier, EventTier):
        return "events"
    return "intervals"


def _samples(rec: Recording, given: Iterable[int] | None, what: str) -> Ints:
    if given is None:
        given = ()
    if not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list of samples, such as [{given}]")
    return rec.checked_samples(list(given), what)
