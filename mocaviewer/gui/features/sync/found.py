"""What automatic sync found, for the person to judge and accept."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QSizePolicy, QStackedWidget, QWidget

from mocaviewer.analysis.sync.cameras import Matches, match_cameras, match_sounds
from mocaviewer.analysis.sync.matching import Match, trusted_timings
from mocaviewer.analysis.sync.timing import Timing, retimed
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.sync.by_hand import described, frame_times
from mocaviewer.gui.features.sync.match_plots import MatchPlots
from mocaviewer.gui.features.sync.switches import SYNC_TOGETHER

_JOB = "sync"
_HINT = (
    "Y finds the sync from the video's motion or sound. By hand: stop on a telling frame, such as a "
    "finger snap, and press S; go to the same instant in the plots and press S again. "
    "Ctrl+arrows move the video alone."
)


class MatchView(QStackedWidget):
    """`matches` is by camera. `choices` lists each camera's best offset, then any nearly as good."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.matches: dict[int, Match] = {}
        # For each row of `choices`, the camera and the rank of its candidate.
        self._rows: list[tuple[int, int]] = []
        self._paths: list[str] = []
        self.message = label(wrap=True)
        self.plots = MatchPlots()
        self.choices = QListWidget()
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.choices.setMinimumHeight(self.fontMetrics().height() + 8)
        self.drift = QCheckBox()
        self.drift.setChecked(True)
        self.accepting = button("Accept", self.accept)
        self.accepting.setToolTip(workspace.commands["sync_accept"].toolTip())
        layout = column(self.message, row(self.drift, STRETCH, self.accepting), spacing=3)
        layout.insertWidget(0, self.choices, 1)
        words = QWidget()
        words.setLayout(layout)
        words.setFixedWidth(50 * self.fontMetrics().averageCharWidth())
        page = QWidget()
        page.setLayout(row(words, self.plots))
        self.addWidget(hint(_HINT))
        self.addWidget(page)

        self.choices.currentRowChanged.connect(self._show_choice)
        self.drift.toggled.connect(self._show_choice)
        workspace.session.opened.connect(self._forget)
        workspace.session.edited.connect(self._follow_edit)

    def find_matches(self, *, by_sound: bool = False) -> None:
        """With `by_sound`, the other cameras are matched to the current one, whatever the markers do."""
        rec = self._workspace.session.recording
        self._paths = [camera.path for camera in rec.cameras]
        match = partial(match_cameras, rec)
        if by_sound:
            match = partial(match_sounds, rec, self._workspace.cameras.current)
        self._workspace.jobs.run("Matching the videos", match, self._show, key=_JOB)

    def accept(self) -> None:
        """The chosen offset, and with it those of the other cameras that matched."""
        workspace = self._workspace
        camera, rank = self._choice
        drift = self.drift.isChecked()
        timings = trusted_timings(self.matches, drift=drift)
        timings[camera] = self.matches[camera].candidates[rank].timing(drift=drift)
        together = workspace.switches.is_on(SYNC_TOGETHER)
        if self.matches[camera].method == "sound":
            # The camera that it was matched to must not move along.
            together = False
        rec = retimed(workspace.session.recording, frame_times(workspace), timings, together=together)
        workspace.session.edit("Accept the Sync", rec)
        moved = [each for position, each in enumerate(rec.cameras) if together or position in timings]
        workspace.say(" ".join(map(described, moved)))

    @property
    def _choice(self) -> tuple[int, int]:
        return self._rows[max(self.choices.currentRow(), 0)]

    def _show(self, result: Matches) -> None:
        self.choices.clear()
        self.matches, failures = result
        if failures:
            self._workspace.notices.post(_JOB, "\n".join(map(str, failures.values())), warning=True)
        self._rows = [(camera, 0) for camera in self.matches]
        for camera, match in self.matches.items():
            self._rows += [(camera, rank) for rank in range(1, len(match.candidates))]
        self.choices.addItems([self._row_text(camera, rank) for camera, rank in self._rows])
        self.setCurrentIndex(bool(self.matches))
        if self.matches:
            surest = max(self.matches, key=lambda camera: self.matches[camera].confidence)
            self.choices.setCurrentRow(self._rows.index((surest, 0)))

    def _row_text(self, camera: int, rank: int) -> str:
        name = self._workspace.feed.cameras[camera].name
        match = self.matches[camera]
        offset = f"{match.candidates[rank].offset:.3f} s"
        if rank > 0:
            return f"{name}: or perhaps {offset}"
        return f"{name}: {offset}, {match.verdict}, confidence {match.confidence:.2f}"

    def _show_choice(self) -> None:
        if not self.matches or self.choices.currentRow() < 0:
            return
        position, rank = self._choice
        match = self.matches[position]
        candidate = match.candidates[rank]
        text = match.message
        if candidate.drift:
            self.drift.setText(f"Correct the drift of {candidate.drift.pace - 1:+.2%}")
            text += f" The clocks drift; allowing for that, it starts at {candidate.drift.offset:.3f} s."
        self.drift.setVisible(candidate.drift is not None)
        self.message.setText(text)

        camera = self._workspace.session.recording.cameras[position]
        now = Timing(camera.offset, camera.pace)
        timing = candidate.timing(drift=self.drift.isChecked())
        self.accepting.setEnabled(timing != now)
        if timing == now:
            self.accepting.setText("Accepted")
        elif match.verdict == "matched":
            self.accepting.setText("Accept")
        else:
            self.accepting.setText("Accept Anyway")
        self.plots.show_match(match, timing, now)

    def _follow_edit(self) -> None:
        if self._paths != [camera.path for camera in self._workspace.session.recording.cameras]:
            self._forget()
        elif self.isVisible():
            self._show_choice()

    def _forget(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        self.matches = {}
        self.setCurrentIndex(0)
