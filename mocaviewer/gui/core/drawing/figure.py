"""A recording as shapes: floor, force plates, bones, markers and a trail."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.gui.core.drawing.plates import Plates
from mocaviewer.gui.core.drawing.shapes import Dots, Lines, Shape, path
from mocaviewer.gui.core.theme import mixed, theme
from mocaviewer.io import anatomy
from mocaviewer.model import Floats, Recording
from mocaviewer.model.arrays import bridge_gaps, round_step

_SAMPLES_TO_FRAME = 300
_TRAIL_SECONDS = 1.0
_MOST_TRAIL_LINES = 100
# The trail fades in this many steps.
_TRAIL_PARTS = 3
# Shares of the points' extent: how near Z = 0 they must come to stand on it, and else the floor's distance.
_STANDING, _FLOOR_BELOW = 0.15, 0.08
# A body travels if all of its path takes this many times the room that the body does.
_TRAVELLING = 1.7
# Markers are drawn smaller from this many on.
_MANY_MARKERS = 12


def floor_grid(points: Floats) -> Lines:
    """Round-numbered lines under (..., 3) points: at Z = 0 if they stand on it, else just below them."""
    known = points.reshape(-1, 3)
    known = known[~np.isnan(known).any(axis=1)]
    low = high = np.zeros(3)
    if len(known):
        low, high = np.percentile(known, [1, 99], axis=0)
    size = float((high - low).max()) or 1000.0
    step = round_step(size / 8)
    height = 0.0
    if abs(low[2]) >= _STANDING * size:
        height = low[2] - _FLOOR_BELOW * size
    xs, ys = (step * np.arange(low[k] // step - 1, high[k] // step + 3) for k in (0, 1))
    lines = [[[x, ys[0], height], [x, ys[-1], height]] for x in xs]
    lines += [[[xs[0], y, height], [xs[-1], y, height]] for y in ys]
    return Lines(np.array(lines), theme.colours.line)


class StickFigure:
    """Gives the shapes of any sample of a recording.

    Attributes
    ----------
    travels
        Whether it is a walk across a room, which is framed on the body and followed.
    framed
        An orbit that has it all in view.
    """

    def __init__(self, rec: Recording) -> None:
        self._rec = rec
        self._bones = rec.skeleton.edges(rec.marker_names)
        self._plates = Plates(rec)
        self._step = max(1, rec.sample_count // _SAMPLES_TO_FRAME)
        poses = rec.positions[:: self._step].astype(np.float64)
        self._floor = floor_grid(poses)
        self._centres = _centres_on_the_floor(poses)

        self._sides = anatomy.sides(rec.marker_names)
        sides = np.array([self._sides.get(name, "") for name in rec.marker_names])
        bone_sides = _sides_of_bones(*sides[self._bones].T)
        present = sorted({"", *sides.tolist()})
        self._markers_by_side = {side: sides == side for side in present}
        self._bones_by_side = {side: bone_sides == side for side in present}

        whole = Orbit().framing(poses)
        body = Orbit().framing(poses - self._centres[:, None])
        self.travels = len(rec.marker_names) > 2 and whole.radius > _TRAVELLING * body.radius
        self.framed = whole
        if self.travels:
            # With room for the floor around the feet.
            self.framed = replace(body, radius=1.12 * body.radius)

    def shift(self, sample: int) -> Floats:
        """What to take from every point so that a travelling body stays in view."""
        if not self.travels:
            return np.zeros(3)
        steps = np.arange(len(self._centres))
        return np.array([np.interp(sample / self._step, steps, axis) for axis in self._centres.T])

    def shapes(
        self, sample: int, marker: str, *, trail: bool = True, filled: Floats | None = None
    ) -> list[Shape]:
        """`marker` stands out. `filled` marks the markers whose position is filled in; they are hollow."""
        colours = theme.colours
        shift = self.shift(sample)
        pose = self._rec.positions[sample] - shift
        bones = pose[self._bones]
        lead = self._rec.marker_column(marker)
        lead_colour = colours.of_side(self._sides.get(marker, "")) or colours.accent
        size = 9
        if len(pose) >= _MANY_MARKERS:
            size = 6

        shapes: list[Shape] = [Lines(self._floor.points - shift, colours.line), *self._plates.surfaces(shift)]
        shadow = bones.copy()
        shadow[..., 2] = self._floor.points[0, 0, 2]
        shapes.append(Lines(shadow, colours.line, size / 3))
        if trail:
            shapes += self._trail(sample, lead, lead_colour, shift)
        for side, is_on_side in self._bones_by_side.items():
            shapes.append(Lines(bones[is_on_side], colours.of_side(side) or colours.quiet, size / 2.2))
        for side, is_on_side in self._markers_by_side.items():
            shapes.append(Dots(pose[is_on_side], colours.of_side(side) or colours.text, size))
        if len(self._markers_by_side) > 1:
            # The accent alone would pass for the right side's colour.
            shapes.append(Dots(pose[lead : lead + 1], colours.text, size + 7))
        shapes.append(Dots(pose[lead : lead + 1], lead_colour, size + 3))
        if filled is not None:
            shapes.append(Dots(pose[filled.astype(bool)], colours.base, size - 3))
        return shapes + self._plates.arrows(sample, shift)

    def _trail(self, sample: int, column: int, colour: str, shift: Floats) -> list[Shape]:
        """Where a marker has just been. The oldest and palest part comes first, to lie under the others."""
        length = round(_TRAIL_SECONDS * self._rec.rate)
        step = max(1, length // _MOST_TRAIL_LINES)
        backwards = self._rec.positions[sample::-step, column]
        lines = path(backwards[: min(length, _MOST_TRAIL_LINES) + 1] - shift)
        parts: list[Shape] = []
        for age, part in enumerate(np.array_split(lines, _TRAIL_PARTS)):
            parts.append(Lines(part, mixed(colour, theme.colours.base, 0.3 * age), 1.6))
        return parts[::-1]


def _sides_of_bones(first: NDArray[np.str_], second: NDArray[np.str_]) -> NDArray[np.str_]:
    """From the sides of their ends. A bone from the midline belongs to its limb; one across, to neither."""
    sides = np.where(first == "", second, first)
    is_across = (second != "") & (second != sides)
    return np.where(is_across, "", sides)


def _centres_on_the_floor(poses: Floats) -> Floats:
    """(samples, 3): the mean of the markers that are seen, at Z = 0. Gaps in it are bridged."""
    is_seen = ~np.isnan(poses[..., :1])
    sums = np.where(is_seen, poses, 0).sum(axis=1)
    counts = np.where(is_seen.any(axis=1), is_seen.sum(axis=1), np.nan)
    return bridge_gaps(sums / counts) * (1, 1, 0)
