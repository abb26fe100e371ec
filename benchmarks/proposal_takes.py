"""Takes to score proposals on: published ones, and harder ones made from them.

The cuts of the made takes are model-labelled: they are placed by the rules here.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

import mocaviewer as mv
from benchmarks.action_sets import ActionSet, florence, msr_action, utkinect
from mocaviewer.model import Floats, Ints, Recording
from mocaviewer.model.arrays import bridge_gaps

Takes = dict[str, Recording]
_PHASES = ("out", "furthest", "back")


def body_of(rec: Recording) -> Floats:
    """(samples, markers, 3) of the markers that are mostly seen, with gaps drawn straight."""
    seen = np.isfinite(rec.positions).all(axis=2).mean(axis=0) > 0.5
    positions = rec.positions[:, seen].astype(np.float64)
    return bridge_gaps(positions.reshape(len(positions), -1)).reshape(positions.shape)


def reach(body: Floats, first: int, last: int) -> float:
    """How far any marker gets from where it was, between two samples."""
    part = body[min(first, last) : max(first, last) + 1]
    return float(np.linalg.norm(part - part[0], axis=2).max())


def moving_cuts(rec: Recording) -> Ints:
    """The published cuts without those of still instances at either end, which are artefacts."""
    body = body_of(rec)
    sizes = np.array([reach(body, each.start, each.stop) for each in rec.instances])
    moving = np.flatnonzero(sizes >= 0.2 * np.median(sizes))
    return rec.cuts[moving[0] : moving[-1] + 2]


def backwards(rec: Recording, rng: np.random.Generator) -> Recording:
    return replace(rec, positions=rec.positions[::-1]).with_cuts(rec.sample_count - 1 - rec.cuts)


def from_the_middle(rec: Recording, rng: np.random.Generator) -> Recording:
    cuts = moving_cuts(rec)
    return rec.with_cuts(cuts[len(cuts) // 3 :])


def carelessly_cut(rec: Recording, rng: np.random.Generator) -> Recording:
    """Each cut is off by about a fiftieth of an instance, as a click that does not snap is."""
    cuts = moving_cuts(rec)
    errors = rng.normal(0, 0.02 * np.median(np.diff(cuts)), len(cuts))
    return rec.with_cuts(np.round(cuts + errors).astype(int).clip(0, rec.sample_count - 1))


def cut_in_mid_movement(rec: Recording, rng: np.random.Generator) -> Recording:
    """Cuts lie where the body has gone three tenths of an instance's way."""
    cuts = moving_cuts(rec)
    body = gaussian_filter1d(body_of(rec), np.median(np.diff(cuts)) / 40, axis=0)
    way = np.append(0, np.linalg.norm(np.diff(body, axis=0), axis=(1, 2)).cumsum())
    return rec.with_cuts(np.searchsorted(way, way[cuts[:-1]] + 0.3 * np.diff(way[cuts])))


