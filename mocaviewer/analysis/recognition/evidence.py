"""What the classifiers make of one scene. It is worked out once, so that a correction costs little."""

from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.recognition.clips import clips_at
from mocaviewer.analysis.recognition.kernel_ridge import KernelRidge
from mocaviewer.analysis.recognition.sample_features import SampleFeatures
from mocaviewer.analysis.recognition.scene_model import SceneModel
from mocaviewer.analysis.recognition.sequences import CALM, SHORTEST, possible_cuts
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress, no_progress
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import distance_to_nearest

_WINDOW_SECONDS = (1.0, 4.0)
_COURSE_SECONDS = 2.4
_STEP_SECONDS = 0.1
_CLEAR_OF_REST_SECONDS = 0.5
# Added to every chance, so that no one classifier can rule a label out.
DOUBT = 0.01


class Classified(NamedTuple):
    """For each of some stretches, where it lies in the space of descriptors and the chance of each label."""

    points: Floats
    probabilities: Floats


class Evidence:
    """The classifiers' answers for a scene, before anything that a person said of it.

    Attributes
    ----------
    activity
        How fast things move at each sample.
    possible_cuts
        The samples at which an instance could start or stop.
    step, middles
        The samples from one window to the next, and the middle sample of each.
    windows
        For each length of window, what those windows look like.
    courses : (windows, labels)
        The chance of each label at each of the `middles`, by the course of the movement around it.
    """

    def __init__(
        self, samples: Floats, rate: float, features: SampleFeatures, model: SceneModel, progress: Progress
    ) -> None:
        self.samples = samples
        self.rate = rate
        self._features = features
        self._model = model
        self._known: dict[tuple[int, int], tuple[Floats, Floats]] = {}
        self.activity = features.activity(samples, rate)

        self.step = max(1, round(_STEP_SECONDS * rate))
        self.middles = np.arange(0, len(samples), self.step) + self.step // 2
        self.windows = [
            self._classify(model.of_windows, features, self._around_middles(seconds), progress)
            for seconds in _WINDOW_SECONDS
        ]
        around = self._around_middles(_COURSE_SECONDS)
        self.courses = self._classify(model.of_courses, features.of_courses(), around, progress).probabilities
        self.possible_cuts = self._with_changes_of_label(possible_cuts(self.activity, rate))

    def instances(self, spans: Ints, progress: Progress = no_progress) -> Classified:
        """For (stretches, 2) first and last samples. What the chances lack of 1 is that it is no instance."""
        wanted = [(start, stop) for start, stop in spans.tolist()]
        new = [span for span in wanted if span not in self._known]
        if new:
            classified = self._classify(self._model.of_instances, self._features, np.array(new), progress)
            self._known.update(zip(new, zip(*classified, strict=True), strict=True))
        points, probabilities = zip(*(self._known[span] for span in wanted), strict=True)
        return Classified(np.array(points), np.array(probabilities))

    def _around_middles(self, seconds: float) -> Ints:
        reach = max(1, round(seconds * self.rate / 2))
        return np.column_stack([self.middles - reach, self.middles + reach])

    def _with_changes_of_label(self, cuts: Ints) -> Ints:
        """Quick actions run into each other without slowing down, so cut where the likeliest one changes."""
        likeliest = smooth(np.log(self.courses + DOUBT), 1).argmax(axis=1)
        changes = (np.flatnonzero(np.diff(likeliest)) + 1) * self.step
        is_new = distance_to_nearest(changes, cuts) > SHORTEST * self.rate
        # Beside a rest, the start or end of the movement is the better cut.
        calm = np.flatnonzero(self.activity < CALM)
        is_in_movement = distance_to_nearest(changes, calm) > _CLEAR_OF_REST_SECONDS * self.rate
        return np.union1d(cuts, changes[is_new & is_in_movement])

    def _classify(
        self, classifier: KernelRidge, features: SampleFeatures, spans: Ints, progress: Progress
    ) -> Classified:
        clips = clips_at(self.samples, self.rate, spans)
        points, probabilities = [], []
        for rows in clips.batches():
            progress(rows.start / len(clips))
            points.append(classifier.points(features.describe(clips[rows])))
            probabilities.append(classifier.probabilities(points[-1])[:, : len(self._model.labels)])
        return Classified(np.concatenate(points), np.concatenate(probabilities))
