"""Find where a video lies on the markers' clock, and say how far that can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from os import PathLike
from typing import Literal, NamedTuple

import numpy as np

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.analysis.sync.search import Alignment, Search
from mocaviewer.analysis.sync.timing import Timing
from mocaviewer.analysis.sync.travel import marker_travel, video_travel
from mocaviewer.errors import FileError, InputError
from mocaviewer.model import Floats, Recording
from mocaviewer.progress import Progress, no_progress, part
from mocaviewer.signals.flow import VideoMotion, video_motion

Verdict = Literal["matched", "ambiguous", "unrelated"]

_SHORTEST_SECONDS, _FEWEST_STEPS = 0.5, 10
# Each of these ranges takes a measure of `_Evidence` from "tells nothing" to "beyond doubt".
_FIT = (0.5, 2.0)
_LEAD = (0.05, 0.35)
_IN_STEP = (0.6, 0.9)
_SECONDS = (0.0, 5.0)
_TRUSTED = 0.5
# In less, whatever else is amiss is put down to there being too little.
_SHORT_SECONDS = 4.0
# A rival that shares this much of the best one's overlap is judged on its fit alone.
_FAIR_OVERLAP = 0.6
# Drift has to improve the fit by this much.
_DRIFT_GAIN = 0.15
_MOST_ALTERNATIVES = 4
# Of the progress, the part that measuring the video takes.
_FLOW_SHARE = 0.9


class Candidate(NamedTuple):
    """One way for a video to lie on the markers' clock.

    Attributes
    ----------
    offset
        Mocap seconds at the video's first frame, if the video's own frame rate is trusted.
    drift
        The timing that fits better, where the two clocks disagree.
    """

    offset: float
    drift: Timing | None = None

    def timing(self, *, drift: bool = True) -> Timing:
        """With any drift corrected, or if `drift` is false, the offset alone."""
        if drift and self.drift is not None:
            return self.drift
        return Timing(self.offset)


@dataclass(frozen=True, eq=False)
class Match:
    """What automatic sync found for one video.

    Attributes
    ----------
    candidates
        The best, then any that repetition makes nearly as good.
    confidence
        0 to 1. From 0.5 the `verdict` is "matched". It is a score, not a probability.
    message
        The verdict, in words.
    offsets, scores
        How well each offset fits, for a plot.
    method
        What the offset rests on.
    """

    candidates: tuple[Candidate, ...]
    confidence: float
    verdict: Verdict
    message: str
    offsets: Floats = field(repr=False)
    scores: Floats = field(repr=False)
    search: Search | None = field(default=None, repr=False)
    method: Literal["motion", "clap", "sound"] = "motion"

    @property
    def offset(self) -> float:
        """Mocap seconds at the video's first frame, at the video's own frame rate."""
        return self.candidates[0].offset

    @property
    def drift(self) -> Timing | None:
        """The timing that fits better than `offset`, where the two clocks disagree."""
        return self.candidates[0].drift


def find_sync(rec: Recording, video: str | PathLike[str], progress: Progress = no_progress) -> Match:
    """Match a video's optical flow against the markers' movement. Any sync it has plays no part.

    Parameters
    ----------
    rec
        A recording with markers.
    video
        The video file, which need not be one of the recording's cameras.
    progress
        Called with the share of the work that is done.

    Returns
    -------
    Match
        The offset, any drift, and how far they can be trusted. `rec` is not changed.
    """
    if not cleaned(rec).marker_names:
        raise InputError(f"{rec.name} has no markers to match a video against")
    motion = video_motion(video, part(progress, 0, _FLOW_SHARE))
    if len(motion.speed) < _FEWEST_STEPS or motion.times[-1] < _SHORTEST_SECONDS:
        raise FileError(str(video), "is too short to be matched")
    return match_motion(rec, motion, part(progress, _FLOW_SHARE, 1))


def match_motion(rec: Recording, motion: VideoMotion, progress: Progress = no_progress) -> Match:
    """`find_sync`, for a video whose motion has been measured."""
    step = float(np.median(np.diff(motion.times)))
    if (rec.sample_count - 1) / rec.rate < max(_SHORTEST_SECONDS, _FEWEST_STEPS * step):
        raise InputError(f"{rec.name} is too short to match a video against")
    search = Search(marker_travel(cleaned(rec)), video_travel(motion))
    offsets, paces, scores = search.scan(progress)
    found = search.best(offsets, paces, scores)
    progress(1.0)
    if not found:
        message = "Nothing moves in the video."
        if motion.speed.any():
            message = "Nothing moves in the markers."
        return Match((Candidate(0.0),), 0.0, "unrelated", message, offsets, scores, search)

    best, *others = found
    leads = [_lead(best, other) for other in others]
    seconds = search.moving_seconds(best)
    evidence = _Evidence(
        fit=_sureness(best.fit, _FIT),
        in_step=_sureness(search.in_step(best), _IN_STEP),
        distinct=_sureness(min(leads, default=1), _LEAD),
        length=_sureness(seconds, _SECONDS),
    )
    verdict, message = _judged(evidence, seconds)
    candidates = [_candidate(search, best)]
    if verdict == "ambiguous":
        rivals = [other for other, lead in zip(others, leads, strict=True) if lead < _LEAD[1]]
        candidates += [_candidate(search, rival) for rival in rivals[:_MOST_ALTERNATIVES]]
    elif verdict == "unrelated":
        candidates = [Candidate(candidates[0].offset)]
    return Match(tuple(candidates), prod(evidence), verdict, message, offsets, scores, search)


class _Evidence(NamedTuple):
    """Four reasons to trust the best alignment, each from 0 to 1. Their product is the confidence.

    Attributes
    ----------
    fit
        The markers explain the video's motion.
    in_step
        They do so at the same shift all the way through.
    distinct
        No other alignment fits nearly as well.
    length
        There is enough movement to compare.
    """

    fit: float
    in_step: float
    distinct: float
    length: float


def _lead(best: Alignment, other: Alignment) -> float:
    """The share by which another alignment fits worse. One with a much shorter overlap is marked down."""
    weight = min(1, other.overlap / best.overlap / _FAIR_OVERLAP)
    return 1 - other.fit * weight / best.fit


def _judged(evidence: _Evidence, seconds: float) -> tuple[Verdict, str]:
    """The verdict, and a message that names the weakest evidence. The video moves for `seconds`."""
    if prod(evidence) >= _TRUSTED:
        return "matched", "The video's motion follows the markers."
    fit, in_step, distinct, length = evidence
    is_short = seconds < _SHORT_SECONDS
    if fit < min(_TRUSTED, length) or fit < min(in_step, distinct, length):
        return "unrelated", "The video's motion does not follow the markers. It may show something else."
    if length < _TRUSTED or (is_short and min(length, in_step) < distinct):
        return "ambiguous", f"Only {seconds:.1f} s of movement can be compared: too little to be sure."
    if in_step < max(_TRUSTED, distinct) and not is_short:
        message = "The movement is alike but does not keep in step. The video may be of another take."
        return "unrelated", message
    return "ambiguous", "The movement repeats, so other offsets fit nearly as well."


def trusted_timings(matches: Mapping[int, Match], *, drift: bool = True) -> dict[int, Timing]:
    """The timings of the cameras that matched, the surest first."""
    matched = [camera for camera, match in matches.items() if match.verdict == "matched"]
    matched.sort(key=lambda camera: -matches[camera].confidence)
    return {camera: matches[camera].candidates[0].timing(drift=drift) for camera in matched}


def _sureness(measure: float, between: tuple[float, float]) -> float:
    return float(np.interp(measure, between, (0, 1)))


def _candidate(search: Search, alignment: Alignment) -> Candidate:
    """Drift is believed only if it fits clearly better and adds up to a frame."""
    steady = search.refined(search.steady(alignment))
    adds_up = abs(alignment.pace - 1) * alignment.overlap > search.step
    if adds_up and alignment.fit > steady.fit + _DRIFT_GAIN:
        return Candidate(search.steady(alignment), Timing(alignment.offset, alignment.pace))
    return Candidate(steady.offset)
