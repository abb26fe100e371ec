"""The alignments of a video with the markers that fit best, allowing for clocks that drift."""

from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.sync.correlation import moments, moments_by_shift, scale_of
from mocaviewer.analysis.sync.timing import Timing
from mocaviewer.analysis.sync.travel import Travel
from mocaviewer.model import Floats
from mocaviewer.progress import Progress
from mocaviewer.signals.peaks import local_maxima, spaced
from mocaviewer.signals.sampling import TINY

_MOST_DRIFT = 0.015
"""A camera that waits 33 ms between frames and says 30 a second drifts by 0.01."""
# A share of the shorter of the two.
_LEAST_OVERLAP = 1 / 3
_MOST_STEPS = 3000
_CANDIDATES = 8
# Below this share of its usual top speed, a video is still.
_STILL = 0.1
# Alignments nearer than this many steps are the same one.
_SAME = 3
# Pieces of this length are each shifted on their own, by up to this much, in this many steps.
_PIECE_SECONDS, _WANDER_SECONDS, _WANDER_STEPS = 1.5, 0.3, 61
_IN_STEP_SECONDS = 0.025


class Alignment(NamedTuple):
    """How well a video fits the markers at one timing.

    Attributes
    ----------
    offset, pace
        As in `Timing`.
    overlap
        The seconds that the video and the markers then share.
    fit
        0 where the markers explain nothing of the video's motion, and higher the more they do.
    score
        `fit`, lowered if the overlap is partial.
    """

    offset: float
    pace: float
    overlap: float
    fit: float
    score: float


