"""Put a table's rows on a regular clock, by its column of frame numbers, its column of times, or both."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.reading import Reading, TimedRows, check_size
from mocaviewer.io.readers.zeros import blank_jumps_to_origin
from mocaviewer.model import Floats, Signal
from mocaviewer.model.arrays import thinned

PER_SECOND = {"s": 1.0, "ms": 1e3, "µs": 1e6, "ns": 1e9}
_UNIT_NAMES = {"ms": "milliseconds", "µs": "microseconds", "ns": "nanoseconds"}
# Seconds since 1970, from 2001 to 2065. Their size tells the unit of a stamp.
_EPOCH_SECONDS = (1e9, 3e9)
_SLOWEST_RATE_IN_SECONDS = 1.5
_SHORTEST_STEP_IN_MILLISECONDS = 2.4
# Narrower than a factor of 1,000, so that at most one unit fits.
_USUAL_RATES = (9.9, 2020)
# A column that starts later than this tells the time of day or of a machine, not of the capture.
_LATEST_START_SECONDS = 4 * 3600
# Times that stray by less than this share of a sample count as even.
_JITTER = 0.1
# Uneven rows that are more than this many usual intervals apart have a gap between them.
_LONGEST_BRIDGE = 2.75
_BLOCK_ROWS = 2**16


def place_rows(
    found: Reading,
    path: Path,
    *,
    frames: Floats | None = None,
    times: Floats | None = None,
    time_unit: str | None = None,
    time_title: str = "",
    counts_from: int = 1,
) -> None:
    """Set the rate and the first frame, and move each row of the positions and channels to its sample.

    Parameters
    ----------
    found
        Has a row of positions and of each channel per row of the table. Its rate is the header's, if any.
    frames, times : (rows,)
        The table's columns, if it has them.
    time_unit
        A key of `PER_SECOND`, or None if the file does not say.
    time_title
        The key of the column of times, in a plain table.
    counts_from
        The number that the format gives to the first frame of a capture.
    """
    if not len(found.positions):
        return
    if found.rate is not None and found.rate <= 0:
        found.rate = None
    if times is not None and not _tells_time(times) and (frames is not None or found.rate):
        times = None
    if times is not None and frames is not None and found.rate and (np.diff(times) < 0).any():
        found.notes.append(f"The times go backwards, so the frame numbers and {found.rate:g} Hz are used.")
        times = None

    steps = None
    if frames is not None:
        steps = _frame_steps(found, frames, path, counts_from)
    unit = None
    if times is not None:
        unit = _checked_unit(found, times, time_unit, path)

    if times is not None and unit is not None:
        seconds = times
        if unit != "s":
            seconds = times / PER_SECOND[unit]
        samples = _place_by_times(found, seconds, steps, path)
        found.timed_rows = TimedRows(time_title, seconds, steps, samples)
        # Finer stamps come from a device's own clock, which did not start with the capture.
        if unit in ("s", "ms"):
            _start_by_time(found, float(seconds[0]), frames)
    elif steps is not None:
        _leave_gaps(found, steps, path)
    if found.rate:
        found.channels = [replace(channel, rate=found.rate) for channel in found.channels]


def at_own_times(channel: Signal, seconds: Floats, table_seconds: Floats, path: Path) -> Signal:
    """A channel with a time column of its own, which may end before the table does, in blanks or zeros."""
    rows = int(np.argmax(np.nan_to_num(seconds, nan=-np.inf))) + 1
    alone = Reading(np.empty((rows, 0, 3)), [], channels=[replace(channel, values=channel.values[:rows])])
    place_rows(alone, path, times=seconds[:rows], time_unit="s")
    start = table_seconds[0]
    return delayed(alone.channels[0], seconds[0] - start, np.nanmax(table_seconds) - start)


def delayed(channel: Signal, seconds: float, duration: float) -> Signal:
    """Make a channel start with its recording, where it began this much later, or earlier if negative.

    One that would lie wholly outside the recording's `duration` is on another clock, and stays as it is.
    """
    if not -len(channel.values) / channel.rate < seconds < duration:
        return channel
    rows = round(seconds * channel.rate)
    if rows <= 0:
        return replace(channel, values=channel.values[-rows:])
    gap = np.full((rows, *channel.values.shape[1:]), np.nan)
    return replace(channel, values=np.concatenate([gap, channel.values]))


def sample_at(seconds: float, rate: float) -> int:
    """The nearest sample; -1 for a time that a damaged file makes meaningless."""
    if abs(seconds * rate) < 1e15:
        return round(seconds * rate)
    return -1


def _tells_time(times: Floats) -> bool:
    """Some writers leave the time column empty, or fill it with zeros."""
    return bool(np.isfinite(times).all() and times[-1] > times[0])


def _frame_steps(found: Reading, frames: Floats, path: Path, counts_from: int) -> Floats:
    """How many samples each row lies after the one before. Sets the first frame."""
    _require_numbers(frames, path, "frame number")
    steps = np.diff(frames)
    _refuse_steps(frames, steps < 1e-9, path, "frame number")
    stride = 1.0
    if len(steps):
        stride = steps.min()
    found.first_frame = max(round((frames[0] - counts_from) / stride), 0)
    if len(steps) and steps.max() == stride:
        return np.broadcast_to(1.0, len(steps))
    return np.round(steps / stride)


def _checked_unit(found: Reading, times: Floats, unit: str | None, path: Path) -> str | None:
    """The unit of times that are in order. None if they are too few, or it cannot be told."""
    if len(times) < 2:
        return None
    _require_numbers(times, path, "time")
    intervals = np.diff(times)
    _refuse_steps(times, intervals < 0, path, "time")
    if not intervals.any():
        _refuse_steps(times, intervals == 0, path, "time")
    if unit is None:
        if not intervals.all():
            intervals = intervals[intervals > 0]
        usual = _middle(thinned(intervals, _BLOCK_ROWS))
        unit = _unit_of_times(float(times[0]), usual, found.rate)
        if unit in _UNIT_NAMES and not found.rate:
            found.notes.append(f"The times have no unit; by their size they are {_UNIT_NAMES[unit]}.")
    return unit


def _unit_of_times(first: float, interval: float, stated_rate: float | None) -> str | None:
    for unit, per_second in PER_SECOND.items():
        # A clock that counts from switching on can be this large too, but then in a finer unit.
        is_quick = per_second / interval >= _SLOWEST_RATE_IN_SECONDS
        if is_quick and _EPOCH_SECONDS[0] < first / per_second < _EPOCH_SECONDS[1]:
            return unit
    if 1 / interval >= _SLOWEST_RATE_IN_SECONDS:
        return "s"
    # Such steps may as well be frame numbers, or the seconds of a slow logger.
    if interval < _SHORTEST_STEP_IN_MILLISECONDS:
        return None
    for unit, per_second in PER_SECOND.items():
        rate = per_second / interval
        if stated_rate and 0.5 < rate / stated_rate < 2:
            return unit
        if not stated_rate and _USUAL_RATES[0] <= rate <= _USUAL_RATES[1]:
            return unit
    return None


def _place_by_times(found: Reading, seconds: Floats, frame_steps: Floats | None, path: Path) -> Floats:
    """Returns each row's place among the samples."""
    # Stamps since 1970 have few digits left for fractions of a second.
    noise = 4 * float(np.spacing(max(abs(seconds[0]), abs(seconds[-1])))) + 1e-9
    rounding = _rounding(seconds, noise)
    for steps in _possible_steps(seconds, frame_steps, rounding):
        samples = np.zeros(len(seconds))
        np.cumsum(steps, out=samples[1:])
        rate = _fitted_rate(samples, seconds)
        if _scatter(samples, seconds, rate) <= max(1.25 * rounding, 2 * _JITTER / rate) + noise:
            _choose_rate(found, samples, seconds, rate, rounding)
            _leave_gaps(found, steps, path, confirmed=steps is frame_steps)
            return samples
    _resample(found, seconds, path)
    assert found.rate
    return np.minimum((seconds - seconds[0]) * found.rate, len(found.positions) - 1)


