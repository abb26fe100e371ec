"""One recording made ready to export: its cuts chosen, its markers cleaned and its videos opened."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mocaviewer.analysis.cleanup import cleaned, with_cleanup
from mocaviewer.errors import FileError, InputError
from mocaviewer.exports.kinds import Kind, Options
from mocaviewer.exports.names import numbered_if_alike, safe_name
from mocaviewer.io import cut_files, omissions
from mocaviewer.io.cropping import renumbering_note
from mocaviewer.model import INDEX_TIER, CutTier, Floats, Instance, IntervalTier, Recording, TimeMap
from mocaviewer.progress import Progress
from mocaviewer.video import open_video

if TYPE_CHECKING:
    from mocaviewer.video.decoder import Decoder
    from mocaviewer.video.reader import Video


class NothingToExport(FileError):
    """The recording lacks what this export needs. Among many, that is worth a note and no more."""


class Output(NamedTuple):
    path: Path
    write: Callable[[Path, Progress], object]


class Source:
    """Planners read from here. Call `close` at the end.

    Attributes
    ----------
    raw, rec
        The recording before and after its clean-up.
    given
        Like `raw`, but with only the clean-up that was chosen in the window.
    name, suffix
        What its files' names start and end with.
    folder
        The recording's, within those that are exported together.
    first, last
        The samples to export.
    all_instances, kept_instances
        Those of the chosen tier, with and without the ones that are left out.
    instances
        The kept ones from `first` to `last`, by their number from 1.
    notes, problems
        What a person should know, and the videos that could not be used.
    """

    def __init__(self, rec: Recording, place: Path, suffix: str, options: Options) -> None:
        self.name = place.name
        self.suffix = suffix
        self.options = options
        self.path = rec.path or place
        self.folder = "/".join(place.parent.parts)
        self.notes = list(rec.notes)
        self.problems: list[FileError] = []
        self._videos: dict[tuple[int, int], Video] = {}
        self._decoders: dict[tuple[int, int], Decoder] = {}

        if options.cuts_from:
            file = _cut_file(Path(options.cuts_from), place)
            rec = rec.with_tier(cut_files.read_cuts(file, rec, self.notes.append))
        tier = rec.tier(options.tier or INDEX_TIER)
        if isinstance(tier, CutTier):
            rec = rec.with_tier(replace(tier, name=INDEX_TIER))
            self.all_instances = tier.instances
        elif isinstance(tier, IntervalTier):
            self.all_instances = [Instance(item.start, item.stop, item.label) for item in tier.items]
        else:
            raise NothingToExport(self.path, f'has no tier of cuts or intervals named "{options.tier}"')
        self._of_intervals = isinstance(tier, IntervalTier)

        self.given = rec
        self.raw = with_cleanup(rec, fill_gaps=options.fill_gaps, remove=options.remove_markers)
        self.rec = cleaned(self.raw)

        self.first = 0
        self.last = rec.sample_count - 1
        if options.samples:
            self._narrow_to_samples(*options.samples)
        elif options.lab_frames:
            self._narrow_to_frames(*options.lab_frames)

        kept = tier.kept_instances
        self.kept_instances = list(kept.values())
        self.instances = {
            number + 1: instance
            for number, instance in kept.items()
            if self.first <= instance.start and instance.stop <= self.last
        }
        self._left_out = [str(number + 1) for number in range(len(self.all_instances)) if number not in kept]

    def _narrow_to_samples(self, first: int, last: int) -> None:
        rec = self.rec
        end = f"ends at sample {rec.sample_count}"
        advice = "; --lab-frames takes the window's numbers"
        if first > self.last:
            cause = f"{end}, before the range starts"
            if rec.first_frame:
                cause += advice
            raise NothingToExport(self.path, cause)
        if last > self.last:
            self.notes.append(f"{end}, so the range stops there")
        self.first, self.last = first, min(last, self.last)
        if rec.first_frame:
            self.notes.append(renumbering_note(rec, self.first, self.last) + advice)

    def _narrow_to_frames(self, first_frame: int, last_frame: int) -> None:
        rec = self.rec
        first, last = rec.sample_of_frame(first_frame), rec.sample_of_frame(last_frame)
        has = f"has frames {rec.frame_number(0)}-{rec.frame_number(self.last)}"
        if first > self.last or last < 0:
            raise NothingToExport(self.path, f"{has}, and none of them is in the range")
        if first < 0 or last > self.last:
            self.notes.append(f"{has}, so only a part of the range is exported")
        self.first, self.last = max(first, 0), min(last, self.last)

    def require(self, kind: Kind) -> None:
        """Raise an error unless the recording has what this kind of export needs."""
        if self._of_intervals and (kind.name == "recording" or not kind.takes_range):
            raise InputError(
                f'"{self.options.tier}" holds intervals, which cannot be exported as {kind.name}'
            )
        holds_channels = self.suffix == ".c3d" and bool(self.rec.channels)
        if kind.needs_markers and not self.rec.marker_names and not holds_channels:
            raise NothingToExport(self.path, "has no markers")
        if kind.name == "channels" and not (self.rec.channels or self.options.signals):
            raise NothingToExport(self.path, "has no channels")
        if kind.needs_instances:
            self._require_instances()
        if kind.needs_video:
            self._require_video()

    def _require_instances(self) -> None:
        if not self.all_instances:
            raise NothingToExport(self.path, "has no instances; it needs at least two cuts")
        if not self.kept_instances:
            raise NothingToExport(self.path, "has no instances that are not left out")
        if not self.instances:
            raise NothingToExport(self.path, "has no instances wholly inside the range")
        if self._left_out:
            self.notes.append(omissions.leaving_out("instances", self._left_out, "the annotation says so"))

    def _require_video(self) -> None:
        if self.cameras:
            return
        if self.problems:
            raise self.problems.pop()
        if self.options.cameras:
            raise NothingToExport(self.path, f"has no video named {' or '.join(self.options.cameras)}")
        raise NothingToExport(self.path, "has no video")

    @cached_property
    def cameras(self) -> dict[int, str]:
        """The chosen cameras that can be read: names fit for files, by position in the recording's."""
        names = [camera.name or Path(camera.path).stem for camera in self.rec.cameras]
        for name in self.options.cameras:
            if name.casefold() not in map(str.casefold, names):
                self.notes.append(f'has no video named "{name}"')
        wanted = {name.casefold() for name in self.options.cameras or names}
        file_names = numbered_if_alike([safe_name(name) for name in names])
        usable = {}
        for position, name in enumerate(names):
            if name.casefold() not in wanted:
                continue
            try:
                self.video(position)
                usable[position] = file_names[position]
            except FileError as error:
                self.problems.append(error)
        return usable

    @cached_property
    def timemap(self) -> TimeMap:
        seconds: list[Floats | None] = [None] * len(self.rec.cameras)
        for position in self.cameras:
            seconds[position] = self.rec.cameras[position].mocap_seconds(self.video(position).times)
        return TimeMap(self.rec.rate, self.rec.sample_count, seconds)

    def video(self, camera: int) -> "Video":
        """Each thread gets its own, so that they decode side by side."""
        key = threading.get_ident(), camera
        if key not in self._videos:
            self._videos[key] = open_video(self.rec.cameras[camera].path)
        return self._videos[key]

    def decoder(self, camera: int) -> "Decoder":
        """Like `video`, for frames as they are stored."""
        from mocaviewer.video.decoder import Decoder

        key = threading.get_ident(), camera
        if key not in self._decoders:
            self._decoders[key] = Decoder(Path(self.rec.cameras[camera].path), threads=1)
        return self._decoders[key]

    def close(self) -> None:
        damaged = (f"{video.path.name}: {video.note}" for video in self._videos.values() if video.note)
        self.notes += dict.fromkeys(damaged)
        for video in self._videos.values():
            video.close()
        for decoder in self._decoders.values():
            decoder.close()


Planner = Callable[[Source, Path], list[Output]]
"""Given the file to write, or the folder for many."""


def without_shared_cuts(instances: Sequence[Instance]) -> list[Instance]:
    """Where one instance stops as another starts, that sample goes to the later one alone."""
    starts = {instance.start for instance in instances}
    shortened = []
    for instance in instances:
        if instance.start < instance.stop and instance.stop in starts:
            instance = instance._replace(stop=instance.stop - 1)
        shortened.append(instance)
    return shortened


def _cut_file(given: Path, place: Path) -> Path:
    """The file that was given, or the recording's in the folder that was."""
    if not given.is_dir():
        return given
    folders = (given / place.parent, given)
    for folder, tail, suffix in product(folders, ("_cuts", ""), cut_files.READ_SUFFIXES):
        file = folder / f"{place.name}{tail}{suffix}"
        if file.is_file():
            return file
    raise FileError(given, f"holds no cuts named {place.name}_cuts or {place.name}")
