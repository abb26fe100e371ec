"""Make a participant's plan, which follows from the design, the dataset, the id and the seed.

Stored designs keep their plans, so the order in which random numbers are drawn here must not change.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations, cycle, islice

from mocaviewer.errors import InputError
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.conditions import counterbalanced_orders
from mocaviewer.experiment.design import MAX_TRIALS, Design
from mocaviewer.experiment.durations import Durations
from mocaviewer.experiment.plan import Plan, Trial, participant_id
from mocaviewer.experiment.pool import Pool
from mocaviewer.experiment.triplets import Dealer, nearer

Pair = tuple[str, str]
"""The Target's action and the foil's."""
Partners = dict[str, list[str]]
"""For each action, those that can be its foil."""

# A score from duration alone that is worth a note.
_TELLING = 0.6


def make_plan(pool: Pool, participant: str) -> Plan:
    """The trials of the pool's design for one participant.

    Parameters
    ----------
    pool
        From `load_pool`.
    participant
        The id, in any letter case. The number at its end chooses the order of the conditions.

    Returns
    -------
    Plan
        The same on every machine, for the same design, dataset and id.
    """
    design = pool.design
    participant = participant_id(participant)
    seed = f"{design.seed} {participant.casefold()}"
    chance = Chance(seed)
    dealer = Dealer(pool, chance)
    partners = _partners(chance.shuffled(pool.by_action), pool.durations)
    if not partners:
        raise InputError(
            f"no two actions have durations within a ratio of {design.duration_ratio:g}; "
            "raise duration_ratio, or switch match_durations off"
        )

    conditions = condition_order(design, participant)
    trials: list[Trial] = []
    for place, condition in enumerate(conditions):
        # Every condition compares the same pairs of actions, so that none is easier for that reason.
        if design.trials_per_pair:
            pairs = _each_pair(partners, design)
        else:
            share = len(range(place, design.trials, len(conditions)))
            pairs = _in_rounds(partners, share)
        block = _deal(pairs, dealer, chance, design, earlier=trials)
        trials += [replace(trial, condition=condition) for trial in block]
    if design.order == "interleaved" and len(conditions) > 1:
        trials = chance.shuffled(trials)

    # Dealt last, so that practice takes the instances that the trials use least and leaves them as they are.
    mixed = {action: chance.shuffled(partners[action]) for action in chance.shuffled(partners)}
    dealt = _deal(_in_rounds(mixed, design.practice), dealer, chance, design, earlier=[])
    practice = [
        replace(trial, practice=True, condition=condition)
        for trial, condition in zip(dealt, cycle(conditions))
    ]
    catch = _catch_trials(pool, trials, Chance(f"{seed} catch"))
    return Plan(design, participant, tuple(practice), tuple(trials), _notes(pool, trials), catch)


def condition_order(design: Design, participant: str) -> list[str]:
    """The conditions' names in this participant's order.

    Ids that end in consecutive numbers take the counterbalanced orders in turn. Others get one at random.
    """
    names = list(design.looks())
    orders = counterbalanced_orders(len(names))
    number = re.search(r"\d+$", participant)
    if number:
        turn = (int(number[0]) - 1) % len(orders)
    else:
        turn = int(Chance(f"{design.seed} {participant.casefold()} order").fraction() * len(orders))
    return [names[place] for place in orders[turn]]


def _partners(ring: list[str], durations: Durations) -> Partners:
    """Each action's partners are in the order in which they follow it around the ring."""
    partners = {}
    for place, action in enumerate(ring):
        others = ring[place + 1 :] + ring[:place]
        possible = [other for other in others if durations.can_pair(action, other)]
        if possible:
            partners[action] = possible
    return partners


def _in_rounds(partners: Partners, count: int) -> list[Pair]:
    """In a round each action is the Target once, against its next partner around the ring.

    Where not every pair is possible, the partner is the one that has been the foil least.
    """
    targets = list(islice(cycle(partners), count))
    if all(len(own) == len(partners) - 1 for own in partners.values()):
        turns = {action: cycle(own) for action, own in partners.items()}
        return [(action, next(turns[action])) for action in targets]
    foils = Counter[str]()
    pairs = Counter[Pair]()
    # The actions with the least choice go first, and the others make up for them.
    for action in sorted(targets, key=lambda action: len(partners[action])):
        uses = {other: foils[other] + pairs[action, other] for other in partners[action]}
        foil = min(uses, key=uses.__getitem__)
        foils[foil] += 1
        pairs[action, foil] += 1
    return list(pairs.elements())


