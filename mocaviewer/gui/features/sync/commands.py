"""Commands that synchronize the cameras."""

from functools import partial

from mocaviewer.gui.core.command import (
    Command,
    Feature,
    has_markers_and_video,
    has_video,
)
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.sync.switches import SYNC_TOGETHER


def _has_several_videos(workspace: Workspace) -> bool:
    return has_video(workspace) and len(workspace.session.recording.cameras) > 1


def _can_be_matched(workspace: Workspace) -> bool:
    return has_markers_and_video(workspace) or _has_several_videos(workspace)


def _toggle_panel(workspace: Workspace) -> None:
    from mocaviewer.gui.features.sync import panel

    panel.toggle(workspace)


def _find(workspace: Workspace, *, by_sound: bool = False) -> None:
    from mocaviewer.gui.features.sync import panel

    panel.find(workspace, by_sound=by_sound)


def _accept(workspace: Workspace) -> None:
    from mocaviewer.gui.features.sync import panel

    panel.accept(workspace)


def _mark(workspace: Workspace) -> None:
    from mocaviewer.gui.features.sync.by_hand import ManualSync

    workspace.part(ManualSync).mark()


def _nudge(workspace: Workspace, steps: int, by_frames: bool) -> None:
    from mocaviewer.gui.features.sync.by_hand import ManualSync

    workspace.part(ManualSync).nudge(steps, by_frames)


def _say_scope(workspace: Workspace) -> None:
    if workspace.switches.is_on(SYNC_TOGETHER):
        workspace.say("Nudges and marks move all cameras.")
    else:
        workspace.say("Nudges and marks move only the camera last clicked.")


def _reset(workspace: Workspace) -> None:
    from mocaviewer.gui.features.sync.by_hand import ManualSync

    workspace.part(ManualSync).reset()


def _export_table(workspace: Workspace) -> None:
    from mocaviewer.gui.features.sync import exporting

    exporting.export_table(workspace)


COMMANDS = (
    Command(
        "sync_panel", "Cameras/Sync", 30, "Sync Panel", _toggle_panel, keys=("Shift+S",), needs=has_video
    ),
    Command("sync_find", "Cameras/Sync", 30, "Sync Automatically", _find, keys=("Y",), needs=_can_be_matched),
    Command(
        "sync_by_sound",
        "Cameras/Sync",
        30,
        "Sync the Others to This Camera's Sound",
        partial(_find, by_sound=True),
        needs=_has_several_videos,
    ),
    Command(
        "sync_accept",
        "Cameras/Sync",
        30,
        "Accept the Sync Found",
        _accept,
        keys=("Shift+Y",),
        needs=_can_be_matched,
    ),
    Command(
        "sync_mark",
        "Cameras/Sync",
        31,
        "Mark This Frame, then Its Sample",
        _mark,
        keys=("S",),
        needs=has_video,
    ),
    Command(
        "sync_back_sample",
        "Cameras/Sync",
        31,
        "Video Alone Back One Sample",
        partial(_nudge, steps=-1, by_frames=False),
        keys=("Ctrl+Left",),
        needs=has_video,
    ),
    Command(
        "sync_forward_sample",
        "Cameras/Sync",
        31,
        "Video Alone Forward One Sample",
        partial(_nudge, steps=1, by_frames=False),
        keys=("Ctrl+Right",),
        needs=has_video,
    ),
    Command(
        "sync_back_frame",
        "Cameras/Sync",
        31,
        "Video Alone Back One Frame",
        partial(_nudge, steps=-1, by_frames=True),
        keys=("Ctrl+Up",),
        needs=has_video,
    ),
    Command(
        "sync_forward_frame",
        "Cameras/Sync",
        31,
        "Video Alone Forward One Frame",
        partial(_nudge, steps=1, by_frames=True),
        keys=("Ctrl+Down",),
        needs=has_video,
    ),
    Command(
        "sync_together",
        "Cameras/Sync",
        33,
        "All Cameras Together",
        _say_scope,
        needs=_has_several_videos,
        switch=SYNC_TOGETHER,
    ),
    Command("sync_reset", "Cameras/Sync", 33, "Reset the Sync", _reset, needs=has_video),
    Command(
        "sync_export",
        "Cameras/Sync",
        34,
        "Export a Copy of synch_index.csv…",
        _export_table,
        needs=has_markers_and_video,
    ),
)


def install(workspace: Workspace) -> None:
    videos: list[str] = []

    def follow_videos() -> None:
        nonlocal videos
        before = videos
        videos = [camera.path for camera in workspace.feed.cameras]
        if videos and videos != before:
            from mocaviewer.analysis.sync.timing import share_a_clock

            workspace.switches.set(SYNC_TOGETHER, share_a_clock(workspace.session.recording))

    workspace.feed.cameras_changed.connect(follow_videos)


SYNC = Feature(COMMANDS, install)
