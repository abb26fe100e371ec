"""Put another tool's rows onto a recording's samples, and report what does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from mocaviewer.errors import FileError
from mocaviewer.model import Camera, Event, EventTier, Interval, IntervalTier, Recording
from mocaviewer.model.annotation import Tier

DEFAULT_TIER = "activities"
UNITS = ("seconds", "milliseconds", "samples")
_LISTED = 5
_ASSUMED_CLOCK = "Times count from the first sample."


class NeedsChoice(FileError):
    """The file can be read in several ways. `option` is the field of `Options` that settles it."""

    def __init__(self, path: Path, cause: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(path, f"{cause}; choose with --{option}: {listed(choices)}")
        self.question, self.option, self.choices = cause, option, choices


@dataclass(frozen=True)
class Options:
    """What a file may leave unsaid.

    Attributes
    ----------
    unit
        One of `UNITS`, for a table's times. Samples, or frames, count from 1.
    fps
        The rate at which samples or frames are counted, if it is not the recording's.
    offset
        The recording's seconds at the file's time 0.
    part
        The video or observation to take from a table that holds several.
    """

    unit: str | None = None
    fps: float | None = None
    offset: float | None = None
    part: str | None = None


class Span(NamedTuple):
    """Seconds on the file's clock. An event has no `stop`. `where` names the row in a report."""

    start: float
    stop: float | None
    label: str
    subject: str
    where: str
    tier: str = DEFAULT_TIER
    annotator: str = ""


@dataclass
class Imported:
    """`notes` tell what could not be carried over, and anything that had to be assumed."""

    tiers: list[Tier] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def clock_assumed(self) -> bool:
        return any(note.startswith(_ASSUMED_CLOCK) for note in self.notes)


def listed(names: Iterable[str]) -> str:
    known = list(names)
    return ", ".join(known[:_LISTED]) + (f" and {len(known) - _LISTED:,} more" * (len(known) > _LISTED))


def media_name(link: str) -> str:
    """A linked file's name without its folder or suffix, from whichever system wrote the link."""
    return PureWindowsPath(link).stem.casefold()


def camera_showing(rec: Recording, link: str) -> Camera | None:
    return next((camera for camera in rec.cameras if media_name(camera.path) == media_name(link)), None)


def clock_note(rec: Recording) -> list[str]:
    """For a file that names none of the recording's videos, where that makes a difference."""
    shifted = next((camera for camera in rec.cameras if abs(camera.offset) * rec.rate > 0.5), None)
    if shifted is None:
        return []
    video = Path(shifted.path).name
    return [f"{_ASSUMED_CLOCK} If they are {video}'s, give an offset of {shifted.offset:g} s."]


def place(spans: Iterable[Span], rec: Recording, offset: float = 0, pace: float = 1) -> Imported:
    """A span's time t is the recording's `offset + t * pace`."""
    last, troubles = rec.sample_count - 1, defaultdict[str, list[str]](list)
    placed = defaultdict[tuple[str, str, bool], set[tuple[int, int, str, str]]](set)
    extent = f"the {rec.duration:g} s of {rec.name}"
    for span in spans:
        ends = (span.start, span.start if span.stop is None else span.stop)
        start, stop = (round(min(max((offset + end * pace) * rec.rate, -2), last + 2)) for end in ends)
        item = (min(max(start, 0), last), min(max(stop, 0), last), span.label, span.subject)
        if ends[1] < ends[0]:
            troubles["Left out, stopping before they start"].append(span.where)
        # The last sample lasts until the time of the one after it.
        elif stop < 0 or start > last + (span.stop is None):
            troubles[f"Left out, lying outside {extent}"].append(span.where)
        elif item in (items := placed[span.tier, span.annotator, span.stop is None]):
            troubles["Left out, repeating another"].append(span.where)
        else:
            items.add(item)
            if start < 0 or stop > last + 1:
                troubles[f"Shortened to {extent}"].append(span.where)
    tiers: list[Tier] = []
    for (name, annotator, points), items in placed.items():
        if points:
            shared = (name, annotator, False) in placed
            events = tuple(Event(sample, label, subject) for sample, _, label, subject in sorted(items))
            own = "events" if name == DEFAULT_TIER else f"{name} events" if shared else name
            tiers.append(EventTier(own, annotator, events))
        else:
            tiers.append(IntervalTier(name, annotator, tuple(Interval(*item) for item in sorted(items))))
    return Imported(tiers, [f"{what}: {len(rows):,} ({listed(rows)})." for what, rows in troubles.items()])
