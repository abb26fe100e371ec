"""MoCA's `synch_index.csv`: one sample and one frame of the same instant per take."""

import csv
from pathlib import Path


def read_sync_table(path: Path) -> dict[tuple[str, str], tuple[int, int]]:
    """(sample, frame), from 0, by action and "training" or "test"."""
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return {
        (row["action"], split): (int(row[f"mocap_{column}"]) - 1, int(row[f"video_{column}"]) - 1)
        for row in rows
        for split, column in (("training", "tr"), ("test", "test"))
    }
