import csv

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mocaviewer.experiment import load_pool, read_design, read_runs
from mocaviewer.experiment.sitting import Phase
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.experiment import fields, results, stimulus_window
from mocaviewer.gui.features.experiment.results import ResultsView
from mocaviewer.gui.features.experiment.runner import Runner
from mocaviewer.gui.features.experiment.start import StartDialog
from tests.experiments import answer, rightly

Key = Qt.Key
KEYS = {"A": Key.Key_Left, "B": Key.Key_Right}


class Participant:
    """Starts a run from the menu and works it by keys."""

    def __init__(self, app, design, name):
        self.app, self.record = app, design.with_name("quick-results") / f"sub-{name}.json"
        fields.remember_design(design)
        app.run("run_participant")
        dialog = QApplication.activeModalWidget()
        dialog.participant.setEditText(name)
        self.offer = dialog.start.text(), dialog.status.text()
        QTest.keyClick(dialog.participant, Key.Key_Return)
        app.until(lambda: app.window.findChild(Runner))
        self.runner = app.window.findChild(Runner)
        self.window, self.sitting = self.runner.window, self.runner.sitting

    def press(self, key, when):
        self.app.until(lambda: self.sitting.phase is when)
        QTest.keyClick(self.window, key)

    def watch(self):
        self.app.until(lambda: self.sitting.phase is Phase.STIMULI and len(self.sitting._frames) > 2)

    def answer(self, sides):
        for side in sides:
            self.watch()
            saved = read_runs(self.record)[0].responses if self.record.exists() else []
            assert saved == self.sitting.run.responses
            QTest.keyClick(self.window, KEYS[side])

    def leave(self, when):
        self.press(Key.Key_Return, when)
        self.app.until(lambda: not self.app.window.findChild(Runner))


def test_no_garbage_is_collected_during_a_run(new_window, design, qapp):
    collector = qapp.findChild(QTimer, "collector")
    person = Participant(new_window(), design, "1")
    person.press(Key.Key_Space, Phase.INSTRUCTIONS)
    assert not collector.isActive()
    person.press(Key.Key_Escape, Phase.STIMULI)
    person.leave(Phase.PAUSED)
    assert collector.isActive()


@pytest.mark.parametrize("graphics_card", [False, True])
def test_a_whole_run_is_interrupted_resumed_and_analysed(new_window, design, monkeypatch, graphics_card):
    if graphics_card and not stimulus_window.opengl_renderer():
        pytest.skip("no OpenGL")
    monkeypatch.setattr(stimulus_window, "has_graphics_card", lambda: graphics_card)
    app = new_window()
    person = Participant(app, design, "007")
    assert person.window.isFullScreen()
    person.press(Key.Key_Space, Phase.INSTRUCTIONS)
    person.answer("A")
    person.press(Key.Key_Space, Phase.PRACTICE_OVER)
    person.answer("BBA")
    person.watch()
    person.press(Key.Key_Escape, Phase.STIMULI)
    person.leave(Phase.PAUSED)
    assert "go on at trial 4 of 6" in app.banner("experiment")

    person = Participant(app, design, "007")
    assert person.offer[0] == "Resume"
    person.press(Key.Key_Space, Phase.INSTRUCTIONS)
    person.answer("B")
    person.press(Key.Key_Space, Phase.BREAK)
    person.answer("AB")
    person.leave(Phase.THANKS)

    with person.record.with_suffix(".csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert "".join(row["answer"] for row in rows) == "ABBABAB"
    assert "".join(row["sitting"] for row in rows) == "1111222"
    assert all(float(row["rt_s"]) > 0 and int(row["frames"]) > 2 for row in rows)
    right = sum(row[f"{row['answer'].lower()}_action"] == row["target_action"] for row in rows[1:])
    app.answer_banner("experiment", "Results")
    view = app.window.findChild(ResultsView)
    assert f"6 answers. Correct: {right / 6:.0%}" in view.headline.text()
    assert "Chose A: 33%" in view.headline.text()
    for tab in range(view.tabs.count()):
        view.tabs.setCurrentIndex(tab)
        app.settle()
    own = [spot.text for spot in view.charts[2].spots if spot.value[0] == spot.value[1]]
    people = own[:: len(own) // 3]
    assert sum(int(text.split()[-4]) for text in people) == right

    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: person.record.parent)
    view.close()
    app.settle()
    app.run("experiment_results")
    again = app.window.findChildren(ResultsView)[-1]
    assert again.isVisible() and "6 answers" in again.headline.text()
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: design.with_name("trials.csv"))
    again.export.click()
    app.settle()
    assert len(design.with_name("trials.csv").read_text().splitlines()) > 6


