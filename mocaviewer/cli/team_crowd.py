"""`mocaviewer team pack`, `pack-work`, `collect` and `pay`: for annotators who do not share the folder."""

import argparse
from pathlib import Path

from mocaviewer.cli.options import add_overwrite_option, refuse_existing
from mocaviewer.cli.output import exit_status, print_json, print_table, terminal_progress, warn
from mocaviewer.cli.parser import ExpandWildcards
from mocaviewer.cli.team_tasks import add_task_option
from mocaviewer.errors import FileError
from mocaviewer.wording import counted


def configure_pack(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DATASET", help="the dataset's folder")
    # Not `annotator`, which would have to be someone who has saved work.
    parser.add_argument("--annotator", dest="person", default="", metavar="NAME", help="whose assignment")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.zip", help="the file to write"
    )
    add_overwrite_option(parser)


def run_pack(args: argparse.Namespace) -> None:
    from mocaviewer.team.packing import pack_assignment

    refuse_existing(args, args.output)
    _report(args, pack_assignment(args.folder, args.person, args.output, terminal_progress("packing")))


def run_pack_work(args: argparse.Namespace) -> None:
    from mocaviewer.team.assignments import assignments_for
    from mocaviewer.team.packing import pack_work
    from mocaviewer.team.status import not_handed_in

    refuse_existing(args, args.output)
    _report(args, pack_work(args.folder, args.person, args.output))
    assignments = assignments_for(args.folder)
    assert assignments
    # Without a name, the assignment is one person's.
    name = args.person or next(iter(assignments.recordings))
    if waiting := not_handed_in(assignments, name):
        warn(waiting)


def configure_collect(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DATASET", help="the dataset's folder")
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        action=ExpandWildcards,
        metavar="FILE.zip",
        help="what the annotators sent",
    )
    _add_pay_options(parser)


def run_collect(args: argparse.Namespace) -> int:
    from mocaviewer.team.assignments import assignments_for
    from mocaviewer.team.collecting import collect

    refuse_existing(args, args.output)
    assignments = assignments_for(args.folder)
    if assignments is None:
        raise FileError(args.folder, "has no assignments, so nothing can be collected for it")
    collected, problems = collect(args.files, assignments, args.task)
    if not args.json:
        for each in collected:
            print(f"{each.file}: {each.annotator}'s work on {counted(len(each.recordings), 'recording')}.")
    for problem in problems:
        warn(problem)
    _pay(args, {"collected": collected, "errors": problems})
    return exit_status(problems)


def configure_pay(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DATASET", help="the dataset's folder")
    _add_pay_options(parser)


def run_pay(args: argparse.Namespace) -> None:
    refuse_existing(args, args.output)
    _pay(args, {})


def _add_pay_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="PAY.csv", help="write who is paid for what")
    add_overwrite_option(parser)
    add_task_option(parser)


def _report(args: argparse.Namespace, count: int) -> None:
    if args.json:
        print_json({"output": args.output, "recordings": count})
    else:
        print(f"Wrote {args.output}. Recordings: {count}.")


def _pay(args: argparse.Namespace, also: dict[str, object]) -> None:
    from mocaviewer.io.dataset import absolute
    from mocaviewer.team.pay import payments_for, totals, write_payments

    folder = absolute(args.folder)
    payments = payments_for(folder, args.task)
    if args.output:
        write_payments(args.output, payments, folder)
    by_person = totals(payments)
    if args.json:
        rows = [each._asdict() | {"amount": float(each.amount)} for each in payments]
        amounts = {name: float(total.amount) for name, total in by_person.items()}
        print_json({**also, "payments": rows, "totals": amounts})
        return
    table = [
        (name, f"{total.passed} of {total.recordings}", f"{total.amount:.2f}")
        for name, total in by_person.items()
    ]
    print_table(("annotator", "recordings that pass", "pay"), table)
    if args.output:
        print(f"Wrote {args.output}")
    else:
        print("--output writes each recording, with why it did not pass.")
