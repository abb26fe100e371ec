"""The corrections that a person would make after three examples, and whether "sure" means it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

import mocaviewer as mv
from benchmarks.common import run_from_command_line
from benchmarks.proposal_takes import body_of, hard_sets_of_takes, moving_cuts, reach, sets_of_takes
from mocaviewer.cli.output import print_table
from mocaviewer.model import Annotation, Recording


class Effort(NamedTuple):
    """`verdicts` holds the confidence of each proposal that was looked at, and whether it was right."""

    corrections: int
    cuts: int
    verdicts: list[tuple[float, bool]]


class Annotator:
    """Places a take's first three cuts and walks on, correcting each wrong proposal and asking again."""

    def __init__(self, rec: Recording) -> None:
        self._blind = rec.with_annotation(Annotation())
        self._body = body_of(rec)
        self._wanted: list[int] = moving_cuts(rec).tolist()
        self._length = float(np.median(np.diff(rec.cuts)))
        self._size = float(np.median([reach(self._body, each.start, each.stop) for each in rec.instances]))

    def work(self) -> Effort:
        kept = self._wanted[:3]
        rejected: list[int] = []
        verdicts = []
        corrections = 0
        offered = self._ask(kept, rejected)
        while len(kept) < len(self._wanted):
            wanted = self._wanted[len(kept)]
            ahead = [cut for cut in offered if cut > max([kept[-1], *rejected])][:2]
            if ahead:
                verdicts.append((offered[ahead[0]], self._is_right(ahead[0], wanted)))
                if verdicts[-1][1]:
                    kept.append(ahead[0])
                    continue
            corrections += 1
            if ahead and (ahead[0] < wanted - self._length / 2 or self._is_right(ahead[-1], wanted)):
                rejected.append(ahead[0])
            else:
                kept.append(wanted)
            offered = self._ask(kept, rejected)
        return Effort(corrections, len(self._wanted) - 3, verdicts)

    def _ask(self, kept: list[int], rejected: list[int]) -> dict[int, float]:
        proposals = mv.propose_cuts(self._blind, examples=kept, rejected=rejected)
        if not proposals:
            return {}
        return dict(zip(proposals[0].cuts.tolist(), proposals[0].confidence.tolist(), strict=True))

    def _is_right(self, cut: int, wanted: int) -> bool:
        """Within a tenth of an instance, or with the body still between the two."""
        off = abs(cut - wanted)
        if off <= max(3, self._length / 10):
            return True
        return off < self._length / 2 and reach(self._body, cut, wanted) < 0.05 * self._size


def main(data: Path) -> None:
    """Count corrections on DATA/moca, DATA/exercises, DATA/strikes, DATA/actions and takes made from them."""
    rows = []
    verdicts = []
    for title, takes in (sets_of_takes(data) | hard_sets_of_takes(data)).items():
        efforts = [Annotator(rec).work() for rec in takes.values()]
        cuts = sum(each.cuts for each in efforts)
        rows.append([title, cuts, f"{100 * sum(each.corrections for each in efforts) / cuts:.1f}"])
        verdicts += [verdict for each in efforts for verdict in each.verdicts]
    print_table(("takes", "cuts", "corrections per 100"), rows)
    sure, right = np.array(verdicts).T
    bands = np.digitize(sure, [0.5, 0.8, 0.95])
    table = [[int(np.sum(bands == k)), sure[bands == k].mean(), right[bands == k].mean()] for k in set(bands)]
    print_table(("proposals", "said to be sure", "right"), table)


if __name__ == "__main__":
    run_from_command_line(main)
