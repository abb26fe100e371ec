"""The editor on the curves: the cuts, and the items of the active tier."""

from bisect import bisect_left, bisect_right

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent, QPainter

from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.tier_edits import Item, extent, start_of
from mocaviewer.gui.core.plots import BAND_HEIGHT, Canvas, Snap
from mocaviewer.gui.core.time_view import LEFT
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor.cut_painter import CutPainter
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.editor.mouse import GRAB_PIXELS, Hit, Mouse
from mocaviewer.model import EventTier


class CurveTool:
    """The plots' `Tool`, and a `Surface` for the mouse."""

    def __init__(self, workspace: Workspace, canvas: Canvas) -> None:
        self._workspace = workspace
        self._canvas = canvas
        self._lanes = workspace.part(Lanes)
        self._mouse = Mouse(workspace, canvas, self)
        for signal in (self._lanes.changed, workspace.session.selection_changed):
            signal.connect(workspace.plots.redraw)

    def paint(self, painter: QPainter) -> None:
        cuts = CutPainter(painter, self._workspace, self._canvas.width(), self._canvas.band_top)
        cuts.paint(self._lanes.by_key.get(self._workspace.editor.active))

    def press(self, event: QMouseEvent) -> None:
        self._canvas.show_ghost(None)
        self._mouse.press(event)

    def move(self, event: QMouseEvent) -> None:
        self._mouse.move(event)
        if self._mouse.is_pressed or self._workspace.session.editing is None:
            return
        ghost = None
        if self._mouse.would_add(self.hit(event.position())):
            snap = self._mouse.snap(event)
            ghost = QPointF(round(self._x_of(snap.sample)), snap.y)
        self._canvas.show_ghost(ghost)

    def release(self, event: QMouseEvent) -> None:
        self._mouse.release(event)

    def double_click(self, event: QMouseEvent) -> None:
        self._mouse.double_click(event)

    def hit(self, point: QPointF) -> Hit:
        """The band and the proposed labels above it are the cuts'. The time axis is the playhead's alone."""
        editor = self._workspace.editor
        band_top = self._canvas.band_top
        if point.y() >= band_top + BAND_HEIGHT:
            return Hit()
        sample = round(self._workspace.view.sample_at(point.x(), self._canvas.width()))
        instance = editor.proposed_instance_at(sample)
        if point.y() >= band_top or (instance and point.y() >= band_top - BAND_HEIGHT):
            return Hit(editor.cuts_key, self._item_near(point, editor.cuts_key), proposed_instance=instance)

        on_curves = point.x() >= LEFT
        key = editor.cuts_key
        if isinstance(editor.tier, EventTier):
            key = editor.active
        elif editor.selected_interval and editor.active != key:
            for edge, sample in enumerate(extent(editor.selected_interval)):
                if abs(self._x_of(sample) - point.x()) <= GRAB_PIXELS:
                    return Hit(editor.active, editor.selected_interval, edge, on_curves)
        item = self._item_near(point, key)
        if item is None:
            return Hit(on_curves=on_curves)
        return Hit(key, item, on_curves=on_curves)

    def snap(self, point: QPointF, pressed_at: QPointF | None, *, exact: bool) -> Snap:
        if pressed_at is None:
            return self._canvas.snap(point, exact=exact)
        # A drag goes sideways only, and by the row that was grabbed, wherever the pointer strays.
        return self._canvas.snap(point, exact=exact, row_at=pressed_at.y())

    def _x_of(self, sample: int) -> float:
        return self._workspace.view.x_of(float(sample), self._canvas.width())

    def _item_near(self, point: QPointF, key: TierKey) -> Item | None:
        """Of several within reach, a selected one, and otherwise the nearest."""
        editor = self._workspace.editor
        items = editor.stops()
        if key != editor.active:
            items = editor.with_proposals(key)
        view = self._workspace.view
        first = view.sample_at(point.x() - GRAB_PIXELS, self._canvas.width())
        last = view.sample_at(point.x() + GRAB_PIXELS, self._canvas.width())
        near = items[bisect_left(items, first, key=start_of) : bisect_right(items, last, key=start_of)]

        def remoteness(item: Item) -> tuple[bool, float]:
            is_selected_event = not isinstance(item, int) and item in editor.selected
            return not is_selected_event, abs(self._x_of(start_of(item)) - point.x())

        return min(near, key=remoteness, default=None)