def test_a_held_key_does_not_answer_and_closing_asks_first(new_window, design):
    person = Participant(new_window(), design, "1")
    QTest.keyPress(person.window, Key.Key_Left)
    person.press(Key.Key_Space, Phase.INSTRUCTIONS)
    person.watch()
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):
        QApplication.sendEvent(person.window, QKeyEvent(kind, Key.Key_Left, Qt.KeyboardModifier(0), "", True))
    QTest.keyPress(person.window, Key.Key_Left)
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress):
        unmarked_repeat = QKeyEvent(kind, Key.Key_Left, Qt.KeyboardModifier(0))
        unmarked_repeat.setTimestamp(5000)
        QApplication.sendEvent(person.window, unmarked_repeat)
    assert person.sitting.run.responses == []
    assert not person.window.close()
    person.leave(Phase.PAUSED)
    assert not person.record.exists()


def test_a_failed_save_stops_the_run(new_window, design):
    app = new_window()
    person = Participant(app, design, "1")
    person.press(Key.Key_Space, Phase.INSTRUCTIONS)
    person.watch()
    person.record.mkdir()
    QTest.keyClick(person.window, Key.Key_Left)
    app.until(lambda: "sub-1.json: cannot be written" in app.banner("error"))


def test_a_finished_id_cannot_be_started(new_window, design):
    answer(load_pool(read_design(design)), "01", design.with_name("quick-results"), rightly)
    dialog = StartDialog(new_window().workspace, design)
    assert (dialog.participant.currentText(), dialog.start.isEnabled()) == ("02", True)
    dialog.participant.setEditText("01")
    assert not dialog.start.isEnabled()
    assert "has finished" in dialog.status.text()


@pytest.mark.parametrize("typed", ["~/quick-results", " "])
def test_the_dialog_knows_who_has_begun_however_the_folder_is_typed(new_window, design, monkeypatch, typed):
    answer(load_pool(read_design(design)), "01", design.with_name("quick-results"), rightly, count=2)
    dialog = StartDialog(new_window().workspace, design)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(design.parent))
    dialog.folder.setText(typed)
    assert dialog.participant.currentText() == "02"
    dialog.participant.setEditText("01")
    assert dialog.start.text() == "Resume"


def test_the_command_runs_a_participant(qapp, cli, design):
    def press():
        if isinstance(shown := QApplication.activeModalWidget(), stimulus_window.StimulusWindow):
            QTest.keyClick(shown, Key.Key_J)
            QTest.keyClick(shown, Key.Key_Space)

    timer = QTimer(interval=20)
    timer.timeout.connect(press)
    timer.start()
    outcome = cli(
        "experiment", "run", design, "--participant", "x", "--set", "key_b=j", "--set", "practice=0"
    )
    timer.stop()
    assert "sub-x has finished" in outcome.out
    assert cli("experiment", "results", design, "--json").json["overall"]["chose_a"]["value"] == 0
    assert "no display 9" in cli("experiment", "run", design, "--participant", "y", "--display", 9).err


def test_the_timing_check_reports_what_it_counted(qapp, cli):
    outcome = cli("experiment", "timing", "--seconds", 0.3)
    assert outcome.out.startswith("Not good enough" if outcome.status else "Good")
    assert "frames a second" in outcome.out
    assert "latency are not measured" in outcome.out


def test_flagged_participants_can_be_kept(new_window, design, tmp_path):
    pool = load_pool(read_design(design).changed(trials=12, conditions=["normal", "inverted"]))
    answer(pool, "1", tmp_path / "out", lambda trial: "A")
    app = new_window()
    results.show(app.workspace, tmp_path / "out")
    app.until(lambda: app.window.findChild(ResultsView))
    view = app.window.findChild(ResultsView)
    assert view.headline.text().startswith("Every participant was flagged")
    for keep_all in (False, True):
        view.keep_all.setChecked(keep_all)
        for place in range(4):
            view.tabs.setCurrentIndex(place)
            app.until(lambda: not app.workspace.jobs.busy)
    assert view.headline.text().startswith("1 participant, 12 answers. Correct: 50%")
    view.close()
