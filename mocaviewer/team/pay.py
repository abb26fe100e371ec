"""Who is to be paid for what."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from mocaviewer.io import team, text
from mocaviewer.io.dataset import find_recordings
from mocaviewer.io.project import Task
from mocaviewer.model import Annotation
from mocaviewer.model.tiers import size_of
from mocaviewer.team.assignments import assignments_for
from mocaviewer.team.status import Status, statuses
from mocaviewer.team.task_rules import Rules, rules_for
from mocaviewer.team.tiers import own_work


class Payment(NamedTuple):
    """What one person gets for one recording. `reasons` say why it is nothing, if they did not pass."""

    annotator: str
    recording: Path
    state: str
    items: int
    amount: Decimal
    reasons: list[str]


class Total(NamedTuple):
    """One person's: how many of their `recordings` passed, and the sum."""

    passed: int
    recordings: int
    amount: Decimal


def payments_for(folder: Path, task_file: Path | None = None) -> list[Payment]:
    """For all that is assigned or has been worked on in a dataset, but for the leads' own work."""
    assignments = assignments_for(folder)
    payments = []
    for entry in find_recordings(folder, lone_videos=True):
        rules = rules_for(entry.path.parent, task_file) or Rules(Task())
        for status in statuses(entry.path, assignments):
            if not rules.task.is_led_by(status.annotator):
                payments.append(payment(status, rules))
    return payments


def payment(status: Status, rules: Rules) -> Payment:
    """Work is paid if it was assigned and handed in, and meets the rules as it is saved now."""
    recording, name = status.recording, status.annotator
    annotation = Annotation()
    if status.state not in ("not started", "unreadable"):
        annotation = team.saved_by(recording, name)
    items = sum(map(size_of, own_work(annotation).tiers))
    if status.problem:
        reasons = [status.problem]
    elif not status.is_assigned:
        reasons = ["It was not assigned to them."]
    elif status.state in ("not started", "in progress"):
        reasons = ["It was not handed in."]
    else:
        reasons = rules.verdict(recording, name, annotation)

    amount = Decimal(0)
    if not reasons:
        # From the text of each rate, so that 0.10 is ten cents exactly.
        amount = Decimal(str(rules.task.pay)) + items * Decimal(str(rules.task.pay_per_item))
    return Payment(name, recording, status.state, items, amount, reasons)


def totals(payments: Iterable[Payment]) -> dict[str, Total]:
    """By person, in the order of their names."""
    by_person: dict[str, list[Payment]] = {}
    for each in payments:
        by_person.setdefault(each.annotator, []).append(each)
    found = {}
    for name, own in sorted(by_person.items()):
        passed = sum(not each.reasons for each in own)
        amount = sum((each.amount for each in own), Decimal(0))
        found[name] = Total(passed, len(own), amount)
    return found


def write_payments(path: Path, payments: Sequence[Payment], folder: Path) -> None:
    """A row per person and recording, which is named by its path in `folder`."""
    header = ("annotator", "recording", "state", "items", "passed", "pay", "why_not")
    rows = []
    for each in sorted(payments):
        recording = each.recording.name
        if folder.is_dir():
            recording = each.recording.relative_to(folder).as_posix()
        passed = "yes"
        if each.reasons:
            passed = "no"
        rows.append(
            (each.annotator, recording, each.state, each.items, passed, each.amount, " ".join(each.reasons))
        )
    text.write_csv(path, header, rows)
