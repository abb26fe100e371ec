"""Ways to cut a motion at one rhythm, and how well each explains it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.chain import best_chain
from mocaviewer.proposals.conventions import Extremum, extrema_of
from mocaviewer.proposals.hints import Feedback
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.proposal import Proposal
from mocaviewer.proposals.shapes import Route, likeness, size_likeness
from mocaviewer.signals.filters import running_median
from mocaviewer.signals.sampling import TINY, weighted_median, windows

# Smoothing over this share of a period removes noise, and no stroke.
_DENOISING = 0.01


class Way(NamedTuple):
    """A way to cut.

    Attributes
    ----------
    scores
        How surely each instance is a repetition, from 0 to 1.
    merit
        About how many samples it explains.
    popularity
        How often people choose such a way, beside others.
    """

    proposal: Proposal
    scores: Floats
    merit: float
    popularity: float

    @property
    def is_regular(self) -> bool:
        return len(self.scores) >= tuning.FEWEST_REGULAR and bool(self.scores.mean() > tuning.REGULAR)


def ways_at(period: float, motion: Motion, feedback: Feedback) -> list[Way]:
    """A way for each extremum that repeats with this period, or twice in it, as in going there and back."""
    route = Route(motion, period)
    # The speed that smoothing takes away is that of strokes much shorter than an instance.
    speed = motion.speed(_DENOISING * period)
    strokes = (speed - motion.speed(tuning.SHAPE_SMOOTHING * period)) / weighted_median(speed)
    extrema = extrema_of(motion, period)
    widest = max(extremum.usual_fall for extremum in extrema)
    ways = []
    for whole in extrema:
        popularity = _popularity(whole, widest)
        half = replace(whole, period=period / 2)
        ways.append(_way(whole, popularity, route, strokes, feedback))
        if _peaks_twice(whole, half):
            ways.append(_way(half, popularity / 2, route, strokes, feedback))
    return [way for way in ways if way is not None]


def _popularity(extremum: Extremum, widest_fall: float) -> float:
    popularity: float = (extremum.usual_fall / widest_fall) ** tuning.SWING
    if extremum.kind == "minima":
        popularity *= tuning.LOW_POINTS
        if extremum.axis in (2, None):
            popularity *= tuning.LOW_POINTS
    return popularity


def _way(
    extremum: Extremum, popularity: float, route: Route, strokes: Floats, feedback: Feedback
) -> Way | None:
    period = extremum.period
    cuts, gains = best_chain(extremum.candidates(extremum.usual_fall), period, feedback)
    if len(cuts) < 2:
        return None
    scores, size = _instance_scores(route, cuts)
    # What is unlike the rest at either end of a bout is getting ready or putting away.
    is_repetition = scores >= tuning.UNLIKE * np.median(scores)
    is_kept = np.append(is_repetition, False) | np.append(False, is_repetition)

    # Where an instance holds a run of strokes, people cut between the runs. With no such pause, the strokes
    # are the repetitions, and this rhythm is only their drift.
    amid_strokes = np.median(windows(strokes, cuts, round(tuning.SAME_CUT * period)).mean(axis=1))
    scores = scores * (1 - tuning.BETWEEN_STROKES * float(np.clip(amid_strokes, 0, 1)))
    lengths = np.diff(cuts)
    explained = np.minimum(lengths, tuning.LONGEST_EXPLAINED * np.median(lengths))
    merit = float(scores @ explained * gains.clip(0).mean())
    merit *= 1 - tuning.FROM_REST * _unrest_at_ends(route, cuts[is_kept], size)
    if size <= extremum.motion.least_movement or merit <= 0:
        return None

    # A cut is as good as the instances on its two sides.
    sides = np.append(scores[0] / 2, scores) + np.append(scores, scores[-1] / 2)
    confidence = sides / 2 * np.sqrt(gains.clip(0, 1))
    proposal = extremum.proposal(cuts[is_kept], confidence[is_kept])
    return Way(proposal, scores[is_repetition], merit, popularity)


def _instance_scores(route: Route, cuts: Ints) -> tuple[Floats, float]:
    """How like the others each instance is in shape, size and length; and the usual radius of one."""
    shapes, sizes = route.shapes(cuts[:-1], cuts[1:])
    size = float(np.median(sizes)) + TINY
    lengths = np.diff(cuts)
    stretch = np.log(lengths / running_median(lengths))
    scores = likeness(shapes, shapes) * size_likeness(sizes, size) * np.exp(-(stretch**2))
    return scores, size


def _unrest_at_ends(route: Route, cuts: Ints, size: float) -> float:
    """0 if all is still before the first cut and after the last, 1 if it moves as in between."""
    half = round(np.median(np.diff(cuts)) / 2)
    starts = np.array([cuts[0] - half, cuts[-1]])
    _, sizes = route.shapes(starts, starts + half)
    return float(np.minimum(1, sizes / size).mean())


def _peaks_twice(whole: Extremum, half: Extremum) -> bool:
    """Whether most periods hold a second peak that falls about as far as the first."""
    tall = tuning.SECOND_PEAK * whole.usual_fall
    once = np.sum(whole.falls[whole.leading] > tall)
    twice = np.sum(half.falls[half.leading] > tall)
    return bool(twice > tuning.TWICE * once)
