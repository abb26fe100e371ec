"""A small neural network and randomised trees that vote. Both are kept as plain arrays."""

import warnings
from typing import Any

import numpy as np
from scipy.special import softmax

from mocaviewer.analysis.recognition.kernel_ridge import standardised
from mocaviewer.analysis.recognition.named_arrays import Arrays
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress, part

_HIDDEN = 256
_EPOCHS = 10
_TREES = 64
_TREES_AT_ONCE = 8
# Keeps one member's certainty from overruling the other altogether.
_DOUBT = 0.01


def fit_ensemble(features: Floats, classes: Ints, progress: Progress) -> Arrays:
    """`classes` must hold every number from 0 to its greatest."""
    mean = features.mean(axis=0)
    scale = features.std(axis=0) + 1e-3
    points = standardised(features, mean, scale)
    network = _fit_network(points, classes, part(progress, 0, 0.5))
    forest = _fit_forest(points, classes, part(progress, 0.5, 1))
    return {"mean": mean, "scale": scale, **network, **forest}


def probabilities(arrays: Arrays, features: Floats) -> Floats:
    """(examples, classes), each row summing to 1."""
    standard = standardised(features, arrays["mean"], arrays["scale"])
    hidden = np.maximum(standard @ arrays["hidden"] + arrays["hidden_bias"], 0)
    network = softmax(hidden @ arrays["output"] + arrays["output_bias"], axis=1)
    forest = np.eye(network.shape[1])[_votes(arrays, standard)].mean(axis=1)
    joint = np.sqrt((network + _DOUBT) * (forest + _DOUBT)) - _DOUBT + 1e-6
    return joint / joint.sum(axis=1, keepdims=True)


def _fit_network(points: Floats, classes: Ints, progress: Progress) -> Arrays:
    from sklearn.neural_network import MLPClassifier

    class_count = classes.max() + 1
    # A third, empty class keeps the network's output a softmax when there are only two.
    outputs = np.arange(max(3, class_count))
    network = MLPClassifier((_HIDDEN,), alpha=0.03, batch_size=128, random_state=np.random.RandomState(0))
    for epoch in range(_EPOCHS):
        progress(epoch / _EPOCHS)
        with warnings.catch_warnings():
            # Its guess that many classes mean a regression problem does not apply here.
            warnings.filterwarnings("ignore", "The number of unique classes")
            network.partial_fit(points, classes, classes=outputs)
    return {
        "hidden": network.coefs_[0],
        "hidden_bias": network.intercepts_[0],
        "output": network.coefs_[1][:, :class_count],
        "output_bias": network.intercepts_[1][:class_count],
    }


def _fit_forest(points: Floats, classes: Ints, progress: Progress) -> Arrays:
    from sklearn.ensemble import ExtraTreesClassifier

    forest = ExtraTreesClassifier(warm_start=True, random_state=0)
    by_column = np.asfortranarray(points)
    for grown in range(0, _TREES, _TREES_AT_ONCE):
        progress(grown / _TREES)
        forest.set_params(n_estimators=grown + _TREES_AT_ONCE)
        forest.fit(by_column, classes)
    return _flattened([estimator.tree_ for estimator in forest.estimators_])


def _flattened(trees: list[Any]) -> Arrays:
    """All nodes in one table. A branch counts the nodes to skip, and is 0 at a leaf."""
    branches = []
    for tree in trees:
        children = np.column_stack([tree.children_left, tree.children_right])
        branches.append(children - np.arange(tree.node_count)[:, None])
    return {
        "roots": np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
        "branches": np.concatenate(branches).clip(min=0).astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).clip(min=0).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "vote": np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees]).astype(np.int16),
    }


def _votes(arrays: Arrays, standard: Floats) -> Ints:
    """(examples, trees) classes. Every example walks down every tree, all a step at a time."""
    nodes = np.tile(arrays["roots"], len(standard))
    examples = np.arange(len(standard)).repeat(len(arrays["roots"]))
    walking = np.arange(len(nodes))
    while len(walking):
        current = nodes[walking]
        values = standard[examples[walking], arrays["feature"][current]]
        goes_right = values > arrays["threshold"][current]
        skips = arrays["branches"][current, goes_right.astype(np.intp)]
        nodes[walking] += skips
        walking = walking[skips > 0]
    return arrays["vote"][nodes].reshape(len(standard), -1)
