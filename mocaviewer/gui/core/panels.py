"""The docks around the plots: their places, and their remembered layout."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QByteArray, QCoreApplication, QEvent, QObject, QRect, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QTabWidget, QWidget

from mocaviewer.gui.core.feed import Feed
from mocaviewer.gui.core.fitting import STANDARD, Area, Fitting
from mocaviewer.gui.core.focus import focus_by_keyboard_only
from mocaviewer.gui.core.session import Session
from mocaviewer.gui.core.settings import settings

Panel = TypeVar("Panel", bound=QWidget)


class _Dock(QDockWidget):
    def changeEvent(self, event: QEvent) -> None:
        # Its buttons keep the last theme's colour until they are told of a new style.
        if event.type() == QEvent.Type.PaletteChange:
            QCoreApplication.sendEvent(self, QEvent(QEvent.Type.StyleChange))
        super().changeEvent(event)


class Panels(QObject):
    """`docks` holds every dock by its title."""

    def __init__(self, window: QMainWindow, session: Session, feed: Feed) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._feed = feed
        self.docks: dict[str, QDockWidget] = {}
        self.offered: dict[str, QWidget] = {}
        self._menu: QMenu | None = None
        self._fitting = Fitting(window, self.docks, session, feed)
        self._waiting: dict[QDockWidget, QRect] = {}

    def offer(self, title: str, widget: QWidget) -> None:
        """Fill a place of the first screen: one of `STANDARD`, "Plots" or "Welcome"."""
        self.offered[title] = widget

    def focus_plots(self) -> None:
        """Hand the keys back to the playhead."""
        self.offered["Plots"].setFocus()

    def lay_out(self, menu: QMenu) -> None:
        """Dock what was offered, as it was last time. `menu` gets an entry for every dock."""
        window = self._window
        self._menu = menu
        window.setDockOptions(
            QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks
        )
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        window.setCorner(Qt.Corner.TopLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomLeftCorner, Area.LeftDockWidgetArea)
        window.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        for title, area in STANDARD.items():
            window.addDockWidget(area, self._dock(title, self.offered[title]))
        self._restore()
        for signal in (self._session.dataset_changed, self._session.opened, self._feed.cameras_changed):
            signal.connect(self._fitting.follow_recording)

    def show(self, title: str, make: Callable[[], Panel], *, beside: str = "", wide: bool = False) -> Panel:
        """Bring up a panel that stays out of sight until asked for, making it the first time.

        It starts as a tab `beside` one of `STANDARD`, or else under the plots. While a `wide` panel is in
        sight, its side of the window is widened.
        """
        if title not in self.docks:
            dock = self._dock(title, make())
            # A panel that floated last time would cover the plots as it comes up.
            if not self._window.restoreDockWidget(dock) or dock.isFloating():
                self._place(dock, beside)
            # One that is restored as open would stay behind the tab that was in front last time.
            dock.hide()
            if wide:
                dock.visibilityChanged.connect(partial(self._fitting.follow_wide_tool, title))
        dock = self.docks[title]
        if dock.isHidden():
            if beside and self._share_a_side(dock, self.docks[beside]):
                self._window.tabifyDockWidget(self.docks[beside], dock)
            elif not beside:
                self._share_the_bottom(dock)
        dock.show()
        dock.raise_()
        self._fitting.make_room_for_tabs()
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
        self._fitting.remember(store)

    def reset(self) -> None:
        self._waiting.clear()
        for title, dock in self.docks.items():
            dock.setFloating(False)
            if title in STANDARD:
                self._window.addDockWidget(STANDARD[title], dock)
            dock.setVisible(title in STANDARD)
        self._fitting.start_afresh()

    def show_floating(self) -> None:
        while self._waiting:
            dock, place = self._waiting.popitem()
            dock.setGeometry(place)
            dock.show()

    def _restore(self) -> None:
        window = self._window
        geometry = settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            window.resize(QSize(1920, 1080).boundedTo(window.screen().availableSize()))
        state = settings().value("layout")
        if not (isinstance(state, QByteArray) and window.restoreState(state)):
            self.reset()
            return
        self._fitting.restore(settings())
        # Floating docks that come up before the window does would stay behind it.
        for dock in self.docks.values():
            if dock.isFloating() and not dock.isHidden():
                self._waiting[dock] = dock.geometry()
                dock.hide()

    def _place(self, dock: QDockWidget, beside: str) -> None:
        dock.hide()
        dock.setFloating(False)
        self._window.addDockWidget(STANDARD.get(beside, Area.BottomDockWidgetArea), dock)

    def _share_the_bottom(self, dock: QDockWidget) -> None:
        """Tools under the plots are tabs of one strip."""
        if dock.isFloating() or self._window.dockWidgetArea(dock) != Area.BottomDockWidgetArea:
            return
        others = self._fitting.docks_in(Area.BottomDockWidgetArea)
        if others:
            self._window.tabifyDockWidget(others[0], dock)
        else:
            self._fitting.open_under_the_plots(dock, self.offered["Plots"])

    def _share_a_side(self, a: QDockWidget, b: QDockWidget) -> bool:
        if a.isFloating() or b.isFloating():
            return False
        return self._window.dockWidgetArea(a) == self._window.dockWidgetArea(b)

    def _dock(self, title: str, widget: QWidget) -> QDockWidget:
        dock = _Dock(title, self._window)
        self.docks[title] = dock
        dock.setObjectName(title)
        dock.setWidget(widget)
        focus_by_keyboard_only(widget)
        dock.toggleViewAction().triggered.connect(dock.raise_)
        if self._menu is not None:
            self._menu.addAction(dock.toggleViewAction())
        return dock
