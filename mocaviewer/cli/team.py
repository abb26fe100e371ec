"""`mocaviewer team`: who has done what, files from and for other tools, labels, and submissions."""

import argparse
from dataclasses import replace
from pathlib import Path

from mocaviewer.cli import team_crowd, team_exchange, team_lead, team_tasks
from mocaviewer.cli.options import add_recording_options, load_recording, recording_options
from mocaviewer.cli.output import (
    add_json_option,
    exit_status,
    print_json,
    print_table,
    terminal_progress,
    warn,
)
from mocaviewer.cli.parser import add_subcommand
from mocaviewer.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    # Each action's name, what adds its options, what runs it, and its summary.
    actions = (
        ("assign", team_lead.configure_assign, team_lead.run_assign, "share the recordings out among people"),
        ("status", team_lead.configure_status, team_lead.run_status, "list who has come how far with what"),
        (
            "consensus",
            team_lead.configure_consensus,
            team_lead.run_consensus,
            "settle what the annotators agree on, and list the rest",
        ),
        (
            "import",
            team_exchange.configure_import,
            team_exchange.run_import,
            "add tiers from ELAN, BORIS, CLAD or a table",
        ),
        (
            "export",
            team_exchange.configure_export,
            team_exchange.run_export,
            "write tiers for ELAN, CLAD or a spreadsheet",
        ),
        (
            "rename",
            _configure_rename,
            _rename,
            "rename a label across a dataset, keeping copies of the files replaced",
        ),
        (
            "publish",
            _configure_publish,
            _publish,
            "make a tier the shared index, keeping a copy of the one it replaces",
        ),
        (
            "hand-in",
            team_tasks.configure_hand_in,
            team_tasks.run_hand_in,
            "hand in one recording under the task's rules",
        ),
        (
            "check",
            team_tasks.configure_check,
            team_tasks.run_check,
            "report which submissions pass the task's rules",
        ),
        ("pack", team_crowd.configure_pack, team_crowd.run_pack, "put a person's assignment into a zip file"),
        ("pack-work", team_crowd.configure_pack, team_crowd.run_pack_work, "put your work into a zip file"),
        (
            "collect",
            team_crowd.configure_collect,
            team_crowd.run_collect,
            "take in the work that was sent back",
        ),
        ("pay", team_crowd.configure_pay, team_crowd.run_pay, "list who is to be paid for what"),
    )
    group = parser.add_subparsers(required=True, metavar="ACTION")
    for name, add_options, run_action, summary in actions:
        action = add_subcommand(group, name, run_action, summary)
        add_json_option(action)
        add_options(action)


def run(args: argparse.Namespace) -> int | None:
    status: int | None = args.subcommand(args)
    return status


def _configure_rename(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a dataset")
    parser.add_argument("old", metavar="OLD", help="the label as it is")
    parser.add_argument("new", metavar="NEW", help="what it is to be called")
    whose = parser.add_mutually_exclusive_group()
    whose.add_argument(
        "--annotator", default="", metavar="NAME", help="in this person's files, not the shared ones"
    )
    whose.add_argument("--everyone", action="store_true", help="in the shared files and in everyone's own")
    parser.add_argument("--dry-run", action="store_true", help="only count")


def _rename(args: argparse.Namespace) -> int:
    from mocaviewer.editing import renaming
    from mocaviewer.io import project
    from mocaviewer.io.dataset import absolute, find_recordings

    paths = [entry.path for entry in find_recordings(args.path, lone_videos=True)]
    new = args.new.strip()
    done = renaming.rename_in_files(
        paths,
        args.old,
        new,
        annotator=args.annotator,
        everyone=args.everyone,
        dry_run=args.dry_run,
        progress=terminal_progress("renaming"),
    )
    vocabulary = absolute(args.path) / project.VOCABULARY
    if vocabulary.is_file() and not args.dry_run and not args.annotator:
        renaming.rename_in_vocabulary(vocabulary, args.old, new)
    for problem in done.problems:
        warn(problem)

    header = ("recording", "annotator", "items")
    rows = [(path.stem, annotator, items) for path, annotator, items in done.changes]
    if args.json:
        changes = [dict(zip(header, row, strict=True)) for row in rows]
        print_json({"renamed": done.count, "changes": changes, "errors": done.problems})
        return exit_status(done.problems)

    if rows:
        print_table(header, rows)
    verb = "Renamed"
    if args.dry_run:
        verb = "Would rename"
    summary = f'{verb} "{args.old}" {done.count:,} times.'
    if not done.count and not args.everyone:
        summary += " --everyone looks in every annotator's files."
    print(summary)
    return exit_status(done.problems)


def _configure_publish(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RECORDING", help="whose index to replace")
    parser.add_argument("--tier", default="index", metavar="NAME", help="by default the annotator's cuts")
    add_recording_options(parser, videos=False)


def _publish(args: argparse.Namespace) -> None:
    from contextlib import closing

    from mocaviewer.editing.document import Document
    from mocaviewer.model.tiers import as_cuts, filled_tiers

    rec = load_recording(args, args.path)
    tier = next((tier for tier in filled_tiers(rec.annotation) if tier.name == args.tier), None)
    if tier is None:
        raise InputError(
            f'{args.annotator or "the shared annotation"} has nothing in "{args.tier}" for {rec.name}'
        )
    # The index says whose it is, so that it is never taken for a second opinion.
    cuts = replace(as_cuts(tier), annotator=args.annotator or tier.annotator)
    with closing(Document(args.path, **recording_options(args))) as document:
        document.publish(cuts)
    if args.json:
        print_json({"recording": rec.name, "index": [cut + 1 for cut in cuts.cuts]})
    else:
        print(f"The index of {rec.name} now has {len(cuts.cuts)} cuts.")
