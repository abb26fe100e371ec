"""How far each person has come with each recording."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from mocaviewer.errors import MocaviewerError
from mocaviewer.io import project, team
from mocaviewer.io.store import layout, sidecar, submissions
from mocaviewer.model import Annotation
from mocaviewer.model.tiers import filled_tiers, size_of
from mocaviewer.team.assignments import Assignments
from mocaviewer.team.tiers import digest_of, own_work
from mocaviewer.wording import first_few

_MOST_NAMED = 8

State = Literal["not started", "in progress", "refused", "handed in", "changed since hand-in", "unreadable"]


@dataclass(frozen=True)
class Status:
    """One person's work on one recording.

    Attributes
    ----------
    tiers
        How many instances, intervals or events each tier holds.
    is_assigned
        Whether it is theirs to do. Without assignments, everything is.
    problem
        Why it is unreadable.
    """

    recording: Path
    annotator: str
    state: State
    tiers: dict[str, int] = field(default_factory=dict)
    is_assigned: bool = True
    problem: str = ""

    @property
    def is_handed_in(self) -> bool:
        return self.state in ("handed in", "changed since hand-in")


def statuses(recording: Path, assignments: Assignments | None, only: str | None = None) -> list[Status]:
    """Of everyone who is assigned the recording or has worked on it, or of `only` one of them."""
    assigned = []
    if assignments:
        assigned = assignments.people_for(recording)
    found = []
    for name in sorted({*team.annotators(recording), *assigned}):
        if only is None or name == only:
            found.append(_status(recording, name, assignments is None or name in assigned))
    return found


def saved_digest(recording: Path, annotator: str) -> str:
    """Of the work as it is stored, which a crop of the recording does not change."""
    stored = sidecar.read_work(layout.work_path(recording, annotator), recording)
    if stored:
        return work_digest(stored.annotation)
    return work_digest(team.saved_by(recording, annotator))


def work_digest(annotation: Annotation) -> str:
    """Changes with what a person has said, and with nothing else."""
    return digest_of(filled_tiers(own_work(annotation)))


def state_of(recording: Path, annotator: str) -> State:
    attempts = submissions.attempts(recording, annotator)
    if not attempts:
        if annotator in team.annotators(recording):
            return "in progress"
        return "not started"
    last = attempts[-1]
    if last.problems:
        return "refused"
    if last.work:
        is_changed = last.work != saved_digest(recording, annotator)
    else:
        # The first release noted no digest, and did not write a fingerprint either.
        stored = sidecar.read_work(layout.work_path(recording, annotator), recording)
        is_changed = stored is not None and stored.fingerprint is not None
    if is_changed:
        return "changed since hand-in"
    return "handed in"


def not_handed_in(assignments: Assignments, annotator: str) -> str:
    """A warning that names a person's recordings that are not handed in as they are now; "" if all are."""
    name = team.checked_name(annotator, list(assignments.recordings))
    with_task = [each for each in assignments.of(name) or () if project.find(project.TASK, each.parent)]
    waiting = [each.stem for each in with_task if state_of(each, name) != "handed in"]
    if not waiting:
        return ""
    return f"Not handed in, or changed since: {first_few(waiting, _MOST_NAMED)}."


def _status(recording: Path, name: str, is_assigned: bool) -> Status:
    try:
        state = state_of(recording, name)
        annotation = Annotation()
        if state != "not started":
            annotation = team.saved_by(recording, name)
    except MocaviewerError as error:
        return Status(recording, name, "unreadable", is_assigned=is_assigned, problem=str(error))
    tiers = {tier.name: size_of(tier) for tier in filled_tiers(annotation)}
    return Status(recording, name, state, tiers, is_assigned)
