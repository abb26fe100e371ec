"""Mean curves over normalised time, and the time budget."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from mocaviewer.analysis.measures.dataset import Measures, mean_curves
from mocaviewer.analysis.measures.movement import PERCENT
from mocaviewer.analysis.measures.tables import MeanCurve
from mocaviewer.charts.chart import (
    LARGEST_SIDE,
    PAGE_WIDTH,
    Chart,
    Target,
    shortened,
    size_for_rows,
)
from mocaviewer.colours import SERIES, Colours
from mocaviewer.errors import InputError
from mocaviewer.model.gait import SIDES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_PLOT_HEIGHT = 55.0
_MOST_COLUMNS = 3
_DASHES = ("-", "--", ":")
_MOST_GROUPS = len(SERIES) * len(_DASHES)
_MOST_BARS = 200


def curves_chart(measures: Measures, label_colours: Mapping[str, str] | None = None) -> Chart:
    """A plot for each signal, with each group's mean in a band of one standard deviation.

    Groups that are labels take their `label_colours`, if those tell them all apart.
    """
    curves = mean_curves(measures)
    if not curves:
        raise InputError("a curve needs a signal, and an instance in which it has no gap")
    groups = list(dict.fromkeys(curve.group for curve in curves))
    if len(groups) > _MOST_GROUPS:
        raise InputError(f"{len(groups):,} groups are too many for one figure, which holds {_MOST_GROUPS}")
    plots: dict[tuple[tuple[int, int], str], list[MeanCurve]] = {}
    for curve in curves:
        plots.setdefault((curve.asked, curve.unit), []).append(curve)
    width = PAGE_WIDTH
    if len(plots) == 1 and len(groups) <= 4:
        width = 85.0
    height = 10 + _PLOT_HEIGHT * ceil(len(plots) / _MOST_COLUMNS) + 4 * (len(groups) // 3)
    chosen = {}
    if label_colours and measures.by == ("label",):
        chosen = {group: label_colours[group[0]] for group in groups if group[0] in label_colours}
    if len(set(chosen.values())) < len(groups):
        chosen = {}
    draw = partial(_draw_curves, [plots[key] for key in sorted(plots)], groups, chosen)
    return Chart("curves", draw, (width, min(height, LARGEST_SIDE)))


def budget_chart(measures: Measures) -> Chart:
    """A bar for each group's share of the observed time; for events, which take none, their count."""
    table = measures.table("budget")
    rows = [dict(zip(table.names, row, strict=True)) for row in table.rows]
    if not 0 < len(rows) <= _MOST_BARS:
        raise InputError(f"a time budget's figure has from 1 to {_MOST_BARS} bars, not {len(rows):,}")
    names = _group_names([[row[key] for key in measures.by] for row in rows])
    remarks = [f"{row['count']:,} times, {row['total_s']:,.1f} s in all" for row in rows]
    column, quantity = "share_percent", "share of the observed time (%)"
    if not any(row["total_s"] for row in rows):
        column, quantity = "count", "count"
    draw = partial(_draw_bars, names, [row[column] for row in rows], remarks, quantity)
    return Chart("budget", draw, (PAGE_WIDTH / 2, size_for_rows(len(rows))[1]), rows=len(rows))


CHARTS = {"curves": curves_chart, "budget": budget_chart}


def _group_names(groups: Sequence[Sequence[str]]) -> list[str]:
    """What all groups have in common, such as their folder, is not repeated in each."""
    parts = [[shortened(name) for name in names] for names in zip(*groups, strict=True)]
    telling = [names for names in parts if len(set(names)) > 1] or parts
    return [", ".join(filter(None, names)) or "all" for names in zip(*telling, strict=True)]


