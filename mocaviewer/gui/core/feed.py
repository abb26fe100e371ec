"""The frames that go with the playhead. All cameras change together."""

from bisect import bisect_left, bisect_right
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mocaviewer.gui.core.playback import Playback
from mocaviewer.gui.core.reviewer import Reviewer
from mocaviewer.gui.core.session import Session
from mocaviewer.model import Camera, Floats, TimeMap

if TYPE_CHECKING:
    from mocaviewer.video.loader import FrameLoader, Picture, VideoInfo

Frames = tuple[int | None, ...]

# A picture that has not followed the playhead for this long is marked as not current.
_PATIENCE_MS = 250


class Feed(QObject):
    """Lists are in the order of the recording's cameras.

    Attributes
    ----------
    infos
        What is known of each video; None while it opens.
    wanted, frames, pictures
        The frames of the playhead's instant; the frames on show; and their pictures.
    overdue
        Whether the frames on show have lagged behind the playhead for long enough to say so.
    """

    cameras_changed = Signal()
    presented = Signal()
    tone_changed = Signal()
    preparing = Signal(object)
    """The fraction done of preparing videos for scrubbing, or None."""
    _loaded = Signal()

    def __init__(self, session: Session, playback: Playback, reviewer: Reviewer) -> None:
        super().__init__()
        self._session = session
        self._playback = playback
        self._reviewer = reviewer
        self._loader: FrameLoader | None = None
        self.cameras: tuple[Camera, ...] = ()
        self.infos: list[VideoInfo | None] = []
        self.wanted: Frames = ()
        self.frames: Frames = ()
        self.held: dict[int, int] = {}
        self.pictures: list[Picture | None] = []
        self.overdue = False
        self.tone = (1.0, 1.0)
        self._woken = False
        self._sizes: list[tuple[int, int] | None] = []
        self._asked: deque[Frames] = deque(maxlen=16)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._run_out_of_patience)
        self._rest = QTimer(self, singleShot=True, interval=0)
        self._rest.timeout.connect(self._expect_neighbours)
        self._loaded.connect(self._take_news, Qt.ConnectionType.QueuedConnection)
        self._session.opened.connect(lambda: self._follow_recording(opened=True))
        self._session.edited.connect(self._follow_recording)
        self._playback.moved.connect(self._follow_playhead)
        self._playback.changed.connect(self._request)
        reviewer.changed.connect(self._rest.start)

    @property
    def timemap(self) -> TimeMap:
        """Maps the shown recording's samples and frames."""
        return self._playback.timemap

    @property
    def settled(self) -> bool:
        """Whether every camera shows the playhead's instant, in full."""
        if not all(self.infos) or self.frames != self.wanted or self._ready(self.wanted) is None:
            return False
        return not any(picture.reduced for picture in self.pictures if picture)

    def frame_on_show(self, camera: int) -> int | None:
        picture = self.pictures[camera]
        if picture is None or picture.pixels is None:
            return None
        return picture.frame

    def covered_seconds(self, camera: int) -> tuple[float, float] | None:
        """The times of a video's first and last frame, as the plots count them; None if it is not open."""
        seconds = self.timemap.frame_seconds[camera]
        if seconds is None:
            return None
        start = self._session.recording.lab_seconds(0)
        return start + seconds[0], start + seconds[-1]

    def set_size(self, camera: int, size: tuple[int, int] | None) -> None:
        """The device pixels that a camera's whole picture is shown at, or None while it is hidden."""
        if camera < len(self._sizes) and self._sizes[camera] != size:
            self._sizes[camera] = size
            self._request()

    def set_tone(self, brightness: float, gamma: float) -> None:
        self.tone = brightness, gamma
        if self._loader:
            self._loader.set_tone(brightness, gamma)
        self.tone_changed.emit()

    def hold(self, frames: dict[int, int]) -> None:
        """Keep these cameras on these frames, wherever the playhead goes."""
        self.held = frames
        self._request()

    def close(self) -> None:
        if self._loader:
            self._loader.close(wait=True)
        self._loader = None

    def _follow_recording(self, *, opened: bool = False) -> None:
        cameras: tuple[Camera, ...] = ()
        if self._session.current:
            cameras = self._session.recording.cameras
        if cameras == self.cameras and not opened:
            return
        paths = [camera.path for camera in cameras]
        if opened or paths != [camera.path for camera in self.cameras]:
            self._open(paths)
        self.cameras = cameras
        self._map_time()

    def _open(self, paths: list[str]) -> None:
        if self._loader:
            self._loader.close()
        self._loader = None
        self.infos = [None] * len(paths)
        self.pictures = [None] * len(paths)
        self._sizes = [None] * len(paths)
        self.frames = self.wanted = (None,) * len(paths)
        self._asked.clear()
        self.preparing.emit(None)
        self.held = {}
        if paths:
            from mocaviewer.video.loader import FrameLoader

            self._loader = FrameLoader(list(map(Path, paths)), self._wake)
            self._loader.set_tone(*self.tone)

    def _map_time(self) -> None:
        clock = self._playback.clock
        seconds: list[Floats | None] = []
        for camera, info in zip(self.cameras, self.infos, strict=True):
            if info and not info.error:
                seconds.append(camera.mocap_seconds(info.times))
            else:
                seconds.append(None)
        self._playback.timemap = TimeMap(clock.rate, clock.sample_count, seconds)
        self.cameras_changed.emit()
        self._request()

    def _wake(self) -> None:
        """Called by the loader's threads. Any number of calls make one visit to the window's thread."""
        if not self._woken:
            self._woken = True
            self._loaded.emit()

    def _take_news(self) -> None:
        self._woken = False
        if self._loader is None:
            return
        self.preparing.emit(self._loader.preparation)
        infos = list(self._loader.infos)
        if any(new is not old for new, old in zip(infos, self.infos, strict=True)):
            self.infos = infos
            self._map_time()
        self._present()

    def _follow_playhead(self, sample: int) -> None:
        if self.timemap.frames_at(sample) != self.wanted:
            self._request()

    def _request(self) -> None:
        if self._loader is None:
            return
        playback = self._playback
        following = self.timemap.frames_at(playback.sample)
        self.wanted = tuple(self.held.get(camera, frame) for camera, frame in enumerate(following))
        if not self._asked or self._asked[-1] != self.wanted:
            self._asked.append(self.wanted)
        # What is ready is shown first, since a request wakes every decoder to read ahead.
        self._present()
        self._loader.request(
            self.wanted, sizes=list(self._sizes), stride=playback.clock.velocity, dragging=playback.dragging
        )
        if not playback.playing and not playback.dragging:
            self._rest.start()

    def _ready(self, frames: Frames) -> "list[Picture | None] | None":
        """The pictures of one instant, if every camera in sight has its own."""
        pictures: list[Picture | None] = []
        for camera, frame in enumerate(frames):
            picture = None
            if frame is not None and self._sizes[camera] is not None:
                if self._loader:
                    picture = self._loader.picture(camera, frame)
                if picture is None:
                    return None
            pictures.append(picture)
        return pictures

    def _present(self) -> None:
        """Show the newest instant asked for that is whole."""
        for frames in reversed(self._asked):
            pictures = self._ready(frames)
            if pictures is not None:
                self._show(frames, pictures)
                break
        if self.frames != self.wanted and not self.overdue and not self._patience.isActive():
            self._patience.start()

    def _show(self, frames: Frames, pictures: "list[Picture | None]") -> None:
        # What was asked for earlier is of no more use.
        while self._asked[0] is not frames:
            self._asked.popleft()
        same_pictures = all(new is old for new, old in zip(pictures, self.pictures, strict=True))
        has_caught_up = self.overdue and frames == self.wanted
        if frames != self.frames or not same_pictures or has_caught_up:
            self.frames = frames
            self.pictures = pictures
            self.overdue = False
            self._patience.stop()
            self.presented.emit()

    def _run_out_of_patience(self) -> None:
        self.overdue = self.frames != self.wanted
        self.presented.emit()

    def _expect_neighbours(self) -> None:
        """At rest, have the frames of the nearest cuts and proposals decoded, the likeliest first."""
        if self._loader is None or self._playback.playing or self._playback.dragging:
            return
        stops = self._reviewer.stops()
        after = bisect_right(stops, self._playback.sample)
        before = bisect_left(stops, self._playback.sample) - 1
        likely = (after, before, after + 1, before - 1, after + 2, after + 3, before - 2)
        self._loader.expect([self.timemap.frames_at(stops[k]) for k in likely if 0 <= k < len(stops)])