def _each_pair(partners: Partners, design: Design) -> list[Pair]:
    """The two take turns as the Target; an odd trial goes to the one that is behind on the ring."""
    count = design.trials_per_pair
    pair_count = sum(len(own) for own in partners.values()) // 2
    total = count * pair_count * len(design.looks())
    if total > MAX_TRIALS:
        raise InputError(f"{count} trials per pair make {total:,} trials; the most is {MAX_TRIALS:,}")
    pairs: list[Pair] = []
    for (place, one), (other_place, other) in combinations(enumerate(partners), 2):
        if other not in partners[one]:
            continue
        turns = [(one, other), (other, one)]
        if 2 * (other_place - place) > len(partners):
            turns.reverse()
        pairs += islice(cycle(turns), count)
    return pairs


def _deal(
    pairs: list[Pair], dealer: Dealer, chance: Chance, design: Design, earlier: list[Trial]
) -> list[Trial]:
    """A shuffled trial for each pair. An odd one goes to the side that is behind in the `earlier` trials."""
    actions = chance.shuffled(sorted({action for pair in pairs for action in pair}))
    rank = {action: place for place, action in enumerate(actions)}
    grouped = sorted(pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]]))
    a_is_first = chance.coin()
    sides = Counter(trial.correct for trial in earlier)
    if sides["A"] != sides["B"]:
        a_is_first = sides["A"] < sides["B"]
    # Alternating down the grouped list balances the sides overall, per action and per pair.
    with_sides = zip(grouped, cycle([a_is_first, not a_is_first]))
    trials = []
    for pair, a_is_correct in chance.shuffled(with_sides):
        target, match, foil = dealer.deal(*pair)
        a, b = foil, match
        if a_is_correct:
            a, b = match, foil
        starts = _start(a, design, chance), _start(b, design, chance), _start(target, design, chance)
        trials.append(Trial(a, b, target, starts))
    # The first to be dealt had the widest choice, which must not show in the order.
    return chance.shuffled(trials)


def _start(stimulus: Stimulus, design: Design, chance: Chance) -> float:
    """Where the loop begins, to a millisecond. A number is drawn even if it is not used."""
    milliseconds = int(1000 * chance.fraction() * stimulus.seconds)
    if design.loop and design.random_start:
        return milliseconds / 1000
    return 0.0


def _catch_trials(pool: Pool, trials: list[Trial], chance: Chance) -> tuple[tuple[int, Trial], ...]:
    """One at a random place in each full stretch of `catch_every` trials.

    The Target is its match itself and moves in step with it, so it can be told in any condition.
    """
    every = pool.design.catch_every
    if not every:
        return ()
    count = len(trials) // every
    first_side = chance.coin()
    sides = chance.shuffled(islice(cycle([first_side, not first_side]), count))
    catch = []
    for stretch, a_is_correct in enumerate(sides):
        place = stretch * every + int(chance.fraction() * every)
        action, other = chance.shuffled(pool.by_action)[:2]
        target = chance.shuffled(pool.by_action[action])[0]
        foil = chance.shuffled(pool.by_action[other])[0]
        start = _start(target, pool.design, chance)
        foil_start = _start(foil, pool.design, chance)
        if a_is_correct:
            trial = Trial(target, foil, target, (start, foil_start, start))
        else:
            trial = Trial(foil, target, target, (foil_start, start, start))
        catch.append((place, replace(trial, condition=trials[place].condition)))
    return tuple(catch)


def _notes(pool: Pool, trials: list[Trial]) -> tuple[str, ...]:
    notes = list(pool.notes)
    alone = sorted(pool.unmatched)
    if alone:
        notes.append(
            f"Actions left out because no other matches their duration: {', '.join(alone)}. "
            "Unmatched durations would show them, but their duration alone would then give them away"
        )
    shared = sum(trial.match.file == trial.target.file != trial.foil.file for trial in trials)
    if shared:
        notes.append(f"In {shared} of {len(trials)} trials the Target and its match come from one recording")
    lead = sum(nearer(trial.target, trial.match, trial.foil) for trial in trials)
    by_duration = (1 + lead / len(trials)) / 2
    if by_duration > _TELLING:
        note = f"Choosing by duration alone would score {by_duration:.0%}"
        if not pool.design.match_durations:
            note += "; matching durations removes that cue"
        notes.append(note)
    if 0 < pool.design.time_limit <= pool.design.shortest_response:
        notes.append("No answer can be scored, since the time limit is within the shortest response")
    return tuple(notes)
