"""What every command prints: JSON for programs, tables for people, progress on a terminal."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mocaviewer.errors import FileError
from mocaviewer.progress import Progress, no_progress


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def print_json(result: Any) -> None:
    """Print dictionaries, dataclasses, paths, file errors and numpy values. NaN becomes null."""
    import msgspec

    encoded = msgspec.json.encode(result, enc_hook=_plain)
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded + b"\n")
    sys.stdout.buffer.flush()


def _plain(value: Any) -> Any:
    if isinstance(value, FileError):
        return {"path": value.path, "message": str(value)}
    return str(value) if isinstance(value, Path) else value.tolist()


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print aligned columns, numbers to the right and floats with two decimals."""
    values = list(rows)
    numeric = [all(isinstance(row[k], int | float) for row in values) for k in range(len(header))]
    cells = [list(header), *([f"{v:.2f}" if isinstance(v, float) else str(v) for v in row] for row in values)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        fitted = (
            c.rjust(w) if right else c.ljust(w) for c, w, right in zip(row, widths, numeric, strict=True)
        )
        print("  ".join(fitted).rstrip())


def warn(message: object) -> None:
    print(f"mocaviewer: {message}", file=sys.stderr)


def terminal_progress(task: str) -> Progress:
    """A percentage on stderr that erases itself when done; silent when stderr is not a terminal."""

    def show(fraction: float) -> None:
        line = f"{task} {fraction:4.0%}"
        print(line if fraction < 1 else " " * len(line), end="\r", file=sys.stderr, flush=True)

    return show if sys.stderr.isatty() else no_progress
