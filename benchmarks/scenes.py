"""The work that suggested labels leave to a person, with whole scenes and people left out."""

import os
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.action_sets import utkinect_scenes
from benchmarks.common import run_from_command_line
from mocaviewer.analysis.recognition.others import as_recordings
from mocaviewer.analysis.recognition.scenes import suggest_labels
from mocaviewer.cli.output import print_table
from mocaviewer.model import Ints, Recording

Case = tuple[Recording, list[Recording]]
"""A scene with its published annotation, and the recordings to learn from."""


@dataclass
class Tally:
    """Counts over the scenes so far."""

    samples: int = 0
    right_samples: int = 0
    segments: int = 0
    matched_segments: int = 0
    instances: int = 0
    corrections: int = 0
    first_answer: float = 0.0
    update: float = 0.0


def labels_by_sample(cuts: Ints, labels: list[str], scene: Recording) -> np.ndarray:
    """The label of each sample from the scene's first published cut to its last."""
    samples = np.arange(scene.cuts[0], scene.cuts[-1])
    return np.array(["pause", *labels, "pause"])[np.searchsorted(cuts, samples, side="right")]


def _segments(labels: np.ndarray) -> list[tuple[int, int, str]]:
    """The runs of one label, pauses aside."""
    starts = np.append(0, np.flatnonzero(labels[1:] != labels[:-1]) + 1)
    stops = np.append(starts[1:], len(labels))
    return [run for run in zip(starts, stops, labels[starts], strict=True) if run[2] != "pause"]


def _match(a: tuple[int, int, str], b: tuple[int, int, str]) -> bool:
    overlap = min(a[1], b[1]) - max(a[0], b[0])
    union = max(a[1], b[1]) - min(a[0], b[0])
    return a[2] == b[2] and overlap > union / 2


def _score_from_nothing(scene: Recording, others: list[Recording], tally: Tally) -> None:
    start = time.process_time()
    found = suggest_labels(scene.with_cuts([]), others)
    tally.first_answer = max(tally.first_answer, time.process_time() - start)
    published = labels_by_sample(scene.cuts, scene.labels, scene)
    suggested = labels_by_sample(found.cuts, found.labels, scene)
    tally.samples += len(published)
    tally.right_samples += int((published == suggested).sum())
    theirs, ours = _segments(published), _segments(suggested)
    tally.segments += len(theirs) + len(ours)
    tally.matched_segments += 2 * sum(any(_match(a, b) for b in ours) for a in theirs)


def _score_corrections(scene: Recording, others: list[Recording], tally: Tally) -> None:
    """With the cuts given, correct the first wrong label and ask again, until all are right."""
    published = scene.labels
    tally.instances += len(published)
    # The first label is typed if there is nothing to learn it from.
    known = int(not others)
    tally.corrections += known
    is_update = False
    while known < len(published):
        partly = scene.with_labels(published[:known] + [""] * (len(published) - known))
        start = time.process_time()
        offered = suggest_labels(partly, others).labels
        if is_update:
            tally.update = max(tally.update, time.process_time() - start)
        is_update = True
        wrong = [k for k in range(known, len(published)) if offered[k] != published[k]]
        if not wrong:
            return
        tally.corrections += 1
        known = wrong[0] + 1


def _row(name: str, cases: Iterable[Case]) -> tuple[object, ...]:
    tally = Tally()
    for scene, others in cases:
        if others:
            _score_from_nothing(scene, others, tally)
        _score_corrections(scene, others, tally)
    corrections = f"{100 * tally.corrections / tally.instances:.1f}"
    if not tally.samples:
        return name, corrections, "", "", "", tally.update
    samples = tally.right_samples / tally.samples
    f1 = tally.matched_segments / tally.segments
    return name, corrections, samples, f1, tally.first_answer, tally.update


def _perturbed(scene: Recording, degrees: float, tempo: float) -> Recording:
    """Moved by a metre, turned, played at another speed, and with each marker put on a few mm off."""
    positions = scene.positions + np.random.default_rng(0).normal(0, 5, scene.positions.shape[1:])
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    return replace(scene, positions=positions @ turn + [1000, 0, 0], rate=scene.rate * tempo)


def _each_left_out(people: list[list[Recording]]) -> list[Case]:
    cases = []
    for person in people:
        others = [take for other in people if other is not person for take in other]
        cases += [(take, others) for take in person]
    return cases


def main(data: Path) -> None:
    """Suggested labels for MoCA's scenes, the takes of punches and kicks, and those of UTKinect."""
    mocap = data / "moca" / "data" / "mocap"
    streams = as_recordings(mocap / "training") + as_recordings(mocap / "test")
    scenes = as_recordings(mocap / "scenes")
    left_out = [(scene, streams + [other for other in scenes if other is not scene]) for scene in scenes]
    people = [as_recordings(folder) for folder in sorted((data / "strikes").iterdir()) if folder.is_dir()]
    conditions: dict[str, list[Case]] = {
        "MoCA, from the streams and the other scenes": left_out,
        "moved, turned 90 degrees, 1.3 times as fast": [(_perturbed(s, 90, 1.3), o) for s, o in left_out],
        "moved, turned -40 degrees, 0.75 times as fast": [(_perturbed(s, -40, 0.75), o) for s, o in left_out],
        "MoCA, from the streams alone": [(scene, streams) for scene in scenes],
        "MoCA, from nothing but its own labels": [(scene, []) for scene in scenes],
        "strikes, from the other people": _each_left_out(people),
        "UTKinect, from the other people": _each_left_out(utkinect_scenes(data / "actions")),
    }
    with tempfile.TemporaryDirectory() as home:
        # An empty cache, so that the first answers include the learning.
        os.environ["MOCAVIEWER_HOME"] = home
        rows = [_row(name, cases) for name, cases in conditions.items()]
    heads = "", "corrections per 100", "samples", "segment F1", "slowest first answer", "slowest update"
    print_table(heads, rows)


if __name__ == "__main__":
    run_from_command_line(main)
