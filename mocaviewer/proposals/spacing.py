"""How long an instance lasts, from example cuts that may be few, uneven or far apart."""

import numpy as np

from mocaviewer.model import Ints
from mocaviewer.model.arrays import runs
from mocaviewer.proposals import tuning
from mocaviewer.proposals.hints import Feedback
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.periods import find_periods
from mocaviewer.signals.sampling import weighted_median

# Examples nearer than so many samples are a cut and its double, at any rate.
_FEWEST_SAMPLES = 4


def periods_meant(feedback: Feedback, motion: Motion) -> list[float]:
    """The instance length that the examples ask for, then the motion's own if they may have skipped some."""
    cuts = feedback.examples
    own = find_periods(motion.trimmed())
    distances = np.diff(cuts)
    distances = distances[distances >= max(_FEWEST_SAMPLES, tuning.SHORTEST_SECONDS * motion.rate)]
    if not own:
        if not len(distances):
            return []
        return [float(np.percentile(distances, 50, method="lower"))]
    natural = max(own)
    if not len(distances):
        return [natural]

    meant = float(np.median(distances))
    is_refused = _refuses_rhythm(feedback, meant, natural)
    if not is_refused and not _are_neighbours(cuts, distances, motion, natural):
        adjacent = distances[distances < tuning.ADJACENT * natural]
        if len(adjacent):
            meant = float(np.median(adjacent))
        elif not _are_similar(distances) or nearest_period(meant, own) is None:
            return [natural]
    # A few distances measure a period roughly, so the rhythm of the whole recording has a say.
    rhythm = nearest_period(meant, own) or meant
    period = float(np.average([meant, rhythm], weights=[len(distances), tuning.OWN_RHYTHM]))
    if period > tuning.ADJACENT * natural:
        return [period, natural]
    return [period]


def nearest_period(guess: float, own: list[float]) -> float | None:
    """The one of a motion's own periods that is nearest to `guess`; None if none is near."""
    errors = np.abs(np.log(np.divide(own, guess)))
    if not own or errors.min() >= np.log(tuning.NEAR_PERIOD):
        return None
    return own[int(errors.argmin())]


def _are_neighbours(cuts: Ints, distances: Ints, motion: Motion, natural: float) -> bool:
    """Whether the person means each example to start the next instance, whatever the motion's rhythm."""
    middle = np.median(distances)
    are_even = np.mean(np.abs(np.log(distances / middle)) < tuning.EVEN) >= tuning.MOSTLY
    # The more distances agree, the more repetitions an instance may be meant to hold.
    if are_even and middle < tuning.GROUPED * len(distances) * natural:
        return True
    # With pauses between them, each example marks a whole gesture, such as waving, and not one stroke.
    return len(distances) > 1 and _are_similar(distances) and _pauses_between(cuts, motion, natural)


def _refuses_rhythm(feedback: Feedback, distance: float, natural: float) -> bool:
    """Whether two of the motion's repetitions in a row were rejected, among the examples or just after."""
    rejected = feedback.rejected
    rejected = rejected[(rejected > feedback.examples[0]) & (rejected < feedback.examples[-1] + distance)]
    return bool((np.diff(rejected) < tuning.ADJACENT * natural).any())


def _are_similar(distances: Ints) -> bool:
    return bool(distances.max() < tuning.SIMILAR * distances.min())


def _pauses_between(cuts: Ints, motion: Motion, stroke: float) -> bool:
    """Whether the movement stops for longer than a stroke between every two cuts."""
    speed = motion.speed(2 * tuning.SHAPE_SMOOTHING * stroke)
    pauses = runs(speed < tuning.PAUSED * weighted_median(speed))
    middles = pauses[np.diff(pauses)[:, 0] > stroke].mean(axis=1)
    return bool(np.diff(np.searchsorted(middles, cuts)).all())
