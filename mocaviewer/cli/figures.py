"""What commands with tables and figures share: the size option, and where each of them is written."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.cli.options import refuse_existing
from mocaviewer.errors import FileError, InputError

if TYPE_CHECKING:
    from mocaviewer.analysis.table import Table
    from mocaviewer.charts.chart import Chart, Size


def add_size_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--size", type=_figure_size, metavar="WIDTHxHEIGHT", help="of a figure in millimetres, such as 85x60"
    )


def output_files(args: argparse.Namespace, tables: Sequence[str], charted: Sequence[str]) -> dict[Path, str]:
    """The files that `--output` and `--table` ask for, all checked before any is written.

    Each comes with the name of its table or figure, or "" for the command's default. A folder gets all
    `tables` as CSV, and those that are `charted` as figures too.
    """
    from mocaviewer.charts.chart import FORMATS

    output = args.output
    if output is None:
        return {}
    files = {}
    if output.is_dir() or not output.suffix:
        if args.table:
            tables = [args.table]
        for name in tables:
            files[output / f"{name}.csv"] = name
            if name in charted:
                files |= {output / f"{name}{suffix}": name for suffix in FORMATS}
    elif output.suffix.lower() not in (".csv", *FORMATS):
        raise FileError(output, "must be a .csv, .png, .svg or .pdf, or a folder")
    elif output.suffix.lower() in FORMATS and args.table and args.table not in charted:
        raise InputError(f"the {args.table} table has no plot; choose from {', '.join(charted)}")
    else:
        files[output] = args.table or ""
    refuse_existing(args, *files)
    return files


def write_output(path: Path, content: "Table | Chart", size: "Size | None") -> None:
    """Save a table, or a figure of this size, making its folder if need be."""
    from mocaviewer.analysis.table import Table
    from mocaviewer.io.store.outputs import make_folder

    make_folder(path.parent)
    if isinstance(content, Table):
        content.save(path)
        return
    from mocaviewer.charts.rendering import save_chart

    save_chart(content, path, size)


def _figure_size(text: str) -> tuple[float, float]:
    from mocaviewer.charts.chart import check_size

    sides = re.fullmatch(r"(\d+\.?\d*)\s*[x×]\s*(\d+\.?\d*)\s*(mm)?", text.strip().lower())
    if not sides:
        raise argparse.ArgumentTypeError(
            f'"{text}" is not a width and a height in millimetres, such as 85x60'
        )
    size = float(sides[1]), float(sides[2])
    try:
        check_size(size)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return size
