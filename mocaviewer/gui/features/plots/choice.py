"""The rows that the person has chosen, as they apply to the shown recording."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from mocaviewer.editing import plot_rows
from mocaviewer.editing.document import Document
from mocaviewer.editing.plot_rows import MOST_CURVES, Pick, Row
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry


class RowChoice(QObject):
    """Every change is stored at once, for the next recording and the next launch.

    Attributes
    ----------
    rows
        The chosen rows, as far as the recording has their signals; or else the proposal's, or its defaults.
    signals
        What each of their picks stands for now.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._session = workspace.session
        self.rows: list[Row] = []
        self.signals: dict[Pick, SignalEntry] = {}
        self._for_others: list[Row] = []
        self._defaults: list[Row] = []
        self._proposed: list[Row] = []
        self._defaults_of: tuple[Document, list[tuple[str, ...]]] | None = None
        self._session.markers_changed.connect(self._apply)
        workspace.reviewer.offers_changed.connect(self._follow_proposal)
        workspace.cameras.current_changed.connect(self._apply)
        workspace.feed.cameras_changed.connect(self._apply)

    @property
    def names(self) -> set[str]:
        """The names of the signals that are plotted."""
        return {signal.name for signal in self.signals.values()}

    def is_picked(self, name: str) -> bool:
        """Whether a signal is plotted because the person asked for it, or for its marker."""
        pick = next((pick for pick, signal in self.signals.items() if signal.name == name), None)
        if pick is None or self.rows == self._proposed:
            return False
        if pick.follows == "marker" and self._session.chosen_marker:
            return True
        defaults = {each for row in self._default_rows() for each in row}
        # Whoever removed some of the default rows has picked the rest.
        return pick not in defaults or not defaults <= self.signals.keys()

    def add(self, signals: Iterable[SignalEntry], *, together: bool = False) -> None:
        """Plot each component of these signals in a row of its own, or all of them in one."""
        names = dict.fromkeys(part.name for signal in signals for part in components_of(signal))
        if together:
            others = plot_rows.without(self.rows, map(Pick, names))
            self.choose([*others, tuple(map(Pick, names))])
        else:
            new = [(Pick(name),) for name in names if name not in self.names]
            self.choose([*self.rows, *new])

    def remove(self, signal: SignalEntry) -> None:
        """Stop plotting a signal, with all of its components."""
        names = {part.name for part in components_of(signal)}
        picks = [pick for pick, plotted in self.signals.items() if plotted.name in names]
        self.choose(plot_rows.without(self.rows, picks))

    def plotted_as(self, pick: Pick) -> list[Pick]:
        """The picks that show what this one stands for. The same signal may be plotted by its name."""
        if not self._session.current:
            return []
        # Naming the sound takes opening the videos.
        if pick.follows == "sound" and not any(signal.kind == "sound" for signal in self.signals.values()):
            return []
        camera = self._workspace.cameras.current
        name = plot_rows.name_of(pick, self._session.recording, self._session.marker, camera)
        return [each for each, signal in self.signals.items() if signal.name == name]

    def toggle(self, pick: Pick) -> None:
        plotted = self.plotted_as(pick)
        if plotted:
            self.choose(plot_rows.without(self.rows, plotted))
        else:
            self.choose([*self.rows, (pick,)])

    def choose(self, rows: Sequence[Row]) -> None:
        if not rows:
            self._workspace.say("The last row stays. Add another first.")
        elif sum(map(len, rows)) > MOST_CURVES:
            self._workspace.say(f"The plots hold at most {MOST_CURVES} curves. Remove some first.")
        else:
            settings().setValue(self._key(), plot_rows.rows_to_text([*rows, *self._for_others]))
        self._apply()

    def reset(self) -> None:
        settings().remove(self._key())
        self._apply()

    def _key(self) -> str:
        return f"plot_rows_{plot_rows.recording_type(self._session.recording)}"

    def _follow_proposal(self) -> None:
        proposal = self._workspace.reviewer.proposal
        rows = []
        if proposal:
            rows = [tuple(map(Pick, row)) for row in proposal.rows]
        if rows != self._proposed:
            self._proposed = rows
            self._apply()

    def _apply(self) -> None:
        self.rows, self.signals, self._for_others = [], {}, []
        if self._session.current:
            self._take(plot_rows.rows_from_text(str(settings().value(self._key(), ""))))
            if not self.rows and not self._session.chosen_marker:
                self._take(self._proposed)
            if not self.rows:
                self._take(self._default_rows())
        self.changed.emit()

    def _default_rows(self) -> list[Row]:
        """Finding the channels with the clearest rhythm takes a while, so it is done only for new ones."""
        tracks = [camera.keypoint_files for camera in self._session.recording.cameras]
        if self._defaults_of != (self._session.document, tracks):
            self._defaults_of = self._session.document, tracks
            self._defaults = plot_rows.default_rows(self._session.markers)
        return self._defaults

    def _take(self, rows: Sequence[Row]) -> None:
        """Show what the recording has of these rows, and keep the rest for other recordings."""
        rec = self._session.markers
        for row in rows:
            present = []
            absent = []
            for pick in row:
                signal = plot_rows.signal_of(pick, rec, self._session.marker, self._workspace.cameras.current)
                if signal is None:
                    absent.append(pick)
                elif pick not in self.signals and len(self.signals) < MOST_CURVES:
                    self.signals[pick] = signal
                    present.append(pick)
            if present:
                self.rows.append(tuple(present))
            if absent:
                self._for_others.append(tuple(absent))
