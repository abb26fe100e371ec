"""Other takes that a performer might have given, made up from the ones that were recorded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.features import FRAMES, describe
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress


def balanced_draw(classes: Ints, random: np.random.Generator) -> Ints:
    """Which examples to vary: enough to learn from, taking the classes in turn."""
    total = max(int(np.clip(40 * len(classes), 3000, 12000)), 2 * len(classes))
    members = [random.permutation(np.flatnonzero(classes == k)) for k in np.unique(classes)]
    return np.column_stack([np.resize(each, total // len(members)) for each in members]).ravel()


def recut(clips: Clips, random: np.random.Generator) -> Clips:
    """Cut at another phase, and now and then around more or less of a cycle, within each run."""
    count, (start, stop), (first, last) = len(clips), clips.spans.T, clips.runs.T
    length = stop - start
    repeated = last - first > length
    stretch = np.where(random.random(count) < 0.1, 2 ** random.uniform(-1, 1, count), 1)
    wanted = length * np.where(repeated, stretch, random.uniform(0.85, 1, count))
    wanted = np.minimum(np.ceil(wanted).astype(np.intp), last - first)
    shift = random.uniform(-0.5, 0.5, count) * length * (random.random(count) < 0.75)
    start = np.clip(start + (length - wanted) // 2 + shift.astype(np.intp), first, last - wanted)
    return replace(clips, spans=np.column_stack([start, start + wanted]))


def describe_retakes(
    clips: Clips,
    body: Body,
    random: np.random.Generator,
    progress: Progress,
    restage: Callable[[Floats, slice], Floats] = lambda poses, rows: poses,
) -> Floats:
    """The features of one made-up take of each clip. `restage` may change some rows' poses first."""
    features = []
    for rows in clips.batches():
        progress(rows.start / len(clips))
        batch = clips[rows]
        amount = random.uniform(0.2, 2.0, len(batch))
        poses = restage(body.facing_forward(batch.resampled(FRAMES)), rows)
        poses = retake(poses, body, random, amount)
        features.append(describe(poses, batch.seconds * np.exp(random.normal(0, 0.25 * amount)), body))
    return np.concatenate(features)


def retake(poses: Floats, body: Body, random: np.random.Generator, amount: Floats) -> Floats:
    """`poses` at another size, heading and posture, with the markers put on anew.

    `amount` says for each clip how different; 1 is about as much as two takes differ.
    """

    def noise(deviation: float | list[float], *shape: int) -> Floats:
        return (random.normal(0, deviation, (len(poses), *shape)).T * amount).T.astype(np.float32)

    def turns(degrees: float | list[float]) -> Floats:
        return Rotation.from_rotvec(noise(degrees, 3), degrees=True).as_matrix().astype(np.float32)

    tracks = np.ascontiguousarray(poses.transpose(2, 0, 1, 3))
    gain = np.exp(noise(0.3, 1, 1) + noise(0.15, 1, 3))

    def swung(track: Floats) -> Floats:
        mean = track.mean(axis=1, keepdims=True)
        return mean + (track - mean) * gain * np.exp(noise(0.2, 1, 1))

    varied = np.empty_like(tracks)
    varied[body.root] = swung(tracks[body.root])
    turn = {body.root: turns([2, 2, 10])}
    for parent, child in body.bones:
        turn[child] = turns(5) @ turn[parent]
        varied[child] = varied[parent] + swung(tracks[child] - tracks[parent]) @ turn[child]
    varied += noise(0.02 * body.size, len(tracks), 1, 3).swapaxes(0, 1)
    return varied.transpose(1, 2, 0, 3)
