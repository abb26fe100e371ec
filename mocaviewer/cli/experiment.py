"""`mocaviewer experiment`: design, plan, run, analyse and export a similarity experiment."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.cli import experiment_results
from mocaviewer.cli.options import add_overwrite_option, refuse_existing
from mocaviewer.cli.output import add_json_option, print_json, print_table, terminal_progress, warn
from mocaviewer.cli.parser import add_subcommand
from mocaviewer.errors import FileError, InputError, needing_qt

if TYPE_CHECKING:
    from mocaviewer.experiment import Design
    from mocaviewer.experiment.plan import Plan
    from mocaviewer.experiment.pool import Pool

_SOURCE = "a dataset folder, for the default design, or a design's .toml file"


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")

    design = add_subcommand(steps, "design", _design, "write a design file, with every setting explained")
    _add_design_options(design)
    design.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.toml", help="the file to write"
    )
    add_overwrite_option(design)

    plan = add_subcommand(steps, "plan", _plan, "list one participant's trials; nothing is written")
    _add_design_options(plan)
    _add_participant_option(plan)
    add_json_option(plan)

    running = add_subcommand(steps, "run", _run, "run a participant full screen, or go on where they stopped")
    _add_design_options(running)
    _add_participant_option(running)
    _add_display_option(running)
    running.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="the folder of results (DESIGN-results)"
    )

    summary = "analyse the runs of one or many participants"
    experiment_results.configure(add_subcommand(steps, "results", experiment_results.run, summary))

    summary = "write the stimuli as MP4 with tables of trials, or with --web a whole site"
    export = add_subcommand(steps, "export", _export, summary)
    _add_design_options(export)
    export.add_argument("--participant", action="append", default=[], metavar="ID", help="may be repeated")
    export.add_argument("--web", action="store_true", help="a static site that runs the design in a browser")
    export.add_argument("--plans", type=int, metavar="N", help="with --web, how many plans it holds (48)")
    export.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder"
    )
    export.add_argument("--whole-trials", action="store_true", help="a movie per trial, not per instance")

    timing = add_subcommand(steps, "timing", _timing, "count the frames that this machine shows late")
    _add_design_options(timing, nargs="?")
    _add_display_option(timing)
    timing.add_argument("--seconds", type=float, default=20.0, help="how long to measure (20)")
    add_json_option(timing)


def _add_design_options(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("source", type=Path, nargs=nargs, metavar="FOLDER", help=_SOURCE)
    parser.add_argument("--seed", type=int, metavar="N", help="in place of the design's seed")
    parser.add_argument("--trials", type=int, metavar="N", help="trials in total")
    parser.add_argument("--actions", metavar="A,B,...", help="the actions to compare")
    parser.add_argument("--conditions", metavar="A,B,...", help='such as "normal,points inverted,still"')
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="any other setting")


def _add_participant_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--participant", required=True, metavar="ID", help="letters, digits, _ or -")


def _add_display_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--display", type=int, default=1, metavar="N", help="which display, from 1")


def run(args: argparse.Namespace) -> int | None:
    with needing_qt("stimuli"):
        status: int | None = args.subcommand(args)
    return status


def _chosen_design(args: argparse.Namespace) -> "Design":
    import tomllib

    from mocaviewer.experiment import Design, read_design
    from mocaviewer.experiment.design import format_note
    from mocaviewer.io.dataset import absolute

    if _is_design(args.source):
        design = read_design(args.source)
        note = format_note(args.source)
        if note:
            warn(note)
    else:
        design = Design(dataset=str(absolute(args.source)))
    settings: dict[str, object] = {}
    if args.seed is not None:
        settings["seed"] = args.seed
    if args.trials is not None:
        settings |= {"trials": args.trials, "trials_per_pair": 0}
    if args.actions:
        settings["actions"] = args.actions
    if args.conditions:
        settings["conditions"] = args.conditions
    for name, _, value in (each.partition("=") for each in args.set):
        try:
            settings[name.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:  # A bare word, since the shell takes the quotes off.
            settings[name.strip()] = value
    return design.changed(**settings)


def _is_design(source: Path) -> bool:
    return source.suffix.lower() == ".toml"


def _design(args: argparse.Namespace) -> None:
    from mocaviewer.experiment import load_pool, make_plan, write_design

    if not _is_design(args.output):
        raise FileError(args.output, "a design's name ends in .toml")
    refuse_existing(args, args.output)
    pool = load_pool(_chosen_design(args), terminal_progress("reading"))
    plan = make_plan(pool, "1")
    write_design(pool.design, args.output)
    print(f"Wrote {args.output}")
    _print_summary(pool, plan)


def _plan(args: argparse.Namespace) -> None:
    from mocaviewer.experiment import load_pool, make_plan, report

    pool = load_pool(_chosen_design(args), terminal_progress("reading"))
    plan = make_plan(pool, args.participant)
    if args.json:
        print_json(_plan_as_json(pool, plan))
        return
    header = ["trial", "A", "B", "Target", "correct"]
    if plan.design.conditions:
        header.append("condition")
    rows = []
    for number, trial in zip(plan.numbers, plan.sequence, strict=True):
        name = f"{trial.phase} {number}".removeprefix("main ")
        shown = [f"{x.action} ({x.recording} {x.instance + 1}, {x.seconds:.2f} s)" for x in trial.stimuli]
        rows.append([name, *shown, trial.correct, trial.condition][: len(header)])
    print_table(header, rows)
    print()
    losses = report.losses_table(pool)
    print_table(losses.header, losses.rows)
    print()
    _print_summary(pool, plan)


def _plan_as_json(pool: "Pool", plan: "Plan") -> dict[str, object]:
    from mocaviewer.experiment.observers import cue_scores
    from mocaviewer.experiment.table import described

    by_phase: dict[str, list[object]] = {"main": [], "practice": [], "catch": []}
    for position, trial in enumerate(plan.sequence):
        facts = {"correct": trial.correct, "condition": trial.condition, "position": position + 1}
        by_phase[trial.phase].append({"trial": plan.numbers[position], **described(trial), **facts})
    return {
        "participant": plan.participant,
        "seed": plan.design.seed,
        "design": plan.design,
        "trials": by_phase["main"],
        "practice": by_phase["practice"],
        "catch": by_phase["catch"],
        "expected_minutes": round(plan.expected_seconds / 60, 1),
        "left_out": pool.left_out,
        "left_out_by_action": {action: dict(lost) for action, lost in pool.losses.items()},
        "cues": [{"condition": name, **scores} for name, scores in cue_scores(pool).items()],
        "notes": plan.notes,
    }


def _print_summary(pool: "Pool", plan: "Plan") -> None:
    from mocaviewer.experiment.observers import cue_scores
    from mocaviewer.experiment.report import cue_sentences

    print(pool.summary)
    print(plan.summary)
    for note in (*cue_sentences(cue_scores(pool)), *plan.notes):
        print(f"{note}.")


def _run(args: argparse.Namespace) -> None:
    from mocaviewer.experiment.design import results_folder

    design = _chosen_design(args)
    if args.output:
        folder = args.output
    elif _is_design(args.source):
        folder = results_folder(args.source)
    else:
        folder = results_folder(Path("experiment"))
    from mocaviewer.gui.features.experiment.standalone import run_participant

    print(run_participant(design, args.participant, folder, args.display, terminal_progress("reading")))


def _export(args: argparse.Namespace) -> None:
    if args.web and args.whole_trials:
        raise InputError("--whole-trials is for movies, not for --web")
    if args.plans is not None and (args.participant or not args.web):
        raise InputError("--plans goes with --web, in place of --participant")
    if args.web:
        _export_site(args)
    elif args.participant:
        _export_movies(args)
    else:
        raise InputError("name a --participant to export movies for, or ask for a site with --web")


def _export_site(args: argparse.Namespace) -> None:
    from mocaviewer.experiment.web.site import PLANS, export_site

    plans = PLANS
    if args.plans is not None:
        plans = args.plans
    design = _chosen_design(args)
    progress = terminal_progress("writing")
    print(export_site(design, args.output, plans=plans, participants=args.participant, progress=progress))


def _export_movies(args: argparse.Namespace) -> None:
    from mocaviewer.gui.core.application import application
    from mocaviewer.gui.features.experiment.movies import export_stimuli

    application()  # For its fonts; no display is needed.
    design, progress = _chosen_design(args), terminal_progress("writing")
    count = export_stimuli(
        design, args.participant, args.output, whole_trials=args.whole_trials, progress=progress
    )
    print(f"Wrote {count} movies and their conditions to {args.output}")


def _timing(args: argparse.Namespace) -> int:
    from mocaviewer.gui.features.experiment.standalone import check_timing

    if not 0 < args.seconds <= 3600:
        raise InputError("--seconds must be above 0 and at most 3600")
    design = None
    if args.source:
        design = _chosen_design(args)
    check = check_timing(design, args.seconds, args.display)
    if args.json:
        print_json(check)
    else:
        print(check)
    return int(not check.passed)
