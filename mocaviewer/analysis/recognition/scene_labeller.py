"""Labels one scene, and again after each correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mocaviewer.analysis.recognition.decoding import Decoder
from mocaviewer.analysis.recognition.evidence import Evidence
from mocaviewer.analysis.recognition.others import (
    Recordings,
    annotated_others,
    annotated_views,
)
from mocaviewer.analysis.recognition.repetitions import RepetitionCutter
from mocaviewer.analysis.recognition.sample_features import SampleFeatures, features_for
from mocaviewer.analysis.recognition.scene_examples import PAUSE, UNNAMED
from mocaviewer.analysis.recognition.scene_model import learn
from mocaviewer.analysis.recognition.sequences import CALM
from mocaviewer.analysis.recognition.threads import on_one_core
from mocaviewer.analysis.recognition.video_features import VideoFeatures
from mocaviewer.analysis.recognition.views import own_camera, view_of
from mocaviewer.errors import InputError
from mocaviewer.model import Camera, Floats, Instance, Ints, Recording
from mocaviewer.model.source import FromVideo
from mocaviewer.progress import Progress, no_progress, part

# An instance may be this much longer than the longest that was annotated.
_LONGER = 1.3


@dataclass(frozen=True, eq=False)
class SuggestedLabels:
    """Instance k is samples `cuts[k]` to `cuts[k + 1]`, with `labels[k]` at `confidence[k]`, 0 to 1."""

    cuts: Ints
    labels: list[str]
    confidence: Floats


class SceneLabeller:
    """Labels one scene, again and again as it is corrected. Only the first answer takes seconds.

    Parameters
    ----------
    scene
        Its annotation plays no part here. The methods take the scene as it is annotated by then.
    others
        The recordings to learn from. Those without classes and copies of the scene are left out.
    video
        How to use the video in place of the markers.

    Attributes
    ----------
    source_count
        How many recordings it learnt from. With none, it can only tell pauses from movement at first.
    labels
        Those that it learnt from them.
    camera
        The scene's camera that it looks through, or None for markers.
    """

    @on_one_core()
    def __init__(
        self,
        scene: Recording,
        others: Recordings,
        progress: Progress = no_progress,
        video: FromVideo | None = None,
    ) -> None:
        if scene.sample_count < 2:
            raise InputError(f"{scene.name} is too short to label")
        self.camera: Camera | None = None
        self._video_features: VideoFeatures | None = None
        if video:
            self.camera = own_camera(scene, video)
            self._video_features = VideoFeatures(video)
            views, classed = annotated_views(scene, others, video)
            scene = self._as_seen(scene)
            measuring = part(progress, 0, 0.7)
            recordings, instances = _filmed(self._video_features, scene, views, classed, measuring)
            progress = part(progress, 0.7, 1)
        else:
            recordings, instances = annotated_others(scene, others)
        if all(each.label.casefold() == PAUSE for own in instances for each in own):
            recordings, instances = [], []
        # A recording may be learnt from through several cameras.
        self.source_count = len({rec.path or id(rec.annotation) for rec in recordings})
        features = self._video_features or features_for(scene, recordings)
        samples = features.samples(scene)
        if not recordings:
            recordings, instances = [scene], [_unnamed_movements(samples, scene.rate, features)]

        self._model = learn(recordings, instances, features, part(progress, 0, 0.9))
        self.labels = self._model.labels
        self._evidence = Evidence(samples, scene.rate, features, self._model, part(progress, 0.9, 1))
        self._links = {self.labels[k] for k in np.flatnonzero(self._model.is_linking)}
        self._longest = 0.0
        takes: dict[str, Recording] = {}
        for rec, own in zip(recordings, instances, strict=True):
            self._longest = max(self._longest, _longest_seconds(own, rec.rate))
            is_take = len(own) > 2 and len({each.label for each in own}) == 1
            if self.source_count and is_take and own[0].label not in self._links:
                takes.setdefault(own[0].label.casefold(), rec)
        self._repetitions = RepetitionCutter(takes)

    @on_one_core()
    def label(self, rec: Recording, rejected: Sequence[Instance] = ()) -> SuggestedLabels:
        """Labels for the instances that `rec` has. `rejected` holds stretches with a refused label."""
        labels, confidence = self._decoder(rec, rejected).label(rec.cuts)
        return self._only_where_filmed(rec, SuggestedLabels(rec.cuts, labels, confidence))

    @on_one_core()
    def cut_and_label(
        self,
        rec: Recording,
        rejected: Sequence[Instance] = (),
        *,
        keep_cuts: bool = True,
        progress: Progress = no_progress,
    ) -> SuggestedLabels:
        """Instances from the first action to the last; none if it is all pause.

        The labelled instances of `rec` stay. With `keep_cuts` so do its other cuts, and more may be added
        between them.
        """
        decoder = self._decoder(rec, rejected)
        labelled = _labelled(rec)
        kept = {cut for each in labelled for cut in (each.start, each.stop)}
        if keep_cuts:
            kept.update(rec.cuts.tolist())
        placed = sorted(kept)
        longest = _LONGER * max(self._longest, _longest_seconds(labelled, rec.rate))
        pause = self.labels[self._model.pause]

        cuts: set[int] = set()
        runs = decoder.runs(np.array(placed, dtype=np.intp), longest, progress)
        for run in runs:
            if run.label == pause:
                cuts.update((run.cuts[0], run.cuts[-1]))
            elif run.label in self._links:
                cuts.update(run.cuts)
            else:
                cuts.update(self._repetitions.cuts(self._as_seen(rec), run, labelled, placed))
        # A rest between two repetitions belongs to the first.
        for rest in self._repetitions.rests(runs, pause, rec.rate):
            cuts.discard(rest.cuts[0])
        all_cuts = np.array(sorted(cuts | kept))
        labels, confidence = decoder.label(all_cuts)
        found = _tidied(SuggestedLabels(all_cuts, labels, confidence), pause, kept)
        return self._only_where_filmed(rec, found)

    def _as_seen(self, rec: Recording) -> Recording:
        if self.camera:
            return view_of(rec, self.camera)
        return rec

    def _only_where_filmed(self, rec: Recording, found: SuggestedLabels) -> SuggestedLabels:
        """Where the video does not reach nothing seems to move, but that is no reason to say "pause"."""
        if not self._video_features:
            return found
        instances = [Instance(start, stop, "") for start, stop in pairwise(found.cuts.tolist())]
        filmed = self._video_features.filmed(self._as_seen(rec), instances)
        labelled = {each.start for each in _labelled(rec)}
        labels, confidence = list(found.labels), found.confidence.copy()
        for number, each in enumerate(instances):
            if number not in filmed and each.start not in labelled:
                labels[number] = UNNAMED
                confidence[number] = 0
        return replace(found, labels=labels, confidence=confidence)

    def _decoder(self, rec: Recording, rejected: Sequence[Instance]) -> Decoder:
        labelled = _labelled(rec)
        if not self.source_count and not labelled:
            raise InputError(
                f"there is nothing to learn labels for {rec.name} from: label one of its instances, or add "
                "another recording with the same markers, or with video, that is cut, and labelled or named "
                "after its action"
            )
        return Decoder(self._model, self._evidence, labelled, rejected)


def _filmed(
    features: VideoFeatures,
    scene: Recording,
    views: list[Recording],
    instances: list[list[Instance]],
    progress: Progress,
) -> tuple[list[Recording], list[list[Instance]]]:
    """What the other videos show of their instances. Only the scene's own video has to be readable."""
    readable = features.readable([scene, *views], progress)
    kept = [position - 1 for position in readable[1:]]
    return features.filmed_only([views[k] for k in kept], [instances[k] for k in kept], no_progress)


