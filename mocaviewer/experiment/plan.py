"""One participant's trials, which follow from the design, the dataset, the id and the seed."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, cycle, islice
from typing import Literal

from mocaviewer.errors import InputError
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.design import MAX_TRIALS, Design
from mocaviewer.experiment.pool import Pool
from mocaviewer.experiment.triplets import Dealer, nearer

Side = Literal["A", "B"]
Pair = tuple[str, str]
ROLES = ("a", "b", "target")
FEEDBACK_SECONDS = 1.0
# A score from duration alone that is worth a note.
_TELLING = 0.6
# Guesses, for the expected duration only.
_READING_SECONDS, _BREAK_SECONDS, _DECIDING_SECONDS = 60.0, 30.0, 1.5


@dataclass(frozen=True)
class Trial:
    """`starts` is how many seconds into each of `stimuli` the trial begins."""

    a: Stimulus
    b: Stimulus
    target: Stimulus
    starts: tuple[float, float, float] = (0.0, 0.0, 0.0)
    practice: bool = False

    @property
    def stimuli(self) -> tuple[Stimulus, Stimulus, Stimulus]:
        return self.a, self.b, self.target

    @property
    def correct(self) -> Side:
        return "A" if self.a.action == self.target.action else "B"

    @property
    def match(self) -> Stimulus:
        return self.option(self.correct)

    @property
    def foil(self) -> Stimulus:
        return self.b if self.correct == "A" else self.a

    def option(self, side: Side) -> Stimulus:
        return self.a if side == "A" else self.b


@dataclass(frozen=True)
class Plan:
    """`practice` comes before `trials`. `notes` say what the experimenter should know."""

    design: Design
    participant: str
    practice: tuple[Trial, ...]
    trials: tuple[Trial, ...]
    notes: tuple[str, ...] = ()

    @property
    def sequence(self) -> tuple[Trial, ...]:
        return self.practice + self.trials

    def number(self, position: int) -> int:
        """What a person calls the trial at a position in `sequence`; practice is numbered apart."""
        return position + 1 - (len(self.practice) if position >= len(self.practice) else 0)

    @property
    def expected_seconds(self) -> float:
        """If each answer comes a moment after the longest stimulus has been seen once."""
        design = self.design
        looks = (max(each.seconds for each in trial.stimuli) + _DECIDING_SECONDS for trial in self.sequence)
        trials = sum(design.fixation + min(look, design.time_limit or look) + design.pause for look in looks)
        breaks = (len(self.trials) - 1) // design.break_every if design.break_every else 0
        return _READING_SECONDS + trials + FEEDBACK_SECONDS * len(self.practice) + _BREAK_SECONDS * breaks

    @property
    def summary(self) -> str:
        practice = f" after {len(self.practice)} for practice" if self.practice else ""
        return f"{len(self.trials):,} trials{practice}: about {self.expected_seconds / 60:.0f} min."


def participant_id(text: str) -> str:
    """The id as it is stored. "sub-" keeps 007 text in a spreadsheet and NUL a file on Windows."""
    name = re.sub(r"(?i)^sub-", "", unicodedata.normalize("NFC", text.strip()))
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise InputError(f'a participant id is up to 40 letters, digits, "_" or "-", not "{text[:60]}"')
    return f"sub-{name}"


def make_plan(pool: Pool, participant: str) -> Plan:
    """The trials of the pool's design. Letter case in the id makes no difference."""
    design, participant = pool.design, participant_id(participant)
    chance = Chance(f"{design.seed} {participant.casefold()}")
    dealer, ring = Dealer(pool, chance), chance.shuffled(pool.by_action)
    around = {action: ring[k + 1 :] + ring[:k] for k, action in enumerate(ring)}
    partners = {one: found for one in ring if (found := [x for x in around[one] if dealer.can_pair(one, x)])}
    if not partners:
        raise InputError(f"no two actions have durations within a ratio of {design.duration_ratio:g}")
    if design.trials_per_pair:
        pairs = _each_pair(partners, design.trials_per_pair)
    else:
        pairs = _in_rounds(partners, design.trials)
    trials = _trials(pairs, dealer, chance, design, practice=False)
    # Dealt last, so that practice takes the instances that the trials use least and leaves them as they are.
    mixed = {action: chance.shuffled(partners[action]) for action in chance.shuffled(partners)}
    practice = _trials(_in_rounds(mixed, design.practice), dealer, chance, design, practice=True)
    notes = list(pool.notes)
    if alone := sorted(pool.by_action.keys() - partners.keys()):
        notes.append(f"Actions left out because no other matches their duration: {', '.join(alone)}")
    if shared := sum(trial.match.file == trial.target.file != trial.foil.file for trial in trials):
        notes.append(f"In {shared} of {len(trials)} trials the Target and its match come from one recording")
    by_duration = (1 + sum(nearer(each.target, each.match, each.foil) for each in trials) / len(trials)) / 2
    if by_duration > _TELLING:
        remedy = "" if design.match_durations else "; matching durations removes that cue"
        notes.append(f"Choosing by duration alone would score {by_duration:.0%}{remedy}")
    return Plan(design, participant, practice, trials, tuple(notes))


def _in_rounds(partners: dict[str, list[str]], count: int) -> list[Pair]:
    """In a round each action is the Target once, against its next partner around the ring.

    Where not every pair is possible, the partner is the one that has been the foil least.
    """
    targets = list(islice(cycle(partners), count))
    if all(len(own) == len(partners) - 1 for own in partners.values()):
        turns = {action: cycle(own) for action, own in partners.items()}
        return [(action, next(turns[action])) for action in targets]
    foils, pairs = Counter[str](), Counter[Pair]()
    # The actions with the least choice go first, and the others make up for them.
    for action in sorted(targets, key=lambda action: len(partners[action])):
        foil = min((foils[x] + pairs[action, x], k, x) for k, x in enumerate(partners[action]))[2]
        foils[foil] += 1
        pairs[action, foil] += 1
    return list(pairs.elements())


def _each_pair(partners: dict[str, list[str]], count: int) -> list[Pair]:
    """The two take turns as the Target; an odd trial goes to the one that is behind on the ring."""
    if (total := count * sum(map(len, partners.values())) // 2) > MAX_TRIALS:
        raise InputError(f"{count} trials per pair make {total:,} trials; the most is {MAX_TRIALS:,}")
    pairs = []
    for (i, one), (j, other) in combinations(enumerate(partners), 2):
        if other in partners[one]:
            turns = [(one, other), (other, one)][:: 1 if 2 * (j - i) <= len(partners) else -1]
            pairs += [turns[k % 2] for k in range(count)]
    return pairs


def _trials(
    pairs: list[Pair], dealer: Dealer, chance: Chance, design: Design, *, practice: bool
) -> tuple[Trial, ...]:
    # Alternating down the grouped list balances the sides overall, per action and per pair.
    rank = {action: k for k, action in enumerate(chance.shuffled(sorted({x for p in pairs for x in p})))}
    grouped = enumerate(sorted(pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]])), chance.coin())
    trials = []
    for k, pair in chance.shuffled(grouped):
        target, match, foil = dealer.deal(*pair)
        shown = (match, foil, target) if k % 2 else (foil, match, target)
        spread = design.loop and design.random_start
        a, b, c = (int(1000 * chance.fraction() * each.seconds) / 1000 * spread for each in shown)
        trials.append(Trial(*shown, (a, b, c), practice))
    # The first to be dealt had the widest choice, which must not show in the order.
    return tuple(chance.shuffled(trials))
