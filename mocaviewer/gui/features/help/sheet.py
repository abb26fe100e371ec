"""The keys and the mouse as tables, for the Help menu and the manual."""

from collections.abc import Sequence
from typing import NamedTuple

from mocaviewer.gui.core.command import Command

MOUSE = {
    "Click a curve": "Add a cut at the nearest extremum; with Alt or Ctrl, exactly there",
    "Click a proposal": "On the curves, accept it; in the band or on its label, only select it",
    "Drag a cut or a proposal": "Move it, with the video following; Alt or Ctrl stops the snapping",
    "Drag elsewhere, or click the time axis": "Move the playhead",
    "Ctrl+click a cut; Shift+drag": "Select several cuts; select a range",
    "Double-click an instance's band": "Label it",
    "Wheel; Shift+wheel or middle drag": "Zoom the plots; pan them",
    "On a camera: wheel, drag, double-click": "Zoom, pan, enlarge",
    "On the skeleton: drag, right drag, wheel, double-click": "Orbit, pan, zoom, reset",
}
# In the order in which a recording is cut.
_CUTTING = ("propose", "accept", "remove", "accept_all", "add_cut", "play", "undo", "save", "next_recording")


class Entry(NamedTuple):
    """What something does, and its `keys`; or, if it has none, the `gesture` or the menu that does it."""

    does: str
    keys: tuple[str, ...] = ()
    gesture: str = ""


def key_sections(commands: Sequence[Command]) -> dict[str, list[Entry]]:
    """The keys for cutting, then the mouse, then every key by its menu."""
    by_name = {command.name: command for command in commands}
    clicks = Entry("Place the first cuts; the rest are proposed", gesture="Click a curve two or three times")
    sections = {
        "Cutting": [clicks, *(_entry(by_name[name]) for name in _CUTTING)],
        "Mouse": [Entry(does, gesture=gesture) for gesture, does in MOUSE.items()],
    }
    by_menu: dict[str, list[Command]] = {}
    for command in commands:
        if command.keys:
            by_menu.setdefault(command.menu.partition("/")[0], []).append(command)
    for menu, members in by_menu.items():
        sections[menu] = [_entry(command) for command in sorted(members, key=lambda command: command.menu)]
    return sections


def menu_entries(commands: Sequence[Command]) -> list[Entry]:
    """The commands that have no key, each with the way to it."""
    keyless = [command for command in commands if not command.keys]
    return [Entry(command.text.rstrip("…"), gesture=command.menu.replace("/", " > ")) for command in keyless]


def key_sheet(commands: Sequence[Command]) -> str:
    """`key_sections` as Markdown tables."""
    tables = []
    for title, entries in key_sections(commands).items():
        table = f"## {title}\n\n| Input | Does |\n|---|---|\n"
        for entry in entries:
            keys = " or ".join(f"`{key}`" for key in entry.keys)
            table += f"| {keys}{entry.gesture} | {entry.does} |\n"
        tables.append(table)
    return "\n".join(tables)


def _entry(command: Command) -> Entry:
    """A submenu's title is part of the meaning, as in "Export: Cuts"."""
    submenus = command.menu.split("/")[1:]
    return Entry(": ".join([*submenus, command.text.rstrip("…")]), command.keys)
