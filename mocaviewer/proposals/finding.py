"""Something in an annotation that a person should look at."""

from typing import Literal, NamedTuple

from mocaviewer.model import Recording


class Finding(NamedTuple):
    """`sample` is where to look. It and `instance` count from 0; numbers in `message` count from 1."""

    instance: int
    sample: int
    kind: Literal[
        "still",
        "moving pause",
        "missed cut",
        "doubled cut",
        "gap",
        "label count",
        "event order",
        "missed step",
        "unlike",
    ]
    message: str


def place_of(rec: Recording, sample: int) -> str:
    """A sample in words, by the number that the window shows for it."""
    if rec.first_frame:
        return f"frame {rec.frame_number(sample)}"
    return f"sample {sample + 1}"
