"""What MediaPipe's hand and body models share: a detector finds a region, and a second network reads it."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from mocaviewer.model import Floats, Image
from mocaviewer.signals.tracking.models import MEDIAPIPE, require_runtime

# Detections whose boxes share this much of their union are of one thing.
_SAME_BOX = 0.3
_STDERR = 2
_STDERR_LOCK = threading.Lock()


class Region(NamedTuple):
    """A square of a picture, in pixels. `up` is the unit vector from its centre towards its top edge."""

    centre: Floats
    side: float
    up: Floats

    def to_picture(self, size: int) -> Floats:
        """The (2, 3) matrix that takes a place in a crop of `size` pixels to the picture."""
        right = np.array([-self.up[1], self.up[0]])
        axes = np.column_stack([right, -self.up]) * self.side / size
        origin = self.centre - axes.sum(axis=1) * size / 2
        return np.column_stack([axes, origin])

    def crop(self, picture: Image, size: int) -> Image:
        """This part of a picture, `size` pixels a side. What lies outside the picture is black."""
        import cv2

        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(picture, self.to_picture(size), (size, size), flags=flags))

    def placed(self, points: Floats, size: int) -> Floats:
        """Where (..., 2) points of a crop of `size` pixels lie in the picture."""
        matrix = self.to_picture(size)
        in_picture: Floats = points @ matrix[:, :2].T + matrix[:, 2]
        return in_picture


class Sighting(NamedTuple):
    """One hand or body in one frame.

    Attributes
    ----------
    pixels, likelihoods
        (points, 2) and (points,).
    region
        Where to look for it in the next frame.
    look
        A unit vector that is alike for sightings of the same one.
    certainty
        From 0 to 1, how sure the model is that anything is there.
    """

    pixels: Floats
    likelihoods: Floats
    region: Region
    look: Floats
    certainty: float


class PoseModel(Protocol):
    """Finds one kind of thing in RGB pictures. One whose certainty stays under `convincing` is made up."""

    points: tuple[str, ...]
    convincing: float

    def title(self, look: Floats) -> str:
        """What to call one that looks like this."""

    def detect(self, picture: Image, within: Region) -> list[Region]:
        """Regions that may hold one, the likeliest first."""

    def read(self, picture: Image, region: Region) -> Sighting | None:
        """The one in a region, if there is one."""


class Network:
    """One model file, which takes a square picture of `size` pixels with values from `darkest` to 1.

    Several threads may run it at once: each gets an interpreter of its own.
    """

    def __init__(self, folder: Path, name: str, darkest: float = 0.0) -> None:
        require_runtime()
        self._content = MEDIAPIPE.read(folder, name)
        self._per_thread = threading.local()
        self._darkest = darkest
        with _stderr_silenced():
            interpreter = self._interpreter()
        (self._input,) = interpreter.get_input_details()
        self._outputs = [output["index"] for output in interpreter.get_output_details()]
        self.size = int(self._input["shape"][1])

    def _interpreter(self) -> Any:
        if not hasattr(self._per_thread, "interpreter"):
            from ai_edge_litert.interpreter import Interpreter

            self._per_thread.interpreter = Interpreter(model_content=self._content, num_threads=1)
            self._per_thread.interpreter.allocate_tensors()
        return self._per_thread.interpreter

    def run(self, picture: Image, region: Region) -> list[Floats]:
        """The network's outputs for a region."""
        crop = region.crop(picture, self.size)
        values = crop.astype(np.float32) * ((1 - self._darkest) / 255) + self._darkest
        interpreter = self._interpreter()
        interpreter.set_tensor(self._input["index"], values[None])
        interpreter.invoke()
        return [interpreter.get_tensor(index)[0] for index in self._outputs]


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """LiteRT's C++ announces its first interpreter there, and no setting stops that."""
    if sys.stderr is None:
        # A program that was started without a console has no such file.
        yield
        return
    with _STDERR_LOCK, Path(os.devnull).open("wb") as nowhere:
        original = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(original, _STDERR)
            os.close(original)


class Detection(NamedTuple):
    """A box's centre and longer side, and (points, 2) landmarks, in the picture's pixels."""

    centre: Floats
    side: float
    points: Floats


class Detector:
    """A single-shot detector. `grids` gives each layer's stride, and its anchors in a cell."""

    def __init__(self, network: Network, grids: Sequence[tuple[int, int]]) -> None:
        self._network = network
        anchors = []
        for stride, per_cell in grids:
            centres = np.arange(stride / 2, network.size, stride)
            cells = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
            anchors.append(cells.repeat(per_cell, axis=0))
        self._anchors = np.concatenate(anchors)

    def detect(self, picture: Image, region: Region, least_score: float) -> list[Detection]:
        """What is in a region, the surest first. Overlapping boxes are averaged."""
        boxes, logits = self._network.run(picture, region)
        scores = sigmoid(logits[:, 0])
        kept = np.flatnonzero(scores >= least_score)
        kept = kept[np.argsort(-scores[kept])]
        boxes = boxes[kept].reshape(len(kept), boxes.shape[1] // 2, 2)
        scores = scores[kept]
        sides = boxes[:, 1].max(axis=1)
        places = boxes + self._anchors[kept, None]

        detections = []
        size = self._network.size
        waiting = sides > 0
        while waiting.any():
            best = int(waiting.argmax())
            group = waiting & (_overlaps(places[:, 0], sides, best) > _SAME_BOX)
            waiting &= ~group
            mean = region.placed(np.average(places[group], axis=0, weights=scores[group]), size)
            side = float(np.average(sides[group], weights=scores[group])) * region.side / size
            detections.append(Detection(mean[0], side, mean[2:]))
        return detections


def direction(start: Floats, end: Floats) -> Floats:
    """The unit vector from one point to another."""
    angle = np.arctan2(end[1] - start[1], end[0] - start[0])
    return np.array([np.cos(angle), np.sin(angle)])


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-50, 50)))


def _overlaps(centres: Floats, sides: Floats, one: int) -> Floats:
    """Each square's intersection with one of them, over their union."""
    lows, highs = centres - sides[:, None] / 2, centres + sides[:, None] / 2
    shared = (np.minimum(highs, highs[one]) - np.maximum(lows, lows[one])).clip(0).prod(axis=1)
    overlaps: Floats = shared / (sides**2 + sides[one] ** 2 - shared)
    return overlaps
