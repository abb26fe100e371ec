"""From evidence about stretches of a scene to the likeliest series of labelled instances."""

import numpy as np

from mocaviewer.model import Floats, Ints
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.peaks import distance_to_nearest, peaks, spaced

# Activity below the first is nothing being done; the second is a sensor's noise.
CALM = 0.25
_NOISE = 0.015
# Two cuts are not proposed closer than this many seconds.
SHORTEST = 0.15
_MOST_SPANNED = 24
_CUT_COST = 0.05
# What usually follows an action of its kind counts as much as this many successions that were seen.
_KIND_WEIGHT = 5.0


def possible_cuts(activity: Floats, rate: float) -> Ints:
    """The ends, where movement starts or stops, and the dips of activity in between."""
    level = np.log2(activity + _NOISE)
    is_moving = smooth(level, 0.05 * rate) > np.log2(CALM)
    edges = np.flatnonzero(np.diff(is_moving))

    dips, depth = peaks(-level)
    is_deep = depth > 0.4
    is_in_movement = level[dips] > np.log2(CALM) - 1.2
    dips = dips[is_deep & is_in_movement & (distance_to_nearest(dips, edges) > 0.1 * rate)]
    dips = dips[spaced(dips, -level[dips], SHORTEST * rate)]
    return np.unique(np.concatenate([[0, len(activity) - 1], edges, dips]))


def calm_shares(activity: Floats, spans: Ints) -> Floats:
    """The share of each of the (stretches, 2) `spans` in which nothing moves."""
    calm_so_far = np.cumsum(activity < CALM)
    start, stop = spans.T
    return (calm_so_far[stop] - calm_so_far[start]) / np.maximum(stop - start, 1)


def stretches(cuts: Ints, longest: float, fixed: Ints) -> Ints:
    """(stretches, 2) positions in `cuts` of each pair that could bound an instance, ordered by their end.

    No stretch passes over one of the `fixed` samples.
    """
    last, skipped = np.divmod(np.arange(len(cuts) * _MOST_SPANNED), _MOST_SPANNED)
    pairs = np.column_stack([last - skipped - 1, last])
    pairs = pairs[pairs[:, 0] >= 0]
    start, stop = cuts[pairs].T
    are_neighbours = np.diff(pairs).ravel() == 1
    passes_fixed = np.searchsorted(fixed, stop) > np.searchsorted(fixed, start, side="right")
    return pairs[are_neighbours | ((stop - start <= longest) & ~passes_fixed)]


def best_series(pairs: Ints, scores: Floats, changes: Floats) -> list[tuple[int, int]]:
    """The (stretch, label) series from the first cut to the last with the highest sum of scores.

    This is Viterbi's algorithm for a semi-Markov model. `pairs` comes from `stretches`; `scores` is
    (stretches, labels), and `changes` (labels, labels) is added where one label follows another.
    """
    cut_count = pairs[-1, 1] + 1
    ending = np.zeros((cut_count, scores.shape[1]))
    entering = np.zeros_like(ending)
    chosen = np.zeros(ending.shape, dtype=np.intp)
    bounds = np.searchsorted(pairs[:, 1], np.arange(cut_count + 1))
    for cut in range(1, cut_count):
        rows = slice(bounds[cut], bounds[cut + 1])
        totals = entering[pairs[rows, 0]] + scores[rows] - _CUT_COST
        chosen[cut] = rows.start + totals.argmax(axis=0)
        ending[cut] = totals.max(axis=0)
        entering[cut] = (ending[cut, :, None] + changes).max(axis=0)

    series = []
    cut = cut_count - 1
    label = int(ending[-1].argmax())
    while cut:
        series.append((int(chosen[cut, label]), label))
        cut = pairs[chosen[cut, label], 0]
        label = int((ending[cut] + changes[:, label]).argmax())
    return series[::-1]


class Transitions:
    """The chance of each label after another. A pause does not wipe out which action came before it.

    Parameters
    ----------
    sequence
        The classes of annotated instances in order, with -1 where the next one does not follow on.
    count, pause
        The number of labels, and the pause's among them.
    linking
        The labels that keep coming up between others.

    Attributes
    ----------
    between_labels : (labels, labels)
        From one instance's label to the next one's.
    """

    def __init__(self, sequence: Ints, count: int, pause: int, linking: Ints) -> None:
        direct = _successions(sequence, count)
        repeats = (direct.diagonal() + 0.6) / (direct.sum(axis=1) + 2)
        np.fill_diagonal(direct, 0)
        pauses = (direct[:, pause].sum() + 1) / (direct.sum() - direct[pause].sum() + 2)

        starts_run = np.diff(sequence, prepend=-1) != 0
        actions = _successions(sequence[starts_run & (sequence != pause)], count)
        next_action = actions + _KIND_WEIGHT * _by_kind(actions, linking, pause)
        next_action /= next_action.sum(axis=1, keepdims=True)

        # State k is action k, and state count + k a pause after action k.
        self._label_of_state = np.append(np.arange(count), np.full(count, pause))
        action_to_action = np.diag(repeats) + ((1 - repeats) * (1 - pauses))[:, None] * next_action
        action_to_pause = np.diag((1 - repeats) * pauses)
        pause_to_action = (1 - repeats[pause]) * next_action
        pause_to_pause = repeats[pause] * np.eye(count)
        self._between_states = np.block(
            [[action_to_action, action_to_pause], [pause_to_action, pause_to_pause]]
        )
        self._at_start = self._between_states[count + pause].copy()
        self._at_start[count + pause] = pauses

        self.between_labels = action_to_action
        self.between_labels[:, pause] = action_to_pause.diagonal()
        self.between_labels[pause] = pause_to_action[pause]
        self.between_labels[pause, pause] = repeats[pause]

    def posterior(self, evidence: Floats) -> Floats:
        """(instances, labels) probabilities once the neighbours have had their say, by forward-backward."""
        evidence = evidence[:, self._label_of_state]
        forward = np.empty(evidence.shape)
        forward[0] = evidence[0] * self._at_start
        for k in range(1, len(evidence)):
            before = forward[k - 1] / forward[k - 1].sum()
            forward[k] = before @ self._between_states * evidence[k]

        backward = np.ones(evidence.shape)
        for k in reversed(range(len(evidence) - 1)):
            after = backward[k + 1] / backward[k + 1].sum()
            backward[k] = self._between_states @ (after * evidence[k + 1])

        by_label = (forward * backward) @ np.eye(len(self.between_labels))[self._label_of_state]
        return by_label / by_label.sum(axis=1, keepdims=True)


def _by_kind(successions: Floats, linking: Ints, pause: int) -> Floats:
    """(labels, labels) the chance of each next action, with all but the `linking` ones counted as one.

    Few scenes are annotated, and the next has other actions. But a tool is put away after any of them.
    """
    kind = np.zeros(len(successions), dtype=np.intp)
    kind[linking] = 1 + np.arange(len(linking))
    members = np.eye(len(linking) + 1)[kind]
    members[pause] = 0
    between_kinds = members.T @ successions @ members + 0.5
    chances = between_kinds[kind] @ (members / members.sum(axis=0).clip(min=1)).T
    return chances / chances.sum(axis=1, keepdims=True)


def _successions(sequence: Ints, count: int) -> Floats:
    """(labels, labels) how often one came directly after another."""
    before, after = sequence[:-1], sequence[1:]
    follows = (before >= 0) & (after >= 0)
    counts = np.zeros((count, count))
    np.add.at(counts, (before[follows], after[follows]), 1)
    return counts
