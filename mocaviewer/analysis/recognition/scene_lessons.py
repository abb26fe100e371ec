"""What a scene labeller learns from: annotated instances, and the pauses and muddles made up from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips, clips_of
from mocaviewer.analysis.recognition.features import FRAMES
from mocaviewer.analysis.recognition.variations import balanced_draw, describe_retakes, recut
from mocaviewer.model import Floats, Instance, Ints, Recording
from mocaviewer.progress import Progress

PAUSE = "pause"
_MOST_EXAMPLES, _PAUSE_SHARE = 9000, 0.08
_WINDOW_SECONDS = (0.5, 5.0)


class Lessons:
    """Examples for two classifiers: one of whole instances, one of the time around an instant.

    Attributes
    ----------
    labels
        The classes, always with a pause among them. In examples of instances, one number more
        stands for a stretch that is no single instance.
    successions : (labels, labels)
        How often one label followed another in the labelled scenes.
    """

    def __init__(
        self, recordings: Sequence[Recording], instances: Sequence[Sequence[Instance]], body: Body
    ) -> None:
        self.body, self._random = body, np.random.default_rng(0)
        clips = clips_of(recordings, instances, self.body.markers)
        names = set(clips.labels.tolist())
        pause = next((name for name in names if name.casefold() == PAUSE), PAUSE)
        self.labels = tuple(sorted(names | {pause}))
        self.pause = self.labels.index(pause)
        is_scene = np.array([len({each.label for each in own}) > 1 for own in instances])
        # What is motionless in a take of one action would be called a pause in a scene.
        extents = clips.extents()
        usual = np.array([np.median(extents[clips.sources == k]) for k in range(len(recordings))])
        self._clips = clips = clips[is_scene[clips.sources] | (extents >= 0.2 * usual[clips.sources])]
        self._classes = classes = np.searchsorted(self.labels, clips.labels)
        ends = np.cumsum([rec.sample_count for rec in recordings])
        self._takes = np.column_stack([np.append(0, ends[:-1]), ends - 1])[clips.sources]

        self._followed = np.flatnonzero(is_scene[clips.sources[1:]] & (np.diff(clips.sources) == 0))
        self.successions = np.zeros((len(self.labels),) * 2)
        np.add.at(self.successions, (classes[self._followed], classes[self._followed + 1]), 1)
        # Labels that keep coming up between others, as carrying does, go with any grip and either way.
        entered = self.successions.sum(axis=0) - self.successions.diagonal()
        self._connects = entered >= max(2, 2 * entered.mean())
        # Each take of a class weighs the same, so that a scene's few instances are not drowned.
        self._drawn = balanced_draw(classes * len(recordings) + clips.sources, self._random)[:_MOST_EXAMPLES]
        some = clips[self._random.choice(self._drawn, 1000)].resampled(8)
        self._postures = self.body.facing_forward(some).mean(axis=1, keepdims=True)

    def instances(self, progress: Progress) -> tuple[Floats, Ints]:
        muddles = [self._padded_with_rest(1500), self._across_labels(1000)]
        features, classes = self._examples(recut(self._clips[self._drawn], self._random), progress)
        muddled = [
            describe_retakes(c, self.body, self._random, lambda f: progress(1)) for c in muddles if len(c)
        ]
        features = np.concatenate([features, *muddled])
        return features, np.pad(classes, (0, len(features) - len(classes)), constant_values=len(self.labels))

    def windows(self, progress: Progress) -> tuple[Floats, Ints]:
        clips = self._clips[self._drawn]
        shortest, longest = np.log(_WINDOW_SECONDS)
        reach = np.exp(self._random.uniform(shortest, longest, len(clips))) * clips.rates / 2
        middle = self._random.uniform(*clips.spans.T)
        spans = np.column_stack([middle - reach, middle + reach]).round().astype(np.intp)
        return self._examples(replace(clips, spans=spans, runs=self._takes[self._drawn]), progress)

    def _examples(self, clips: Clips, progress: Progress) -> tuple[Floats, Ints]:
        random, classes = self._random, self._classes[self._drawn]
        paused = random.random(len(clips)) < _PAUSE_SHARE
        # A pause may be of any length, and playing a clip at another rate gives it one.
        lasting = np.exp(random.normal(0.3, 0.7, len(clips)))
        clips = replace(clips, rates=np.where(paused, clips.rates * clips.seconds / lasting, clips.rates))

        def as_in_a_scene(poses: Floats, rows: slice) -> Floats:
            return self._restaged(poses, paused[rows], self._connects[classes[rows]])

        features = describe_retakes(clips, self.body, random, progress, restage=as_in_a_scene)
        return features, np.where(paused, self.pause, classes)

    def _restaged(self, poses: Floats, paused: np.ndarray, connects: np.ndarray) -> Floats:
        random, count = self._random, len(poses)
        backwards = connects & (random.random(count) < 0.5)
        poses[backwards] = poses[backwards, ::-1]
        posture = poses.mean(axis=1, keepdims=True)
        movement = poses - posture
        posture[paused] = poses[paused, random.integers(FRAMES, size=paused.sum()), None]
        borrowed = connects * (random.random(count) < 0.6) * random.uniform(0.3, 1, count)
        posture += (random.choice(self._postures, count) - posture) * borrowed[:, None, None, None]
        # In a pause a hand still drifts by a millimetre or two; an action is often smaller in a scene.
        drift = 0.012 * self.body.size * np.exp(random.normal(0, 0.9, count))
        trace = np.minimum(drift / (movement.std(axis=1).max(axis=(1, 2)) + 1e-6), 0.2)
        gain = np.where(paused, trace, np.exp(-random.exponential(0.15, count)))
        noise = 0.1 * random.standard_normal(poses.shape, dtype=np.float32)
        return posture + movement * gain[:, None, None, None].astype(np.float32) + noise

    def _padded_with_rest(self, count: int) -> Clips:
        drawn = self._drawn[self._classes[self._drawn] != self.pause]
        clips = self._clips[self._random.choice(drawn, min(count, len(drawn) // 5))]
        rest = np.maximum(clips.seconds, 1) * clips.rates * self._random.uniform(0.6, 2.5, len(clips))
        before = self._random.uniform(-0.3, 1.3, len(clips)).clip(0, 1)
        padding = np.column_stack([-rest * before, rest * (1 - before)]).astype(np.intp)
        return replace(clips, spans=clips.spans + padding, runs=clips.spans)

    def _across_labels(self, count: int) -> Clips:
        """Stretches of the scenes that no one label covers most of."""
        clips, random = self._clips, self._random
        first = random.choice(self._followed, min(5 * count, 50 * len(self._followed)))
        last = np.minimum(first + random.integers(1, 4, len(first)), len(clips) - 1)
        lengths, inward = np.diff(clips.spans).ravel(), random.uniform(0, 0.5, (2, len(first)))
        start = clips.spans[first, 0] + (lengths[first] * inward[0]).astype(np.intp)
        stop = clips.spans[last, 1] - (lengths[last] * inward[1]).astype(np.intp)
        runs = clips.runs[np.minimum(first + np.arange(4)[:, None], last)]
        covered = (np.minimum(stop, runs[..., 1]) - np.maximum(start, runs[..., 0])).max(axis=0)
        mixed = np.flatnonzero(
            (clips.sources[first] == clips.sources[last]) & (covered < 0.7 * (stop - start))
        )
        spans = np.column_stack([start, stop])[mixed[:count]]
        return replace(clips[first[mixed[:count]]], spans=spans, runs=spans)
