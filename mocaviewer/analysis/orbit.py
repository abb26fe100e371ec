"""A viewpoint that circles a point, with Z up."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mocaviewer.model import Floats

# Radii from the eye to the centre: enough perspective to read depth, too little to distort.
_DISTANCE = 6.0


@dataclass(frozen=True)
class Orbit:
    """Angles are MATLAB's `view(azimuth, elevation)`, in degrees. A ball of `radius` fills the view."""

    azimuth: float = -40.0
    elevation: float = 18.0
    centre: tuple[float, float, float] = (0.0, 0.0, 0.0)
    radius: float = 1000.0

    @cached_property
    def axes(self) -> Floats:
        """Rows: right, down and away from the eye."""
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        level = np.cos(elevation)
        right = [np.cos(azimuth), np.sin(azimuth), 0]
        away = [-np.sin(azimuth) * level, np.cos(azimuth) * level, -np.sin(elevation)]
        return np.array([right, np.cross(away, right), away])

    def project(self, points: Floats, width: float, height: float) -> Floats:
        """(..., 3) points as x and y in pixels, and depth."""
        seen = (points - self.centre) @ (self.axes.T / self.radius)
        depth = _DISTANCE + seen[..., 2:]
        depth[depth < 0.1] = np.nan
        seen[..., :2] *= _DISTANCE * min(width, height) / 2 / depth
        seen[..., :2] += (width / 2, height / 2)
        return seen

    def turned(self, by_azimuth: float, by_elevation: float) -> Self:
        return replace(
            self,
            azimuth=self.azimuth + by_azimuth,
            elevation=min(90, max(-90, self.elevation + by_elevation)),
        )

    def moved(self, offset: Floats) -> Self:
        x, y, z = (offset + self.centre).tolist()
        return replace(self, centre=(x, y, z))

    def framing(self, points: Floats) -> Self:
        """The same angles, around (..., 3) points. Stray points, such as a false marker's, are left out."""
        known = points.reshape(-1, 3)
        known = known[~np.isnan(known).any(axis=1)]
        if not len(known):
            return self
        low, high = np.percentile(known, [1, 99], axis=0)
        centre = (low + high) / 2
        radius = 1.04 * float(np.percentile(np.linalg.norm(known - centre, axis=1), 99))
        return replace(self, centre=tuple(centre.tolist()), radius=radius or 100.0)
