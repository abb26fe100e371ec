"""Cuts and labels for a scene, from the evidence and from what a person has said of it so far."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.recognition.adaptation import adapted, weights_along_runs, weights_by_likeness
from mocaviewer.analysis.recognition.evidence import DOUBT, Evidence
from mocaviewer.analysis.recognition.scene_examples import UNNAMED
from mocaviewer.analysis.recognition.scene_model import SceneModel
from mocaviewer.analysis.recognition.sequences import (
    CALM,
    SHORTEST,
    Transitions,
    best_series,
    calm_shares,
    stretches,
)
from mocaviewer.model import Floats, Instance, Ints
from mocaviewer.progress import Progress
from mocaviewer.signals.peaks import distance_to_nearest

# How much the usual order of labels counts against a second of movement.
_ORDER_WEIGHT = 0.3
_IMPOSSIBLE = 1e-30
_MOST_WINDOWS = 100
# The log odds that a stretch without any movement gains for being a pause.
_CALM_WEIGHT = 8.0
# In activity times seconds, which for markers is bone lengths.
_LARGE_MOVEMENT = 2.0


class Run(NamedTuple):
    """Neighbouring stretches of one label, by their cuts."""

    label: str
    cuts: list[int]


class Decoder:
    """Answers for one state of a scene's annotation.

    Parameters
    ----------
    labelled
        The instances that a person labelled. They keep their cuts and labels, and sway similar ones.
    rejected
        Stretches with a label that a person refused for them.

    Attributes
    ----------
    labels
        The model's labels, then those that only this scene has.
    """

    def __init__(
        self,
        model: SceneModel,
        evidence: Evidence,
        labelled: Sequence[Instance],
        rejected: Sequence[Instance],
    ) -> None:
        self._model = model
        self._evidence = evidence
        self._labelled = labelled
        self._rejected = rejected
        self.labels = list(model.labels)
        self._numbers = {label.casefold(): k for k, label in enumerate(model.labels)}
        self._classes = np.array([self._number(each.label) for each in labelled], dtype=np.intp)
        self._spans = np.array([(each.start, each.stop) for each in labelled], dtype=np.intp).reshape(-1, 2)

        # The order of the labels in this scene counts too, but not across an unlabelled gap.
        gaps = np.flatnonzero(self._spans[1:, 0] != self._spans[:-1, 1]) + 1
        sequence = np.concatenate([model.sequence, np.insert(self._classes, gaps, -1)])
        linking = np.flatnonzero(model.is_linking)
        self._transitions = Transitions(sequence, len(self.labels), model.pause, linking)
        self._still_labels = np.flatnonzero(model.is_still)
        self._window_sums = self._summed_windows()

    def runs(self, fixed_cuts: Ints, longest: float, progress: Progress) -> list[Run]:
        """The whole scene as runs of one label. It is cut at `fixed_cuts` and around labelled instances."""
        rate = self._evidence.rate
        fixed = np.union1d(fixed_cuts, self._spans).astype(np.intp)
        free = self._evidence.possible_cuts
        free = free[(self._labelled_at(free) < 0) & (distance_to_nearest(free, fixed) > SHORTEST * rate)]
        places = np.unique(np.concatenate([[0, len(self._evidence.samples) - 1], free, fixed]))
        pairs = stretches(places, longest * rate, fixed)
        spans = places[pairs]

        prior = self._evidence.instances(spans, progress)
        examples = prior.points[self._labelled_at(spans[:, 0]) >= 0]
        weights = self._weights(prior.points, examples)
        chances = adapted(prior.probabilities, weights, self._classes, len(self.labels))
        seconds = np.diff(spans) / rate
        scores = seconds * (np.log(chances + DOUBT) + self._mean_around(spans))
        calm_seconds = seconds * calm_shares(self._evidence.activity, spans)[:, None]
        scores[:, self._still_labels] += _CALM_WEIGHT * calm_seconds
        scores[~self._allowed(spans)] = np.log(_IMPOSSIBLE) * len(self._evidence.samples)
        changes = _ORDER_WEIGHT * np.log(self._transitions.between_labels)
        np.fill_diagonal(changes, 0)

        runs = []
        series = best_series(pairs, scores, changes)
        for label, members in groupby(series, key=lambda member: member[1]):
            rows = [row for row, _ in members]
            runs.append(Run(self.labels[label], np.unique(spans[rows]).tolist()))
        return runs

    def label(self, cuts: Ints) -> tuple[list[str], Floats]:
        """The label of each instance between `cuts`, and its chance. They bound every labelled instance."""
        spans = np.column_stack([cuts[:-1], cuts[1:]])
        prior = self._evidence.instances(spans)
        examples = np.searchsorted(cuts, self._spans[:, 0])
        weights = self._weights(prior.points, prior.points[examples])
        weights += weights_along_runs(prior.points, examples)
        # These are instances, whatever the classifier thinks of that.
        chances = prior.probabilities / prior.probabilities.sum(axis=1, keepdims=True)
        chances = adapted(chances, weights, self._classes, len(self.labels))
        evidence = (chances + DOUBT / 2) * np.exp(self._mean_around(spans) / 2)
        # Stillness speaks for a pause, unless the person has named such an instance.
        stillness = self._stillness(spans) / (1 + weights.max(axis=1, initial=0))
        evidence[:, self._still_labels] *= np.exp(_CALM_WEIGHT * stillness)[:, None]
        evidence[~self._allowed(spans)] = _IMPOSSIBLE

        belief = self._transitions.posterior(evidence)
        labels = [self.labels[k] for k in belief.argmax(axis=1)]
        for position, instance in zip(examples, self._labelled, strict=True):
            labels[position] = instance.label
        return labels, belief.max(axis=1)

    def _stillness(self, spans: Ints) -> Floats:
        """From 0 to 1. A stretch with a large movement is not still, however long it rests as well."""
        activity = self._evidence.activity
        travelled_so_far = np.cumsum(np.where(activity < CALM, 0, activity)) / self._evidence.rate
        travelled = np.diff(travelled_so_far[spans]).ravel()
        return calm_shares(activity, spans) / (1 + (travelled / _LARGE_MOVEMENT) ** 2)

    def _weights(self, points: Floats, examples: Floats) -> Floats:
        return weights_by_likeness(points, examples, has_classifier=UNNAMED not in self._model.labels)

    def _number(self, label: str) -> int:
        """The label's position in `labels`, to which it is added if it is new."""
        plain = label.strip().casefold()
        if plain not in self._numbers:
            self._numbers[plain] = len(self.labels)
            self.labels.append(label)
        return self._numbers[plain]

    def _labelled_at(self, samples: Ints) -> Ints:
        """Which labelled instance holds each sample, or -1. One holds its first sample and not its last."""
        found = np.searchsorted(self._spans[:, 0], samples, side="right") - 1
        stops = np.append(self._spans[:, 1], 0)
        return np.where(samples < stops[found], found, -1)

    def _allowed(self, spans: Ints) -> np.ndarray:
        """(stretches, labels) whether that goes with what the person labelled and rejected."""
        allowed = np.ones((len(spans), len(self.labels)), dtype=bool)
        for start, stop, label in self._rejected:
            overlap = np.minimum(spans[:, 1], stop) - np.maximum(spans[:, 0], start)
            shorter = np.minimum(spans[:, 1] - spans[:, 0], stop - start)
            if label.strip().casefold() in self._numbers:
                allowed[overlap > shorter / 2, self._number(label)] = False
        instance = self._labelled_at(spans[:, 0])
        own_class = self._classes[instance[instance >= 0]]
        allowed[instance >= 0] = own_class[:, None] == np.arange(len(self.labels))
        return allowed

    def _summed_windows(self) -> Floats:
        """(samples, labels) running sums of the log chance of each label, by the windows around."""
        evidence = self._evidence
        instance = self._labelled_at(evidence.middles)
        inside = np.flatnonzero(instance >= 0)
        # Neighbouring windows overlap, so in a long scene some of each label's do for all.
        examples: list[int] = []
        for label in np.unique(self._classes):
            own = inside[self._classes[instance[inside]] == label]
            examples.extend(own[:: 1 + len(own) // _MOST_WINDOWS])
        classes = self._classes[instance[examples]]
        votes = [self._weights(each.points, each.points[examples]) for each in evidence.windows]
        priors = [each.probabilities for each in evidence.windows]
        # Courses differ with the phase of an action, so for them too the shortest window says what is alike.
        votes.append(votes[0])
        priors.append(evidence.courses)
        logs = []
        for prior, weights in zip(priors, votes, strict=True):
            logs.append(np.log(adapted(prior, weights, classes, len(self.labels)) + DOUBT))
        by_sample = np.mean(logs, axis=0).repeat(evidence.step, axis=0)
        return by_sample[: len(evidence.samples)].cumsum(axis=0)

    def _mean_around(self, spans: Ints) -> Floats:
        """(stretches, labels) the mean log chance of each label, by the windows in each stretch."""
        return (self._window_sums[spans[:, 1]] - self._window_sums[spans[:, 0]]) / np.diff(spans)
