"""Put one question to many recordings, and order them for review."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.editing.dataset_reader import DatasetReader
from mocaviewer.editing.proposing import Question
from mocaviewer.editing.review import Review
from mocaviewer.editing.tier_edits import items_of
from mocaviewer.errors import MocaviewerError
from mocaviewer.model import CutTier, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals import PROPOSERS
from mocaviewer.wording import counted


class Take(NamedTuple):
    """A recording that waits for review. `confidence` is its least certain proposal's, or 0 with none."""

    confidence: float
    path: Path
    summary: str


class Survey(NamedTuple):
    """The `takes` to review, and by cause the recordings for which nothing can be proposed."""

    takes: list[Take]
    refused: dict[str, list[Path]]


def takes_to_review(
    question: Question, tier: Tier, reader: DatasetReader, paths: Sequence[Path], progress: Progress
) -> Survey:
    """Those of `paths` in which the tier like `tier` is empty or lacks events, the least certain first.

    Those for which nothing can be proposed, such as an arm's among walking trials, are set apart.
    """
    takes = []
    refused: dict[str, list[Path]] = {}
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            rec = cleaned(reader.read(path))
            own = tier_like(tier, rec, question.method)
            # A file's events may be only a trigger, or the strikes on a plate.
            if items_of(own) and not PROPOSERS[question.method].for_file_events:
                continue
            proposals = question(rec, own, (), no_progress)
        except (MocaviewerError, OSError) as error:
            cause = getattr(error, "cause", str(error))
            refused.setdefault(cause.split(";")[0], []).append(path)
            continue
        suggestions = Review(own, proposals=proposals).open_suggestions(own, ())
        if not suggestions:
            if not items_of(own):
                takes.append(Take(0.0, path, "nothing was found"))
            continue
        least = min(each.confidence for each in suggestions)
        takes.append(Take(least, path, f"{counted(len(suggestions), 'proposal')}, at least {least:.0%} sure"))
    return Survey(sorted(takes), refused)


def tier_like(tier: Tier, rec: Recording, method: str) -> Tier:
    """The recording's tier of the same name and kind, or an empty one."""
    if PROPOSERS[method].for_file_events:
        return rec.file_events
    for each in rec.tiers:
        if each.name == tier.name and type(each) is type(tier):
            return each
    if isinstance(tier, CutTier):
        return CutTier(name=tier.name)
    return type(tier)(name=tier.name)
