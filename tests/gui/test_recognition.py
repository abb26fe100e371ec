import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

import mocaviewer as mv
from mocaviewer.analysis.recognition import scenes
from mocaviewer.colours import LIGHT
from mocaviewer.editing import labelling, placing
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.editor.key_bar import KeyBar
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.features.review.panel import ProposePanel

LEFT = Qt.MouseButton.LeftButton


def _click_first_row(app, view):
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 0)).center())
    app.settle()


def test_suggested_labels_go_through_the_usual_review(app, monkeypatch):
    app.show("Scene1")
    scene, reviewer = app.session.recording, app.workspace.reviewer
    app.session.edit("Clear", scene.with_cuts([]))
    app.press("Shift+P")
    first, second = reviewer.open[:2]
    assert app.workspace.part(ProposePanel).proposer.name == "labels"
    assert (app.cuts, app.sample) == ([], first.sample)
    app.press("Return")
    assert app.session.tier.instances == [(first.sample, first.item.stop, first.label)]
    app.press("Del")
    assert second not in reviewer.open
    app.press("A")
    assert {"mixing", "eating"} <= set(app.session.recording.labels)

    # With some cuts and a typed label; nothing else has changed, so it must not train again.
    app.run("forget_rejections")
    monkeypatch.setattr(scenes, "SceneLabeller", None)
    app.session.edit("Cut", scene.with_cuts(scene.cuts[:5]).with_labels(["mine", "", "", ""]))
    app.press("Shift+P")
    app.session.edit_cuts(
        "Move", app.session.tier.shifting([scene.cuts[2]], 3, sample_count=scene.sample_count)[0]
    )
    app.settle()
    cuts = app.cuts
    app.press("A")
    assert app.session.recording.labels == ["mine", *scene.labels[1:4]]
    app.press("N", "A")
    assert app.cuts[:5] == cuts
    assert app.session.recording.labels[:4] == ["mine", *scene.labels[1:4]]
    assert "eating" in app.session.recording.labels

    app.session.edit("Slip", scene.with_tier(scene.index.labelling({3: "rolling"})))
    app.press("Shift+P")
    assert (scene.cuts[3], "mixing") in [(each.sample, each.label) for each in reviewer.open]


def test_proposed_labels_have_keys_before_any_is_accepted(app):
    bar = app.workspace.part(KeyBar)
    app.show("Scene1")
    app.session.edit("Clear", app.session.recording.with_cuts([]))
    app.session.vocabulary.clear()
    app.workspace.part(Lanes).changed.emit()
    assert not bar.chips
    app.press("Shift+P")
    assert {"mixing", "eating"} <= {chip.text for chip in bar.chips if chip.key}


def test_accepting_instances_leaves_the_other_proposals_as_they_are(app):
    app.show("Scene1")
    reviewer = app.workspace.reviewer
    app.session.edit("Clear", app.session.recording.with_cuts([]))
    app.press("Shift+P")
    proposed = reviewer.open
    app.press("Return", "Return", "Return")
    assert reviewer.open == proposed[3:]


def test_a_corrected_label_mends_the_rest_of_its_run(app):
    app.show("Scene1")
    scene, reviewer = app.session.recording, app.workspace.reviewer
    app.session.edit("Clear", scene.with_labels([""] * len(scene.labels)))
    app.workspace.part(ProposePanel).use_method("labels")
    app.settle()
    stirs = [each for each in reviewer.open if each.label == "mixing"]
    reviewer.go_to(stirs[0].sample)
    app.workspace.perform(labelling.set_label(app.workspace.editor, app.sample, "whisking"))
    app.settle()
    assert [each.sample for each in reviewer.open if each.label == "whisking"] == [
        s.sample for s in stirs[1:]
    ]
    app.press("Ctrl+Z")
    assert [each for each in reviewer.open if each.label == "mixing"] == stirs


def test_one_recording_alone_learns_from_its_first_label(new_window, dataset):
    app = new_window(dataset / "data" / "mocap" / "scenes" / "Scene1.mat")
    scene = app.session.recording
    app.session.edit("Clear", scene.with_cuts([]))
    app.run("suggest_labels")
    assert "nothing to learn labels for Scene1" in app.banner("error")
    app.session.edit("One", scene.with_cuts(scene.cuts[2:4]).with_labels(["stirring"]))
    app.run("suggest_labels")
    assert [each.label for each in app.workspace.reviewer.open].count("stirring") >= 5


def test_find_similar_leads_to_other_recordings_and_back(app, dataset):
    app.run("find_similar")
    assert "Put the playhead in an instance" in app.banner("error")
    (dataset / "data" / "mocap" / "test" / "eating_test.mat").write_bytes(b"damaged")
    start = app.cuts[2]
    app.workspace.playback.stop_at(start)
    app.press("Ctrl+Shift+F")
    panel = app.workspace.panels.docks["Similar"].widget()
    assert panel.caption.text() == "Like mixing_tr, instance 3. Could not be read: eating_test.mat."
    panel.elsewhere.click()
    best = panel.matches[0]
    assert (best.recording.name, best.label) == ("Scene1", "mixing")
    _click_first_row(app, panel.table)
    assert (app.session.recording.name, app.sample) == ("Scene1", best.recording.cuts[best.instance])
    panel.back.click()
    app.settle()
    assert (app.session.recording.name, app.sample) == ("mixing_tr", start)