def as_by_a_depth_camera(rec: Recording, rng: np.random.Generator) -> Recording:
    """At 30 Hz with half the markers, noise, jumps, drift, uneven tempo and pauses; cut in mid-movement."""
    body = body_of(rec)[:, ::2]
    bounds = [0, *rec.cuts, rec.sample_count - 1]
    pause = rng.uniform(0, 2)
    times: list[float] = []
    for start, stop in pairwise(bounds):
        times += [start] * round(30 * pause * rng.lognormal(0, 0.5))
        times += list(np.arange(start, stop, rec.rate / 30 * rng.lognormal(0.1, 0.12)))
    rows = np.round(times).astype(int)
    positions = body[rows] + rng.normal(0, 8, body[rows].shape)
    positions += 600 * gaussian_filter1d(rng.normal(size=(len(rows), 1, 3)), 60, axis=0) * [1, 1, 0]
    for row in rng.integers(0, len(rows), len(rows) // 15):
        positions[row : row + rng.integers(1, 12), rng.integers(body.shape[1])] += rng.normal(0, 150, 3)
    marks = np.searchsorted(times, cut_in_mid_movement(rec.with_cuts(bounds), rng).cuts)
    names = tuple(f"joint{k}" for k in range(body.shape[1]))
    cuts = np.round(marks + rng.normal(0, 2, len(marks))).astype(int)
    return Recording(positions, names, 30.0).with_cuts(cuts.clip(0, len(rows) - 1))


def runs_of_one_gesture(folder: Path, rng: np.random.Generator) -> Takes:
    """Each person's performances of one labelled gesture, joined, and cut at each of three phases."""
    performances = defaultdict(list)
    for path in sorted(folder.glob("*/*.mat")):
        rec = mv.load(path)
        body = body_of(rec)
        for each in rec.instances:
            if each.label != "pause" and each.stop - each.start >= 10:
                performances[f"{each.label}_{path.parent.name}"].append(body[each.rows])
    return {
        f"{name}_{phase}": _joined([parts[k] for k in rng.permutation(len(parts))], phase, rng)
        for name, parts in performances.items()
        for phase in _PHASES
        if len(parts) >= 4
    }


def runs_by_several_people(action_sets: list[ActionSet], rng: np.random.Generator) -> Takes:
    """Six performances of each gesture by two or three people in turns, joined and cut at one phase."""
    performances: dict[str, list[Floats]] = {}
    for subset in action_sets:
        seen = [rec for rec in subset.recordings if np.isfinite(rec.positions).all()]
        for gesture in sorted({rec.labels[0] for rec in seen}):
            performances[gesture] = [body_of(rec) for rec in seen if rec.labels[0] == gesture]
    takes = {}
    for gesture, parts in performances.items():
        # They are listed by person, and nearly everyone has two or three.
        for first in range(0, len(parts) - 5, 6):
            in_turns = [parts[first + k] for k in (0, 3, 1, 4, 2, 5)]
            takes[f"{gesture}_{first}"] = _joined(in_turns, _PHASES[len(takes) % len(_PHASES)], rng)
    return takes


def runs_in_scenes(moca: Path) -> Takes:
    """Each run of five or more repetitions in a scene, with an instance's time on either side."""
    takes = {}
    for path in sorted(moca.glob("**/scenes/*.mat")):
        rec = mv.load(path)
        for label, group in groupby(rec.instances, key=lambda each: each.label):
            run = list(group)
            if len(run) < 5:
                continue
            cuts = np.array([run[0].start, *(each.stop for each in run)])
            margin = round(np.median(np.diff(cuts)))
            first = max(0, cuts[0] - margin)
            part = Recording(rec.positions[first : cuts[-1] + margin], rec.marker_names, rec.rate)
            part = replace(part, found_skeleton=rec.skeleton)
            takes[f"{path.stem}_{label}_{first}"] = part.with_cuts(cuts - first)
    return takes


def _joined(parts: list[Floats], phase: str, rng: np.random.Generator) -> Recording:
    pieces: list[Floats] = []
    cuts = []
    pause = rng.uniform(10, 50)
    for part in parts:
        placed = part - part[0].mean(axis=0)
        before = placed[0]
        if pieces:
            before = pieces[-1][-1]
        link = np.linspace(before, placed[0], 5 + round(pause * rng.lognormal(0, 0.4)))
        pieces.append(link + rng.normal(0, 4, link.shape))
        away = np.linalg.norm(placed - np.linspace(placed[0], placed[-1], len(placed)), axis=(1, 2))
        away = gaussian_filter1d(away, 2)
        far = np.flatnonzero(away >= 0.6 * away.max())
        marks = {"out": far[0], "furthest": away.argmax(), "back": far[-1]}
        cuts.append(sum(map(len, pieces)) + int(marks[phase]) + rng.integers(-2, 3))
        pieces.append(placed)
    positions = np.concatenate([*pieces, np.repeat(pieces[-1][-1:], 20, axis=0)])
    return Recording(positions, tuple(f"joint{k}" for k in range(positions.shape[1])), 30.0).with_cuts(cuts)


def sets_of_takes(data: Path) -> dict[str, Takes]:
    """The takes of moca, exercises, strikes and actions in DATA, and those made from them, by set."""
    rng = np.random.default_rng(0)
    moca = {path.stem: mv.load(path) for path in sorted(data.glob("moca/**/t*/*.mat"))}
    exercises = {path.stem: mv.load(path) for path in sorted(data.glob("exercises/*.mat"))}
    sets = {"MoCA": moca, "exercises": exercises}
    for source, change in (
        ("MoCA", backwards),
        ("MoCA", from_the_middle),
        ("MoCA", carelessly_cut),
        ("MoCA", cut_in_mid_movement),
        ("exercises", backwards),
        ("exercises", as_by_a_depth_camera),
    ):
        title = f"{source}, {change.__name__.replace('_', ' ')}"
        sets[title] = {name: change(rec, rng) for name, rec in sets[source].items()}
    sets["Kinect gestures, joined"] = runs_of_one_gesture(data / "strikes", rng)
    sets["MSR-Action3D, joined"] = runs_by_several_people(msr_action(data / "actions"), rng)
    return sets


def hard_sets_of_takes(data: Path) -> dict[str, Takes]:
    """Takes with loose cuts or unlike performances, on which no number was chosen."""
    rng = np.random.default_rng(1)
    return {
        "runs in MoCA's scenes": runs_in_scenes(data / "moca"),
        "UTKinect, joined": runs_by_several_people(utkinect(data / "actions"), rng),
        "Florence3D, joined": runs_by_several_people(florence(data / "actions"), rng),
    }
