"""A limb's signal on the other side of the body, so that each stride is measured on its own leg."""

import re
from collections.abc import Collection

from mocaviewer.errors import InputError
from mocaviewer.model import Recording
from mocaviewer.model.gait import LEFT, RIGHT
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.names import find_signal
from mocaviewer.signals.sources import own_signals

_OPPOSITE = {LEFT: RIGHT, RIGHT: LEFT}
_PAIRS = (("Left", "Right"), ("left", "right"), ("LEFT", "RIGHT"), ("L", "R"), ("l", "r"))


def on_side(rec: Recording, signal: SignalEntry, side: str) -> SignalEntry:
    """`signal` with its left markers and channels swapped for the right ones, or the other way round.

    A signal that is on that side already, on both, or on neither stays as it is.
    """
    names = own_signals(rec)
    origins = {origin.name for origin in signal.origins}
    if any(_twin(name, _OPPOSITE[side], names) for name in origins):
        return signal
    twins = {name: _twin(name, side, names) for name in origins}
    if not any(twins.values()):
        return signal
    any_origin = "|".join(map(re.escape, sorted(origins, key=len, reverse=True)))
    # A whole name, which brackets, commas, quotes or a dot set apart from the rest.
    pattern = rf'(?<![^(,"])({any_origin})(?![^.,)"])'
    mirrored = re.sub(pattern, lambda match: twins[match[0]] or match[0], signal.name)
    try:
        return find_signal(rec, mirrored)
    except InputError:
        return signal


def _twin(name: str, side: str, names: Collection[str]) -> str:
    """The one of `names` that is on `side` and differs from `name` in nothing else; "" if there is none."""
    for left, right in _PAIRS:
        words = {LEFT: left, RIGHT: right}
        old = words[_OPPOSITE[side]]
        pattern = old
        if len(old) == 1:
            # A letter tells a side only at the start or the end of a word: LKNE, knee_l, KneeL.
            pattern = rf"(?<![A-Za-z]){old}|{old}(?![A-Za-z])"
        for match in re.finditer(pattern, name):
            twin = name[: match.start()] + words[side] + name[match.end() :]
            if twin in names:
                return twin
    return ""
