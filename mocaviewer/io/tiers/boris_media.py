"""Put a BORIS observation's times on a recording. They run on through the videos queued in a player."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from mocaviewer.errors import FileError
from mocaviewer.io.tiers import clocks, placing
from mocaviewer.io.tiers.clocks import Clock
from mocaviewer.io.tiers.placing import Imported, Options, Span
from mocaviewer.model import Recording
from mocaviewer.wording import first_few


class Video(NamedTuple):
    """`start` is the player's seconds at the video's first frame, or None if the file does not say."""

    link: str
    start: float | None

    @property
    def name(self) -> str:
        return PureWindowsPath(self.link).name


class Observation(NamedTuple):
    """`players` hold their videos in order. BORIS has added `time_offset` to the time of every span."""

    spans: list[Span]
    players: list[list[Video]]
    time_offset: float = 0.0


def queued(links: Sequence[str], lengths: Sequence[float | None], start: float = 0.0) -> list[Video]:
    """One player's videos, each starting where the one before it ends."""
    videos = []
    reached: float | None = start
    for link, length in zip(links, lengths, strict=True):
        videos.append(Video(link, reached))
        if reached is not None and length:
            reached += length
        else:
            reached = None
    return videos


def place_observation(observation: Observation, path: Path, rec: Recording, options: Options) -> Imported:
    """Each span goes by the video that it was coded on. Those of other recordings' videos are left out."""
    if options.offset is not None:
        return placing.place(observation.spans, rec, Clock(options.offset))
    spans = [span.retimed(lambda time: time - observation.time_offset) for span in observation.spans]
    shown = (videos for videos in observation.players if any(_clock(rec, video) for video in videos))
    videos = next(shown, None)
    if videos:
        imported = _place_by_video(spans, videos, path, rec)
    else:
        imported = _place_without_video(spans, observation.players, rec)
    if observation.time_offset:
        imported.notes.append(
            f"The observation's time offset of {observation.time_offset:g} s was taken off."
        )
    return imported


def _clock(rec: Recording, video: Video) -> Clock | None:
    """From the player's time, if the video is one of the recording's or has its name."""
    skipped = -(video.start or 0)
    if camera := clocks.camera_showing(rec, video.link):
        return clocks.camera_clock(camera, skipped)
    if rec.path and clocks.media_name(video.link) == clocks.media_name(rec.path.name):
        return clocks.unnamed_video_clock(rec, skipped)
    return None


def _place_without_video(spans: list[Span], players: list[list[Video]], rec: Recording) -> Imported:
    if not players:
        return placing.place(spans, rec, clocks.sample_clock(rec))
    imported = placing.place(spans, rec, clocks.unnamed_video_clock(rec))
    names = first_few([video.name for video in players[0]])
    if len(players[0]) > 1:
        imported.notes.append(f"The times run on through {len(players[0])} videos: {names}.")
    if rec.path:
        imported.notes.append(f"Its media ({names}) are not among the videos of {rec.name}.")
    return imported


def _place_by_video(spans: list[Span], videos: list[Video], path: Path, rec: Recording) -> Imported:
    for video in videos:
        if video.start is None and _clock(rec, video):
            cause = f"does not say when {video.name} starts; give that time as a negative offset"
            raise FileError(path, cause)
    videos = [video for video in videos if video.start is not None]
    own_clocks = [_clock(rec, video) for video in videos]
    # Where the second and later videos start. The first and the last also take what lies beyond them.
    changes = [video.start or 0 for video in videos[1:]]
    kept, elsewhere, shortened = [], [], []
    for span in spans:
        start, end = span.start, span.end
        first = bisect_right(changes, start)
        # An interval that stops as the next video starts has no part in it.
        last = max(first, bisect_right(changes, end - 1e-6))
        own = [(k, clock) for k in range(first, last + 1) if (clock := own_clocks[k])]
        if not own:
            elsewhere.append(span.where)
            continue
        first_own, start_clock = own[0]
        last_own, stop_clock = own[-1]
        if first_own > first:
            start = changes[first_own - 1]
        if last_own < last:
            end = changes[last_own]
        if (first_own, last_own) != (first, last):
            shortened.append(span.where)
        kept.append(span.between(start_clock.recording_seconds(start), stop_clock.recording_seconds(end)))
    imported = placing.place(kept, rec)
    imported.notes += dict.fromkeys(note for clock in own_clocks if clock for note in clock.notes)
    imported.notes += placing.counted_note("Left out, lying in the observation's other videos", elsewhere)
    imported.notes += placing.counted_note("Shortened, reaching into another video", shortened)
    return imported
