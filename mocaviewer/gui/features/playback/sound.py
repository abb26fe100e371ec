"""Has the sound follow the clock, and keeps its volume."""

from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from mocaviewer.editing.clock import Clock
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.switches import Switch
from mocaviewer.gui.core.theme import icon, theme
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Camera

if TYPE_CHECKING:
    from mocaviewer.sound.player import Player

MUTE = Switch("mute")

_VOLUME_KEY = "volume"
# In decibels. Above 0 is for cameras that stood far away.
_QUIETEST, _LOUDEST, _STEP = -42, 18, 3


class Sound(QObject):
    """Nothing is imported or opened until a recording with a video is played."""

    _troubled = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._player: Player | None = None
        self._has_told = False
        self.volume = int(str(settings().value(_VOLUME_KEY, 0, type=int)))
        self._troubled.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        for signal in (
            workspace.playback.changed,
            workspace.playback.sought,
            workspace.session.opened,
            workspace.feed.cameras_changed,
            workspace.cameras.current_changed,
            workspace.switches.changed,
        ):
            signal.connect(self._follow)
        workspace.switches.changed.connect(self._paint_icon)
        workspace.session.opened.connect(self._paint_icon)
        theme.changed.connect(self._paint_icon)
        workspace.closing.connect(self._close)

    def change_volume(self, steps: int) -> None:
        self.volume = min(max(self.volume + steps * _STEP, _QUIETEST), _LOUDEST)
        settings().setValue(_VOLUME_KEY, self.volume)
        self._workspace.switches.set(MUTE, False)
        self._follow()
        if self.volume:
            self._workspace.say(f"Volume: {self.volume:+d} dB.")
        else:
            self._workspace.say("Volume: as recorded.")

    def _follow(self) -> None:
        workspace = self._workspace
        cameras = list(workspace.feed.cameras)
        if not (cameras and workspace.playback.playing) or workspace.switches.is_on(MUTE):
            if self._player:
                self._player.follow(None)
            return
        from mocaviewer.sound.player import Cue, Player, Source

        if self._player is None:
            self._player = Player(self._troubled.emit)
            self._player.start()
        # The player's thread gets a clock that nothing changes under it.
        clock = copy(workspace.playback.clock)
        if workspace.cameras.current < len(cameras):
            cameras.insert(0, cameras.pop(workspace.cameras.current))
        sources = tuple(Source(camera.path, partial(_video_seconds, clock, camera)) for camera in cameras)
        self._player.follow(Cue(sources, clock.direction, 10 ** (self.volume / 20)))

    def _paint_icon(self) -> None:
        name = "sound"
        if self._workspace.switches.is_on(MUTE):
            name = "mute"
        self._workspace.commands["mute"].setIcon(icon(name))

    def _tell(self, reason: str) -> None:
        if not self._has_told:
            self._has_told = True
            self._workspace.say(f"Playing without sound: {reason}.")

    def _close(self) -> None:
        if self._player:
            self._player.close()


def _video_seconds(clock: Clock, camera: Camera, when: float) -> float | None:
    position = clock.position_at(when)
    if position is None:
        return None
    return camera.video_seconds(position / clock.rate)


def change_volume(workspace: Workspace, steps: int) -> None:
    workspace.part(Sound).change_volume(steps)


def show_mute(workspace: Workspace) -> None:
    if workspace.switches.is_on(MUTE):
        workspace.say("The sound is off.")
    else:
        workspace.say("The sound is on.")
