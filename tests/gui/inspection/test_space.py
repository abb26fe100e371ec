from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from mocaviewer.charts.rendering import save_chart
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.drawing.shapes import Quads
from mocaviewer.io.text import read_rows
from mocaviewer.model import CutTier
from tests.gui.driver import LEFT


def titles(panel):
    return [pane.scene.title for pane in panel.grid.panes]


def test_trajectories_follow_the_playhead_and_lead_back_to_it(app, panel_of):
    panel = panel_of("trajectories", "Trajectories")
    app.workspace.playback.stop_at(app.cuts[2] + 1)
    app.settle()
    assert "instance 3" in titles(panel)[0]
    panel.first.number.setValue(5)
    assert app.sample == app.cuts[4]
    panel.first.all.setChecked(True)
    app.settle()
    view, rec = panel.grid.panes[0].view, app.session.markers

    def pixel(sample):
        return view.orbit.project(rec.positions[sample], view.width(), view.height())[:, :2]

    aim = pixel(app.cuts[1] + 9)[rec.marker_column("PALM")].round()
    QTest.mouseClick(view, LEFT, pos=QPoint(*map(int, aim)))
    app.settle()
    assert app.sample != app.cuts[4] and np.nanmin(np.hypot(*(pixel(app.sample) - aim).T)) < 1


def test_two_recordings_side_by_side_share_scale_and_angle_then_superimpose(app, panel_of, tmp_path):
    panel = panel_of("trajectories", "Trajectories")
    panel.mode.setCurrentIndex(1)
    panel.recording.setCurrentText("Scene1")
    panel.recording.activated.emit(panel.recording.currentIndex())
    app.settle()
    assert titles(panel)[1].startswith("Scene1, instance 2")
    app.press("Left")
    left, right = (pane.view.orbit for pane in panel.grid.panes)
    assert (left.azimuth, left.radius, app.sample) == (right.azimuth, right.radius, 0) and left.azimuth == -30
    panel.mode.setCurrentIndex(2)
    panel.centred.setChecked(True)
    app.settle()
    (pane,) = panel.grid.panes
    np.testing.assert_allclose(*(np.nanmean(targets.points, axis=0) for targets in pane.scene.targets))
    save_chart(panel.chart(), tmp_path / "both.svg")
    assert ">Scene1, instance 2" in (tmp_path / "both.svg").read_text(encoding="utf-8")


def test_histograms_draw_a_cube_per_row_of_their_table(app, panel_of, tmp_path, monkeypatch):
    panel = panel_of("histograms", "3D+t Histograms")
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / "h.csv")
    panel.save_table.click()
    app.settle()
    rows = read_rows(tmp_path / "h.csv")[1:]
    cubes = [
        len(s.points) // 6 for pane in panel.grid.panes for s in pane.scene.shapes if isinstance(s, Quads)
    ]
    assert cubes == list(Counter(row[3] for row in rows).values())
    assert sum(float(row[-1]) for row in rows) == pytest.approx(2)


def test_the_same_key_puts_a_panel_away_and_it_then_rests(app, panel_of):
    panel = panel_of("histograms", "3D+t Histograms")
    before = titles(panel)
    app.press("Ctrl+Shift+H")
    app.show("Scene1")
    assert not panel.isVisible() and titles(panel) == before


def test_instances_are_those_of_the_active_tier_of_cuts(app, panel_of):
    panel = panel_of("trajectories", "Trajectories")
    app.session.edit_cuts("Add", CutTier("halves", cuts=(0, 40, 90)))
    app.run("next_tier")
    assert panel.selections[0].rec.cuts.tolist() == [0, 40, 90]


def test_a_left_out_instance_is_not_among_the_trajectories(app, panel_of):
    app.session.edit_cuts("Leave Out", app.session.tier.leaving_out([2]))
    panel = panel_of("trajectories", "Trajectories")
    panel.first.all.setChecked(True)
    app.settle()
    (targets,) = panel.grid.panes[0].scene.targets
    drawn = set(targets.samples[np.isfinite(targets.points[:, 0])].tolist())
    assert drawn == {*range(app.cuts[0], app.cuts[2] + 1), *range(app.cuts[3], app.cuts[-1] + 1)}
