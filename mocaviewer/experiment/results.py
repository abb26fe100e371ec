"""What people and the model observers answered, by participant, condition and action."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import nan
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.table import Table, Tabular
from mocaviewer.errors import InputError
from mocaviewer.experiment import screening
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.plan import Side, Trial
from mocaviewer.experiment.proportions import Difference, Share, across, difference, share
from mocaviewer.experiment.record import Run
from mocaviewer.experiment.result_tables import TABLES
from mocaviewer.experiment.timing import MOST_LATE

PEOPLE = "people"


class Answer(NamedTuple):
    """A scored trial, with the side that they and each model chose."""

    trial: Trial
    sides: dict[str, Side]
    seconds: float

    def right(self, observer: str = PEOPLE) -> bool:
        return self.sides[observer] == self.trial.correct


@dataclass(frozen=True)
class Score:
    """One participant's or the group's. `rt` is the quartiles of the correct answers' seconds.

    Of those `answered`, the `too_fast` are not scored. `catch` is the share of catch trials passed.
    `flags` say how the participant breaks the rule of exclusion.
    """

    participant: str
    planned: int
    answered: int
    timed_out: int
    accuracy: Share
    chose_a: Share
    rt: tuple[float, float, float]
    late_frames: float
    too_fast: int
    catch: Share
    flags: list[str]


@dataclass(frozen=True)
class ConditionScore:
    """`difference` is in accuracy, from the design's first condition and within participants."""

    condition: str
    trials: int
    accuracy: Share
    difference: Difference
    rt: tuple[float, float, float]
    models: dict[str, float]


@dataclass(frozen=True)
class ActionScore:
    """`accuracy` is as the Target; `false_hits` is how often it was chosen when it was the foil."""

    action: str
    accuracy: Share
    false_hits: Share
    rt: tuple[float, float, float]
    models: dict[str, float]


@dataclass(frozen=True)
class ObserverScore:
    """`agreement` is with people's answers. In `confusion`, rows are Targets and columns choices."""

    observer: str
    accuracy: Share
    agreement: Share
    confusion: list[list[int]]


@dataclass(frozen=True)
class Results(Tabular):
    """Practice and catch trials are left out, and those that timed out or were too fast are only counted.

    `participants` lists everyone. All else is about the group, without those `excluded` by `rule`.

    `offered` counts, like each confusion matrix and in the order of `actions`, how often the
    column's action was an option for the row's Target. Its tables are "participants", "conditions",
    "actions", "observers" and "confusion".
    """

    overall: Score
    participants: list[Score]
    actions: list[ActionScore]
    observers: list[ObserverScore]
    offered: list[list[int]]
    same_recording: Share
    other_recording: Share
    notes: list[str]
    conditions: list[ConditionScore]
    excluded: list[str]
    rule: str

    def _table_makers(self) -> dict[str, Callable[[], Table]]:
        return {name: partial(make, self) for name, make in TABLES.items()}


Group = Sequence[Sequence[Answer]]
"""The answers of each participant."""


def analyse(runs: Sequence[Run], *, keep_all: bool = False) -> Results:
    """Score each run, and the group.

    Parameters
    ----------
    runs
        From `read_runs`.
    keep_all
        Keep flagged participants in the group, to see whether the conclusions depend on the rule.

    Returns
    -------
    Results
        The scores by participant, condition, action and observer.
    """
    everyone = [_score(run.plan.participant, [run], screening.flags(run)) for run in runs]
    if not any(score.answered for score in everyone):
        raise InputError("no trial has been answered yet, apart from practice")
    kept = []
    excluded = []
    for run, score in zip(runs, everyone, strict=True):
        if score.flags and not keep_all:
            excluded.append(score.participant)
        else:
            kept.append(run)

    group = [_answers(run) for run in kept]
    answers = [answer for own in group for answer in own]
    # A group that has answered nothing still gets a row for each action, without figures.
    actions = _actions_shown(kept) or _actions_shown(runs)
    models = [name for name in runs[0].models if all(name in run.models for run in runs)]
    options = [(answer.trial, each) for answer in answers for each in (answer.trial.a, answer.trial.b)]
    return Results(
        overall=_score("all", kept, []),
        participants=everyone,
        actions=[_action_score(action, answers, models) for action in actions],
        observers=[_observer_score(name, group, actions) for name in (PEOPLE, *models)],
        offered=_by_target(options, actions),
        same_recording=across(_outcomes(group, lambda trial: trial.match.file == trial.target.file)),
        other_recording=across(_outcomes(group, lambda trial: trial.match.file != trial.target.file)),
        notes=_flag_notes(everyone, kept, keep_all) + _notes(runs),
        conditions=_condition_scores(runs, group, models),
        excluded=excluded,
        rule=screening.RULE,
    )


def _actions_shown(runs: Sequence[Run]) -> list[str]:
    trials = [trial for run in runs for trial, _ in screening.done_trials(run, "main")]
    return sorted({each.action for trial in trials for each in trial.stimuli}, key=str.casefold)


def _answers(run: Run) -> list[Answer]:
    answers = []
    for position, response in enumerate(run.responses):
        trial = run.plan.sequence[position]
        if trial.phase != "main" or response.answer is None:
            continue
        if screening.is_too_fast(response, run.plan.design):
            continue
        sides = {name: own[position] for name, own in run.models.items()}
        sides[PEOPLE] = response.answer
        answers.append(Answer(trial, sides, response.seconds or 0))
    return answers


def _outcomes(group: Group, is_counted: Callable[[Trial], bool]) -> list[list[bool]]:
    """For each participant, whether each of the trials that count was answered correctly."""
    return [[answer.right() for answer in own if is_counted(answer.trial)] for own in group]


