"""Choose the three instances of a trial."""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.pool import Pool

# Each place in a matched trial is filled from the least used few of a sample of the instances.
# More would add little but work.
_SAMPLE_SIZE = 24
_CANDIDATES = 6

# How closely a match is related to its Target. The lower, the less it gives away.
_UNRELATED = 0
_SAME_RECORDING = 1
_NEIGHBOUR = 2


class Three(NamedTuple):
    """The match is the option of the Target's action, and the foil is the other."""

    target: Stimulus
    match: Stimulus
    foil: Stimulus


def duration_ratio(one: Stimulus, other: Stimulus) -> float:
    """The longer one's duration over the shorter one's."""
    return max(one.seconds / other.seconds, other.seconds / one.seconds)


def nearer(target: Stimulus, match: Stimulus, foil: Stimulus) -> int:
    """1 if the match is nearer to the Target in duration, -1 if the foil is, and 0 for a tie."""
    to_match = duration_ratio(target, match)
    to_foil = duration_ratio(target, foil)
    if to_match < to_foil:
        return 1
    if to_match > to_foil:
        return -1
    return 0


class Dealer:
    """Deals the least used instances that give nothing away.

    Stored designs keep their plans only as long as the random numbers are drawn in this order.
    """

    def __init__(self, pool: Pool, chance: Chance) -> None:
        self._design = pool.design
        self._chance = chance
        self._durations = pool.durations
        self._stimuli = pool.durations.by_action
        # Counted by `id`, which is much quicker than hashing all of a stimulus's fields.
        self._use_counts: dict[int, int] = defaultdict(int)
        # How many more times the match than the foil has been the nearer in duration.
        self._match_lead = 0

    def deal(self, action: str, foil_action: str) -> Three:
        """The instances of one trial whose Target is of `action`."""
        if self._design.match_durations:
            three = self._deal_matched(action, foil_action)
        else:
            three = self._deal_free(action, foil_action)
        for stimulus in three:
            self._use_counts[id(stimulus)] += 1
        return three

    def _deal_free(self, action: str, foil_action: str) -> Three:
        """Three instances of any duration."""
        target = self._chance.best(self._stimuli[action], self._uses)

        def match_cost(match: Stimulus) -> tuple[int, int]:
            return self._kinship(target, match), self._uses(match)

        others = [each for each in self._stimuli[action] if each is not target]
        match = self._chance.best(others, match_cost)

        def foil_cost(foil: Stimulus) -> tuple[bool, int]:
            # Where recordings hold several actions, sharing one with the Target must not single out either.
            stands_out = (foil.file == target.file) != (match.file == target.file)
            return stands_out, self._uses(foil)

        foil = self._chance.best(self._stimuli[foil_action], foil_cost)
        return Three(target, match, foil)

    def _deal_matched(self, action: str, foil_action: str) -> Three:
        """Even among alike durations the match tends to be the nearer, so the two take turns at that."""
        turn = self._whose_turn()
        least = (inf, inf, inf)
        cheapest: list[Three] = []
        for foil in self._least_used(self._durations.foils(action, foil_action)):
            # Among three or more, some two lie on one side of the foil and so match each other.
            for target in self._least_used(self._durations.alike(action, foil.seconds)):
                pair_uses = self._uses(foil) + self._uses(target)
                for match in self._least_used(self._durations.alike(action, foil.seconds, target.seconds)):
                    kinship = self._kinship(target, match)
                    uses = pair_uses + self._uses(match)
                    # Most would cost too much even if they were in turn, which takes longest to tell.
                    if match is target or (-1, kinship, uses) > least:
                        continue
                    cost = (-turn * nearer(target, match, foil), kinship, uses)
                    if cost < least:
                        least = cost
                        cheapest = []
                    if cost == least:
                        cheapest.append(Three(target, match, foil))
        chosen = self._chance.one_of(cheapest)
        self._match_lead += nearer(*chosen)
        return chosen

    def _whose_turn(self) -> int:
        """Which should be the nearer next, as `nearer` counts: 1 for the match, and -1 for the foil."""
        if self._match_lead > 0:
            return -1
        if self._match_lead == 0 and self._chance.coin():
            return -1
        return 1

    def _uses(self, stimulus: Stimulus) -> int:
        return self._use_counts[id(stimulus)]

    def _least_used(self, stimuli: list[Stimulus]) -> list[Stimulus]:
        """The least used few of a sample that is spread evenly over the durations."""
        stride = len(stimuli) // _SAMPLE_SIZE + 1
        first = int(self._chance.fraction() * stride)
        sample = self._chance.shuffled(stimuli[first::stride])
        return sorted(sample, key=self._uses)[:_CANDIDATES]

    def _kinship(self, target: Stimulus, match: Stimulus) -> int:
        """Neighbours are the worst, since they share a sample."""
        if match.file != target.file:
            return _UNRELATED
        if abs(match.instance - target.instance) == 1:
            return _NEIGHBOUR
        if self._design.other_recording:
            return _SAME_RECORDING
        return _UNRELATED
