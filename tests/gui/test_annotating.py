import shutil

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from scipy.io import loadmat

import mocaviewer as mv
from mocaviewer.gui.features.editor.table import ItemTable
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.features.review.panel import ProposePanel
from mocaviewer.proposals import PROPOSERS, Proposal, Proposer

ALT = Qt.KeyboardModifier.AltModifier


def test_open_propose_edit_undo_save_and_reopen(new_window, dataset):
    app = new_window(dataset)
    app.press("Ctrl+F")
    app.type("bowl test")
    app.press("Return")
    path = app.session.document.path
    assert path.name == "mixing_test.mat"
    assert app.cuts == []

    app.press("P")
    proposed = app.proposed
    assert len(proposed) > 5
    assert (app.cuts, app.sample) == ([], proposed[0])
    app.press("Return", "Del", "A")
    assert app.cuts == [proposed[0], *proposed[2:]]

    app.press("Esc")
    app.drag(proposed[2], proposed[2] + 12, modifier=ALT)
    moved = app.cuts[1]
    assert abs(moved - proposed[2] - 12) <= 1
    assert app.sample == moved
    app.press(".", ".")
    assert app.cuts[1] == moved + 2
    app.press("Ctrl+Z")
    assert app.cuts[1] == moved
    app.press("Ctrl+Z")
    assert app.cuts[1] == proposed[2]
    app.press("Ctrl+Shift+Z")
    assert app.window.isWindowModified()

    cuts = app.cuts
    app.press("Ctrl+S")
    assert not app.window.isWindowModified()
    index = loadmat(path, mat_dtype=True)["index"]
    assert index.dtype == np.float64
    assert index.tolist() == [[cut + 1 for cut in cuts]]
    assert new_window(path).cuts == cuts == mv.load(path).cuts.tolist()


def test_three_clicks_snap_and_bring_the_rest(app):
    truth = app.cuts
    app.press("Ctrl+A", "Del")
    for cut in truth[2:5]:
        app.click(cut + 4)
    assert np.abs(np.subtract(app.cuts, truth[2:5])).max() <= 2
    app.press("A")
    assert all(np.abs(np.subtract(app.cuts, cut)).min() <= 3 for cut in truth[1:-1])


