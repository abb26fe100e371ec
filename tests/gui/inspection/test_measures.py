from matplotlib.figure import Figure
from PySide6.QtCore import Qt

import mocaviewer as mv
from mocaviewer.charts.measures import budget_chart
from mocaviewer.colours import LIGHT
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.inspection.table_view import RowTable
from mocaviewer.io.text import read_rows


def signals_of(panel):
    return panel.measures and set(panel.measures.to_dataframe("instances").signal)


def test_it_measures_the_plotted_signals_or_the_one_that_is_typed(app, panel_of):
    panel = panel_of("measures", "Measures")
    app.until(lambda: signals_of(panel) == {"PALM.x", "PALM.y", "PALM.z"})
    app.session.choose_marker("WRIST")
    app.until(lambda: signals_of(panel) == {"WRIST.x", "WRIST.y", "WRIST.z"})
    panel.signal.setFocus()
    app.type("angle(SHOULDER,ELBOW,WRSIT)")
    app.press("Return")
    assert 'did you mean "WRIST"' in panel.pages.hint.text()
    assert not panel.save_table.isEnabled()


def test_a_row_of_the_whole_folder_leads_to_its_instance(app, panel_of):
    panel = panel_of("measures", "Measures")
    panel.scope.setFocus()
    app.press("Down")
    panel.tabs.setCurrentIndex(1)
    last = panel.measures.to_dataframe("instances").iloc[-1]
    panel.pages.table.setFocus()
    app.press("Ctrl+End", "Return")
    assert (app.session.recording.name, app.sample) == (last.recording, last.start)


def test_the_budget_follows_unsaved_coding_and_is_saved(app, panel_of, tmp_path, monkeypatch):
    panel = panel_of("measures", "Measures")
    tier = mv.IntervalTier("behaviour", items=(mv.Interval(0, 150, "stir"),))
    app.session.edit("Code", app.session.recording.with_tier(tier))
    app.until(lambda: panel.tier.count() == 2)
    panel.tier.setFocus()
    app.press("Down")
    panel.tabs.setCurrentIndex(4)
    monkeypatch.setattr(dialogs, "choose_output", lambda _, title, name, kinds: tmp_path / f"b{kinds[-5:-1]}")
    monkeypatch.setattr(dialogs, "form", lambda *_: True)
    panel.save_table.click()
    panel.save_plot.click()
    app.settle()
    row = read_rows(tmp_path / "b.csv")[1]
    assert [row.cell(k) for k in range(3)] == ["stir", "1", "1.5"]
    assert (tmp_path / "b.png").is_file()


def test_on_a_small_screen_the_gait_figures_need_no_scrolling(app, panel_of):
    app.window.resize(1366, 740)
    app.show("walk_1")
    panel = panel_of("measures", "Measures")
    panel.scope.setFocus()
    app.press("Down")
    view = panel.pages.table.view
    model = view.model()

    def headings_in_sight():
        app.settle()
        return [
            model.headerData(place, Qt.Orientation.Horizontal)
            for place in range(model.columnCount())
            if view.columnViewportPosition(place) + view.columnWidth(place) <= view.viewport().width()
        ]

    panel.tabs.setCurrentIndex(2)
    assert {"Time\n(s)", "Length\n(mm)", "Speed\n(mm/s)"} <= set(headings_in_sight())
    panel.tabs.setCurrentIndex(3)
    assert headings_in_sight()[:4] == ["Side", "Measure", "Mean", "SD"]
    assert [model.index(0, place).data() for place in range(3)] == ["Left", "Stride time (s)", "1.10"]


def test_the_figure_names_labels_as_they_were_typed(app):
    items = (mv.Interval(0, 150, "cutting"), mv.Interval(200, 300, "mixing"))
    rec = app.session.recording.with_tier(mv.IntervalTier("behaviour", items=items))
    figure = Figure()
    budget_chart(mv.measure(rec, tier="behaviour")).draw(figure, LIGHT)
    assert [text.get_text() for text in figure.axes[0].get_yticklabels()] == ["cutting", "mixing"]


def test_text_keeps_clear_of_the_number_before_it(qtbot):
    table = RowTable()
    qtbot.addWidget(table)
    table.show_rows(["Stride", "Side", "Note"], [[1, "Left", "slow"]])
    model = table.view.model()
    headings = [model.headerData(place, Qt.Orientation.Horizontal) for place in range(3)]
    assert headings == ["Stride", "\N{EM SPACE}Side", "Note"]
    assert [model.index(0, place).data() for place in range(3)] == ["1", "\N{EM SPACE}Left", "slow"]
