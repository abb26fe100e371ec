"""The plots' rows, their list of signals, snapping, and the commands of the plots."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import mocaviewer as mv
from mocaviewer.gui.core.settings import settings as stored
from mocaviewer.gui.features.plots.axes import value_scale
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.gui.features.plots.curve import Curve
from mocaviewer.gui.features.plots.curves import colours_of
from mocaviewer.gui.features.plots.legend import shortened_name
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.features.plots.signal_list import SignalList
from mocaviewer.model import Signal
from tests.motions import arm, matches, repeated, stirring, treadmill

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
WALK, STRIKES = treadmill()
XYZ = ["PALM.x", "PALM.y", "PALM.z"]


@pytest.fixture
def lab(tmp_path):
    """A cropped trial with markers and channels, and one with markers alone."""
    folder = tmp_path / "lab"
    folder.mkdir()
    markers = arm(repeated(stirring, [60] * 30)[0][: WALK.sample_count])
    mv.save(replace(markers, channels=WALK.channels, first_frame=704), folder / "both.c3d")
    mv.save(markers, folder / "markers.c3d")
    return folder


@pytest.fixture
def trial(new_window, lab):
    app = new_window(lab)
    app.show("both")
    return app


def rows(app):
    return [" + ".join(row) for row in app.workspace.plots.names]


def timeline(app):
    widget = app.workspace.part(PlotPanel).timeline
    widget.repaint()
    return widget


def search(app, text):
    app.press("Ctrl+P")
    app.type(text)
    return app.workspace.part(SignalList)


def plot(app, text):
    search(app, text)
    app.press("Return")


def gutter(app, row):
    return QPoint(30, round(timeline(app).curves.rows[row].center().y()))


def row_menu(app, row, text):
    QTest.mouseClick(timeline(app), RIGHT, pos=gutter(app, row))
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    menu.close()
    action.trigger()
    app.activate()
    app.settle()


def test_a_search_and_enter_add_a_row_with_its_value_at_the_playhead(trial):
    assert rows(trial) == XYZ
    plot(trial, "fz")
    assert rows(trial) == [*XYZ, "Force.Fz1"]
    assert timeline(trial).hasFocus()
    trial.workspace.playback.stop_at(80)
    shown = timeline(trial).legend.texts(0.8)
    rec = trial.session.recording
    assert [float(text) for text in shown[:3]] == pytest.approx(rec.marker("PALM")[80], abs=0.05)
    assert float(shown[3]) == pytest.approx(rec.signal("Force.Fz1").values[800], abs=0.5)


def test_a_letter_by_itself_means_a_component_before_any_name_that_holds_it(new_window, tmp_path):
    table = tmp_path / "imu.csv"
    lines = [f"{k / 100},{k % 7},{k % 11},{k % 13}" for k in range(200)]
    table.write_text("\n".join(["time,gyr_x,gyr_y,gyr_z", *lines]))
    assert search(new_window(table), "gyr y").selected()[0].name == "gyr.y"


def test_ticks_follow_the_plots_and_change_them(trial):
    tree = search(trial, "").tree
    items = {tree.topLevelItem(k).text(0): tree.topLevelItem(k) for k in range(tree.topLevelItemCount())}
    assert items["PALM"].checkState(0) == Qt.CheckState.Checked
    items["Soleus"].setCheckState(0, Qt.CheckState.Checked)
    trial.settle()
    items["PALM"].child(0).setCheckState(0, Qt.CheckState.Unchecked)
    trial.settle()
    assert rows(trial) == ["PALM.y", "PALM.z", "Soleus"]
    assert items["PALM"].checkState(0) == Qt.CheckState.PartiallyChecked


def test_a_search_that_finds_nothing_suggests_a_name(trial):
    assert 'did you mean "Soleus"' in search(trial, "solues").status.text()


def test_signals_share_a_row_and_the_nearer_curve_is_meant(trial):
    panel = search(trial, "w .z")
    panel.tree.selectAll()
    panel.together.click()
    assert rows(trial)[-1] == "ELBOW.z + WRIST.z"
    curves = trial.workspace.part(PlotContent).rows[-1]
    assert len(set(colours_of(curves))) == 2
    plots = timeline(trial)
    for curve in curves:
        y = plots.curves.y_of(3, curve, curve.values[[450]])[0]
        snap = plots.snap(QPointF(plots.x_of(453), y))
        assert (snap.sample, snap.signal) == (450, curve.signal.name)
    assert plots.snap(QPointF(trial.point(450, row=2))).signal == "PALM"


def test_a_channel_at_another_rate_is_snapped_to(trial):
    plot(trial, "lowpass(Force.Fz1,10)")
    stance = trial.session.recording.signal("lowpass(Force.Fz1,10)").values[630:930]
    deepest = round(63 + stance.argmin() / 10)
    plots = timeline(trial)
    point = QPointF(plots.x_of(deepest + 3), plots.curves.rows[3].bottom() - 3)
    assert plots.snap(point).sample == deepest
    assert plots.snap(point, exact=True).sample == deepest + 3


def test_three_clicks_near_a_forces_onset_snap_to_it_and_propose_the_other_strides(trial):
    plot(trial, "fz")
    for strike in STRIKES[:3]:
        plots = timeline(trial)
        (force,) = trial.workspace.part(PlotContent).rows[3]
        baseline = plots.curves.y_of(3, force, np.zeros(1))[0]
        QTest.mouseClick(plots, LEFT, pos=QPoint(round(plots.x_of(strike - 5)), round(baseline)))
        trial.settle()
    trial.press("A")
    assert matches(trial.cuts, STRIKES, tolerance=3)
    assert rows(trial) == [*XYZ, "Force.Fz1"]


def test_rows_are_dragged_joined_split_and_removed_by_their_gutter(trial):
    QTest.mousePress(timeline(trial), LEFT, pos=gutter(trial, 2))
    QTest.mouseRelease(timeline(trial), LEFT, pos=gutter(trial, 0))
    assert rows(trial) == ["PALM.z", "PALM.x", "PALM.y"]
    row_menu(trial, 2, "Join the Row Above")
    row_menu(trial, 1, "Move Up")
    assert rows(trial) == ["PALM.x + PALM.y", "PALM.z"]
    row_menu(trial, 0, "Split into Rows")
    row_menu(trial, 0, "Move Down")
    row_menu(trial, 2, "Remove PALM.z")
    assert rows(trial) == ["PALM.y", "PALM.x"]
    for _ in range(2):
        QTest.mouseClick(timeline(trial), LEFT, pos=QPoint(8, 8))
        assert rows(trial) == ["PALM.x"]
    trial.run("default_rows")
    assert (rows(trial), trial.cuts) == (XYZ, [])


def test_a_row_can_be_proposed_from(trial):
    plot(trial, "fz")
    row_menu(trial, 3, "Propose from Force.Fz1")
    assert trial.workspace.reviewer.proposal.signal == "Force.Fz1"


def test_the_choice_carries_over_to_recordings_that_have_it_and_to_the_next_launch(trial, new_window, lab):
    plot(trial, "fz")
    trial.show("markers")
    assert rows(trial) == XYZ
    trial.press("V")
    assert trial.workspace.commands["speed"].isChecked()
    trial.show("both")
    assert rows(trial) == [*XYZ, "PALM.speed", "Force.Fz1"]
    trial.session.choose_marker("WRIST")
    assert rows(trial) == ["WRIST.x", "WRIST.y", "WRIST.z", "WRIST.speed", "Force.Fz1"]
    trial.show("markers")
    assert rows(new_window(lab / "both.c3d")) == [*XYZ, "PALM.speed", "Force.Fz1"]


@pytest.mark.parametrize("text", ["", "{", "7", "[[1]]", '[[["gone", ""]]]', '[[["PALM", ""]]]'])
def test_a_useless_stored_choice_gives_the_default(new_window, lab, text):
    stored().setValue("plot_rows_markers", text)
    assert rows(new_window(lab / "markers.c3d")) == XYZ


def test_channels_alone_show_those_with_a_rhythm_first(new_window, tmp_path):
    columns = np.column_stack([WALK.channels[0].times, *(each.values for each in WALK.channels)])
    header = ",".join(["time", *(each.name for each in WALK.channels)])
    np.savetxt(tmp_path / "walk.csv", columns, delimiter=",", header=header, comments="")
    app = new_window(tmp_path / "walk.csv")
    assert sorted(rows(app)[:2]) == ["Force.Fz1", "Soleus"]
    app.press("P")
    assert len(app.proposed) >= 12


def test_derived_signals_are_built_from_lists_and_on_each_other(trial):
    def build(kind, *inputs):
        def fill(dialog):
            dialog.kind.setCurrentText(kind)
            dialog.inputs[0].setEditText("nothing")
            assert not dialog.plot.isEnabled()
            for field, name in zip(dialog.inputs, inputs, strict=False):
                field.setCurrentIndex(field.findText(name))
                field.setEditText(field.itemText(field.findText(name)))
            dialog.parameter.setValue(8)
            dialog.plot.click()

        trial.on_dialog(fill)
        trial.run("derive_signal")

    build("Angle", "SHOULDER", "ELBOW", "WRIST")
    build("Low-pass", "angle(SHOULDER,ELBOW,WRIST)")
    assert rows(trial)[3:] == ["angle(SHOULDER,ELBOW,WRIST)", "lowpass(angle(SHOULDER,ELBOW,WRIST),8)"]


def test_a_scripts_signal_is_listed_and_its_failure_spares_the_other_rows(trial, registries):
    mv.register_signal("height", lambda rec: rec.marker("PALM")[:, 2] / 1000, unit="m")
    mv.register_signal("broken", lambda rec: 1 / 0)
    plot(trial, "height")
    plot(trial, "broken")
    assert [len(row) for row in trial.workspace.part(PlotContent).rows] == [1, 1, 1, 1, 0]
    assert "division by zero" in trial.banner("error")
    trial.click(400, row=4)
    assert len(trial.cuts) == 1


def test_a_proposal_brings_the_curve_that_it_lies_on(trial):
    trial.run("propose_instants")
    assert rows(trial) == [*XYZ, "PALM.speed"]
    trial.workspace.reviewer.dismiss()
    assert rows(trial) == XYZ


def test_a_cropped_trial_shows_and_takes_the_labs_own_numbers(trial):
    transport = trial.workspace.part(PlotPanel).transport
    assert "705 is sample 1 in commands" in transport.sample.toolTip()
    trial.press("Ctrl+G")
    trial.type("805")
    trial.press("Return")
    assert (trial.sample, transport.time.text()) == (100, "8.04 s")
    assert timeline(trial).time_axis()[::2] == (pytest.approx(7.04), "seconds")
    trial.run("axis_in_samples")
    assert timeline(trial).time_axis() == (705, 704 + WALK.sample_count, "sample")


def test_the_bar_above_the_plots_leaves_room_for_docks_on_a_narrow_screen(trial):
    assert trial.workspace.part(PlotPanel).minimumSizeHint().width() <= 740


def test_no_number_above_the_plots_is_cut_off(trial):
    transport = trial.workspace.part(PlotPanel).transport
    for width, fewest in ((1280, 1), (1200, 1), (1900, 3)):
        trial.window.resize(width, 700)
        trial.settle()
        shown = [each for each in transport.findChildren(QLabel) if each.isVisible()]
        assert len(shown) >= fewest
        assert all(each.width() >= each.sizeHint().width() for each in shown)


def test_zooming_and_following(trial):
    view = trial.workspace.view
    whole = view.length
    trial.press("+", "+", "-")
    assert view.length == pytest.approx(whole / 2)
    trial.press("Z")
    assert view.length == whole
    trial.press("F")
    assert not trial.workspace.commands["follow"].isChecked()


@settings(derandomize=True)
@given(st.integers(0, 5000), st.integers(1, 400))
def test_thinning_keeps_the_extremes_in_their_place(seed, pixels):
    values = np.random.default_rng(seed).normal(size=30_000)
    rows, ends = Curve(Signal("noise", values, 1000.0)).thinned(0, len(values), pixels)
    assert (ends.min(), ends.max()) == (values.min(), values.max())
    assert abs(rows[ends.argmax()] - values.argmax()) <= len(values) / pixels
    assert len(rows) <= 4 * pixels
    assert np.all(np.diff(rows) > 0)


def test_a_ripple_does_not_catch_a_cut():
    assert Curve(Signal("a", np.array([0, 1, 2, 1.9, 3, 4, 5, 4, 3]), 1.0)).landmarks_near(3, 4) == [6, 3]


def test_crowded_names_keep_what_tells_them_apart(qapp):
    metrics = QFontMetrics(qapp.font())
    room = metrics.horizontalAdvance("Plate1.fo…")
    plates = [f"Plate{number}.force.z" for number in range(1, 7)]
    axes = [f"Plate1.force.{axis}" for axis in "xyz"]
    for row in (plates, axes):
        assert len({shortened_name(name, row, metrics, room) for name in row}) == len(row)


def test_a_scale_has_no_more_numbers_than_it_needs():
    ticks = value_scale(QRectF(0, 0, 500, 112), 152, 244, line_height=12)
    assert [text for _, text in ticks] == ["160", "180", "200", "220", "240"]
