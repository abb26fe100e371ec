"""Bones for a marker set that has no definition, from the parts of the body that its names tell."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, pairwise, product

import numpy as np

from mocaviewer.io.anatomy import ARM, HEAD_TO_PELVIS, LEG, Landmark
from mocaviewer.model import Floats

Bone = tuple[str, str]
Lengths = Callable[[Sequence[Bone]], Floats]

# Four markers joined each to each show a rigid part; more would hide it.
_MOST_IN_A_PART = 4
_JOINTS = ("shoulder", "elbow", "wrist", "knee", "ankle", "foot")


def anatomical_bones(marks: Mapping[str, Landmark], lengths: Lengths) -> list[Bone]:
    """Join the markers of each part, each part to the next along a limb, and the limbs to the trunk."""
    marks = _with_plain_sides(marks)
    by_part: dict[str, list[str]] = {}
    for name, mark in marks.items():
        by_part.setdefault(mark.part, []).append(name)

    def on(part: str, side: str | None = None) -> list[str]:
        names = [name for name in by_part.get(part, ()) if side in (None, marks[name].side)]
        real = [name for name in names if not marks[name].computed]
        return (real or names)[:_MOST_IN_A_PART]

    def link(one: Sequence[str], other: Sequence[str]) -> list[Bone]:
        """The shortest bone between two parts that keeps to one side; none if a part has no markers."""
        possible = list(product(one, other))
        possible = [bone for bone in possible if not crosses(bone)] or possible
        if len(possible) < 2:
            return possible
        return [possible[int(np.argmin(lengths(possible)))]]

    def crosses(bone: Bone) -> bool:
        return {marks[end].side for end in bone} == {"L", "R"}

    head, neck, chest, back, pelvis = map(on, HEAD_TO_PELVIS)
    top = neck or chest or back
    bones = [bone for part in (head, neck, chest, back, pelvis) for bone in combinations(part, 2)]
    bones += link(head, top) + link(neck, chest) + link(neck or chest, back)

    has_shoulders = False
    for side in ("L", "R", ""):
        arm = [on(part, side) for part in ARM if on(part, side)]
        leg = [on(part, side) for part in LEG if on(part, side)]
        for limb in (arm, leg):
            bones += [bone for part in limb for bone in combinations(part, 2)]
            for upper, lower in pairwise(limb):
                bones += link(upper, lower)
        # A hand alone is not hung from the neck, nor a foot alone from the pelvis.
        shoulder, hip = on("shoulder", side), on("hip", side)
        if len(arm) > 1:
            shoulder = arm[0]
        if len(leg) > 1:
            hip = leg[0]
        if shoulder:
            has_shoulders = True
        bones += link(top, shoulder) + link(pelvis, hip) + link(shoulder, pelvis or hip)
        if not top:
            bones += link(head, shoulder)
    if not top:
        bones += link(on("shoulder", "L"), on("shoulder", "R"))
    if not pelvis:
        bones += link(on("hip", "L"), on("hip", "R"))
    if not has_shoulders:
        bones += link(back or top, pelvis)
    return distinct_bones(bones)


def distinct_bones(bones: Iterable[Bone]) -> list[Bone]:
    """Each once, whichever end comes first."""
    return list({frozenset(bone): bone for bone in bones}.values())


def _with_plain_sides(marks: Mapping[str, Landmark]) -> dict[str, Landmark]:
    """Settle what a name alone cannot.

    Where only one arm or leg is marked, an L or R in a name is lateral or radial, not a side. Where both
    are, a "hip" without a side is on the pelvis.
    """
    settled = dict(marks)
    for limb in (ARM, LEG):
        on_limb = {name: mark for name, mark in marks.items() if mark.part in limb}
        left, right = ({mark.part for mark in on_limb.values() if mark.side == side} for side in "LR")
        for name, mark in on_limb.items():
            if not left & right:
                settled[name] = mark._replace(side="")
            elif not mark.side and mark.part == "hip":
                settled[name] = mark._replace(part="pelvis")
            elif not mark.side:
                del settled[name]
    return settled


def bridges(bones: Sequence[Bone], marks: Mapping[str, Landmark], lengths: Lengths) -> list[Bone]:
    """The bones that complete a definition of which only some markers are there.

    They join the pieces that `bones` leave apart, and add the limbs, head or trunk that they do not cover.
    """
    piece = _pieces(bones)
    regions: dict[str, list[str]] = {}
    for name, mark in marks.items():
        regions.setdefault(_region(mark), []).append(name)

    def is_covered(names: list[str]) -> bool:
        """Whether one piece holds a marker of each joint of the region."""
        joints = {marks[name].part for name in names}.intersection(_JOINTS)
        joined = [name for name in names if name in piece]
        in_one_piece = bool(joined) and piece[joined[0]].issuperset(joined)
        return in_one_piece and joints <= {marks[name].part for name in joined}

    reached = {region for region, names in regions.items() if is_covered(names)}
    wanted = {name: mark for name, mark in marks.items() if name in piece or _region(mark) not in reached}
    return [(a, b) for a, b in anatomical_bones(wanted, lengths) if b not in piece.get(a, ())]


def _pieces(bones: Sequence[Bone]) -> dict[str, set[str]]:
    """For each marker, all those that bones join it to."""
    piece: dict[str, set[str]] = {}
    for a, b in bones:
        joined = piece.get(a, {a}) | piece.get(b, {b})
        piece.update(dict.fromkeys(joined, joined))
    return piece


def _region(mark: Landmark) -> str:
    if mark.part in ARM:
        return f"{mark.side} arm"
    if mark.part in LEG:
        return f"{mark.side} leg"
    if mark.part in ("head", "pelvis"):
        return mark.part
    return "trunk"