def test_the_confusion_matrix_leads_to_its_instances_and_can_be_saved(app, monkeypatch, tmp_path):
    app.run("recognize")
    panel = app.workspace.panels.docks["Recognition"].widget()
    assert (panel.training.currentText(), panel.test.currentText()) == ("training", "test")
    panel.test.setCurrentText("scenes")
    panel.method.setCurrentText("histograms")
    panel.run.click()
    app.settle()
    assert "never learnt, so scored 0: pause" in panel.notes.text()
    assert "pause" in {each.actual for each in panel.listed}

    cell = [spot.value for spot in panel.matrix.spots].index(("mixing", "mixing"))
    QTest.mouseClick(panel.matrix, LEFT, pos=panel.matrix.box_of(cell).center().toPoint())
    assert [each.predicted for each in panel.listed] == ["mixing"] * 6
    _click_first_row(app, panel.list)
    assert (app.session.recording.name, app.sample) == ("Scene1", panel.listed[0].sample)

    names = iter(["confusion.png", "recognizer.npz"])
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: tmp_path / next(names))
    monkeypatch.setattr(dialogs, "form", lambda *_: True)
    for button in panel.saving:
        button.click()
    app.settle()
    assert mv.load_recognizer(tmp_path / "recognizer.npz").method == "histograms"
    picture = QImage(str(tmp_path / "confusion.png"))
    steps = range(0, picture.width(), 9), range(0, picture.height(), 9)
    assert any(picture.pixelColor(x, y) == QColor(LIGHT.accent) for x in steps[0] for y in steps[1])


def test_the_window_starts_without_recognition_or_matplotlib():
    loading = "from mocaviewer.gui import window"
    check = "import sys; assert not [m for m in sys.modules if 'sklearn' in m or 'analysis.recognition' in m]"
    check += "; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", f"{loading}; {check}"], check=True)


@pytest.mark.parametrize("wrong", ["eating", "pause"])
def test_undoing_a_wrong_label_goes_back_to_its_proposal(app, wrong):
    app.show("Scene1")
    app.press("Ctrl+A", "Del")
    app.press("Shift+P")
    app.press("Return", "Return")
    start = app.sample
    app.workspace.perform(labelling.set_label(app.workspace.editor, start, wrong))
    app.settle()
    app.press("Ctrl+Z")
    (selected,) = app.workspace.editor.selected_proposals
    assert (app.sample, selected.start, selected.label) == (start, start, "mixing")


@pytest.mark.parametrize("below_band_top", [-8, 8])
def test_a_click_on_a_proposed_label_or_its_band_selects_the_instance(app, below_band_top):
    app.show("Scene1")
    app.press("Ctrl+A", "Del")
    app.press("Shift+P")
    longest = max(
        (each.item for each in app.workspace.reviewer.open), key=lambda item: item.stop - item.start
    )
    timeline = app.workspace.part(PlotPanel).timeline
    point = app.point((longest.start + longest.stop) // 2)
    point.setY(round(timeline.band_top) + below_band_top)
    QTest.mouseClick(timeline, LEFT, pos=point)
    app.settle()
    assert (app.cuts, app.workspace.editor.selected_proposals) == ([], [longest])


def test_rejecting_an_instance_changes_no_other(app):
    app.show("Scene1")
    app.press("Ctrl+A", "Del")
    app.press("Shift+P")
    reviewer = app.workspace.reviewer
    before = [each.item for each in reviewer.open]
    pause = next(item for item in before if item.label == "pause")
    reviewer.go_to(pause.start)
    app.press("Del")
    assert [each.item for each in reviewer.open] == [item for item in before if item != pause]


def test_boundaries_that_are_dragged_amid_a_run_show_where_to_cut_the_rest(app):
    app.show("Scene1")
    app.press("Ctrl+A", "Del")
    app.press("Shift+P")
    reviewer = app.workspace.reviewer
    stirs = [each.item for each in reviewer.open if each.label == "mixing"]
    later = (stirs[2].stop - stirs[2].start) // 3
    for stir in stirs[1:3]:
        reviewer.go_to(min(reviewer.stops(), key=lambda start: abs(start - stir.start - later // 2)))
        editor = app.workspace.editor
        app.workspace.perform(placing.move_edge(editor, stir.start + later, 0))
        app.settle()
    starts = [each.sample for each in reviewer.open]
    for stir in stirs[3:-1]:
        assert min(abs(start - stir.start - later) for start in starts) <= 4


def test_review_keys_change_nothing_while_labels_are_being_learnt(app, monkeypatch):
    may_finish = threading.Event()

    def slowly(*arguments):
        may_finish.wait(30)
        return scenes.labeller_for(*arguments)

    monkeypatch.setattr("mocaviewer.gui.features.recognition.suggesting.labeller_for", slowly)
    app.show("Scene1")
    app.session.edit("Clear", app.session.recording.with_labels([""] * (len(app.cuts) - 1)))
    app.workspace.reviewer.go_to(app.cuts[2])
    before = app.session.tier, app.sample
    said = []
    monkeypatch.setattr(app.workspace, "say", said.append)
    app.workspace.commands["suggest_labels"].trigger()
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Return, Qt.Key.Key_A):
        QTest.keyClick(app.window.focusWidget(), key)
    may_finish.set()
    assert (app.session.tier, app.sample) == before
    assert ["Still learning" in message for message in said] == [True] * 3
    app.settle()
    app.press("A")
    assert "mixing" in app.session.recording.labels
