"""A signal made ready for proposals and checks: a row for each sample of the recording, and no gaps."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Recording, Signal
from mocaviewer.model.arrays import bridge_gaps
from mocaviewer.model.signal import COMPONENT_NAMES
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals import tuning
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.filters import envelope, smooth
from mocaviewer.signals.kinematics import magnitude, speed
from mocaviewer.signals.sampling import resample, spread_out

FEWEST_SAMPLES = 12
"""Nothing is proposed in less."""
# Typical values are taken from so many samples, spread over the recording.
_GLIMPSES = 500


@dataclass(frozen=True, eq=False)
class Motion:
    """A signal's values from sample `first` on.

    Attributes
    ----------
    path : (samples, components)
        With gaps bridged. In millimetres if the signal is, and otherwise in units of its own spread, so
        that volts and newtons are treated alike.
    missing : (samples,)
        Where the gaps were.
    rate
        The recording's.
    signal
        What is watched.
    is_envelope
        Whether `path` holds the signal's envelope instead of its values.
    """

    path: Floats
    missing: NDArray[np.bool_]
    rate: float
    first: int
    signal: SignalEntry
    is_envelope: bool = False

    def __len__(self) -> int:
        return len(self.path)

    @property
    def name(self) -> str:
        """The signal in words, such as "palm z"."""
        if self.is_envelope:
            return f"{in_words(self.signal)} envelope"
        return in_words(self.signal)

    @property
    def is_position(self) -> bool:
        """Whether it is a path through space, whose third component points up."""
        return self.signal.unit == "mm" and self.signal.components == 3

    @property
    def is_speed(self) -> bool:
        """Whether its size already says how much is going on, as that of a gyroscope does."""
        return self.is_envelope or is_per_second(self.signal)

    def between(self, start: int, stop: int) -> "Motion":
        """Its own rows from `start` up to but not including `stop`."""
        start = max(0, start)
        rows = slice(start, stop)
        return replace(self, path=self.path[rows], missing=self.missing[rows], first=self.first + start)

    def trimmed(self) -> "Motion":
        """Without the samples before the signal is first seen and after it is last seen."""
        seen = np.flatnonzero(~self.missing)
        if not len(seen):
            return self.between(0, 0)
        return self.between(int(seen[0]), int(seen[-1]) + 1)

    def speed(self, smoothing: float) -> Floats:
        """Speed after smoothing over `smoothing` samples."""
        path = smooth(self.path, smoothing)
        if not self.is_speed:
            return speed(path, self.rate)
        size = magnitude(path)
        return size - size.min()

    def travels(self, period: float) -> bool:
        """Whether it gets further with every period, as in a walk, and does not come back."""
        if not self.is_position:
            return False
        ground = self.path[:, :2]
        apart = min(round(2 * period), len(self) - 1)
        starts = spread_out(len(self) - apart, _GLIMPSES)
        gained = np.median(np.linalg.norm(ground[starts + apart] - ground[starts], axis=1))
        return bool(gained > tuning.WALK_MILLIMETRES)

    @cached_property
    def noise(self) -> float:
        """The measurement noise: what third differences leave of any smooth movement."""
        third = np.linalg.norm(np.diff(self.path[~self.missing], 3, axis=0), axis=1)
        if not len(third):
            return 0.0
        # A third difference has 1 + 9 + 9 + 1 times the variance of the noise.
        return float(np.median(third)) / 20**0.5

    @property
    def least_movement(self) -> float:
        """A smaller radius of movement is noise or sway."""
        sway = tuning.SWAY_SHARE
        if self.signal.unit == "mm":
            sway = tuning.SWAY_MILLIMETRES
        return max(sway, tuning.ABOVE_NOISE * self.noise)


def is_per_second(signal: SignalEntry) -> bool:
    """Whether it measures how fast something moves or turns."""
    return signal.unit.endswith("/s")


def in_words(signal: SignalEntry) -> str:
    """A signal's name for a description: "palm z" for "PALM.z"."""
    if len(signal.inputs) == 1 and signal.name.endswith(f".{signal.derivation}"):
        return f"{in_words(signal.inputs[0])} {signal.derivation}"
    if signal.kind == "marker":
        return signal.name.lower()
    return signal.name


def rows_within(rec: Recording, within: tuple[int, int] | None) -> slice:
    """The rows from a first to a last sample, both included; all of them for None."""
    if within is None:
        return slice(0, rec.sample_count)
    first, last = map(int, within)
    if first > last or last < 0 or first >= rec.sample_count:
        raise InputError(f"the range must run forwards and lie within the {rec.sample_count} samples")
    return slice(max(0, first), last + 1)


