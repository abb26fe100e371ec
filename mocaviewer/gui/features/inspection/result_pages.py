"""The middle of a panel of results, which shows a chart, a table, or a hint why there is neither."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QStackedWidget

from mocaviewer.charts.chart import Chart
from mocaviewer.gui.core.chart_view import ChartView, scrolling
from mocaviewer.gui.core.widgets import hint
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.table_view import RowTable

SETTLE_MS = 400
"""How long such a panel waits after an edit before it measures again."""


class ResultPages(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.hint = hint()
        self.chart = ChartView(workspace.jobs)
        self.table = RowTable()
        self._scrolling_chart = scrolling(self.chart)
        for page in (self.hint, self._scrolling_chart, self.table):
            self.addWidget(page)

    def show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self.setCurrentWidget(self.hint)

    def show_chart(self, chart: Chart, *, can_zoom: bool = False) -> None:
        self.chart.show_chart(chart, can_zoom=can_zoom)
        self.setCurrentWidget(self._scrolling_chart)

    def show_rows(self, headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self.table.show_rows(headings, rows)
        self.setCurrentWidget(self.table)
