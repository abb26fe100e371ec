"""The colours of the window and of the charts. The hues are Okabe and Ito's colour-blind safe set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

# Okabe and Ito's, then Tol's muted set.
SERIES = (
    *("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#c9b92a"),
    *("#882255", "#44aa99", "#6f5fc6", "#999933", "#cc6677"),
)


def next_colour(used: Collection[str]) -> str:
    """The first of the series that is not in use. When all are, they come round again."""
    unused = (colour for colour in SERIES if colour not in used)
    return next(unused, SERIES[len(used) % len(SERIES)])


@dataclass(frozen=True)
class Colours:
    """`window` is the ground of controls and `base` that of plots. `axes` are for x, y and z."""

    window: str
    base: str
    text: str
    quiet: str
    line: str
    accent: str
    proposal: str
    warning: str
    axes: tuple[str, str, str]
    speed: str

    def of_side(self, side: str) -> str | None:
        """Orange for "Left" and blue for "Right"; None for what is on neither side."""
        return {"Left": self.axes[0], "Right": self.axes[2]}.get(side)

    def by_side(self, sides: Sequence[str]) -> list[str]:
        """A colour for each curve of a plot, if their sides tell them apart; otherwise none."""
        if not any(sides) or len(set(sides)) < len(sides):
            return []
        return [self.of_side(side) or self.axes[1] for side in sides]


LIGHT = Colours(
    window="#f0f2f5",
    base="#ffffff",
    text="#1b2129",
    quiet="#626d7a",
    line="#d9dee5",
    accent="#0a6fc2",
    proposal="#a86800",
    warning="#c2410c",
    axes=("#d55e00", "#009e73", "#0072b2"),
    speed="#b0568a",
)
DARK = Colours(
    window="#23272e",
    base="#181b20",
    text="#e4e8ee",
    quiet="#939dab",
    line="#363c46",
    accent="#4aa8f0",
    proposal="#f0b232",
    warning="#ff8a5c",
    axes=("#f0803c", "#2cc497", "#56b4e9"),
    speed="#dd93bd",
)
