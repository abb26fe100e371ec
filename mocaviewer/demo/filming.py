"""Render a performance as one camera's video."""

from collections.abc import Iterator

import cv2
import numpy as np

from mocaviewer.demo.arm import hand_axes
from mocaviewer.demo.kitchen import COLLAR, SHIRT, SKIN, TABLE_SHADOW, backdrop
from mocaviewer.demo.lens import LENSES, SIZE, Lens
from mocaviewer.demo.performance import PAUSE, Performance
from mocaviewer.demo.shapes import LIGHT, Limb, Patch, ball, paint, rounded
from mocaviewer.io.moca import CAMERA_NAMES, FPS, RATE
from mocaviewer.model import Floats, Image

_WOOD = (176, 120, 70)
_CAPTION_HEIGHT = 22


def frames(performance: Performance, view: int, offset: float) -> Iterator[Image]:
    """The RGB pictures of a camera that starts at `offset` mocap seconds and stops with the markers."""
    lens = LENSES[view]
    samples = np.arange(offset * RATE, len(performance.positions), RATE / FPS)
    markers = _markers_at(performance, samples)
    actions = [label for label in dict.fromkeys(performance.labels) if label != PAUSE]
    still = backdrop(lens, actions)
    caption = np.full((_CAPTION_HEIGHT, SIZE[0], 3), (24, 27, 34), np.uint8)
    _write(caption, f"SYNTHETIC DEMO - {CAMERA_NAMES[view]}", 8)

    sleeve, arm, hand = _arm(markers)
    shadow = rounded(lens, [_on_table(limb) for limb in (*arm, hand[0])], TABLE_SHADOW, 1)
    tools = [p for name in actions for p in _tool(lens, name, _while_held(performance, name, samples))]
    centres = markers.transpose(1, 0, 2)
    shirt = rounded(lens, sleeve, SHIRT, 8)
    body = [
        *rounded(lens, arm, SKIN, 6),
        *rounded(lens, hand, SKIN, 3),
        *rounded(lens, [ball(centre, 9) for centre in centres], (45, 48, 58), 1),
        *rounded(lens, [ball(centre, 5.5) for centre in centres], (255, 255, 255), 1),
    ]
    for frame in range(len(samples)):
        picture = still.picture.copy()
        paint(picture, shadow, frame)
        cv2.copyTo(still.picture, still.not_bare_table, picture)
        paint(picture, shirt, frame)
        # The lighter shade wins, which joins the moving sleeve to the still shirt without a seam.
        cv2.max(picture, still.shirt, picture)
        paint(picture, tools, frame)
        if "mixing" in actions:
            cv2.copyTo(still.picture, still.before_tools, picture)
        paint(picture, body, frame)
        picture[-_CAPTION_HEIGHT:] = caption
        _write(picture, f"frame {frame + 1}", SIZE[0] - 80)
        yield picture


def _write(picture: Image, text: str, left: int) -> None:
    cv2.putText(
        picture,
        text,
        (left, len(picture) - 7),
        cv2.FONT_HERSHEY_SIMPLEX,
        0.42,
        (215, 220, 228),
        1,
        cv2.LINE_AA,
    )


def _markers_at(performance: Performance, samples: Floats) -> Floats:
    """Between samples by straight lines; before the first and after the last, at rest."""
    columns = performance.positions.reshape(len(performance.positions), -1).T
    between = [np.interp(samples, np.arange(len(column)), column) for column in columns]
    return np.transpose(between).reshape(len(samples), -1, 3)


def _while_held(performance: Performance, action: str, samples: Floats) -> Floats:
    """The markers that carry an action's tool, which lies still before and after that action."""
    instances = [k for k, label in enumerate(performance.labels) if label == action]
    taken, left = performance.cuts[instances[0]], performance.cuts[instances[-1] + 1]
    return _markers_at(performance, samples.clip(taken - 20, left + 15))


def _arm(markers: Floats) -> tuple[list[Limb], list[Limb], list[Limb]]:
    """The sleeve, the bare arm and the fingers' limbs, placed so that the markers sit on their surface."""
    shoulder, elbow, wrist, palm, index, little = markers.transpose(1, 0, 2)
    forward, thumbward, back = hand_axes(wrist, palm)
    shoulder, elbow = shoulder - (0, 0, 10), elbow - back * 10
    wrist, palm, index, little = (point - back * 11 for point in (wrist, palm, index, little))
    cuff = shoulder + (elbow - shoulder) * 0.45
    sleeve = [Limb(np.broadcast_to(COLLAR, shoulder.shape), shoulder, 54, 50), Limb(shoulder, cuff, 50, 46)]
    arm = [Limb(cuff + (elbow - shoulder) * 0.08, elbow, 40, 36), Limb(elbow, wrist, 37, 23)]
    knuckles = [index + (little - index) * share for share in (0, 0.33, 0.67, 1)]
    hand = [
        Limb(wrist + forward * 18, palm + forward * 8, 24, 33),
        Limb(wrist + thumbward * 14 + forward * 20, palm + thumbward * 48 - back * 18, 14, 9),
        *(Limb(at, at + (at - palm) * 0.4 + forward * 16 - back * 26, 10, 8) for at in knuckles),
    ]
    return sleeve, arm, hand


def _on_table(limb: Limb) -> Limb:
    start, end = (point - LIGHT * point[:, 2:] / LIGHT[2] for point in map(np.asarray, limb[:2]))
    return limb._replace(start=start, end=end, start_radius=limb[2] * 0.8, end_radius=limb[3] * 0.8)


def _tool(lens: Lens, action: str, markers: Floats) -> list[Patch]:
    palm = markers[:, 3]
    forward, _, back = hand_axes(markers[:, 2], palm)
    if action == "mixing":
        grip = palm + forward * 30
        tip = palm * (0.9, 0.9, 0) + (26, -30, 52)
        return rounded(lens, [Limb(grip + (grip - tip) * 0.35, tip, 7, 6), ball(tip, 18)], _WOOD, 3)
    if action == "rolling":
        axle = palm * (1, 1, 0) + (70, -25, 48)
        pin = [
            Limb(axle - (half, 0, 0), axle + np.array((half, 0, 0)), r, r)
            for half, r in ((185, 11), (115, 25))
        ]
        return rounded(lens, pin, (226, 178, 116), 4)
    if action == "cutting":
        blade = Limb(palm + np.array((8, -65, -32)), palm + np.array((12, -215, -28)), 14, 5)
        handle = Limb(palm - (0, 0, 26), palm + np.array((8, -60, -26)), 12, 12)
        return rounded(lens, [blade], (222, 228, 236), 3) + rounded(lens, [handle], (56, 56, 62), 2)
    if action == "eating":
        return rounded(lens, [ball(palm + forward * 50 - back * 42, 17)], (214, 66, 66), 3)
    return []
