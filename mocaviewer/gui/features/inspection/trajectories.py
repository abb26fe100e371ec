"""The paths of the markers in 3D, for one instance or all, alone or against another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.colours import SERIES, Colours
from mocaviewer.errors import InputError
from mocaviewer.gui.core.drawing.figure import floor_grid
from mocaviewer.gui.core.drawing.shapes import Dots, Lines, Shape, path
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.comparing import ALONE, BESIDE, ComparingPanel, Selection
from mocaviewer.gui.features.inspection.scenes import ClickTargets, Scene
from mocaviewer.gui.features.inspection.showing import bring_up
from mocaviewer.model import Floats, Ints, Recording

OVER = "Superimposed on"
_MOST_POINTS, _MOST_NAMED = 40_000, 8


def show(workspace: Workspace) -> None:
    bring_up(workspace, "Trajectories", TrajectoryPanel, wide=True)


class _Paths(NamedTuple):
    """`points` is (samples, markers, 3), at every `stride`th sample of a selection."""

    selection: Selection
    names: list[str]
    samples: Ints
    points: Floats
    stride: int

    @property
    def centre(self) -> Floats:
        return np.nanmean(self.points.reshape(-1, 3), axis=0)

    @property
    def targets(self) -> ClickTargets:
        return ClickTargets(
            self.selection.path, self.points.reshape(-1, 3), self.samples.repeat(len(self.names))
        )

    def shapes(self, colours: list[str]) -> list[Shape]:
        """One instance has a dot where each path starts."""
        shapes: list[Shape] = []
        for track, colour in zip(self.points.swapaxes(0, 1), colours, strict=True):
            if self.selection.instance is None:
                shapes.append(Lines(path(track), colour, 1.0))
            else:
                shapes += [Lines(path(track), colour, 2.0), Dots(track[:1], colour, 7)]
        return shapes


def _paths(selection: Selection, marker: str) -> _Paths:
    rec = selection.rec
    spans = selection.spans
    columns = list(range(len(rec.marker_names)))
    if marker:
        columns = [rec.marker_column(marker)]
    stride = (spans[-1].stop - spans[0].start) * len(columns) // _MOST_POINTS + 1
    samples = np.arange(spans[0].start, spans[-1].stop + 1, stride)
    points = rec.positions[samples][:, columns].astype(np.float64)
    # The paths break off where an instance is left out.
    is_selected = np.zeros(rec.sample_count, dtype=bool)
    for span in spans:
        is_selected[span.rows] = True
    points[~is_selected[samples]] = np.nan
    if np.isnan(points).all():
        raise InputError(f"{marker or 'Every marker'} is missing throughout {selection.title}.")
    return _Paths(selection, [rec.marker_names[k] for k in columns], samples, points, stride)


def _scene(
    title: str, legend: dict[str, str], shown: list[_Paths], shapes: list[Shape], colours: Colours
) -> Scene:
    points = np.concatenate([each.points.reshape(-1, 3) for each in shown])
    floor = floor_grid(points)._replace(colour=colours.line)
    title += f"   ·   grid {floor.points[1, 0, 0] - floor.points[0, 0, 0]:g} mm"
    stride = max(each.stride for each in shown)
    if stride > 1:
        title += f", 1 sample in {stride}"
    return Scene(title, legend, [floor, *shapes], Orbit().framing(points), [each.targets for each in shown])


def _superimposed(first: _Paths, second: _Paths, title: str, colours: Colours) -> Scene:
    shapes = [
        *second.shapes([colours.proposal] * len(second.names)),
        *first.shapes([colours.accent] * len(first.names)),
    ]
    # The space keeps the entries apart when an instance is compared with itself.
    legend = {first.selection.title: colours.accent, f"{second.selection.title} ": colours.proposal}
    return _scene(title, legend, [first, second], shapes, colours)


def _alone(paths: _Paths, colours: Colours) -> Scene:
    rec = paths.selection.rec
    hues = [SERIES[rec.marker_column(name) % len(SERIES)] for name in paths.names]
    legend = dict(zip(paths.names, hues, strict=True))
    if len(hues) > _MOST_NAMED:
        legend = {f"{len(hues)} markers": ""}
    return _scene(paths.selection.title, legend, [paths], paths.shapes(hues), colours)


def trajectory_scenes(
    selections: list[Selection], marker: str, colours: Colours, *, over: bool, centred: bool
) -> list[Scene]:
    """A scene for each selection or, if `over`, one for both. `marker` is "" for all."""
    shown = [_paths(selection, marker) for selection in selections]
    if over and len(shown) == 2:
        first, second = shown
        if centred:
            second = second._replace(points=second.points - second.centre + first.centre)
        return [_superimposed(first, second, marker or "All markers", colours)]
    scenes = [_alone(paths, colours) for paths in shown]
    # One scale, so that a larger movement looks larger.
    radius = max(scene.frame.radius for scene in scenes)
    return [replace(scene, frame=replace(scene.frame, radius=radius)) for scene in scenes]


class TrajectoryPanel(ComparingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "trajectories", (ALONE, BESIDE, OVER))
        self.centred = QCheckBox("Centre on each other")
        self.centred.setToolTip("Move the second so that their means coincide")
        self.centred.toggled.connect(self.refresh)
        self.options.addWidget(self.centred)

    def marker_choices(self) -> dict[str, str]:
        return {"All markers": ""} | {name: name for name in self._session.markers.marker_names}

    def scene_maker(self, selections: list[Selection]) -> Callable[[Colours], list[Scene]]:
        over = self.mode.currentText() == OVER
        self.centred.setVisible(over)
        marker = self.marker.currentData()
        return partial(trajectory_scenes, selections, marker, over=over, centred=self.centred.isChecked())

    def animate(self) -> None:
        """The body at the playhead, among its paths."""
        if not (self.grid.panes and self.selections) or self.selections[0].instance is None:
            return
        rec = self.selections[0].rec
        span = self.selections[0].spans[0]
        sample = self._workspace.playback.sample
        pose = []
        if rec.path == self._session.document.path and span.start <= sample <= span.stop:
            pose = _pose(rec, sample, self.marker.currentData())
        pane = self.grid.panes[0]
        pane.view.set_shapes([*pane.scene.shapes, *pose])


def _pose(rec: Recording, sample: int, marker: str) -> list[Shape]:
    """One marker or, if `marker` is "", the whole body."""
    points = rec.positions[sample]
    if marker:
        return [Dots(points[[rec.marker_column(marker)]], theme.colours.text, 6)]
    bones = points[rec.skeleton.edges(rec.marker_names)]
    return [Lines(bones, theme.colours.quiet, 2.5), Dots(points, theme.colours.text, 6)]
