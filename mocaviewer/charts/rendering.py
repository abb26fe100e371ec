"""Turn a chart into a file for a paper, or into pixels for a screen or a movie."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from numpy.typing import NDArray

from mocaviewer.charts.chart import FORMATS, Chart, Size, Target, check_size
from mocaviewer.colours import LIGHT, Colours
from mocaviewer.errors import FileError
from mocaviewer.io.store.outputs import replacing

PRINT_DPI = 300
SCREEN_DPI = 108
"""At this resolution the charts' 8-point text is as large as the window's."""
MM_PER_INCH = 25.4
# DejaVu comes with matplotlib. The others, where installed, supply Chinese, Japanese and Korean.
_FONTS = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
)
# matplotlib's settings are global, so threads take turns.
_TURN = threading.RLock()


class Box(NamedTuple):
    """Pixels from the picture's top left corner."""

    left: float
    top: float
    width: float
    height: float


class Spot(NamedTuple):
    """Where a `Target` came to lie. A dot's box has no size."""

    box: Box
    row: int
    text: str
    value: Any


@dataclass(frozen=True, eq=False)
class Picture:
    """(height, width, 4) RGBA `pixels`, the targets in reading order, and the box of each plot."""

    pixels: NDArray[np.uint8]
    spots: list[Spot]
    plots: list[Box]


def save_chart(chart: Chart, path: Path, size: Size | None = None, *, dpi: float = PRINT_DPI) -> None:
    """Write a chart on white, with 8-point text that stays text in a PDF or an SVG.

    Parameters
    ----------
    path
        Its suffix chooses PNG, SVG or PDF.
    size
        Width and height in millimetres; by default the chart's own.
    dpi
        The pixels per inch of a PNG.
    """
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise FileError(path, f"a figure must be one of {', '.join(FORMATS)}")
    width, height = size or chart.size
    check_size((width, height))
    with _styled(LIGHT), replacing(path) as draft:
        figure = _empty_figure(width / MM_PER_INCH * dpi, height / MM_PER_INCH * dpi, dpi)
        chart.draw(figure, LIGHT)
        if suffix == ".png":
            # `savefig` would draw it twice, the first time only for the layout.
            FigureCanvasAgg(figure).print_png(draft)
        else:
            figure.savefig(draft, format=suffix[1:], dpi=dpi)


def render(chart: Chart, width: int, height: int, colours: Colours, *, scale: float = 1.0) -> Picture:
    """Draw a chart on `width` × `height` pixels. `scale` enlarges text and lines, as on a dense screen."""
    with _styled(colours):
        figure = _empty_figure(width, height, SCREEN_DPI * scale)
        canvas = FigureCanvasAgg(figure)
        targets = chart.draw(figure, colours)
        canvas.draw()
        spots = [_spot(target, height) for target in targets if _is_in_view(target)]
        spots.sort(key=lambda spot: (spot.row, spot.box.left))
        plots = [_box(axes.bbox.get_points(), height) for axes in figure.axes]
        return Picture(np.array(canvas.buffer_rgba()), spots, plots)


def _empty_figure(width: float, height: float, dpi: float) -> Figure:
    # matplotlib rounds pixels down, so a hair is added.
    inches = (width + 1e-3) / dpi, (height + 1e-3) / dpi
    return Figure(figsize=inches, dpi=dpi, layout="constrained")


def _is_in_view(target: Target) -> bool:
    low, high = target.axes.get_xlim()
    return low <= target.x <= high


def _spot(target: Target, picture_height: int) -> Spot:
    centre = np.array([target.x, target.y])
    half = np.array(target.box or (0, 0)) / 2
    corners = target.axes.transData.transform([centre - half, centre + half])
    return Spot(_box(corners, picture_height), round(target.y), target.text, target.value)


def _box(corners: NDArray[np.float64], picture_height: int) -> Box:
    """From two opposite corners as matplotlib counts them, upwards."""
    left, bottom = corners.min(axis=0).tolist()
    right, top = corners.max(axis=0).tolist()
    return Box(left, picture_height - top, right - left, top - bottom)


@contextmanager
def _styled(colours: Colours) -> Iterator[None]:
    """Our own style, whatever a person's matplotlibrc or script has set, which is put back afterwards."""
    with _TURN, matplotlib.style.context(["default", _style(colours)]), warnings.catch_warnings():
        # A panel may be dragged too small for its labels. They are then cut off, which is plain to see.
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        yield


@cache
def _style(colours: Colours) -> dict[str, Any]:
    installed = set(fontManager.get_font_names())
    return {
        "text.parse_math": False,
        "svg.fonttype": "none",
        # Journals refuse the default Type 3 fonts.
        "pdf.fonttype": 42,
        "font.family": [name for name in _FONTS if name in installed],
        "font.size": 8,
        "axes.titlesize": 8,
        "figure.titlesize": 8,
        "figure.labelsize": 8,
        "figure.facecolor": colours.base,
        "axes.facecolor": colours.base,
        "text.color": colours.text,
        "axes.labelcolor": colours.text,
        "axes.edgecolor": colours.quiet,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "xtick.color": colours.quiet,
        "ytick.color": colours.quiet,
        "xtick.labelcolor": colours.text,
        "ytick.labelcolor": colours.text,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "grid.color": colours.line,
        "legend.frameon": False,
        "lines.linewidth": 1.0,
        # Agg refuses a path of millions of noisy points unless it may take it in pieces.
        "agg.path.chunksize": 10_000,
    }