def _draw_curves(
    plots: list[list[MeanCurve]],
    groups: list[tuple[str, ...]],
    chosen: dict[tuple[str, ...], str],
    figure: "Figure",
    colours: Colours,
) -> list[Target]:
    # A panel that is higher than wide stacks its plots.
    columns = min(len(plots), _MOST_COLUMNS, max(1, round(figure.get_figwidth() / 2.4)))
    if figure.get_figheight() > figure.get_figwidth():
        columns = ceil(len(plots) / 4)
    rows = ceil(len(plots) / columns)
    styles = _styles(groups, colours) | {group: (colour, "-") for group, colour in chosen.items()}
    lines = {}
    counts: dict[tuple[str, ...], set[int]] = {group: set() for group in groups}
    for number, curves in enumerate(plots):
        axes = figure.add_subplot(rows, columns, number + 1)
        for curve in curves:
            lines[curve.group] = _draw_curve(axes, curve, *styles[curve.group])
            counts[curve.group].add(curve.n)
        names = dict.fromkeys(name for curve in curves for name in curve.signal.split(" / "))
        axes.set_title("\n".join(shortened(name) for name in list(names)[:2]))
        axes.set(xlim=(0, 100), ylabel=curves[0].unit)
        if number + columns >= len(plots):
            axes.set_xlabel(_time_label(curves))
    entries = [
        f"{name} (n = {_span(counts[group])})"
        for name, group in zip(_group_names(groups), groups, strict=True)
    ]
    entry_inches = 0.062 * max(map(len, entries)) + 0.5
    across = max(1, min(len(entries), int(figure.get_figwidth() / entry_inches)))
    handles = [lines[group] for group in groups]
    figure.legend(handles, entries, loc="outside lower center", ncols=across, handlelength=1.5)
    return []


def _time_label(curves: list[MeanCurve]) -> str:
    if any(np.isfinite(curve.foot_off) for curve in curves):
        return "gait cycle (%)"
    return "normalised time (%)"


def _styles(groups: list[tuple[str, ...]], colours: Colours) -> dict[tuple[str, ...], tuple[str, str]]:
    """The colour and the dashes of each group. Left and right have the colours that they have elsewhere."""
    styles = {}
    for number, group in enumerate(groups):
        colour = SERIES[number % len(SERIES)]
        if len(group) == 1 and all(each[0] in SIDES for each in groups):
            colour = colours.of_side(group[0]) or colour
        styles[group] = colour, _DASHES[number // len(SERIES)]
    return styles


def _draw_curve(axes: "Axes", curve: MeanCurve, colour: str, dashes: str) -> "Line2D":
    axes.fill_between(PERCENT, curve.mean - curve.sd, curve.mean + curve.sd, color=colour, alpha=0.2, lw=0)
    if np.isfinite(curve.foot_off):
        axes.axvline(curve.foot_off, color=colour, linewidth=0.6, linestyle="--")
    return axes.plot(PERCENT, curve.mean, color=colour, linestyle=dashes, linewidth=1.3)[0]


def _span(counts: set[int]) -> str:
    """Gaps may leave the signals of one group with different numbers of instances."""
    if len(counts) == 1:
        return f"{min(counts):,}"
    return f"{min(counts):,}–{max(counts):,}"


def _draw_bars(
    names: list[str],
    sizes: list[float],
    remarks: list[str],
    quantity: str,
    figure: "Figure",
    colours: Colours,
) -> list[Target]:
    axes = figure.subplots()
    rows = range(len(names))
    # The rest is room for the numbers.
    limit = 1.2 * max(np.nan_to_num(sizes)) or 1.0
    bars = axes.barh(rows, sizes, height=0.66, color=colours.accent)
    axes.bar_label(bars, [f"{round(size, 1):,g}" for size in sizes], padding=2, color=colours.quiet)
    axes.set(xlim=(0, limit), ylim=(len(names) - 0.5, -0.5), xlabel=quantity)
    axes.set_yticks(rows, names)
    axes.tick_params(axis="y", length=0)
    return [Target(axes, limit / 2, row, f"{names[row]}: {remarks[row]}", box=(limit, 1)) for row in rows]
