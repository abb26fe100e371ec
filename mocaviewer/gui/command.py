"""What a command is. Free of Qt, so that tables of commands cost nothing to import."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

Condition = Callable[["Window"], bool]


def always(window: "Window") -> bool:
    return True


def has_dataset(window: "Window") -> bool:
    return bool(window.session.entries)


def has_recording(window: "Window") -> bool:
    return window.session.current is not None


def has_markers(window: "Window") -> bool:
    return bool(window.session.marker)


def has_video(window: "Window") -> bool:
    return has_recording(window) and bool(window.session.recording.cameras)


def has_instances(window: "Window") -> bool:
    return window.session.tier.instance_count > 0


@dataclass(frozen=True)
class Command:
    """One row of the table that drives menus, tooltips, the help sheet and the docs.

    Attributes
    ----------
    menu
        Such as "File" or "View/Theme". Commands of one `group` stand together in it, and groups
        go in order of their number.
    handler
        "module:function" below `mocaviewer.gui`, imported on first use and called with the window
        and `arguments`.
    keys
        Qt's names for the shortcuts; the first is the one shown.
    remembered
        Makes it a switch that is kept in the settings, with this default.
    checked
        Makes it a switch that follows this state.
    """

    name: str
    menu: str
    group: int
    text: str
    handler: str
    keys: tuple[str, ...] = ()
    arguments: tuple[Any, ...] = ()
    needs: Condition = has_recording
    icon: str = ""
    remembered: bool | None = None
    checked: Condition | None = None
