"""The thread that plays a video's sound in step with a clock. The clock never waits for it."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mocaviewer.errors import FileError
from mocaviewer.model.revision import file_signature
from mocaviewer.sound.grains import Grain, blended, fitted
from mocaviewer.sound.speaker import CHANNELS, CHUNK, RATE, NoSpeaker, Speaker
from mocaviewer.sound.track import Soundtrack, has_sound

_CHUNKS_AHEAD = 30
_NAP_SECONDS, _STARTING_NAP_SECONDS = 0.05, 0.005
# An open device keeps a computer awake, but opening it takes a moment.
_LINGER_SECONDS = 30
_STALLED_SECONDS = 3


class Source(NamedTuple):
    """A video, and which of its seconds is shown at a time of `time.perf_counter`: None after the end."""

    path: str
    seconds_at: Callable[[float], float | None]


class Cue(NamedTuple):
    """What to play: the first of `sources` that has sound."""

    sources: tuple[Source, ...]
    direction: int
    gain: float


class Player(threading.Thread):
    """`on_trouble` is called from this thread with the reason why sound cannot be played."""

    def __init__(self, on_trouble: Callable[[str], None]) -> None:
        super().__init__(name="sound", daemon=True)
        self._on_trouble = on_trouble
        self._cue: Cue | None = None
        self._woken = threading.Event()
        self._stopping = False
        self._speaker: Speaker | None = None
        self._track: Soundtrack | None = None
        self._track_identity: object = None
        self._grains: dict[int, Grain | None] = {}

    def follow(self, cue: Cue | None) -> None:
        """Play this from now on, or with None nothing. It returns at once."""
        self._cue = cue
        self._woken.set()

    def close(self) -> None:
        self._stopping = True
        self._woken.set()
        self.join()

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                self._play(self._cue)
            except (NoSpeaker, FileError) as error:
                self._give_up(str(error))
            except Exception as error:
                logging.getLogger(__name__).exception("The sound stopped")
                self._give_up(str(error))
        self._release()

    def _give_up(self, reason: str) -> None:
        self._release()
        self._on_trouble(reason)
        self._woken.wait()

    def _play(self, cue: Cue | None) -> None:
        """Until there is another cue."""
        source = None
        if cue is not None:
            source = next((each for each in cue.sources if has_sound(each.path)), None)
        if cue is None or source is None:
            self._fade_out()
            if not self._woken.wait(_LINGER_SECONDS):
                self._release()
                self._woken.wait()
            return
        track = self._open(source.path)
        chunk = 0
        while not self._woken.is_set():
            speaker = self._working_speaker()
            if not speaker.is_ready:
                chunk = 0
                self._woken.wait(_STARTING_NAP_SECONDS)
                continue
            chunk = max(chunk, speaker.next_chunk)
            if chunk > speaker.next_chunk + _CHUNKS_AHEAD:
                self._woken.wait(_NAP_SECONDS)
                continue
            # A grain is at its loudest where its chunk ends.
            seconds = source.seconds_at(speaker.heard_at(chunk + 1))
            grain = None
            if seconds is not None:
                wanted = Grain(track, round(seconds * RATE), cue.direction, cue.gain).moved(-CHUNK)
                grain = fitted(wanted, self._grains.get(chunk - 1))
            self._queue(speaker, chunk, grain)
            chunk += 1

    def _queue(self, speaker: Speaker, chunk: int, grain: Grain | None) -> None:
        speaker.chunks[chunk] = blended(grain, self._grains.get(chunk - 1)).tobytes()
        self._grains[chunk] = grain
        for played in [number for number in self._grains if number < speaker.next_chunk - 1]:
            del self._grains[played]
            speaker.chunks.pop(played, None)

    def _fade_out(self) -> None:
        if self._speaker is None:
            return
        last = self._speaker.next_chunk
        self._queue(self._speaker, last, None)
        for chunk in self._grains:
            if chunk > last:
                self._speaker.chunks.pop(chunk, None)
        self._grains.clear()

    def _working_speaker(self) -> Speaker:
        if self._speaker is not None and self._speaker.idle_seconds > _STALLED_SECONDS:
            self._speaker.close()
            self._speaker = None
        if self._speaker is None:
            self._grains.clear()
            self._speaker = Speaker()
        return self._speaker

    def _open(self, path: str) -> Soundtrack:
        identity = (path, file_signature(Path(path)))
        if self._track is None or identity != self._track_identity:
            self._fade_out()
            self._close_track()
            self._track = Soundtrack(path, RATE, CHANNELS)
            self._track_identity = identity
        return self._track

    def _close_track(self) -> None:
        self._grains.clear()
        if self._track is not None:
            self._track.close()
        self._track = None

    def _release(self) -> None:
        self._close_track()
        if self._speaker is not None:
            self._speaker.close()
        self._speaker = None
