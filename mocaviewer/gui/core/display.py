"""Whether there is a screen, found out before Qt is loaded: without one, Qt aborts."""

import os
import sys

NO_DISPLAY = (
    "there is no display to open a window on. Add --screenshot OUT.png to render the window to a "
    "picture, or use the commands that need no window (mocaviewer --help)"
)


_NATIVE_PLATFORMS = {"win32": "windows", "darwin": "cocoa"}


def has_display() -> bool:
    if sys.platform in _NATIVE_PLATFORMS:
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def platforms() -> str:
    """Qt's platforms to try in order. The last always starts, so a dead display is no abort."""
    chosen = os.environ.get("QT_QPA_PLATFORM")
    if chosen:
        return chosen
    if sys.platform in _NATIVE_PLATFORMS:
        return _NATIVE_PLATFORMS[sys.platform]
    names = []
    # X11 first: Wayland does not let docks be dragged out of the window.
    if os.environ.get("DISPLAY"):
        names.append("xcb")
    if os.environ.get("WAYLAND_DISPLAY"):
        names.append("wayland")
    return ";".join([*names, "offscreen"])
