"""The window of results."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QTableView, QTabWidget, QWidget

from mocaviewer.charts.chart import Chart
from mocaviewer.experiment import report, result_charts
from mocaviewer.experiment.design import results_folder
from mocaviewer.experiment.record import Run
from mocaviewer.experiment.results import Results, analyse
from mocaviewer.experiment.runs import export_trials, read_runs
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.chart_view import ChartView, scrolling
from mocaviewer.gui.core.exporting import save_figure, save_table
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields
from mocaviewer.progress import Progress
from mocaviewer.wording import sentence

_MOST_NOTES = 6
_KEY = (
    "A cell is the percentage of the times the column's action was offered that it was chosen: "
    "blue is correct, orange a false hit, and a dot was never offered."
)


def choose(workspace: Workspace) -> None:
    start = None
    design = fields.last_design()
    if design:
        start = results_folder(design)
    folder = dialogs.choose_folder(workspace.window, "Choose the Folder of Results", start)
    if folder:
        show(workspace, folder)


def show(workspace: Workspace, folder: Path) -> None:
    def work(progress: Progress) -> tuple[list[Run], Results]:
        runs = read_runs(folder)
        return runs, analyse(runs)

    workspace.jobs.run("Reading the results", work, lambda made: ResultsView(workspace, folder, *made).show())


class ResultsView(QDialog):
    """`charts` has the chart of each tab."""

    def __init__(self, workspace: Workspace, folder: Path, runs: list[Run], results: Results) -> None:
        super().__init__(workspace.window)
        self._workspace = workspace
        self._runs = runs
        self.headline = fields.bold(fields.paragraph())
        self.notes = fields.paragraph()
        self._legend = fields.paragraph(quiet=True)
        self.charts: list[ChartView] = []
        self.tabs = QTabWidget()
        self.keep_all = QCheckBox("Keep flagged participants")
        self.keep_all.toggled.connect(lambda is_on: self._show(analyse(runs, keep_all=is_on)))
        self.save_figure = button("Save Figure…", self._save_figure)
        self.export = button("Export the Trials…", self._export)
        buttons = row(self.keep_all, STRETCH, self.save_figure, self.export, button("Close", self.close))
        layout = column(self.headline, self.notes, self.tabs, self._legend, buttons, margin=14, spacing=8)
        self.setLayout(layout)
        self.keep_all.setVisible(bool(results.excluded))
        self._show(results)
        fields.finish(self, f"{folder.name} – Results", (1380, 820))

    def _show(self, results: Results) -> None:
        self._results = results
        self.headline.setText(report.headline(results))
        notes = [sentence(note) for note in results.notes]
        self.notes.setToolTip(tooltip("\n".join(notes)))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES - 1 :] = [f"Point here for {len(notes) - _MOST_NOTES + 1} more."]
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self._legend.setText(report.legend(results))

        current = self.tabs.currentIndex()
        for place in range(self.tabs.count()):
            self.tabs.widget(place).deleteLater()  # type: ignore[union-attr]
        self.tabs.clear()
        self.charts.clear()
        self.tabs.addTab(self._overview(), "&Overview")
        if results.conditions:
            conditions = report.conditions_table(results), result_charts.conditions_chart(results)
            self.tabs.addTab(self._accuracies(*conditions), "Con&ditions")
        actions = report.actions_table(results), result_charts.actions_chart(results)
        self.tabs.addTab(self._accuracies(*actions), "&Actions")
        self.tabs.addTab(self._confusions(), "&Confusions")
        self.tabs.setCurrentIndex(max(current, 0))

    def _new_chart(self) -> ChartView:
        self.charts.append(ChartView(self._workspace.jobs))
        return self.charts[-1]

    def _overview(self) -> QWidget:
        results = self._results
        chart = self._new_chart()
        chart.show_chart(result_charts.observers_chart(results))
        above = _table_view(report.observers_table(results))
        above.setFixedHeight(
            above.horizontalHeader().sizeHint().height() + above.verticalHeader().length() + 2
        )
        tables = QWidget()
        tables.setLayout(column(above, _table_view(report.participants_table(results)), spacing=16))
        return _side_by_side(tables, chart)

    def _accuracies(self, table: report.TextTable, chart: Chart) -> QWidget:
        view = self._new_chart()
        view.show_chart(chart)
        return _side_by_side(_table_view(table), view)

    def _confusions(self) -> QWidget:
        view = self._new_chart()
        view.pointed.connect(lambda text: view.setToolTip(tooltip(text)))
        self.model = QComboBox()
        self.model.addItems([each.observer for each in self._results.observers[1:]])
        self.model.currentIndexChanged.connect(self._show_confusions)
        self._show_confusions()
        key = fields.paragraph(quiet=True)
        key.setText(_KEY)
        layout = column(key, margin=8)
        layout.insertWidget(0, view, 1)
        if self.model.count():
            layout.insertLayout(0, row(STRETCH, label("Beside the model"), self.model))
        page = QWidget()
        page.setLayout(layout)
        return page

    def _show_confusions(self) -> None:
        self.charts[-1].show_chart(result_charts.choices_chart(self._results, self.model.currentText()))

    def _save_figure(self) -> None:
        chart = self.charts[self.tabs.currentIndex()].chart
        if chart:
            save_figure(self._workspace, chart)

    def _export(self) -> None:
        save_table(self._workspace, "trials", lambda path: export_trials(path, self._runs))


def _side_by_side(table: QWidget, chart: ChartView) -> QWidget:
    layout = row(margin=8, spacing=12)
    layout.addWidget(table, 5)
    layout.addWidget(scrolling(chart), 2)
    page = QWidget()
    page.setLayout(layout)
    return page


def _table_view(table: report.TextTable) -> QTableView:
    model = QStandardItemModel()
    model.setHorizontalHeaderLabels(table.header)
    for cells in table.rows:
        items = [QStandardItem(str(cell)) for cell in cells]
        for item in items[1:]:
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        model.appendRow(items)
    view = plain_table(model)
    model.setParent(view)
    view.setAccessibleName(table.title)
    view.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    for place in range(len(table.header)):
        view.resizeColumnToContents(place)
        view.setColumnWidth(place, view.columnWidth(place) + 14)
    return view
