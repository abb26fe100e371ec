"""The Sync panel: the current camera's timing, and below it what automatic sync found."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPushButton, QSpinBox

from mocaviewer.analysis.sync.timing import PACES, Timing
from mocaviewer.gui.core.camera_choice import CameraChoice
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.sync.by_hand import ManualSync
from mocaviewer.gui.features.sync.found import MatchView

_TITLE = "Sync"


def _button_for(text: str, command: QAction) -> QPushButton:
    widget = button(text, command.trigger)
    widget.setToolTip(command.toolTip())
    return widget


class SyncPanel(LazyPanel):
    def __init__(self, workspace: Workspace) -> None:
        by_hand = workspace.part(ManualSync)
        commands = workspace.commands
        super().__init__(
            workspace.session.changed, workspace.cameras.current_changed, by_hand.holding_changed
        )
        self._workspace = workspace
        self._by_hand = by_hand
        self.together = QCheckBox("All together")
        self.together.setToolTip("Move all cameras at once, as when they share a clock")
        self.offset = QDoubleSpinBox(decimals=3, minimum=-99999, maximum=99999, suffix=" s")
        self.offset.setToolTip("The markers' seconds at the video's first frame (Ctrl+arrows nudge)")
        self.drift = QDoubleSpinBox(decimals=2, singleStep=0.05, suffix=" %")
        self.drift.setRange(*(100 * (pace - 1) for pace in PACES))
        self.frame = QSpinBox(minimum=1, prefix="frame ")
        for field in (self.offset, self.drift, self.frame):
            field.setKeyboardTracking(False)
        self._mark = _button_for("Mark", commands["sync_mark"])
        self._find = _button_for("Find", commands["sync_find"])
        reset = _button_for("Reset", commands["sync_reset"])
        timing = (label("Starts at", quiet=True), self.offset, label("Drift", quiet=True), self.drift)
        marking = (self.frame, self._mark, reset)
        controls = row(CameraChoice(workspace), self.together, *timing, *marking, STRETCH, self._find)
        layout = column(controls, margin=4)
        self.found = MatchView(workspace)
        layout.addWidget(self.found, 1)
        self.setLayout(layout)

        self.together.clicked.connect(commands["sync_together"].trigger)
        workspace.switches.changed.connect(self.refresh_soon)
        self.offset.valueChanged.connect(self._set_offset)
        self.drift.valueChanged.connect(self._set_drift)
        self.frame.valueChanged.connect(self._hold)

    def refresh(self) -> None:
        workspace = self._workspace
        held = self._by_hand.held
        self.setEnabled(bool(workspace.feed.cameras))
        self.together.setVisible(len(workspace.feed.cameras) > 1)
        self.frame.setVisible(held is not None)
        if not workspace.feed.cameras:
            return
        rec = workspace.session.recording
        camera = workspace.feed.cameras[workspace.cameras.current]
        with QSignalBlocker(self.offset), QSignalBlocker(self.drift):
            self.offset.setSingleStep(1 / rec.rate)
            self.offset.setValue(camera.offset)
            self.drift.setValue(100 * (camera.pace - 1))
        lines = ["How much more time passes for the markers than for the video"]
        lines += [f"Frame {frame + 1} is sample {rec.frame_number(sample)}" for frame, sample in camera.marks]
        self.drift.setToolTip(tooltip("\n".join(lines)))
        self.together.setChecked(self._by_hand.together)
        self._find.setEnabled(workspace.commands["sync_find"].isEnabled())
        if held:
            self._mark.setText("Mark Here")
            self._show_held_frame(*held)
        else:
            self._mark.setText("Mark")

    def _show_held_frame(self, camera: int, frame: int) -> None:
        info = self._workspace.feed.infos[camera]
        if info:
            with QSignalBlocker(self.frame):
                self.frame.setMaximum(len(info.times))
                self.frame.setValue(frame + 1)

    def _set_offset(self, offset: float) -> None:
        pace = self._workspace.feed.cameras[self._workspace.cameras.current].pace
        self._by_hand.set_timing("Set the Offset", Timing(offset, pace), "sync offset")

    def _set_drift(self, percent: float) -> None:
        offset = self._workspace.feed.cameras[self._workspace.cameras.current].offset
        self._by_hand.set_timing("Set the Drift", Timing(offset, 1 + percent / 100), "sync drift")

    def _hold(self, number: int) -> None:
        if self._by_hand.held:
            camera, _ = self._by_hand.held
            self._by_hand.hold(camera, number - 1)


def toggle(workspace: Workspace) -> None:
    workspace.panels.toggle(_TITLE, lambda: workspace.part(SyncPanel))


def find(workspace: Workspace, *, by_sound: bool = False) -> None:
    panel = workspace.panels.show(_TITLE, lambda: workspace.part(SyncPanel))
    panel.found.find_matches(by_sound=by_sound)


def accept(workspace: Workspace) -> None:
    found = workspace.part(SyncPanel).found
    if found.matches:
        found.accept()
    else:
        workspace.say("No sync has been found yet. Y looks for it.")
