"""The demo's recordings."""

from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from mocaviewer.demo.performance import SNAP, Performance, Script, perform
from mocaviewer.io.moca import FPS, RATE


@dataclass(frozen=True)
class DemoTake:
    """`snap_frame` is the video frame, from 0, that shows the finger snap."""

    split: str
    name: str
    script: Script
    snap_frame: int
    annotated: bool = True

    @property
    def mat_path(self) -> Path:
        return Path("data", "mocap", self.split, f"{self.name}.mat")

    def video_path(self, view: int) -> Path:
        return Path("data", "video", self.split, f"{self.name.upper().replace('_TEST', '_TE')}_{view}.avi")

    @property
    def offset(self) -> float:
        """Mocap seconds at the videos' first frame."""
        return SNAP / RATE - self.snap_frame / FPS

    @property
    def rng(self) -> np.random.Generator:
        """A fresh generator with this take's own seed, so that each file can be written alone."""
        return np.random.default_rng(crc32(self.name.encode()))

    def perform(self) -> Performance:
        return perform(self.script, self.rng)


# They are filmed in this order, so those that a newcomer opens first come first.
TAKES = (
    DemoTake("training", "mixing_tr", [("mixing", 12)], 33),
    DemoTake("test", "mixing_test", [("mixing", 11)], 30, annotated=False),
    DemoTake("training", "cutting_tr", [("cutting", 5)], 29),
    DemoTake("training", "eating_tr", [("eating", 5)], 31),
    DemoTake("training", "reaching_tr", [("reaching", 6)], 28),
    DemoTake("training", "rolling_tr", [("rolling", 8)], 35),
    DemoTake("test", "cutting_test", [("cutting", 4)], 11),
    DemoTake("test", "eating_test", [("eating", 4)], 32),
    DemoTake("test", "reaching_test", [("reaching", 5)], 14),
    DemoTake("test", "rolling_test", [("rolling", 7)], 29, annotated=False),
    DemoTake("scenes", "Scene1", [("reaching", 1), ("mixing", 6), ("eating", 2)], 31),
    DemoTake("scenes", "Scene4", [("cutting", 2), ("reaching", 1), ("eating", 1)], 28),
)
