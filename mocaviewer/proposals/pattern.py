"""Find the instants at which some signals do what they do around example cuts."""

from collections.abc import Sequence

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.motion import Motion
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import local_maxima, peak_shifts
from mocaviewer.signals.sampling import TINY

# Near either end of a recording, a pattern is judged as if at least this share of it were inside.
_LEAST_INSIDE = 0.25


class Grid:
    """Instants at equal steps through a recording, so that every period holds as many of them."""

    def __init__(self, sample_count: int, period: float) -> None:
        self.step = period / tuning.STEPS
        self.samples = np.arange(0, sample_count - 1 + TINY, self.step)
        self.reach = round(tuning.REACH * tuning.STEPS)

    def around(self, cuts: Ints) -> Floats:
        """(cuts, 2 * reach + 1) the instants of the pattern around each cut."""
        return cuts[:, None] + self.step * np.arange(-self.reach, self.reach + 1)

    def velocity(self, motion: Motion, at: Floats, travels: bool) -> Floats:
        """(*at.shape, components) how far a motion goes in two steps around each instant.

        Someone who `travels` may turn, so then the horizontal part is only a speed.
        """
        path = motion.path
        # Means over two steps, from running sums, so that the work does not grow with the period.
        width = max(2 * self.step, 2.0)
        sums = np.cumsum(np.vstack([path[:1], path]) - path[0], axis=0)
        margin = min(width, len(path) / 2)
        middle = np.clip(at + 0.5, margin, len(path) - margin)
        before = _between_rows(sums, middle - width)
        here = _between_rows(sums, middle)
        after = _between_rows(sums, middle + width)
        velocity: Floats = (after - 2 * here + before) / width
        if travels and motion.is_position:
            return np.stack([np.linalg.norm(velocity[..., :2], axis=-1), velocity[..., 2]], axis=-1)
        return velocity


def _between_rows(values: Floats, rows: Floats) -> Floats:
    rows = np.clip(rows, 0, len(values) - 1)
    lower = np.minimum(rows.astype(np.intp), len(values) - 2)
    share = (rows - lower)[..., None]
    result: Floats = values[lower] * (1 - share) + values[lower + 1] * share
    return result


def agreement(velocities: Floats) -> tuple[float, float]:
    """The share of a signal's movement that the examples have in common, and the size of that movement.

    Parameters
    ----------
    velocities : (examples, instants, components)
    """
    count = len(velocities)
    power = float(np.mean(velocities**2)) * velocities.shape[-1]
    if count < 2 or power < TINY**2:
        return 1.0, power**0.5
    common = float(np.mean(velocities.mean(axis=0) ** 2)) * velocities.shape[-1]
    return common / power, power**0.5


def features(velocities: Sequence[Floats]) -> Floats:
    """What is compared at each instant: the weighted velocities of all signals, and their joint speed."""
    joint = np.concatenate(velocities, axis=-1)
    speed = np.linalg.norm(joint, axis=-1, keepdims=True)
    joint = np.concatenate([joint, tuning.SPEED_WEIGHT * speed], axis=-1)
    return (joint / (speed + TINY) ** tuning.COMPRESSION).astype(np.float32)


def likeness_to(patterns: Floats, seen: Floats, stream: Floats) -> Floats:
    """How like each pattern the movement around each instant is, if time may stretch and shrink.

    Parameters
    ----------
    patterns : (patterns, instants, features)
    seen : (patterns, instants)
        0 where a pattern reaches past the end of its recording, and else 1.
    stream : (steps, features)

    Returns
    -------
    (patterns, steps)
        1 for the same movement, and about 0 for an unrelated one.
    """
    reach = patterns.shape[1] // 2
    # What happens near the cut counts most.
    weights = seen * np.exp(-tuning.FOCUS * np.linspace(-1, 1, 2 * reach + 1) ** 2)
    weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    energy = (weights * (patterns**2).sum(axis=2)).sum(axis=1) + TINY
    scale = (1 / np.sqrt(2 * energy))[:, None].astype(np.float32)
    # Each half is matched towards the cut, so the second goes backwards in time.
    first_half = slice(None, reach + 1)
    second_half = slice(None, reach - 1, -1)
    before = _warped_cost(patterns[:, first_half], weights[:, first_half], scale, stream)
    after = _warped_cost(patterns[:, second_half], weights[:, second_half], scale, stream[::-1].copy())
    # Near either end, only the part of a pattern that lies in the stream is judged.
    steps = np.arange(len(stream))
    sums = np.pad(weights.cumsum(axis=1), ((0, 0), (1, 0)))
    first = np.maximum(reach - steps, 0)
    last = np.minimum(reach + len(stream) - steps, 2 * reach + 1)
    inside = np.maximum(sums[:, last] - sums[:, first], _LEAST_INSIDE)
    likeness: Floats = 1 - (before + after[:, ::-1]) / inside
    return likeness


def _warped_cost(halves: Floats, weights: Floats, scale: Floats, stream: Floats) -> Floats:
    """The least difference between each half pattern and the stream up to each step, by time warping."""
    stream_energy = (stream**2).sum(axis=1)
    # Two columns stand for the time before the stream.
    total = np.zeros((len(halves), len(stream) + 2), dtype=np.float32)
    for instant in range(halves.shape[1]):
        wanted = halves[:, instant]
        weight = weights[:, instant, None]
        difference = stream_energy + (wanted**2).sum(axis=1, keepdims=True) - 2 * wanted @ stream.T
        warped = np.minimum(total[:, 2:], total[:, :-2]) + tuning.WARPING * weight
        total[:, 2:] = np.minimum(total[:, 1:-1], warped) + difference * (weight * scale**2)
        total[:, :2] += tuning.OUTSIDE * weight
    return total[:, 2:]


def pooled(likenesses: Floats) -> Floats:
    """At each step, the mean likeness to those of the patterns that are most like it."""
    count = int(np.ceil(tuning.MATCHED_SHARE * len(likenesses)))
    best: Floats = np.sort(likenesses, axis=0)[-count:].mean(axis=0)
    # Warping makes a sharp onset match over several steps, whose middle this finds.
    return smooth(best, 1.0)


def tops_of(likeness: Floats, grid: Grid) -> tuple[Ints, Floats]:
    """The samples at which a likeness peaks, between steps if need be, and its height there."""
    tops = local_maxima(likeness)
    steps = tops + peak_shifts(likeness, tops)
    samples, first = np.unique(np.round(steps * grid.step).astype(np.int64), return_index=True)
    return samples, likeness[tops[first]]
