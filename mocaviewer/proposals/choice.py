"""Choose what to watch when the person has named no signal."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from mocaviewer.model import Recording
from mocaviewer.model.signal import COMPONENT_NAMES
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.hints import Hints
from mocaviewer.proposals.lead import working_marker
from mocaviewer.proposals.motion import Motion, is_per_second, level_of, motion_of, rows_within, spread_of
from mocaviewer.proposals.periods import beats_twice_in, rhythm_strength
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.sampling import resample
from mocaviewer.signals.sources import own_signals
from mocaviewer.signals.video import video_signal_names

# Rhythms show as well at this rate as at any higher one.
_SCREENING_RATE = 50.0
# Of very many signals, only so many are judged while a person waits.
_MOST_TRIED = 64
_GLIMPSE_SECONDS = 30.0


def signals_to_watch(rec: Recording, hints: Hints, progress: Progress = no_progress) -> list[SignalEntry]:
    """The chosen signal, else the working marker, else all the signals that move, best first.

    A video is measured only if the recording has no other signal.
    """
    if hints.signal:
        return [hints.signal]
    own = own_signals(rec)
    if rec.marker_names:
        return [own[working_marker(rec, rows_within(rec, hints.within))]]
    candidates = [entry for entry in own.values() if not entry.is_slow]
    if not candidates:
        of_video = [own[name] for name in video_signal_names(0) if name in own]
        return _rank_path_and_speed(rec, of_video, hints, progress)
    return rank_signals(rec, candidates, hints, progress)


def _rank_path_and_speed(
    rec: Recording, both: list[SignalEntry], hints: Hints, progress: Progress
) -> list[SignalEntry]:
    """A video's path and speed, given in that order, best first."""
    ranked = rank_signals(rec, both, hints, progress)
    if len(ranked) < 2 or ranked == both:
        return ranked
    # Speed peaks on the way there and on the way back. With twice the cycles it looks the more regular.
    rows = rows_within(rec, hints.within)
    path, speed = (_coarse(motion_of(rec, each).between(rows.start, rows.stop).trimmed()) for each in both)
    return both if beats_twice_in(speed, path) else ranked


def default_curve(
    rec: Recording, axis: str, within: tuple[int, int] | None = None, progress: Progress = no_progress
) -> str | None:
    """The name of the "x", "y", "z" or "speed" of what would be watched; None if nothing would."""
    signals = signals_to_watch(rec, Hints(within=within), progress)
    series = [signal for signal in signals if signal.components == 1]
    if axis == "speed":
        names = [signal.name for signal in series if is_per_second(signal)]
        names += [f"{signal.name}.speed" for signal in signals]
    else:
        names = [
            f"{signal.name}.{axis}"
            for signal in signals
            if signal.components > 1 and axis in COMPONENT_NAMES[: signal.components]
        ]
        names += [signal.name for signal in series + signals]
    return next(iter(names), None)


def watched_motion(rec: Recording, signal: SignalEntry | None = None) -> Motion | None:
    """The motion by which to judge a recording's cuts; None if there is none but an unmeasured video's."""
    at_hand = any(not entry.is_slow for entry in own_signals(rec).values())
    if signal is None and not at_hand:
        return None
    choices = signals_to_watch(rec, Hints(signal))
    if not choices:
        return None
    return motion_of(rec, choices[0])


def clearest_signals(rec: Recording) -> list[SignalEntry]:
    """The recording's channels, those with the clearest rhythm first. It is quick enough to wait for.

    Only the first channels of very many are judged, and only by the middle of a long recording.
    """
    channels = [entry for entry in own_signals(rec).values() if not entry.is_slow]
    seconds = min(rec.duration, _GLIMPSE_SECONDS)
    start = (rec.duration - seconds) / 2
    glimpses = []
    for channel in rec.channels[:_MOST_TRIED]:
        rows = slice(round(start * channel.rate), round((start + seconds) * channel.rate))
        glimpses.append(replace(channel, values=channel.values[rows]))
    samples = max(1, round(seconds * rec.rate))
    glimpse = Recording(np.empty((samples, 0, 3)), (), rec.rate, channels=tuple(glimpses))
    ranked = [signal.name for signal in signals_to_watch(glimpse, Hints())]
    place = {name: number for number, name in enumerate(ranked)}
    return sorted(channels, key=lambda entry: place.get(entry.name, len(place)))


def rank_signals(
    rec: Recording, candidates: list[SignalEntry], hints: Hints, progress: Progress = no_progress
) -> list[SignalEntry]:
    """Those of the candidates that change at all, by how large and regular their movement is."""
    sizes = _relative_sizes(candidates, progress)
    rows = rows_within(rec, hints.within)
    weighed = []
    for signal, size in zip(candidates, sizes, strict=True):
        if size == 0:
            continue
        motion = motion_of(rec, signal).between(rows.start, rows.stop)
        if motion.missing.all():
            continue
        strength = rhythm_strength(_coarse(motion.trimmed()))
        weight = strength * size**tuning.SIZE_POWER * np.mean(~motion.missing)
        weighed.append((float(weight), size, signal))
    # Size still tells apart the signals that have no rhythm.
    weighed.sort(key=lambda each: each[:2], reverse=True)
    return [signal for _, _, signal in weighed]


def _relative_sizes(candidates: list[SignalEntry], progress: Progress) -> list[float]:
    """Each signal's spread beside the largest in the same unit. Without a unit, sizes say nothing.

    A speed's is also set beside its own level.
    """
    loaded = [signal.load(progress).values for signal in candidates]
    spreads = [spread_of(values) for values in loaded]
    largest: dict[str, float] = defaultdict(float)
    for signal, spread in zip(candidates, spreads, strict=True):
        largest[signal.unit] = max(largest[signal.unit], spread)
    sizes = []
    for signal, values, spread in zip(candidates, loaded, spreads, strict=True):
        if spread == 0:
            sizes.append(0.0)
        elif is_per_second(signal):
            # A steady speed, as in stirring, has only a ripple, however regular that is.
            sizes.append(spread / max(largest[signal.unit], level_of(values)))
        elif signal.unit:
            sizes.append(spread / largest[signal.unit])
        else:
            sizes.append(1.0)
    return sizes


def _coarse(motion: Motion) -> Motion:
    step = int(motion.rate // _SCREENING_RATE)
    if step < 2 or len(motion) < step:
        return motion
    missing = motion.missing[::step]
    path = resample(motion.path, step, 1, len(missing))
    return replace(motion, path=path, missing=missing, rate=motion.rate / step)
