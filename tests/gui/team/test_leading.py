"""Leading a team in the window, and working on an assignment."""

import shutil

import pytest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox

import mocaviewer as mv
from mocaviewer.cli.main import main
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.team import identity
from mocaviewer.io import project
from mocaviewer.team.assignments import assignments_for
from mocaviewer.team.pay import payments_for
from tests.exported_takes import export
from tests.teams import annotate

TASK = 'blind = true\nproposals = false\nleads = ["lead"]\nminimum_count = 2\npay = 2'


@pytest.fixture
def lab(tmp_path):
    root = tmp_path / "lab"
    for take, name in enumerate("abc"):
        export(root / f"{name}.mat", take)
    (root / project.TASK).write_text(TASK)
    project.write_vocabulary(root / project.VOCABULARY, {"reach": "", "rest": ""})
    project.write_assignments(
        root / project.ASSIGNMENTS, {"first": ["b.mat"], "second": ["a.mat", "b.mat", "c.mat"]}
    )
    return root


@pytest.fixture
def open_as(new_window):
    def make(name, folder):
        app = new_window(folder)
        identity.annotate_as(app.workspace, name, blind=False)
        app.settle()
        return app

    return make


@pytest.fixture
def save_to(monkeypatch, tmp_path):
    def choose(name):
        monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / name)
        return tmp_path / name

    return choose


def panel(app, title):
    return app.workspace.panels.docks[title].widget()


def table_of(app):
    model = panel(app, "Progress").model
    app.until(model.rowCount)
    app.settle()
    return [
        [model.item(row, k).text() for k in range(model.columnCount())] for row in range(model.rowCount())
    ]


def test_an_annotator_gets_their_own_recordings_and_no_proposals(open_as, lab):
    annotate(lab / "b.mat", "second", [1, 2])
    app = open_as("first", lab)
    app.press("PgDown")
    assert (app.session.document.path.name, app.session.blind) == ("b.mat", True)
    for sample in (100, 200, 300):
        app.click(sample)
    app.press("P")
    assert (app.proposed, "without proposals" in app.window.statusBar().currentMessage()) == ([], True)
    app.run("team_progress")
    assert table_of(app) == [["b", "not started"]]
    assert not app.workspace.commands["assign"].isEnabled()


def test_no_command_starts_towards_proposals_that_the_task_has_switched_off(open_as, lab):
    (lab / project.TASK).write_text("proposals = false")
    app = open_as("first", lab)
    for name in (
        "propose",
        "propose_extrema",
        "propose_instants",
        "propose_like",
        "propose_gait",
        "suggest_labels",
    ):
        app.window.statusBar().clearMessage()
        app.workspace.commands[name].trigger()
        assert not app.workspace.jobs.running
        assert "without proposals" in app.window.statusBar().currentMessage()


def test_a_name_without_an_assignment_is_pointed_out(open_as, lab):
    app = open_as("frist", lab)
    assert app.banner("assignments") == 'Nothing is assigned to "frist". The annotators are first, second.'
    for name, is_told_of_the_task in (("First", True), ("lead", False)):
        identity.annotate_as(app.workspace, name, blind=False)
        app.settle()
        assert (app.banner("assignments"), bool(app.banner("task"))) == ("", is_told_of_the_task)


def test_work_that_is_not_handed_in_is_not_sent_back_unawares(open_as, lab, save_to, monkeypatch, capsys):
    annotate(lab / "b.mat", "first", [100, 200, 300])
    app = open_as("first", lab)
    asked, back = [], save_to("back.zip")
    monkeypatch.setattr(dialogs, "ask", lambda _, question, detail, answers: asked.append(detail))
    app.run("pack_work")
    assert (asked[0].startswith("Not handed in, or changed since: b."), back.exists()) == (True, False)
    main(["team", "pack-work", str(lab), "--annotator", "first", "-o", str(back)])
    assert "changed since: b." in capsys.readouterr().err
    (unpaid,) = (each for each in payments_for(lab) if each.annotator == "first")
    assert (unpaid.items, unpaid.amount) == (2, 0)


def test_answers_that_cannot_be_checked_here_are_not_called_accepted(open_as, lab):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText("no")
        dialog.accept()

    (lab / project.TASK).write_text('[[questions]]\ntext = "Was a plate used?"')
    annotate(lab / "b.mat", "first", [100, 200, 300])
    app = open_as("first", lab)
    app.on_dialog(answer)
    app.run("hand_in")
    assert app.banner("task") == "b: Handed in. Whoever runs the task checks the answers."