def _rounding(seconds: Floats, noise: float) -> float:
    """The last decimal place that the times use, or 0 if they are not rounded."""
    some = seconds[:2000] - seconds[0]
    for decimals in range(7):
        if np.abs(some - some.round(decimals)).max() <= noise:
            return 10.0**-decimals
    return 0.0


def _possible_steps(seconds: Floats, frame_steps: Floats | None, rounding: float) -> Iterator[Floats]:
    """Ways to count the samples between rows, those with the fewest gaps first."""
    if frame_steps is not None:
        yield frame_steps
    intervals = np.diff(seconds)
    # The usual table needs no search, and no arrays for one.
    if intervals.max() < 1.25 * intervals.min():
        del intervals
        yield np.broadcast_to(1.0, len(seconds) - 1)
        return
    middle = _middle(intervals)
    # One interval says little: 75 Hz, rounded, is written as 10, 20, 10, 10, 20, 10 ms.
    unbroken = intervals <= max(middle + 1.5 * rounding, 1.5 * middle)
    usual = intervals[unbroken].mean()
    if usual > 0:
        # Rounding lengthens intervals again and again. One or two long ones are skipped rows.
        lengthened = np.count_nonzero(intervals[unbroken] > 1.75 * middle)
        if middle == 0 or lengthened not in (1, 2):
            yield np.where(unbroken, 1, np.maximum(np.round(intervals / usual), 1))
        # A skipped row can hide in an interval that rounding might have made. Whole rates tell them apart.
        if lengthened > 2 and rounding:
            for rate in range(round(0.98 / usual), round(min(1.1 / usual, 0.9 / rounding)))[:30]:
                steps = np.diff(np.round(seconds * rate))
                if steps.min() >= 1:
                    yield steps
    if middle > 0:
        usual = intervals[intervals < 1.75 * middle].mean()
        yield np.maximum(np.round(intervals / usual), 1)


