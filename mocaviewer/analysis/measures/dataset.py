"""Measure a recording or a folder: the one route of the window, the command and scripts."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import isclose
from pathlib import Path

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.analysis.folders import Read, file_reader, without_subject
from mocaviewer.analysis.measures import tables
from mocaviewer.analysis.measures.instances import MeasuredInstance, MeasuredRecording, measure_recording
from mocaviewer.analysis.table import Table, Tabular
from mocaviewer.errors import Cancelled, FileError, InputError, MocaviewerError, naming
from mocaviewer.io import team
from mocaviewer.io.dataset import Entry, find_recordings
from mocaviewer.io.loading import load
from mocaviewer.io.store.revisions import annotator_of, data_of
from mocaviewer.io.units import unit_of
from mocaviewer.model import INDEX_TIER, Recording
from mocaviewer.model.gait import STRIDES
from mocaviewer.model.tiers import size_of
from mocaviewer.progress import Progress, no_progress, share_of
from mocaviewer.proposals import lead_marker
from mocaviewer.wording import counted, first_few

_MOST_NAMED = 5


class Measures(Tabular):
    """The measures of one tier. `table(name)` and `to_dataframe(name)` give these.

    - "instances": a row for each instance and signal.
    - "strides": a row for each stride.
    - "summary": the mean and standard deviation of each measure in each group.
    - "curves": each signal's mean and standard deviation over normalised time, in each group.
    - "budget": the count, durations and share of time of each group.

    Attributes
    ----------
    tier
        The name of the tier.
    by
        What sets the groups apart.
    errors
        The files that could not be read, and the signals that a recording lacks.
    """

    def __init__(
        self,
        tier: str,
        recordings: Sequence[MeasuredRecording],
        by: Sequence[str] = (),
        errors: Sequence[FileError] = (),
        skipped: Sequence[str] = (),
    ) -> None:
        self.tier = tier
        self.errors = [*errors, *(error for rec in recordings for error in rec.errors)]
        self._recordings = recordings
        self._skipped = skipped
        self._instances = [each for rec in recordings for each in rec.instances]
        self.by = tuple(by) or self._default_groups()

    def __repr__(self) -> str:
        return f"<Measures: {self.notes[0]}>"

    @property
    def notes(self) -> list[str]:
        """Sentences on what was measured, and on what was not."""
        measured = counted(len(self._instances), "instance")
        if self._are_strides:
            measured = counted(len(self._instances), "stride")
        notes = [f'{measured} of the tier "{self.tier}" in {counted(len(self._recordings), "recording")}.']
        counts = {
            "Left out": sum(rec.left_out for rec in self._recordings),
            "Never ended, so measured as far as they were coded": sum(r.ongoing for r in self._recordings),
            "With a gap in a signal, which is then not measured": sum(map(_has_gap, self._instances)),
        }
        notes += [f"{what}: {count:,}." for what, count in counts.items() if count]
        if self._skipped:
            notes.append(f"Without that tier: {first_few(self._skipped, _MOST_NAMED)}.")
        return notes

    def path_of(self, folder: str, recording: str) -> Path:
        """The file that a row's "folder" and "recording" stand for."""
        return next(rec.path for rec in self._recordings if (rec.folder, rec.name) == (folder, recording))

    @property
    def _are_strides(self) -> bool:
        return bool(self._instances) and all(each.stride for each in self._instances)

    def _default_groups(self) -> tuple[str, ...]:
        if self._are_strides:
            return ("side",)
        if any(each.subject for each in self._instances):
            return ("label", "subject")
        return ("label",)

    def _table_makers(self) -> Mapping[str, Callable[[], Table]]:
        makers = {
            "instances": partial(tables.instances_table, self._instances),
            "strides": partial(tables.strides_table, self._instances),
            "summary": partial(tables.summary_table, self._instances, self.by),
            "curves": partial(tables.curves_table, self._instances, self.by),
            "budget": partial(tables.budget_table, self._recordings, self.by),
        }
        if any(each.signals for each in self._instances):
            first = "instances"
        elif self._are_strides:
            first = "strides"
        else:
            first = "budget"
        return {first: makers[first]} | makers


def mean_curves(measures: Measures) -> list[tables.MeanCurve]:
    """What the table "curves" holds, as arrays to draw."""
    return tables.mean_curves(measures._instances, measures.by)


def measure(
    source: Recording | Path | str,
    signal: str | Sequence[str] = (),
    *,
    tier: str = "",
    by: str | Sequence[str] = (),
    mirror: bool = True,
    rate: float | None = None,
    units: str | None = None,
    up: str | None = None,
    annotator: str = "",
    progress: Progress = no_progress,
) -> Measures:
    """Measure the instances, strides or coded behaviour of a recording or a folder.

    Parameters
    ----------
    source
        A recording, its file, or a folder of them. Its saved clean-up applies.
    signal
        The name of a signal to measure in each instance, or several. By default the lead marker for
        the index, and none for other tiers.
    tier
        Any tier's name, or "strides". By default the index if it has instances, else the strides, else the
        first tier that holds anything; in a folder, the first recording that has one decides.
    by
        What sets groups apart: "label", "side", "subject", "recording", "folder", or several of these.
        By default the side for strides, and otherwise the label and any subject.
    mirror
        Measure each stride on its own side: given "LKneeAngles.x", right strides use "RKneeAngles.x".
    rate, units, up
        As in `load`, where the files lack or misstate them. A loaded recording must agree with them.
    annotator
        Measure this person's work instead of the shared annotation.
    progress
        Called with the fraction that is done.

    Returns
    -------
    Measures
        Files of a folder that cannot be used are listed in its `errors`.

    Raises
    ------
    MocaviewerError
        If no recording has the tier, or none has one of the signals.
    """
    signals = _several(signal)
    by = _several(by)
    if isinstance(source, Recording):
        _check_reading(source, rate, units, up)
        rec = _as_annotated_by(source, annotator)
        entry = Entry(rec.path or Path(rec.name))
        return measure_entries([entry], lambda path: rec, signals, tier, by, mirror, progress)
    entries = find_recordings(source, lone_videos=True)
    read = file_reader(entries, rate=rate, units=units, up=up, annotator=annotator)
    return measure_entries(entries, read, signals, tier, by, mirror, progress)


