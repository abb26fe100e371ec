"""The paper's Fig. 5: where a marker spends its time, and at which velocities, as translucent cubes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QSpinBox

from mocaviewer.analysis.histograms import BINS, UNITS, Cubes, count_cubes, cubes_table, instance_of
from mocaviewer.analysis.orbit import Orbit
from mocaviewer.analysis.table import Column
from mocaviewer.charts.histograms import CORNERS, cube_faces
from mocaviewer.colours import Colours
from mocaviewer.gui.core.drawing.shapes import Lines, Quads
from mocaviewer.gui.core.exporting import save_table
from mocaviewer.gui.core.theme import mixed
from mocaviewer.gui.core.widgets import button, label
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.inspection.comparing import ALONE, BESIDE, ComparingPanel, Selection
from mocaviewer.gui.features.inspection.scenes import ClickTargets, Scene
from mocaviewer.gui.features.inspection.showing import bring_up

# The twelve pairs of a cube's corners that differ along one axis only.
_EDGES = np.array([(a, b) for a in CORNERS for b in CORNERS if (b - a).sum() == np.abs(b - a).sum() == 2])


def show(workspace: Workspace) -> None:
    bring_up(workspace, "3D+t Histograms", HistogramPanel, wide=True)


def histogram_scenes(selections: list[Selection], marker: str, bins: int, colours: Colours) -> list[Scene]:
    scenes = []
    for selection, pair in zip(selections, _count(selections, marker, bins), strict=True):
        scenes += [_scene(selection, cubes, marker, colours) for cubes in pair]
    return scenes


def _count(selections: list[Selection], marker: str, bins: int) -> list[list[Cubes]]:
    groups = [
        [instance_of(selection.rec, marker, span.start, span.stop) for span in selection.spans]
        for selection in selections
    ]
    return count_cubes(groups, bins)


def _scene(selection: Selection, cubes: Cubes, marker: str, colours: Colours) -> Scene:
    extent = cubes.extent
    box = Lines(extent * _EDGES, mixed(colours.line, colours.quiet, 0.3))
    samples = np.concatenate([np.arange(span.start, span.stop + 1) for span in selection.spans])
    return Scene(
        selection.title,
        {_remark(cubes, marker): ""},
        [box, Quads(*cube_faces(cubes, colours))],
        Orbit(radius=1.8 * extent),
        [ClickTargets(selection.path, cubes.values.clip(-extent, extent), samples)],
    )


def _remark(cubes: Cubes, marker: str) -> str:
    fullest = cubes.shares.max()
    if not fullest > 0:
        return f"{marker} is missing"
    extent = f"{cubes.extent:,.0f}"
    if cubes.extent < 10:
        extent = f"{cubes.extent:.2g}"
    return f"{marker} {cubes.quantity}, ±{extent} {UNITS[cubes.quantity]}, fullest cube {fullest:.0%}"


def _write_table(selections: list[Selection], marker: str, bins: int, path: Path) -> None:
    described = []
    for rec, instance in selections:
        number: int | str = "all"
        if instance is not None:
            number = instance + 1
        described.append((rec.name, number, marker))
    about = [Column(name, name.title()) for name in ("recording", "instance", "marker")]
    cubes_table(about, zip(described, _count(selections, marker, bins), strict=True)).save(path)


class HistogramPanel(ComparingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "histograms", (ALONE, BESIDE))
        self.bins = QSpinBox(minimum=2, maximum=21, value=BINS)
        self.bins.setKeyboardTracking(False)
        self.bins.valueChanged.connect(self.refresh)
        for widget in (label("  Bins per axis"), self.bins):
            self.options.addWidget(widget)
        self.save_table = button("Save Table…", self._ask_for_table)
        self.buttons.addWidget(self.save_table)

    @property
    def _marker(self) -> str:
        return self.marker.currentData() or self._session.marker

    def marker_choices(self) -> dict[str, str]:
        names = self._session.markers.marker_names
        return {f"As plotted ({self._session.marker})": ""} | {name: name for name in names}

    def scene_maker(self, selections: list[Selection]) -> Callable[[Colours], list[Scene]]:
        return partial(histogram_scenes, selections, self._marker, self.bins.value())

    def _ask_for_table(self) -> None:
        if self.selections:
            write = partial(_write_table, self.selections, self._marker, self.bins.value())
            save_table(self._workspace, f"{self.selections[0].rec.name}_histograms", write)
