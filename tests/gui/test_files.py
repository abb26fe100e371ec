import shutil
import threading
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox
from scipy.io import savemat

import mocaviewer as mv
from mocaviewer import demo
from mocaviewer.demo import dataset as demo_dataset
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.opening import recent_paths, show_recording
from mocaviewer.gui.features.browser.panel import Browser
from mocaviewer.io.store import layout, sidecar
from tests.exported_takes import NAMES, capture
from tests.marker_files import write_c3d
from tests.recordings import snapshot, stored_index, write_moca
from tests.videos import write_numbered_video


@pytest.fixture
def path(tmp_path):
    return write_moca(tmp_path / "data" / "a.mat")


def drop(app, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    app.settle()


def test_browsing_changes_nothing(new_window, dataset):
    before = snapshot(dataset)
    app = new_window(dataset)
    for entry in app.session.entries[1:]:
        app.press("PgDown")
        assert app.session.document.path == entry.path
    app.window.close()
    assert snapshot(dataset) == before


def test_switching_keeps_edits_and_their_undo(app):
    cuts, path = app.cuts, app.session.document.path
    app.press("M", "PgDown")
    assert app.workspace.part(Browser).row(path).state.mark == "●"
    app.press("PgUp")
    assert app.cuts == [0, *cuts]
    app.press("Ctrl+Z")
    assert app.cuts == cuts


@pytest.mark.parametrize(
    ("answer", "stays_open", "saved", "offered"),
    [
        ("Save", False, True, False),
        ("Decide Next Time", False, False, True),
        ("Discard", False, False, False),
        ("Cancel", True, False, False),
    ],
)
def test_closing_asks(new_window, path, answer, stays_open, saved, offered):
    app = new_window(path)
    app.press("Home", "M")
    app.answer_question(answer)
    app.window.close()
    assert app.window.isVisible() == stays_open
    assert (stored_index(path)[0] == 1) == saved
    again = new_window(path)
    assert bool(again.banner("autosave")) == offered
    if offered:
        again.answer_banner("autosave", "Restore Them")
        assert again.cuts == [0, 10, 100, 200]


def test_a_failed_save_offers_another_place(new_window, path, tmp_path, monkeypatch):
    app = new_window(path)
    shutil.rmtree(path.parent)
    app.press("Home", "M", "Ctrl+S")
    assert "no longer there" in app.banner("save")
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / "rescued.mat")
    app.answer_banner("save", "Save As…")
    assert stored_index(tmp_path / "rescued.mat") == [1, 11, 101, 201]
    assert (app.session.document.path.name, app.session.unsaved) == ("rescued.mat", [])


def test_a_file_changed_meanwhile_is_replaced_only_when_asked(new_window, path):
    app = new_window(path)
    app.press("Home", "M")
    write_moca(path, index=(5, 6))
    for answer, index in (("Cancel", [5, 6]), ("Replace It", [1, 11, 101, 201])):
        app.answer_question(answer)
        app.run("save")
        assert stored_index(path) == index


def test_an_invalid_index_is_repaired_on_request(new_window, path):
    app = new_window(write_moca(path, index=(101, 11, 11, 999)))
    assert "11 is repeated" in app.banner("index")
    app.press("Ctrl+S")
    assert stored_index(path) == [101, 11, 11, 999]
    app.answer_banner("index", "Repair")
    app.press("Ctrl+S")
    assert stored_index(path) == [11, 101, 400]


@pytest.mark.parametrize(("answer", "cuts"), [("Keep the File's", [4, 5]), ("Use Those Saved Here", [1, 2])])
def test_two_indexes_are_both_shown(new_window, path, answer, cuts):
    mv.save(mv.load(path).with_cuts([1, 2]))
    app = new_window(write_moca(path, index=(5, 6)))
    assert (app.cuts, list(app.workspace.plots.marks.values())) == ([4, 5], [(1, 2)])
    app.answer_banner("index", answer)
    app.press("Ctrl+S")
    again = new_window(path)
    assert (again.cuts, again.banner("index")) == (cuts, "")


