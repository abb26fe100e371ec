"""The docks around the plots, and their remembered layout."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtCore import QByteArray, QCoreApplication, QEvent, QRect, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from mocaviewer.gui.focus import focus_by_keyboard_only
from mocaviewer.gui.settings import settings
from mocaviewer.gui.theme import theme

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

Panel = TypeVar("Panel", bound=QWidget)
Area = Qt.DockWidgetArea


class _Dock(QDockWidget):
    def changeEvent(self, event: QEvent) -> None:
        # Its buttons keep the last theme's colour until they are told of a new style.
        if event.type() == QEvent.Type.PaletteChange:
            QCoreApplication.sendEvent(self, QEvent(QEvent.Type.StyleChange))
        super().changeEvent(event)


class Panels:
    """`docks` holds every dock by its title."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self.docks: dict[str, QDockWidget] = {}
        self._traded = False
        self._waiting: dict[QDockWidget, QRect] = {}
        window.setDockOptions(
            QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks
        )
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        window.setCorner(Qt.Corner.TopLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self._standard = {
            "Recordings": (window.browser, Area.LeftDockWidgetArea),
            "Cameras": (window.cameras, Area.TopDockWidgetArea),
            "Skeleton": (window.skeleton, Area.TopDockWidgetArea),
            "Propose": (window.propose, Area.RightDockWidgetArea),
            "Instances": (window.instances, Area.RightDockWidgetArea),
        }
        for title, (widget, area) in self._standard.items():
            window.addDockWidget(area, self._dock(title, widget))
        geometry, state = settings().value("geometry"), settings().value("layout")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            window.resize(QSize(1920, 1080).boundedTo(window.screen().availableSize()))
        if not (isinstance(state, QByteArray) and window.restoreState(state)):
            self.reset()
        else:
            self._traded = bool(settings().value("widths_traded", False, type=bool))
        window.feed.cameras_changed.connect(self._give_room)
        # Floating docks that come up before the window does would stay behind it.
        floating = (dock for dock in self.docks.values() if dock.isFloating() and not dock.isHidden())
        self._waiting = {dock: dock.geometry() for dock in floating}
        for dock in self._waiting:
            dock.hide()
        window.activated.connect(self._show_floating)

    def show(
        self, title: str, make: Callable[[], Panel], *, beside: str = "", floating: QSize | None = None
    ) -> Panel:
        """Bring up a panel that stays out of sight until asked for, making it the first time.

        It starts as a tab `beside` another dock, as a `floating` window of that size, or under the plots.
        """
        window = self._window
        if title not in self.docks and not window.restoreDockWidget(dock := self._dock(title, make())):
            below = [each for each in self.docks.values() if self._is_under_the_plots(each)]
            window.addDockWidget(Area.BottomDockWidgetArea, dock)
            if beside:
                window.addDockWidget(self._standard[beside][1], dock)
            elif below and not floating:
                window.tabifyDockWidget(below[0], dock)
            elif floating:
                dock.setFloating(True)
                dock.resize(floating.boundedTo(window.screen().availableSize() * 0.9))
                dock.move(window.geometry().center() - dock.rect().center())
            else:
                window.resizeDocks([dock], [window.height() // 4], Qt.Orientation.Vertical)
        dock = self.docks[title]
        if beside and not dock.isVisible() and self._share_a_side(dock, self.docks[beside]):
            window.tabifyDockWidget(self.docks[beside], dock)
        dock.show()
        dock.raise_()
        return cast(Panel, dock.widget())

    def toggle(self, title: str, make: Callable[[], QWidget], *, beside: str = "") -> None:
        """Like `show`, but the same key also puts the panel away."""
        if title in self.docks and not self.docks[title].visibleRegion().isEmpty():
            self.docks[title].hide()
        else:
            self.show(title, make, beside=beside)

    def remember(self) -> None:
        store = settings()
        store.setValue("geometry", self._window.saveGeometry())
        store.setValue("layout", self._window.saveState())
        store.setValue("widths_traded", self._traded)

    def reset(self) -> None:
        window, docks = self._window, self.docks
        self._waiting.clear()
        for title, dock in docks.items():
            if title in self._standard:
                dock.setFloating(False)
                window.addDockWidget(self._standard[title][1], dock)
            dock.setVisible(title in self._standard)
        side = min(300, max(240, window.width() // 6))
        skeleton = max(side, (window.width() - side) // 4)
        cameras = window.width() - side - skeleton
        self._traded = self._lacks_video()
        if self._traded:
            cameras, skeleton = skeleton, cameras
        widths = {"Recordings": side, "Cameras": cameras, "Skeleton": skeleton, "Propose": side}
        top = round(window.height() * 0.34)
        heights = {"Cameras": top, "Propose": 230, "Instances": max(100, window.height() - top - 290)}
        for sizes, orientation in ((widths, Qt.Orientation.Horizontal), (heights, Qt.Orientation.Vertical)):
            window.resizeDocks([docks[title] for title in sizes], list(sizes.values()), orientation)

    def _show_floating(self) -> None:
        while self._waiting:
            dock, place = self._waiting.popitem()
            dock.setGeometry(place)
            dock.show()

    def _lacks_video(self) -> bool:
        return self._window.session.current is not None and not self._window.feed.cameras

    def _give_room(self) -> None:
        """Without a video, the skeleton trades widths with the empty cameras beside it."""
        pair = [self.docks["Cameras"], self.docks["Skeleton"]]
        if self._window.session.current is None or self._lacks_video() == self._traded:
            return
        self._traded = not self._traded
        in_a_row = all(
            dock.isVisible() and not dock.isFloating() and dock.y() == pair[0].y() for dock in pair
        )
        if in_a_row:
            widths = sorted((dock.width() for dock in pair), reverse=not self._traded)
            self._window.resizeDocks(pair, widths, Qt.Orientation.Horizontal)

    def _share_a_side(self, a: QDockWidget, b: QDockWidget) -> bool:
        area = self._window.dockWidgetArea
        return not (a.isFloating() or b.isFloating()) and area(a) == area(b)

    def _is_under_the_plots(self, dock: QDockWidget) -> bool:
        return (
            dock.isVisible()
            and not dock.isFloating()
            and self._window.dockWidgetArea(dock) == Area.BottomDockWidgetArea
        )

    def _dock(self, title: str, widget: QWidget) -> QDockWidget:
        dock = self.docks[title] = _Dock(title, self._window)
        dock.setObjectName(title)
        dock.setWidget(widget)
        focus_by_keyboard_only(widget)
        dock.toggleViewAction().triggered.connect(dock.raise_)
        self._window.commands.menus["View/Panels"].addAction(dock.toggleViewAction())
        return dock


def reset_layout(window: "Window") -> None:
    window.panels.reset()


def toggle_full_screen(window: "Window") -> None:
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)


def set_theme(window: "Window", choice: str) -> None:
    settings().setValue("theme", choice)
    theme.choose(choice)
