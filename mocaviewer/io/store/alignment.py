"""Tell whether a recording is the take that a fingerprint was made from, and where that take's samples lie.

In doubt it is another take. Work that is not applied can still be fetched; work on the wrong samples
would go unnoticed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mocaviewer.io.store.fingerprint import (
    Fingerprint,
    Sketch,
    is_video_alone,
    probed,
    signals_of,
    thumbnails,
    usual_length,
)
from mocaviewer.io.store.revisions import file_digest
from mocaviewer.model import Floats, Recording, Signal

# Misfits are distances in units of a sketch's tolerance. Below `_EXACT` they are rounding.
_EXACT = 0.02
_CLOSE = 1.0
# One instant can be close by chance, and a free rotation or shift can fit a few exactly.
_ENOUGH_PROBES = 6
_ENOUGH_PICTURES = 3
# Probes times samples: a search takes a few tenths of a second at most.
_SEARCH_BUDGET = 2e7


@dataclass(frozen=True)
class Alignment:
    """Sample s of the earlier data is sample `s * stretch + shift` of the recording.

    Attributes
    ----------
    stretch
        Not 1 if the take was resampled.
    reprocessed
        Whether the values have changed by more than rounding.
    turned
        Whether they are in other axes or another unit.
    """

    shift: float = 0.0
    stretch: float = 1.0
    reprocessed: bool = False
    turned: bool = False

    @property
    def moves_samples(self) -> bool:
        return (self.shift, self.stretch) != (0, 1)

    def sample(self, earlier: int) -> int:
        return round(earlier * self.stretch + self.shift)


def align(fingerprint: Fingerprint, rec: Recording, *, thorough: bool = True) -> Alignment | None:
    """Where the fingerprint's samples lie in `rec`, or None if that is another take.

    Unless `thorough`, it takes a millisecond, and misses a take whose frames or markers were renamed.
    """
    if fingerprint.digest or is_video_alone(rec):
        return _align_video(fingerprint, rec, thorough)

    comparison = _Comparison(fingerprint, rec)
    by_frame_numbers = [Alignment(fingerprint.first_frame - rec.first_frame)]
    if not np.isclose(rec.rate, fingerprint.rate):
        stretch = rec.rate / fingerprint.rate
        by_frame_numbers.append(Alignment(fingerprint.first_frame * stretch - rec.first_frame, stretch))

    # An export may also number the same samples anew.
    for guess in (*by_frame_numbers, Alignment()):
        if comparison.misfit(guess, fewest=1) < _EXACT:
            return guess
    for guess in by_frame_numbers:
        if comparison.misfit_when_turned(guess) < _EXACT:
            return replace(guess, turned=True)
    # A `.mat` or a plain table that is cropped has no frame numbers to tell by how much.
    misfit: Callable[[Alignment], float] = comparison.misfit
    if thorough:
        found = comparison.search()
        if found and comparison.misfit(found) < _EXACT:
            return found
        misfit = comparison.misfit_under_any_name
    least, closest = min(((misfit(guess), guess) for guess in by_frame_numbers), key=lambda pair: pair[0])
    if least < _CLOSE:
        return replace(closest, reprocessed=True)
    return None


def _align_video(fingerprint: Fingerprint, rec: Recording, thorough: bool) -> Alignment | None:
    if rec.path is None or not fingerprint.digest or not is_video_alone(rec):
        return None
    digest = file_digest(rec.path)
    if digest == fingerprint.digest:
        return Alignment()
    if not thorough:
        return None
    for sketch in fingerprint.sketches:
        pictures = thumbnails(rec.path, digest, tuple(fingerprint.probe_samples.tolist()))
        if _misfit(sketch, pictures, _ENOUGH_PICTURES) < _CLOSE:
            return Alignment(reprocessed=True)
    return None


class _Comparison:
    """A fingerprint beside a recording's signals. A misfit is infinite where too little can be compared."""

    def __init__(self, fingerprint: Fingerprint, rec: Recording) -> None:
        self._fingerprint = fingerprint
        self._rec = rec
        self._signals = signals_of(rec)
        self._enough = min(_ENOUGH_PROBES, fingerprint.probes)
        by_name = {_without_subject(signal.name): signal for signal in self._signals}
        by_name |= {signal.name: signal for signal in self._signals}
        self._pairs: list[tuple[Sketch, Signal]] = []
        for sketch in fingerprint.sketches:
            signal = by_name.get(sketch.name) or by_name.get(_without_subject(sketch.name))
            if signal and signal.components == sketch.components:
                self._pairs.append((sketch, signal))

    def misfit(self, guess: Alignment, fewest: int | None = None) -> float:
        fewest = fewest or self._enough
        return _middle([_misfit(sketch, self._at(signal, guess), fewest) for sketch, signal in self._pairs])

    def misfit_under_any_name(self, guess: Alignment) -> float:
        """Reprocessing may rename markers, or swap two that were mistaken for each other."""
        candidates = [self._at(signal, guess) for signal in self._signals]
        nearest = [
            min(_misfit(sketch, values, self._enough) for values in candidates)
            for sketch in self._fingerprint.sketches
        ]
        return min(self.misfit(guess), _middle(nearest))

    def misfit_when_turned(self, guess: Alignment) -> float:
        """After the rotation about the origin and the scale that fit best: another up axis or unit."""
        pairs = [
            (sketch, self._at(signal, guess)) for sketch, signal in self._pairs if sketch.components == 3
        ]
        if not pairs:
            return np.inf
        earlier = np.concatenate([sketch.values for sketch, _ in pairs])
        now = np.concatenate([values for _, values in pairs])
        both = np.isfinite(earlier + now).all(axis=1)
        if not now[both].any():
            return np.inf
        left, weights, right = np.linalg.svd(now[both].T @ earlier[both])
        turn = left @ right * weights.sum() / np.sum(now[both] ** 2)
        return _middle([_misfit(sketch, values @ turn, self._enough) for sketch, values in pairs])

    def search(self) -> Alignment | None:
        """The one shift at which the liveliest signal fits. A strictly periodic signal has no such shift."""
        if not self._pairs:
            return None
        sketch, signal = self._pairs[0]
        errors = self._errors_by_shift(sketch, signal)
        best = int(errors.argmin())
        fitting = np.flatnonzero(errors < (_EXACT * sketch.tolerance) ** 2)
        if not len(fitting) or np.abs(fitting - best).max() > self._fingerprint.reach:
            return None
        return Alignment(best - self._fingerprint.samples)

    def _errors_by_shift(self, sketch: Sketch, signal: Signal) -> Floats:
        """The mean squared distance at each shift, from minus the earlier data's length on."""
        fingerprint, count = self._fingerprint, self._rec.sample_count
        now = probed(signal, np.arange(count), fingerprint.reach, self._rec.rate)
        seen = np.isfinite(now).all(axis=1)
        now[~seen] = 0
        squares = (now**2).sum(axis=1)

        totals = np.zeros(fingerprint.samples + count)
        compared = np.zeros(fingerprint.samples + count)
        every = int(fingerprint.probes * count / _SEARCH_BUDGET) + 1
        for sample, value in zip(fingerprint.probe_samples[::every], sketch.values[::every], strict=True):
            if np.isfinite(value).all():
                shifts = slice(fingerprint.samples - sample, fingerprint.samples - sample + count)
                totals[shifts] += seen * (squares - 2 * now @ value + value @ value)
                compared[shifts] += seen
        return np.where(compared >= _ENOUGH_PROBES, totals / np.maximum(compared, 1), np.inf)

    def _at(self, signal: Signal, guess: Alignment) -> Floats:
        samples = self._fingerprint.probe_samples * guess.stretch + guess.shift
        return probed(signal, samples, self._fingerprint.reach * guess.stretch, self._rec.rate)


def _misfit(sketch: Sketch, values: Floats, fewest: int) -> float:
    if values.shape[1] != sketch.components:
        return np.inf
    differences = values - sketch.values
    if np.isfinite(differences).all(axis=1).sum() < fewest:
        return np.inf
    return usual_length(differences) / sketch.tolerance


def _middle(misfits: list[float]) -> float:
    """More than half of the signals that can be compared fit this well."""
    known = sorted(misfit for misfit in misfits if misfit < np.inf)
    if not known:
        return np.inf
    return known[len(known) // 2]


def _without_subject(name: str) -> str:
    return name.rpartition(":")[2].casefold()
