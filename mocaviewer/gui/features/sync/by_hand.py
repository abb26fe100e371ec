"""Nudges and marks, for the current camera or for all."""

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from mocaviewer.analysis.sync.timing import FrameTimes, Timing, as_found, marked, retimed
from mocaviewer.gui.core.camera_choice import open_info
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.sync.switches import SYNC_TOGETHER
from mocaviewer.model import Camera, Floats
from mocaviewer.video.timing import is_even

_BANNER = "sync mark"
# Less would be written as 0.00%.
_LEAST_SHOWN_DRIFT = 5e-5


def frame_times(workspace: Workspace) -> FrameTimes:
    """Those of the shown videos, which need not be opened again."""
    times: list[Floats | None] = [None] * len(workspace.feed.infos)
    for position, info in enumerate(workspace.feed.infos):
        if info and not info.error:
            times[position] = info.times
    return times


def described(camera: Camera) -> str:
    start = f"{camera.name} starts at {camera.offset:.3f} s"
    drift = camera.pace - 1
    if abs(drift) < _LEAST_SHOWN_DRIFT:
        return f"{start}."
    return f"{start}, with a drift of {drift:+.2%}."


class ManualSync(QObject):
    """A mark takes two steps: hold a frame, then take the playhead to its sample."""

    holding_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._session = workspace.session
        workspace.escaped.connect(self.let_go)
        # Queued, since a notice goes before its button's answer is run.
        workspace.notices.dismissed.connect(self._follow_banner, Qt.ConnectionType.QueuedConnection)
        workspace.session.opened.connect(self.let_go)

    @property
    def held(self) -> tuple[int, int] | None:
        """The camera and the frame of a mark that is half made."""
        return next(iter(self._workspace.feed.held.items()), None)

    @property
    def together(self) -> bool:
        return self._workspace.switches.is_on(SYNC_TOGETHER)

    def set_timing(self, label: str, timing: Timing, gesture: str) -> None:
        """Changes of one `gesture` to the same cameras, one after another, are undone together."""
        camera = self._workspace.cameras.current
        times = frame_times(self._workspace)
        rec = retimed(self._session.recording, times, {camera: timing}, together=self.together)
        self._session.edit(label, rec, gesture=(gesture, camera, self.together))
        self._say(camera)

    def nudge(self, steps: int, by_frames: bool) -> None:
        """Show a later or an earlier picture at the playhead. A held frame is only exchanged for another."""
        if self.held:
            position, frame = self.held
            self.hold(position, frame + steps)
            return
        position = self._workspace.cameras.current
        rec = self._session.recording
        camera = rec.cameras[position]
        times = open_info(self._workspace, position).times
        step = 1 / rec.rate
        if by_frames and len(times) > 1:
            step = self._seconds_to_next_frame(position, times, steps)
        offset = camera.offset - steps * step
        # A nudge and its opposite must not leave a rounding error to save.
        for found in rec.found_cameras:
            if abs(found.offset - offset) < 1e-9:
                offset = found.offset
        self.set_timing("Nudge the Sync", Timing(offset, camera.pace), "sync nudge")

    def _seconds_to_next_frame(self, camera: int, times: Floats, direction: int) -> float:
        """One frame's length; among uneven frames, the way from the playhead to the next in `direction`."""
        timemap = self._workspace.feed.timemap
        sample = self._workspace.playback.sample
        seconds = self._session.recording.cameras[camera].mocap_seconds(times)
        mean = float(np.diff(seconds).mean())
        frame = timemap.frame_at(camera, sample)
        if (
            frame is None
            or not 0 <= frame + direction < len(times)
            or is_even(seconds - seconds[0], 1 / mean)
        ):
            return mean
        return abs(float(seconds[frame + direction]) - timemap.seconds(sample))

    def mark(self) -> None:
        if self.held:
            self._mark_at_playhead(*self.held)
        else:
            self._hold_nearest_frame()

    def _hold_nearest_frame(self) -> None:
        workspace = self._workspace
        position = workspace.cameras.current
        camera = self._session.recording.cameras[position]
        seconds = camera.mocap_seconds(open_info(workspace, position).times)
        workspace.playback.pause()
        now = workspace.feed.timemap.seconds(workspace.playback.sample)
        self.hold(position, int(np.abs(seconds - now).argmin()))

    def _mark_at_playhead(self, camera: int, frame: int) -> None:
        times = frame_times(self._workspace)
        sample = self._workspace.playback.sample
        rec = marked(self._session.recording, times, camera, frame, sample, together=self.together)
        self.let_go()
        self._session.edit("Mark the Sync", rec)
        if len(rec.cameras[camera].marks) == 1:
            self._say(camera, "A second mark, far from this one, corrects drift.")
        else:
            self._say(camera)

    def hold(self, camera: int, frame: int) -> None:
        workspace = self._workspace
        frame = min(max(frame, 0), len(open_info(workspace, camera).times) - 1)
        workspace.feed.hold({camera: frame})
        text = (
            f"Frame {frame + 1} is held (Ctrl+↑ ↓ change it). Move the playhead to that instant and press S."
        )
        workspace.notices.post(_BANNER, text, {"Mark Here": workspace.commands["sync_mark"].trigger})
        self.holding_changed.emit()

    def let_go(self) -> None:
        if self.held:
            self._workspace.feed.hold({})
        self._workspace.notices.dismiss(_BANNER)
        self.holding_changed.emit()

    def reset(self) -> None:
        rec = self._session.recording
        current = self._workspace.cameras.current
        chosen = [current]
        if self.together:
            chosen = list(range(len(rec.cameras)))
        self._session.edit("Reset the Sync", as_found(rec, frame_times(self._workspace), chosen))
        self._say(current)

    def _follow_banner(self) -> None:
        """Closing the notice cancels too."""
        if self.held and _BANNER not in self._workspace.notices.shown:
            self.let_go()

    def _say(self, camera: int, *more: str) -> None:
        cameras = self._session.recording.cameras
        sentences = [described(cameras[camera])]
        if self.together and len(cameras) > 1:
            sentences.append("The other cameras moved with it.")
        self._workspace.say(" ".join([*sentences, *more]))
