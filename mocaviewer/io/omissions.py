"""Say what a written file does not hold. Every export words it here, for window, command and script alike."""

from collections.abc import Collection, Sequence
from typing import Literal

from mocaviewer.model import CutTier, EventTier, Recording
from mocaviewer.model.tiers import filled_tiers

Part = Literal["labels", "events", "tiers", "channels"]

_NAMES_SHOWN = 4
_LACKS: dict[str, tuple[Part, ...]] = {
    ".npy": ("labels", "events", "tiers"),
    ".csv": ("events", "tiers"),
    ".tsv": ("events", "tiers"),
    ".json": ("events", "tiers"),
    ".mat": ("events", "tiers", "channels"),
    ".c3d": ("tiers",),
}
_ADVICE: dict[Part, str] = {
    "labels": "a .csv of cuts can hold that",
    "events": "a table of tiers, an .eaf or a .c3d can hold that",
    "tiers": "a table of tiers or an .eaf can hold that",
    "channels": "a .c3d or a tidy table of channels can hold that",
}


def left_out_of_copy(rec: Recording, suffix: str) -> list[str]:
    """Notes on what a file of cuts, a `.mat` or a `.c3d` written from `rec` lacks."""
    notes = left_out(rec, _LACKS.get(suffix.lower(), ()))
    is_new_mat = suffix.lower() == ".mat" and rec.path is None
    if is_new_mat or suffix.lower() == ".c3d":
        notes += _other_variables(rec)
    return notes


def _other_variables(rec: Recording) -> list[str]:
    """A note if `rec` comes from a `.mat` that holds more than was read from it."""
    source = rec.path or rec.made_from
    if not (source and source.suffix.lower() == ".mat" and source.is_file()):
        return []
    from mocaviewer.io.mat.reader import other_variables

    names = other_variables(source)
    if not names:
        return []
    return [leaving_out("variables", names, "only a .mat of the whole recording can hold that")]


def left_out(rec: Recording, parts: Collection[Part]) -> list[str]:
    """A note for each of `parts` that the recording has, for a file that cannot hold them."""
    tiers = []
    for tier in filled_tiers(rec.annotation):
        repeats_index = isinstance(tier, CutTier) and tier.same_cuts_and_labels(rec.index)
        if not repeats_index and not isinstance(tier, EventTier):
            tiers.append(tier.name)
    names: dict[Part, Sequence[str]] = {
        "labels": [label for label in rec.labels if label],
        "events": [event.label or "unlabelled" for event in rec.events],
        "tiers": tiers,
        "channels": [channel.name for channel in rec.channels],
    }
    return [leaving_out(part, names[part], _ADVICE[part]) for part in parts if names[part]]


def removed_markers(rec: Recording) -> list[str]:
    """A note if an export of `rec`, once cleaned, lacks markers that were removed in the window."""
    removed = rec.setup.cleanup.removed_markers
    if not removed:
        return []
    return [leaving_out("markers", removed, "undo the removal in the window to keep all")]


def leaving_out(things: str, names: Sequence[str], advice: str) -> str:
    """The one wording: "The export leaves out 3 events (Foot Strike, Foot Off); an .eaf can hold that."

    `things` is a plural, and `names` has an entry for each.
    """
    kinds = list(dict.fromkeys(names))
    shown = kinds[:_NAMES_SHOWN]
    if len(kinds) > len(shown):
        shown.append("…")
    if len(names) == 1:
        things = things.removesuffix("s")
    return f"The export leaves out {len(names):,} {things} ({', '.join(shown)}); {advice}."
