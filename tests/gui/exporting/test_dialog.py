import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mocaviewer.exports.kinds import KINDS
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.features.exporting.dialog import ExportDialog
from tests.takes import files_in


def export(app, kind, folder, *, everything=False, suffix=None, part=0):
    def fill(dialog):
        dialog.kinds.setCurrentRow(list(KINDS).index(kind))
        dialog.scope.setCurrentIndex(int(everything))
        dialog.part.setCurrentIndex(part)
        dialog.format.setCurrentText(suffix or dialog.format.currentText())
        dialog.folder.setText(str(folder))
        dialog.confirm.click() if dialog.confirm.isEnabled() else dialog.reject()

    app.on_dialog(fill)
    app.run("export")


def test_unsaved_cuts_are_exported_and_replaced_only_on_request(app, tmp_path):
    export(app, "cuts", tmp_path / "out", suffix=".npy")
    target = tmp_path / "out" / "mixing_tr_cuts.npy"
    before = np.load(target).tolist()
    app.session.edit_cuts("Add", app.session.tier.adding([3]))
    export(app, "cuts", tmp_path / "out", suffix=".npy")
    assert "exists" in app.banner("export") and np.load(target).tolist() == before
    app.answer_banner("export", "Replace")
    assert np.load(target).tolist() == [4, *before]


def test_the_whole_folder_is_drawn_in_the_background(app, tmp_path):
    export(app, "plots", tmp_path / "out", everything=True, suffix=".svg")
    assert len(files_in(tmp_path / "out")) == len(app.session.entries)
    assert "training/mixing_tr_plots.svg" in files_in(tmp_path / "out")


def test_one_instance_can_be_chosen(app, tmp_path):
    app.workspace.playback.stop_at(app.cuts[2] + 1)
    export(app, "instances", tmp_path / "out", suffix=".npz", part=1)
    with np.load(tmp_path / "out" / "mixing_tr_instances.npz") as found:
        assert [name for name in found if name.startswith("instance")] == ["instance_03"]


def test_clips_cannot_be_asked_of_a_recording_without_video(app, tmp_path):
    export(app, "clips", tmp_path / "out")
    assert not app.banner("export") and not (tmp_path / "out").exists()


def test_the_folder_is_reached_by_its_key(app):
    reached = []

    def press(dialog):
        app.activate(dialog)
        QTest.keyClick(dialog, Qt.Key.Key_O, Qt.KeyboardModifier.AltModifier)
        reached.append(dialog.folder.hasFocus())
        dialog.reject()

    app.on_dialog(press)
    app.run("export")
    assert reached == [True]


def test_every_kind_is_in_sight_on_a_small_screen(app):
    seen = []

    def look(dialog):
        seen.append((dialog.kinds.verticalScrollBar().maximum(), dialog.height() < 700))
        dialog.reject()

    app.on_dialog(look)
    app.run("export")
    assert seen == [(0, True)]


def test_trajectories_are_of_every_marker_unless_one_was_picked(app, tmp_path):
    def drawn(folder):
        export(app, "trajectories", folder, suffix=".svg")
        figure = (folder / "mixing_tr_trajectories.svg").read_text()
        return tuple(name for name in app.session.markers.marker_names if f"{name} (mm)" in figure)

    assert drawn(tmp_path / "all") == app.session.markers.marker_names
    app.session.choose_marker("ELBOW")
    assert drawn(tmp_path / "one") == ("ELBOW",)


def test_it_opens_on_the_last_kind_only_if_the_recording_can_give_it(app):
    def opens_on(last):
        settings().setValue("export_kind", last)
        dialog = ExportDialog(app.workspace)
        assert dialog.confirm.isEnabled()
        return dialog.kind.name

    assert opens_on("plots") == "plots"
    assert opens_on("clips") == "instances"
    app.session.edit("Clear", app.session.recording.with_cuts([]))
    assert opens_on("instances") == "recording"
