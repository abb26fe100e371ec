"""Take in the work that annotators send back. Nothing is unzipped: only the expected files are read."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import msgspec

from mocaviewer.errors import FileError, MocaviewerError
from mocaviewer.io import project
from mocaviewer.io.loading import load
from mocaviewer.io.project import Task
from mocaviewer.io.store import layout, sidecar, submissions
from mocaviewer.io.store.following import follow
from mocaviewer.io.store.revisions import data_of
from mocaviewer.io.store.saving import save
from mocaviewer.io.store.versions import versions
from mocaviewer.progress import Progress, no_progress
from mocaviewer.team.assignments import Assignments
from mocaviewer.team.status import saved_digest, work_digest
from mocaviewer.team.task_rules import Rules, rules_for

MAX_MEMBER_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Collected:
    """What came of one file: whose it is, and the recordings that were taken in."""

    file: Path
    annotator: str
    recordings: list[Path]


def collect(
    files: Sequence[Path],
    assignments: Assignments,
    task_file: Path | None = None,
    progress: Progress = no_progress,
) -> tuple[list[Collected], list[str]]:
    """Save the work in each zip file as its annotator's, and judge each hand-in by the whole task.

    Only work on that person's own assignment is taken, and what it replaces is kept as a version.

    Returns
    -------
    collected
        For each file that could be read.
    problems
        Why a file, or its work on a recording, was not taken.
    """
    collected = []
    problems = []
    for done, file in enumerate(files):
        progress(done / len(files))
        try:
            result, refusals = _collect_file(file, assignments, task_file)
        except FileError as error:
            problems.append(str(error))
        else:
            collected.append(result)
            problems += refusals
    return collected, problems


def _collect_file(
    path: Path, assignments: Assignments, task_file: Path | None
) -> tuple[Collected, list[str]]:
    taken = []
    refusals = []
    try:
        with zipfile.ZipFile(path) as archive:
            returned = _Returned(archive, path, assignments)
            for recording in assignments.recordings[returned.annotator]:
                try:
                    rules = rules_for(recording.parent, task_file) or Rules(Task())
                    if _take_in(returned, recording, rules):
                        taken.append(recording)
                except MocaviewerError as error:
                    refusals.append(str(error))
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError) as error:
        raise FileError(path, f"is not a zip file that can be read ({error})") from error
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    return Collected(path, returned.annotator, taken), refusals


class _Returned:
    """An open zip file, whose copy of the dataset may lie in a folder of its own."""

    def __init__(self, archive: zipfile.ZipFile, path: Path, assignments: Assignments) -> None:
        self.path = path
        self._archive = archive
        self._folder = assignments.folder
        # Some of Windows' zip programs write backslashes.
        self._members = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archive.infolist()}
        listings = [name for name in self._members if name.name == project.ASSIGNMENTS]
        if len(listings) != 1:
            raise FileError(
                path, "is not one annotator's work; `mocaviewer team pack-work` makes such a file"
            )
        self._top = listings[0].parent

        listed = project.decode_assignments(self.read(self._folder / project.ASSIGNMENTS) or b"", path)
        if len(listed) != 1:
            raise FileError(path, "does not say whose work it is")
        (self.annotator,) = listed
        if self.annotator not in assignments.recordings:
            raise FileError(path, f'is from "{self.annotator}", who has no assignment here')

    def read(self, file: Path) -> bytes | None:
        """The content of what would be `file` here, or None if it was not sent."""
        member = self._members.get(self._top / file.relative_to(self._folder).as_posix())
        if member is None:
            return None
        if member.file_size > MAX_MEMBER_BYTES:
            raise FileError(self.path, f"its {file.name} is larger than {MAX_MEMBER_BYTES // 2**20} MiB")
        return self._archive.read(member)


def _take_in(returned: _Returned, recording: Path, rules: Rules) -> bool:
    """Returns whether the file has work on this recording."""
    name = returned.annotator
    file = layout.work_path(recording, name)
    content = returned.read(file)
    if content is None:
        return False
    sent = sidecar.decode_work(content, returned.path / file.name, recording)
    rec = load(recording, annotator=name)
    followed = follow(sent, data_of(rec))
    if followed is None:
        raise FileError(returned.path, f"its work on {recording.name} was made on another take")

    if followed.annotation != rec.annotation:
        # Two computers' clocks do not tell which is newer, but the versions tell what has been here before.
        if any(each.kind == "earlier" and each.annotation == followed.annotation for each in versions(rec)):
            raise FileError(returned.path, f"its work on {recording.name} has been replaced by newer work")
        save(replace(rec, annotation=followed.annotation))

    handed_in = returned.read(submissions.path_of(recording, name))
    if handed_in is None:
        return True
    known = [(each.time, each.answers) for each in submissions.attempts(recording, name)]
    for attempt in submissions.decode_attempts(handed_in, returned.path / file.name):
        if (attempt.time, attempt.answers) in known:
            known.remove((attempt.time, attempt.answers))
            continue
        # Their copy of the task had no answers, so it accepted any.
        problems = attempt.problems or rules.problems(recording, followed.annotation, attempt.answers)
        # If the recording was cropped meanwhile, what they handed in is stored on other samples here.
        work = attempt.work
        if work == work_digest(sent.annotation):
            work = saved_digest(recording, name)
        submissions.record(recording, name, msgspec.structs.replace(attempt, problems=problems, work=work))
    return True