def test_a_damaged_annotation_file_is_set_aside_and_never_overwritten(new_window, path):
    layout.make_own_folder(path)
    layout.work_path(path).write_text("{broken")
    app = new_window(path)
    app.press("Home", "M", "Ctrl+S")
    assert "damaged" in app.banner("save")
    app.answer_banner("unreadable", "Set It Aside")
    app.press("Ctrl+S")
    assert stored_index(path)[0] == 1
    assert [file.read_text() for file in layout.own_folder(path).glob("*set-aside*")] == ["{broken"]


def test_the_original_can_be_restored(new_window, path):
    original, app = path.read_bytes(), new_window(path)
    app.press("Home", "M", "Ctrl+S")
    app.answer_question("Restore")
    app.run("restore_original")
    assert (path.read_bytes(), app.cuts, app.window.banners.shown) == (original, [10, 100, 200], {})


def test_a_missing_rate_is_asked_for_once(new_window, tmp_path):
    def fill_in(dialog):
        dialog.findChild(QDoubleSpinBox).setValue(50)
        dialog.findChild(QComboBox).setCurrentText("m")
        dialog.accept()

    savemat(tmp_path / "toe.mat", {"toe": np.ones((20, 3))})
    app = new_window(tmp_path / "toe.mat")
    assert app.session.current is None
    app.on_dialog(fill_in)
    app.answer_banner("error", "Enter It…")
    assert app.session.recording.rate == mv.load(tmp_path / "toe.mat").rate == 50


def test_dropping_opens_a_folder_and_attaches_a_video(new_window, path, tmp_path):
    app = new_window()
    drop(app, path.parent)
    write_numbered_video(tmp_path / "side.mp4", 10)
    drop(app, tmp_path / "side.mp4")
    app.press("Ctrl+S")
    assert [camera.name for camera in mv.load(path).cameras] == ["side"]


def test_exported_cuts_import_again(app, tmp_path, monkeypatch):
    cuts = app.cuts
    for chooser in ("choose_output", "choose_file"):
        monkeypatch.setattr(dialogs, chooser, lambda *_: tmp_path / "cuts.csv")
    app.run("export_cuts")
    app.press("Ctrl+A", "Del")
    app.run("import_cuts")
    assert app.cuts == cuts


def test_an_unexpected_error_is_logged_and_shown_with_the_edits_safe(new_window, path, user_home):
    app = new_window(path)
    app.press("Home", "M")
    app.workspace.jobs.run("Failing", lambda progress: 1 / 0)
    app.settle()
    assert "ZeroDivisionError" in app.banner("unexpected")
    assert "Your edits are safe" in app.banner("unexpected")
    assert "1 / 0" in (user_home / "log" / "mocaviewer.log").read_text()
    (autosave,) = layout.own_folder(path).glob("autosave/*.json")
    assert sidecar.read_work(autosave, path).annotation.index.cuts[0] == 0
    app.workspace.notices.clear()


@pytest.mark.parametrize(
    ("command", "chooser"), [("open_folder", "choose_folder"), ("open_file", "choose_file")]
)
def test_what_is_chosen_opens_and_is_recent_until_cleared(new_window, path, monkeypatch, command, chooser):
    chosen = path.parent if command == "open_folder" else path
    monkeypatch.setattr(dialogs, chooser, lambda *_: chosen)
    app = new_window()
    app.run(command)
    assert (app.session.document.path, recent_paths()) == (path, [chosen])
    app.session.show(None)
    menu = app.workspace.commands.menus["File/Open Recent"]
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    app.settle()
    assert app.session.document.path == path
    app.run("clear_recent")
    assert recent_paths() == []


def test_the_demo_opens_before_all_of_it_is_filmed(new_window, monkeypatch):
    def film(take, view, path):
        if take is not demo_takes[0]:
            assert may_go_on.wait(30)
        write_numbered_video(path, 5)

    demo_takes, may_go_on = demo_dataset.TAKES[:2], threading.Event()
    monkeypatch.setattr(demo_dataset, "TAKES", demo_takes)
    monkeypatch.setattr(demo_dataset, "_write_video", film)
    app = new_window()
    app.workspace.commands["demo"].trigger()
    app.until(lambda: app.session.current)
    assert len(app.session.recording.cameras) == 3

    second = demo.default_folder() / demo_takes[1].mat_path
    show_recording(app.workspace, second)
    app.until(lambda: app.session.current and app.session.current.path == second)
    assert app.session.recording.cameras == ()
    app.session.edit("Cut", app.session.recording.with_cuts([280, 354]))
    may_go_on.set()
    app.until(lambda: len(app.workspace.feed.cameras) == 3)
    assert app.cuts == [280, 354]
    app.run("undo")
    assert (app.cuts, len(app.workspace.feed.cameras)) == ([], 3)


