import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mocaviewer.gui.core import dialogs
from mocaviewer.io.text import read_rows
from tests.gui.driver import LEFT, PLAIN


def test_a_click_on_a_dot_goes_to_its_instance(app, panel_of):
    chart = panel_of("statistics", "Statistics").pages.chart
    longest = max(chart.spots, key=lambda spot: spot.value.seconds)
    QTest.mouseClick(chart, LEFT, pos=chart.box_of(chart.spots.index(longest)).center().toPoint())
    app.settle()
    assert (app.session.document.path, app.sample) == (longest.value.path, longest.value.start)


def test_the_wheel_zooms_about_the_pointer_and_a_double_click_shows_all(app, panel_of):
    chart = panel_of("statistics", "Statistics").pages.chart
    count = len(chart.spots)
    first = chart.spots[0].value
    place = chart.box_of(0).center()
    no_button = Qt.MouseButton.NoButton
    turn = QWheelEvent(place, place, QPoint(), QPoint(0, 1200), no_button, PLAIN, Qt.NoScrollPhase, False)
    QApplication.sendEvent(chart, turn)
    app.settle()
    values = [spot.value for spot in chart.spots]
    assert len(values) < count
    assert chart.box_of(values.index(first)).x() == pytest.approx(place.x(), abs=12)
    QTest.mouseDClick(chart, LEFT, pos=QPoint(2, 2))
    app.settle()
    assert len(chart.spots) == count


def test_the_keys_reach_instances_in_plots_and_tables(app, panel_of):
    panel = panel_of("statistics", "Statistics")
    panel.pages.chart.setFocus()
    app.press("Right", "Right", "Return")
    second = panel.pages.chart.spots[1].value
    assert (app.session.document.path, app.sample) == (second.path, second.start)
    pointed = []
    panel.pages.chart.pointed.connect(pointed.append)
    panel.pages.chart.setFocus()
    app.press("Down")
    assert pointed[-1].startswith(list(panel.shown.by_action())[1])
    panel.tabs.setCurrentIndex(4)
    panel.pages.table.setFocus()
    app.press(*["Right"] * 7, "Ctrl+Down", "Return")
    assert app.sample == max(panel.shown.instances, key=lambda each: each.seconds).start


def test_it_follows_unsaved_edits(app, panel_of):
    panel = panel_of("statistics", "Statistics")
    before = len(panel.shown.instances)
    app.session.edit_cuts("Remove", app.session.tier.removing(app.cuts[:2]))
    app.until(lambda: len(panel.shown.instances) == before - 2)


def test_every_tab_saves_its_table_and_plot(app, panel_of, tmp_path, monkeypatch):
    panel = panel_of("statistics", "Statistics")
    monkeypatch.setattr(
        dialogs, "choose_output", lambda _, title, name, kinds: tmp_path / f"{name}{kinds.split('*')[1][:4]}"
    )
    monkeypatch.setattr(dialogs, "form", lambda *_: True)
    for tab in range(panel.tabs.count()):
        panel.tabs.setCurrentIndex(tab)
        panel.save_table.click()
        panel.save_plot.click()
    app.settle()
    assert len(read_rows(tmp_path / "instances.csv")) == len(panel.shown.instances) + 1
    assert sorted(path.stem for path in tmp_path.glob("*.pdf")) == ["lengths", "shares", "spread"]


def test_the_ticked_actions_histograms_are_saved(app, panel_of, tmp_path, monkeypatch):
    def tick_the_first(parent, title, fields, *_):
        if "Actions" in fields:
            fields["Actions"].item(0).setCheckState(Qt.CheckState.Checked)
        return True

    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / "figure.svg")
    monkeypatch.setattr(dialogs, "form", tick_the_first)
    panel_of("statistics", "Statistics").save_histograms.click()
    app.until((tmp_path / "figure.svg").exists)
    assert (tmp_path / "figure.svg").read_text().count("velocity (mm/s)") == 1


def test_a_recording_that_loses_its_cuts_is_counted_as_left_out(app, panel_of):
    panel = panel_of("statistics", "Statistics")
    before = panel.shown
    app.session.edit_cuts("Remove", app.session.tier.removing(app.cuts))
    app.until(lambda: len(panel.shown.instances) < len(before.instances))
    assert f"having no instances: {len(before.uncut) + 1}." in panel.about.text()
