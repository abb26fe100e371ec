"""Which markers are joined by bones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mocaviewer.model.arrays import Ints


@dataclass(frozen=True)
class Skeleton:
    """Which markers are joined. Without bones, markers show as points.

    Attributes
    ----------
    name
        That of its definition.
    bones
        Pairs of a recording's own marker names.
    lead
        The marker that best stands for the movement, such as MoCA's palm, or "".
    """

    name: str = ""
    bones: tuple[tuple[str, str], ...] = ()
    lead: str = ""

    def edges(self, marker_names: Sequence[str]) -> Ints:
        """(bones, 2) marker columns of the bones whose two ends are both present."""
        column = {name: k for k, name in enumerate(marker_names)}
        pairs = [(column[a], column[b]) for a, b in self.bones if a in column and b in column]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2)
