"""The theme, full screen, and resetting the layout."""

from PySide6.QtCore import Qt

from mocaviewer.gui.core.command import Command, Feature, always
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.workspace import Workspace


def _theme_command(choice: str, text: str) -> Command:
    def choose(workspace: Workspace) -> None:
        settings().setValue("theme", choice)
        theme.choose(choice)

    def is_chosen(workspace: Workspace) -> bool:
        return theme.choice == choice

    return Command(f"theme_{choice}", "View/Theme", 90, text, choose, needs=always, checked=is_chosen)


def reset_layout(workspace: Workspace) -> None:
    workspace.panels.reset()


def toggle_full_screen(workspace: Workspace) -> None:
    window = workspace.window
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)


COMMANDS = (
    _theme_command("system", "Follow the System"),
    _theme_command("light", "Light"),
    _theme_command("dark", "Dark"),
    Command("reset_layout", "View/Panels", 90, "Reset the Layout", reset_layout, needs=always),
    Command("full_screen", "View", 90, "Full Screen", toggle_full_screen, keys=("F11",), needs=always),
)


LAYOUT = Feature(COMMANDS)