def motion_of(
    rec: Recording,
    signal: SignalEntry,
    within: tuple[int, int] | None = None,
    progress: Progress = no_progress,
    *,
    use_envelope: bool = True,
) -> Motion:
    """A signal at the recording's samples, from the first to the last of `within`.

    With `use_envelope`, a signal that only vibrates in bursts, as raw EMG does, gives its envelope.
    """
    rows = rows_within(rec, within)
    if signal.derivation in COMPONENT_NAMES and signal.inputs[0].is_point and signal.unit == "mm":
        # The whole point's gaps can be filled better than those of one coordinate.
        point = motion_of(rec, signal.inputs[0], within, progress)
        column = COMPONENT_NAMES.index(signal.derivation)
        return replace(point, path=point.path[:, [column]], signal=signal)

    loaded = signal.load(progress)
    values = np.where(np.isfinite(loaded.values), loaded.values, np.nan)
    bursts = None
    if use_envelope:
        bursts = _bursts(replace(loaded, values=values))
    if bursts is not None:
        values = bursts
    values = resample(values, loaded.rate, rec.rate, rec.sample_count).reshape(rec.sample_count, -1)
    if signal.unit != "mm":
        values = _in_units_of_spread(values)

    path = values[rows].astype(np.float64)
    missing = np.isnan(path.sum(axis=1))
    path[missing] = np.nan
    if signal.name in rec.marker_names and signal.components == 3 and missing.any() and not missing.all():
        path[missing] = _from_stand_in(path, missing, rec.positions[rows])
    return Motion(bridge_gaps(path), missing, rec.rate, rows.start, signal, is_envelope=bursts is not None)


def spread_of(values: Floats) -> float:
    """The root-mean-square distance of the rows that were seen from their mean."""
    seen = _seen_rows(values)
    if not len(seen):
        return 0.0
    return float(np.linalg.norm(seen.std(axis=0, dtype=np.float64)))


def level_of(values: Floats) -> float:
    """How far from zero the mean of the rows that were seen lies. Some must have been."""
    return float(np.linalg.norm(_seen_rows(values).mean(axis=0, dtype=np.float64)))


def _seen_rows(values: Floats) -> Floats:
    columns = values.reshape(len(values), -1)
    return columns[np.isfinite(columns.sum(axis=1))]


def _in_units_of_spread(values: Floats) -> Floats:
    spread = spread_of(values)
    # Rounding in a constant signal must not be blown up into movement.
    if spread <= 1e-9 * np.abs(np.nan_to_num(values)).max():
        return values * 0
    return values.astype(np.float64) / spread


def _bursts(signal: Signal) -> Floats | None:
    """The envelope of a signal that is little but vibration of changing strength; None for any other."""
    if signal.rate < tuning.VIBRATION_RATE or signal.components > 1 or signal.unit in ("mm", "px"):
        return None
    values = bridge_gaps(signal.values)
    slow = smooth(values, tuning.VIBRATION_SECONDS * signal.rate)
    if slow.std() >= tuning.VIBRATION_REMAINDER * values.std():
        return None
    strength = envelope(signal.values, signal.rate)
    weak, strong = np.nanpercentile(strength, [10, 95])
    if strong < tuning.BURST_CONTRAST * weak:
        return None
    return strength


def _from_stand_in(path: Floats, missing: NDArray[np.bool_], positions: Floats) -> Floats:
    """The missing samples as a marker that moves along with this one saw them; NaN if none did."""
    seen = np.flatnonzero(~missing)
    seen = seen[spread_out(len(seen), _GLIMPSES)]
    gaps = np.flatnonzero(missing)
    gaps = gaps[spread_out(len(gaps), _GLIMPSES)]
    offsets = np.ma.masked_invalid(positions[seen] - path[seen, None])
    slack = np.linalg.norm(offsets.std(axis=0).filled(np.inf), axis=1)
    is_mostly_there = np.isfinite(positions[gaps, :, 0]).mean(axis=0) > 0.5
    slack[~is_mostly_there] = np.inf
    if slack.min() > tuning.STAND_IN_SLACK * np.linalg.norm(path[seen].std(axis=0)):
        return path[missing]
    other = positions[:, np.argmin(slack)]
    filled: Floats = (other + bridge_gaps(path - other))[missing]
    return filled
