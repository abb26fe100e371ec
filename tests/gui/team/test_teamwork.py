import json
import sys

import pytest
from PySide6.QtWidgets import QComboBox, QLabel

import mocaviewer as mv
from mocaviewer.gui.core.opening import open_dropped
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.features.browser.panel import Browser
from mocaviewer.gui.features.editor.exchange import import_file
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.team import identity
from mocaviewer.gui.features.team.renaming import rename_everywhere
from mocaviewer.gui.features.team.vocabulary import VocabularyEditor
from mocaviewer.io import project
from mocaviewer.io.store import submissions
from mocaviewer.model import Camera
from tests.teams import annotate, write_clad, write_take
from tests.videos import write_numbered_video


def lanes(app):
    return list(app.workspace.part(Lanes).by_key)


def become(app, name, blind=False):
    identity.annotate_as(app.workspace, name, blind=blind)
    app.settle()


def test_a_name_is_remembered_and_only_publishing_changes_the_index(new_window, take, fill):
    annotate(take, "First", [50, 150])
    app, before = new_window(take), take.read_bytes()
    app.on_dialog(fill(" first "))
    app.run("annotator")
    app.activate()
    assert (app.session.annotator, app.cuts, lanes(app)) == ("First", [50, 150], [("index", "index")])
    app.press("Right", "Left", "Left", "M", "Ctrl+S")
    assert take.read_bytes() == before
    app.answer_question("Publish")
    app.run("publish")
    assert mv.load(take).cuts.tolist() == [9, 50, 150]
    assert new_window(take).session.annotator == "First"


def test_blind_work_shows_and_uses_nobody_elses(new_window, take):
    annotate(take, "first", [50, 150], ["secret"])
    write_take(take.with_name("tap.mat"), [5, 90, 180])
    app = new_window(take.parent)
    become(app, "second")
    assert lanes(app) == [("index", "index"), ("first", "index")]
    app.run("blind")
    assert (lanes(app), app.cuts, app.session.vocabulary) == ([], [], {})
    assert not app.workspace.commands["agreement"].isEnabled()
    assert app.session.reader().read_example(take.with_name("tap.mat")).index.cuts == ()
    app.run("blind")
    assert lanes(app) == [("index", "index"), ("first", "index")]


@pytest.mark.parametrize("task", ["blind = true", "blind = tru"])
def test_a_blind_task_shows_nobodys_work_before_a_name_is_set(new_window, take, fill, task):
    (take.parent / project.TASK).write_text(task)
    annotate(take, "first", [50, 150], ["secret"])
    app = new_window(take.parent)
    assert (app.session.current, lanes(app), app.session.vocabulary) == (None, [], {})
    assert "instances" not in app.workspace.part(Browser).tree.topLevelItem(0).toolTip(0)
    assert app.session.reader().read(take).index.cuts == ()
    app.on_dialog(lambda dialog: dialog.reject())
    app.answer_banner("task", "Annotate As…")
    assert "Set your name" in app.banner("task")
    app.on_dialog(fill("second"))
    app.answer_banner("task", "Annotate As…")
    assert (app.session.document.annotator, app.session.blind) == ("second", True)
    assert (app.cuts, lanes(app)) == ([], [])
    become(app, "")
    assert app.session.current is None


def test_whoever_runs_a_blind_task_can_ask_to_see_everything(new_window, take):
    (take.parent / project.TASK).write_text("blind = true")
    annotate(take, "first", [50, 150])
    app = new_window(take)
    app.answer_question("Show")
    app.answer_banner("task", "See Everyone's Work…")
    assert (app.cuts, lanes(app)) == ([10, 100, 200, 300], [("first", "index")])


def test_others_work_can_be_hidden_and_shown(new_window, take):
    annotate(take, "first", [50, 150])
    app = new_window(take)
    app.run("show_others")
    assert lanes(app) == []
    app.run("show_others")
    assert lanes(app) == [("first", "index")]


def test_nobody_is_compared_with_the_index_that_they_published(new_window, take):
    annotate(take, "first", [50, 150])
    app = new_window(take)
    become(app, "first")
    app.answer_question("Publish")
    app.run("publish")
    app.press("M")
    app.run("agreement")
    panel = app.workspace.panels.docks["Agreement"].widget()
    app.until(lambda: any("same person's work" in each.text() for each in panel.findChildren(QLabel)))
    assert not panel.figures.isVisible()


