import numpy as np
from PySide6.QtCore import Qt

import mocaviewer as mv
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
    tree = gap_panel(app).markers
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
