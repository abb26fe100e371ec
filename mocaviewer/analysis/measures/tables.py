"""Measured recordings as tables: a row for each instance, or for each group of them."""

import re
from collections.abc import Iterator, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.measures.budget import covered_samples
from mocaviewer.analysis.measures.instances import MeasuredInstance, MeasuredRecording, SignalMeasures
from mocaviewer.analysis.measures.movement import PERCENT, Movement
from mocaviewer.analysis.table import Column, Table
from mocaviewer.model import Floats

GROUPINGS = {
    "folder": Column("folder", "Folder"),
    "recording": Column("recording", "Recording"),
    "label": Column("label", "Label"),
    "subject": Column("subject", "Subject"),
    "side": Column("side", "Side"),
}
"""A side is the subject of a stride or of a gait event, so those two group alike."""

# In a unit, "{}" stands for the signal's own.
_MOVEMENT = (
    Column("minimum", "Minimum", "{}"),
    Column("peak", "Peak", "{}"),
    Column("peak_time_s", "Peak at (s)", "s"),
    Column("peak_time_percent", "Peak at (%)", "%"),
    Column("range", "Range", "{}"),
    Column("mean", "Mean", "{}"),
    Column("path_length", "Path length", "{}"),
    Column("peak_speed", "Peak speed", "{}/s"),
    Column("sparc", "SPARC"),
    Column("ldlj", "LDLJ"),
    Column("missing_percent", "Missing (%)", "%"),
)
_STRIDE = (
    Column("stride_time_s", "Time (s)", "s"),
    Column("stride_length_mm", "Length (mm)", "mm"),
    Column("speed_mm_per_s", "Speed (mm/s)", "mm/s"),
    Column("cadence_steps_per_min", "Cadence (steps/min)", "steps/min"),
    Column("stance_percent", "Stance (%)", "%"),
    Column("step_time_s", "Step time (s)", "s"),
    Column("double_support_percent", "Double support (%)", "%"),
    Column("belt_speed_mm_per_s", "Belt (mm/s)", "mm/s"),
)
_DURATION = Column("duration_s", "Duration (s)", "s")
_SPAN = (
    Column("start", "Start", is_position=True),
    Column("stop", "Stop", is_position=True),
    Column("start_s", "At (s)", "s"),
)
_SIGNAL = Column("signal", "Signal")
_MEASURE = Column("measure", "Measure")
_UNIT = Column("unit", "Unit")
_COUNT = Column("n", "n")
_MEAN_AND_SD = (Column("mean", "Mean"), Column("sd", "SD"))

Group = tuple[str, ...]


class MeanCurve(NamedTuple):
    """The (101,) mean and sample standard deviation of one signal over `n` instances of one group.

    `foot_off` is the mean percentage at which stance ends; NaN unless they are strides.
    """

    group: Group
    asked: tuple[int, int]
    signal: str
    unit: str
    n: int
    mean: Floats
    sd: Floats
    foot_off: float


def instances_table(instances: Sequence[MeasuredInstance]) -> Table:
    """A row for each instance and signal. An instance without signals has one too."""
    rows = []
    for each in instances:
        about = (*_place(each), each.label, each.subject, *_span(each), each.seconds)
        for signal in each.signals:
            rows.append((*about, signal.name, signal.unit, *signal.movement))
        if not each.signals:
            rows.append((*about, "", "", *Movement(missing_percent=nan)))
    units = {signal.unit for each in instances for signal in each.signals}
    shared_unit = ""
    if len(units) == 1:
        shared_unit = units.pop()
    movement = [column._replace(unit=_unit(column, shared_unit)) for column in _MOVEMENT]
    described = (GROUPINGS["label"], GROUPINGS["subject"], *_SPAN, _DURATION, _SIGNAL, _UNIT)
    return Table((*_place_columns("instance"), *described, *movement), rows)


def strides_table(instances: Sequence[MeasuredInstance]) -> Table:
    rows = [(*_place(each), each.subject, *_span(each), *each.stride) for each in instances if each.stride]
    return Table((*_place_columns("stride"), GROUPINGS["side"], *_SPAN, *_STRIDE), rows)


