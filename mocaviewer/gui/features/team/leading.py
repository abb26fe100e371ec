"""Assign recordings, send them out, and collect what comes back."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QSpinBox, QWidget

from mocaviewer.errors import InputError
from mocaviewer.gui.core import dialogs, exporting, saving
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team import progress
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io import team
from mocaviewer.team import packing, pay
from mocaviewer.team.assignments import OVERLAP, Assignments, assign
from mocaviewer.team.collecting import collect
from mocaviewer.team.measuring import write_datasets_agreement
from mocaviewer.team.status import not_handed_in
from mocaviewer.team.together import write_everyones
from mocaviewer.wording import counted, first_few

_ZIP = "Zip file (*.zip)"


def assign_recordings(workspace: Workspace) -> None:
    project = workspace.part(Project)
    if project.assignments:
        folder = project.assignments.folder
        known = project.assignments.people
    else:
        folder = project.folder
        known = team.everyone(entry.path for entry in workspace.session.entries)
    names = QPlainTextEdit()
    names.setPlainText("\n".join(known))
    names.setTabChangesFocus(True)
    names.setFixedHeight(7 * names.fontMetrics().height())
    overlap = QSpinBox(maximum=100, singleStep=10, suffix="% of the recordings", value=round(100 * OVERLAP))
    fields: dict[str, QWidget] = {"Annotators, one a line": names, "Give to two people": overlap}
    about = "Whoever has a recording already keeps it. Agreement is measured on those that two people get."
    if not dialogs.form(workspace.window, "Assign Recordings", fields, about):
        return
    people, share = names.toPlainText().splitlines(), overlap.value() / 100
    workspace.jobs.wait("Assigning", lambda _: assign(folder, people, share))
    project.read_assignments()
    progress.show(workspace)


def pack_assignment(workspace: Workspace) -> None:
    assignments = _assignments(workspace)
    person = QComboBox()
    person.addItems(assignments.people)
    about = "The file holds their recordings and videos, the vocabulary, and the task without its answers."
    if not dialogs.form(workspace.window, "Pack an Assignment", {"For": person}, about):
        return
    name = person.currentText()
    path = dialogs.choose_output(
        workspace.window, "Pack an Assignment", f"{assignments.folder.name} for {name}", _ZIP
    )
    if path:
        workspace.jobs.run(
            f"Packing {path.name}",
            lambda report: packing.pack_assignment(assignments.folder, name, path, report),
            lambda count: workspace.say(f"Wrote {path}, with {counted(count, 'recording')}."),
        )


def pack_work(workspace: Workspace) -> None:
    assignments, name = _assignments(workspace), workspace.session.annotator
    if not saving.save_all(workspace):
        return
    waiting = workspace.jobs.wait("Checking the hand-ins", lambda _: not_handed_in(assignments, name))
    detail = f"{waiting} Only what is handed in counts as done; Team > Hand In does that."
    if waiting and not dialogs.ask(workspace.window, "Pack your work as it is?", detail, ["Pack"]):
        return
    exporting.save_file(
        workspace, f"work of {name}", _ZIP, lambda path: packing.pack_work(assignments.folder, name, path)
    )


def collect_work(workspace: Workspace) -> None:
    assignments = _assignments(workspace)
    files = dialogs.choose_files(workspace.window, "Collect Work", _ZIP)
    if not files:
        return
    collected, problems = workspace.jobs.wait(
        "Collecting", lambda report: collect(files, assignments, progress=report)
    )
    for path in {path for each in collected for path in each.recordings}:
        workspace.session.saved.emit(path)
    progress.show(workspace)
    taken = ", ".join(
        f"{counted(len(each.recordings), 'recording')} of {each.annotator}" for each in collected
    )
    workspace.say(f"Collected {taken or 'nothing'}.")
    if problems:
        workspace.notices.post("collect", first_few(problems), warning=True)


def save_agreement(workspace: Workspace) -> None:
    recordings = [entry.path for entry in workspace.session.entries]
    if saving.save_all(workspace):
        exporting.save_table(workspace, "agreement", lambda path: write_datasets_agreement(path, recordings))


def save_pay_table(workspace: Workspace) -> None:
    folder = workspace.part(Project).folder
    exporting.save_table(
        workspace, "pay", lambda path: pay.write_payments(path, pay.payments_for(folder), folder)
    )


def export_everyones(workspace: Workspace) -> None:
    rec = workspace.session.recording
    if not saving.save_all(workspace):
        return
    kinds = "ELAN (*.eaf);;Table (*.csv)"
    path = dialogs.choose_output(workspace.window, "Export Everyone's Work", f"{rec.name}_everyone", kinds)

    def report(path: Path, notes: list[str]) -> None:
        workspace.say(f"Wrote {path}")
        if notes:
            workspace.notices.post("export", " ".join(notes))

    if path:
        workspace.jobs.run(
            f"Writing {path.name}", lambda _: write_everyones(rec, path), lambda notes: report(path, notes)
        )


def _assignments(workspace: Workspace) -> Assignments:
    assignments = workspace.part(Project).assignments
    if assignments is None:
        raise InputError("This dataset has no assignments yet. Team > Lead > Assign Recordings makes them.")
    return assignments
