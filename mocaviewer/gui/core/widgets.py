"""Small building blocks that keep panels alike. Text given to them is never read as markup."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QPalette, QPixmap
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLabel, QLayout, QPushButton, QToolButton, QWidget

from mocaviewer.gui.core.theme import icon, theme
from mocaviewer.model.names import readable

STRETCH = None


def label(text: str = "", *, quiet: bool = False, wrap: bool = False) -> QLabel:
    widget = QLabel(readable(text))
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    if quiet:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def hint(text: str = "") -> QLabel:
    """What an empty panel says."""
    widget = label(text, quiet=True, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    widget.setMargin(8)
    return widget


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows `text` as it is."""
    if not text:
        return ""
    return f"<p style='white-space:pre-wrap'>{html.escape(readable(text))}</p>"


def menu_text(text: str) -> str:
    """Menus, buttons and tabs take "&" for a mnemonic."""
    return readable(text).replace("&", "&&")


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    widget = QPushButton(menu_text(text))
    widget.clicked.connect(lambda: pressed())
    return widget


def tool_button(action: QAction, *, flat: bool = True) -> QToolButton:
    """A button that follows a command's icon, tooltip and state."""
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setAutoRaise(flat)
    widget.setIconSize(QSize(20, 20))
    return widget


class CloseButton(QToolButton):
    """The cross of a bar, in the colour of text whichever the theme."""

    def __init__(self, tip: str, pressed: Callable[[], object]) -> None:
        super().__init__(autoRaise=True)
        self.setToolTip(tip)
        self.clicked.connect(lambda: pressed())
        self._paint_icon()
        theme.changed.connect(self._paint_icon)

    def _paint_icon(self) -> None:
        self.setIcon(icon("close"))


def set_choices(box: QComboBox, texts: Sequence[str]) -> None:
    """Offer `texts`. What was chosen stays so if it is among them."""
    if list(texts) != [box.itemText(position) for position in range(box.count())]:
        chosen = box.currentText()
        box.clear()
        box.addItems(texts)
        box.setCurrentText(chosen)


def scaled_font(font: QFont, factor: float) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(font.pointSizeF() * factor)
    return scaled


def blank_picture(widget: QWidget, colour: str) -> QPixmap:
    """A picture to keep a widget's drawing in, with as many pixels as the screen gives the widget."""
    ratio = widget.devicePixelRatioF()
    picture = QPixmap(widget.size() * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(colour)
    return picture


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
