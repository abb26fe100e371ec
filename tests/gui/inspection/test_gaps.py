import threading

import numpy as np
from PySide6.QtCore import Qt

import mocaviewer as mv
from mocaviewer.analysis import cleanup
from mocaviewer.gui.core import cleaning, opening
from tests.takes import write_take


def gap_panel(app):
    app.run("gaps")
    return app.workspace.panels.docks["Gaps"].widget()


def test_filling_is_shown_saved_and_undone_without_touching_the_source(new_window, tmp_path):
    take = write_take(tmp_path / "take.mat")
    app = new_window(take)
    panel = gap_panel(app)
    panel.longest.setValue(0.1)
    app.settle()
    assert [gap.filled for gap in panel.gaps] == [True, False]
    assert not np.isnan(app.session.markers.marker("PALM")[70:75]).any()
    panel.table.setFocus()
    app.press("Down", "Return")
    assert app.sample == 120
    app.run("save")
    assert [gap.filled for gap in mv.find_gaps(mv.load(take))] == [True, False]
    app.run("undo")
    assert panel.longest.value() == 0 and not panel.gaps[0].filled


def test_unticking_a_body_is_one_step_and_the_last_stays(new_window, tmp_path):
    positions = np.random.default_rng(0).normal(size=(50, 4, 3))
    mv.save(mv.Recording(positions, ("a:head", "a:hand", "b:head", "b:hand"), 30.0), tmp_path / "two.mat")
    app = new_window(tmp_path / "two.mat")
    panel = gap_panel(app)
    assert panel.table.isHidden()  # With no gaps to list, the markers get its room.
    tree = panel.markers
    for body in (1, 0):
        tree.topLevelItem(body).setCheckState(0, Qt.CheckState.Unchecked)
        app.settle()
        assert app.session.markers.marker_names == ("a:head", "a:hand")
    assert tree.topLevelItem(0).checkState(0) == Qt.CheckState.Checked
    app.run("undo")
    assert len(app.session.markers.marker_names) == 4 and not app.session.document.modified


def test_gaps_of_a_cropped_trial_are_listed_by_the_numbers_that_the_window_shows(new_window, tmp_path):
    mv.save(mv.crop(mv.load(write_take(tmp_path / "take.mat")), 40, 299), tmp_path / "cropped.mat")
    model = gap_panel(new_window(tmp_path / "cropped.mat")).table.view.model()
    assert [model.index(row, 1).data() for row in range(2)] == ["71", "121"]


def test_a_long_recording_is_never_cleaned_in_the_windows_thread(new_window, tmp_path, monkeypatch):
    threads = []
    fill = cleanup.fill_short_gaps

    def noting(*arguments):
        threads.append(threading.current_thread())
        fill(*arguments)

    monkeypatch.setattr(cleaning, "_MANY_COORDINATES", 0)
    monkeypatch.setattr(cleanup, "fill_short_gaps", noting)
    app = new_window(write_take(tmp_path / "take.mat"))
    panel = gap_panel(app)

    def is_filled():
        return not np.isnan(app.session.markers.marker("PALM")[70:75]).any()

    panel.longest.setValue(0.02)
    panel.longest.setValue(0.1)
    assert not app.session.document.modified and not is_filled()
    panel.markers.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    app.settle()
    assert is_filled() and len(app.session.markers.marker_names) == len(panel._items) - 1

    panel.longest.setValue(0.02)
    app.settle()
    assert not is_filled()
    app.run("undo")
    assert is_filled() and panel.longest.value() == 0.1

    app.run("save")
    opening.reopen(app.workspace)
    app.settle()
    assert is_filled() and threads and threading.main_thread() not in threads


def test_undo_works_straight_after_typing_a_length(new_window, tmp_path):
    app = new_window(write_take(tmp_path / "take.mat"))
    panel = gap_panel(app)
    app.press("Ctrl+A")
    app.type("1")
    app.press("Return")
    assert app.session.recording.setup.cleanup.fill_gaps_up_to == 1
    app.press("Ctrl+Z")
    assert panel.longest.value() == 0 and not app.session.document.modified
