"""Signals over time with the instances under them: the exported plots, and the foot of the exported view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mocaviewer.charts.chart import LARGEST_SIDE, PAGE_WIDTH, Chart, Size, Target, shortened
from mocaviewer.colours import SERIES, Colours
from mocaviewer.model import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BAND_INCHES, _LANE_MM = 0.2, 6.0
_LETTER_INCHES = 0.068
_MOST_IN_LEGEND = 24


class Curve(NamedTuple):
    """(n,) `values` at `seconds`. `axis`, 0 to 2, or `side` picks the colour; `filled` marks filled gaps."""

    name: str
    unit: str
    seconds: Floats
    values: Floats
    axis: int | None = None
    filled: NDArray[np.bool_] | None = None
    side: str = ""


class Span(NamedTuple):
    """An instance or an interval, in seconds."""

    number: int
    start: float
    stop: float
    label: str


class Lane(NamedTuple):
    """A tier under the plots. An event is a span that stops as it starts. `rows` has one for each span."""

    name: str
    spans: Sequence[Span]
    rows: Sequence[int]
    side: str = ""

    @property
    def depth(self) -> int:
        return max(self.rows, default=0) + 1


@dataclass(frozen=True)
class Timeline:
    """What is drawn from `start` to `stop` seconds. The curves of a row share a plot.

    `label_colours` are those that the window has given labels. Other labels get the next free ones.
    """

    title: str
    rows: Sequence[Sequence[Curve]]
    spans: Sequence[Span]
    cuts: Sequence[float]
    start: float
    stop: float
    lanes: Sequence[Lane] = ()
    label_colours: Mapping[str, str] = field(default_factory=dict)


def timeline_chart(timeline: Timeline, *, legend: bool = True) -> Chart:
    """A plot for each row, above the band of instances. `legend` names the colours of their labels."""
    width, height = timeline_size(len(timeline.rows))
    height = min(height + _LANE_MM * sum(lane.depth for lane in timeline.lanes), LARGEST_SIDE)
    return Chart("plots", partial(_draw, timeline, legend), (width, height))


def timeline_size(rows: int) -> Size:
    """The millimetres that suit this many plots."""
    return PAGE_WIDTH, min(80 + 16 * max(0, rows - 3), LARGEST_SIDE)


def _draw(timeline: Timeline, legend: bool, figure: "Figure", colours: Colours) -> list[Target]:
    count = len(timeline.rows)
    lanes = list(timeline.lanes)
    if timeline.spans or not (count or lanes):
        lanes.insert(0, Lane("", timeline.spans, [0] * len(timeline.spans)))
    bands = [_BAND_INCHES * lane.depth for lane in lanes]
    heights = [max(figure.get_figheight() - 0.7 - sum(bands), 0.3) / max(count, 1)] * count + bands
    column = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    column[0].set_title(timeline.title, loc="left")
    column[-1].set(xlim=(timeline.start, timeline.stop), xlabel="time (s)")
    for axes in column[:-1]:
        # Ticks that are merely not shown are still laid out, which is most of matplotlib's time.
        axes.xaxis.set_visible(False)
        axes.spines["bottom"].set_color(colours.line)
    cuts = [cut for cut in timeline.cuts if timeline.start <= cut <= timeline.stop]
    for axes in column:
        whole_height = axes.get_xaxis_transform()
        axes.vlines(cuts, 0, 1, transform=whole_height, color=colours.quiet, linewidth=0.4, alpha=0.6)
    for axes, curves in zip(column[:count], timeline.rows, strict=True):
        _draw_row(axes, curves, timeline, colours)
    known = dict(timeline.label_colours)
    hues = {}
    for label in dict.fromkeys(span.label for lane in lanes for span in lane.spans if span.label):
        hues[label] = known.setdefault(label, SERIES[len(known) % len(SERIES)])
    for axes, lane in zip(column[count:], lanes, strict=True):
        _draw_band(axes, lane, timeline, hues, colours, 0.85 * figure.get_figwidth())
    figure.align_ylabels(column[:count])
    if legend and hues:
        _add_legend(figure, hues)
    return []


def _curve_colours(curves: Sequence[Curve], colours: Colours) -> list[str]:
    """A curve has its side's colour, or else its axis', unless a row's could then not be told apart."""
    by_side = colours.by_side([curve.side for curve in curves])
    if by_side:
        return by_side
    if len(curves) > 1:
        return [SERIES[number % len(SERIES)] for number in range(len(curves))]
    if curves[0].axis is None:
        return [colours.speed]
    return [colours.axes[curves[0].axis]]