def summary_table(instances: Sequence[MeasuredInstance], by: Sequence[str]) -> Table:
    """The mean and standard deviation of every measure in each group, over the `n` values that are known."""
    rows = []
    for group, members in _grouped(instances, by).items():
        for signal, column, values in _measures(members):
            known = values[np.isfinite(values)]
            if len(known):
                mean, sd = _mean_and_sd(known)
                rows.append((*group, signal, column.name, column.unit, len(known), float(mean), float(sd)))
    return Table((*_group_columns(by), _SIGNAL, _MEASURE, _UNIT, _COUNT, *_MEAN_AND_SD), rows)


def summary_in_words(summary: Table) -> Table:
    """A `summary_table` for a screen: each measure in words with its unit, and its figures next to it."""
    headings = {column.name: column.heading for column in (_DURATION, *_STRIDE, *_MOVEMENT)}
    headings |= {"stride_time_s": "Stride time", "stride_length_mm": "Stride length"}
    rows = []
    for *group, signal, measure, unit, count, mean, sd in summary.rows:
        words = headings[measure].removesuffix(f" ({unit})")
        if unit:
            words += f" ({unit})"
        rows.append((*group, words, mean, sd, count, signal))
    groups = [column for column in summary.columns if column.name in GROUPINGS]
    return Table((*groups, _MEASURE, *_MEAN_AND_SD, _COUNT, _SIGNAL), rows)


def mean_curves(instances: Sequence[MeasuredInstance], by: Sequence[str]) -> list[MeanCurve]:
    """An instance with a gap is left out whole, so that a mean never jumps where one drops out."""
    curves = []
    for group, members in _grouped(instances, by).items():
        stances = [each.stride.stance_percent for each in members if each.stride]
        stances = [stance for stance in stances if np.isfinite(stance)]
        foot_off = nan
        if stances:
            foot_off = float(np.mean(stances))
        for name, signals in _by_signal(members):
            whole = [signal.curve for signal in signals if signal.curve is not None]
            if whole:
                mean, sd = _mean_and_sd(np.array(whole))
                first = signals[0]
                curves.append(MeanCurve(group, first.asked, name, first.unit, len(whole), mean, sd, foot_off))
    return curves


def curves_table(instances: Sequence[MeasuredInstance], by: Sequence[str]) -> Table:
    rows = [
        (*curve.group, curve.signal, curve.unit, percent, curve.n, mean, sd)
        for curve in mean_curves(instances, by)
        for percent, mean, sd in zip(PERCENT.tolist(), curve.mean.tolist(), curve.sd.tolist(), strict=True)
    ]
    percent = Column("percent", "Time (%)", "%")
    return Table((*_group_columns(by), _SIGNAL, _UNIT, percent, _COUNT, *_MEAN_AND_SD), rows)


def budget_table(recordings: Sequence[MeasuredRecording], by: Sequence[str]) -> Table:
    """A label that never occurs in a recording or a folder has a row there too, with a count of 0."""
    where = [key for key in by if key in ("folder", "recording")]
    what = [key for key in by if key not in where]
    behaviours = list(_grouped([each for rec in recordings for each in rec.instances], what))
    places: dict[Group, list[MeasuredRecording]] = {}
    for rec in recordings:
        names = {"folder": rec.folder, "recording": rec.name}
        places.setdefault(tuple(names[key] for key in where), []).append(rec)

    rows = []
    for place, members in places.items():
        observed = sum(rec.observed_seconds for rec in members)
        coded = _grouped([each for rec in members for each in rec.instances], what)
        for behaviour in behaviours:
            rows.append((*place, *behaviour, *_budget(coded.get(behaviour, []), observed)))
    columns = (
        Column("count", "Count"),
        Column("total_s", "Total (s)", "s"),
        Column("mean_s", "Mean (s)", "s"),
        Column("sd_s", "SD (s)", "s"),
        Column("share_percent", "Share (%)", "%"),
        Column("per_minute", "Per minute", "1/min"),
        Column("observed_s", "Observed (s)", "s"),
    )
    return Table((*_group_columns([*where, *what]), *columns), rows)


