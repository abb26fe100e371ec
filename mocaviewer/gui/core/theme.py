"""The light and the dark theme, the same in every panel."""

from functools import cache
from typing import Any

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialogButtonBox,
    QDockWidget,
    QProxyStyle,
    QStyle,
    QStyledItemDelegate,
    QStyleOption,
    QStyleOptionViewItem,
    QWidget,
)

from mocaviewer.colours import DARK, LIGHT, Colours
from mocaviewer.locations import RESOURCES

_ARROWS = {
    QStyle.StandardPixmap.SP_ArrowBack: "back",
    QStyle.StandardPixmap.SP_ArrowForward: "forward",
    QStyle.StandardPixmap.SP_FileDialogToParent: "up",
}


class Theme(QObject):
    """`colours` is what to paint with now. Whatever keeps colours listens to `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = "system"
        self.colours = LIGHT

    def choose(self, choice: str) -> None:
        """Take on "light", "dark" or, with "system", whichever the desktop has."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.choice = choice
        self.colours = LIGHT
        if choice == "dark" or (choice != "light" and system_is_dark):
            self.colours = DARK
        palette = _palette(self.colours)
        QApplication.setPalette(palette)
        if self.colours is DARK:
            # Fusion outlines a tick box in a darker shade of the window, which is lost on a dark ground.
            palette.setColor(QPalette.ColorRole.Window, mixed(DARK.window, DARK.text, 0.6))
        for kind in ("QCheckBox", "QRadioButton", "QMenu", "QTreeWidget", "QListWidget"):
            QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
        if self.colours is DARK:
            # Likewise, the chosen tab is the window's colour and the others a shade darker.
            palette.setColor(QPalette.ColorRole.Window, mixed(DARK.window, DARK.text, 0.22))
        QApplication.setPalette(palette, "QTabBar")  # type: ignore[arg-type]
        pages = _palette(self.colours)
        if self.colours is DARK:
            # A tab's page is a lighter shade of a button, too light for quiet text.
            pages.setColor(QPalette.ColorRole.Button, DARK.base)
        QApplication.setPalette(pages, "QTabWidget")  # type: ignore[arg-type]
        self.changed.emit()


theme = Theme()


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mixed(colour: str | QColor, other: str | QColor, share: float) -> QColor:
    """An opaque colour with `share` of `other` in it."""
    a, b = QColor(colour), QColor(other)
    pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    red, green, blue = (round(x + (y - x) * share) for x, y in pairs)
    return QColor(red, green, blue)


def icon(name: str) -> QIcon:
    """One of resources/icons, in the colour of text."""
    return _icon(name, theme.colours.text)


@cache
def _icon(name: str, colour: str) -> QIcon:
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    picture = QPixmap(QSize(72, 72))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(source.replace(b"currentColor", colour.encode())).render(painter)
    return QIcon(picture)


class _RoomyRows(QStyledItemDelegate):
    """Rows of an open list that are as easy to hit as a menu's."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 6)


class Style(QProxyStyle):
    """Fusion, with docks' buttons and arrows in the colour of text, and dialogs' buttons without pictures."""

    def polish(self, target: Any) -> Any:
        if isinstance(target, QComboBox):
            # Fusion would draw its list as a menu, on the light colour that is meant for tick boxes.
            target.setItemDelegate(_RoomyRows(target))
        return super().polish(target)

    def standardIcon(
        self, kind: QStyle.StandardPixmap, option: QStyleOption | None = None, widget: QWidget | None = None
    ) -> QIcon:
        if isinstance(widget, QDockWidget):
            if "Close" in kind.name:
                return icon("close")
            return icon("float")
        if kind in _ARROWS:
            return icon(_ARROWS[kind])
        if isinstance(widget, QDialogButtonBox):
            return QIcon()
        return super().standardIcon(kind, option, widget)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    button = QColor(colours.base)
    if colours is DARK:
        button = mixed(colours.window, colours.text, 0.06)
    palette = QPalette(button, QColor(colours.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.base),
        ((role.AlternateBase,), mixed(colours.base, colours.window, 0.5)),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText), colours.text),
        ((role.PlaceholderText,), colours.quiet),
        ((role.Highlight,), mixed(colours.base, colours.accent, 0.35)),
        ((role.Link, role.Accent), colours.accent),
        ((role.Mid,), colours.line),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, mixed(colours.window, colours.text, 0.35))
    return palette
