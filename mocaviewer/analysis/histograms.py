"""The MoCA paper's 3D+t histograms: how an instance's time is spread over positions or velocities."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.analysis.table import Column, Table
from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Recording, Signal
from mocaviewer.signals.kinematics import velocity

BINS = 9
UNITS = {"position": "mm", "velocity": "mm/s"}


class Cubes(NamedTuple):
    """One histogram of a `quantity` from -`extent` to `extent`, with the (n, 3) `values` that it counts."""

    quantity: str
    extent: float
    shares: Floats
    values: Floats

    @property
    def centres(self) -> Floats:
        """Of the cells that are not empty."""
        return ((np.argwhere(self.shares) + 0.5) * 2 / len(self.shares) - 1) * self.extent


def count_cubes(groups: Sequence[Sequence[Signal]], bins: int = BINS) -> list[list[Cubes]]:
    """Histograms of position and of velocity for each group of instances of a marker.

    All groups share one extent, the same on every axis, so that they can be compared.
    """
    values: dict[str, list[Floats]] = {"position": [], "velocity": []}
    for group in groups:
        values["position"].append(np.concatenate([centred(each.values) for each in group]))
        values["velocity"].append(np.concatenate([velocity(each.values, each.rate) for each in group]))
    found: list[list[Cubes]] = [[] for _ in groups]
    for quantity, by_group in values.items():
        extent = max(float(common_extent([counted]).max()) for counted in by_group)
        for pair, counted in zip(found, by_group, strict=True):
            pair.append(Cubes(quantity, extent, histogram(counted, extent, bins=bins), counted))
    return found


def instance_of(rec: Recording, marker: str, start: int, stop: int) -> Signal:
    """A marker's positions from `start` to `stop`, both included, as `count_cubes` takes them."""
    return Signal(marker, rec.marker(marker)[start : stop + 1].astype(np.float64), rec.rate)


def cubes_table(
    about: Sequence[Column], groups: Iterable[tuple[tuple[object, ...], Sequence[Cubes]]]
) -> Table:
    """A row for each cube that is not empty. Each group comes with its values for the columns `about` it."""
    rows = []
    for described, pair in groups:
        for cubes in pair:
            side = 2 * cubes.extent / len(cubes.shares)
            shares = cubes.shares[cubes.shares > 0].tolist()
            for centre, share in zip(cubes.centres.tolist(), shares, strict=True):
                rows.append((*described, cubes.quantity, UNITS[cubes.quantity], *centre, side, share))
    names = ("quantity", "unit", "x", "y", "z", "side", "share")
    return Table([*about, *(Column(name, name.title()) for name in names)], rows)


def centred(positions: Floats, on: Floats | None = None) -> Floats:
    """`positions` about the mean of the (samples, 3) track `on`; by default each marker about its own."""
    if on is None:
        on = positions
    # Unlike `nanmean`, this gives no warning for a marker that is never seen.
    with np.errstate(invalid="ignore"):
        mean = np.nansum(on, axis=0) / np.isfinite(on).sum(axis=0)
    return positions - mean


def common_extent(instances: Iterable[Floats], *, share: float = 0.99) -> Floats:
    """Half-widths of the box about zero that holds `share` of the values on each axis.

    Histograms can be compared only if they share an extent. Each instance is (samples, 3) or
    (samples, markers, 3), and the result (3,) or (markers, 3).
    """
    sizes = np.abs(np.concatenate(list(instances)))
    sizes[:, np.isnan(sizes).all(axis=0)] = 0
    extent = np.nanquantile(sizes, share, axis=0)
    return np.where(extent > 0, extent, 1.0)


def histogram(values: Floats, extent: ArrayLike, *, bins: int = BINS) -> Floats:
    """The fraction of samples in each of `bins` equal steps of x, y and z from -`extent` to `extent`.

    `values` is (samples, 3), giving (bins, bins, bins), or (samples, markers, 3), giving one such
    cube per marker. Values beyond the extent count in the outer bins; missing samples do not count,
    so a cube sums to 1, or to 0 for a marker that is never seen.
    """
    if bins < 1 or not np.all(np.asarray(extent) > 0):
        raise InputError("a histogram needs at least one bin and a positive extent")
    markers = int(np.prod(values.shape[1:-1]))
    scaled = (values / np.asarray(extent)).reshape(len(values), markers, 3)
    sample, marker = np.nonzero(np.isfinite(scaled).all(axis=2))
    cells = np.clip((scaled[sample, marker] + 1) * (bins / 2), 0, bins - 1).astype(np.intp)
    flat = np.ravel_multi_index((marker, *cells.T), (markers, bins, bins, bins))
    counts = np.bincount(flat, minlength=markers * bins**3).reshape(markers, -1)
    fractions = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return fractions.reshape(*values.shape[1:-1], bins, bins, bins)
