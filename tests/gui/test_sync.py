import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import mocaviewer as mv
from mocaviewer.analysis.overlay.projection import project
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.gui.features.overlay.distances import DistancePanel
from mocaviewer.gui.features.overlay.guide import Guide
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.gui.features.review.panel import ProposePanel
from mocaviewer.gui.features.sync.panel import SyncPanel
from mocaviewer.io.sync_table import read_sync_table
from tests.filmed import (
    OFFSET,
    PUBLISHED,
    circling,
    film,
    pixels_at,
    wandering,
    write_deeplabcut,
    write_take,
    write_toml,
)


@pytest.fixture(scope="module")
def _take(tmp_path_factory):
    return write_take(tmp_path_factory.mktemp("take"))


@pytest.fixture
def take(new_window, _take, tmp_path):
    return new_window(shutil.copytree(_take.parent, tmp_path / "take") / _take.name)


def offsets(app):
    return [camera.offset for camera in app.session.recording.cameras]


def go(app, sample):
    app.workspace.playback.seek(sample)
    app.settle()


def test_nudges_move_all_cameras_or_one_and_undo_as_one_step(take):
    take.press("Ctrl+Down", "Ctrl+Down", "Ctrl+Left")
    assert offsets(take) == pytest.approx([PUBLISHED - 2 / 30 + 0.01] * 2)
    assert (take.workspace.feed.frames, take.sample, take.cuts) == ((32, 32), 200, [200, 350, 500])
    take.press("Ctrl+Z", "Ctrl+Up", "Ctrl+Down")
    assert not take.session.document.modified
    take.run("sync_together")
    take.press("E", "E", "Ctrl+Right", "Ctrl+S")
    assert [c.offset for c in mv.load(take.session.document.path).cameras] == pytest.approx([1.0, 0.99])


def test_a_mark_holds_the_frame_and_a_second_corrects_drift(take):
    take.press("S", "Shift+Right")
    assert take.workspace.feed.frames == (30, 60)
    take.press("Esc")
    assert (take.workspace.feed.frames, offsets(take)) == ((60, 60), [PUBLISHED] * 2)
    take.press("S", "Ctrl+Down", "Right", "S")
    assert offsets(take) == pytest.approx([3.01 - 61 / 30] * 2)
    go(take, 601)
    take.press("S", "Right", "Right", "Right", "S")
    assert [camera.pace for camera in take.session.recording.cameras] == pytest.approx([1.01] * 2)
    assert not take.banner("sync mark")
    take.run("sync_reset")
    assert not take.session.document.modified


def test_automatic_sync_waits_to_be_accepted_and_can_be_exported(take, tmp_path, monkeypatch):
    take.press("Y")
    panel = take.window.findChild(SyncPanel)
    assert "matched" in panel.found.choices.item(1).text() and offsets(take) == [PUBLISHED] * 2
    take.press("Shift+Y")
    assert offsets(take) == pytest.approx([OFFSET] * 2, abs=0.01)
    take.until(lambda: abs(panel.offset.value() - OFFSET) < 0.01)
    panel.offset.setValue(1.5)
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / "copy.csv")
    take.on_dialog(lambda dialog: dialog.accept())
    take.run("sync_export")
    assert read_sync_table(tmp_path / "copy.csv")["mixing", "training"] == (150, 0)
    assert "1 take" in take.banner("sync table")


def test_the_motion_profile_follows_the_sync(take):
    take.press("Shift+V")
    (before,) = take.workspace.part(PlotContent).rows[-1]
    assert np.isnan(before.values[:90]).all() and len(before.marks) > 5
    take.press("Ctrl+Left")
    (after,) = take.workspace.part(PlotContent).rows[-1]
    assert after.values[201:600] == pytest.approx(before.values[200:599])
    take.press("Shift+V")
    assert len(take.workspace.plots.names) == 3


def test_video_alone_is_plotted_and_proposed_from(new_window, tmp_path):
    app = new_window(film(circling(), tmp_path / "a.avi", offset=0))
    assert app.workspace.plots.names == (("video path.x",), ("video path.y",), ("video motion",))
    assert all(app.workspace.part(PlotContent).rows)
    assert app.workspace.commands["motion_profile"].isChecked()
    app.press("Shift+V")
    assert len(app.workspace.plots.names) == 2 and not app.workspace.commands["motion_profile"].isChecked()
    app.press("Shift+V")
    app.press("P")
    assert len(app.proposed) > 9
    app.run("propose_instants")
    assert len(app.proposed) > 18
    app.press("Esc", "Esc")
    app.session.edit("Examples", app.session.recording.with_cuts([30, 45, 60]))
    app.run("propose_extrema")
    app.workspace.part(ProposePanel).use_method("automatic")
    app.settle()
    assert {75, 90, 105} <= set(app.proposed)


