"""From everyone's annotation of a recording to their agreement: which tier, and who counts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mocaviewer.errors import InputError
from mocaviewer.io.tiers.sources import Gathered, from_annotators
from mocaviewer.team.agreement import TOLERANCE, Agreement, compare
from mocaviewer.team.estimates import write_agreement
from mocaviewer.team.independence import doubts, independent
from mocaviewer.team.tiers import comparable, nothing_comparable


class Measured(NamedTuple):
    """`tolerance` is in seconds, and `notes` say what was left out or is in doubt."""

    recording: str
    tier: str
    tolerance: float
    notes: list[str]
    agreement: Agreement


def measure(
    gathered: Gathered, tier: str | None = None, tolerance: float = TOLERANCE, *, labels: bool = True
) -> Measured:
    """By default on the cuts, or else on the tier that most have. Raises `InputError` if there is none."""
    if len(gathered.annotations) < 2:
        raise InputError(f"{gathered.name} has fewer than two annotations to compare")
    shared = comparable(gathered.annotations)
    chosen = tier or next(iter(shared), "")
    if chosen not in shared:
        raise nothing_comparable(gathered.annotations, tier)
    tiers, repeats = independent(shared[chosen], gathered.raters)
    if len(tiers) < 2:
        raise InputError(f"in {gathered.name}, {repeats[0]}")

    notes = list(dict.fromkeys(gathered.notes))
    if len(shared) > 1 and not tier:
        notes.append(f"Compared the tier {chosen}; --tier chooses among {', '.join(shared)}.")
    if absent := [name for name in gathered.annotations if name not in shared[chosen]]:
        notes.append(f"Left out, having nothing in {chosen}: {', '.join(absent)}.")
    notes += [f"Counted once: {repeat}." for repeat in repeats]
    notes += doubts(tiers, gathered.raters)
    agreement = compare(tiers, gathered.sample_count, gathered.rate, tolerance, labels=labels)
    return Measured(gathered.name, chosen, tolerance, notes, agreement)


def write_datasets_agreement(path: Path, recordings: Sequence[Path]) -> None:
    """As `mocaviewer agree DATASET --output` does with no further options."""
    found = []
    for recording in recordings:
        try:
            measured = measure(from_annotators(recording, ()))
        except InputError:
            continue
        found.append((measured.recording, measured.agreement))
    if not found:
        raise InputError("No recording has two annotations to compare.")
    write_agreement(path, found)