def _labelled(rec: Recording) -> list[Instance]:
    return [each for each in rec.instances if each.label.strip()]


def _longest_seconds(instances: Sequence[Instance], rate: float) -> float:
    return max((each.stop - each.start for each in instances), default=0) / rate


def _unnamed_movements(samples: Floats, rate: float, features: SampleFeatures) -> list[Instance]:
    """The seconds of a scene in which something moves, to learn what is no pause and how movements vary."""
    activity = features.activity(samples, rate)
    last = len(samples) - 1
    cuts = [*range(0, last, max(1, round(rate))), last]
    seconds = [Instance(start, stop, UNNAMED) for start, stop in pairwise(cuts)]
    return [each for each in seconds if activity[each.rows].mean() > CALM] or seconds


def _tidied(found: SuggestedLabels, pause: str, kept: set[int]) -> SuggestedLabels:
    """With neighbouring pauses joined, and none at either end, unless the person cut there."""
    cuts = found.cuts.tolist()
    # Beyond the ends nothing is being done either.
    is_pause = [True, *(label == pause for label in found.labels), True]
    needed = [k for k, cut in enumerate(cuts) if cut in kept or not (is_pause[k] and is_pause[k + 1])]
    starts = needed[:-1]
    return SuggestedLabels(found.cuts[needed], [found.labels[k] for k in starts], found.confidence[starts])