def click_next_marker(app, guide):
    pane, marker = (
        app.workspace.part(CameraPanel).panes[guide.calibrating.position],
        guide.marker.currentIndex(),
    )
    pixel = pixels_at(wandering(1), [OFFSET + pane.frame / 30], pane.camera)[0, marker]
    QTest.mouseClick(pane, Qt.MouseButton.LeftButton, pos=pane.from_video().map(QPointF(*pixel)).toPoint())
    app.settle()


def test_calibrating_by_clicks_is_guided_undoable_and_follows_the_sync(take):
    take.press("Ctrl+K")
    guide = take.window.findChild(Guide)
    take.press("Space")
    for _ in range(5):
        click_next_marker(take, guide)
    assert (guide.step.text(), guide.calibrating.camera.calibration) == ("Pose 2 of 4: click", None)
    take.press("Ctrl+Z")
    assert (guide.step.text(), guide.marker.currentText()) == ("Pose 1 of 4: click", "LIT")
    for _ in range(19):
        click_next_marker(take, guide)
    unsynced = guide.calibrating.camera.calibration.error
    assert f"error {unsynced:.1f} px" in guide.status.text() and not guide.marker.currentText()
    take.press("Y")
    take.press("Shift+Y", "Ctrl+K", "Ctrl+S")
    fitted = mv.load(take.session.document.path).cameras[0].calibration
    assert fitted.error < 1 < unsynced and not guide.isVisible()
    assert project(fitted, wandering(1).positions[300]) == pytest.approx(
        pixels_at(wandering(1), [3.0], 0)[0], abs=1.5
    )


def test_a_marker_can_be_clicked_by_keys_and_another_recording_ends_the_guide(take):
    take.press("Ctrl+K", "Right", "Shift+Down", "Return")
    ((_, marker, x, y),) = take.session.recording.cameras[0].clicks
    assert (marker, x, y) == ("SHOULDER", 241, pytest.approx(189.6))
    take.press("Ctrl+S")
    mv.save(wandering(2), other := take.session.document.path.with_name("other.mat"))
    take.open(other)
    assert not take.window.findChild(Guide).isVisible()


def test_a_calibration_and_keypoints_from_files_are_drawn_and_measured(take, tmp_path, monkeypatch):
    toml = write_toml(tmp_path / "c.toml", {"Lateral": 0, "Egocentric": 1})
    wrist = pixels_at(wandering(1), PUBLISHED + np.arange(180) / 30, 0)[:, [2]]
    files = iter([toml, write_deeplabcut(tmp_path / "k.csv", ["<b>wrist"], wrist + np.array([6, 8]))])
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: next(files))
    pane = take.workspace.part(CameraPanel).panes[0]
    for command in ("load_calibration", "load_keypoints"):
        take.on_dialog(lambda dialog: dialog.accept())
        take.run(command)
        take.activate()
    panel = take.window.findChild(DistancePanel)
    take.until(lambda: panel.distances)
    assert (panel.distances[0].marker, panel.distances[0].median_px) == ("WRIST", pytest.approx(10, abs=0.01))
    take.workspace.panels.docks["Keypoints"].hide()
    take.settle()
    drawn = pane.grab().toImage()
    take.press("D")
    at = pane.from_video().map(QPointF(*(wrist[30, 0] + [6, 8]))).toPoint()
    plain = pane.grab().toImage()
    assert drawn.pixelColor(at) != plain.pixelColor(at) and plain.pixelColor(at).saturation() < 40


def test_the_sync_panel_comes_and_goes_and_nothing_is_accepted_before_it_is_found(take):
    take.press("Shift+S")
    panel = take.window.findChild(SyncPanel)
    assert panel.isVisible() and panel.offset.value() == PUBLISHED
    take.run("sync_accept")
    assert offsets(take) == [PUBLISHED] * 2
    take.run("sync_panel")
    assert not panel.isVisible()