def test_the_keys_step_through_the_disagreements_both_ways(new_window, take):
    annotate(take, "first", [20, 120, 220, 320])
    annotate(take, "second", [22, 140, 220, 270, 320])
    app = new_window(take)
    app.run("agreement")
    app.until(lambda: app.sample == 120)
    app.run("next_dispute")
    assert app.sample == 270
    app.run("previous_dispute")
    assert app.sample == 120
    figures = app.workspace.panels.docks["Agreement"].widget().figures
    assert [name for name, value in figures.values.items() if value.isVisible()] == [
        "Boundary F1",
        "Offset",
        "Overlap",
    ]


def test_labelled_intervals_lead_with_segment_kappa(new_window, take):
    for who in ("first", "second"):
        annotate(take, who, items=[(0, 50, "a"), (100, 150, "b"), (200, 250, who)])
    app = new_window(take)
    app.run("agreement")
    values = app.workspace.panels.docks["Agreement"].widget().figures.values
    app.until(values["Segment kappa"].text)
    assert values["Segment kappa"].text() == "0.57"
    assert values["Segment kappa"].y() < values["Boundary F1"].y()


def test_a_label_is_renamed_from_the_menu(new_window, take, fill):
    annotate(take, "first", [50, 150], ["mix"])
    app = new_window(take)
    become(app, "first")

    def fill_then_confirm(dialog):
        fill("mix", "stir")(dialog)
        app.answer_question("Rename")

    app.on_dialog(fill_then_confirm)
    app.run("rename_label")
    app.until(lambda: app.session.current and app.session.recording.labels == ["stir"])
    assert mv.load(take, annotator="first").labels == ["stir"]


def test_the_task_panel_shows_the_instructions_and_what_is_left_to_do(new_window, take):
    (take.parent / project.TASK).write_text('instructions = "Mark each stir."\nminimum_count = 9')
    app = new_window(take)
    app.run("task")
    panel = app.workspace.panels.docks["Task"].widget()
    app.until(panel.problems.count)
    assert panel.instructions.toPlainText() == "Mark each stir."
    assert "9" in panel.problems.item(0).text()


@pytest.mark.parametrize(("choice", "sample"), [(0, 150), (1, 200)])
@pytest.mark.parametrize("name", ["p.boris", "t.csv"])
def test_an_import_asks_whose_clock_and_keeps_the_files_own_offset(new_window, take, name, choice, sample):
    coded = {"file": {"1": ["other.mp4"]}, "time offset": 10, "events": [[11.5, "", "tap"]]}
    (take.parent / "p.boris").write_text(json.dumps({"observations": {"o": coded}, "behaviors_conf": {}}))
    (take.parent / "t.csv").write_text("start_s,stop_s,label\n1.5,,tap")
    video = write_numbered_video(take.parent / "view.mp4", 10, size=(64, 48))
    mv.save(mv.load(take).with_cameras([Camera(str(video), offset=0.5)]))
    app = new_window(take)
    app.on_dialog(lambda dialog: (dialog.findChild(QComboBox).setCurrentIndex(choice), dialog.accept()))
    import_file(app.workspace, take.parent / name)
    app.until(lambda: app.session.recording.events)
    assert [event.sample for event in app.session.recording.events] == [sample]


def test_a_dropped_boris_project_is_imported(new_window, take, tmp_path):
    observations = {"stir": {"events": [[1.5, "", "tap"]]}}
    (tmp_path / "p.boris").write_text(json.dumps({"observations": observations, "behaviors_conf": {}}))
    app = new_window(take)
    open_dropped(app.workspace, [tmp_path / "p.boris"])
    app.settle()
    assert [event.sample for event in app.session.recording.events] == [150]


@pytest.mark.parametrize("name", ["", "first"])
def test_stepping_through_disagreements_builds_the_index(new_window, take, name):
    annotate(take, "first", [20, 120, 220, 320])
    annotate(take, "second", [22, 140, 220, 270, 320])
    app = new_window(take)
    become(app, name)
    app.press("Ctrl+Shift+A")
    panel = app.workspace.panels.docks["Agreement"].widget()
    app.until(lambda: panel.table.currentIndex().isValid())
    assert (panel.figures.values["Boundary F1"].text(), app.sample) == ("0.67", 120)
    app.press("2", "1")
    assert app.session.recording.annotation.tier("consensus").cuts == (20, 140, 220, 320)
    app.press("Ctrl+Z")
    assert app.session.recording.annotation.tier("consensus").cuts == (20, 140, 220, 270, 320)
    app.until(lambda: panel.status.text().startswith("2 disagreements, 1 decided"))
    app.press("1")
    app.answer_question("Publish")
    panel.publish.click()
    app.settle()
    assert mv.load(take).cuts.tolist() == [20, 140, 220, 320]
    assert mv.load(take, annotator="first").cuts.tolist() == [20, 120, 220, 320]
    assert app.cuts == ([20, 120, 220, 320] if name else [20, 140, 220, 320])
    assert not app.session.document.is_stale()


