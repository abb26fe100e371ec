"""What each number of `proposals.tuning` is worth, and figures with whole actions and people left out.

Each part of the method is turned off in turn. It earns its place if a measure on real takes gets worse or,
failing that, if a test of a case that those takes lack fails. Numbers that only define a word, such as the
shortest rest, or that bound the work, cannot be turned off.
"""

import io
import os
from contextlib import redirect_stdout
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest

from benchmarks.common import run_from_command_line
from benchmarks.effort import Annotator
from benchmarks.proposal_scores import Truth
from benchmarks.proposal_takes import Takes, sets_of_takes
from benchmarks.proposals import f1_on_variant, our_cuts, variants
from mocaviewer.cli.output import print_table
from mocaviewer.model import Floats
from mocaviewer.proposals import tuning

_NEVER = 1e9
# Each value turns its part of the method off.
_FROM_EXAMPLES = {
    "GROUPED": _NEVER,
    "JUST_LIKE": _NEVER,
    "OWN_RHYTHM": 0,
    "PAUSED": 0,
    "FOCUS": 0,
    "WARPING": 0,
    "OUTSIDE": 0,
    "SPEED_WEIGHT": 0,
    "COMPRESSION": 0,
    "AGREEMENT_POWER": 0,
    "MOST_SIGNALS": 1,
    "MATCHED_SHARE": 1,
    "CHANCE_PERCENTILE": 0,
    "NEARER_REJECTED": 0,
    "NOISY": _NEVER,
    "NEIGHBOURHOOD": 0,
    "RIPPLE": 0,
    "OUTRANKED": 0,
    "PATTERN_SHARE": 0,
    "FAINT": 0,
    "LOCAL_FALL": 0,
    "PASS_MARK": 0,
    "TEMPO": 0.01,
    "HURRIED": 1,
    "BREAK": 0,
    "PATTERN_PASS_MARK": tuning.PASS_MARK,
    "PATTERN_WEIGHT": 1,
    "WHOLE": _NEVER,
    "CLEAR_GAIN": 0,
    "AT_REST": 0,
    "LONG_REST": _NEVER,
    "STRAY": 1 / _NEVER,
    "PATTERN_PRIOR": 0,
    "SAME_ACTION": 1 / _NEVER,
    "UNSTEADY": _NEVER,
    "SNAPPED_SHARE": 1,
}
_OTHERS = {
    "ABOVE_NOISE": 0,
    "STAND_IN_SLACK": 0,
    "IN_GAP": 1,
    "WALK_MILLIMETRES": _NEVER,
    "VIBRATION_REMAINDER": 0,
    "BURST_CONTRAST": 0,
    "JUMPS": 0,
    "LIVELIER": _NEVER,
    "SIZE_POWER": 0,
    "SAME_HEADING_DEGREES": 0,
    "NEARLY_BEST": 1,
    "QUIET": _NEVER,
    "EXTENT_POWER": 0,
    "CHANCE_POWER": 0,
    "CREDIBLE": 0,
    "ECHO": 0,
    "FEWEST_GROUPS": 1,
    "BOUT_REGULARITY": 1,
    "ALIKE_SHARE": 0.5,
    "SIZE_WEIGHT": 0,
    "UNLIKE": 0,
    "LONGEST_EXPLAINED": _NEVER,
    "TWICE": _NEVER,
    "LONGER": 0,
    "LOW_POINTS": 1,
    "SWING": 0,
    "FIRST": 1,
    "FROM_REST": 0,
    "BETWEEN_STROKES": 0,
    "OVERLAP_POWER": 1,
    "SCENE": _NEVER,
    "FEWEST_ALIKE": 0,
    "ONE_EACH": 1,
    "ABOVE_FLOOR": 0,
    "LEVEL_NOISES": 0,
}
_EFFORT_SETS = (
    "MoCA",
    "exercises",
    "MoCA, carelessly cut",
    "MoCA, cut in mid movement",
    "Kinect gestures, joined",
    "MSR-Action3D, joined",
)
_FEW_EXAMPLES = ("examples far apart", "one example")
# A smaller loss is chance: these are about what one stream, or two corrections, come to.
_WORSE_BY = {
    "corrections": 2,
    "F1 of the best of four": -0.005,
    "F1 of the first": -0.05,
    "F1 from few": -0.01,
}

