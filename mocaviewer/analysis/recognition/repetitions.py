"""Cut a run of one action into its repetitions, with the proposer of cuts."""

from collections.abc import Hashable, Sequence

import numpy as np

from mocaviewer.analysis.recognition.clips import runs_of
from mocaviewer.analysis.recognition.decoding import Run
from mocaviewer.io.cropping import crop
from mocaviewer.model import Instance, Recording
from mocaviewer.proposals import propose_cuts

# A run that is this many usual instances long holds repetitions.
_REPEATED = 2.0
_MARGIN_SECONDS = 2.0


class RepetitionCutter:
    """Cuts the runs of one scene, and remembers its answers: a correction leaves most runs as they were.

    Parameters
    ----------
    takes
        For some labels in lower case, a recording that repeats that action and shows where it is cut.
    """

    def __init__(self, takes: dict[str, Recording]) -> None:
        self._takes = takes
        self._answers: dict[Hashable, list[int]] = {}

    def rests(self, runs: Sequence[Run], pause: str, rate: float) -> list[Run]:
        """The short pauses between two runs of an action whose take is cut without any pause."""
        found = []
        for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
            take = self._takes.get(before.label.casefold())
            if take and run.label == pause and before.label == after.label:
                usual_seconds = np.median(np.diff(take.cuts)) / take.rate
                if (run.cuts[-1] - run.cuts[0]) / rate < _REPEATED * usual_seconds:
                    found.append(run)
        return found

    def cuts(
        self, rec: Recording, run: Run, labelled: Sequence[Instance], placed: Sequence[int]
    ) -> list[int]:
        """The run's cuts, with its ends.

        They follow the person's `labelled` instances of this action, in the run or else elsewhere in the
        scene, and else its take. Cuts that were `placed` in the run stay, and those that the person put
        there by hand overrule those that they only accepted.
        """
        start, stop = run.cuts[0], run.cuts[-1]
        label = run.label.casefold()
        own = [each for each in labelled if each.label.strip().casefold() == label]
        inside = [each for each in own if start <= each.start < stop]
        take = self._takes.get(label)
        models = inside or own
        if not models and take:
            models = take.instances
        if not models or sum(each.stop - each.start for each in inside) == stop - start:
            return run.cuts

        usual = float(np.median([each.stop - each.start for each in models]))
        if take and not own:
            usual *= rec.rate / take.rate
        if stop - start < _REPEATED * usual:
            return run.cuts

        # What lies between two runs is no repetition, so only one run elsewhere is followed.
        followed = inside or max(runs_of(own), key=len, default=[])
        examples = tuple(sorted({cut for each in followed for cut in (each.start, each.stop)}))
        # Near the run's ends, a cut says where the action starts or stops, and not how it repeats.
        amid = [cut for cut in placed if start + usual / 2 < cut < stop - usual / 2]
        by_hand = tuple(cut for cut in amid if cut not in rec.index.accepted)
        if not set(by_hand) <= set(examples) and len(by_hand) >= min(2, len(inside) + 1):
            examples = by_hand
        question = label, start, stop, examples
        if question not in self._answers:
            self._answers[question] = _proposed(rec, start, stop, examples, take)
        found = np.array(self._answers[question], dtype=np.intp)
        if len(found) < 2:
            return run.cuts

        kept = np.array(sorted({start, stop, *(cut for cut in placed if start < cut < stop)}))
        margin = np.median(np.diff(found)) / 2
        is_free = (found > start) & (found < stop) & (np.abs(found[:, None] - kept).min(axis=1) > margin)
        for each in inside:
            is_free &= (found < each.start) | (found > each.stop)
        return np.union1d(kept, found[is_free]).tolist()


def _proposed(
    rec: Recording, start: int, stop: int, examples: tuple[int, ...], take: Recording | None
) -> list[int]:
    """The proposer's best cuts between `start` and `stop`, following the `examples` or else the `take`."""
    run, first = _around(rec, start, stop)
    within = start - first, stop - first
    if examples and start <= examples[0] and examples[-1] <= stop:
        proposals = propose_cuts(run, examples=np.subtract(examples, first), within=within)
    elif examples:
        shown, first_shown = _around(rec, examples[0], examples[-1])
        proposals = propose_cuts(run, like=shown.with_cuts(np.subtract(examples, first_shown)), within=within)
    else:
        proposals = propose_cuts(run, like=take, within=within)
    if not proposals:
        return []
    return (proposals[0].cuts + first).tolist()


def _around(rec: Recording, start: int, stop: int) -> tuple[Recording, int]:
    """That stretch with a margin, and its first sample. The whole scene for each run would be slow."""
    margin = round(_MARGIN_SECONDS * rec.rate)
    first = max(0, start - margin)
    last = min(rec.sample_count - 1, stop + margin)
    return crop(rec, first, last), first
