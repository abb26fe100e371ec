"""Nudges and marks, for the current camera or for all."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal

from mocaviewer.analysis.sync.timing import FrameTimes, Timing, as_found, marked, retimed
from mocaviewer.gui.cameras.choice import open_info
from mocaviewer.gui.window import Window
from mocaviewer.model import Camera

_BANNER = "sync mark"


def frame_times(window: Window) -> FrameTimes:
    return [info.times if info and not info.error else None for info in window.feed.infos]


def described(camera: Camera) -> str:
    drift = f", with a drift of {camera.pace - 1:+.2%}" if abs(camera.pace - 1) >= 5e-5 else ""
    return f"{camera.name} starts at {camera.offset:.3f} s{drift}."


class ByHand(QObject):
    """A mark takes two steps: hold a frame, then take the playhead to its sample."""

    holding_changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        window.commands["escape"].triggered.connect(self.let_go)
        window.session.opened.connect(self.let_go)

    @property
    def held(self) -> tuple[int, int] | None:
        """The camera and the frame of a mark that is half made."""
        return next(iter(self._window.feed.held.items()), None)

    @property
    def together(self) -> bool:
        return self._window.commands["sync_together"].isChecked()

    def set_timing(self, label: str, timing: Timing, gesture: Hashable = None) -> None:
        camera, times = self._window.cameras.current, frame_times(self._window)
        rec = retimed(self._session.recording, times, {camera: timing}, together=self.together)
        self._session.edit(label, rec, gesture=gesture and (gesture, camera, self.together))
        self._say(camera)

    def nudge(self, steps: int, by_frames: bool) -> None:
        """Show a later or an earlier picture at the playhead. A held frame is only exchanged for another."""
        if held := self.held:
            self.hold(held[0], held[1] + steps)
            return
        k, rec = self._window.cameras.current, self._session.recording
        camera = rec.cameras[k]
        times, step = open_info(self._window, k).times, 1 / rec.rate
        if by_frames and len(times) > 1:
            step = camera.pace * float(times[-1]) / (len(times) - 1)
        offset = camera.offset - steps * step
        # A nudge and its opposite must not leave a rounding error to save.
        found = next((c.offset for c in rec.found_cameras if abs(c.offset - offset) < 1e-9), offset)
        self.set_timing("Nudge the Sync", Timing(found, camera.pace), "sync nudge")

    def mark(self) -> None:
        window = self._window
        if held := self.held:
            times, sample = frame_times(window), window.playback.sample
            rec = marked(self._session.recording, times, *held, sample, together=self.together)
            self.let_go()
            self._session.edit("Mark the Sync", rec)
            once = len(rec.cameras[held[0]].marks) == 1
            self._say(held[0], " A second mark, far from this one, corrects drift." * once)
            return
        k = window.cameras.current
        seconds = self._session.recording.cameras[k].mocap_seconds(open_info(window, k).times)
        window.playback.pause()
        self.hold(k, int(abs(seconds - window.feed.timemap.seconds(window.playback.sample)).argmin()))

    def hold(self, camera: int, frame: int) -> None:
        window = self._window
        frame = min(max(frame, 0), len(open_info(window, camera).times) - 1)
        window.feed.hold({camera: frame})
        text = (
            f"Frame {frame + 1} is held (Ctrl+↑ ↓ change it). Move the playhead to that instant and press S."
        )
        window.banners.post(_BANNER, text, {"Mark Here": window.commands["sync_mark"].trigger})
        window.banners.shown[_BANNER].destroyed.connect(self._follow_banner)
        self.holding_changed.emit()

    def let_go(self) -> None:
        if self.held:
            self._window.feed.hold({})
        self._window.banners.dismiss(_BANNER)
        self.holding_changed.emit()

    def reset(self) -> None:
        rec, k = self._session.recording, self._window.cameras.current
        chosen = range(len(rec.cameras)) if self.together else [k]
        self._session.edit("Reset the Sync", as_found(rec, frame_times(self._window), chosen))
        self._say(k)

    def _follow_banner(self) -> None:
        """Closing the notice cancels too."""
        if self.held and _BANNER not in self._window.banners.shown:
            self.let_go()

    def _say(self, camera: int, more: str = "") -> None:
        cameras = self._session.recording.cameras
        others = " The other cameras moved with it." if self.together and len(cameras) > 1 else ""
        self._window.say(described(cameras[camera]) + others + more)
