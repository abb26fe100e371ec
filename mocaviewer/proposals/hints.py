"""What a person has said so far, which is all that a proposer is told besides the recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mocaviewer.model import CutTier, Event, Interval, Ints, Recording
from mocaviewer.model.annotation import Tier
from mocaviewer.model.source import Source
from mocaviewer.proposals.motion import Motion
from mocaviewer.signals.entry import SignalEntry


def _no_samples() -> Ints:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Hints:
    """The question put to a proposer. It has been checked against the recording.

    Attributes
    ----------
    signal
        The signal that the person chose, whose `load()` gives its values; None leaves the choice open.
    examples, rejected
        Increasing samples of the recording, from 0, that the person placed and refused.
    within
        The first and last sample to propose in; None for all.
    like
        An annotated recording to follow.
    tier
        The tier to propose for, as it stands. Its intervals or events are examples too.
    settings
        A value for each of the proposer's settings, by name.
    others
        The dataset's other recordings, for a proposer that learns from them.
    rejected_items
        The intervals and events that the person refused with these labels. Another label may be right there.
        A scene's instance without a label is one that the person wants left empty.
    source
        Whether a proposer that learns from other recordings goes by markers or by video.
    """

    signal: SignalEntry | None = None
    examples: Ints = field(default_factory=_no_samples)
    rejected: Ints = field(default_factory=_no_samples)
    within: tuple[int, int] | None = None
    like: Recording | None = None
    tier: Tier = field(default_factory=CutTier)
    settings: Mapping[str, Any] = field(default_factory=dict)
    others: Sequence[Recording] = ()
    rejected_items: tuple[Interval | Event, ...] = ()
    source: Source = None


@dataclass(frozen=True, eq=False)
class Feedback:
    """The rows of one motion that a person has made cuts, and those they have refused."""

    examples: Ints
    rejected: Ints


def feedback_on(motion: Motion, hints: Hints) -> Feedback:
    """The examples and rejections that lie in a motion, counted from its first sample."""

    def inside(samples: Ints) -> Ints:
        rows = samples - motion.first
        return rows[(rows >= 0) & (rows < len(motion))]

    return Feedback(inside(hints.examples), inside(hints.rejected))
