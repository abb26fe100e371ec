"""The bar above the plots: playback, where the playhead is, and what is plotted."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSpinBox, QWidget

from mocaviewer.editing.clock import SPEEDS
from mocaviewer.gui.core.theme import icon, theme
from mocaviewer.gui.core.widgets import STRETCH, button, label, row, tool_button
from mocaviewer.gui.core.workspace import Workspace

_SPACING = 5


class Transport(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._playback = workspace.playback
        commands = workspace.commands
        self.speed = QComboBox()
        self.marker = QComboBox(maxVisibleItems=24)
        self.sample = QSpinBox()
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setToolTip("Playback speed ([ and ])")
        self.marker.setToolTip("The marker to plot. A click on the skeleton chooses one too.")
        self.marker.setMinimumContentsLength(8)
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.sample.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.sample.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.sample.setKeyboardTracking(False)
        self._count = label(quiet=True)
        self.time = label()
        # A label that may resize makes the whole window lay itself out on every frame.
        self.time.setFixedSize(
            self.fontMetrics().horizontalAdvance("0000.000 s") + 4, self.fontMetrics().height()
        )
        self.signals = button("Signals…", commands["choose_signals"].trigger)
        self.signals.setToolTip(commands["choose_signals"].toolTip())
        self.mute = tool_button(commands["mute"])
        self.mute.hide()
        moves = ("previous_cut", "previous_frame", "reverse", "play", "next_frame", "next_cut", "loop")
        tools = ("click_adds", "zoom_out", "zoom_in", "zoom_all")
        self._word = label("sample", quiet=True)
        # On a narrow screen these give way, so that the docks on both sides still fit.
        for widget, width in ((self._word, 1), (self._count, 1), (self.marker, 70), (self.signals, 66)):
            widget.setMinimumWidth(width)
        place = row(self._word, self.sample, self._count, self.time, spacing=_SPACING)
        self.setLayout(
            row(
                row(*(tool_button(commands[name]) for name in moves), self.speed, self.mute, spacing=0),
                place,
                STRETCH,
                self.marker,
                self.signals,
                row(*(tool_button(commands[name]) for name in tools), spacing=0),
                margin=2,
                spacing=8,
            )
        )
        self.speed.activated.connect(lambda position: self._playback.set_speed(SPEEDS[position]))
        self.marker.textActivated.connect(workspace.session.choose_marker)
        self.sample.valueChanged.connect(self._go_to)
        self.sample.editingFinished.connect(self._hand_keys_back)
        self._icon = "play"
        self._playback.moved.connect(self._show_place)
        self._playback.changed.connect(self._show_playback)
        workspace.session.opened.connect(self._show_recording)
        workspace.session.markers_changed.connect(self._list_markers)
        workspace.feed.cameras_changed.connect(self._offer_mute)
        theme.changed.connect(self._paint_icon)

    def type_sample(self) -> None:
        self._playback.pause()
        self.sample.setFocus()
        self.sample.selectAll()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_labels()

    def _fit_labels(self) -> None:
        """A label that has no room goes altogether: half a number would be misread."""
        labels = (self._count, self._word)
        widths = [each.sizeHint().width() + _SPACING for each in labels]
        shown = sum(width for each, width in zip(labels, widths, strict=True) if not each.isHidden())
        room = self.width() - (self.sizeHint().width() - shown)
        for each, width in zip(labels, widths, strict=True):
            each.setVisible(width <= room)
            if width <= room:
                room -= width

    def _go_to(self, frame_number: int) -> None:
        self._playback.stop_at(self._workspace.session.recording.sample_of_frame(frame_number))

    def _hand_keys_back(self) -> None:
        if self.sample.hasFocus():
            self._workspace.panels.focus_plots()

    def _show_recording(self) -> None:
        """Numbers and times are the lab's own, which in a cropped file do not start at the beginning."""
        if self._workspace.session.current is None:
            return
        rec = self._workspace.session.recording
        first, last = rec.frame_number(0), rec.frame_number(rec.sample_count - 1)
        with QSignalBlocker(self.sample):
            self.sample.setRange(first, last)
        self.sample.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{last}00") + 6)
        tip = self._workspace.commands["go_to"].toolTip()
        if first == 1:
            self._count.setText(f"of {last} ·")
        else:
            self._count.setText(f"of {first}–{last} ·")
            numbering = f"Numbers here are the lab's own: {first} is sample 1 in commands and files of cuts."
            tip = f"{tip}\n{numbering}"
            self._workspace.say(numbering)
        self.sample.setToolTip(tip)
        self._fit_labels()
        self._show_place(self._playback.sample)
        self._show_playback()

    def _show_place(self, sample: int) -> None:
        if self._workspace.session.current is None:
            return
        rec = self._workspace.session.recording
        with QSignalBlocker(self.sample):
            self.sample.setValue(rec.frame_number(sample))
        decimals = 2
        if rec.rate > 100:
            decimals = 3
        self.time.setText(f"{rec.lab_seconds(sample):.{decimals}f} s")

    def _show_playback(self) -> None:
        self.speed.setCurrentIndex(SPEEDS.index(self._playback.clock.speed))
        name = "play"
        if self._playback.playing:
            name = "pause"
        if name != self._icon:
            self._icon = name
            self._paint_icon()

    def _offer_mute(self) -> None:
        self.mute.setVisible(any(info.has_sound for info in self._workspace.feed.infos if info))

    def _paint_icon(self) -> None:
        self._workspace.commands["play"].setIcon(icon(self._icon))

    def _list_markers(self) -> None:
        session = self._workspace.session
        self.marker.clear()
        if session.current:
            self.marker.addItems(session.markers.marker_names)
        self.marker.setCurrentText(session.marker)
        self.marker.setVisible(bool(session.marker))
