"""Put a person's assignment into one zip file, and their finished work into another.

Both are laid out as a dataset is. So the first opens as one once it is unzipped, and a folder that someone
zips by hand can be collected like the second.
"""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import project, team
from mocaviewer.io.dataset import absolute
from mocaviewer.io.loading import load
from mocaviewer.io.store import layout, outputs, sidecar, submissions
from mocaviewer.io.store.revisions import data_of
from mocaviewer.io.store.sources import reading_of
from mocaviewer.io.store.work import stored_on
from mocaviewer.model import Annotation, Camera, Recording
from mocaviewer.progress import Progress, no_progress
from mocaviewer.team.assignments import Assignments, assignments_for

Members = dict[str, Path | bytes]
"""What a zip file is to hold, by its name there: a file to copy, or the content itself."""

_READ_ME = """\
Recordings for {name} to annotate: {count}

1. Unzip this file into a folder of its own, and open that folder in mocaviewer (File > Open a Folder).
2. Choose Team > Annotate As, and keep the name {name}.
3. Team > Task shows what is asked. Annotate each recording, and hand it in with Ctrl+Enter.
4. Choose Team > Pack My Work to Send Back, and send the file that it makes.
"""
# Where videos from outside the dataset go, among mocaviewer's own files.
_ELSEWHERE = "videos"
_TEXT_SUFFIXES = (".csv", ".tsv", ".trc", ".json", ".toml", ".bvh")
_BIDS_ENDINGS = ("_motion.json", "_channels.tsv", "_channels.json")


def pack_assignment(folder: Path, annotator: str, path: Path, progress: Progress = no_progress) -> int:
    """Write all that a person needs for their recordings, and return how many these are.

    It holds nobody else's work and none of the task's answers. For a blind task it holds no shared
    annotation either, not even in a `.mat`. Each recording goes by the task nearest to it.
    """
    assignments, name, recordings = _assignment(folder, annotator)
    members = _project_files(assignments, name, recordings)
    members["README.txt"] = _READ_ME.format(name=name, count=len(recordings)).encode()

    with outputs.replacing(path) as draft:
        for recording in recordings:
            is_blind = _task_for(recording.parent).blind
            members |= _recording_files(recording, name, assignments.folder, is_blind, draft.parent)
        _write_zip(draft, members, progress)
    return len(recordings)


def pack_work(folder: Path, annotator: str, path: Path) -> int:
    """Write a person's saved work and hand-ins for the lead to collect. Returns of how many recordings."""
    assignments, name, recordings = _assignment(folder, annotator)
    members = {project.ASSIGNMENTS: _project_files(assignments, name, recordings)[project.ASSIGNMENTS]}
    worked_on = [each for each in recordings if layout.work_path(each, name).exists()]
    if not worked_on:
        raise InputError(f"{name} has saved no work yet")
    for recording in worked_on:
        for file in (layout.work_path(recording, name), submissions.path_of(recording, name)):
            if file.exists():
                members[_member(file, assignments.folder)] = file
    with outputs.replacing(path) as draft:
        _write_zip(draft, members, no_progress)
    return len(worked_on)


def _assignment(folder: Path, annotator: str) -> tuple[Assignments, str, tuple[Path, ...]]:
    """With the name as it is spelled there. It may be left out where only one person has an assignment."""
    assignments = assignments_for(folder)
    if assignments is None:
        raise FileError(folder, "has no assignments; `mocaviewer team assign` makes them")
    people = list(assignments.recordings)
    name = team.checked_name(annotator, people)
    if len(people) == 1 and not annotator:
        name = people[0]
    if not assignments.recordings.get(name):
        raise InputError(f'nothing is assigned to "{name}"; the annotators are {", ".join(people)}')
    return assignments, name, assignments.recordings[name]


def _project_files(assignments: Assignments, name: str, recordings: tuple[Path, ...]) -> Members:
    own = {name: [_member(each, assignments.folder) for each in recordings]}
    members: Members = {project.ASSIGNMENTS: project.encode_assignments(own)}
    root = assignments.folder
    # What is set above the dataset goes into its own folder. Subfolders keep what they set for themselves.
    members[project.TASK] = _without_answers(_task_for(root))
    if vocabulary := project.find(project.VOCABULARY, root):
        members[project.VOCABULARY] = vocabulary
    for folder in sorted({recording.parent for recording in recordings}):
        task_file = project.find(project.TASK, folder)
        if task_file and root in task_file.parents:
            members[_member(task_file, root)] = _without_answers(project.read_task(task_file))
        vocabulary = project.find(project.VOCABULARY, folder)
        if vocabulary and root in vocabulary.parents:
            members[_member(vocabulary, root)] = vocabulary
    return members