def _draw_row(axes: "Axes", curves: Sequence[Curve], timeline: Timeline, colours: Colours) -> None:
    lines = []
    for curve, colour in zip(curves, _curve_colours(curves, colours), strict=True):
        first, last = np.searchsorted(curve.seconds, [timeline.start, timeline.stop])
        shown = slice(first, last + 1)
        lines += axes.plot(curve.seconds[shown], curve.values[shown], color=colour, linewidth=0.9)
        if curve.filled is not None and curve.filled.any():
            # A filled stretch reaches the measured sample on either side.
            joined = np.convolve(curve.filled, [1, 1, 1])[1:-1] > 0
            filled = np.where(joined, curve.values, np.nan)
            axes.plot(curve.seconds[shown], filled[shown], color=colours.text, linewidth=1.3)
    units = ", ".join(dict.fromkeys(curve.unit for curve in curves if curve.unit))
    if len(curves) > 1:
        axes.set_ylabel(units)
        names = [shortened(curve.name) for curve in curves]
        axes.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1)
    elif units:
        axes.set_ylabel(f"{shortened(curves[0].name)} ({units})")
    else:
        axes.set_ylabel(shortened(curves[0].name))
    if len(axes.get_ylabel()) > len("x (mm)"):
        # Upright, a long name would run into the next row's.
        axes.yaxis.label.set(rotation=0, ha="right", va="center", text=axes.get_ylabel().replace(" (", "\n("))


def _draw_band(
    axes: "Axes", lane: Lane, timeline: Timeline, hues: dict[str, str], colours: Colours, inches: float
) -> None:
    axes.set(ylim=(lane.depth, 0), yticks=[])
    axes.set_ylabel(shortened(lane.name), rotation=0, ha="right", va="center")
    axes.spines["left"].set_visible(False)
    letters_per_second = inches / _LETTER_INCHES / (timeline.stop - timeline.start)
    for row in range(lane.depth):
        spans = [span for span, its_row in zip(lane.spans, lane.rows, strict=True) if its_row == row]
        spans = [span for span in spans if span.stop >= timeline.start and span.start <= timeline.stop]
        events = [span for span in spans if span.start == span.stop]
        if events:
            inks = [hues.get(event.label) or colours.of_side(lane.side) or colours.accent for event in events]
            axes.vlines([event.start for event in events], row + 0.1, row + 0.9, colors=inks, linewidth=1.6)
        stretches = []
        shades = []
        for span in spans:
            start = max(span.start, timeline.start)
            stop = min(span.stop, timeline.stop)
            if stop <= start:
                continue
            # Neighbours differ a little, so that they can be told apart.
            opacity = 0.14 + 0.12 * (span.number % 2)
            if span.label:
                opacity += 0.26
            stretches.append((start, stop - start))
            shades.append((hues.get(span.label, colours.accent), opacity))
            text = _fitting_text(span, (stop - start) * letters_per_second)
            if text:
                axes.text(
                    (start + stop) / 2, row + 0.55, text, size=7, ha="center", va="center", in_layout=False
                )
        axes.broken_barh(stretches, (row, 1), facecolors=shades, linewidth=0)


def _fitting_text(span: Span, letters: float) -> str:
    """The number and the label, else the label alone, else nothing."""
    label = " ".join(span.label.split())
    for text in (f"{span.number} {label}".strip(), label):
        if len(text) < letters:
            return text
    return ""


def _add_legend(figure: "Figure", hues: dict[str, str]) -> None:
    from matplotlib.patches import Patch

    labels = list(hues)[:_MOST_IN_LEGEND]
    patches = [Patch(color=hues[label], alpha=0.5, linewidth=0) for label in labels]
    names = [shortened(label) for label in labels]
    entry_inches = (sum(map(len, names)) / len(names) + 7) * _LETTER_INCHES
    lines = ceil(len(names) / max(1, figure.get_figwidth() // entry_inches))
    columns = ceil(len(names) / lines)
    figure.legend(
        patches, names, loc="outside lower center", ncols=columns, handlelength=1, columnspacing=1.2
    )
