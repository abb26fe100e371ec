"""How the instances that a person labelled in a scene sway the labels of similar ones.

Distances are squared ones between `KernelRidge.points`, where unrelated stretches are about 2 apart.
"""

import numpy as np

from mocaviewer.analysis.recognition.kernel_ridge import squared_distances
from mocaviewer.model import Floats, Ints

# At this distance a labelled example weighs as much as the classifier.
_ALIKE = 0.5
# Neighbours that repeat one action are nearly always closer than this, and other neighbours farther apart.
_REPEATS = 1.25
_STEEPNESS = 8


def weights_by_likeness(points: Floats, examples: Floats, *, has_classifier: bool) -> Floats:
    """(points, examples) how much each example counts against the classifier, which counts 1.

    Without a classifier that names actions, an example is the best guess from farther away.
    """
    distances = squared_distances(points, examples)
    if has_classifier:
        return _weight(distances, _ALIKE)
    return _weight(distances, _REPEATS)


def weights_along_runs(points: Floats, examples: Ints) -> Floats:
    """The same for a scene's instances in order, of which those at `examples` are labelled.

    A run of repetitions drifts, so its ends can be far apart. What counts here is the largest step between
    neighbours on the way from an instance to the example.
    """
    steps = (np.diff(points, axis=0) ** 2).sum(axis=1)
    largest_steps = np.full((len(points), len(examples)), np.inf)
    # The way ends at the next example, so that a later correction takes over from an earlier one.
    bounds = [-1, *examples.tolist(), len(points)]
    for column in range(len(examples)):
        before, example, after = bounds[column : column + 3]
        back = np.maximum.accumulate(steps[before + 1 : example][::-1])
        ahead = np.maximum.accumulate(steps[example : after - 1])
        largest_steps[before + 1 : example, column] = back[::-1]
        largest_steps[example + 1 : after, column] = ahead
    return _weight(largest_steps, _REPEATS)


def adapted(chances: Floats, weights: Floats, classes: Ints, label_count: int) -> Floats:
    """(stretches, labels) the classifier's chances, mixed with a vote of each label's best example.

    Parameters
    ----------
    chances : (stretches, labels that the classifier knows)
        Its answer. New labels come after its own.
    weights : (stretches, examples)
        How much each labelled example counts.
    classes : (examples,)
        Their labels.
    """
    votes = np.zeros((len(chances), label_count))
    for label in np.unique(classes):
        votes[:, label] = weights[:, classes == label].max(axis=1)
    total = 1 + votes.sum(axis=1, keepdims=True)
    votes[:, : chances.shape[1]] += chances
    return votes / total


def _weight(distances: Floats, even_at: float) -> Floats:
    return (even_at / (distances + 0.01)) ** _STEEPNESS