def _check_reading(rec: Recording, rate: float | None, units: str | None, up: str | None) -> None:
    """A loaded recording cannot be read in another way, and ignoring that would give wrong numbers."""
    agrees = rate is None or isclose(rate, rec.rate)
    is_same_space = units in (None, rec.setup.units) and up in (None, rec.setup.up)
    if agrees and not is_same_space and rec.path:
        as_asked = load(rec.path, rate=rec.rate, units=units or rec.setup.units, up=up or rec.setup.up)
        agrees = as_asked.has_markers_of(data_of(rec))
    elif agrees and not is_same_space:
        agrees = unit_of(units or "mm") == "mm" and (up or "z").lower() == "z"
    if not agrees:
        raise InputError(f"{rec.name} was read with another rate, unit or up axis; give them to `load`")


def _as_annotated_by(rec: Recording, annotator: str) -> Recording:
    """Work that was loaded as that person's stays as it is, with its unsaved edits."""
    if not annotator or annotator.casefold() == annotator_of(rec).casefold():
        return rec
    name = team.known_annotator(annotator, filter(None, [rec.path]))
    if name == annotator_of(rec):
        return rec
    return rec.with_annotation(team.annotation_of(rec, name or team.SHARED))


def measure_entries(
    entries: Sequence[Entry],
    read: Read,
    signals: Sequence[str],
    tier: str,
    by: Sequence[str],
    mirror: bool,
    progress: Progress,
) -> Measures:
    """`measure`, for recordings that `read` gives one at a time."""
    by = _checked_groups(by)
    measured: list[MeasuredRecording] = []
    errors: list[FileError] = []
    skipped: list[str] = []
    offered: list[str] = []
    for done, entry in enumerate(entries):
        progress(done / len(entries))
        try:
            rec = cleaned(read(entry.path))
            names = measurable_tiers(rec)
            offered += names
            if names and not tier:
                tier = names[0]
            found = rec.tier(tier)
            # An empty tier of behaviour was watched and counts. Every recording has an empty index.
            if found is None or (tier == INDEX_TIER and tier not in names):
                skipped.append(entry.name)
                continue
            if tier == INDEX_TIER and rec.marker_names and not signals:
                signals = [_shared_name(rec, lead_marker(rec))]
            part = share_of(progress, done, len(entries))
            measured.append(measure_recording(rec, entry.group, found, signals, mirror, part))
        except Cancelled:
            raise
        except (MocaviewerError, OSError) as error:
            errors.append(naming(error, entry.path))
    progress(1.0)
    if not measured:
        raise _nothing_measured(tier, offered, errors)
    _tell_apart(measured)
    if not any(each.signals for rec in measured for each in rec.instances) and measured[0].errors:
        raise measured[0].errors[0]
    return Measures(tier, measured, by, errors, skipped)


def measurable_tiers(rec: Recording) -> list[str]:
    """The names of the tiers that hold anything, the one to measure by default first."""
    tiers = [rec.index, rec.tier(STRIDES), *rec.tiers]
    return list(dict.fromkeys(tier.name for tier in tiers if tier is not None and size_of(tier)))


def _several(names: str | Sequence[str]) -> list[str]:
    if isinstance(names, str):
        names = [names]
    return list(dict.fromkeys(name for name in names if name))


def _checked_groups(by: Sequence[str]) -> list[str]:
    for key in by:
        if key not in tables.GROUPINGS:
            raise InputError(f'instances cannot be grouped by "{key}"; use {", ".join(tables.GROUPINGS)}')
    if "recording" in by and "folder" not in by:
        # Each person's folder may hold a recording of the same name.
        return ["folder", *by]
    return list(by)


def _shared_name(rec: Recording, marker: str) -> str:
    """The name by which other people's trials have the marker too, unless it would then be ambiguous."""
    plain = without_subject(marker)
    if sum(without_subject(name) == plain for name in rec.marker_names) > 1:
        return marker
    return plain


def _tell_apart(recordings: Sequence[MeasuredRecording]) -> None:
    """Files that differ only in their suffix keep it in their names."""
    counts = Counter((rec.folder, rec.name) for rec in recordings)
    for rec in recordings:
        if counts[rec.folder, rec.name] > 1:
            rec.name += rec.path.suffix


def _has_gap(instance: MeasuredInstance) -> bool:
    return any(signal.movement.missing_percent > 0 for signal in instance.signals)


def _nothing_measured(tier: str, offered: list[str], errors: list[FileError]) -> MocaviewerError:
    if offered:
        return InputError(f'nothing is in a tier named "{tier}"; try {", ".join(dict.fromkeys(offered))}')
    if errors:
        return errors[0]
    return InputError("there is nothing to measure yet: place two cuts, code an interval or set foot strikes")