_sets: dict[str, Takes] = {}


class Scores(NamedTuple):
    """`corrections` holds those of each take by set, and `best_of_four` the F1 of each MoCA stream."""

    figures: dict[str, float]
    corrections: dict[str, list[int]]
    best_of_four: list[float]


def scores(*, with_effort: bool) -> Scores:
    streams = list(_sets["MoCA"].values())
    unaided = [[Truth(rec).f1(cuts) for cuts in our_cuts(rec)[:4]] for rec in streams]
    best_of_four = [max(each) for each in unaided]
    from_few = []
    for rec in streams:
        for name, variant, examples in variants(rec, np.random.default_rng(0)):
            if name in _FEW_EXAMPLES:
                from_few.append(f1_on_variant(rec, name, variant, examples, our_cuts))
    figures = {
        "F1 of the best of four": float(np.mean(best_of_four)),
        "F1 of the first": float(np.mean([each[0] for each in unaided])),
        "F1 from few": float(np.mean(from_few)),
    }
    corrections = {}
    if with_effort:
        for title in _EFFORT_SETS:
            corrections[title] = [Annotator(rec).work().corrections for rec in _sets[title].values()]
        figures["corrections"] = sum(map(sum, corrections.values()))
    return Scores(figures, corrections, best_of_four)


def failing_test() -> str:
    report = io.StringIO()
    with redirect_stdout(report):
        pytest.main(["-qx", "--tb=no", "-p", "no:cacheprovider", "-k", "not gait", "tests/proposals"])
    for line in report.getvalue().splitlines():
        if line.startswith("FAILED"):
            return line.split("::")[1].split(" - ")[0]
    return ""


def without(name: str, value: float, usual: Scores) -> Scores:
    """The scores with one part turned off. What is lost is printed."""
    with patch.object(tuning, name, value):
        found = scores(with_effort=name in _FROM_EXAMPLES)
        losses = []
        for measure, figure in found.figures.items():
            change = figure - usual.figures[measure]
            if change / _WORSE_BY[measure] >= 1:
                losses.append(f"{measure} {change:+.3g}")
        loss = ", ".join(losses) or failing_test() or "NOTHING"
    print(f"{name:22} {loss}", flush=True)
    return found


def held_out(costs: Floats, groups: list[str]) -> float:
    """The total of (settings, takes) costs if each group gets the setting that is best on all others."""
    total = 0.0
    for group in set(groups):
        inside = np.array(groups) == group
        best_elsewhere = costs[:, ~inside].sum(axis=1).argmin()
        total += costs[best_elsewhere, inside].sum()
    return total


def print_held_out(variations: list[Scores]) -> None:
    rows = []
    for title, group, part in (
        ("MoCA", "action", 0),
        ("exercises", "exercise", 0),
        ("exercises", "person", 1),
    ):
        corrections = np.array([each.corrections[title] for each in variations if each.corrections])
        cuts = sum(Annotator(rec).work().cuts for rec in _sets[title].values())
        groups = [name.split("_")[part] for name in _sets[title]]
        rows.append([title, group, f"{100 * held_out(corrections, groups) / cuts:.1f} corrections per 100"])
    actions = [name.split("_")[0] for name in _sets["MoCA"]]
    misses = 1 - np.array([each.best_of_four for each in variations])
    rows.append(
        ["MoCA", "action", f"{1 - held_out(misses, actions) / len(actions):.3f} for the best of four"]
    )
    print_table(("takes", "left out", "with the variation that suits the others best"), rows)


def load(data: Path) -> None:
    os.environ["MOCAVIEWER_TEST_DATA"] = str(data)
    if not _sets:
        _sets.update(sets_of_takes(data))


def main(data: Path) -> None:
    """Turn each part of the method off in turn, on the takes of `benchmarks.effort`."""
    load(data)
    if failure := failing_test():
        raise SystemExit(f"{failure} fails with nothing turned off")
    usual = scores(with_effort=True)
    print(usual.figures)
    changes = [(name, value, usual) for name, value in (_OTHERS | _FROM_EXAMPLES).items()]
    with Pool(initializer=load, initargs=(data,)) as pool:
        results = pool.starmap(without, changes, chunksize=1)
    print_held_out([usual, *results])


if __name__ == "__main__":
    run_from_command_line(main)
