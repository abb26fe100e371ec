"""Suspect cuts, labels and gait events. Nothing here changes a recording."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mocaviewer.model import Recording, Signal
from mocaviewer.proposals import limits
from mocaviewer.proposals.choice import watched_motion
from mocaviewer.proposals.finding import Finding, place_of
from mocaviewer.proposals.gait.checks import gait_faults
from mocaviewer.proposals.instances import normalised_instances, oddness
from mocaviewer.proposals.lengths import odd_lengths
from mocaviewer.proposals.motion import Motion
from mocaviewer.proposals.stillness import find_still, pauses, spreads
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.names import entry_for

_STANDING_OUT = ("still", "moving pause", "missed cut", "doubled cut", "unlike")


def check(rec: Recording, signal: str | Signal | None = None) -> list[Finding]:
    """Suspect annotation, in order of time, judged by `signal` or by what proposals would watch."""
    findings = [*_label_count(rec), *_gait(rec)]
    motion = None
    if len(rec.cuts):
        motion = watched_motion(rec, entry_for(rec, signal))
    if motion is not None:
        findings += _gaps(rec, motion)
        if rec.instances and not motion.missing.all():
            findings += _odd_instances(rec, motion)
    return sorted(findings)


def standing_out(rec: Recording, signal: str | Signal | None = None) -> list[int]:
    """The instances, from 0, whose movement or length `check` reports."""
    return sorted({finding.instance for finding in check(rec, signal) if finding.kind in _STANDING_OUT})


def _gait(rec: Recording) -> Iterator[Finding]:
    for fault in gait_faults(rec):
        instance = rec.index.instance_at(fault.sample) or 0
        yield Finding(instance, fault.sample, fault.kind, fault.message(rec))


def _label_count(rec: Recording) -> Iterator[Finding]:
    labels = len(rec.index.labels)
    count = rec.index.instance_count
    if labels in (0, count):
        return
    instance = max(0, min(labels, count - 1))
    sample = 0
    if count:
        sample = int(rec.cuts[instance])
    message = f"the number of labels, {labels}, is not the number of instances, {count}"
    yield Finding(instance, sample, "label count", message)


def _gaps(rec: Recording, motion: Motion) -> Iterator[Finding]:
    last_instance = max(0, rec.index.instance_count - 1)
    for k, cut in enumerate(rec.index.cuts):
        if motion.missing[cut]:
            message = f"the cut at {place_of(rec, cut)} lies in a gap of {motion.signal.name}"
            yield Finding(min(k, last_instance), cut, "gap", message)


def _odd_instances(rec: Recording, motion: Motion) -> list[Finding]:
    """Each is reported for its plainest fault, and none that was left out."""
    is_still = find_still(rec, motion)
    is_acting = ~is_still & ~pauses(rec)
    is_left_out = np.isin(rec.cuts[:-1], list(rec.index.left_out))

    findings = list(odd_lengths(rec, motion, is_acting))
    # The sliver between a cut and its double is still too, which says nothing more.
    explained = set()
    for finding in findings:
        if finding.kind == "doubled cut":
            explained |= {finding.instance - 1, finding.instance}
    findings += [each for each in _movement(rec, motion, is_still) if each.instance not in explained]
    explained |= {each.instance for each in findings}
    unlike = _unlike(rec, motion, is_acting & ~is_left_out)
    findings += [each for each in unlike if each.instance not in explained]
    return [each for each in findings if not is_left_out[each.instance]]


def _unlike(rec: Recording, motion: Motion, is_judged: NDArray[np.bool_]) -> Iterator[Finding]:
    """Instances shaped unlike the others with their label."""
    seen_path = np.where(motion.missing[:, None], np.nan, motion.path)
    shapes = normalised_instances(seen_path, rec.cuts, limits.SHAPE_POINTS)
    labels = np.array(rec.index.instance_labels)
    for label in np.unique(labels[is_judged]):
        numbers = np.flatnonzero(is_judged & (labels == label))
        if len(numbers) < limits.FEWEST_REPEATS:
            continue
        for k in numbers[oddness(shapes[numbers]) > limits.ODD].tolist():
            yield Finding(k, int(rec.cuts[k]), "unlike", f"instance {k + 1} is unlike the others")


def _movement(rec: Recording, motion: Motion, is_still: NDArray[np.bool_]) -> Iterator[Finding]:
    """Pauses that move, and actions that do not."""
    is_pause = pauses(rec)
    moving_pauses = _moving_pauses(rec, motion, is_still)
    for k, instance in enumerate(rec.instances):
        name = f"instance {k + 1}"
        if instance.label:
            name += f' ("{instance.label}")'
        if k in moving_pauses:
            yield Finding(k, instance.start, "moving pause", f"{name} holds movement")
        elif is_still[k] and not is_pause[k]:
            message = f"{name} holds almost no movement"
            beside = moving_pauses & {k - 1, k + 1}
            if beside:
                message += f"; its label may be swapped with that of instance {min(beside) + 1}"
            yield Finding(k, instance.start, "still", message)


def _moving_pauses(rec: Recording, motion: Motion, is_still: NDArray[np.bool_]) -> set[int]:
    spread = spreads(motion.path, rec.cuts)
    labels = np.array(rec.index.instance_labels)
    is_pause = pauses(rec)
    is_acting = ~is_pause & ~is_still
    usual = limits.PLAIN_ACTION * motion.least_movement
    if is_acting.any():
        # Each action counts once, so that many tiny repetitions do not make every pause seem restless.
        actions = [np.median(spread[is_acting & (labels == label)]) for label in set(labels[is_acting])]
        usual = float(np.median(actions))
    is_wide = spread > max(limits.MOVING_PAUSE * usual, motion.least_movement)
    instances = rec.instances
    wide_pauses = np.flatnonzero(is_pause & is_wide).tolist()
    return {k for k in wide_pauses if not _only_changes_place(motion, instances[k].rows)}


def _only_changes_place(motion: Motion, rows: slice) -> bool:
    """Whether it goes straight to where the next action starts, which is part of a pause."""
    path = smooth(motion.path[rows], limits.DIRECT_SMOOTHING_SECONDS * motion.rate)
    travelled = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    return bool(travelled < limits.DIRECT * np.linalg.norm(path[-1] - path[0]))
