"""MoCA's `synch_index.csv`: one sample and one frame of the same instant per take."""

from collections.abc import Mapping
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import text

Pairs = dict[tuple[str, str], tuple[int, int]]

_COLUMNS = {"training": ("mocap_tr", "video_tr"), "test": ("mocap_test", "video_test")}
_HEADER = ("action", *_COLUMNS["training"], *_COLUMNS["test"])


def read_sync_table(path: Path) -> Pairs:
    """(sample, frame), from 0, by lower-case action and "training" or "test". Empty cells give none."""
    table = text.find_header(text.read_rows(path), *([name] for name in _HEADER))
    if table is None:
        raise FileError(path, f"is not a sync table, which has the columns {', '.join(_HEADER)}")
    columns, rows = table
    pairs: Pairs = {}
    for row in rows:
        action = row.cell(columns["action"]).lower()
        for split, names in _COLUMNS.items():
            if not action or not any(row.cell(columns[name]) for name in names):
                continue
            sample, frame = (text.whole_number_in(row, columns[name], path) - 1 for name in names)
            if pairs.setdefault((action, split), (sample, frame)) != (sample, frame):
                raise FileError(path, f"line {row.line}: {action} is listed again with other numbers")
    return pairs


def write_sync_table(path: Path, pairs: Mapping[tuple[str, str], tuple[int, int]]) -> None:
    """Write what `read_sync_table` gives. A take without a pair gets empty cells."""

    def cells(action: str, split: str) -> list[int | None]:
        pair = pairs.get((action, split))
        if pair is None:
            return [None, None]
        return [number + 1 for number in pair]

    actions = dict.fromkeys(action for action, _ in pairs)
    text.write_csv(path, _HEADER, ([a, *cells(a, "training"), *cells(a, "test")] for a in actions))