def test_the_vocabulary_sets_keys_and_colours_and_follows_a_rename(new_window, take):
    file, other = take.parent / project.VOCABULARY, write_take(take.with_name("tap.mat"), [5, 90], ["rest"])
    project.write_vocabulary(file, {"mix": "#112233", "rest": "#445566"})
    app = new_window(take.parent)
    app.on_dialog(lambda dialog: (dialog.findChild(VocabularyEditor).move_by(1), dialog.accept()))
    app.run("vocabulary")
    app.activate()
    app.press("1", "Ctrl+S")
    assert app.session.recording.labels[0] == "rest"
    app.answer_question("Rename")
    rename_everywhere(app.workspace, "rest", "pause", everyone=False)
    app.until(lambda: app.session.current and app.session.recording.labels[0] == "pause")
    assert mv.load(other).labels == ["pause"]
    assert list(app.session.vocabulary.items()) == [("pause", "#445566"), ("mix", "#112233")]


def test_a_task_is_checked_at_hand_in(new_window, take, fill):
    rules = 'blind = true\nletters_only = true\n[[questions]]\ntext = "<b>Cups?"\nanswers = [2]'
    (take.parent / project.TASK).write_text(rules)
    annotate(take, "first", items=[(30, 70, "cup 2")])
    app = new_window(take)
    assert "task" in app.banner("task")
    become(app, "first")
    assert (app.session.blind, lanes(app)) == (True, [("", "activities")])
    app.press("Ctrl+Return")
    assert "letters only" in app.banner("breach")
    app.on_dialog(fill("cup"))
    app.press("Alt+Down", "F2")
    for answer, outcome in (("3", "Not accepted"), ("2", "Handed in and accepted")):
        app.on_dialog(fill(answer))
        app.run("hand_in")
        assert outcome in app.banner("task")
    assert (len(submissions.attempts(take, "first")), app.session.document.modified) == (2, False)


def test_a_clad_folder_opens_with_everyones_work(new_window, tmp_path):
    app = new_window(write_clad(tmp_path))
    assert [entry.name for entry in app.session.entries] == ["vid_1", "vid_2"]
    assert lanes(app) == [("annot1", "activities"), ("annot2", "activities")]
    app.press("PgDown")
    assert lanes(app) == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_latin_1_name_opens_from_the_list_and_is_remembered(new_window, take):
    other = write_take(take.with_name("th\udce9.mat"), [5, 90])
    app = new_window(take.parent)
    tree = app.workspace.part(Browser).tree
    tree.itemClicked.emit(tree.topLevelItem(1), 0)
    app.settle()
    assert (app.session.document.path, app.workspace.part(Browser).row(other).name) == (other, "thé")
    assert new_window(take.parent).session.document.path == other


def test_disagreements_and_broken_rules_go_by_the_windows_numbers(new_window, take):
    late = take.with_name("late.c3d")
    mv.save(mv.crop(mv.load(take), 50, 399), late)
    annotate(late, "first", [20, 120, 220])
    annotate(late, "second", [20, 140, 220])
    late.with_name(project.TASK).write_text("letters_only = true")
    app = new_window(late)
    become(app, "first")
    app.press("Ctrl+Shift+A")
    panel = app.workspace.panels.docks["Agreement"].widget()
    app.until(lambda: panel.table.currentIndex().isValid())
    assert (panel.disputes.index(0, 0).data(), panel.choices[1].text()) == ("171", "2  second: cut at 191")
    app.run("hand_in")
    assert "No label (at sample 71 and 1 more)" in app.banner("breach")


def test_an_empty_name_on_the_command_line_clears_the_remembered_one(qapp, take, cli, tmp_path):
    settings().setValue("annotator", "first")
    cli("view", take, "--screenshot", tmp_path / "kept.png")
    assert settings().value("annotator") == "first"
    cli("view", take, "--annotator", "", "--screenshot", tmp_path / "cleared.png")
    assert not settings().contains("annotator")
