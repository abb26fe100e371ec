"""Other takes that a performer might have given, made up from the ones that were recorded."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.features import FRAMES, Describer, describe
from mocaviewer.analysis.recognition.staging import Staging, staged
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress


def balanced_draw(classes: Ints, random: np.random.Generator) -> Ints:
    """Which examples to vary: enough to learn from, taking the classes in turn."""
    enough = int(np.clip(40 * len(classes), 3000, 12000))
    total = max(enough, 2 * len(classes))
    members = [random.permutation(np.flatnonzero(classes == k)) for k in np.unique(classes)]
    per_class = total // len(members)
    return np.column_stack([np.resize(each, per_class) for each in members]).ravel()


def recut(clips: Clips, random: np.random.Generator) -> Clips:
    """Cut at another phase, and now and then around more or less of a cycle, within each run."""
    count = len(clips)
    start, stop = clips.spans.T
    run_start, run_stop = clips.runs.T
    length = stop - start
    run_length = run_stop - run_start

    stretch_in_run = np.where(random.random(count) < 0.1, 2 ** random.uniform(-1, 1, count), 1)
    stretch_alone = random.uniform(0.85, 1, count)
    stretch = np.where(run_length > length, stretch_in_run, stretch_alone)
    new_length = np.minimum(np.ceil(length * stretch).astype(np.intp), run_length)

    shift = (random.uniform(-0.5, 0.5, count) * length).astype(np.intp)
    shift[random.random(count) >= 0.75] = 0
    centred = start + (length - new_length) // 2
    new_start = np.clip(centred + shift, run_start, run_stop - new_length)
    return replace(clips, spans=np.column_stack([new_start, new_start + new_length]))


def describe_retakes(
    clips: Clips,
    body: Body,
    random: np.random.Generator,
    progress: Progress,
    describer: Describer = describe,
    staging: Staging | None = None,
) -> Floats:
    """The descriptors of one made-up take of each clip, which `staging` places in a scene."""
    if staging:
        some_poses = clips[random.integers(len(clips), size=500)].resampled(8)
        postures = body.facing_forward(some_poses).mean(axis=1, keepdims=True)
    descriptors = []
    for rows in clips.batches():
        progress(rows.start / len(clips))
        batch = clips[rows]
        amount = random.uniform(0.2, 2.0, len(batch))
        poses = body.facing_forward(batch.resampled(FRAMES))
        if staging:
            poses = staged(poses, staging[rows], postures, body, random)
        poses = retake(poses, body, random, amount)
        seconds = batch.seconds * np.exp(random.normal(0, 0.25 * amount))
        descriptors.append(describer(poses, seconds, body))
    return np.concatenate(descriptors)


def retake(poses: Floats, body: Body, random: np.random.Generator, amount: Floats) -> Floats:
    """`poses` at another size, heading and posture, with the markers put on anew.

    `amount` says for each clip how different; 1 is about as much as two takes differ.
    """

    def noise(deviation: float | list[float], *shape: int) -> Floats:
        per_clip = amount.reshape(-1, *(1 for _ in shape))
        return (random.normal(0, deviation, (len(poses), *shape)) * per_clip).astype(np.float32)

    def turns(degrees: float | list[float]) -> Floats:
        return Rotation.from_rotvec(noise(degrees, 3), degrees=True).as_matrix().astype(np.float32)

    # By marker, so that each is one block of memory.
    tracks = np.ascontiguousarray(poses.transpose(2, 0, 1, 3))
    gain = np.exp(noise(0.3, 1, 1) + noise(0.15, 1, 3))

    def swung(track: Floats) -> Floats:
        """Wider or narrower about its mean."""
        mean = track.mean(axis=1, keepdims=True)
        return mean + (track - mean) * gain * np.exp(noise(0.2, 1, 1))

    varied = np.empty_like(tracks)
    varied[body.root] = swung(tracks[body.root])
    # A bone turns with its parent, and a little more of its own.
    turn = {body.root: turns([2, 2, 10])}
    for parent, child in body.bones:
        turn[child] = turns(5) @ turn[parent]
        varied[child] = varied[parent] + swung(tracks[child] - tracks[parent]) @ turn[child]
    varied += noise(0.02 * body.size, len(tracks), 1, 3).swapaxes(0, 1)
    return varied.transpose(1, 2, 0, 3)
