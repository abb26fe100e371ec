"""What everyone else has saved for the shown recording, read in the background."""

from PySide6.QtCore import QObject, Signal

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.switches import Switch
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io import team
from mocaviewer.model import Annotation
from mocaviewer.progress import Progress

SHOW_OTHERS = Switch("show_others", default=True)
_JOB = "others"
Read = dict[str, tuple[object, Annotation]]
"""By name, the stamp of the files and what they held."""


class Others(QObject):
    """`annotations` are by annotator, with the shared one for a named annotator; empty for a blind one."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._session = workspace, workspace.session
        self.annotations: dict[str, Annotation] = {}
        self._read: Read = {}
        workspace.part(Project).changed.connect(self._restart)
        # Colleagues save while this window is in the background.
        for signal in (workspace.activated, self._session.saved):
            signal.connect(self.read)

    def read(self) -> None:
        document = self._session.current
        if document is None or self._session.blind:
            return
        rec = document.recording
        known = self._read

        def work(progress: Progress) -> tuple[Read, list[str]]:
            names = [name for name in team.annotators(document.path) if name != document.annotator]
            if document.annotator:
                names.insert(0, team.SHARED)
            found = {}
            faults = []
            for name in names:
                try:
                    stamp = team.stamp(document.path, name)
                    if name in known and known[name][0] == stamp:
                        found[name] = known[name]
                    else:
                        found[name] = stamp, team.annotation_of(rec, name)
                except (MocaviewerError, OSError) as error:
                    faults.append(str(error))
            return found, faults

        self._workspace.jobs.run("", work, self._take, key=_JOB)

    def show(self) -> None:
        if self._workspace.switches.is_on(SHOW_OTHERS):
            self._session.show_others(self.annotations)
        else:
            self._session.show_others({})

    def _restart(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        self._take(({}, []))
        self.read()

    def _take(self, result: tuple[Read, list[str]]) -> None:
        self._read, faults = result
        annotations = {name: annotation for name, (_, annotation) in self._read.items()}
        self._workspace.notices.dismiss(_JOB)
        if faults:
            self._workspace.notices.post(_JOB, f"Not everyone's work can be shown. {faults[0]}", warning=True)
        if annotations != self.annotations:
            self.annotations = annotations
            self.show()
            self.changed.emit()


def refresh(workspace: Workspace) -> None:
    workspace.part(Others).show()
