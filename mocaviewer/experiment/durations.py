"""Which instances last about as long as each other, so that duration does not give the answer away."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cache

from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.design import Design


class Durations:
    """`by_action` has each action's instances from the shortest to the longest."""

    def __init__(self, by_action: Mapping[str, Sequence[Stimulus]], design: Design) -> None:
        self._design = design
        self.by_action: dict[str, list[Stimulus]] = {}
        self._seconds: dict[str, list[float]] = {}
        for action, stimuli in by_action.items():
            self.by_action[action] = sorted(stimuli, key=lambda each: each.seconds)
            self._seconds[action] = [each.seconds for each in self.by_action[action]]
        self.foils = cache(self._find_foils)

    def can_pair(self, one: str, other: str) -> bool:
        """Whether each action can be the Target against the other."""
        if one == other:
            return False
        if not self._design.match_durations:
            return True
        return bool(self.foils(one, other)) and bool(self.foils(other, one))

    def alike(self, action: str, *seconds: float) -> list[Stimulus]:
        """The action's instances whose duration matches all of these."""
        ratio = self._design.duration_ratio
        first = bisect_left(self._seconds[action], max(seconds) / ratio)
        stop = bisect_right(self._seconds[action], min(seconds) * ratio)
        return self.by_action[action][first:stop]

    def _find_foils(self, action: str, foil_action: str) -> list[Stimulus]:
        """The instances of `foil_action` that two of `action` match in duration."""
        foils = []
        for foil in self.by_action[foil_action]:
            # Three are enough to try: two of them lie on one side of the foil.
            for target in self.alike(action, foil.seconds)[:3]:
                target_and_matches = self.alike(action, foil.seconds, target.seconds)
                if len(target_and_matches) > 1:
                    foils.append(foil)
                    break
        return foils
