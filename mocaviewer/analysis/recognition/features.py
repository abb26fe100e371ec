"""What an instance looks like in a few hundred numbers: posture, size, rhythm and direction."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.model import Floats

FRAMES = 48
_TRENDS = 3
# Movement below about this share of a bone's length is noise and has no shape worth describing.
_NOISE = 0.01

Describer = Callable[[Floats, Floats, Body], Floats]
"""Turns poses, their seconds and the body into descriptors, as `describe` does."""


def describe(poses: Floats, seconds: Floats, body: Body) -> Floats:
    """(clips, features) for (clips, FRAMES, markers, 3) `poses`, wherever in the room they are."""
    tracks, directions, lengths = _geometry(poses, body)
    parts = [
        *_posture(tracks, directions, lengths),
        np.log(seconds)[:, None],
        np.log(lengths.std(axis=2) + _NOISE / 4),
        *_movement(np.concatenate([tracks, directions[:, :, : len(body.bones)]], axis=2), seconds),
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def describe_posture(poses: Floats, body: Body) -> Floats:
    """The features that a single pose has too. `poses` may have any number of frames."""
    return np.concatenate(_posture(*_geometry(poses, body)), axis=1, dtype=np.float32)


def describe_clips(clips: Clips, body: Body, describer: Describer = describe) -> Floats:
    batches = (clips[rows] for rows in clips.batches())
    return np.concatenate([describer(batch.resampled(FRAMES), batch.seconds, body) for batch in batches])


def trend_waves(frames: int) -> Floats:
    """(frames, trends) cosines of a half, one and one and a half cycles. A curve times these is its trend."""
    phases = np.outer((np.arange(frames) + 0.5) / frames, np.arange(1, _TRENDS + 1))
    return (np.cos(np.pi * phases) / frames).astype(np.float32)


def _geometry(poses: Floats, body: Body) -> tuple[Floats, Floats, Floats]:
    """The markers' tracks and the links' directions, as (3, clips, each, frames), and the links' lengths."""
    placed = body.facing_forward(poses)
    tracks = np.ascontiguousarray(placed.transpose(3, 0, 2, 1)) / body.size
    first, second = _links(body)
    links = tracks[:, :, second] - tracks[:, :, first]
    lengths = np.sqrt(np.einsum("acmf,acmf->cmf", links, links) + 1e-10)
    return tracks, links / lengths, lengths


def _posture(tracks: Floats, directions: Floats, lengths: Floats) -> list[Floats]:
    return [*tracks.mean(axis=3), *directions.mean(axis=3), lengths.mean(axis=2)]


def _links(body: Body) -> tuple[np.ndarray, np.ndarray]:
    """The bones, then the pairs of markers that are two bones apart."""
    pairs = body.bones.tolist()
    for one, other in combinations(map(set, body.bones.tolist()), 2):
        if one & other:
            pairs.append(sorted(one ^ other))
    first, second = np.array(pairs[: 3 * len(body.bones)], dtype=np.intp).reshape(-1, 2).T
    return first, second


def _mean_product(a: Floats, b: Floats) -> Floats:
    return np.einsum("...f,...f", a, b) / a.shape[-1]


def _movement(tracks: Floats, seconds: Floats) -> list[Floats]:
    """Features of (3, clips, tracks, FRAMES). All but the trends ignore where a cycle is cut."""
    offset = tracks - tracks.mean(axis=3, keepdims=True)
    # Scaled so that one even cycle has steps as large as its offsets.
    step = np.diff(offset, axis=3) * np.float32(FRAMES / (2 * np.pi))
    spread = _mean_product(offset, offset)
    travel = _mean_product(step, step)
    extent = np.sqrt(spread.sum(axis=0) + _NOISE**2)
    pace = np.sqrt(travel.sum(axis=0) + _NOISE**2)

    # From here on only the shape of the movement counts, and not its size.
    offset = offset / extent[..., None]
    step = step / pace[..., None]
    # With x, y and z moved on by one, a product pairs each axis with another.
    turned_offset = np.roll(offset, 1, axis=0)
    turned_step = np.roll(step, 1, axis=0)
    speed = np.sqrt(np.einsum("acmf,acmf->cmf", step, step))
    trends = (offset.reshape(-1, FRAMES) @ trend_waves(FRAMES)).reshape(*spread.shape, -1)
    return [
        np.log(extent),
        np.log(pace),
        np.log(pace / seconds[:, None] + _NOISE),
        np.log(pace / extent),
        speed.mean(axis=2),
        *np.sqrt(spread) / extent,
        *np.sqrt(travel) / pace,
        *_mean_product(offset, turned_offset),
        *_mean_product(step, turned_step),
        # The area swept in each plane tells circling from to-and-fro, and which way round.
        *_mean_product(offset[..., 1:], turned_step) - _mean_product(turned_offset[..., 1:], step),
        *_mean_product(offset * offset, offset),
        *_mean_product(step * step, step),
        *trends.transpose(0, 3, 1, 2).reshape(3 * _TRENDS, *extent.shape),
    ]
