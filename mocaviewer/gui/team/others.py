"""What everyone else has saved for the shown recording, read in the background."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.team.project import project_of
from mocaviewer.gui.tiers.board import board_of
from mocaviewer.io import team
from mocaviewer.model import Annotation
from mocaviewer.progress import Progress

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

_JOB = "others"
Read = dict[str, tuple[object, Annotation]]
"""By name, the stamp of the files and what they held."""


class Others(QObject):
    """`annotations` are by annotator, with the shared one for a named annotator; empty for a blind one."""

    changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.annotations: dict[str, Annotation] = {}
        self._read: Read = {}
        project_of(window).changed.connect(self._restart)
        # Colleagues save while this window is in the background.
        for signal in (window.activated, self._session.saved):
            signal.connect(self.read)

    def read(self) -> None:
        document = self._session.current
        if document is None or self._session.blind:
            return
        rec, own, known = document.recording, document.annotator, self._read

        def work(progress: Progress) -> tuple[Read, list[str]]:
            found, faults = {}, []
            for name in [team.SHARED] * bool(own) + team.annotators(document.path):
                try:
                    if name != own:
                        stamp = team.stamp(document.path, name)
                        unchanged = name in known and known[name][0] == stamp
                        found[name] = known[name] if unchanged else (stamp, team.annotation_of(rec, name))
                except (MocaviewerError, OSError) as error:
                    faults.append(str(error))
            return found, faults

        self._window.jobs.run("", work, self._take, key=_JOB)

    def show(self) -> None:
        board_of(self._window).show_others(
            self.annotations if self._window.commands["show_others"].isChecked() else {}
        )

    def _restart(self) -> None:
        self._window.jobs.cancel(_JOB)
        self._take(({}, []))
        self.read()

    def _take(self, result: tuple[Read, list[str]]) -> None:
        self._read, faults = result
        annotations = {name: annotation for name, (_, annotation) in self._read.items()}
        self._window.banners.dismiss(_JOB)
        if faults:
            self._window.banners.post(_JOB, f"Not everyone's work can be shown. {faults[0]}", warning=True)
        if annotations != self.annotations:
            self.annotations = annotations
            self.show()
            self.changed.emit()


def others_of(window: "Window") -> Others:
    found = window.findChild(Others)
    assert found
    return found


def refresh(window: "Window") -> None:
    others_of(window).show()
