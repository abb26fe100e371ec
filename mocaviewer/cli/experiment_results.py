"""`mocaviewer experiment results`: print the analysis, and save its tables and figures."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.cli.figures import add_size_option, output_files, write_output
from mocaviewer.cli.options import add_overwrite_option
from mocaviewer.cli.output import add_json_option, print_json, print_table, warn
from mocaviewer.cli.parser import ExpandWildcards
from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.charts.chart import Chart
    from mocaviewer.experiment.record import Run
    from mocaviewer.experiment.results import Results

_CHARTED = ("conditions", "actions", "observers", "confusion")
_TABLES = ("trials", "participants", *_CHARTED)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        type=Path,
        nargs="+",
        action=ExpandWildcards,
        metavar="PATH",
        help="a folder of results, or runs in it",
    )
    add("--keep-all", action="store_true", help="keep flagged participants in the group")
    where = "save a table as .csv or its plot as .png, .svg or .pdf; a folder gets them all"
    add("-o", "--output", type=Path, metavar="OUT", help=where)
    which = "which to save; by default all trials, or the plot of the conditions or else of the observers"
    add("--table", choices=_TABLES, help=which)
    add("--model", default="", metavar="NAME", help="the model beside people in the plot of confusion")
    add_size_option(parser)
    add_overwrite_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    from mocaviewer.experiment import analyse, report

    if args.table and not args.output:
        raise InputError("--table chooses what to save; say where with --output")
    runs = _read_runs(args.paths)
    tables = list(_TABLES)
    if not any(each.plan.design.conditions for each in runs):
        tables.remove("conditions")
    if args.table and args.table not in tables:
        raise InputError("these runs have no conditions")
    files = output_files(args, tables, _CHARTED)
    # The trials come first, since they can be saved even if there is nothing to analyse yet.
    others = {}
    for path, name in files.items():
        if _is_table(path) and name in ("", "trials"):
            _save_trials(path, runs)
        else:
            others[path] = name
    results = analyse(runs, keep_all=args.keep_all)
    for path, name in others.items():
        if _is_table(path):
            write_output(path, results.table(name), args.size)
        else:
            write_output(path, _chart(results, name, args.model), args.size)

    for note in results.notes:
        warn(note)
    if args.json:
        print_json(results)
        return
    print(report.headline(results))
    for table in report.tables(results):
        print()
        print_table(table.header, table.rows)
    print(f"\n{report.legend(results)}")
    if files:
        print(f"Wrote {args.output}")


def _read_runs(paths: list[Path]) -> "list[Run]":
    """A design stands for its folder of results."""
    from mocaviewer.experiment import read_runs
    from mocaviewer.experiment.design import results_folder

    places = []
    for path in paths:
        if path.suffix.lower() == ".toml" and results_folder(path).is_dir():
            places.append(results_folder(path))
        else:
            places.append(path)
    return read_runs(places)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _save_trials(path: Path, runs: "list[Run]") -> None:
    from mocaviewer.experiment.runs import export_trials
    from mocaviewer.io.store.outputs import make_folder

    make_folder(path.parent)
    export_trials(path, runs)


def _chart(results: "Results", name: str, model: str) -> "Chart":
    from mocaviewer.experiment import result_charts

    if name == "confusion":
        return result_charts.choices_chart(results, model)
    if name == "actions":
        return result_charts.actions_chart(results)
    if name == "observers" or not results.conditions:
        return result_charts.observers_chart(results)
    return result_charts.conditions_chart(results)
