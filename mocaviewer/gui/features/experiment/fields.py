"""Controls that several of the experiment's dialogs use."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QPushButton, QSizePolicy, QWidget

from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.widgets import label
from mocaviewer.gui.features.experiment.screens import pixels_of

DESIGNS = "Designs (*.toml)"


def describe_screen(number: int, screen: QScreen) -> str:
    size = pixels_of(screen)
    return f"{number}: {screen.name()}, {size.width()}×{size.height()} at {screen.refreshRate():.0f} Hz"


class ScreenChoice(QComboBox):
    """Starts at the display that was used last."""

    def __init__(self) -> None:
        super().__init__()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            self.addItem(describe_screen(number, screen), screen.name())
        self.setCurrentIndex(max(self.findData(settings().value("experiment_display", "")), 0))

    def chosen(self) -> QScreen:
        """The main display if the chosen one has been unplugged."""
        settings().setValue("experiment_display", self.currentData())
        named = (screen for screen in QGuiApplication.screens() if screen.name() == self.currentData())
        return next(named, QGuiApplication.primaryScreen())


def last_design() -> Path | None:
    path = Path(str(settings().value("experiment_design", "")))
    if not path.is_file():
        return None
    return path


def remember_design(path: Path) -> None:
    settings().setValue("experiment_design", str(path))


def choose_design(parent: QWidget, title: str) -> Path | None:
    if path := dialogs.choose_file(parent, title, DESIGNS, last_design()):
        remember_design(path)
    return path


def paragraph(*, quiet: bool = False) -> QLabel:
    """Wrapped text that can be copied, and that never widens its dialog."""
    widget = label(quiet=quiet, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setAlignment(Qt.AlignmentFlag.AlignTop)
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget


def bold(widget: QLabel) -> QLabel:
    font = widget.font()
    font.setBold(True)
    widget.setFont(font)
    return widget


def finish(dialog: QDialog, title: str, size: tuple[int, int], default: QPushButton | None = None) -> None:
    """Enter presses `default` or nothing, unless a button has the focus."""
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    room = dialog.screen().availableSize() * 0.92
    dialog.resize(min(size[0], room.width()), min(size[1], room.height()))
    for each in dialog.findChildren(QPushButton):
        each.setAutoDefault(default is not None)
        each.setDefault(each is default)
