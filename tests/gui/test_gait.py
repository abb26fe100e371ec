import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QToolTip

import mocaviewer as mv
from mocaviewer.demo.gait_lab import WALKS
from mocaviewer.gui.core.drawing.figure import StickFigure
from mocaviewer.gui.core.drawing.plates import Plates
from mocaviewer.gui.core.drawing.shapes import Dots
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.features.browser.panel import Browser
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.exporting.dialog import ExportDialog
from mocaviewer.gui.features.inspection.measures import MeasuresPanel
from mocaviewer.gui.features.inspection.trajectories import TrajectoryPanel
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.gui.features.plots.curves import colours_of
from mocaviewer.gui.features.review.panel import ProposePanel
from mocaviewer.gui.features.skeleton.panel import SkeletonPanel
from mocaviewer.model import FILE_EVENTS


@pytest.fixture
def lab(new_window, dataset):
    driver = new_window(dataset)
    driver.show("walk_2")
    return driver


def test_h_a_and_save_give_a_trial_its_events(lab, dataset):
    lab.press("H")
    assert lab.workspace.editor.active.name == FILE_EVENTS and len(lab.proposed) == len(WALKS[1].events())
    assert lab.workspace.plots.names[1:] == (("LTOE.z", "RTOE.z"), ("Plate1.force.z", "Plate2.force.z"))
    lab.press("Return", "Del", "Ctrl+Z", "Ctrl+Z")
    assert lab.session.recording.events == [] and len(lab.proposed) == len(WALKS[1].events())
    lab.press("A", "Ctrl+S")
    assert len(mv.load(dataset / WALKS[1].path).file_events.items) == len(WALKS[1].events())


def test_a_walk_opens_on_a_heel(lab):
    assert lab.session.marker == "RHEE"


def test_a_labs_events_are_not_proposed_again(lab):
    lab.show("walk_1")
    lab.press("H")
    assert lab.workspace.reviewer.proposal is not None and lab.proposed == []


def test_other_markers_can_be_chosen(lab):
    lab.press("H")
    before = lab.proposed
    boxes = lab.workspace.part(ProposePanel).controls["gait"].markers
    boxes["left_heel"].setCurrentText("LANK")
    lab.settle()
    assert len(lab.proposed) == len(before) and lab.proposed != before


def test_strides_become_tiers_of_instances(lab):
    lab.show("walk_1")
    lab.run("trajectories")
    lab.run("make_strides")
    assert lab.window.findChild(TrajectoryPanel).selections[0].rec.cuts.tolist() == [77, 187, 297, 407]
    assert lab.workspace.editor.cuts.cuts == (77, 187, 297, 407)
    assert lab.session.recording.annotation.tier("right strides").instance_count == 4


def test_presets_follow_the_walker_and_keep_mocas_names_for_its_arm(lab):
    view = lab.workspace.part(SkeletonPanel).view
    lab.press("Alt+3")
    assert view.orbit.axes[2] @ [1, 0, 0] < -0.95
    lab.press("Alt+1")
    assert view.orbit.axes[0] @ [1, 0, 0] > 0.95
    assert lab.workspace.commands["view_egocentric"].text() == "Top"
    lab.show("mixing_tr")
    assert lab.workspace.commands["view_egocentric"].text() == "Egocentric"


def test_a_marker_is_named_under_the_pointer(lab):
    view = lab.workspace.part(SkeletonPanel).view
    rec = lab.session.markers
    toe = rec.marker("RTOE")[lab.sample] - StickFigure(rec).shift(lab.sample)
    view.hovered.emit(QPointF(*view.orbit.project(toe, view.width(), view.height())[:2]))
    assert "RTOE" in QToolTip.text()


def test_a_loaded_plate_has_an_arrow_from_its_centre_of_pressure(qapp):
    rec = WALKS[0].recording()
    plates = Plates(rec)
    assert plates.arrows(100, np.zeros(3)) == []
    (arrow,) = plates.arrows(220, np.zeros(3))
    start, tip = arrow.points[0]
    np.testing.assert_allclose(start, rec.signal("Plate1.cop").values[2200], atol=0.01)
    np.testing.assert_allclose((tip - start) / 1.2, rec.signal("Plate1.force").values[2200], atol=0.01)


def test_a_side_has_one_colour_in_skeleton_plots_and_lanes(lab):
    lab.show("walk_1")
    rec = lab.session.markers
    for side in ("Left", "Right"):
        colour, heel = theme.colours.of_side(side), f"{side[0]}HEE"
        figure = StickFigure(rec)
        dots = next(s for s in figure.shapes(0, "C7") if isinstance(s, Dots) and s.colour == colour)
        assert np.isclose(dots.points, rec.marker(heel)[0] - figure.shift(0)).all(axis=1).any()
        lab.session.choose_marker(heel)
        lab.settle()
        assert colours_of(lab.workspace.part(PlotContent).rows[0]) == [colour]
        lanes = lab.workspace.part(Lanes)
        for label, subject in (("Foot Off", side), (f"{side[0]}HS", ""), (f"{side} stride", "")):
            assert lanes._colour(label, subject) == int(colour[1:], 16)


def test_accepted_events_are_counted_measured_and_offered_for_export(lab):
    lab.press("H")
    lab.press("A")
    row = lab.window.findChild(Browser)._rows[lab.session.document.path]
    assert row.contents == f"{len(WALKS[1].events())} events"

    dialog = ExportDialog(lab.workspace)
    assert (dialog.kind.name, dialog.format.currentText()) == ("recording", ".c3d")
    assert dialog.tier.currentText() == "strides"

    lab.run("measures")
    panel = lab.window.findChild(MeasuresPanel)
    lab.until(lambda: panel.measures is not None)
    assert set(panel.measures.to_dataframe("instances").signal) == {"LHEE.z", "RHEE.z", "LTOE.z", "RTOE.z"}


def test_a_trial_with_plates_and_no_events_says_how_to_get_them(lab):
    assert "press H" in lab.workspace.part(ProposePanel).hint.text()


def test_the_boxes_name_the_markers_that_were_found(lab):
    lab.press("H")
    boxes = lab.workspace.part(ProposePanel).controls["gait"].markers
    shown = [box.currentText() for box in boxes.values()]
    assert shown == ["LHEE (found)", "RHEE (found)", "LTOE (found)", "RTOE (found)"]
    boxes["left_heel"].setCurrentText("LANK")
    lab.settle()
    assert boxes["left_heel"].itemText(0) == "Left heel"


def test_a_trial_with_only_events_opens_on_them_ready_for_the_folder(lab):
    lab.show("walk_1")
    assert lab.workspace.editor.active.name == FILE_EVENTS
    lab.press("Ctrl+Shift+P")
    assert lab.session.document.path.stem == "walk_2"
    assert len(lab.proposed) == len(WALKS[1].events())


def test_p_proposes_cuts_again_in_a_recording_without_feet(lab):
    lab.press("H")
    lab.show("mixing_test")
    lab.press("P")
    assert lab.workspace.editor.active.name == "index"
    assert lab.proposed


def test_an_error_starts_with_a_capital_unless_it_starts_with_a_name(lab):
    lab.show("mixing_test")
    lab.press("H")
    assert lab.banner("error").startswith("No heel and toe markers")
    for message in ("walk_2.c3d has no such marker", "walks: no such folder"):
        lab.workspace.report(mv.InputError(message))
        assert lab.banner("error") == message
