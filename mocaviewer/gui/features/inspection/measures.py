"""Measures of any tier and signal: mean curves, and tables that lead to their instances."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from mocaviewer.analysis.measures.dataset import Measures, measurable_tiers, measure_entries
from mocaviewer.analysis.measures.tables import summary_in_words
from mocaviewer.analysis.table import Table
from mocaviewer.charts.chart import Chart
from mocaviewer.charts.measures import CHARTS, curves_chart
from mocaviewer.errors import FileError, InputError, MocaviewerError
from mocaviewer.gui.core.exporting import save_figure, save_table
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.result_pages import SETTLE_MS, ResultPages
from mocaviewer.gui.features.inspection.showing import bring_up
from mocaviewer.io.dataset import Entry
from mocaviewer.model import EventTier
from mocaviewer.wording import sentence

_TABS = {
    "curves": "Curves",
    "instances": "Instances",
    "strides": "Strides",
    "summary": "Summary",
    "budget": "Time Budget",
}
_GROUPS = {
    "Usual groups": (),
    "By label": ("label",),
    "By side or subject": ("subject",),
    "By recording and label": ("recording", "label"),
    "By folder and label": ("folder", "label"),
}
_NO_ROWS = {
    "strides": "These instances are not strides. A stride runs from a foot's strike to its next.",
}


def show(workspace: Workspace) -> None:
    bring_up(workspace, "Measures", MeasuresPanel, wide=True)


class MeasuresPanel(QWidget):
    """It follows the plotted signals unless one is typed, and all edits, saved or not."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self.measures: Measures | None = None
        self._table = Table([], [])
        self._asked: object = None
        self._shown_path: Path | None = None
        self._follow_opening()
        self._make_controls()
        self.pages = ResultPages(workspace)
        self.about = label(quiet=True, wrap=True)
        self.save_plot = button("Save Figure…", self._save_plot)
        self.save_table = button("Save Table…", self._save_table)
        choices = column(row(self.tier, self.scope, self.groups), row(self.signal, self.mirror), self.tabs)
        layout = column(choices, self.about, row(STRETCH, self.save_plot, self.save_table), margin=6)
        layout.insertWidget(1, self.pages, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.tabs)

        self._later = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._later.timeout.connect(self._measure)
        self._session.edited.connect(self._forget)
        self._session.opened.connect(self._follow_opening)
        for signal in (self._session.changed, workspace.plots.names_changed):
            signal.connect(self._later.start)
        for box in (self.tier, self.scope, self.groups):
            box.activated.connect(self._measure)
        self.signal.editingFinished.connect(self._measure)
        self.mirror.toggled.connect(self._measure)
        self.tabs.currentChanged.connect(self._draw)
        self.pages.table.chosen.connect(self._go_to_row)

    def _make_controls(self) -> None:
        self.tabs = QTabBar(drawBase=False, expanding=False)
        for title in _TABS.values():
            self.tabs.addTab(title)
        self.tier = QComboBox()
        self.scope = QComboBox()
        self.scope.addItems(["This recording", "The whole folder"])
        self.groups = QComboBox()
        self.groups.addItems(list(_GROUPS))
        for box, name in ((self.tier, "Tier"), (self.scope, "Recordings"), (self.groups, "Groups")):
            box.setAccessibleName(name)
            box.setToolTip(name)
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.signal = QLineEdit(
            placeholderText="The plotted signals, or type one's name", clearButtonEnabled=True
        )
        self.signal.setAccessibleName("Signal")
        self._names = QStringListModel(self)
        completer = QCompleter(self._names, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.signal.setCompleter(completer)
        completer.activated.connect(self._measure)
        self.mirror = QCheckBox("Each stride's own side")
        self.mirror.setChecked(True)
        self.mirror.setToolTip("Given the left knee, right strides are measured on the right knee")

    @property
    def _tab(self) -> str:
        return list(_TABS)[self.tabs.currentIndex()]

    @property
    def _whole_folder(self) -> bool:
        return self.scope.currentIndex() == 1

    def showEvent(self, event: QShowEvent) -> None:
        self._forget()
        self._measure()

    def _measure(self) -> None:
        session = self._session
        if not self.isVisible():
            return
        if session.current is None:
            self._explain(InputError("open a recording to measure it"))
            return
        self._offer_choices()
        path = session.current.path
        entries = list(session.entries)
        if not self._whole_folder:
            entries = [entry for entry in entries if entry.path == path] or [Entry(path)]
        tier = self.tier.currentText()
        signals = self._signals(tier)
        by = _GROUPS[self.groups.currentText()]
        mirror = self.mirror.isChecked()
        asked = entries, signals, tier, by, mirror, session.annotator
        if asked != self._asked:
            self._asked = asked
            work = partial(measure_entries, entries, session.reader().read, signals, tier, by, mirror)
            self._workspace.jobs.run("Measuring", work, self._take, key="measures", failed=self._explain)

    def _signals(self, tier: str) -> list[str]:
        if self.signal.text().strip():
            return [self.signal.text().strip()]
        plotted = [name for names in self._workspace.plots.names for name in names]
        if not tier.endswith("strides"):
            return plotted
        # Most strides miss a given plate, so its mean over all of them would be nobody's force.
        plates = tuple(f"{plate.name}." for plate in self._session.markers.force_plates)
        return [name for name in plotted if not name.startswith(plates)]

    def _forget(self) -> None:
        self._asked = None

    def _follow_opening(self) -> None:
        """Going to another recording is no reason to measure a folder again, but reading one afresh is."""
        path = None
        if self._session.current:
            path = self._session.current.path
        if path in (None, self._shown_path):
            self._forget()
        self._shown_path = path

    def _offer_choices(self) -> None:
        """The shown recording's tiers and signals. Over a folder, the tier stays though one lacks it."""
        rec = self._session.markers
        names = measurable_tiers(rec)
        chosen = self.tier.currentText()
        if not chosen and not isinstance(self._session.editor.tier, EventTier):
            chosen = self._session.editor.tier.name
        elif chosen and chosen not in names and self._whole_folder:
            names.append(chosen)
        if names != [self.tier.itemText(k) for k in range(self.tier.count())]:
            self.tier.clear()
            self.tier.addItems(names)
            self.tier.setCurrentText(chosen)
        if list(rec.signal_names) != self._names.stringList():
            self._names.setStringList(rec.signal_names)

    def _take(self, measures: Measures) -> None:
        self.measures = measures
        self.mirror.setVisible(bool(measures.table("strides").rows))
        problems = [f"{error.path.name} {error.cause}" for error in measures.errors]
        sentences = measures.notes + [f"{problem.rstrip('.?')}." for problem in problems[:1]]
        if len(problems) > 1:
            sentences.append(f"There are {len(problems) - 1:,} more such problems.")
        self.about.setText(" ".join(sentences))
        self.about.setToolTip(tooltip("\n".join(problems[:20])))
        self._draw()

    def _explain(self, problem: Exception) -> None:
        if not isinstance(problem, MocaviewerError):
            self._workspace.report(problem)
        self._workspace.jobs.cancel("measures")
        self.measures = self._asked = None
        self.about.clear()
        self._show_hint(problem)

    def _show_hint(self, problem: Exception | str) -> None:
        text = str(problem)
        if isinstance(problem, FileError):
            text = f"{problem.path.name} {problem.cause}"
        elif isinstance(problem, InputError):
            text = sentence(text)
        self.pages.show_hint(text)
        self.save_plot.setEnabled(False)
        self.save_table.setEnabled(False)

    def _draw(self) -> None:
        if self.measures is None:
            return
        tab = self._tab
        self._table = self.measures.table(tab)
        if tab == "curves":
            try:
                self.pages.show_chart(self._make_chart(self.measures))
            except InputError as problem:
                self._show_hint(problem)
                self.save_table.setEnabled(bool(self._table.rows))
                return
        elif self._table.rows:
            shown = self._table_to_show()
            headings = [heading.replace(" (", "\n(") for heading in shown.headings]
            self.pages.show_rows(headings, shown.shown_rows)
        else:
            self._show_hint(_NO_ROWS.get(tab, "Every instance of this tier is left out."))
            return
        self.save_plot.setEnabled(tab in CHARTS)
        self.save_table.setEnabled(True)

    def _table_to_show(self) -> Table:
        """The panel is narrow, so the figures must not come after columns that tell nothing."""
        table = self._table
        if self._tab == "summary":
            table = summary_in_words(table)
        # A click leads to the samples, and the list of recordings names the one that is shown.
        hidden = ["start", "stop"]
        if not self._whole_folder:
            hidden += ["folder", "recording"]
        elif "folder" in table.names:
            place = table.names.index("folder")
            if len({cells[place] for cells in table.rows}) == 1:
                hidden.append("folder")
        return table.narrowed(hidden)

    def _make_chart(self, measures: Measures) -> Chart:
        if self._tab == "curves":
            return curves_chart(measures, self._workspace.session.vocabulary)
        return CHARTS[self._tab](measures)

    def _go_to_row(self, number: int) -> None:
        cells = dict(zip(self._table.names, self._table.rows[number], strict=True))
        if self.measures and "start" in cells:
            go_to(self._workspace, self.measures.path_of(cells["folder"], cells["recording"]), cells["start"])

    def _save_plot(self) -> None:
        if self.measures is None:
            return
        try:
            save_figure(self._workspace, self._make_chart(self.measures))
        except InputError as problem:
            self._workspace.report(problem)

    def _save_table(self) -> None:
        save_table(self._workspace, self._tab, self._table.save)
