"""Results as figures, the same in the window and on the command line."""

from collections.abc import Sequence

from mocaviewer.charts.chart import Chart
from mocaviewer.charts.confusion import choices_matrix, confusion_chart
from mocaviewer.charts.proportions import Proportion, proportions_chart
from mocaviewer.errors import InputError
from mocaviewer.experiment.proportions import Share
from mocaviewer.experiment.results import Results

# There are two answers to choose from.
_CHANCE = 0.5


def observers_chart(results: Results) -> Chart:
    """The accuracy of the group, of each model and of each participant who is in the group."""
    shares = [(each.observer, each.accuracy) for each in results.observers]
    for each in results.participants:
        if each.participant not in results.excluded:
            shares.append((each.participant, each.accuracy))
    return _accuracy_chart("observers", shares)


def conditions_chart(results: Results) -> Chart:
    """The group's accuracy in each condition."""
    return _accuracy_chart("conditions", [(each.condition, each.accuracy) for each in results.conditions])


def actions_chart(results: Results) -> Chart:
    """The group's accuracy for each Target action."""
    return _accuracy_chart("actions", [(each.action, each.accuracy) for each in results.actions])


def choices_chart(results: Results, model: str = "") -> Chart:
    """People's confusions beside those of a model, by default the first."""
    people, *models = results.observers
    names = [each.observer for each in models]
    if model:
        if model not in names:
            raise InputError(f'these runs have no model "{model}"; choose from {", ".join(names)}')
        models = [models[names.index(model)]]
    actions = [each.action for each in results.actions]
    matrices = []
    for each in (people, *models[:1]):
        matrices.append(choices_matrix(each.observer, actions, results.offered, each.confusion))
    return confusion_chart(*matrices)


def _accuracy_chart(name: str, shares: Sequence[tuple[str, Share]]) -> Chart:
    rows = [Proportion(who, share.value, share.low, share.high) for who, share in shares]
    return proportions_chart(name, "correct", rows, _CHANCE)
