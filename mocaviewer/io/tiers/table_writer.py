"""Write tiers as a table, which `table` reads back."""

from pathlib import Path
from typing import Any

from mocaviewer.io import text
from mocaviewer.io.cut_tables import ORIGIN_COLUMNS, origin_cells
from mocaviewer.io.tiers.exported import exported_tiers, mark_notes
from mocaviewer.model import CutTier, EventTier, Recording
from mocaviewer.model.annotation import Tier

_HEADER = ("tier", "start_s", "stop_s", "start_sample", "stop_sample", "subject", "label", "annotator")


def write_table(rec: Recording, path: Path) -> list[str]:
    """A row per instance, interval and event. An event, and a lone cut, has no stop."""
    tiers = exported_tiers(rec)
    origin = origin_cells(rec)
    rows = [(tier.name, *cells, tier.annotator, *origin) for tier in tiers for cells in _rows(tier, rec.rate)]
    separator = ","
    if path.suffix.lower() == ".tsv":
        separator = "\t"
    text.write_csv(path, (*_HEADER, *ORIGIN_COLUMNS), rows, separator=separator)
    return mark_notes(tiers)


def _rows(tier: Tier, rate: float) -> list[tuple[Any, ...]]:
    def instant(sample: int, label: str = "", subject: str = "") -> tuple[Any, ...]:
        return round(sample / rate, 6), None, sample + 1, None, subject, label

    def interval(start: int, stop: int, label: str, subject: str = "") -> tuple[Any, ...]:
        return round(start / rate, 6), round(stop / rate, 6), start + 1, stop + 1, subject, label

    if isinstance(tier, EventTier):
        return [instant(event.sample, event.label, event.subject) for event in tier.items]
    if not isinstance(tier, CutTier):
        return [interval(item.start, item.stop, item.label, item.subject) for item in tier.items]
    if len(tier.cuts) == 1:
        return [instant(tier.cuts[0])]
    return [interval(*instance) for instance in tier.instances]