def _middle(intervals: Floats) -> float:
    """The median, as one of the intervals."""
    position = (len(intervals) - 1) // 2
    return float(np.partition(intervals, position)[position])


def _in_blocks(samples: Floats, seconds: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The samples, and the seconds since the first row. Whole copies would outweigh a narrow table."""
    for start in range(0, len(samples), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        yield samples[rows], seconds[rows] - seconds[0]


def _fitted_rate(samples: Floats, seconds: Floats) -> float:
    mean = samples.mean()
    variance = covariance = np.float64(0)
    for some, elapsed in _in_blocks(samples, seconds):
        centred = some - mean
        variance += centred @ centred
        covariance += centred @ elapsed
    return float(variance / covariance)


def _scatter(samples: Floats, seconds: Floats, rate: float) -> float:
    """The width, in seconds, of the band around a regular clock in which the times lie."""
    extremes = []
    for some, elapsed in _in_blocks(samples, seconds):
        errors = elapsed - some / rate
        extremes += [errors.min(), errors.max()]
    return float(np.ptp(extremes))


def _choose_rate(found: Reading, samples: Floats, seconds: Floats, fitted: float, rounding: float) -> None:
    """The header's rate if the times bear it out, else the roundest one that they do."""
    # Writers that add up a rounded interval, such as 0.016667, drift a little.
    drift = min(1e-4 * (seconds[-1] - seconds[0]), _JITTER / fitted)
    tolerance = 1.5 * _scatter(samples, seconds, fitted) + drift + 1e-9
    stated = found.rate
    if stated:
        fits = _scatter(samples, seconds, stated) <= max(tolerance, 1.01 * rounding)
        adds_rounded_interval = rounding < 0.2 / stated and abs(1 / fitted - 1 / stated) < 0.51 * rounding
        if fits or (adds_rounded_interval and _scatter(samples, seconds, fitted) < 0.01 * rounding):
            return
    found.rate = fitted
    for decimals in range(4):
        rate = round(fitted, decimals)
        if rate and _scatter(samples, seconds, rate) <= tolerance:
            found.rate = rate
            break
    if stated:
        _report_contradiction(found, stated)


def _report_contradiction(found: Reading, stated: float) -> None:
    found.notes.append(
        f"The header says {stated:g} Hz, but the times give {found.rate:g} Hz, which is used; "
        f"--rate {stated:g} follows the header."
    )


def _start_by_time(found: Reading, start: float, frames: Floats | None) -> None:
    """A time column that starts late tells of a crop, unless the frame numbers tell of another."""
    if not found.rate or not 0 < start < _LATEST_START_SECONDS:
        return
    by_time = round(start * found.rate)
    if frames is None:
        found.first_frame = by_time
    elif frames[0] <= 1:
        # Rows that are numbered anew. Frame 1 at one interval is still the capture's first.
        if by_time > 1:
            found.first_frame = by_time
    elif by_time == frames[0]:
        found.first_frame = by_time  # so the frames count from 0


def _leave_gaps(found: Reading, steps: Floats, path: Path, *, confirmed: bool = False) -> None:
    """Keep later rows at their time where some are skipped. `confirmed`: two columns say the same."""
    rows, samples = len(found.positions), steps.sum() + 1
    if samples == rows:
        return
    if not confirmed:
        _refuse_stray_row(steps, path)
    _check_room(found, samples, path)
    places = np.concatenate([[0], np.cumsum(steps)]).astype(np.intp)

    def spread(values: Floats) -> Floats:
        result = np.full((int(samples), *values.shape[1:]), np.nan)
        result[places] = values
        return result

    _move_rows(found, spread)
    found.notes.append(f"Samples that the file skips are shown as gaps: {int(samples) - rows}.")


def _resample(found: Reading, seconds: Floats, path: Path) -> None:
    """Interpolate unevenly timed rows, linearly, at the times of a regular clock."""
    elapsed = seconds - seconds[0]
    intervals = np.diff(elapsed)
    repeated = intervals == 0
    if repeated.mean() > 0.25:
        _refuse_steps(seconds, repeated, path, "time")
    usual = _middle(intervals[~repeated])
    stated = found.rate
    if not stated or not 0.8 < stated * usual < 1.25:
        found.rate = _round_rate(1 / usual)
        if stated:
            _report_contradiction(found, stated)
    assert found.rate
    _refuse_stray_row(intervals * found.rate, path)
    samples = np.floor(elapsed[-1] * found.rate + 1e-6) + 1
    _check_room(found, samples, path)

    clock = np.arange(samples) / found.rate
    before = np.searchsorted(elapsed, clock + 1e-9, side="right") - 1
    after = np.minimum(before + 1, len(elapsed) - 1)
    past = clock - elapsed[before]
    on_a_row = (past < 1e-9) | (after == before)
    after[on_a_row] = before[on_a_row]
    span = elapsed[after] - elapsed[before]
    share = np.divide(past, span, out=np.zeros_like(past), where=~on_a_row)
    share[span > _LONGEST_BRIDGE * usual] = np.nan

    def interpolate(values: Floats) -> Floats:
        result = values[after]
        earlier = values[before]
        result -= earlier
        result *= share.reshape(-1, *[1] * (values.ndim - 1))
        result += earlier
        return result

    # A lost marker's zeros would otherwise be mixed into its neighbours.
    blank_jumps_to_origin(found.positions)
    _move_rows(found, interpolate)
    found.announced_samples = None
    found.notes.append(
        f"The times are uneven, so the {len(elapsed)} rows were resampled to {found.rate:g} Hz."
    )


def _round_rate(rate: float) -> float:
    """A whole number, or two digits for a slow logger."""
    if rate > 5:
        return float(round(rate))
    return float(f"{rate:.2g}")


def _move_rows(found: Reading, move: Callable[[Floats], Floats]) -> None:
    found.positions = move(found.positions)
    found.channels = [replace(channel, values=move(channel.values)) for channel in found.channels]


def _check_room(found: Reading, samples: float, path: Path) -> None:
    channel_columns = sum(channel.values[0].size for channel in found.channels)
    check_size(path, samples, len(found.names) + channel_columns / 3)


def _refuse_stray_row(steps: Floats, path: Path) -> None:
    """Excerpts of a take lie far apart too, but a first or last row alone is a slip."""
    rows = len(steps) + 1
    if max(steps[0], steps[-1]) > 1000 + 20 * rows:
        raise FileError(
            path, f"its {rows} rows are spread over {steps.sum() + 1:.0f} samples; is one mistyped?"
        )


def _require_numbers(values: Floats, path: Path, what: str) -> None:
    usable = (values < 1e19) & (values > -1e19)
    if not usable.all():
        raise FileError(path, f"row {np.argmin(usable) + 1} of the samples has no {what}")


def _refuse_steps(values: Floats, wrong: np.ndarray, path: Path, what: str) -> None:
    if wrong.any():
        row = int(np.argmax(wrong))
        before, after = values[row : row + 2]
        raise FileError(path, f"{what} {after:.12g} follows {before:.12g}; each row must be a later sample")
