"""A panel that shows the playhead's instance, or all, and perhaps another from any recording."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QStackedWidget, QWidget

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.charts.chart import Chart
from mocaviewer.colours import LIGHT, Colours
from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.exporting import save_figure
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.scenes import Scene, SceneGrid
from mocaviewer.model import INDEX_TIER, CutTier, Instance, Recording
from mocaviewer.wording import capitalised, counted

ALONE, BESIDE = "Alone", "Side by side with"


class Selection(NamedTuple):
    """One instance of a recording, or all if `instance` is None. Without cuts, that is the whole take."""

    rec: Recording
    instance: int | None

    @property
    def path(self) -> Path:
        return self.rec.path or Path(self.rec.name)

    @property
    def spans(self) -> list[Instance]:
        spans = self.rec.instances or [Instance(0, self.rec.sample_count - 1, "")]
        if self.instance is None:
            return list(self.rec.index.kept_instances.values()) or spans
        return [spans[self.instance]]

    @property
    def title(self) -> str:
        if not self.rec.index.instance_count:
            return f"{self.rec.name}, the whole take"
        if self.instance is None:
            return f"{self.rec.name}, {counted(len(self.spans), 'instance')}"
        start, stop, name = self.spans[0]
        details = ", ".join(filter(None, (name, f"{(stop - start) / self.rec.rate:.2f} s")))
        return f"{self.rec.name}, instance {self.instance + 1} ({details})"


def _cut_by(rec: Recording, tier_name: str) -> Recording:
    """The recording with that tier of cuts as its index, or with no cuts if it has none such."""
    tier = rec.tier(tier_name)
    if not isinstance(tier, CutTier):
        tier = CutTier()
    return rec.with_tier(replace(tier, name=INDEX_TIER))


class _Picker(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.all = QCheckBox("All")
        self.number = QSpinBox(minimum=1, prefix="Instance ")
        self.number.setKeyboardTracking(False)
        self.setLayout(row(self.number, self.all))

    def select(self, rec: Recording, number: int | None = None) -> Selection:
        """Fit the controls to a recording, quietly, and give what they then say."""
        count = rec.index.instance_count
        with QSignalBlocker(self.number):
            self.number.setMaximum(max(1, count))
            if number is not None:
                self.number.setValue(number + 1)
        self.number.setEnabled(bool(count) and not self.all.isChecked())
        self.all.setEnabled(bool(count))
        if not self.number.isEnabled():
            return Selection(rec, None)
        return Selection(rec, self.number.value() - 1)


class ComparingPanel(QWidget):
    """A subclass adds its controls to `options` and gives `scene_maker`."""

    def __init__(self, workspace: Workspace, name: str, modes: Sequence[str]) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._name = name
        self.selections: list[Selection] = []
        self._tier_name = INDEX_TIER
        self._other: Recording | None = None
        self._make_controls(modes)
        self._connect()
        self._list_recordings()

    def _make_controls(self, modes: Sequence[str]) -> None:
        self.first = _Picker()
        self.second = _Picker()
        self.grid = SceneGrid()
        self._hint = hint()
        self.second.number.setValue(2)
        self.marker = QComboBox()
        self.mode = QComboBox()
        self.recording = QComboBox()
        self.mode.addItems(modes)
        self.recording.setMaximumWidth(160)
        self.marker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self._hint)
        self.options = row(label("Marker"), self.marker)
        self.buttons = row(button("Save Figure…", self._save))
        choices = column(
            row(self.first, self.mode, STRETCH, spacing=10),
            row(self.recording, self.second, STRETCH, spacing=10),
        )
        layout = column(choices, row(self.options, STRETCH), row(STRETCH, self.buttons), margin=6)
        layout.insertWidget(1, self._pages, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.grid)
        first = (self.first.number, self.first.all)
        second = (self.recording, self.second.number, self.second.all)
        for before, after in pairwise((*first, self.mode, *second, self.grid, self.marker)):
            self.setTabOrder(before, after)

    def _connect(self) -> None:
        self._session.dataset_changed.connect(self._list_recordings)
        self._session.opened.connect(self._read_other)
        self._session.selection_changed.connect(self._follow_tier)
        self.recording.activated.connect(self._read_other)
        self.first.number.valueChanged.connect(self._go_to_instance)
        self.grid.chosen.connect(partial(go_to, self._workspace))
        self._workspace.playback.moved.connect(self._follow_playhead)
        for signal in (
            self._session.edited,
            self._session.markers_changed,
            theme.changed,
            self.marker.activated,
            self.mode.currentIndexChanged,
            self.first.all.toggled,
            self.second.all.toggled,
            self.second.number.valueChanged,
        ):
            signal.connect(self.refresh)

    def scene_maker(self, selections: list[Selection]) -> Callable[[Colours], list[Scene]]:
        """Read the controls, and give the work that makes the scenes in given colours, in any thread."""
        raise NotImplementedError

    def marker_choices(self) -> dict[str, str]:
        """The value of each entry of the marker list, by its text. The first has the value ""."""
        raise NotImplementedError

    def animate(self) -> None:
        """Called when the playhead moves within what is shown."""

    def showEvent(self, event: QShowEvent) -> None:
        self._read_other()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._workspace.commands["play_instance"].trigger()
        else:
            self._workspace.commands["play"].trigger()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        comparing = self.mode.currentText() != ALONE
        self.recording.setVisible(comparing)
        self.second.setVisible(comparing)
        if not session.marker:
            self._explain("Open a recording that has markers.")
            return
        self._tier_name = session.editor.cuts.name
        rec = _cut_by(session.markers, self._tier_name)
        self._list_markers()
        self.selections = [self.first.select(rec, rec.index.instance_at(self._workspace.playback.sample))]
        other = self._other
        if self.recording.currentData() in (None, rec.path):
            other = session.markers
        if comparing and other:
            self.selections.append(self.second.select(_cut_by(other, self._tier_name)))
        make = self.scene_maker(self.selections)
        colours = theme.colours
        self._workspace.jobs.run(
            "", lambda _: make(colours), self._show, key=self._name, failed=self._explain
        )

    def _list_markers(self) -> None:
        """The choice stays, if the list still has it."""
        choices = self.marker_choices()
        listed = {self.marker.itemText(k): self.marker.itemData(k) for k in range(self.marker.count())}
        if choices == listed:
            return
        chosen = self.marker.currentData()
        self.marker.clear()
        for text, value in choices.items():
            self.marker.addItem(text, value)
        self.marker.setCurrentIndex(max(0, self.marker.findData(chosen)))

    def _show(self, scenes: list[Scene]) -> None:
        self._pages.setCurrentWidget(self.grid)
        self.grid.show_scenes(scenes)
        self.animate()

    def _explain(self, problem: Exception | str) -> None:
        if not isinstance(problem, MocaviewerError | str):
            self._workspace.report(problem)
        self._workspace.jobs.cancel(self._name)
        self.selections = []
        self._hint.setText(capitalised(str(problem)))
        self._pages.setCurrentWidget(self._hint)

    def _list_recordings(self) -> None:
        self.recording.clear()
        self.recording.addItem("this recording", None)
        for entry in self._session.entries:
            self.recording.addItem(entry.name, entry.path)

    def _read_other(self) -> None:
        path = self.recording.currentData()
        read = self._session.reader().read
        key = f"{self._name} other"
        if path is None or not (self.isVisible() and self._session.marker):
            self._workspace.jobs.cancel(key)
            self._take_other(None)
        else:
            self._workspace.jobs.run(
                f"Reading {path.name}",
                lambda _: cleaned(read(path)),
                self._take_other,
                key=key,
                failed=self._explain,
            )

    def _take_other(self, rec: Recording | None) -> None:
        self._other = rec
        self.refresh()

    def _follow_tier(self) -> None:
        if self._session.editing and self._session.editor.cuts.name != self._tier_name:
            self.refresh()

    def _follow_playhead(self, sample: int) -> None:
        if not (self.isVisible() and self.selections) or self.selections[0].instance is None:
            return
        if self.selections[0].rec.index.instance_at(sample) in (None, self.selections[0].instance):
            self.animate()
        else:
            self.refresh()

    def _go_to_instance(self, number: int) -> None:
        self._workspace.playback.stop_at(self._session.editor.cuts.cuts[number - 1])

    def chart(self) -> Chart:
        """What is shown, in the colours for paper."""
        scenes = self.scene_maker(self.selections)(LIGHT)
        return self.grid.chart(f"{self.selections[0].rec.name}_{self._name}", scenes)

    def _save(self) -> None:
        if self.selections and self.grid.panes:
            save_figure(self._workspace, self.chart())