class Search:
    """Compares the markers' movement with a video's, step by step, at any timing.

    Attributes
    ----------
    markers, video
        How far each has moved, on its own clock.
    step
        The seconds between two of the video's frames that were compared.
    centre
        The video's seconds around which its movement lies, where a change of pace shifts the least.
    """

    def __init__(self, markers: Travel, video: Travel) -> None:
        self.markers = markers
        self.video = video
        self.step = float(np.median(np.diff(video.times)))
        self._edges = _edges(video, self.step)
        self._video_steps = _standardised(video.moved(self._edges))
        self._marker_scale = scale_of(markers.moved(_edges(markers, self.step)))
        self._most_overlap = min(video.duration, markers.duration)
        energy = (self._video_steps[:, 1:] ** 2).sum(axis=1) + TINY
        self.centre = float(np.average(self._edges[1:] - self.step / 2, weights=energy))

    def scan(self, progress: Progress) -> tuple[Floats, Floats, Floats]:
        """Offsets at a pace of 1, and for each the best pace around `centre` and its score."""
        # Long recordings are told apart by their slow changes, and fine steps would take too long.
        step = max(self.step, self.video.duration / _MOST_STEPS)
        # From one pace to the next, the video's length changes by about three steps.
        each_way = round(_MOST_DRIFT * self.video.duration / step / 3)
        paces = 1 + np.arange(-each_way, each_way + 1) * _MOST_DRIFT / max(each_way, 1)
        least_overlap = max(3, int(_LEAST_OVERLAP * self._most_overlap / step))
        offsets = np.arange(-self.video.duration, self.markers.duration, step / 2)
        # The markers are cut into steps twice, so that offsets are tried at every half step.
        marker_steps = {
            start: _standardised(self.markers.moved(_edges(self.markers, step, start)))
            for start in (0, step / 2)
        }
        scores = np.zeros((len(paces), len(offsets)))
        for row, pace in enumerate(paces):
            progress(row / len(paces))
            video_steps = _standardised(self.video.moved(_edges(self.video, step / pace)))
            tried = []
            their_scores = []
            for start, steps in marker_steps.items():
                shifts, overlaps, fits = moments_by_shift(steps, video_steps, least_overlap)
                tried.append(start + shifts * step + (pace - 1) * self.centre)
                their_scores.append(self._weighed(fits.information(), overlaps * step))
            x = np.concatenate(tried)
            y = np.concatenate(their_scores)
            order = np.argsort(x)
            scores[row] = np.interp(offsets, x[order], y[order], left=0, right=0)
        return offsets, paces[scores.argmax(axis=0)], scores.max(axis=0)

    def best(self, offsets: Floats, paces: Floats, scores: Floats) -> list[Alignment]:
        """The distinct peaks of a scan, refined, best first."""
        tops = local_maxima(scores)
        tops = tops[spaced(tops, scores[tops], 2 * _SAME)]
        tops = tops[np.argsort(-scores[tops])[:_CANDIDATES]]
        alignments = [self.refined(offsets[top], paces[top]) for top in tops]
        kept: list[Alignment] = []
        for each in sorted(alignments, key=lambda each: -each.score):
            if all(abs(self.steady(each) - self.steady(other)) > _SAME * self.step for other in kept):
                kept.append(each)
        return kept

    def steady(self, alignment: Alignment | Timing) -> float:
        """The offset at a pace of 1 that agrees with an alignment in the midst of the movement."""
        return alignment.offset + (alignment.pace - 1) * self.centre

    def refined(self, steady: float, pace: float | None = None) -> Alignment:
        """The top of the nearest peak. Without a `pace` to start from, it stays 1."""
        from scipy.optimize import minimize

        # The change of pace that moves either end of the overlap by one step.
        pace_step = self.step / self._most_overlap * 2

        def changed(by_steps: Floats) -> Alignment:
            new_pace = 1.0
            if pace is not None:
                new_pace = float(np.clip(pace + by_steps[1] * pace_step, 1 - _MOST_DRIFT, 1 + _MOST_DRIFT))
            offset = steady + by_steps[0] * self.step - (new_pace - 1) * self.centre
            return self._alignment(float(offset), new_pace)

        unknowns = 2
        if pace is None:
            unknowns = 1
        # The search starts with no change, and with half a step in each unknown.
        simplex = np.eye(unknowns + 1, unknowns, -1) / 2
        options = {"initial_simplex": simplex, "xatol": 0.02, "fatol": 0.01}
        top = minimize(lambda x: -changed(x).score, np.zeros(unknowns), method="Nelder-Mead", options=options)
        return changed(top.x)

    def _alignment(self, offset: float, pace: float) -> Alignment:
        marker_steps, video_steps, _ = self.paired(offset, pace)
        overlap = len(marker_steps) * self.step
        if len(marker_steps) <= 2:
            return Alignment(offset, pace, overlap, fit=0.0, score=0.0)
        fit = moments(marker_steps, video_steps).information()
        return Alignment(offset, pace, overlap, float(fit[0]), float(self._weighed(fit, overlap)[0]))

    def paired(self, offset: float, pace: float, shift: float = 0.0) -> tuple[Floats, Floats, Floats]:
        """The markers' and the video's steps where both exist, and their mocap seconds.

        `shift` takes the markers' steps from that much later, for the same steps of the video.
        """
        edges = offset + self._edges * pace
        first, stop = np.searchsorted(edges, (0, self.markers.duration))
        edges = edges[first : max(stop, first + 1)]
        seen = self._video_steps[first : first + max(len(edges) - 1, 0)]
        return self.markers.moved(edges + shift) / self._marker_scale, seen, edges[1:] - self.step / 2

    def moving_seconds(self, alignment: Alignment) -> float:
        """How long the video moves where the markers overlap it. Stillness matches any other stillness."""
        _, video_steps, _ = self.paired(alignment.offset, alignment.pace)
        speed = video_steps[:, 0]
        return float(np.sum(speed > _STILL * np.percentile(speed, 95))) * self.step

    def in_step(self, alignment: Alignment) -> float:
        """The share of the movement whose own best shift, piece by piece, is this alignment.

        Another take of the same action can fit well overall, but runs ahead here and behind there.
        """
        marker_steps, video_steps, _ = self.paired(alignment.offset, alignment.pace)
        video_steps = video_steps - video_steps.mean(axis=0)
        weights = moments(marker_steps, video_steps).weights()[0]
        piece_count = max(2, round(len(video_steps) * self.step / _PIECE_SECONDS))
        piece_starts = np.linspace(0, len(video_steps), piece_count, endpoint=False, dtype=int)
        shifts = np.linspace(-_WANDER_SECONDS, _WANDER_SECONDS, _WANDER_STEPS)
        errors = []
        for shift in shifts:
            moved, _, _ = self.paired(alignment.offset, alignment.pace, shift)
            moved -= moved.mean(axis=0)
            predicted = np.column_stack([moved[:, 0], moved[:, 1:] @ weights])
            squared_errors = ((video_steps - predicted) ** 2).sum(axis=1)
            errors.append(np.add.reduceat(squared_errors, piece_starts))
        best_shifts = shifts[np.argmin(errors, axis=0)]
        is_in_step = np.abs(best_shifts) <= max(_IN_STEP_SECONDS, 0.75 * self.step)
        # A piece counts by how much its shift matters, so a still one hardly does.
        return float(np.average(is_in_step, weights=np.ptp(errors, axis=0) + TINY))

    def _weighed(self, information: Floats, overlap: Floats | float) -> Floats:
        """A short overlap fits more easily by chance."""
        result: Floats = information * np.minimum(overlap / self._most_overlap, 1)
        return result


def _standardised(steps: Floats) -> Floats:
    return steps / scale_of(steps)


def _edges(travel: Travel, step: float, start: float = 0.0) -> Floats:
    """The seconds at which steps of this length begin and end."""
    return np.arange(start, travel.duration + step / 100, step)
