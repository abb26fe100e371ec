"""What stands still in the videos: the room, the table, the cook's trunk and each action's props."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from mocaviewer.demo.actions import ACTIONS, BOARD, BOWL, MUG, PLATE
from mocaviewer.demo.lens import SIZE, Lens
from mocaviewer.demo.shapes import Limb, Patch, ball, box, dimmed, enlarged, faceted, paint, rounded, turned
from mocaviewer.model import Image

SHIRT = (62, 128, 168)
SKIN = (226, 178, 146)
TABLE_SHADOW = (178, 143, 103)
COLLAR = (165.0, 490.0, 268.0)
_TABLE = (208, 171, 126)
_CHINA = (244, 243, 238)
_WALL = ((58, 66, 80), (30, 34, 43))
_OVERSAMPLING = 2
_SHADES = 14


class Backdrop(NamedTuple):
    """The still picture, its shirt alone on black, and masks of what takes no shadow or hides a tool."""

    picture: Image
    shirt: Image
    not_bare_table: Image
    before_tools: Image


def backdrop(lens: Lens, actions: Collection[str]) -> Backdrop:
    table = _table(lens)
    far_first = sorted(actions, key=lambda action: -np.linalg.norm(lens.position - ACTIONS[action].start))
    props = [patch for action in far_first for patch in _props(lens, action)]
    bowl_front = []
    if "mixing" in actions:
        bowl_front = faceted(lens, turned(BOWL, _bowl_wall(0)), _CHINA)
    left_arm, shirt, head = _cook(lens)

    height, width = SIZE[1] * _OVERSAMPLING, SIZE[0] * _OVERSAMPLING
    large = cv2.resize(np.array(_WALL, np.uint8)[:, None], (width, height)).astype(np.uint8)
    paint(large, enlarged([*left_arm, *shirt, *table, *props, *head], _OVERSAMPLING))
    picture = cv2.resize(large, SIZE, interpolation=cv2.INTER_AREA).astype(np.uint8)
    table_mask, above_table = _mask(table), _mask([*props, *head])
    shirt_alone = picture & (_mask(shirt) & ~table_mask & ~above_table)[..., None]
    return Backdrop(picture, shirt_alone, ~table_mask | above_table, _mask(bowl_front))


def _table(lens: Lens) -> list[Patch]:
    """A slab, topped with planks of slightly different woods."""
    patches = faceted(lens, box((120, -10, -35), 1150, 720, 35), _TABLE)
    for plank in range(12):
        top = box((120, 320 - 60 * plank, -35), 1150, 60, 35)[4:]
        patches += faceted(lens, top, dimmed(_TABLE, 1 + 0.025 * np.sin(2.4 * plank)))
    return patches


def _mask(patches: Iterable[Patch]) -> Image:
    mask = np.zeros(SIZE[::-1], np.uint8)
    paint(mask, (Patch(patch.corners, (255, 255, 255)) for patch in patches))
    return mask


def _cook(lens: Lens) -> tuple[list[Patch], list[Patch], list[Patch]]:
    """The hanging left arm, the shirt and the head."""
    if lens.elevation >= 90:  # The cook wears the camera that looks straight down.
        return [], [], []
    left_arm = [Limb((470, 472, 150), (490, 450, -160), 39, 32)]
    shirt = [
        *(Limb((x, 500, 205), (0.7 * x + 81, 500, -260), 98, 92) for x in (205, 270, 335)),
        Limb(COLLAR, (270, 495, 285), 54, 58),
        Limb((270, 495, 285), (440, 485, 262), 58, 50),
        Limb((440, 485, 262), (475, 470, 130), 50, 45),
    ]
    neck, skull = (
        Limb((270, 488, 335), (270, 478, 400), 40, 38),
        Limb((270, 470, 475), (270, 448, 425), 78, 58),
    )
    head = rounded(lens, [neck], SKIN, _SHADES) + rounded(lens, [skull], SKIN, _SHADES)
    return rounded(lens, left_arm, SKIN, _SHADES), rounded(lens, shirt, SHIRT, _SHADES), head


def _bowl_wall(inset: float) -> list[tuple[float, float]]:
    """From the foot up to the rim."""
    return [
        ((125 - inset) * np.sin(a), inset + (92 - inset) * (1 - np.cos(a))) for a in np.linspace(0.4, 1.5, 9)
    ]


def _props(lens: Lens, action: str) -> list[Patch]:
    def shadow(centre: tuple[float, float, float], radius: float) -> list[Patch]:
        return faceted(lens, turned(np.add(centre, (10, 12, 0)), [(radius, 0), (0, 0)]), TABLE_SHADOW)

    if action == "mixing":
        inside = _bowl_wall(6)[:3:-1]
        return [
            *shadow(BOWL, 118),
            *faceted(lens, turned(BOWL, [inside[-1], (0, inside[-1][1])]), (246, 206, 96)),
            *faceted(lens, turned(BOWL, [_bowl_wall(0)[-1], *inside]), _CHINA),
            *faceted(lens, turned(BOWL, _bowl_wall(0)), (214, 96, 77)),
        ]
    if action == "reaching":
        handle = np.add(MUG, [(-38, 0, 78), (-66, 0, 68), (-66, 0, 38), (-38, 0, 26)])
        return [
            *shadow(MUG, 46),
            *rounded(lens, [Limb(a, b, 7, 7) for a, b in pairwise(handle)], (70, 160, 140), 5),
            *faceted(lens, turned(MUG, [(37, 75), (0, 75)]), (92, 58, 38)),
            *faceted(lens, turned(MUG, [(42, 95), (37, 95), (37, 75)]), _CHINA),
            *faceted(lens, turned(MUG, [(38, 0), (42, 95)]), (70, 160, 140)),
        ]
    if action == "eating":
        berries = [ball(np.add(PLATE, (x, y, 22)), 17) for x, y in ((25, 5), (-5, -30), (32, -32))]
        return [
            *shadow(PLATE, 92),
            *faceted(lens, turned(PLATE, [(60, 0), (95, 16), (88, 16), (60, 5), (0, 5)]), _CHINA),
            *(patch for berry in berries for patch in rounded(lens, [berry], (214, 66, 66), 8)),
        ]
    board = faceted(lens, box(np.subtract(BOARD, (60, 0, 0)), 320, 270, 14), (150, 102, 66))
    if action == "rolling":
        dough = [(112, 14), (112, 19), (106, 23), (0, 23)]
        return board + faceted(lens, turned(np.subtract(BOARD, (60, 0, 0)), dough), (246, 230, 194))
    loaf = Limb(np.add(BOARD, (-5, 0, 44)), np.add(BOARD, (60, -12, 44)), 42, 40)
    return board + rounded(lens, [loaf], (226, 164, 84), _SHADES)
