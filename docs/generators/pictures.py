"""The manual's pictures. Each function sets one up on the demo, as its page describes it."""

import shutil
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

import mocaviewer as mv
from generators.animation import Film
from generators.stage import Stage
from mocaviewer.experiment.design import Design
from mocaviewer.gui.core.application import application
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.features.editor.label_keys import LabelKeys
from mocaviewer.gui.features.experiment.designer import Designer
from mocaviewer.gui.features.inspection.measures import MeasuresPanel
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.features.team.identity import annotate_as
from mocaviewer.gui.launch import save_picture

# Three troughs of PALM.y, which is the second row of plots, in the demo's mixing_test.
_TROUGHS = (278, 354, 422)


def three_clicks(stage: Stage, target: Path) -> None:
    stage.show("mixing_test")
    timeline = stage.workspace.part(PlotPanel).timeline
    row = timeline.curves.rows[1]
    film = Film(stage, timeline.mapTo(stage.window, row.center().toPoint()))
    film.hold(900, "Click three cuts")
    for trough in _TROUGHS:
        film.click(
            timeline, QPoint(round(timeline.x_of(trough)), round(row.bottom()) - 8), "Click three cuts"
        )
    film.hold(1800, "The rest are proposed")
    stage.run("accept_all")
    film.hold(1800, "A accepts them")
    stage.run("save")
    film.hold(2200, "Ctrl+S saves")
    film.save(target)


def cutting(stage: Stage) -> QWidget:
    theme.choose("dark")
    stage.show("mixing_test")
    for trough in _TROUGHS:
        stage.go(trough)
        stage.run("add_cut")
    stage.run("accept")
    return stage.window


def labelling(stage: Stage) -> QWidget:
    stage.show("Scene1")
    stage.run("select_all", "remove", "suggest_labels", "accept", "accept", "accept")
    return stage.window


def gait(stage: Stage) -> QWidget:
    stage.show("walk_2")
    stage.run("propose_gait", *["accept"] * 8)
    return stage.window


def knee(stage: Stage) -> QWidget:
    stage.show("walk_2")
    stage.run("propose_gait", "accept_all", "measures")
    (panel,) = stage.window.findChildren(MeasuresPanel)
    panel.signal.setText("angle(LASI,LKNE,LANK)")
    panel.signal.editingFinished.emit()
    return stage.window


def coding(stage: Stage) -> QWidget:
    stage.open(stage.demo / "data/video/scenes/SCENE1_0.avi")
    keys = stage.workspace.part(LabelKeys)
    stage.go(60)
    stage.run("start_interval")
    presses = {60: "reaching", 105: "reaching", 145: "mixing", 266: "mixing", 306: "eating"}
    for frame, label in presses.items():
        stage.go(frame)
        keys.press(label)
    stage.go(335)
    return stage.window


def experiments(stage: Stage) -> QWidget:
    stage.open(stage.demo)
    designer = Designer(stage.workspace, Design(dataset=str(stage.demo), blank=0), None)
    designer.resize(1200, 540)
    designer.show()
    return designer


def teams(stage: Stage) -> QWidget:
    rec = mv.load(stage.demo / "data/mocap/training/mixing_tr.mat")
    second = rec.cuts + 2
    second[4] += 25
    mv.save(rec, annotator="first")
    mv.save(rec.with_cuts(np.delete(second, 8)), annotator="second")
    stage.show("mixing_tr")
    annotate_as(stage.workspace, "lead", blind=False)
    stage.settle()
    stage.run("agreement")
    return stage.window


def inspecting(stage: Stage) -> QWidget:
    stage.show("mixing_tr")
    stage.go(stage.workspace.session.tier.cuts[2] + 20)
    stage.run("histograms")
    return stage.window


def take_pictures(demo: Path, scratch: Path, images: Path) -> None:
    application()
    stage = _new_stage(demo, scratch / "animation")
    three_clicks(stage, images / "three-clicks.gif")
    _close(stage)
    # The team comes last, since its annotator's name is remembered.
    for set_up in (cutting, labelling, gait, knee, coding, experiments, inspecting, teams):
        stage = _new_stage(demo, scratch / set_up.__name__)
        widget = set_up(stage)
        stage.settle()
        stage.window.statusBar().clearMessage()
        save_picture(widget, images / f"{set_up.__name__}.png")
        widget.hide()
        _close(stage)


def _new_stage(demo: Path, folder: Path) -> Stage:
    theme.choose("light")
    stage = Stage(shutil.copytree(demo, folder / "demo"))
    stage.workspace.panels.reset()
    return stage


def _close(stage: Stage) -> None:
    stage.workspace.shut_down(discard=True)
    stage.window.hide()
