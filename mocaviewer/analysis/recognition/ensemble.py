"""A small neural network and randomised trees that vote. Both are kept as plain arrays."""

import warnings
from typing import Any

import numpy as np
from scipy.special import softmax

from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress

Arrays = dict[str, np.ndarray]

_HIDDEN, _EPOCHS, _TREES, _TREES_AT_ONCE = 256, 10, 64, 8
# Keeps one member's certainty from overruling the other altogether.
_DOUBT = 0.01


def fit_ensemble(features: Floats, classes: Ints, progress: Progress) -> Arrays:
    """`classes` must hold every number from 0 to its greatest."""
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.neural_network import MLPClassifier

    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = _standardised(features, mean, scale)
    network = MLPClassifier((_HIDDEN,), alpha=0.03, batch_size=128, random_state=np.random.RandomState(0))
    for epoch in range(_EPOCHS):
        progress(0.5 * epoch / _EPOCHS)
        with warnings.catch_warnings():
            # Its guess that many classes mean a regression problem does not apply here.
            warnings.filterwarnings("ignore", "The number of unique classes")
            network.partial_fit(standard, classes, classes=np.arange(max(3, classes.max() + 1)))
    forest = ExtraTreesClassifier(warm_start=True, random_state=0)
    for trees in range(0, _TREES, _TREES_AT_ONCE):
        progress(0.5 + 0.5 * trees / _TREES)
        forest.set_params(n_estimators=trees + _TREES_AT_ONCE).fit(np.asfortranarray(standard), classes)
    # A third, empty class keeps the network's output a softmax when there are only two.
    used = slice(classes.max() + 1)
    return {
        "mean": mean,
        "scale": scale,
        "hidden": network.coefs_[0],
        "hidden_bias": network.intercepts_[0],
        "output": network.coefs_[1][:, used],
        "output_bias": network.intercepts_[1][used],
    } | _flattened([estimator.tree_ for estimator in forest.estimators_])


def probabilities(arrays: Arrays, features: Floats) -> Floats:
    """(examples, classes), each row summing to 1."""
    standard = _standardised(features, arrays["mean"], arrays["scale"])
    hidden = np.maximum(standard @ arrays["hidden"] + arrays["hidden_bias"], 0)
    network = softmax(hidden @ arrays["output"] + arrays["output_bias"], axis=1)
    forest = np.eye(network.shape[1])[_votes(arrays, standard)].mean(axis=1)
    joint = np.sqrt((network + _DOUBT) * (forest + _DOUBT)) - _DOUBT + 1e-6
    return joint / joint.sum(axis=1, keepdims=True)


def _standardised(features: Floats, mean: Floats, scale: Floats) -> Floats:
    return np.clip((features - mean) / scale, -6, 6)


def _flattened(trees: list[Any]) -> Arrays:
    """All nodes in one table. A branch counts the nodes to skip, and is 0 at a leaf."""
    branches = [np.column_stack([t.children_left, t.children_right]) - np.c_[: t.node_count] for t in trees]
    return {
        "roots": np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
        "branches": np.concatenate(branches).clip(min=0).astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).clip(min=0).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "vote": np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees]).astype(np.int16),
    }


def _votes(arrays: Arrays, standard: Floats) -> Ints:
    """(examples, trees) classes."""
    nodes = np.tile(arrays["roots"], len(standard))
    example, going = np.arange(len(standard)).repeat(len(arrays["roots"])), np.arange(len(nodes))
    while len(going):
        at = nodes[going]
        side = standard[example[going], arrays["feature"][at]] > arrays["threshold"][at]
        skip = arrays["branches"][at, side.astype(np.intp)]
        nodes[going] += skip
        going = going[skip > 0]
    return arrays["vote"][nodes].reshape(len(standard), -1)
