from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from mocaviewer.experiment import Design, read_design, write_design
from mocaviewer.experiment.design import HELP
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.experiment.designer import Designer
from mocaviewer.gui.features.experiment.triplet import TripletDialog
from mocaviewer.gui.features.experiment.viewing import Viewing


def settled(app, designer):
    app.until(lambda: not designer.busy)
    return designer.summary.text()


def test_a_design_is_previewed_and_saved(new_window, folder, tmp_path, monkeypatch):
    app = new_window(folder)
    app.run("new_design")
    designer = QApplication.activeModalWidget()
    controls, actions = designer.form.controls, designer.form.action_list
    assert controls.keys() == HELP.keys() - {"dataset", "actions"}
    assert settled(app, designer).startswith("120 trials after 6 for practice: about")
    actions.item(0).setCheckState(Qt.CheckState.Unchecked)
    controls["trials_per_pair"].setValue(10)
    controls["figure"].setCurrentText("Point lights")
    assert settled(app, designer).startswith("10 trials")
    assert [len(picture.bones) for picture in designer.preview.triplet.pictures] == [0, 0, 0]

    controls["key_b"].setCurrentText("Left")
    assert settled(app, designer) == "This design cannot be run."
    assert not designer.save()
    controls["key_b"].setCurrentText("J")
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / "mine.toml")
    assert designer.save()
    assert read_design(tmp_path / "mine.toml") == Design(
        dataset=str(folder), actions=("push", "wave"), trials_per_pair=10, figure="points", key_b="J"
    )
    assert not designer.isWindowModified()
    designer.close()

    monkeypatch.setattr(dialogs, "choose_file", lambda *_: tmp_path / "mine.toml")
    app.run("open_design")
    reopened = QApplication.activeModalWidget()
    assert reopened is not designer and settled(app, reopened).startswith("10 trials")
    reopened.close()


def test_the_designer_shows_conditions_cues_and_losses(new_window, folder):
    app = new_window(folder)
    app.run("new_design")
    designer = QApplication.activeModalWidget()
    designer.form.controls["conditions"].add("still")
    designer.form.controls["longest"].setValue(0.55)
    assert "in 2 blocked conditions" in settled(app, designer)
    assert designer.form.action_list.item(0).text() == "lift: 6 used; loses 2 over 0.55 s"
    normal, still = designer.cues.text().splitlines()
    assert "velocity" in normal.partition("not by")[0]
    assert "velocity" in still.partition("not by")[2]
    assert not designer.preview.triplet.still
    designer._another.click()
    settled(app, designer)
    assert designer.preview.triplet.still
    designer.done(0)


def test_opening_changes_nothing_and_closing_keeps_changes_unless_told(
    new_window, folder, tmp_path, monkeypatch
):
    design = Design(dataset=str(folder), actions=("Wave", "lift"), azimuth=12.5, blank=1 / 6, seed=2**60 + 1)
    write_design(design, path := tmp_path / "d.toml")
    app = new_window()
    designer = Designer(app.workspace, read_design(path), path)
    designer.open()
    settled(app, designer)
    assert (designer.design(), designer.isWindowModified()) == (design, False)
    designer.form.controls["inverted"].click()
    monkeypatch.setattr(dialogs, "ask", lambda *_: None)
    designer.reject()
    assert designer.isVisible()
    monkeypatch.setattr(dialogs, "ask", lambda *_: "Save")
    designer.reject()
    assert read_design(path) == design.changed(inverted=True)


def test_the_timing_check_and_the_export_run_from_the_menu(new_window, design, monkeypatch):
    def accept(parent, title, fields, explanation):
        if "Length" in fields:
            fields["Length"].setValue(1)
        return True

    write_design(read_design(design).changed(trials=1, practice=0), design)
    monkeypatch.setattr(dialogs, "form", accept)
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: design)
    app = new_window()
    app.run("export_stimuli")
    assert "Wrote 3 movies" in app.banner("experiment")
    assert design.with_name("quick-stimuli").joinpath("conditions_sub-01.csv").exists()
    app.run("export_web")
    assert "with 48 plans" in app.banner("experiment")
    assert design.with_name("quick-web").joinpath("index.html").exists()
    app.run("check_timing")
    app.until(lambda: app.window.findChild(QMessageBox))
    assert "frames a second" in app.window.findChild(QMessageBox).text()


def test_any_three_instances_go_full_screen(new_window, folder):
    app = new_window(folder)
    for name, sample, key in (
        ("wave_tr", 60, "Shift+A"),
        ("lift_tr", 10, "Shift+B"),
        ("wave_test", 170, "Shift+T"),
    ):
        app.show(name)
        app.workspace.playback.seek(sample)
        app.press(key)
    app.press("F5")
    dialog = QApplication.activeModalWidget()
    shown = [(each.recording, each.instance) for each in dialog.preview.triplet.trial.stimuli]
    assert shown == [("wave_tr", 1), ("lift_tr", 0), ("wave_test", 3)]
    dialog.go.click()
    app.until(lambda: (viewing := dialog.findChild(Viewing)) and viewing._onset)
    assert dialog.findChild(Viewing).window.isFullScreen()
    QTest.keyClick(dialog.findChild(Viewing).window, Qt.Key.Key_Right)
    app.until(lambda: "The answer was B" in dialog.status.text())
    dialog.numbers[0].setValue(9)
    app.until(lambda: "wave_tr has no instance 9" in dialog.status.text())
    dialog.close()


def test_a_design_without_a_format_is_pointed_out_wherever_it_is_used(
    new_window, folder, tmp_path, monkeypatch
):
    typed = tmp_path / "typed.toml"
    typed.write_text('dataset = "data"\ntrials = 4\n')
    app = new_window(folder)
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: typed)
    explanations = []
    monkeypatch.setattr(dialogs, "form", lambda *asked: explanations.append(asked[-1]))
    app.run("export_web")
    app.run("export_stimuli")
    assert ["format = 2" in each for each in explanations] == [True, True]

    app.run("open_design")
    designer = QApplication.activeModalWidget()
    settled(app, designer)
    assert "format = 2" in designer.notes.text()
    designer.buttons["Save and Run…"].click()
    start = QApplication.activeModalWidget()
    assert start.format_note.isVisible() and "format = 2" in start.format_note.text()
    start.close()


def test_three_instances_of_an_uncut_recording_say_what_to_do(app):
    app.session.edit("Clear", app.session.recording.with_cuts([]))
    dialog = TripletDialog(app.workspace)
    app.until(dialog.status.text)
    assert dialog.status.text().startswith("mixing_tr has no instances yet, so it is shown whole. Cut it")
    dialog.reject()
