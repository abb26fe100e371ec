"""Fit the docks to the recording: put away what is empty, and share the room among the rest."""

from PySide6.QtCore import QObject, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QWidget

from mocaviewer.gui.core.feed import Feed
from mocaviewer.gui.core.proportions import CURVES_HEIGHT, Contents, side_width, top_row
from mocaviewer.gui.core.session import Session
from mocaviewer.gui.core.settings import text_list

Area = Qt.DockWidgetArea
STANDARD = {
    "Recordings": Area.LeftDockWidgetArea,
    "Cameras": Area.TopDockWidgetArea,
    "Skeleton": Area.TopDockWidgetArea,
    "Propose": Area.RightDockWidgetArea,
    "Instances": Area.RightDockWidgetArea,
}
"""The docks of the first screen."""

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_PROPOSE_HEIGHT = 230
_WIDE_SHARE = 0.38


class Fitting(QObject):
    """Sizes are set again only for another kind of recording, so a person's own last from take to take."""

    def __init__(
        self, window: QMainWindow, docks: dict[str, QDockWidget], session: Session, feed: Feed
    ) -> None:
        super().__init__(window)
        self._window = window
        self._docks = docks
        self._session = session
        self._feed = feed
        self._unwanted: set[str] = set()
        self._put_away: set[str] = set()
        self._fitted_to = ""
        self._aspect = 1.3
        self._wide_in_sight: set[str] = set()
        self._is_widened = False
        # Qt ignores sizes for docks that it has not laid out yet, so they are given a second time.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._settle)

    def follow_recording(self) -> None:
        self._show_what_is_wanted()
        if self._needs_fitting():
            self._fit()
        self._soon.start()

    def follow_wide_tool(self, title: str, in_sight: bool) -> None:
        """While such a tool is in sight on the left, that side is widened."""
        if in_sight and self._docks[title] in self.docks_in(Area.LeftDockWidgetArea):
            self._wide_in_sight.add(title)
        else:
            self._wide_in_sight.discard(title)
        self._soon.start()

    def open_under_the_plots(self, dock: QDockWidget, plots: QWidget) -> None:
        """Where the curves would get too low, the room comes from the cameras and the skeleton."""
        window = self._window
        height = max(window.height() // 4, dock.minimumSizeHint().height())
        lacking = CURVES_HEIGHT + height - plots.height()
        top = self.docks_in(Area.TopDockWidgetArea)
        dock.show()
        window.resizeDocks([dock], [height], _DOWN)
        if top and lacking > 0 and self._session.current and self._contents().has_curves:
            lower = max(top[0].height() - lacking, window.height() // 5)
            window.resizeDocks(top, [lower] * len(top), _DOWN)
            dock.visibilityChanged.connect(self._regrow_top_row, Qt.ConnectionType.UniqueConnection)

    def make_room_for_tabs(self) -> None:
        """Widen a side whose tabs would have their titles shortened."""
        self._lay_out_now()
        widest = round(_WIDE_SHARE * self._window.width())
        sides = self.docks_in(Area.LeftDockWidgetArea) + self.docks_in(Area.RightDockWidgetArea)
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            titles = [bar.tabText(position) for position in range(bar.count())]
            docks = [dock for dock in sides if dock.windowTitle() in titles]
            width = min(bar.sizeHint().width(), widest)
            if docks and bar.isVisible() and bar.width() < width:
                self._window.resizeDocks(docks, [width] * len(docks), _ACROSS)
                self._lay_out_now()

    def docks_in(self, area: Area) -> list[QDockWidget]:
        """Those that are open there, in sight or behind another tab."""
        docked = [dock for dock in self._docks.values() if not dock.isHidden() and not dock.isFloating()]
        return [dock for dock in docked if self._window.dockWidgetArea(dock) == area]

    def start_afresh(self) -> None:
        """Call it when all of `STANDARD` have been opened in their places."""
        self._unwanted.clear()
        self._put_away.clear()
        self._fitted_to = ""
        self.follow_recording()

    def restore(self, store: QSettings) -> None:
        self._put_away = set(text_list("panels_put_away")) & set(STANDARD)
        self._unwanted = set(self._put_away)
        self._fitted_to = str(store.value("layout_fitted_to", ""))
        self.follow_recording()

    def remember(self, store: QSettings) -> None:
        store.setValue("panels_put_away", sorted(self._put_away))
        store.setValue("layout_fitted_to", self._fitted_to)
        # Tools do not come back by themselves, so neither should the room that they took.
        if self._is_widened or self.docks_in(Area.BottomDockWidgetArea):
            store.remove("layout_fitted_to")

    def _show_what_is_wanted(self) -> None:
        unwanted = {title for title, is_wanted in self._wanted().items() if not is_wanted}
        for title in unwanted - self._unwanted:
            dock = self._docks[title]
            # One that a person floated or closed stays as they left it.
            if not dock.isHidden() and not dock.isFloating():
                dock.hide()
                self._put_away.add(title)
        for title in self._put_away - unwanted:
            self._docks[title].show()
        self._put_away &= unwanted
        self._unwanted = unwanted

    def _wanted(self) -> dict[str, bool]:
        session = self._session
        is_open = session.current is not None
        return {
            "Recordings": len(session.entries) > 1 or bool(session.root and session.root.is_dir()),
            "Cameras": bool(self._feed.cameras),
            "Skeleton": is_open and bool(session.recording.marker_names),
            "Propose": is_open and self._has_room_on_the_right(),
            "Instances": is_open and self._has_room_on_the_right(),
        }

    def _has_room_on_the_right(self) -> bool:
        """On a small screen, a wide tool takes the place of those docks."""
        centre = self._window.centralWidget()
        if not self._wide_in_sight or centre is None:
            return True
        width = self._window.width()
        return _WIDE_SHARE * width + centre.minimumSizeHint().width() + side_width(width) <= width

    def _contents(self) -> Contents:
        # Until a video has opened, it is taken to have the shape of the last one.
        for info in self._feed.infos:
            if info and not info.error:
                self._aspect = round(info.size[0] / info.size[1], 1)
                break
        rec = self._session.recording
        if not self._feed.cameras:
            return Contents(0, 0.0, bool(rec.marker_names), has_curves=True)
        has_curves = bool(rec.marker_names or rec.channels)
        return Contents(len(self._feed.cameras), self._aspect, bool(rec.marker_names), has_curves)

    def _needs_fitting(self) -> bool:
        if self._session.current is None:
            return False
        return self._fitted_to != repr(self._contents()) or self._is_widened != bool(self._wide_in_sight)

    def _settle(self) -> None:
        if not self._window.isVisible() or not self._needs_fitting():
            return
        self._show_what_is_wanted()
        self._fit()
        self._fitted_to = repr(self._contents())
        self._is_widened = bool(self._wide_in_sight)

    def _fit(self) -> None:
        window = self._window
        side = side_width(window.width())
        left = side
        if self._wide_in_sight:
            left = round(_WIDE_SHARE * window.width())
        self._lay_out_now()
        for area, width in ((Area.LeftDockWidgetArea, left), (Area.RightDockWidgetArea, side)):
            docks = self.docks_in(area)
            window.resizeDocks(docks, [width] * len(docks), _ACROSS)
            self._lay_out_now()
        self.make_room_for_tabs()
        self._fit_top_row()
        column = self._docks["Propose"].height() + self._docks["Instances"].height()
        self._resize({"Propose": _PROPOSE_HEIGHT, "Instances": max(100, column - _PROPOSE_HEIGHT)}, _DOWN)

    def _fit_top_row(self) -> None:
        window = self._window
        # A dock behind another tab lies outside the window, and may have any width.
        on_the_left = [dock for dock in self.docks_in(Area.LeftDockWidgetArea) if dock.x() >= 0]
        left = max((dock.width() for dock in on_the_left), default=0)
        right = 0
        if self.docks_in(Area.RightDockWidgetArea):
            right = side_width(window.width())
        row = top_row(self._contents(), window.width() - left, window.height(), right)
        corner = Area.RightDockWidgetArea
        if row.spans_the_side:
            corner = Area.TopDockWidgetArea
        window.setCorner(Qt.Corner.TopRightCorner, corner)
        self._resize({"Cameras": row.height, "Skeleton": row.height}, _DOWN)
        self._resize({"Cameras": row.cameras, "Skeleton": row.skeleton}, _ACROSS)

    def _regrow_top_row(self) -> None:
        if not self.docks_in(Area.BottomDockWidgetArea):
            self._fitted_to = ""
            self._soon.start()

    def _resize(self, sizes: dict[str, int], orientation: Qt.Orientation) -> None:
        """Only docks that are in their standard places: a person who moved one has sized it too."""
        titles = [title for title in sizes if self._docks[title] in self.docks_in(STANDARD[title])]
        docks = [self._docks[title] for title in titles]
        self._window.resizeDocks(docks, [sizes[title] for title in titles], orientation)
        self._lay_out_now()

    def _lay_out_now(self) -> None:
        layout = self._window.layout()
        if layout:
            layout.activate()
