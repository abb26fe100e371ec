"""What the mouse does to cuts, intervals and events, on the curves and in the lanes alike.

A press chooses what its drag and its click will do.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from mocaviewer.editing import placing, reviewing, selecting
from mocaviewer.editing.editor import INDEX, Editor, Outcome, TierKey
from mocaviewer.editing.proposing import awaits_third_example
from mocaviewer.editing.tier_edits import Item, extent, start_of
from mocaviewer.gui.core.plots import Snap
from mocaviewer.gui.core.switches import Switch
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import CutTier, EventTier, Interval, IntervalTier
from mocaviewer.proposals.cycles import Kind

CLICK_ADDS = Switch("click_adds", default=True)

Gesture = Callable[[QMouseEvent], object]
Modifier = Qt.KeyboardModifier
Button = Qt.MouseButton
GRAB_PIXELS = 5
_SLOP_PIXELS = 3


class Hit(NamedTuple):
    """What lies under the pointer.

    Attributes
    ----------
    tier
        The tier whose item or lane it is; None on the time axis, and on the curves beside any item.
    item, edge
        For an interval, `edge` is 0 on its start, 1 on its stop, and None in between.
    on_curves
        There a click adds a cut or an event, and accepts a proposal.
    kind
        The label and subject of a row of the file's events.
    proposed_instance
        The one whose band or label it is. A click selects it, but only its start can be dragged.
    """

    tier: TierKey | None = None
    item: Item | None = None
    edge: int | None = None
    on_curves: bool = False
    kind: Kind | None = None
    proposed_instance: Interval | None = None


class Surface(Protocol):
    """A strip that shows tiers: it knows where things are, and leaves what is done with them to `Mouse`."""

    def hit(self, point: QPointF) -> Hit: ...

    def snap(self, point: QPointF, pressed_at: QPointF | None, *, exact: bool) -> Snap:
        """Where the pointer means. `pressed_at` is where the drag began, if this is one."""


class Mouse:
    def __init__(self, workspace: Workspace, widget: QWidget, surface: Surface) -> None:
        self._workspace = workspace
        self._widget = widget
        self._surface = surface
        self._pressed_at: QPointF | None = None
        self._dragged = False
        self._drag: Gesture | None = None
        self._click: Gesture | None = None
        workspace.session.opened.connect(self._let_go)

    @property
    def is_pressed(self) -> bool:
        return self._pressed_at is not None

    @property
    def _editor(self) -> Editor:
        return self._workspace.editor

    def would_add(self, hit: Hit) -> bool:
        """Whether a click there would add a cut or an event."""
        return self._clicks_add(hit) and hit.item is None

    def snap(self, event: QMouseEvent, pressed_at: QPointF | None = None) -> Snap:
        exact = bool(event.modifiers() & (Modifier.AltModifier | Modifier.ControlModifier))
        return self._surface.snap(event.position(), pressed_at, exact=exact)

    def press(self, event: QMouseEvent) -> None:
        self._let_go()
        if self._workspace.session.editing is None:
            return
        self._workspace.panels.focus_plots()
        self._pressed_at = QPointF(event.position())
        self._dragged = False
        hit = self._surface.hit(event.position())
        if event.button() == Button.MiddleButton:
            self._begin_pan(event)
        elif event.button() == Button.RightButton:
            self._click = lambda released: self._show_menu(released, hit)
        elif event.modifiers() & Modifier.ShiftModifier:
            self._begin_range(event, hit)
        elif hit.item is not None:
            self._grab(event, hit, hit.item)
        else:
            self._press_on_nothing(event, hit)

    def move(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            self._show_cursor(event)
            return
        if abs(event.position().x() - self._pressed_at.x()) > _SLOP_PIXELS:
            self._dragged = True
        if self._dragged and self._drag:
            self._drag(event)

    def release(self, event: QMouseEvent) -> None:
        was_click = self.is_pressed and not self._dragged
        self._pressed_at = None
        self._workspace.playback.let_go()
        if was_click and self._click:
            self._click(event)

    def double_click(self, event: QMouseEvent) -> None:
        if self._workspace.session.editing is None:
            return
        hit = self._surface.hit(event.position())
        if event.button() != Button.LeftButton or self._clicks_add(hit):
            self.press(event)
        elif hit.item is None and (self._can_add(hit) or self._is_lane_of_events(hit)):
            self._add(event)
        elif hit.tier is not None and not hit.on_curves and not hit.tier.owner:
            self._workspace.commands["label"].trigger()

    def _let_go(self) -> None:
        """A press belongs to the recording that it began in."""
        self._drag = self._click = None

    def _can_add(self, hit: Hit) -> bool:
        takes_points = not isinstance(self._editor.tier, IntervalTier) and not self._editor.active.owner
        return hit.on_curves and takes_points

    def _clicks_add(self, hit: Hit) -> bool:
        """Whether single clicks add there. With that switched off, a double click does."""
        return self._can_add(hit) and self._workspace.switches.is_on(CLICK_ADDS)

    def _is_lane_of_events(self, hit: Hit) -> bool:
        if hit.tier is None or hit.tier.owner:
            return False
        return isinstance(self._editor.tiers[hit.tier], EventTier)

    def _sample(self, event: QMouseEvent) -> int:
        sample = self._workspace.view.sample_at(event.position().x(), self._widget.width())
        return self._workspace.feed.timemap.clamp(round(sample))

    def activate(self, hit: Hit) -> None:
        """Make the tier under the pointer the active one."""
        if hit.tier is not None:
            self._editor.activate(hit.tier)
        if hit.kind is not None:
            self._editor.file_event_label, self._editor.subject = hit.kind
        self._workspace.session.announce()

    def _begin_pan(self, event: QMouseEvent) -> None:
        view = self._workspace.view
        held = view.sample_at(event.position().x(), self._widget.width())
        self._drag = lambda moved: view.pan(held - view.sample_at(moved.position().x(), self._widget.width()))

    def _begin_range(self, event: QMouseEvent, hit: Hit) -> None:
        workspace = self._workspace
        start = self._sample(event)
        if not hit.on_curves:
            self.activate(hit)

        def select_up_to(sample: int) -> None:
            workspace.perform(selecting.select_range(self._editor, start, sample))

        self._drag = lambda moved: select_up_to(self._sample(moved))
        self._click = lambda released: select_up_to(workspace.playback.sample)

    def _press_on_nothing(self, event: QMouseEvent, hit: Hit) -> None:
        self.activate(hit)
        self._drag = self._scrub
        self._click = lambda released: self._seek(released, hit)
        if self.would_add(hit):
            self._click = self._add
        elif hit.tier and not hit.tier.owner and isinstance(self._editor.tier, IntervalTier):
            self._begin_drawing(event)

    def _scrub(self, event: QMouseEvent) -> None:
        self._workspace.playback.seek(self._sample(event), dragging=True)

    def _seek(self, event: QMouseEvent, hit: Hit) -> None:
        selecting.deselect(self._editor)
        if hit.proposed_instance:
            selecting.pick(self._editor, hit.proposed_instance)
        self._workspace.perform(Outcome(go_to=self._sample(event), stop=False))

    def _add(self, event: QMouseEvent) -> None:
        """A click on a curve that the person picked also says that this is the signal to propose from."""
        workspace = self._workspace
        snap = self.snap(event)
        on_curves = self._surface.hit(event.position()).on_curves
        if on_curves:
            workspace.session.clicked_signal = snap.signal or workspace.session.marker
        if snap.is_picked:
            workspace.session.chosen_signal = snap.signal
        if isinstance(self._editor.tier, CutTier):
            outcome = placing.add_cut(self._editor, snap.sample)
        else:
            outcome = placing.add_event(self._editor, snap.sample)
        workspace.perform(outcome._replace(go_to=snap.sample))
        if on_curves:
            workspace.reviewer.follow_first_examples()

    def _begin_drawing(self, event: QMouseEvent) -> None:
        pressed_at = QPointF(event.position())
        fixed = self.snap(event).sample
        gesture = object()
        is_added = False

        def draw(moved: QMouseEvent) -> None:
            nonlocal is_added
            to = self.snap(moved, pressed_at).sample
            if is_added:
                self._show_drag(placing.stretch(self._editor, fixed, to, gesture, "Add an Interval"), to)
            elif to != fixed:
                is_added = True
                outcome = placing.add_interval(self._editor, fixed, to, gesture)
                self._show_drag(outcome._replace(message=""), to)

        self._drag = draw

    def _grab(self, event: QMouseEvent, hit: Hit, item: Item) -> None:
        editor = self._editor
        self.activate(hit)
        selected_before = editor.selected
        if item not in selected_before or hit.edge is not None:
            selecting.pick(editor, item)
        shown = start_of(item)
        if hit.edge is not None:
            shown = extent(item)[hit.edge]
        elif isinstance(item, Interval) and not isinstance(editor.tier, CutTier):
            shown = self._sample(event)
        self._workspace.perform(Outcome(go_to=shown))

        def click(released: QMouseEvent) -> None:
            if released.modifiers() & Modifier.ControlModifier:
                editor.select(selected_before ^ {item})
            elif self._clicks_add(hit) and editor.selected_proposals and awaits_third_example(editor):
                self._add(released)
            else:
                selecting.pick(editor, item)
                # A click on the curves means "here", also where a proposal got there first.
                if self._clicks_add(hit):
                    reviewing.accept(editor, editor.selected_proposals)
            self._workspace.perform(Outcome())

        self._click = click
        if editor.active.owner:
            self._drag = self._scrub
        elif hit.edge is not None:
            self._begin_stretch(event, fixed=extent(item)[1 - hit.edge])
        else:
            self._begin_shift(event, item, held=shown)

    def _begin_stretch(self, event: QMouseEvent, fixed: int) -> None:
        pressed_at = QPointF(event.position())
        gesture = object()

        def stretch(moved: QMouseEvent) -> None:
            to = self.snap(moved, pressed_at).sample
            self._show_drag(placing.stretch(self._editor, fixed, to, gesture), to)

        self._drag = stretch

    def _begin_shift(self, event: QMouseEvent, item: Item, held: int) -> None:
        """A cut or an event snaps. An interval follows the pointer, and the playhead its start."""
        pressed_at = QPointF(event.position())
        gesture = object()
        lead = held - start_of(item)
        snaps = not isinstance(self._editor.tier, IntervalTier)

        def shift(moved: QMouseEvent) -> None:
            nonlocal held
            to = self._sample(moved)
            if snaps:
                to = self.snap(moved, pressed_at).sample
            held += placing.shift_selection(self._editor, to - held, gesture)
            self._show_drag(Outcome(), held - lead)

        self._drag = shift

    def _show_drag(self, outcome: Outcome, sample: int) -> None:
        self._workspace.perform(outcome)
        self._workspace.playback.seek(sample, dragging=True)

    def _show_cursor(self, event: QMouseEvent) -> None:
        cursor = Qt.CursorShape.ArrowCursor
        if self._workspace.session.editing:
            hit = self._surface.hit(event.position())
            is_middle = isinstance(hit.item, Interval) and hit.edge is None
            if hit.tier and not hit.tier.owner and hit.item is not None and not is_middle:
                cursor = Qt.CursorShape.SizeHorCursor
        self._widget.setCursor(cursor)

    def _show_menu(self, event: QMouseEvent, hit: Hit) -> None:
        editor = self._editor
        self.activate(hit)
        if hit.item is None:
            editor.select()
            if hit.proposed_instance:
                selecting.pick(editor, hit.proposed_instance)
            self._workspace.perform(Outcome(go_to=self._sample(event)))
        elif hit.item not in editor.selected:
            self._workspace.perform(selecting.go_to(editor, hit.item)._replace(stop=True))
        menu = QMenu(self._widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for names in _menu_for(editor):
            menu.addActions([self._workspace.commands[name] for name in names])
            menu.addSeparator()
        menu.popup(event.globalPosition().toPoint())


def _menu_for(editor: Editor) -> list[list[str]]:
    """The names of the commands that suit the selection, in groups."""
    if editor.active.owner:
        return [["play_instance"], ["tier_table", "copy_tier", "tier_as_cuts"]]
    if editor.selected_proposals:
        first = ["accept", "remove"]
    elif editor.selected:
        first = ["remove"]
    elif isinstance(editor.tier, CutTier):
        first = ["add_cut"]
    elif isinstance(editor.tier, IntervalTier):
        first = ["start_interval", "end_interval"]
    else:
        first = ["add_event"]
    first.append("label")
    if isinstance(editor.tier, CutTier | IntervalTier):
        first += ["leave_out", "play_instance"]
    groups = [[*first, "propose"]]
    if editor.active != INDEX:
        groups.append(["tier_table", "rename_tier", "remove_tier", "tier_as_cuts"])
    return groups
