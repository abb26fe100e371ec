"""The MoCA paper's statistics: how long each action's instances last, and how far and fast they move."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.analysis.folders import Read, default_label, file_reader, without_subject
from mocaviewer.analysis.histograms import Cubes, count_cubes, instance_of
from mocaviewer.analysis.statistics_tables import TABLES
from mocaviewer.analysis.table import Table, Tabular
from mocaviewer.errors import FileError, InputError, MocaviewerError, naming
from mocaviewer.io.dataset import Entry, find_split
from mocaviewer.io.moca import in_words
from mocaviewer.model import Floats, Ints, Recording, Signal
from mocaviewer.model.setup import Vector
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals import lead_marker


class InstanceStatistics(NamedTuple):
    """One instance of one marker. A measure is NaN where the marker is hardly seen.

    Attributes
    ----------
    path, group
        The recording's file, and its folder within the dataset.
    action
        The instance's label, or the action that the file is named after.
    instance, start, stop
        Its number, and its first and last sample, all from 0.
    rate
        The recording's samples per second.
    marker
        The name of the marker that was measured.
    position_std
        The standard deviation of x, y and z, in millimetres.
    velocity_std, speed
        The standard deviation of the velocity along x, y and z, and the median speed.
    time_unit
        Those two are in millimetres per this many seconds, which is the `velocity_unit` of the
        `Statistics` that holds the instance.
    """

    path: Path
    group: str
    action: str
    instance: int
    start: int
    stop: int
    rate: float
    marker: str
    position_std: Vector
    velocity_std: Vector
    speed: float
    time_unit: float = 1.0

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return (self.stop - self.start) / self.rate

    def with_time_unit(self, seconds: float) -> Self:
        """The same instance with its velocities in millimetres per that many seconds."""
        if seconds == self.time_unit:
            return self
        scale = seconds / self.time_unit
        velocity_std = _vector(value * scale for value in self.velocity_std)
        return self._replace(velocity_std=velocity_std, speed=self.speed * scale, time_unit=seconds)


class ActionStatistics(NamedTuple):
    """A row of the paper's Table 5, with its velocities in the unit of the `Statistics` it is from.

    Attributes
    ----------
    action, instances
        Its name, and how many instances it has.
    position_std, velocity_std
        The means of its instances' own, for x, y and z.
    speed
        The median of its instances' own.
    normalised_std
        `position_std` over its largest axis (Fig. 4).
    seconds_mean, seconds_std
        The mean and the standard deviation of its instances' lengths.
    counts, shares
        By group: its instances, and their fraction of all that the group has (Table 4).
    """

    action: str
    instances: int
    position_std: Vector
    velocity_std: Vector
    speed: float
    normalised_std: Vector
    seconds_mean: float
    seconds_std: float
    counts: dict[str, int]
    shares: dict[str, float]


@dataclass(frozen=True)
class Statistics(Tabular):
    """A dataset's statistics. Its tables are "actions", "lengths", "spread", "shares" and "instances".

    Attributes
    ----------
    instances
        All that were measured.
    errors
        Of the recordings that could not be measured.
    per_second
        Whether velocities are in mm/s. Otherwise they are per sample, as in the paper.
    uncut
        The recordings that have no instances.
    """

    instances: list[InstanceStatistics]
    errors: list[FileError] = field(default_factory=list)
    per_second: bool = False
    uncut: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        time_unit = 1.0
        if self.instances and not self.per_second:
            time_unit = 1 / self.rate
        object.__setattr__(self, "instances", [each.with_time_unit(time_unit) for each in self.instances])

    @property
    def groups(self) -> list[str]:
        """The folders that have instances."""
        return list(dict.fromkeys(each.group for each in self.instances))

    @property
    def markers(self) -> list[str]:
        """The names of the markers that were measured."""
        return list(dict.fromkeys(each.marker for each in self.instances))

    @property
    def rate(self) -> float:
        """The commonest rate. "Per sample" means at this one, so that other rates can be compared."""
        return Counter(each.rate for each in self.instances).most_common(1)[0][0]

    @property
    def velocity_unit(self) -> str:
        """Either "mm/s" or "mm/sample"."""
        if self.per_second:
            return "mm/s"
        return "mm/sample"

    def _table_makers(self) -> dict[str, Callable[[], Table]]:
        return {name: partial(make, self) for name, make in TABLES.items()}

    def only(self, group: str) -> Self:
        """Only the instances of one of `groups`."""
        return replace(self, instances=[each for each in self.instances if each.group == group])

    def of_actions(self, actions: Sequence[str]) -> Self:
        """Only these actions, each given by its name or in words, in any letter case."""
        known = list(self.by_action())
        meant = {in_words(action).casefold(): action for action in known}
        meant |= {action.casefold(): action for action in known}
        meant |= {action: action for action in known}
        chosen = set()
        for action in actions:
            found = meant.get(action) or meant.get(action.casefold())
            if found is None:
                raise InputError(f'there is no action "{action}"; there are {", ".join(known)}')
            chosen.add(found)
        return replace(self, instances=[each for each in self.instances if each.action in chosen])

    def by_action(self) -> dict[str, list[InstanceStatistics]]:
        """The instances of each action, in alphabetical order."""
        found: dict[str, list[InstanceStatistics]] = {}
        for each in self.instances:
            found.setdefault(each.action, []).append(each)
        return {action: found[action] for action in sorted(found, key=str.casefold)}

    @property
    def actions(self) -> list[ActionStatistics]:
        """A summary of each action, in alphabetical order."""
        totals = Counter(each.group for each in self.instances)
        return [_summary(action, members, totals) for action, members in self.by_action().items()]


def _summary(action: str, members: list[InstanceStatistics], totals: Counter[str]) -> ActionStatistics:
    """`totals` counts the instances of all actions in each group."""
    position_std = _known_mean(np.array([each.position_std for each in members]))
    velocity_std = _known_mean(np.array([each.velocity_std for each in members]))
    speeds = [each.speed for each in members if not np.isnan(each.speed)]
    speed = np.nan
    if speeds:
        speed = float(np.median(speeds))
    seconds = [each.seconds for each in members]
    seconds_std = np.nan
    if len(seconds) > 1:
        seconds_std = float(np.std(seconds, ddof=1))
    counts = Counter(each.group for each in members)
    return ActionStatistics(
        action=action,
        instances=len(members),
        position_std=_vector(position_std),
        velocity_std=_vector(velocity_std),
        speed=speed,
        normalised_std=_vector(position_std / (position_std.max() or 1.0)),
        seconds_mean=float(np.mean(seconds)),
        seconds_std=seconds_std,
        counts={group: counts[group] for group in totals},
        shares={group: counts[group] / total for group, total in totals.items()},
    )


def statistics(
    folder: Path | str,
    *,
    split: str | Sequence[str] | None = None,
    marker: str = "",
    per_second: bool = False,
    rate: float | None = None,
    units: str | None = None,
    up: str | None = None,
    annotator: str = "",
    progress: Progress = no_progress,
) -> Statistics:
    """Measure every instance in a folder.

    An instance's action is its label, or the action its file is named after if nothing is labelled.

    Parameters
    ----------
    folder
        A dataset, or one recording.
    split
        The subfolder to measure, or several. By default all are pooled.
    marker
        By default the skeleton's lead, such as MoCA's palm.
    per_second
        Give velocities in mm/s instead of mm per sample.
    rate, units, up
        As in `load`, where the files lack or misstate them.
    annotator
        Measure this person's instances instead of the shared ones.
    progress
        Called with the fraction that is done.

    Returns
    -------
    Statistics
        Files that cannot be used are listed in its `errors`.
    """
    entries = _entries(folder, split)
    read = file_reader(entries, rate=rate, units=units, up=up, annotator=annotator)
    found = measure_dataset(entries, read, marker, progress)
    if found.errors and not found.instances:
        raise found.errors[0]
    if not found.instances:
        raise FileError(folder, "has no instances; they need at least two cuts")
    return replace(found, per_second=per_second)


def _entries(folder: Path | str, split: str | Sequence[str] | None) -> list[Entry]:
    if split is None or isinstance(split, str):
        return find_split(folder, split)
    # Two names may mean one folder, whose recordings must count once.
    return list(dict.fromkeys(entry for name in split for entry in find_split(folder, name)))


def measure_dataset(entries: Sequence[Entry], read: Read, marker: str, progress: Progress) -> Statistics:
    """`statistics`, for recordings that `read` gives one at a time. It raises no error about a file."""
    instances: list[InstanceStatistics] = []
    errors: list[FileError] = []
    uncut: list[Path] = []
    for done, entry in enumerate(entries):
        progress(done / len(entries))
        try:
            rec = cleaned(read(entry.path))
            if rec.marker_names and rec.index.instance_count:
                chosen = _marker_to_measure(rec, marker, instances)
                instances += measure_instances(rec, chosen, entry.group)
            elif rec.marker_names:
                uncut.append(entry.path)
        except (MocaviewerError, OSError) as error:
            errors.append(naming(error, entry.path))
    progress(1.0)
    return Statistics(instances, errors, uncut=uncut)


def _marker_to_measure(rec: Recording, asked: str, measured: Sequence[InstanceStatistics]) -> str:
    """One marker for all recordings that have it, or the actions could not be compared.

    Each person's trials may put their own "subject:" before its name.
    """
    wanted = asked
    if not wanted and measured:
        wanted = measured[0].marker
    if wanted in rec.marker_names:
        return wanted
    plain = without_subject(wanted).casefold()
    alike = [name for name in rec.marker_names if without_subject(name).casefold() == plain]
    if len(alike) == 1 and ":" not in asked:
        return alike[0]
    return asked or lead_marker(rec)


def measure_instances(rec: Recording, marker: str, group: str = "") -> list[InstanceStatistics]:
    """Measure one marker in each instance that is not left out, with velocities per second."""
    if not rec.index.instance_count:
        raise InputError(f"{rec.name} has no instances; they need at least two cuts")
    column = rec.marker_column(marker)
    track = rec.positions[:, column].astype(np.float64)
    position_stds, velocity_stds, speeds = _measure_between(rec.cuts, track, rec.rate)
    path = rec.path or Path(rec.name)
    fallback = default_label(path, bool(rec.labels))
    return [
        InstanceStatistics(
            path=path,
            group=group,
            action=instance.label or fallback,
            instance=number,
            start=instance.start,
            stop=instance.stop,
            rate=rec.rate,
            marker=rec.marker_names[column],
            position_std=_vector(position_stds[number]),
            velocity_std=_vector(velocity_stds[number]),
            speed=float(speeds[number]),
        )
        for number, instance in rec.index.kept_instances.items()
    ]


def _measure_between(cuts: Ints, track: Floats, rate: float) -> tuple[Floats, Floats, Floats]:
    """The (instances, 3) deviations of position and of velocity, and the (instances,) median speeds.

    All instances are laid end to end and measured at once, which is much quicker than a loop over them.
    """
    lengths = np.diff(cuts) + 1
    # For each row, the instance that it belongs to; and for each instance, its first row.
    owner = np.repeat(np.arange(len(lengths)), lengths)
    firsts = np.cumsum(lengths) - lengths
    # An inner cut is in two instances, so each instance falls one more sample behind its rows.
    samples = cuts[0] + np.arange(len(owner)) - owner
    # Each instance is differentiated alone, as `np.gradient` would.
    before = np.maximum(samples - 1, cuts[owner])
    after = np.minimum(samples + 1, cuts[owner + 1])
    velocity = (track[after] - track[before]) * (rate / (after - before))[:, None]
    return (
        _deviations(track[samples], owner, firsts),
        _deviations(velocity, owner, firsts),
        _medians(np.linalg.norm(velocity, axis=1), owner, firsts),
    )


def action_histograms(
    stats: Statistics, read: Read, progress: Progress = no_progress
) -> dict[str, list[Cubes]]:
    """The histograms of position and of velocity over all instances of each action, as in Fig. 5."""
    tracks: dict[str, list[Signal]] = {action: [] for action in stats.by_action()}
    done = 0
    for path, instances in groupby(stats.instances, key=lambda each: each.path):
        progress(done / len(stats.instances))
        rec = cleaned(read(path))
        for each in instances:
            tracks[each.action].append(instance_of(rec, each.marker, each.start, each.stop))
            done += 1
    progress(1.0)
    return dict(zip(tracks, count_cubes(list(tracks.values())), strict=True))


def _deviations(values: Floats, owner: Ints, firsts: Ints) -> Floats:
    """The sample standard deviation of each instance's known values."""
    known = ~np.isnan(values)
    count = np.add.reduceat(known, firsts, dtype=np.float64)
    count[count < 2] = np.nan
    mean = np.add.reduceat(np.where(known, values, 0), firsts) / count
    squares = np.where(known, values - mean[owner], 0) ** 2
    return np.sqrt(np.add.reduceat(squares, firsts) / (count - 1))


def _medians(values: Floats, owner: Ints, firsts: Ints) -> Floats:
    """Sorting puts NaN last, so an instance without any value gives NaN."""
    ordered = values[np.lexsort((values, owner))]
    count = np.add.reduceat(~np.isnan(values), firsts, dtype=np.intp)
    lower = ordered[firsts + np.maximum(count - 1, 0) // 2]
    upper = ordered[firsts + count // 2]
    return (lower + upper) / 2


def _known_mean(values: Floats) -> Floats:
    return np.ma.masked_invalid(values).mean(axis=0).filled(np.nan)


def _vector(values: Iterable[float]) -> Vector:
    x, y, z = map(float, values)
    return x, y, z
