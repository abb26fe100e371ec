"""Accuracy, robustness and speed of proposals, and what `check` finds, on the MoCA streams."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import mocaviewer as mv
from benchmarks.common import run_from_command_line
from benchmarks.proposal_scores import Truth, scipy_cuts
from mocaviewer.cli.output import print_table
from mocaviewer.io.dataset import find_recordings
from mocaviewer.model import Annotation, Ints, Recording, Skeleton
from mocaviewer.proposals import check

Proposer = Callable[..., list[Ints]]
_NONE = np.empty(0, dtype=np.int64)


def our_cuts(rec: Recording, examples: Ints | None = None, like: Recording | None = None) -> list[Ints]:
    blind = rec.with_annotation(Annotation())
    return [each.cuts for each in mv.propose_cuts(blind, examples=examples, like=like)] or [_NONE]


def accuracy(streams: list[Recording], proposer: Proposer) -> list[str]:
    rows = []
    for rec in streams:
        truth, unaided = Truth(rec), proposer(rec)[:4]
        taught = proposer(rec, truth.cuts[:3])[0]
        scores = [truth.f1(cuts) for cuts in unaided]
        rows.append(
            [
                truth.f1(taught, 3),
                max(scores),
                scores[0],
                truth.has_length(unaided[0]),
                truth.error(taught, 3),
            ]
        )
    table = np.array(rows)
    return [f"{value:.3f}" for value in table[:, :4].mean(axis=0)] + [f"{np.median(table[:, 4]):g}"]


def turned(rec: Recording) -> Recording:
    return replace(rec, positions=rec.positions @ Rotation.from_euler("z", 130, degrees=True).as_matrix())


def variants(rec: Recording, rng: np.random.Generator) -> Iterator[tuple[str, Recording, Ints]]:
    """A stream made harder in one way at a time, with three examples."""
    cuts, positions = Truth(rec).cuts, rec.positions
    middle = cuts[len(cuts) // 2 :][:3]
    yield "examples from the middle", rec, middle
    yield "examples from the end", rec, cuts[-3:]
    yield "examples off by up to 3 samples", rec, middle + rng.integers(-3, 4, 3)
    yield "examples far apart", rec, cuts[[1, len(cuts) // 3, -3]]
    yield "two examples", rec, middle[:2]
    yield "one example", rec, middle[:1]
    late = np.round(cuts[:-1] + 0.2 * np.median(np.diff(cuts))).astype(np.int64)
    yield "cuts a fifth of an instance later", rec.with_cuts(late), late[len(cuts) // 2 :][:3]
    yield "turned by 130°", turned(rec), middle
    slow = replace(rec, positions=positions[::3], rate=rec.rate / 3, annotation=Annotation())
    yield "33 Hz", slow.with_cuts(np.minimum((rec.cuts + 1) // 3, slow.sample_count - 1)), (middle + 1) // 3
    yield "2 mm of noise", replace(rec, positions=positions + rng.normal(0, 2, positions.shape)), middle
    gappy = positions.copy()
    for start in rng.integers(0, len(gappy), len(gappy) // 300):
        gappy[start : start + 30, rec.marker_column("PALM")] = np.nan
    yield "a tenth of the palm missing", replace(rec, positions=gappy), middle
    last = rec.sample_count - 1
    yield (
        "played backwards",
        replace(rec, positions=positions[::-1]).with_cuts(last - rec.cuts),
        last - middle[::-1],
    )


def f1_on_variant(rec: Recording, name: str, variant: Recording, examples: Ints, proposer: Proposer) -> float:
    """Judged by the unspoilt palm, and on the cuts that were not given."""
    if variant.rate != rec.rate or "backwards" in name:
        truth = Truth(variant)
    else:
        truth = Truth(rec.with_cuts(variant.cuts))
    given = [truth.cuts[np.abs(truth.cuts - example).argmin()] for example in examples]
    truth.cuts = np.setdiff1d(truth.cuts, given)
    cuts = proposer(variant, examples)[0]
    is_new = np.abs(cuts[:, None] - examples).min(axis=1) > truth.tolerance
    return truth.f1(cuts[is_new])


def robustness(streams: list[Recording]) -> None:
    scores = defaultdict(list)
    rng = np.random.default_rng(0)
    for rec in streams:
        for name, variant, examples in variants(rec, rng):
            ours = f1_on_variant(rec, name, variant, examples, our_cuts)
            theirs = 0.0
            if len(examples) > 1:
                theirs = f1_on_variant(rec, name, variant, examples, scipy_cuts)
            scores[name].append([ours, theirs])
    print_table(("from examples, F1", "ours", "scipy"), ([k, *np.mean(v, axis=0)] for k, v in scores.items()))


def likeness(training: list[Recording], test: list[Recording]) -> None:
    models = {rec.name.removesuffix("_tr"): rec for rec in training}
    pairs = [(rec, models[action]) for rec in test if (action := rec.name.removesuffix("_test")) in models]
    for name, change in (("as recorded", lambda rec: rec), ("turned", turned)):
        scores = [Truth(rec).f1(our_cuts(change(rec), like=other)[0]) for rec, other in pairs]
        print(f"like the training take, {name}: F1 {np.mean(scores):.3f}")


def gait(trial: Path) -> None:
    """Each kind of event that the lab marked four times, from its first three and from its last three."""
    rec, errors = mv.load(trial), []
    for kind in sorted({(event.subject, event.label) for event in rec.events}):
        marked = np.array([event.sample for event in rec.events if (event.subject, event.label) == kind])
        for given, left in ((marked[:3], marked[-1]), (marked[1:], marked[0])) if len(marked) == 4 else ():
            errors.append(int(np.abs(our_cuts(rec, given)[0] - left).min()))
    print(f"gait events in {trial.name}, error in samples: {errors}")


def planted_faults(streams: list[Recording]) -> None:
    rng = np.random.default_rng(0)
    found: dict[str, list[bool]] = {"missed cut": [], "doubled cut": []}
    for rec in streams:
        cuts = Truth(rec).cuts
        for k in rng.integers(1, len(cuts) - 2, 10):
            extra = rng.integers(cuts[k] + 1, cuts[k + 1])
            for kind, faulty in (("missed cut", np.delete(cuts, k)), ("doubled cut", np.append(cuts, extra))):
                samples = [f.sample for f in check(rec.with_cuts(faulty)) if f.kind == kind]
                found[kind].append(any(cuts[k - 1] <= sample <= cuts[k + 1] for sample in samples))
    for kind, hits in found.items():
        print(f"planted {kind}s found: {sum(hits)} of {len(hits)}")


def _milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def lengthened(rec: Recording, minutes: float, markers: int = 50) -> Recording:
    """The annotated part of a stream, repeated, with more markers and no skeleton to name the lead."""
    rows = np.resize(np.arange(rec.cuts[0], rec.cuts[-1]), round(minutes * 60 * rec.rate))
    positions = rec.positions[:, np.arange(markers) % len(rec.marker_names)][rows]
    return Recording(positions, tuple(f"M{k}" for k in range(markers)), rec.rate, found_skeleton=Skeleton())


def speed(streams: list[Recording]) -> None:
    def both(rec: Recording, examples: Ints) -> list[float]:
        return [_milliseconds(partial(mv.propose_cuts, rec, examples=given)) for given in (None, examples)]

    each = [both(rec, Truth(rec).cuts[:3]) for rec in streams]
    rows = [["median stream", *np.median(each, axis=0)], ["slowest stream", *np.max(each, axis=0)]]
    plain = [
        [_milliseconds(partial(scipy_cuts, rec, given)) for given in (None, rec.cuts[:3])] for rec in streams
    ]
    rows.append(["median stream, scipy", *np.median(plain, axis=0)])
    for minutes in (6, 60):
        each = [both(lengthened(rec, minutes), rec.cuts[:3] - rec.cuts[0]) for rec in streams[::10]]
        rows.append([f"{minutes} minutes of 50 markers, slowest", *np.max(each, axis=0)])
    print_table(("CPU ms", "unaided", "from examples"), rows)


def main(data: Path) -> None:
    """Score proposals and checks on DATA/moca, or on DATA itself if it is the MoCA folder."""
    entries = find_recordings(data / "moca" if (data / "moca").is_dir() else data)
    training, test, scenes = (
        [mv.load(entry.path) for entry in entries if entry.group == split]
        for split in ("training", "test", "scenes")
    )
    proposers: dict[str, Proposer] = {"ours": our_cuts, "scipy": scipy_cuts}
    rows = (
        [f"{len(streams)} {split}", name, *accuracy(streams, proposer)]
        for split, streams in (("training", training), ("test", test))
        for name, proposer in proposers.items()
    )
    print_table(("streams", "method", "examples", "best of four", "top", "length", "error"), rows)
    likeness(training, test)
    if (trial := data / "c3d" / "task.c3d").exists():
        gait(trial)
    robustness(training + test)
    print("findings:", dict(Counter(f.kind for rec in training + test + scenes for f in check(rec))))
    planted_faults(training + test)
    speed(training)


if __name__ == "__main__":
    run_from_command_line(main)
