"""What a clip's optical flow looks like in some eighty numbers: amount, rhythm, direction and place."""

import numpy as np

from mocaviewer.analysis.recognition.features import FRAMES, trend_waves
from mocaviewer.model import Floats
from mocaviewer.signals.flow import GRID

# Flow of about this many pictures per second, as a mean over the picture, has no shape worth describing.
STILL = 4e-4
_HARMONICS = 4
_DIRECTIONS = 8
_CELL_CENTRES = (np.arange(GRID, dtype=np.float32) + 0.5) / GRID
_REGION_CENTRES = np.array([0.2, 0.5, 0.8], dtype=np.float32)
_REGION_REACH = 0.2


def describe_flow(cells: Floats, seconds: Floats, shift: Floats) -> Floats:
    """Descriptors of clips.

    Parameters
    ----------
    cells : (clips, FRAMES, GRID, GRID, 3)
        As `flow_in_cells` gives them, at equal steps through each clip.
    seconds : (clips,)
        How long each lasts.
    shift : (clips, 2)
        How far down and right to move the action, as a share of the picture.

    Returns
    -------
    (clips, descriptors)
    """
    count = len(cells)
    per_cell = cells.reshape(count, FRAMES, GRID * GRID, 3)
    whole = np.full(GRID * GRID, 1 / GRID**2, dtype=np.float32) @ per_cell
    amount = whole[..., 2].mean(axis=1) + STILL
    # From here on, how much moves plays no part: a nearer camera gives the same numbers.
    whole = whole / amount[:, None, None]
    flow, speed = whole[..., :2], whole[..., 2]
    parts = [
        np.log(seconds),
        np.log(amount),
        np.log(amount * seconds),
        *_rhythm(speed),
        *_rhythm(flow[..., 0]),
        *_rhythm(flow[..., 1]),
        *_shape(flow, speed),
        _directions(per_cell[..., :2], amount),
        *_place(cells[..., 2].mean(axis=1) / amount[:, None, None], shift),
    ]
    return np.column_stack(parts).astype(np.float32)


def _rhythm(values: Floats) -> list[Floats]:
    """Of (clips, FRAMES). All but the trends ignore where a cycle is cut."""
    spectrum = np.abs(np.fft.rfft(values, axis=1)) / FRAMES
    faster = np.linalg.norm(spectrum[:, _HARMONICS + 1 :], axis=1)
    trends = values @ trend_waves(FRAMES)
    return [values.mean(axis=1), values.std(axis=1), spectrum[:, 1 : _HARMONICS + 1], faster, trends]


def _shape(flow: Floats, speed: Floats) -> list[Floats]:
    """Of the path that the flow adds up to. Most of this is alike from any side."""
    path = flow.cumsum(axis=1) / FRAMES
    offset = path - path.mean(axis=1, keepdims=True)
    spreads = np.linalg.eigvalsh(offset.swapaxes(1, 2) @ offset / FRAMES)
    narrow, wide = np.sqrt(spreads.clip(min=0)).T
    # The area that is swept tells circling from to-and-fro, and which way round.
    swept = (offset[..., 0] * flow[..., 1] - offset[..., 1] * flow[..., 0]).mean(axis=1)
    length = np.linalg.norm(flow, axis=2)
    spectrum = np.linalg.norm(np.fft.rfft(flow, axis=1), axis=2) / FRAMES
    return [
        narrow,
        wide,
        narrow / (wide + 0.01),
        swept,
        np.abs(swept),
        length.mean(axis=1),
        (flow[..., 0] * flow[..., 1]).mean(axis=1),
        spectrum[:, : _HARMONICS + 1],
        np.quantile(speed, (0.1, 0.3, 0.5, 0.9), axis=1).T,
    ]


def _directions(flow: Floats, amount: Floats) -> Floats:
    """A histogram of oriented flow: how much of (clips, FRAMES, cells, 2) goes each way."""
    angles = 2 * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS
    ways = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    along = ways @ flow.reshape(len(flow), -1, 2).swapaxes(1, 2)
    return np.maximum(along, 0).mean(axis=2) / amount[:, None]


def _place(speeds: Floats, shift: Floats) -> list[Floats]:
    """Where in the picture the (clips, GRID, GRID) movement is, and how widely it is spread."""
    shares = speeds / GRID**2
    rows = _CELL_CENTRES + shift[:, :1]
    columns = _CELL_CENTRES + shift[:, 1:]
    parts = []
    for profile, places in ((shares.sum(axis=2), rows), (shares.sum(axis=1), columns)):
        centre = (profile * (places - 0.5)).sum(axis=1)
        spread = np.sqrt((profile * (places - 0.5 - centre[:, None]) ** 2).sum(axis=1))
        parts += [centre, spread]
    regions = _nearness(rows) @ shares @ _nearness(columns).swapaxes(1, 2)
    return [*parts, np.sqrt(regions).reshape(len(speeds), -1)]


def _nearness(places: Floats) -> Floats:
    """(clips, regions, GRID) how much each row or column of cells belongs to each region."""
    return np.exp(-(((places[:, None] - _REGION_CENTRES[:, None]) / _REGION_REACH) ** 2))
