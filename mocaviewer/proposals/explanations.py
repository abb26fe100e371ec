"""Whether a person aimed their cuts at one coordinate's extrema, or at a pattern of movement."""

from typing import NamedTuple

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.proposals import tuning
from mocaviewer.proposals.conventions import Extremum, extrema_of, size_of
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.template import Template
from mocaviewer.signals.peaks import distance_to_nearest, local_maxima
from mocaviewer.signals.sampling import windows


class Explanation(NamedTuple):
    """An extremum of the template's motion number `source`, or with None its pattern.

    `support` is the log of how much likelier the examples are this way than by chance.
    """

    support: float
    source: int
    extremum: Extremum | None


def explanations_of(template: Template) -> list[Explanation]:
    """The pattern and the extrema that may explain the examples, the likeliest first."""
    period = template.period
    examples = template.examples
    support = 0.0
    if len(template.misses):
        support = len(examples) * float(np.log(tuning.STRAY + _aimed(template.misses, period)).mean())
    explanations = [Explanation(support, template.shown, None)]

    for source in dict.fromkeys([0, *template.telling]):
        motion = template.motions[source]
        prior = 0.0
        if source not in (0, template.shown):
            if not _is_snapped_to(motion, examples):
                continue
            # Among many signals, one has peaks at a few examples by chance.
            prior = -np.log(len(template.motions))
        is_unsteady = motion.noise > tuning.UNSTEADY * size_of(motion, period)
        extrema = extrema_of(motion, period)
        widest_fall = max(extremum.usual_fall for extremum in extrema)
        for extremum in extrema:
            if len(examples) == 1 and extremum.usual_fall <= tuning.RIPPLE * widest_fall:
                # One cut lies on a peak of some quiet coordinate by chance.
                continue
            support = prior + _support(extremum, examples, widest_fall)
            if is_unsteady and not np.isin(examples, extremum.peaks).all():
                # Noise moves one coordinate's peaks much further than it does the whole pattern.
                support -= tuning.PATTERN_PRIOR
            if support > -tuning.PATTERN_PRIOR / 2:
                explanations.append(Explanation(support, source, extremum))
    return sorted(explanations, key=lambda each: -each.support)


def _is_snapped_to(motion: Motion, examples: Ints) -> bool:
    """Whether most examples lie on the very sample of one coordinate's minimum or maximum."""
    rises = np.diff(windows(motion.path, examples, 1), axis=1)
    turns = rises[:, 0] * rises[:, 1] < 0
    return bool(turns.mean(axis=0).max() > tuning.SNAPPED_SHARE)


def _support(extremum: Extremum, examples: Ints, widest_fall: float) -> float:
    period = extremum.period
    leading = extremum.peaks[extremum.leading]
    odds = _aimed(distance_to_nearest(examples, leading), period)
    # By chance, one cut in a period's samples would lie on the very peak.
    snapped = np.isin(examples, leading) * period
    # A lesser peak is seldom hit by chance either. But a click that snaps to a ripple was aimed at a pattern.
    tops = local_maxima(extremum.curve)
    rivals = np.searchsorted(tops, examples + period / 2) - np.searchsorted(tops, examples - period / 2)
    is_on_top = np.isin(examples, tops) & (extremum.heights_at(examples) > tuning.RIPPLE * widest_fall)
    snapped = np.maximum(snapped, is_on_top * period / np.maximum(rivals, 1))
    # A person snaps nearly all of their cuts or none, so that one exact hit among misses is chance.
    by_eye = np.log(tuning.STRAY + odds).sum() - tuning.PATTERN_PRIOR
    by_snapping = np.log(snapped + tuning.STRAY * (1 + odds)).sum()
    return float(np.logaddexp(by_eye, by_snapping))


def _aimed(distance: Floats, period: float) -> Floats:
    """How much likelier than by chance it is to land this far from a target, by a Laplace distribution."""
    scale = max(1.0, tuning.AIM * period)
    odds: Floats = period * np.exp(-distance / scale) / (2 * scale)
    return odds