def _budget(bouts: Sequence[MeasuredInstance], observed: float) -> tuple[float, ...]:
    spans: dict[MeasuredRecording, list[tuple[int, int]]] = {}
    for bout in bouts:
        spans.setdefault(bout.recording, []).append((bout.start, bout.stop))
    total = float(sum(covered_samples(each) / rec.rate for rec, each in spans.items()))
    mean = sd = nan
    if bouts:
        mean, sd = map(float, _mean_and_sd(np.array([bout.seconds for bout in bouts])))
    share = per_minute = nan
    if observed:
        share = 100 * total / observed
        per_minute = 60 * len(bouts) / observed
    return len(bouts), total, mean, sd, share, per_minute, observed


def _place(instance: MeasuredInstance) -> tuple[str, str, int]:
    return instance.recording.folder, instance.recording.name, instance.number


def _span(instance: MeasuredInstance) -> tuple[int, int, float]:
    """The seconds are on the lab's clock, as under the plots."""
    rec = instance.recording
    return instance.start, instance.stop, (rec.first_frame + instance.start) / rec.rate


def _place_columns(noun: str) -> tuple[Column, ...]:
    return GROUPINGS["folder"], GROUPINGS["recording"], Column(noun, noun.title(), is_position=True)


def _group_columns(by: Sequence[str]) -> list[Column]:
    return [GROUPINGS[key] for key in by]


def _grouped(instances: Sequence[MeasuredInstance], by: Sequence[str]) -> dict[Group, list[MeasuredInstance]]:
    groups: dict[Group, list[MeasuredInstance]] = {}
    for each in instances:
        names = {
            "folder": each.recording.folder,
            "recording": each.recording.name,
            "label": each.label,
            "subject": each.subject,
            "side": each.subject,
        }
        groups.setdefault(tuple(names[key] for key in by), []).append(each)
    return {group: groups[group] for group in sorted(groups, key=lambda group: [*map(str.casefold, group)])}


def _by_signal(instances: Sequence[MeasuredInstance]) -> Iterator[tuple[str, list[SignalMeasures]]]:
    """Each signal that was asked for, with its names. Files that give it in different units stay apart."""
    found: dict[tuple[tuple[int, int], str], list[SignalMeasures]] = {}
    for each in instances:
        for signal in each.signals:
            found.setdefault((signal.asked, signal.unit), []).append(signal)
    for key in sorted(found):
        names = sorted({signal.name for signal in found[key]})
        if len(names) > 1:
            # Each person's trials may put their own "subject:" before the names.
            names = sorted({re.sub(r"[^(,:]*:", "", name) for name in names})
        yield " / ".join(names), found[key]


def _measures(instances: Sequence[MeasuredInstance]) -> Iterator[tuple[str, Column, Floats]]:
    """The signal's name, the measure and its values."""
    strides = [each.stride for each in instances if each.stride]
    if len(strides) < len(instances):
        yield "", _DURATION, np.array([each.seconds for each in instances])
    for column, values in zip(_STRIDE, np.array(strides).T, strict=False):
        yield "", column, values
    for name, signals in _by_signal(instances):
        movements = np.array([signal.movement for signal in signals])
        for column, values in zip(_MOVEMENT, movements.T, strict=True):
            yield name, column._replace(unit=_unit(column, signals[0].unit)), values


def _unit(column: Column, signal_unit: str) -> str:
    if "{}" in column.unit and not signal_unit:
        return ""
    return column.unit.format(signal_unit)


def _mean_and_sd(values: Floats) -> tuple[Floats, Floats]:
    """Along axis 0. One value has no standard deviation."""
    mean = values.mean(axis=0)
    if len(values) < 2:
        return mean, mean * nan
    return mean, values.std(axis=0, ddof=1)
