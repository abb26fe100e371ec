"""Commands that synchronize the cameras."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, has_markers, has_video

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def has_markers_and_video(window: "Window") -> bool:
    return has_markers(window) and has_video(window)


def _has_several_videos(window: "Window") -> bool:
    return has_video(window) and len(window.session.recording.cameras) > 1


_SYNC = "Cameras/Sync"

# fmt: off
COMMANDS = (
    Command("sync_panel", _SYNC, 30, "Sync Panel", "sync.handlers:toggle_panel", ("Shift+S",),
            needs=has_video),
    Command("sync_find", _SYNC, 30, "Sync Automatically", "sync.handlers:find", ("Y",),
            needs=has_markers_and_video),
    Command("sync_accept", _SYNC, 30, "Accept the Sync Found", "sync.handlers:accept", ("Shift+Y",),
            needs=has_markers_and_video),
    Command("sync_mark", _SYNC, 31, "Mark This Frame, then Its Sample", "sync.handlers:mark", ("S",),
            needs=has_video),
    *(Command(f"sync_{way.lower()}_{unit.lower()}", _SYNC, 31, f"Video Alone {way} One {unit}",
              "sync.handlers:nudge", (f"Ctrl+{key}",), (steps, unit == "Frame"), has_video)
      for key, way, steps, unit in (("Left", "Back", -1, "Sample"), ("Right", "Forward", 1, "Sample"),
                                    ("Up", "Back", -1, "Frame"), ("Down", "Forward", 1, "Frame"))),
    Command("sync_together", _SYNC, 33, "All Cameras Together", "sync.handlers:say_scope",
            needs=_has_several_videos, checked=lambda window: window.commands["sync_together"].isChecked()),
    Command("sync_reset", _SYNC, 33, "Reset the Sync", "sync.handlers:reset", needs=has_video),
    Command("sync_export", _SYNC, 34, "Export a Copy of synch_index.csv…", "sync.exporting:export_table",
            needs=has_markers_and_video),
    Command("motion_profile", "Cameras", 20, "Plot the Video's Motion", "sync.profile:follow", ("Shift+V",),
            needs=has_markers_and_video,
            checked=lambda window: window.commands["motion_profile"].isChecked()),
)
# fmt: on


def install(window: "Window") -> None:
    videos: list[str] = []

    def follow_videos() -> None:
        before, videos[:] = list(videos), [camera.path for camera in window.feed.cameras]
        if videos and videos != before:
            from mocaviewer.analysis.sync.timing import share_a_clock

            window.commands["sync_together"].setChecked(share_a_clock(window.session.recording))

    def plot_video_alone() -> None:
        if has_video(window) and not has_markers(window):
            from mocaviewer.gui.sync.profile import follow

            follow(window)

    window.feed.cameras_changed.connect(follow_videos)
    window.session.opened.connect(plot_video_alone)
