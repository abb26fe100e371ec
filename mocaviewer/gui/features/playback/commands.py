"""The Play menu."""

from functools import partial

from mocaviewer.gui.core.command import Command, Feature, has_video
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.playback import moving, sound


def _is_looping(workspace: Workspace) -> bool:
    return workspace.playback.clock.looping


COMMANDS = (
    Command("play", "Play", 10, "Play or Pause", moving.toggle, keys=("Space",), icon="play"),
    Command(
        "reverse",
        "Play",
        10,
        "Reverse, then Faster",
        partial(moving.shuttle, direction=-1),
        keys=("J",),
        icon="reverse",
    ),
    Command("stop", "Play", 10, "Stop", moving.stop, keys=("K",)),
    Command("forward", "Play", 10, "Forward, then Faster", partial(moving.shuttle, direction=1), keys=("L",)),
    Command("slower", "Play", 10, "Slower", partial(moving.change_speed, steps=-1), keys=("[",)),
    Command("faster", "Play", 10, "Faster", partial(moving.change_speed, steps=1), keys=("]",)),
    Command("play_instance", "Play", 20, "Play This Instance", moving.play_instance, keys=("Shift+Space",)),
    Command(
        "loop",
        "Play",
        20,
        "Loop the Instance",
        moving.toggle_loop,
        keys=("Ctrl+L",),
        icon="loop",
        checked=_is_looping,
    ),
    Command(
        "previous_sample",
        "Play",
        30,
        "Back One Sample",
        partial(moving.step_samples, samples=-1),
        keys=("Left",),
    ),
    Command(
        "next_sample",
        "Play",
        30,
        "Forward One Sample",
        partial(moving.step_samples, samples=1),
        keys=("Right",),
    ),
    Command(
        "previous_frame",
        "Play",
        30,
        "Back One Video Frame",
        partial(moving.step_frames, frames=-1),
        keys=("Up",),
        icon="step-back",
    ),
    Command(
        "next_frame",
        "Play",
        30,
        "Forward One Video Frame",
        partial(moving.step_frames, frames=1),
        keys=("Down",),
        icon="step-forward",
    ),
    Command(
        "previous_second",
        "Play",
        30,
        "Back One Second",
        partial(moving.step_seconds, seconds=-1),
        keys=("Shift+Left",),
    ),
    Command(
        "next_second",
        "Play",
        30,
        "Forward One Second",
        partial(moving.step_seconds, seconds=1),
        keys=("Shift+Right",),
    ),
    Command("start", "Play", 40, "Go to the Start", moving.go_to_start, keys=("Home",)),
    Command("end", "Play", 40, "Go to the End", moving.go_to_end, keys=("End",)),
    Command(
        "mute",
        "Play",
        50,
        "Mute",
        sound.show_mute,
        keys=("Shift+M",),
        needs=has_video,
        icon="sound",
        switch=sound.MUTE,
    ),
    Command(
        "quieter",
        "Play",
        50,
        "Quieter",
        partial(sound.change_volume, steps=-1),
        keys=("Shift+Down",),
        needs=has_video,
    ),
    Command(
        "louder",
        "Play",
        50,
        "Louder",
        partial(sound.change_volume, steps=1),
        keys=("Shift+Up",),
        needs=has_video,
    ),
)


def install(workspace: Workspace) -> None:
    workspace.part(sound.Sound)


PLAYBACK = Feature(COMMANDS, install)
