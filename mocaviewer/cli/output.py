"""What every command prints: JSON for programs, tables for people, progress on a terminal."""

import argparse
import codecs
import io
import json
import sys
from collections.abc import Iterable, Sequence, Sized
from math import isnan
from pathlib import Path
from typing import Any

from mocaviewer.errors import FileError
from mocaviewer.progress import Progress, no_progress


def prepare_streams() -> None:
    """Let any text be printed: file names that are not UTF-8, and scripts that a Windows pipe lacks."""
    codecs.register_error("mocaviewer", _printable)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="mocaviewer")


def _printable(error: UnicodeError) -> tuple[bytes, int]:
    from mocaviewer.model.names import readable

    assert isinstance(error, UnicodeEncodeError)
    text = readable(error.object[error.start : error.end])
    if error.encoding == "utf-8":
        return text.encode("utf-8", "backslashreplace"), error.end
    return text.encode("ascii", "backslashreplace"), error.end


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def print_json(result: Any) -> None:
    """Print dictionaries, dataclasses, paths, file errors and numpy values. NaN becomes null."""
    import msgspec

    try:
        encoded = msgspec.json.encode(result, enc_hook=_plain)
    except UnicodeEncodeError:
        encoded = msgspec.json.encode(_encodable(result))
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded + b"\n")
    sys.stdout.buffer.flush()


def _plain(value: Any) -> Any:
    if isinstance(value, FileError):
        return {"path": value.path, "message": str(value)}
    if isinstance(value, Path):
        return str(value)
    return value.tolist()


def _encodable(value: Any) -> Any:
    """`value` with file names that are not UTF-8 made readable. A path is escaped, so that it still opens."""
    import msgspec

    from mocaviewer.model.names import readable

    if isinstance(value, Path):
        return msgspec.Raw(json.dumps(str(value)))
    if isinstance(value, str):
        return readable(value)
    if isinstance(value, FileError):
        return _encodable(_plain(value))
    if isinstance(value, dict):
        return {_encodable(key): _encodable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(each) for each in value]
    if value is None or type(value) in (bool, int, float):
        return value
    return _encodable(msgspec.to_builtins(value, enc_hook=_plain))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print aligned columns, numbers to the right and floats with two decimals."""
    values = list(rows)
    columns = []
    for position, heading in enumerate(header):
        column = [row[position] for row in values]
        cells = [heading, *map(_cell, column)]
        width = max(map(len, cells))
        if all(isinstance(value, int | float) for value in column):
            columns.append([cell.rjust(width) for cell in cells])
        else:
            columns.append([cell.ljust(width) for cell in cells])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    if isnan(value):
        return "–"
    return f"{value:.2f}"


def warn(message: object) -> None:
    print(f"mocaviewer: {message}", file=sys.stderr)


def exit_status(problems: Sized) -> int:
    """Of a command that has done what it could: 1 if anything went wrong, else 0."""
    if problems:
        return 1
    return 0


def terminal_progress(task: str) -> Progress:
    """A percentage on stderr that erases itself when done; silent when stderr is not a terminal."""
    if not sys.stderr.isatty():
        return no_progress

    def show(fraction: float) -> None:
        line = f"{task} {fraction:4.0%}"
        if fraction >= 1:
            line = " " * len(line)
        print(line, end="\r", file=sys.stderr, flush=True)

    return show