def test_the_task_panel_lists_the_keys_and_its_notice_goes_once_the_rules_are_met(open_as, lab):
    app = open_as("first", lab)
    app.run("hand_in")
    app.until(lambda: "1\treach\n2\trest" in panel(app, "Task").instructions.toPlainText())
    for sample in (100, 200, 300):
        assert "Too few" in app.banner("breach")
        app.click(sample)
    assert app.window.banners.shown == {}
    app.run("hand_in")
    app.click(400)
    app.until(lambda: "Changed since" in panel(app, "Task").status.text())


def test_the_lead_assigns_and_sees_everything_under_their_own_name(open_as, lab):
    def fill_in(dialog):
        dialog.findChild(QPlainTextEdit).appendPlainText("third")
        dialog.findChild(QSpinBox).setValue(100)
        dialog.accept()

    app = open_as("lead", lab)
    assert (app.session.blind, app.session.may_propose, app.session.document.annotator) == (
        False,
        True,
        "lead",
    )
    app.on_dialog(fill_in)
    app.run("assign")
    assert [len(own) for own in assignments_for(lab).recordings.values()] == [2, 3, 1]
    assert [row.count("not started") for row in table_of(app)] == [2, 2, 2]


def test_those_who_have_left_are_not_offered_again(open_as, lab):
    offered = []

    def accept(dialog):
        offered.append(dialog.findChild(QPlainTextEdit).toPlainText())
        dialog.accept()

    annotate(lab / "b.mat", "first", [100, 200, 300])
    main(["team", "hand-in", str(lab / "b.mat"), "--annotator", "first"])
    main(["team", "assign", str(lab), "second"])
    app = open_as("lead", lab)
    app.on_dialog(accept)
    app.run("assign")
    assert (offered, assignments_for(lab).recordings["first"]) == (["second"], (lab / "b.mat",))


def test_an_assignment_goes_out_comes_back_and_is_paid(open_as, lab, save_to, tmp_path, monkeypatch):
    lead = open_as("lead", lab)
    out = save_to("out.zip")
    lead.on_dialog(lambda dialog: dialog.accept())
    lead.run("pack_assignment")
    shutil.unpack_archive(out, tmp_path / "abroad")

    annotator = open_as("first", tmp_path / "abroad")
    for sample in (100, 200, 300):
        annotator.click(sample)
    annotator.run("hand_in")
    back = save_to("back.zip")
    annotator.run("pack_work")

    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [back])
    lead.run("collect_work")
    assert table_of(lead)[1] == ["b", "handed in", "not started"]
    assert mv.load(lab / "b.mat", annotator="first").cuts.tolist() == annotator.cuts
    pay = save_to("pay.csv")
    lead.run("save_pay_table")
    assert "first,b.mat,handed in,2,yes,2.0" in pay.read_text()


def test_a_datasets_consensus_leads_to_what_is_left(open_as, lab, save_to):
    def publish(dialog):
        dialog.findChild(QCheckBox).setChecked(True)
        dialog.accept()

    for name, cuts in (("a", [100, 200]), ("b", [100, 200, 400])):
        annotate(lab / f"{name}.mat", "first", [101, 201])
        annotate(lab / f"{name}.mat", "second", cuts)
    app = open_as("lead", lab)
    app.on_dialog(publish)
    app.run("settle_dataset")
    app.until(lambda: table_of(app)[0][:2] == ["b", "1 to decide"])
    assert (table_of(app)[1][:2], mv.load(lab / "a.mat").cuts.tolist()) == (
        ["a", "agreed, published"],
        [100, 200],
    )
    progress = panel(app, "Progress")
    progress.open_row(progress.model.index(0, 0))
    app.until(lambda: "Agreement" in app.workspace.panels.docks and panel(app, "Agreement").disputes.rows)

    table = save_to("agreement.csv")
    app.run("save_agreement")
    everyone = save_to("all.eaf")
    app.run("export_everyones")
    assert "b,first,second,f1,0.8," in table.read_text()
    assert 'TIER_ID="index - second"' in everyone.read_text()


def test_an_annotator_starts_at_the_list_though_the_lead_left_progress_in_front(open_as, lab):
    app = open_as("lead", lab)
    app.run("team_progress")
    recordings = app.workspace.panels.docks["Recordings"]
    assert recordings.visibleRegion().isEmpty()
    identity.annotate_as(app.workspace, "first", blind=False)
    app.settle()
    assert not recordings.visibleRegion().isEmpty()