def _by_target(choices: Sequence[tuple[Trial, Stimulus]], actions: Sequence[str]) -> list[list[int]]:
    counts = Counter((trial.target.action, chosen.action) for trial, chosen in choices)
    return [[counts[target, chosen] for chosen in actions] for target in actions]


def _quartiles(answers: Sequence[Answer]) -> tuple[float, float, float]:
    seconds = [answer.seconds for answer in answers if answer.right()]
    if not seconds:
        return nan, nan, nan
    low, middle, high = np.percentile(seconds, [25, 50, 75]).tolist()
    return low, middle, high


def _late_share(runs: Sequence[Run]) -> float:
    timings = [response.timing for run in runs for response in run.responses[len(run.plan.practice) :]]
    frames = sum(timing.frames for timing in timings)
    return sum(timing.late for timing in timings) / max(frames, 1)


def _model_scores(answers: Sequence[Answer], models: Sequence[str]) -> dict[str, float]:
    return {name: share(answer.right(name) for answer in answers).value for name in models}


def _score(name: str, runs: Sequence[Run], flags: list[str]) -> Score:
    group = [_answers(run) for run in runs]
    scored = [answer for own in group for answer in own]
    responses = [response for run in runs for _, response in screening.done_trials(run, "main")]
    answered = sum(response.answer is not None for response in responses)
    return Score(
        participant=name,
        planned=sum(len(run.plan.trials) for run in runs),
        answered=answered,
        timed_out=len(responses) - answered,
        accuracy=across([[answer.right() for answer in own] for own in group]),
        chose_a=across([[answer.sides[PEOPLE] == "A" for answer in own] for own in group]),
        rt=_quartiles(scored),
        late_frames=_late_share(runs),
        too_fast=answered - len(scored),
        catch=share(passed for run in runs for passed in screening.catch_passed(run)),
        flags=flags,
    )


def _observer_score(name: str, group: Group, actions: Sequence[str]) -> ObserverScore:
    choices = [(answer.trial, answer.trial.option(answer.sides[name])) for own in group for answer in own]
    return ObserverScore(
        observer=name,
        accuracy=across([[answer.right(name) for answer in own] for own in group]),
        agreement=across([[answer.sides[name] == answer.sides[PEOPLE] for answer in own] for own in group]),
        confusion=_by_target(choices, actions),
    )


def _action_score(action: str, answers: Sequence[Answer], models: Sequence[str]) -> ActionScore:
    as_target = [answer for answer in answers if answer.trial.target.action == action]
    as_foil = [answer for answer in answers if answer.trial.foil.action == action]
    return ActionScore(
        action=action,
        accuracy=share(answer.right() for answer in as_target),
        false_hits=share(not answer.right() for answer in as_foil),
        rt=_quartiles(as_target),
        models=_model_scores(as_target, models),
    )


def _condition_scores(runs: Sequence[Run], group: Group, models: Sequence[str]) -> list[ConditionScore]:
    """Empty for a design without conditions."""
    names = dict.fromkeys(name for run in runs for name in run.plan.design.looks() if name)
    scores: list[ConditionScore] = []
    baseline: list[list[bool]] = []
    for name in names:
        within = [[answer for answer in own if answer.trial.condition == name] for own in group]
        answers = [answer for own in within for answer in own]
        outcomes = [[answer.right() for answer in own] for own in within]
        if scores:
            change = difference(outcomes, baseline)
        else:
            baseline = outcomes
            change = difference([], [])
        by_model = _model_scores(answers, models)
        scores.append(
            ConditionScore(name, len(answers), across(outcomes), change, _quartiles(answers), by_model)
        )
    return scores


def _flag_notes(everyone: Sequence[Score], kept: Sequence[Run], keep_all: bool) -> list[str]:
    fate = "Left out of the group"
    if keep_all:
        fate = "Flagged but kept in the group"
    notes = [f"{fate}: {each.participant} ({'; '.join(each.flags)})" for each in everyone if each.flags]
    if not kept:
        notes.append("No participant is left in the group")
    return notes + _order_notes(kept)


def _order_notes(runs: Sequence[Run]) -> list[str]:
    """Exclusions, drop-outs and ids without numbers all upset the counterbalancing."""
    blocked = [run.plan for run in runs if run.plan.design.order == "blocked" and run.plan.design.conditions]
    firsts = Counter({name: 0 for plan in blocked for name in plan.design.looks()})
    firsts.update(plan.trials[0].condition for plan in blocked)
    if not firsts or max(firsts.values()) - min(firsts.values()) <= 1:
        return []
    counts = ", ".join(f"{name} {count}" for name, count in firsts.items())
    return [f"The order of the blocks is not balanced; participants who began with each: {counts}"]


def _notes(runs: Sequence[Run]) -> list[str]:
    first = runs[0]
    notes = []
    settings = {name for run in runs for name in run.plan.design.differences(first.plan.design)}
    settings.discard("seed")
    if settings:
        listed = ", ".join(sorted(settings))
        notes.append(f"These runs differ in design ({listed}) and are pooled all the same")
    elif any(run.fingerprints != first.fingerprints for run in runs):
        notes.append("The dataset changed between these runs")

    counts = Counter(run.plan.participant for run in runs)
    unfinished = [run.plan.participant for run in runs if not run.finished]
    repeated = [name for name, count in counts.items() if count > 1]
    jerky = [run.plan.participant for run in runs if _late_share([run]) > MOST_LATE]
    for text, names in (
        ("Unfinished", unfinished),
        ("Counted once for each of several runs", repeated),
        (f"Over {MOST_LATE:.0%} of frames late", jerky),
    ):
        if names:
            notes.append(f"{text}: {', '.join(names)}")
    return notes
