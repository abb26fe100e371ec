"""`mocaviewer team assign`, `status` and `consensus`: what whoever leads a team does."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from mocaviewer.cli.folders import for_each_recording
from mocaviewer.cli.output import exit_status, print_json, print_table, warn

if TYPE_CHECKING:
    from mocaviewer.team.status import Status

_HANDED_IN = {"handed in": "yes", "changed since hand-in": "changed since", "refused": "refused"}


def configure_assign(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="DATASET", help="the dataset's folder")
    parser.add_argument("names", nargs="+", metavar="NAME", help="all the annotators")
    parser.add_argument(
        "--overlap", type=_share, default=0.2, metavar="SHARE", help="of recordings that two people get (0.2)"
    )
    parser.add_argument("--seed", type=int, default=0, help="for another draw")


def run_assign(args: argparse.Namespace) -> None:
    from mocaviewer.io.project import ASSIGNMENTS
    from mocaviewer.team.assignments import assign

    assignments = assign(args.path, args.names, args.overlap, seed=args.seed)
    if args.json:
        print_json({"assignments": assignments.recordings})
        return
    people = Counter(each for own in assignments.recordings.values() for each in own)
    rows = [
        (name, len(own), sum(people[each] > 1 for each in own))
        for name, own in assignments.recordings.items()
    ]
    print_table(("annotator", "recordings", "shared with another"), rows)
    print(f"Wrote {assignments.folder / ASSIGNMENTS}")


def configure_status(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a dataset")


def run_status(args: argparse.Namespace) -> int:
    from mocaviewer.io.dataset import find_recordings
    from mocaviewer.team.assignments import assignments_for
    from mocaviewer.team.status import statuses

    assignments = assignments_for(args.path)
    found: list[Status] = []
    untouched = []
    for entry in find_recordings(args.path, lone_videos=True):
        of_entry = statuses(entry.path, assignments)
        found += of_entry
        if all(each.state == "not started" for each in of_entry):
            untouched.append(entry.name)
    problems = [each.problem for each in found if each.problem]
    for problem in problems:
        warn(problem)
    started = [each for each in found if each.state not in ("not started", "unreadable")]
    by_person = {name: Counter[str]() for name in sorted({each.annotator for each in found})}
    for each in found:
        by_person[each.annotator][each.state] += 1

    if args.json:
        work = [_as_json(each) for each in started]
        waiting = [_as_json(each) for each in found if each.state == "not started"]
        print_json(
            {"work": work, "not_started": waiting, "people": by_person, "without_annotators": untouched}
        )
    else:
        _print_status(started, by_person)
        print(f"Recordings that no named annotator has worked on: {len(untouched)}.")
    return exit_status(problems)


def configure_consensus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a dataset or a recording")
    parser.add_argument("--tier", default="", metavar="NAME", help="by default the cuts, or the first shared")
    parser.add_argument("--tolerance", type=float, default=0.1, metavar="SECONDS", help="for agreeing (0.1)")
    parser.add_argument("--annotator", default="", metavar="NAME", help="save it in this person's work")
    parser.add_argument("--publish", action="store_true", help="make what needs no decision the index")
    parser.set_defaults(saves_work=True)


def run_consensus(args: argparse.Namespace) -> int:
    from mocaviewer.team.settling import settle

    choices = {"tier": args.tier, "tolerance": args.tolerance, "publish": args.publish}
    results, errors = for_each_recording(
        args.path,
        "comparing",
        lambda entry, _: settle(entry.path, args.annotator, **choices),
        lone_videos=True,
    )
    if args.json:
        print_json({"recordings": results, "errors": errors})
        return exit_status(errors)
    rows = []
    for each in results:
        if each.state == "no work":
            continue
        is_index = ""
        if each.is_published:
            is_index = "yes"
        rows.append(
            (each.recording.stem, ", ".join(each.annotators), each.state, each.disagreements, is_index)
        )
    if rows:
        print_table(("recording", "annotators", "state", "disagreements", "is the index"), rows)
    left = [each for each in results if each.state == "to decide"]
    summary = f"Disagreements left: {sum(each.disagreements for each in left)}, in {len(left)} recordings."
    if left:
        summary += " Team > Consensus for the Dataset in the window leads to each."
    print(summary)
    return exit_status(errors)


def _share(text: str) -> float:
    """Such as 0.2 or 20%."""
    try:
        if text.endswith("%"):
            return float(text.removesuffix("%")) / 100
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f'"{text}" is not a share, such as 0.2 or 20%') from None


def _as_json(status: "Status") -> dict[str, object]:
    return {
        "recording": status.recording.stem,
        "annotator": status.annotator,
        "tiers": status.tiers,
        "handed_in": status.is_handed_in,
        "state": status.state,
        "assigned": status.is_assigned,
    }


def _print_status(started: list["Status"], by_person: dict[str, Counter[str]]) -> None:
    rows = []
    for each in started:
        tiers = ", ".join(f"{name} {count}" for name, count in each.tiers.items())
        rows.append((each.recording.stem, each.annotator, _HANDED_IN.get(each.state, ""), tiers))
    if rows:
        print_table(("recording", "annotator", "handed in", "tiers"), rows)
        print()
    for name, states in by_person.items():
        print(f"{name}: {', '.join(f'{count} {state}' for state, count in states.items())}.")
