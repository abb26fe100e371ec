"""What the sync commands do."""

from mocaviewer.gui.cameras.choice import part_of
from mocaviewer.gui.sync.by_hand import ByHand
from mocaviewer.gui.sync.panel import SyncPanel
from mocaviewer.gui.window import Window

_TITLE = "Sync"


def toggle_panel(window: Window) -> None:
    window.panels.toggle(_TITLE, lambda: SyncPanel(window))


def find(window: Window) -> None:
    window.panels.show(_TITLE, lambda: SyncPanel(window)).found.find_matches()


def accept(window: Window) -> None:
    panel = window.findChild(SyncPanel)
    if panel and panel.found.matches:
        panel.found.accept()
    else:
        window.say("No sync has been found yet. Y looks for it.")


def mark(window: Window) -> None:
    part_of(window, ByHand).mark()


def nudge(window: Window, steps: int, by_frames: bool) -> None:
    part_of(window, ByHand).nudge(steps, by_frames)


def reset(window: Window) -> None:
    part_of(window, ByHand).reset()


def say_scope(window: Window) -> None:
    together = part_of(window, ByHand).together
    window.say(f"Nudges and marks move {'all cameras' if together else 'only the camera last clicked'}.")