def test_undoing_the_second_example_takes_its_proposals_away(app):
    truth = app.cuts
    app.press("Ctrl+A", "Del")
    app.click(truth[2])
    app.click((truth[2] + truth[3]) // 2)
    app.press("Ctrl+Z")
    assert (len(app.cuts), app.proposed) == (1, [])
    assert app.workspace.part(ProposePanel).hint.text().startswith("Click two or three")
    app.click(truth[3])
    assert len(app.proposed) > 5


def test_a_modifier_bypasses_the_snap_and_the_scissors_can_be_put_down(app):
    near_a_trough = app.cuts[3] + 6
    app.press("Ctrl+A", "Del")
    app.click(near_a_trough, modifier=ALT)
    assert app.cuts == [near_a_trough]
    app.press("C")
    app.click(700)
    assert (app.cuts, app.sample) == ([near_a_trough], 700)


def test_extra_presses_in_a_review_never_remove_a_cut(app):
    app.show("mixing_test")
    app.press("P")
    app.press("Return", "Return")
    kept = app.cuts
    app.press(*["Del"] * 40)
    assert (app.cuts, app.proposed, len(kept)) == (kept, [], 2)


def test_undo_takes_back_a_rejection_and_an_acceptance(app):
    app.show("mixing_test")
    app.press("P")
    proposed = app.proposed
    app.press("Return", "Del")
    assert app.proposed == proposed[2:]
    app.press("Ctrl+Z")
    assert (app.proposed, app.cuts) == (proposed[1:], proposed[:1])
    app.press("Ctrl+Z")
    assert (app.proposed, app.cuts) == (proposed, [])


def test_least_certain_and_other_ways(app):
    app.show("mixing_test")
    app.press("P")
    app.press("U")
    assert app.sample == min(app.workspace.reviewer.open, key=lambda each: each.confidence).sample
    first = app.proposed
    app.press("N")
    assert app.proposed != first


def test_proposals_keep_to_a_selected_range(app):
    app.show("mixing_test")
    app.drag(300, 700, modifier=Qt.KeyboardModifier.ShiftModifier)
    app.press("P")
    assert len(app.proposed) > 3
    assert 299 <= app.proposed[0] <= app.proposed[-1] <= 701


def test_extrema_follow_their_controls(app):
    app.show("mixing_test")
    app.run("propose_extrema")
    many = app.proposed
    app.workspace.part(ProposePanel).controls["extrema"].sliders["min_spacing"].setValue(200)
    app.settle()
    assert 0 < len(app.proposed) < len(many)
    assert np.diff(app.proposed).min() >= 200


def test_like_another_recording_starts_from_the_same_action(app):
    app.show("mixing_test")
    app.run("propose_like")
    assert app.workspace.part(ProposePanel).like.currentText() == "mixing_tr"
    assert len(app.proposed) > 5


def test_several_cuts_move_and_go_together(app):
    cuts = app.cuts
    app.click(cuts[1])
    app.click(cuts[3], modifier=Qt.KeyboardModifier.ControlModifier)
    app.press(",")
    assert app.cuts[:4] == [cuts[0], cuts[1] - 1, cuts[2], cuts[3] - 1]
    app.press("Del")
    assert app.cuts == [cuts[0], cuts[2], *cuts[4:]]


def test_labels_by_typing_and_by_number(app):
    def type_it(dialog):
        app.qtbot.keyClicks(dialog.focusWidget(), "<b>stir")
        dialog.accept()

    app.press("Esc", "Alt+Right")
    app.on_dialog(type_it)
    app.press("F2")
    app.activate()
    app.press("Alt+Right", "Alt+Right", "1", "Ctrl+S")
    assert mv.load(app.session.document.path).labels[:4] == ["<b>stir", "", "<b>stir", ""]
    table = app.workspace.part(ItemTable).table
    assert (table.currentIndex().row(), table.currentIndex().data()) == (2, "<b>stir")


def test_the_overlay_and_the_check_find_a_missed_cut(app):
    cuts = app.cuts
    app.click(cuts[5])
    app.press("Del", "Ctrl+1", "Ctrl+3")
    overlay, findings = (app.workspace.panels.docks[name].widget() for name in ("Overlay", "Check"))
    assert overlay.odd[0] == 4
    assert any("the one that starts at" in each.text() for each in overlay.findChildren(QLabel))
    app.until(findings.list.count)
    app.press("Home")
    place = findings.list.visualItemRect(findings.list.item(0)).center()
    app.qtbot.mouseClick(findings.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert abs(app.sample - cuts[5]) < 10


def test_a_press_does_not_cut_the_recording_that_is_opened_meanwhile(app):
    timeline, point = app.workspace.part(PlotPanel).timeline, app.point(100)
    app.qtbot.mousePress(timeline, Qt.MouseButton.LeftButton, pos=point)
    app.show("mixing_test")
    app.qtbot.mouseRelease(timeline, Qt.MouseButton.LeftButton, pos=point)
    assert app.cuts == []


def test_clicks_on_a_curve_keep_to_its_marker(new_window, tmp_path):
    """The other marker has the clearer rhythm, and fits the clicks too."""
    phase = 2 * np.pi * np.arange(800) / 100
    positions = np.zeros((800, 2, 3))
    positions[:, 0, 1] = 300 * np.cos(phase)
    positions[:, 1, 1] = 30 * np.cos(phase) + np.random.default_rng(0).normal(size=800)
    mv.save(mv.Recording(positions, ("KNEE", "HEEL"), 100.0), tmp_path / "walk.mat")
    app = new_window(tmp_path / "walk.mat")
    app.session.choose_marker("HEEL")
    app.click(150)
    app.click(250)
    assert app.proposed
    assert (app.session.marker, app.workspace.reviewer.proposal.marker) == ("HEEL", "HEEL")
    panel = app.workspace.part(ProposePanel)
    assert "HEEL" in panel.signal.text()
    panel.signal.click()
    app.settle()
    assert (app.workspace.reviewer.proposal.marker, panel.signal.isVisible()) == ("KNEE", False)


def test_clicks_on_the_default_plots_leave_the_choice_to_the_examples(new_window, tmp_path):
    samples = np.arange(1000)
    positions = np.zeros((1000, 2, 3))
    positions[:, 1, 2] = 80 * np.cos(2 * np.pi * samples / 100)
    mv.save(mv.Recording(positions, ("HAND", "HEEL"), 100.0), tmp_path / "walk.mat")
    app = new_window(tmp_path / "walk.mat")
    app.session.show_marker("HAND")
    rows = app.workspace.plots.names
    for sample in (130, 230, 330):
        app.click(sample)
    assert (app.session.chosen_signal, app.session.marker, app.workspace.plots.names) == ("", "HAND", rows)
    assert app.workspace.reviewer.proposal.marker == "HEEL"


def test_choosing_a_marker_proposes_from_it(app):
    app.press("Ctrl+A", "Del", "P")
    app.session.choose_marker("WRIST")
    app.settle()
    assert app.workspace.reviewer.proposal.marker == "WRIST"


def test_a_third_click_beside_a_proposal_is_an_example_of_its_own(app):
    truth = app.cuts
    app.press("Ctrl+A", "Del")
    app.click(truth[1])
    app.click(truth[2])
    app.click(app.proposed[3] + 2)
    assert (len(app.cuts), app.session.tier.accepted) == (3, frozenset())


def test_a_chosen_signal_is_still_chosen_after_a_look_at_another_recording(app):
    app.session.choose_marker("WRIST")
    app.press("PgDown")
    assert app.session.chosen_signal == ""
    app.press("PgUp")
    assert (app.session.marker, app.session.chosen_signal) == ("WRIST", "WRIST")


def test_three_clicks_propose_after_proposals_were_dismissed(app):
    truth = app.cuts
    app.press("Ctrl+A", "Del", "P", "Esc")
    assert app.proposed == []
    for cut in truth[2:5]:
        app.click(cut)
    assert len(app.proposed) > 5


def test_rejections_outlive_a_visit_to_another_recording_until_forgotten(app):
    app.show("mixing_test")
    app.press("P")
    proposed = app.proposed
    app.press("Del", "Del")
    app.show("mixing_tr")
    app.show("mixing_test")
    app.press("P")
    assert not set(proposed[:2]) & set(app.proposed)
    app.run("forget_rejections")
    app.press("P")
    assert app.proposed == proposed


def test_rejections_keep_the_axis_and_stay_away_on_a_real_stream(new_window, real_data, tmp_path):
    path = shutil.copyfile(real_data / "moca/data/mocap/test/dish_test.mat", tmp_path / "dish_test.mat")
    app = new_window(path)
    truth = app.cuts
    app.press("Ctrl+A", "Del")
    for cut in truth[:3]:
        app.click(cut)
    convention = app.workspace.reviewer.proposal.convention
    rejected = []
    app.press("Return")
    for _ in range(3):
        rejected.append(app.sample)
        app.press("Del")
    assert app.workspace.reviewer.proposal.convention == convention
    assert np.abs(np.subtract.outer(app.proposed, rejected)).min() > 20


def test_like_another_follows_cuts_that_are_not_saved_yet(app):
    app.show("mixing_test")
    app.run("propose_like")
    as_saved = app.proposed
    app.show("mixing_tr")
    halfway = np.convolve(app.cuts, [0.5, 0.5], "valid").round()
    app.session.edit("Move", app.session.recording.with_cuts(halfway))
    app.show("mixing_test")
    app.run("propose_like")
    assert np.abs(np.subtract.outer(app.proposed, as_saved)).min() > 5


def test_dynamic_instants_and_a_scripts_proposer_are_offered(new_window, dataset, monkeypatch):
    def every_second(rec, hints, progress):
        return [Proposal(np.array([100, 200]), np.ones(2), "seconds", rec.rate)]

    monkeypatch.setitem(PROPOSERS, "mine", Proposer("mine", "Mine", every_second))
    app = new_window(dataset)
    app.show("mixing_test")
    app.run("propose_instants")
    assert app.workspace.reviewer.proposal.kind == "dynamic instants"
    app.workspace.part(ProposePanel).use_method("mine")
    app.settle()
    assert app.proposed == [100, 200]


def test_a_way_to_cut_does_not_wrap_before_a_unit(app):
    app.show("mixing_test")
    app.press("P")
    text = app.workspace.panels.offered["Propose"].ways.item(0).text()
    assert text.endswith("\N{NO-BREAK SPACE}s")
