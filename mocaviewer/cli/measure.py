"""`mocaviewer measure`: measures of each instance or stride, mean curves and time budgets."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.cli.figures import add_size_option, output_files, write_output
from mocaviewer.cli.options import add_overwrite_option, add_recording_options, recording_options
from mocaviewer.cli.output import (
    add_json_option,
    exit_status,
    print_json,
    print_table,
    terminal_progress,
    warn,
)

if TYPE_CHECKING:
    from mocaviewer.analysis.measures.dataset import Measures
    from mocaviewer.charts.chart import Chart

_CHARTED = ("curves", "budget")
_TABLES = ("instances", "strides", "summary", *_CHARTED)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a recording or a folder; nothing is changed")
    signals = "measure this signal, such as PALM or LKneeAngles.x; may be repeated"
    add("--signal", action="append", default=[], metavar="NAME", help=signals)
    add("--tier", default="", metavar="NAME", help="by default the index, else strides, else the first tier")
    groups = "label, side, subject, recording or folder; may be repeated"
    add("--by", action="append", default=[], metavar="GROUP", help=groups)
    add("--no-mirror", action="store_true", help="measure the named side's signal in both sides' strides")
    add("--table", choices=_TABLES, help="by default the instances or, with no signal, strides or budget")
    where = "save the table as .csv, or curves or budget as .png, .svg or .pdf; a folder gets them all"
    add("-o", "--output", type=Path, metavar="OUT", help=where)
    add_size_option(parser)
    add_overwrite_option(parser)
    add_json_option(parser)
    add_recording_options(parser, videos=False)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.analysis.measures.dataset import measure

    files = output_files(args, _TABLES, _CHARTED)
    measures = measure(
        args.path,
        args.signal,
        tier=args.tier,
        by=args.by,
        mirror=not args.no_mirror,
        progress=terminal_progress("measuring"),
        **recording_options(args),
    )
    for error in measures.errors:
        warn(error)
    writes_all_tables = len(files) > 1 and not args.table
    for path, name in files.items():
        if writes_all_tables and not measures.table(name).rows:
            continue
        if path.suffix.lower() == ".csv":
            write_output(path, measures.table(name), args.size)
        else:
            write_output(path, _chart(measures, name), args.size)

    table = measures.table(args.table or "")
    if args.json:
        rows = [dict(zip(table.names, row, strict=True)) for row in table.shown_rows]
        about = {"tier": measures.tier, "notes": measures.notes, "errors": measures.errors}
        print_json({"rows": rows, "units": table.units} | about)
    else:
        if not files:
            shown = table.narrowed()
            print_table(shown.headings, shown.shown_rows)
        print(" ".join(measures.notes))
        if files:
            print(f"Wrote {args.output}")
    return exit_status(measures.errors)


def _chart(measures: "Measures", name: str) -> "Chart":
    """By default the curves, if there are any."""
    from mocaviewer.charts.measures import CHARTS

    if name:
        return CHARTS[name](measures)
    if measures.table("curves").rows:
        return CHARTS["curves"](measures)
    return CHARTS["budget"](measures)