def _task_for(folder: Path) -> project.Task:
    task_file = project.find(project.TASK, folder)
    if task_file is None:
        return project.Task()
    return project.read_task(task_file)


def _without_answers(task: project.Task) -> bytes:
    """The task as a file for an annotator, who could also pass for a lead if it named them."""
    questions = tuple(project.Question(each.text, recording=each.recording) for each in task.questions)
    return project.encode_task(msgspec.structs.replace(task, questions=questions, leads=()))


def _recording_files(recording: Path, name: str, root: Path, is_blind: bool, scratch: Path) -> Members:
    """The recording, its videos, how it is read and synchronized, and the person's own work so far."""
    rec = load(recording)
    members: Members = {_member(file, root): file for file in _files_of(recording)}
    annotation = rec.annotation
    if is_blind:
        annotation = Annotation()
    setup = rec.setup
    if is_blind and rec.revision and rec.revision.index.cuts:
        bare = _without_cuts(rec, scratch)
        members[_member(recording, root)] = bare
        setup = replace(setup, **reading_of(load(bare).setup))

    # Written out, since the tables and folders that they were found by stay behind.
    cameras = tuple(_packed_camera(camera, recording, root, members) for camera in rec.cameras)
    setup = replace(setup, cameras=cameras)
    stored = stored_on(data_of(rec), (annotation, setup))
    members[_member(layout.work_path(recording), root)] = sidecar.encode_work(stored, recording)

    own = sidecar.read_work(layout.work_path(recording, name), recording)
    if own:
        if own.setup.cameras:
            cameras = tuple(_packed_camera(camera, recording, root, members) for camera in own.setup.cameras)
            own = replace(own, setup=replace(own.setup, cameras=cameras))
        members[_member(layout.work_path(recording, name), root)] = sidecar.encode_work(own, recording)
    attempts = submissions.path_of(recording, name)
    if attempts.exists():
        members[_member(attempts, root)] = attempts
    return members


def _files_of(recording: Path) -> Iterator[Path]:
    yield recording
    # A BIDS recording's rate and channels are in files of their own.
    prefix = recording.name.removesuffix("_motion.tsv")
    if prefix != recording.name:
        yield from filter(Path.is_file, (recording.with_name(prefix + end) for end in _BIDS_ENDINGS))


def _without_cuts(rec: Recording, scratch: Path) -> Path:
    """A copy of a `.mat` or an exported C3D, which hold their cuts themselves."""
    from mocaviewer.io.store.copies import save_copy

    assert rec.path
    folder = scratch / str(len(list(scratch.iterdir())))
    folder.mkdir()
    save_copy(rec.with_annotation(Annotation()), folder / rec.path.name, note=lambda note: None)
    return folder / rec.path.name


def _packed_camera(camera: Camera, recording: Path, root: Path, members: Members) -> Camera:
    """Add its files to `members`, and give it the paths that they will have."""

    def packed(file: str) -> str:
        source = absolute(file)
        if not source.exists():
            raise FileError(source, f"is missing, and {recording.name} needs it")
        place = source
        if root not in source.parents:
            place = recording.parent / layout.FOLDER / _ELSEWHERE / recording.name / source.name
        files = [source]
        if source.is_dir():  # A folder of numbered images is a camera too.
            files = sorted(source.rglob("*"))
        for each in files:
            if each.is_file():
                members[_member(place / each.relative_to(source), root)] = each
        return str(place)

    keypoints = ""
    if camera.keypoints:
        keypoints = packed(camera.keypoints)
    tracks = tuple(replace(track, path=packed(track.path)) for track in camera.tracks)
    return replace(camera, path=packed(camera.path), keypoints=keypoints, tracks=tracks)


def _member(file: Path, root: Path) -> str:
    return file.relative_to(root).as_posix()


def _write_zip(draft: Path, members: Members, progress: Progress) -> None:
    with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        for done, (name, content) in enumerate(members.items()):
            progress(done / len(members))
            if isinstance(content, bytes):
                archive.writestr(name, content, zipfile.ZIP_DEFLATED)
            elif content.suffix.lower() in _TEXT_SUFFIXES:
                archive.write(content, name, zipfile.ZIP_DEFLATED)
            else:  # Videos and `.mat` files are compressed already.
                archive.write(content, name, zipfile.ZIP_STORED)
    progress(1.0)