@pytest.mark.parametrize(("answer", "first_cut"), [("Revert", 10), ("Cancel", 0)])
def test_reverting_asks(new_window, path, answer, first_cut):
    app = new_window(path)
    app.press("Home", "M")
    app.answer_question(answer)
    app.run("revert")
    assert app.cuts[0] == first_cut


def test_save_all_saves_the_recordings_behind_too(app):
    first = app.session.document.path
    app.press("Home", "M", "PgDown")
    app.press("Home", "M")
    app.run("save_all")
    assert [stored_index(each)[0] for each in (first, app.session.document.path)] == [1, 1]


def test_cuts_are_made_from_one_kind_of_event(new_window, tmp_path):
    events = [(0, 0.1, "Strike", "Left"), (0, 0.3, "Strike", "Left"), (0, 0.2, "Off", "Left")]
    app = new_window(write_c3d(tmp_path / "gait.c3d", positions=capture(0), names=NAMES, events=events))
    app.on_dialog(lambda dialog: dialog.accept())
    app.run("cuts_from_events")
    assert app.cuts == [10, 30]


def test_another_up_axis_is_remembered_and_keeps_the_cuts(new_window, path):
    def turn_over(dialog):
        dialog.findChildren(QComboBox)[1].setCurrentText("-z")
        dialog.accept()

    app = new_window(path)
    heights = app.session.recording.positions[..., 2]
    app.on_dialog(turn_over)
    app.run("reading")
    np.testing.assert_array_equal(app.session.recording.positions[..., 2], -heights)
    assert (app.cuts, mv.load(path).setup.up, app.window.banners.shown) == ([10, 100, 200], "-z", {})


def test_quitting_closes_the_window(new_window, path):
    app = new_window(path)
    app.workspace.commands["quit"].trigger()
    assert not app.window.isVisible()


def test_the_new_events_of_a_file_can_replace_the_edited_ones(new_window, tmp_path):
    export = partial(write_c3d, tmp_path / "a.c3d", positions=capture(0), names=NAMES)
    path = export(events=[(0, 1.0, "Strike", "Left")])
    mv.save(mv.load(path).with_events([mv.Event(105, "Strike", "Left")]))
    app = new_window(export(events=[(0, 2.0, "Strike", "Left")]))
    app.answer_banner("changed data", "Use the File's Events")
    assert app.session.recording.events == [mv.Event(200, "Strike", "Left")]


def test_another_up_axis_applies_even_where_it_cannot_be_stored(new_window, path):
    def turn_over(dialog):
        dialog.findChildren(QComboBox)[1].setCurrentText("-z")
        dialog.accept()

    (path.parent / layout.FOLDER).write_text("A file in the folder's place keeps even root from writing.")
    app = new_window(path)
    heights = app.session.recording.positions[..., 2]
    app.on_dialog(turn_over)
    app.run("reading")
    np.testing.assert_array_equal(app.session.recording.positions[..., 2], -heights)
    assert "only while it is open" in app.banner("reading")


def test_saving_all_says_what_it_did(new_window, path):
    other = write_moca(path.with_name("b.mat"))
    app = new_window(path.parent)
    app.run("save_all")
    assert app.window.statusBar().currentMessage() == "Nothing has changed since the last save."
    for each in (path, other):
        app.show(each.stem)
        app.session.edit_cuts("Add", app.session.tier.adding([3]))
    app.run("save_all")
    assert app.window.statusBar().currentMessage() == "Saved a.mat, b.mat."
    assert [mv.load(each).index.cuts[0] for each in (path, other)] == [3, 3]
