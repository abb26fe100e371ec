"""Phrases that messages share."""

import re
from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Such as "1 cut" or "1,200 cuts"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


def first_few(names: Sequence[str], most: int = 5) -> str:
    """Such as "a, b" or, with more than `most` of them, "a, b and 3 more"."""
    shown = ", ".join(names[:most])
    if len(names) > most:
        return f"{shown} and {len(names) - most:,} more"
    return shown


def capitalised(text: str) -> str:
    """With a capital, unless it starts with a name such as "walk_2.c3d", or "take:" before a cause."""
    if re.match(r"[a-z]+[,;]?(\s|$)", text):
        return text[0].upper() + text[1:]
    return text


def sentence(text: object) -> str:
    """Capitalised, and with a full stop."""
    words = capitalised(str(text))
    if words.endswith((".", "?", "…")):
        return words
    return f"{words}."


def with_units_attached(text: str) -> str:
    """For text that wraps: no line ends between a number and its unit, as in "0.43 s" or "12 cuts"."""
    return re.sub(r"(?<=\d) ", "\N{NO-BREAK SPACE}", text)
