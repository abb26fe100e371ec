"""Everyone's work on a recording in one file, for a look at it side by side in ELAN or a spreadsheet."""

from dataclasses import replace
from pathlib import Path

from mocaviewer.errors import InputError
from mocaviewer.io import team
from mocaviewer.io.tiers.files import write_tiers
from mocaviewer.model import Recording
from mocaviewer.model.tiers import filled_tiers


def write_everyones(rec: Recording, path: Path, form: str | None = None) -> list[str]:
    """The shared tiers, and each annotator's as "TIER - NAME". Returns what was not carried over."""
    assert rec.path
    names = team.annotators(rec.path)
    if not names:
        raise InputError(f"nobody has saved work on {rec.name} under a name")
    annotation = team.annotation_of(rec, team.SHARED)
    for name in names:
        for tier in filled_tiers(team.annotation_of(rec, name)):
            annotation = annotation.with_tier(replace(tier, name=f"{tier.name} - {name}", annotator=name))
    return write_tiers(rec.with_annotation(annotation), path, form)
