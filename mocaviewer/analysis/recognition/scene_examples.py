"""The training examples for scenes: annotated instances, and pauses and mixtures made up from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mocaviewer.analysis.recognition.clips import Clips, clips_in
from mocaviewer.analysis.recognition.label_kinds import linking_labels, net_shifts, still_labels
from mocaviewer.analysis.recognition.sample_features import SampleFeatures
from mocaviewer.analysis.recognition.staging import Staging
from mocaviewer.analysis.recognition.variations import recut
from mocaviewer.model import Floats, Instance, Ints
from mocaviewer.progress import Progress, part

PAUSE = "pause"
UNNAMED = ""
_INSTANCES = 5000
_WINDOWS = 3500
_WINDOW_SECONDS = (0.5, 5.0)
_COURSE_SECONDS = (1.7, 3.4)
_MADE_UP_PAUSES = 0.08
# The shares of made-up pauses that drift one way, and of links that get a made-up way if no scene has them.
_DRIFTING_PAUSES = 0.7
_REROUTED_LINKS = 0.4
# In a take of its own, carrying looks little like it does between two actions.
_LINK_IN_SCENE_WEIGHT = 4


class TrainingSet:
    """Examples for the classifiers of whole instances, of windows, and of the course around an instant.

    A scene is a recording with several labels, and a take is one with a single label.

    Attributes
    ----------
    labels, pause
        The classes, and the position of the pause among them. In examples of instances, one number more
        stands for a stretch that is no single instance.
    is_linking
        Which labels come up between others, as carrying does. The pause may be one.
    is_still
        Which labels hold no movement: the pause, and any held pose.
    sequences
        The classes of each scene's instances, in order.
    """

    def __init__(
        self,
        streams: Sequence[Floats],
        rates: Sequence[float],
        instances: Sequence[Sequence[Instance]],
        features: SampleFeatures,
    ) -> None:
        self._features = features
        self._random = np.random.default_rng(0)
        is_scene = np.array([len({each.label for each in own}) > 1 for own in instances])
        clips = _without_rests(clips_in(streams, rates, instances), is_scene)
        self._clips = clips
        self._in_scene = is_scene[clips.sources]

        names = {each.label for own in instances for each in own}
        pause = next((name for name in names if name.casefold() == PAUSE), PAUSE)
        self.labels = tuple(sorted(names | {pause}))
        self.pause = self.labels.index(pause)
        self._classes = np.searchsorted(self.labels, clips.labels)
        self.sequences = [self._classes[clips.sources == source] for source in np.flatnonzero(is_scene)]

        ends = np.cumsum([len(stream) for stream in streams])
        starts = np.append(0, ends[:-1])
        self._recording_bounds = np.column_stack([starts, ends - 1])[clips.sources]
        same_recording = np.diff(clips.sources) == 0
        self._followed = np.flatnonzero(self._in_scene[1:] & same_recording)

        self.is_linking = linking_labels(clips, self._classes, self._in_scene, len(self.labels))
        self._is_link = self.is_linking[self._classes] & (self._classes != self.pause)
        activities = [features.activity(stream, rate) for stream, rate in zip(streams, rates, strict=True)]
        self.is_still = still_labels(clips, self._classes, np.concatenate(activities), len(self.labels))
        self.is_still[self.pause] = True
        # The clips of one label in one recording are a group.
        self._groups = self._classes * len(streams) + clips.sources

    def instances(self, progress: Progress) -> tuple[Floats, Ints]:
        """Descriptors and classes of single instances, and of stretches that hold more."""
        drawn = self._draw(_INSTANCES, self._weights_by_group())
        single = self._with_single_links(recut(self._clips[drawn], self._random), drawn)
        descriptors, classes = self._augmented(single, drawn, self._features, part(progress, 0, 0.8))
        parts = [descriptors]
        padded = self._padded_with_rest(drawn[: len(drawn) // 6])
        across = self._across_labels(len(drawn) // 9)
        for mixed, stage in ((padded, part(progress, 0.8, 0.9)), (across, part(progress, 0.9, 1))):
            if len(mixed):
                staging = Staging.unchanged(len(mixed))
                parts.append(self._features.describe_augmented(mixed, staging, self._random, stage))
        descriptors = np.concatenate(parts)
        mixtures = np.full(len(descriptors) - len(classes), len(self.labels))
        return descriptors, np.concatenate([classes, mixtures])

    def windows(self, progress: Progress) -> tuple[Floats, Ints]:
        """Descriptors of windows of any length, and the class at the middle of each."""
        return self._around_instants(_WINDOW_SECONDS, self._features, progress)

    def courses(self, progress: Progress) -> tuple[Floats, Ints]:
        """Descriptors of the course around instants, and the class at each."""
        return self._around_instants(_COURSE_SECONDS, self._features.of_courses(), progress)

    def _around_instants(
        self, seconds_range: tuple[float, float], features: SampleFeatures, progress: Progress
    ) -> tuple[Floats, Ints]:
        drawn = self._draw(_WINDOWS, self._weights_by_time())
        clips = self._clips[drawn]
        shortest, longest = np.log(seconds_range)
        seconds = np.exp(self._random.uniform(shortest, longest, len(clips)))
        reach = seconds * clips.rates / 2
        middle = self._random.uniform(*clips.spans.T)
        spans = np.column_stack([middle - reach, middle + reach]).round().astype(np.intp)
        windows = replace(clips, spans=spans, runs=self._recording_bounds[drawn])
        return self._augmented(windows, drawn, features, progress)

    def _weights_by_group(self) -> Floats:
        """Each group weighs 1, so that a scene's few instances are not drowned by a take's many."""
        return 1 / np.bincount(self._groups)[self._groups]

    def _weights_by_time(self) -> Floats:
        """Each recording weighs as by group. Within it, a label that lasts longer gets somewhat more."""
        seconds, sources = self._clips.seconds, self._clips.sources
        group_seconds = np.bincount(self._groups, seconds)[self._groups]
        weights = seconds / np.sqrt(group_seconds)
        wanted_totals = np.bincount(sources, self._weights_by_group())[sources]
        return weights * wanted_totals / np.bincount(sources, weights)[sources]

    def _draw(self, count: int, weights: Floats) -> Ints:
        """Which clips to vary. All actions weigh the same: the next scene may well hold the rarer ones."""
        classes = self._classes
        label_weights = np.bincount(classes, weights)
        usual = np.median(label_weights[np.unique(classes)])
        is_action = ~self.is_linking[classes]
        weights[is_action] *= usual / label_weights[classes[is_action]]
        weights[self._is_link & self._in_scene] *= _LINK_IN_SCENE_WEIGHT
        steps = (np.arange(count) + 0.5) / count * weights.sum()
        return self._random.permutation(np.searchsorted(weights.cumsum(), steps))

    def _with_single_links(self, clips: Clips, drawn: Ints) -> Clips:
        """With most links from takes as one move from rest to rest, which is how they come in a scene."""
        random = self._random
        is_single = self._is_link[drawn] & ~self._in_scene[drawn] & (random.random(len(drawn)) < 0.7)
        spans = np.where(is_single[:, None], self._clips.spans[drawn], clips.spans)
        # Of a move out and back, take either half.
        singles = np.flatnonzero(is_single)
        returning = singles[net_shifts(self._clips[drawn[singles]]) < 0.4]
        replaced_end = random.integers(2, size=len(returning))
        spans[returning, replaced_end] = spans[returning].sum(axis=1) // 2
        return replace(clips, spans=spans)

    def _augmented(
        self, clips: Clips, drawn: Ints, features: SampleFeatures, progress: Progress
    ) -> tuple[Floats, Ints]:
        """Descriptors and classes of made-up takes of `clips`, which were cut from the `drawn` ones."""
        random, count = self._random, len(clips)
        classes = self._classes[drawn]
        frozen = random.random(count) < _MADE_UP_PAUSES
        drifting = frozen & (random.random(count) < _DRIFTING_PAUSES)
        in_no_scene = ~np.isin(classes, self._classes[self._in_scene])
        new_ways = self._is_link[drawn] & in_no_scene & (random.random(count) < _REROUTED_LINKS)
        staging = Staging(frozen, self.is_linking[classes], rerouted=drifting | new_ways)

        # A pause may be of any length, and playing a clip at another rate gives it one.
        pause_seconds = np.exp(random.normal(0.3, 0.7, count))
        rates = np.where(frozen, clips.rates * clips.seconds / pause_seconds, clips.rates)
        descriptors = features.describe_augmented(replace(clips, rates=rates), staging, random, progress)
        return descriptors, np.where(frozen, self.pause, classes)

    def _padded_with_rest(self, drawn: Ints) -> Clips:
        """Actions with a long rest before, after or around them."""
        clips = self._clips[drawn[~self.is_still[self._classes[drawn]]]]
        rest = np.maximum(clips.seconds, 1) * clips.rates * self._random.uniform(0.6, 2.5, len(clips))
        before = self._random.uniform(-0.3, 1.3, len(clips)).clip(0, 1)
        padding = np.column_stack([-rest * before, rest * (1 - before)]).astype(np.intp)
        return replace(clips, spans=clips.spans + padding, runs=clips.spans)

    def _across_labels(self, count: int) -> Clips:
        """Stretches of the scenes that no one label covers most of."""
        clips, random = self._clips, self._random
        first = random.choice(self._followed, min(5 * count, 50 * len(self._followed)))
        last = np.minimum(first + random.integers(1, 4, len(first)), len(clips) - 1)
        lengths = np.diff(clips.spans).ravel()
        inward = random.uniform(0, 0.5, (2, len(first)))
        start = clips.spans[first, 0] + (lengths[first] * inward[0]).astype(np.intp)
        stop = clips.spans[last, 1] - (lengths[last] * inward[1]).astype(np.intp)

        # The runs of the up to four instances that a stretch touches, and the most that one of them covers.
        runs = clips.runs[np.minimum(first + np.arange(4)[:, None], last)]
        covered = (np.minimum(stop, runs[..., 1]) - np.maximum(start, runs[..., 0])).max(axis=0)
        is_mixed = (clips.sources[first] == clips.sources[last]) & (covered < 0.7 * (stop - start))
        chosen = np.flatnonzero(is_mixed)[:count]
        spans = np.column_stack([start, stop])[chosen]
        return replace(clips[first[chosen]], spans=spans, runs=spans)


def _without_rests(clips: Clips, is_scene: NDArray[np.bool_]) -> Clips:
    """What is motionless in a take of one action would be called a pause in a scene."""
    extents = clips.extents()
    usual = np.array([np.median(extents[clips.sources == k]) for k in range(len(is_scene))])
    return clips[is_scene[clips.sources] | (extents >= 0.2 * usual[clips.sources])]
