"""The markers a model uses, how they are joined, and where the body stands and faces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from mocaviewer.analysis.recognition.clips import missing_markers, seen_markers
from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Ints, Recording
from mocaviewer.model.arrays import bridge_gaps
from mocaviewer.signals.sampling import spread_out

MAX_MARKERS = 25
# Kinect, OpenPose, Plug-in Gait and BVH names, once reduced to letters.
_LEFT_HIP = re.compile("(left|l)(hip|asis?|fwt|upleg)|hip(left|l)")
_RIGHT_HIP = re.compile("(right|r)(hip|asis?|fwt|upleg)|hip(right|r)")
_MOST_MEASURED = 100


@dataclass(frozen=True, eq=False)
class Body:
    """A tree over `markers`, which the other fields name by position.

    Attributes
    ----------
    bones : (markers - 1, 2)
        Parent and child, parents first. The first parent is the root.
    lengths : (markers - 1,)
        The usual length of each bone.
    hips
        Left and right, or empty for a body without, such as one arm.
    lead
        The marker that best stands for the movement.
    """

    markers: tuple[str, ...]
    bones: Ints
    lengths: Floats
    hips: Ints
    lead: int

    @property
    def root(self) -> int:
        if not len(self.bones):
            return 0
        return int(self.bones[0, 0])

    @property
    def size(self) -> float:
        """The mean length of a bone in millimetres; for a lone marker, that of a hand."""
        if not self.lengths.any():
            return 100.0
        return float(self.lengths.mean())

    def facing_forward(self, poses: Floats) -> Floats:
        """(clips, frames, markers, 3) `poses` about each clip's mean root, with its mean hips along x."""
        reference = poses.mean(axis=1, keepdims=True)
        placed = poses - reference[:, :, [self.root]]
        if not len(self.hips):
            return placed
        across = reference[:, 0, self.hips[1]] - reference[:, 0, self.hips[0]]
        return turned(placed, -np.arctan2(across[:, 1], across[:, 0]))

    def with_usual_lengths(self, poses: Floats) -> Floats:
        """`poses` with every bone given its usual length, which takes out who is moving."""
        rebuilt = poses.copy()
        for (parent, child), length in zip(self.bones, self.lengths, strict=True):
            direction = unit(poses[..., child, :] - poses[..., parent, :])
            rebuilt[..., child, :] = rebuilt[..., parent, :] + float(length) * direction
        return rebuilt


def turned(poses: Floats, angles: Floats) -> Floats:
    """(clips, frames, markers, 3) `poses`, each clip turned about the vertical by its angle in radians."""
    per_clip = angles.astype(poses.dtype)[:, None, None]
    cos, sin = np.cos(per_clip), np.sin(per_clip)
    x, y, z = np.moveaxis(poses, -1, 0)
    return np.stack([cos * x - sin * y, sin * x + cos * y, z], axis=-1)


def unit(vectors: Floats) -> Floats:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-12)[..., None]


def body_of(
    recordings: Sequence[Recording], *, also_in: Recording | None = None, most_markers: int = MAX_MARKERS
) -> Body:
    """The body that all the recordings share, with only markers that are `also_in` another.

    It follows the first recording's skeleton. Markers that this leaves apart are joined to the
    ones they stay closest to.
    """
    first = recordings[0]
    markers = seen_markers(first)
    for rec in [*recordings, also_in or first]:
        missing = missing_markers(rec, markers)
        markers = [name for name in markers if name not in missing]
        if not markers:
            raise InputError(f"{rec.path or rec.name} has no marker in common with the other recordings")
    jointed = {name for bone in first.skeleton.bones for name in bone}
    if not jointed.isdisjoint(markers):
        markers = [name for name in markers if name in jointed]
    measured = recordings[:: 1 + len(recordings) // _MOST_MEASURED]
    poses = np.concatenate([_some_poses(rec, markers) for rec in measured])
    apart = squareform(np.median([pdist(pose) for pose in poses], axis=0))

    hips = _hips(markers)
    lead = _liveliest(poses)
    if first.skeleton.lead in markers:
        lead = markers.index(first.skeleton.lead)
    kept = _far_apart(apart, [lead, *hips], most_markers)
    names = tuple(markers[k] for k in kept)
    apart = apart[np.ix_(kept, kept)]
    bones = _tree(apart, first.skeleton.edges(names))
    lengths = apart[bones[:, 0], bones[:, 1]]
    return Body(names, bones, lengths, np.searchsorted(kept, hips), kept.index(lead))


def _some_poses(rec: Recording, markers: list[str]) -> Floats:
    columns = [rec.marker_column(name) for name in markers]
    positions = bridge_gaps(rec.positions[:, columns])
    return positions[spread_out(len(positions), 8)]


def _hips(markers: list[str]) -> list[int]:
    plain = [re.sub("[^a-z]", "", name.rpartition(":")[2].lower()) for name in markers]
    left = [k for k, name in enumerate(plain) if _LEFT_HIP.fullmatch(name)]
    right = [k for k, name in enumerate(plain) if _RIGHT_HIP.fullmatch(name)]
    if left and right:
        return [left[0], right[0]]
    return []


def _liveliest(poses: Floats) -> int:
    """The marker that moves most against the middle of the body."""
    relative = poses - np.median(poses, axis=1, keepdims=True)
    return int(relative.var(axis=0).sum(axis=1).argmax())


def _far_apart(apart: Floats, needed: list[int], most: int) -> list[int]:
    """Up to `most` markers, each as far as can be from the others: neighbours say the same."""
    kept = set(needed)
    while len(kept) < min(len(apart), most):
        distance = apart[list(kept)].min(axis=0)
        distance[list(kept)] = -1
        kept.add(int(distance.argmax()))
    return sorted(kept)


def _tree(apart: Floats, known: Ints) -> Ints:
    """The shortest bones that join all markers. The `known` ones cost less than any other."""
    cost = apart + 2
    one, other = known.T
    cost[one, other] = 1
    cost[other, one] = 1
    root = apart.sum(axis=1).argmin()
    if len(known):
        root = known[0, 0]
    order, parents = breadth_first_order(minimum_spanning_tree(cost), root, directed=False)
    return np.column_stack([parents[order[1:]], order[1:]]).astype(np.intp)
