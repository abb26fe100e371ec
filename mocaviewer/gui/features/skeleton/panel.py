"""The skeleton at the playhead."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QStackedLayout, QToolTip, QWidget

from mocaviewer.gui.core.drawing.figure import StickFigure
from mocaviewer.gui.core.drawing.space_view import SpaceView
from mocaviewer.gui.core.switches import Switch
from mocaviewer.gui.core.theme import theme
from mocaviewer.gui.core.widgets import STRETCH, column, hint, row, tool_button, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.skeleton.viewpoints import VIEWPOINTS
from mocaviewer.model import Skeleton

TRAIL = Switch("trail", default=True)
_BONES_NOTICE = "bones"


class SkeletonPanel(QWidget):
    """A click on a marker plots it or, while `drawing_bones`, joins it to the marker clicked before."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._figure: StickFigure | None = None
        self._figure_of: object = None
        self._marker = ""
        self._bone_start = ""
        self.view = SpaceView()
        self._hint = hint()
        self._page = QWidget()
        buttons = [tool_button(workspace.commands[each.command]) for each in VIEWPOINTS]
        for each in buttons:
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        layout = column(row(STRETCH, *buttons, STRETCH, spacing=0), spacing=0)
        layout.insertWidget(0, self.view, 1)
        self._page.setLayout(layout)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._page)
        self._pages.addWidget(self._hint)
        workspace.viewpoint = lambda: (self.view.orbit.azimuth, self.view.orbit.elevation)
        self.view.clicked.connect(self._click)
        self.view.setMouseTracking(True)
        self.view.hovered.connect(self._name_marker)
        workspace.notices.dismissed.connect(self._follow_dismissal)
        workspace.escaped.connect(self.finish_bones)
        for signal in (self._session.changed, self._session.markers_changed):
            signal.connect(self._follow_recording)
        for signal in (workspace.playback.moved, theme.changed):
            signal.connect(self.redraw)
        self._follow_recording()

    @property
    def drawing_bones(self) -> bool:
        """That lasts as long as the notice that explains it."""
        return _BONES_NOTICE in self._workspace.notices.shown

    def look_from(self, azimuth: float, elevation: float) -> None:
        self.view.set_orbit(replace(self.view.home, azimuth=azimuth, elevation=elevation), home=True)

    def begin_bones(self) -> None:
        text = "Click markers in turn to join or part them. Click empty space to start a new chain."
        save = self._workspace.commands["save_skeleton"].trigger
        self._workspace.notices.post(
            _BONES_NOTICE, text, {"Save the Definition…": save, "Done": self.finish_bones}
        )
        self.view.setCursor(Qt.CursorShape.CrossCursor)

    def finish_bones(self) -> None:
        self._workspace.notices.dismiss(_BONES_NOTICE)

    def _follow_dismissal(self, notice: str) -> None:
        if notice != _BONES_NOTICE:
            return
        self._bone_start = ""
        self.view.unsetCursor()
        self._workspace.commands.refresh()
        # Another recording may just have been opened, which the figure has yet to follow.
        self._follow_recording()
        self.redraw()

    def redraw(self) -> None:
        if self._figure is None:
            return
        session = self._session
        sample = self._workspace.playback.sample
        filled = None
        if session.recording.setup.cleanup.fill_gaps_up_to:
            columns = [session.recording.marker_column(name) for name in session.markers.marker_names]
            filled = np.isnan(session.recording.positions[sample, columns, 0])
        trail = self._workspace.switches.is_on(TRAIL)
        self.view.set_shapes(
            self._figure.shapes(sample, self._bone_start or session.marker, trail=trail, filled=filled)
        )

    def _name_marker(self, position: QPointF) -> None:
        """At once, since a tooltip's usual delay makes looking for a marker slow."""
        name = self._marker_at(position)
        if name:
            QToolTip.showText(self.view.mapToGlobal(position.toPoint()), tooltip(name), self.view)
        else:
            QToolTip.hideText()

    def _follow_recording(self) -> None:
        session = self._session
        if not session.marker:
            self._show_hint()
            return
        self._pages.setCurrentWidget(self._page)
        setup = session.recording.setup
        figure_of = session.document, setup.skeleton, setup.cleanup
        if figure_of == self._figure_of and session.marker == self._marker:
            return
        if figure_of != self._figure_of:
            self._make_figure()
        self._figure_of = figure_of
        self._marker = session.marker
        self.redraw()

    def _show_hint(self) -> None:
        self._figure = self._figure_of = None
        if self._session.current:
            self._hint.setText("This recording has no markers.")
        else:
            self._hint.setText("The skeleton will move here.")
        self._pages.setCurrentWidget(self._hint)

    def _make_figure(self) -> None:
        """It is seen from the same side as the last one."""
        rec = self._session.markers
        for viewpoint in VIEWPOINTS:
            self._workspace.commands[viewpoint.command].setText(viewpoint.title_for(rec))
        figure = StickFigure(rec)
        if self._figure is None or self._figure.framed != figure.framed:
            orbit = self.view.orbit
            framed = replace(figure.framed, azimuth=orbit.azimuth, elevation=orbit.elevation)
            self.view.set_orbit(framed, home=True)
        self._figure = figure

    def _marker_at(self, position: QPointF) -> str:
        if self._figure is None:
            return ""
        rec = self._session.markers
        sample = self._workspace.playback.sample
        nearest = self.view.nearest(rec.positions[sample] - self._figure.shift(sample), position)
        if nearest is None:
            return ""
        return rec.marker_names[nearest]

    def _click(self, position: QPointF) -> None:
        name = self._marker_at(position)
        if not self.drawing_bones:
            if name:
                self._session.choose_marker(name)
            return
        start = self._bone_start
        if name == start:
            # A second click on a marker ends the chain, as one on empty space does.
            name = ""
        self._bone_start = name
        if start and name:
            self._toggle_bone(start, name)
        self.redraw()

    def _toggle_bone(self, a: str, b: str) -> None:
        rec = self._session.recording
        old = rec.skeleton
        bones = tuple(bone for bone in old.bones if set(bone) != {a, b})
        if len(bones) == len(old.bones):
            bones += ((a, b),)
        self._session.edit("Draw a Bone", rec.with_setup(skeleton=Skeleton(old.name, bones, old.lead)))
