"""Put rows at their samples, by a column of frame numbers or of times."""

from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io.readers.reading import Reading, check_size
from mocaviewer.model import Floats

_SLOWEST_PLAUSIBLE_RATE = 1.5


def place_by_frames(found: Reading, frames: Floats, path: Path, *, counts_from: int) -> None:
    """Set the first frame, and leave a gap where frames are skipped, so that later rows keep their time."""
    if not len(frames):
        return
    _require_increasing(frames, path, "frame number")
    found.first_frame = round(frames[0]) - counts_from
    steps = np.diff(frames)
    if len(steps):
        _spread(found, np.round(steps / steps.min()), path)


def place_by_times(found: Reading, seconds: Floats, path: Path) -> None:
    """Set the rate, unless the column cannot be in seconds, and leave gaps where rows are skipped."""
    if len(seconds) < 2:
        return
    _require_increasing(seconds, path, "time")
    intervals = np.diff(seconds)
    # Times are rounded, so one interval says little: 400 Hz is written as 2, 3, 2, 3 ms.
    usual = intervals[intervals < 1.75 * np.quantile(intervals, 0.5, method="lower")].mean()
    steps = np.maximum(np.round(intervals / usual), 1)
    _spread(found, steps, path)
    samples, elapsed = np.concatenate([[0], np.cumsum(steps)]), seconds - seconds[0]
    rate = samples[-1] / elapsed[-1]
    if rate < _SLOWEST_PLAUSIBLE_RATE:
        return

    def worst_error(candidate: float) -> float:
        return float(np.abs(samples / candidate - elapsed).max())

    tolerance = 2 * worst_error(rate) + 1e-9
    found.rate = float(next(r for r in (round(rate), round(rate, 2), rate) if worst_error(r) <= tolerance))
    if (drift := worst_error(found.rate)) > 1 / rate:
        found.notes.append(f"The times are uneven; samples are shown up to {drift:.3g} s from their own.")


def _require_increasing(values: Floats, path: Path, what: str) -> None:
    if not (np.abs(values) < 1e18).all():
        row = np.argmin(np.abs(values) < 1e18) + 1
        raise FileError(path, f"row {row} of the samples has no {what}")
    if len(wrong := np.flatnonzero(np.diff(values) < 1e-9)):
        before, after = values[wrong[0] : wrong[0] + 2]
        raise FileError(path, f"{what} {after:.12g} follows {before:.12g}; each row must be a later sample")


def _spread(found: Reading, steps: Floats, path: Path) -> None:
    rows, samples = len(found.positions), steps.sum() + 1
    if samples == rows:
        return
    if samples > 1000 + 20 * rows:
        raise FileError(path, f"its {rows} rows are spread over {samples:.0f} samples; is one mistyped?")
    check_size(path, samples, len(found.names))
    spread = np.full((int(samples), *found.positions.shape[1:]), np.nan)
    spread[np.concatenate([[0], np.cumsum(steps)]).astype(np.intp)] = found.positions
    found.positions = spread
    found.notes.append(f"Samples that the file skips are shown as gaps: {int(samples) - rows}.")


def sample_at(seconds: float, rate: float) -> int:
    """The nearest sample; -1 for a time that a damaged file makes meaningless."""
    return round(seconds * rate) if abs(seconds * rate) < 1e15 else -1
