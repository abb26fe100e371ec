"""Proposals from one signal, with no model of repetition: its extrema, and dynamic instants."""

import numpy as np

from mocaviewer.model import Recording
from mocaviewer.progress import Progress
from mocaviewer.proposals import tuning
from mocaviewer.proposals.choice import signals_to_watch
from mocaviewer.proposals.conventions import proposal_from
from mocaviewer.proposals.hints import Hints
from mocaviewer.proposals.motion import Motion, is_per_second, motion_of
from mocaviewer.proposals.proposal import AXIS_NAMES, Proposal
from mocaviewer.proposals.rests import movements, speed_axis
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import peaks, spaced
from mocaviewer.signals.sampling import TINY


def propose_extrema(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """The minima or maxima of one signal; of one with components, along that which travels furthest.

    Of two extrema closer than `min_spacing`, the more prominent stays. `prominence` is a share of the
    signal's range without its outer 2%.
    """
    choices = signals_to_watch(rec, hints, progress)
    if not choices:
        return []
    settings = hints.settings
    signal = choices[0]
    smoothing = settings["smoothing"] * rec.rate
    motion = motion_of(rec, signal, hints.within, progress, use_envelope=hints.signal is None)
    axis = None
    words = motion.name
    if signal.derivation == "speed" and signal.inputs[0].is_point:
        # Smoothing the path takes noise out of the speed, which smoothing the speed would only even out.
        values = motion_of(rec, signal.inputs[0], hints.within).speed(smoothing)
    elif signal.components > 1:
        axis = int(np.abs(np.diff(motion.path, axis=0)).sum(axis=0).argmax())
        words = f"{motion.name} {AXIS_NAMES[axis]}"
        values = smooth(motion.path[:, axis], smoothing)
    else:
        values = smooth(motion.path[:, 0], smoothing)
    values = np.nan_to_num(values)
    kind = settings["kind"]
    if kind == "minima":
        values = -values

    tops, heights = peaks(values)
    extent = float(np.ptp(np.percentile(values, [1, 99])))
    tall = heights >= max(1e-6, settings["prominence"] * extent)
    tops = tops[tall]
    heights = heights[tall]
    keep = spaced(tops, heights, settings["min_spacing"] * rec.rate)
    if not len(keep):
        return []
    confidence = heights[keep] / np.percentile(heights[keep], 75)
    return [proposal_from(motion, tops[keep], confidence, f"{words} {kind}", kind, axis)]


def propose_dynamic_instants(rec: Recording, hints: Hints, progress: Progress) -> list[Proposal]:
    """Where movement starts, stops, or slows and picks up again: the bounds of its primitives."""
    choices = signals_to_watch(rec, hints, progress)
    if not choices:
        return []
    signal = choices[0]
    if hints.signal is None and not rec.marker_names:
        # A speed that was measured sees every movement, where a path loses those that cancel out.
        signal = next((each for each in choices if is_per_second(each)), signal)
    return [dynamic_instants(motion_of(rec, signal, hints.within, progress))]


def dynamic_instants(motion: Motion) -> Proposal:
    spans, clear = movements(motion)
    speed = np.nan_to_num(motion.speed(max(1.0, tuning.INSTANT_SECONDS * motion.rate)))
    dips, depths = peaks(-speed)
    share = depths / (speed[dips] + depths + TINY)
    is_in_movement = np.searchsorted(spans.ravel(), dips) % 2 == 1
    is_real = is_in_movement & (share >= tuning.LEAST_DIP)

    cuts = np.append(spans.ravel(), dips[is_real])
    confidence = np.append(clear.repeat(2), share[is_real])
    # Of two that are too near, a start or stop stays, and else the deeper dip.
    priority = np.append(np.full(spans.size, np.inf), depths[is_real])
    order = np.argsort(cuts)
    shortest = max(2, tuning.PRIMITIVE_SECONDS * motion.rate)
    keep = order[spaced(cuts[order], priority[order], shortest)]
    keep = keep[(cuts[keep] > 0) & (cuts[keep] < len(motion) - 1)]
    words = f"{motion.name} dynamic instants"
    return proposal_from(motion, cuts[keep], confidence[keep], words, "dynamic instants", speed_axis(motion))
