"""Rename a label in every recording of the dataset."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from mocaviewer.editing import renaming
from mocaviewer.errors import FileError, InputError
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.opening import reopen
from mocaviewer.gui.core.saving import save_all
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team.project import Project
from mocaviewer.wording import counted


def rename(workspace: Workspace) -> None:
    session, selected = workspace.session, workspace.editor.selected_interval
    if session.unsaved:
        question = "Renaming changes the saved files, so your edits must be saved first."
        if not dialogs.ask(workspace.window, question, "", ["Save All"]) or not save_all(workspace):
            return
    labels = list(session.vocabulary)
    offered = next(iter(labels), "")
    if selected:
        offered = selected.label
    old = dialogs.text_choice(labels, offered)
    new = dialogs.text_choice(labels)
    everyone = QCheckBox("Also in every other annotator's files")
    everyone.setEnabled(not session.blind)
    fields: dict[str, QWidget] = {"Label": old, "New name": new, "": everyone}
    whose = "the shared annotation"
    if session.annotator:
        whose = f"{session.annotator}'s files"
    about = f"In {whose}, for every recording of the dataset."
    if dialogs.form(workspace.window, "Rename a Label Everywhere", fields, about):
        rename_everywhere(
            workspace, old.currentText(), new.currentText().strip(), everyone=everyone.isChecked()
        )


def rename_everywhere(workspace: Workspace, old: str, new: str, *, everyone: bool) -> None:
    """Count first, and ask."""
    session, project = workspace.session, workspace.part(Project)
    paths, own = [entry.path for entry in session.entries], session.annotator
    run = partial(renaming.rename_in_files, paths, old, new, annotator=own, everyone=everyone)

    def confirm(plan: renaming.Renamed) -> None:
        if not plan.count:
            workspace.report(InputError(" ".join([f'Nothing is labelled "{old}".', *plan.problems[:1]])))
            return
        extent = f"{counted(plan.count, 'time')}, in {counted(len(plan.changes), 'file')}"
        question = f'Rename "{old}" to "{new}" {extent}?'
        detail = "Ctrl+Z does not take this back. The files replaced are kept under File > Versions."
        if dialogs.ask(workspace.window, question, detail, ["Rename"]):
            workspace.jobs.run("Renaming", lambda progress: run(progress=progress), show)

    def show(done: renaming.Renamed) -> None:
        workspace.say(f'Renamed "{old}" to "{new}" {counted(done.count, "time")}.')
        problems = done.problems
        if project.vocabulary_file and (everyone or not own):
            try:
                renaming.rename_in_vocabulary(project.vocabulary_file, old, new)
            except FileError as error:
                problems.append(str(error))
        project.own_labels.rename(old, new)
        project.show_vocabulary()
        # Edits made meanwhile are kept, and saving them asks about the changed file.
        if session.current and not session.current.modified:
            project.read_vocabulary()
            reopen(workspace)
        if problems:
            dialogs.ask(
                workspace.window,
                f"{counted(len(problems), 'file')} could not be changed.",
                "\n".join(problems[:8]),
                ["OK"],
            )

    workspace.jobs.run(
        "Counting", lambda progress: run(dry_run=True, progress=progress), confirm, key="rename"
    )
