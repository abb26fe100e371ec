"""Check an annotator's work against the rules of a task, and hand it in."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import project
from mocaviewer.io.project import Question, Task
from mocaviewer.io.store import submissions
from mocaviewer.io.text import parse_number
from mocaviewer.model import Annotation, CutTier, Interval
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import accepted_boundaries, as_intervals, folded, size_of
from mocaviewer.team.status import saved_digest
from mocaviewer.team.tiers import own_work
from mocaviewer.wording import counted

_SYNONYMS = (("yes", "y", "true"), ("no", "n", "false"))


class Breach(NamedTuple):
    """A rule that is broken, and the first item that breaks it, if it is about items."""

    message: str
    tier: str = ""
    item: Interval | None = None


@dataclass(frozen=True)
class Rules:
    """A task, with the vocabulary that it may refer to."""

    task: Task
    vocabulary: frozenset[str] = frozenset()

    def questions(self, recording: Path) -> list[Question]:
        return [q for q in self.task.questions if not q.recording or _is_named(recording, q.recording)]

    def acceptance(self, recording: Path) -> str:
        """What to tell someone whose hand-in passed. A packed task has no answers to check theirs against."""
        if any(not each.answers and each.between is None for each in self.questions(recording)):
            return "Handed in. Whoever runs the task checks the answers."
        return "Handed in and accepted."

    def minimum(self, recording: Path) -> int:
        own = (least for name, least in self.task.minimum_counts.items() if _is_named(recording, name))
        return next(own, self.task.minimum_count)

    def lets_propose(self, annotator: str) -> bool:
        return self.task.proposals or not annotator or self.task.is_led_by(annotator)

    def label_faults(self, label: str) -> list[str]:
        task = self.task
        if not label.strip():
            if task.letters_only or task.max_words or task.vocabulary_only:
                return ["has no label"]
            return []
        # Many scripts write vowels and accents as marks.
        plain = all(each.isspace() or unicodedata.category(each)[0] in "LM" for each in label)
        faults = []
        if task.letters_only and not plain:
            faults.append("may hold letters only")
        if 0 < task.max_words < len(label.split()):
            faults.append(f"has more than {counted(task.max_words, 'word')}")
        if task.vocabulary_only and label not in self.vocabulary:
            faults.append("is not in the vocabulary")
        return faults

    def breaches(self, recording: Path, annotation: Annotation, first_frame: int = 0) -> list[Breach]:
        """Instances, intervals and events all count, in every tier but a consensus.

        With the recording's `first_frame`, the messages give the numbers that the window shows.
        """
        annotation = own_work(annotation)
        count = sum(map(size_of, annotation.tiers))
        least = max(1, self.minimum(recording))
        found = []
        if count < least:
            found.append(Breach(f"Too few annotations: {count} of at least {least}."))
        for tier in annotation.tiers:
            for fault, items in self._faults_in(tier):
                where = f"at sample {first_frame + items[0].start + 1}"
                if len(items) > 1:
                    where += f" and {len(items) - 1:,} more"
                found.append(Breach(f"{fault} ({where}).", tier.name, items[0]))
        return found

    def _faults_in(self, tier: Tier) -> Iterator[tuple[str, list[Interval]]]:
        """Each fault in words, with the items that have it."""
        items = as_intervals(tier)
        by_label: dict[str, list[Interval]] = {}
        for item in items:
            by_label.setdefault(item.label, []).append(item)
        for label, labelled in by_label.items():
            faults = self.label_faults(label)
            if faults and label.strip():
                yield f'"{label}" {" and ".join(faults)}', labelled
            elif faults:
                yield "No label", labelled
        if self.task.require_subject and not isinstance(tier, CutTier):
            nameless = [item for item in items if not item.subject]
            if nameless:
                yield "No subject", nameless
        if not self.task.proposals:
            proposed = [Interval(sample, sample) for sample in sorted(accepted_boundaries(tier))]
            if proposed:
                yield "Accepted from a proposal", proposed

    def problems(self, recording: Path, annotation: Annotation, answers: Mapping[str, str]) -> list[str]:
        """Which answer is wrong is not told, or a second attempt would need no second look."""
        questions = self.questions(recording)
        problems = [breach.message for breach in self.breaches(recording, annotation)]
        if not all(is_accepted(question, answers.get(question.text, "")) for question in questions):
            problems.append("The verification questions are not all answered correctly.")
        return problems

    def hand_in(
        self, recording: Path, annotator: str, annotation: Annotation, answers: Mapping[str, str]
    ) -> list[str]:
        """Record an attempt, and return why it was refused; nothing if it was accepted."""
        if not annotator:
            raise InputError("handing in needs an annotator's name")
        if self.attempts_left(recording, annotator) == 0:
            raise InputError(f"{annotator} has no attempts left for {recording.stem}")
        problems = self.problems(recording, annotation, answers)
        now = datetime.now().astimezone()
        work = saved_digest(recording, annotator)
        attempt = submissions.Attempt(now.isoformat(timespec="seconds"), dict(answers), problems, work)
        submissions.record(recording, annotator, attempt)
        return problems

    def attempts_left(self, recording: Path, annotator: str) -> int | None:
        """Only refused attempts count. None if there is no limit."""
        if not self.task.max_attempts:
            return None
        refused = sum(bool(attempt.problems) for attempt in submissions.attempts(recording, annotator))
        return max(0, self.task.max_attempts - refused)

    def verdict(self, recording: Path, annotator: str, annotation: Annotation) -> list[str]:
        """Why a submission fails: the work as it is saved now, with the answers last given."""
        attempts = submissions.attempts(recording, annotator)
        if attempts:
            problems = self.problems(recording, annotation, attempts[-1].answers)
            if self.attempts_left(recording, annotator) == 0:
                problems.append("No attempts are left.")
        else:
            problems = [breach.message for breach in self.breaches(recording, annotation)]
            if self.questions(recording):
                problems.append("Not handed in, so the questions are unanswered.")
        return problems


def rules_for(start: Path, file: Path | None = None) -> Rules | None:
    """The rules in `file`, or else in the task file in or above `start`.

    Assignments without a task have no rules, but are handed in all the same.
    """
    file = file or project.find(project.TASK, start)
    if file is None:
        if project.find(project.ASSIGNMENTS, start):
            return Rules(Task())
        return None
    task = project.read_task(file)
    if not task.vocabulary_only:
        return Rules(task)
    vocabulary = project.find(project.VOCABULARY, start)
    if vocabulary is None:
        raise FileError(file, f"asks for labels from the vocabulary, but there is no {project.VOCABULARY}")
    return Rules(task, frozenset(project.read_vocabulary(vocabulary)))


def is_accepted(question: Question, answer: str) -> bool:
    given = _plain(answer)
    number = parse_number(given)
    if not question.answers and question.between is None:
        return bool(given)
    if question.between and number is not None and min(question.between) <= number <= max(question.between):
        return True
    for right in (_plain(str(each)) for each in question.answers):
        same = next((words for words in _SYNONYMS if right in words), (right,))
        if given in same or (number is not None and number == parse_number(right)):
            return True
    return False


def _plain(answer: str) -> str:
    return folded(answer).rstrip(".!")


def _is_named(recording: Path, name: str) -> bool:
    return name.casefold() in (recording.stem.casefold(), recording.name.casefold())
