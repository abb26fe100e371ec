"""The dataset's statistics, as plots and tables that lead to their instances."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from mocaviewer.analysis.statistics import InstanceStatistics, Statistics, action_histograms, measure_dataset
from mocaviewer.analysis.statistics_tables import describe
from mocaviewer.charts.chart import action_names
from mocaviewer.charts.histograms import histograms_chart
from mocaviewer.charts.statistics import CHARTS, typical
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.exporting import save_figure, save_table
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.result_pages import SETTLE_MS, ResultPages
from mocaviewer.gui.features.inspection.showing import bring_up
from mocaviewer.wording import counted

_TABS = {
    "lengths": "Lengths",
    "spread": "Spread",
    "shares": "Shares",
    "actions": "Actions",
    "instances": "Instances",
}
_ADVICE = {
    "lengths": "Click a dot to go there. The wheel zooms; a double click shows all.",
    "instances": "Click a row to go to that instance, or a heading to sort.",
}


def show(workspace: Workspace) -> None:
    bring_up(workspace, "Statistics", StatisticsPanel, wide=True)


class StatisticsPanel(QWidget):
    """It follows edits, saved or not, of every recording."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._all = Statistics([])
        self.shown = self._all
        self.tabs = QTabBar(drawBase=False, expanding=False)
        for title in _TABS.values():
            self.tabs.addTab(title)
        self.folder = QComboBox()
        self.marker = QComboBox()
        self.marker.setToolTip("The marker that is measured")
        for box in (self.folder, self.marker):
            box.setMaximumWidth(130)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.per_second = QCheckBox("mm/s")
        self.per_second.setToolTip("Velocities per second; the MoCA paper's are per sample")

        self.pages = ResultPages(workspace)
        self.pages.show_hint("Measuring…")
        self.status = label()
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.about = label(quiet=True, wrap=True)
        self.save_plot = button("Save Figure…", self._save_plot)
        self.save_table = button("Save Table…", self._save_table)
        self.save_histograms = button("Save Histograms…", self._save_histograms)
        above = row(self.tabs, STRETCH, self.per_second)
        below = column(
            row(self.marker, self.folder, STRETCH),
            row(STRETCH, self.save_histograms, self.save_plot, self.save_table),
        )
        layout = column(above, self.status, self.about, below, margin=6, spacing=4)
        layout.insertWidget(1, self.pages, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.tabs)

        self._later = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._later.timeout.connect(self._measure_shown)
        self._session.dataset_changed.connect(self._start_again)
        self._session.opened.connect(self._offer_markers)
        self._session.changed.connect(self._measure_shown_soon)
        self.marker.activated.connect(self._measure)
        self._offer_markers()
        for signal in (self.tabs.currentChanged, self.folder.activated, self.per_second.toggled):
            signal.connect(self._draw)
        self.pages.chart.pointed.connect(self._tell)
        self.pages.chart.chosen.connect(self._go_to)
        self.pages.table.chosen.connect(self._go_to_row)

    @property
    def _tab(self) -> str:
        return list(_TABS)[self.tabs.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def _measure_shown_soon(self) -> None:
        if self.isVisible():
            self._later.start()

    def _measure_shown(self) -> None:
        """Only the shown recording can have been edited, so the others are not read again."""
        session = self._session
        if not (session.current and self.isVisible()):
            return
        path = session.current.path
        entries = [entry for entry in session.entries if entry.path == path]
        marker = self.marker.currentData()
        if not marker:
            measured = (name for name in self._all.markers if name in session.markers.marker_names)
            marker = next(measured, "")
        work = partial(measure_dataset, entries, session.reader().read, marker)
        self._workspace.jobs.run("", work, partial(self._take_one, path), key=f"statistics of {path}")

    def _take_one(self, path: Path, new: Statistics) -> None:
        old = self._all
        # As text, so that NaN equals NaN. Redrawing what has not changed would lose the zoom.
        if repr([each for each in old.instances if each.path == path]) == repr(new.instances):
            return
        order = {entry.path: position for position, entry in enumerate(self._session.entries)}
        instances = [each for each in old.instances if each.path != path] + new.instances
        instances.sort(key=lambda each: order.get(each.path, 0))
        errors = [error for error in old.errors if error.path != path] + new.errors
        uncut = [each for each in old.uncut if each != path] + new.uncut
        self._take(Statistics(instances, errors, uncut=uncut))

    def _start_again(self) -> None:
        self._all = Statistics([])
        self.marker.clear()
        self._measure()

    def _offer_markers(self) -> None:
        if not self.marker.count() and self._session.marker:
            self.marker.addItem("Lead marker", "")
            for name in self._session.markers.marker_names:
                self.marker.addItem(name, name)

    def _measure(self) -> None:
        session = self._session
        if self.isVisible():
            marker = self.marker.currentData() or ""
            work = partial(measure_dataset, list(session.entries), session.reader().read, marker)
            self._workspace.jobs.run("Measuring the instances", work, self._take, key="statistics")

    def _take(self, stats: Statistics) -> None:
        self._all = stats
        chosen = self.folder.currentData()
        self.folder.clear()
        self.folder.addItem("All folders", None)
        for group in stats.groups:
            self.folder.addItem(group or "The top folder", group)
        self.folder.setCurrentIndex(max(0, self.folder.findData(chosen)))
        self.folder.setVisible(len(stats.groups) > 1)
        self._draw()

    def _draw(self) -> None:
        stats = self._all
        if self.folder.currentData() is not None:
            stats = stats.only(self.folder.currentData())
        stats = replace(stats, per_second=self.per_second.isChecked())
        self.shown = stats
        tab = self._tab
        self.per_second.setVisible(tab not in CHARTS)
        self.save_plot.setEnabled(bool(stats.instances) and tab in CHARTS)
        self.save_table.setEnabled(bool(stats.instances))
        self.save_histograms.setEnabled(bool(stats.instances))
        self._describe()
        self._tell("")
        if not stats.instances:
            self.pages.show_hint("There are no instances yet. Place at least two cuts in a recording.")
        elif tab in CHARTS:
            self.pages.show_chart(CHARTS[tab](stats), can_zoom=tab == "lengths")
        else:
            table = stats.table(tab)
            self.pages.show_rows(table.headings, table.shown_rows)

    def _describe(self) -> None:
        sentences = []
        if self.shown.instances:
            sentences.append(describe(self.shown))
        errors = self._all.errors
        if errors:
            first = errors[0]
            sentences.append(f"{counted(len(errors), 'recording')} left out: {first.path.name} {first.cause}")
        self.about.setText(" ".join(sentences))
        self.about.setToolTip(tooltip("\n".join(map(str, errors[:20]))))

    def _tell(self, text: str) -> None:
        if not text and self.shown.instances:
            text = _ADVICE.get(self._tab, "Click an action to go to a typical instance of it.")
        self.status.setText(text)

    def _go_to_row(self, number: int) -> None:
        if self._tab == "instances":
            self._go_to(self.shown.instances[number])
        else:
            members = list(self.shown.by_action().values())[number]
            self._go_to(typical(members))

    def _go_to(self, instance: InstanceStatistics) -> None:
        go_to(self._workspace, instance.path, instance.start)

    def _save_plot(self) -> None:
        if self.pages.chart.chart:
            save_figure(self._workspace, self.pages.chart.chart)

    def _save_table(self) -> None:
        save_table(self._workspace, self._tab, self.shown.table(self._tab).save)

    def _save_histograms(self) -> None:
        actions = list(self.shown.by_action())
        listing = QListWidget()
        for name in action_names(actions):
            QListWidgetItem(name, listing).setCheckState(Qt.CheckState.Unchecked)
        explanation = "Tick the actions whose 3D+t histograms are to stand side by side in one figure."
        if not dialogs.form(self._workspace.window, "Histograms", {"Actions": listing}, explanation):
            return
        ticked = Qt.CheckState.Checked
        chosen = [action for k, action in enumerate(actions) if listing.item(k).checkState() == ticked]
        if not chosen:
            self._workspace.say("No action was ticked, so there is no figure to save")
            return
        stats = self.shown.of_actions(chosen)
        read = self._session.reader().read
        self._workspace.jobs.run(
            "Counting the histograms",
            lambda progress: histograms_chart(action_histograms(stats, read, progress)),
            partial(save_figure, self._workspace),
        )
