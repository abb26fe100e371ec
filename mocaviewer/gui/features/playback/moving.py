"""Commands that move the playhead."""

from mocaviewer.editing.clock import SPEEDS
from mocaviewer.gui.core.workspace import Workspace


def toggle(workspace: Workspace) -> None:
    if workspace.playback.playing:
        workspace.playback.pause()
    else:
        workspace.playback.play()


def shuttle(workspace: Workspace, direction: int) -> None:
    if workspace.playback.clock.direction == direction:
        change_speed(workspace, 1)
    else:
        workspace.playback.set_speed(min(workspace.playback.clock.speed, 1.0))
        workspace.playback.play(direction)


def stop(workspace: Workspace) -> None:
    workspace.playback.pause()
    workspace.playback.set_speed(min(workspace.playback.clock.speed, 1.0))


def change_speed(workspace: Workspace, steps: int) -> None:
    position = SPEEDS.index(workspace.playback.clock.speed) + steps
    workspace.playback.set_speed(SPEEDS[min(max(position, 0), len(SPEEDS) - 1)])


def play_instance(workspace: Workspace) -> None:
    passage = workspace.playback.passage()
    if passage:
        workspace.playback.stop_at(passage[0])
        workspace.playback.play(1, passage)
    else:
        workspace.say("The playhead is not in an instance.")


def toggle_loop(workspace: Workspace) -> None:
    workspace.playback.set_looping(not workspace.playback.clock.looping)


def step_samples(workspace: Workspace, samples: int) -> None:
    workspace.playback.stop_at(workspace.playback.sample + samples)


def step_frames(workspace: Workspace, frames: int) -> None:
    workspace.playback.stop_at(workspace.feed.timemap.step_frames(workspace.playback.sample, frames))


def step_seconds(workspace: Workspace, seconds: int) -> None:
    workspace.playback.seek(workspace.playback.sample + round(seconds * workspace.session.recording.rate))


def go_to_start(workspace: Workspace) -> None:
    workspace.playback.stop_at(0)


def go_to_end(workspace: Workspace) -> None:
    workspace.playback.stop_at(workspace.session.recording.sample_count - 1)
