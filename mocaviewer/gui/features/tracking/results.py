"""Give the results of tracking to the recording that they were asked for."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Track


class PendingTracks(QObject):
    """Tracking takes long, so a person may look at another recording meanwhile. Its result then waits."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._waiting: dict[Path, list[Callable[[], object]]] = defaultdict(list)
        workspace.session.opened.connect(self._follow_recording)

    def when_shown(self, recording: Path, act: Callable[[], object]) -> None:
        """Call `act` now if this recording is shown, or else when it next is."""
        shown = self._workspace.session.current
        if shown and shown.path == recording:
            act()
            return
        self._waiting[recording].append(act)
        self._workspace.notices.post("tracking", f"Go back to {recording.name} to keep what was tracked.")

    def keep(self, recording: Path, step: str, video: str, track: Track) -> None:
        """Give the camera of this video its track, as an undoable step."""

        def edit() -> None:
            rec = self._workspace.session.recording
            for position, camera in enumerate(rec.cameras):
                if camera.path == video:
                    self._workspace.session.edit(step, rec.with_camera(position, camera.with_track(track)))

        self.when_shown(recording, edit)

    def _follow_recording(self) -> None:
        # Not while the other views are still being told of the recording.
        QTimer.singleShot(0, self, self._deliver)

    def _deliver(self) -> None:
        shown = self._workspace.session.current
        if shown:
            for act in self._waiting.pop(shown.path, []):
                act()
