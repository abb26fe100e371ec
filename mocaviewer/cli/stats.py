"""`mocaviewer stats`: the MoCA paper's tables and figures, for any folder of cut recordings."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    from mocaviewer.analysis.histograms import Cubes
    from mocaviewer.analysis.statistics import Statistics
    from mocaviewer.analysis.table import Table
    from mocaviewer.charts.chart import Chart

_CHARTED = ("lengths", "spread", "shares")
_TABLES = ("actions", *_CHARTED, "instances")
_HISTOGRAMS = "histograms"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="FOLDER", help="a folder or one recording; nothing is changed")
    splits = "only this subfolder; may be repeated. The paper's Table 5 is of `training`"
    add("--split", action="append", metavar="NAME", help=splits)
    add("--action", action="append", metavar="NAME", help="only this action; may be repeated")
    add("--marker", default="", metavar="NAME", help="by default the skeleton's lead, such as PALM")
    add("--per-second", action="store_true", help="velocities in mm/s, not the paper's mm per sample")
    papers = "actions (the default) is Table 5, shares Table 4; lengths, spread and histograms Figs. 3 to 5"
    add("--table", choices=(*_TABLES, _HISTOGRAMS), help=papers)
    where = "save the table as .csv or its plot as .png, .svg or .pdf; a folder gets them all"
    add("-o", "--output", type=Path, metavar="OUT", help=where)
    add_size_option(parser)
    add_overwrite_option(parser)
    add_json_option(parser)
    add_recording_options(parser, videos=False)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.analysis.statistics import statistics
    from mocaviewer.analysis.statistics_tables import describe

    files = output_files(args, _TABLES, (*_CHARTED, _HISTOGRAMS))
    stats = statistics(
        args.path,
        split=args.split,
        marker=args.marker,
        per_second=args.per_second,
        progress=terminal_progress("measuring"),
        **recording_options(args),
    )
    for error in stats.errors:
        warn(error)
    if args.action:
        stats = stats.of_actions(args.action)
    for path, name in files.items():
        if path.suffix.lower() == ".csv":
            write_output(path, _table(args, stats, name), args.size)
        else:
            write_output(path, _chart(args, stats, name or "lengths"), args.size)
    if args.json:
        print_json(_as_json(stats))
    else:
        if not (files and args.table == _HISTOGRAMS):
            table = _table(args, stats, args.table or "")
            print_table(table.headings, table.shown_rows)
        print(describe(stats))
        if files:
            print(f"Wrote {args.output}")
    return exit_status(stats.errors)


def _table(args: argparse.Namespace, stats: "Statistics", name: str) -> "Table":
    from mocaviewer.analysis.histograms import cubes_table
    from mocaviewer.analysis.table import Column

    if name != _HISTOGRAMS:
        return stats.table(name)
    groups = [((action,), pair) for action, pair in _histograms(args, stats).items()]
    return cubes_table([Column("action", "Action")], groups)


def _chart(args: argparse.Namespace, stats: "Statistics", name: str) -> "Chart":
    from mocaviewer.charts.histograms import histograms_chart
    from mocaviewer.charts.statistics import CHARTS

    if name == _HISTOGRAMS:
        return histograms_chart(_histograms(args, stats))
    return CHARTS[name](stats)


def _histograms(args: argparse.Namespace, stats: "Statistics") -> "dict[str, list[Cubes]]":
    from mocaviewer.analysis.statistics import action_histograms
    from mocaviewer.io.loading import load

    return action_histograms(stats, partial(load, **recording_options(args)), terminal_progress("counting"))


def _as_json(stats: "Statistics") -> dict[str, Any]:
    from mocaviewer.io.moca import in_words

    groups = stats.groups
    instances = stats.by_action()
    actions = []
    for row in stats.actions:
        lengths: dict[str, list[float]] = {group: [] for group in groups}
        for instance in instances[row.action]:
            lengths[instance.group].append(instance.seconds)
        actions.append(row._asdict() | {"name": in_words(row.action), "lengths": lengths})
    return {
        "actions": actions,
        "markers": stats.markers,
        "rate": stats.rate,
        "velocity_unit": stats.velocity_unit,
        "errors": stats.errors,
    }
