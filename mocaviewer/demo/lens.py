"""The demo's three pinhole cameras."""

from dataclasses import dataclass

import numpy as np

from mocaviewer.io.moca import VIEWPOINTS
from mocaviewer.model import Floats

SIZE = (480, 360)


@dataclass(frozen=True)
class Lens:
    """A camera `distance` mm from `target`, seen from MATLAB's view angles; `focal` is in pixels."""

    azimuth: float
    elevation: float
    target: tuple[float, float, float]
    distance: float
    focal: float

    @property
    def axes(self) -> Floats:
        """Rows: rightwards in the picture, downwards in it, and into it."""
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
        level = np.array([-np.sin(azimuth), np.cos(azimuth), 0])
        ahead = level * np.cos(elevation) - (0, 0, np.sin(elevation))
        return np.array([right, np.cross(ahead, right), ahead])

    @property
    def position(self) -> Floats:
        return self.target - self.axes[2] * self.distance

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """(..., 2) pixels of (..., 3) points, and the (..., 1) pixels that a millimetre spans there."""
        seen = (points - self.position) @ self.axes.T
        scale = self.focal / seen[..., 2:]
        return seen[..., :2] * scale + (np.array(SIZE) - 1) / 2, scale


# In MoCA's order: lateral, egocentric, frontal.
LENSES = (
    Lens(*VIEWPOINTS["Lateral"], (110, 200, 165), 1700, 720),
    Lens(*VIEWPOINTS["Egocentric"], (110, 150, 0), 900, 500),
    Lens(*VIEWPOINTS["Frontal"], (130, 245, 200), 1700, 660),
)
