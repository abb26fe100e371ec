"""`mocaviewer team hand-in` and `check`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.output import exit_status, print_json, print_table
from mocaviewer.errors import FileError, InputError, MocaviewerError

if TYPE_CHECKING:
    from mocaviewer.team.task_rules import Rules

_MOST_PROBLEMS = 3


def configure_hand_in(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RECORDING", help="the one to hand in")
    parser.add_argument("--annotator", required=True, metavar="NAME", help="whose saved work it is")
    parser.add_argument(
        "--answer", action="append", default=[], metavar="TEXT", help="once per question, in order"
    )
    add_task_option(parser)


def run_hand_in(args: argparse.Namespace) -> int:
    from mocaviewer.io import team
    from mocaviewer.io.dataset import absolute

    path = absolute(args.path)
    if not path.is_file() or args.annotator not in team.annotators(path):
        raise FileError(args.path, f"is not a recording that {args.annotator} has saved work for")
    rules = _rules(args, path)
    questions = [question.text for question in rules.questions(path)]
    if len(args.answer) != len(questions):
        asked = "".join(f"\n  {k}. {text}" for k, text in enumerate(questions, 1))
        raise InputError(f"the task has {len(questions)} questions here; give --answer once for each{asked}")
    answers = dict(zip(questions, args.answer, strict=True))
    problems = rules.hand_in(path, args.annotator, team.saved_by(path, args.annotator), answers)
    if args.json:
        print_json({"passed": not problems, "problems": problems})
    elif problems:
        print("\n  ".join(["Not accepted:", *problems]))
    else:
        print(rules.acceptance(path))
    return exit_status(problems)


def configure_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a recording or a dataset; nothing is changed"
    )
    parser.add_argument("--annotator", metavar="NAME", help="only this person's submissions")
    add_task_option(parser)


def run_check(args: argparse.Namespace) -> None:
    from mocaviewer.io import team
    from mocaviewer.io.dataset import find_recordings
    from mocaviewer.io.store import submissions
    from mocaviewer.team.status import state_of

    results: list[dict[str, Any]] = []
    for entry in find_recordings(args.path, lone_videos=True):
        rules = _rules(args, entry.path)
        for name in team.annotators(entry.path):
            if args.annotator and args.annotator != name:
                continue
            state = "unreadable"
            try:
                state = state_of(entry.path, name)
                attempts = len(submissions.attempts(entry.path, name))
                problems = rules.verdict(entry.path, name, team.saved_by(entry.path, name))
            except MocaviewerError as error:
                attempts, problems = 0, [str(error)]
            about = {"recording": entry.name, "annotator": name, "attempts": attempts, "state": state}
            results.append(about | {"passed": not problems, "problems": problems})
    passed = sum(result["passed"] for result in results)
    if args.json:
        print_json({"submissions": results, "passed": passed, "failed": len(results) - passed})
        return
    rows = [(each["recording"], each["annotator"], each["attempts"], *_verdict(each)) for each in results]
    if rows:
        print_table(("recording", "annotator", "attempts", "result", "why"), rows)
    print(f"Submissions that pass: {passed} of {len(results)}.")


def _verdict(result: dict[str, Any]) -> tuple[str, str]:
    """A submission's result in a word, and why."""
    problems = result["problems"]
    if problems:
        why = " ".join(problems[:_MOST_PROBLEMS])
        if len(problems) > _MOST_PROBLEMS:
            why += f" And {len(problems) - _MOST_PROBLEMS} more; --json lists all."
        return "FAIL", why
    if result["state"] == "changed since hand-in":
        return "pass", "It has been changed since it was handed in."
    return "pass", ""


def add_task_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task", type=Path, metavar="FILE", help="by default the dataset's mocaviewer-task.toml"
    )


def _rules(args: argparse.Namespace, recording: Path) -> "Rules":
    from mocaviewer.io.project import TASK
    from mocaviewer.team.task_rules import rules_for

    rules = rules_for(recording.parent, args.task)
    if rules is None:
        raise FileError(recording, f"has no {TASK} in or above its folder; name a task file with --task")
    return rules
