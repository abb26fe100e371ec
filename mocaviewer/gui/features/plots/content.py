"""The curves that are plotted: those chosen, and that of the proposal under review."""

from collections.abc import Hashable, Mapping

import numpy as np
from PySide6.QtCore import QObject, Signal

from mocaviewer.errors import InputError
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots.choice import RowChoice
from mocaviewer.gui.features.plots.curve import Curve
from mocaviewer.model import Recording
from mocaviewer.model.signal import COMPONENT_NAMES
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals import Proposal, propose
from mocaviewer.signals.deriving import components_of
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.flow import NOTHING_MEASURED, VideoMotion
from mocaviewer.signals.names import find_signal, side_of
from mocaviewer.signals.sound import spectrogram_named
from mocaviewer.signals.video import MotionSoFar, videos_behind

_MOTION_JOB, _SOUND_JOB = "motion curves", "sound curves"


class PlotContent(QObject):
    """`rows` holds the curves of `RowChoice.rows`, then any that the proposal needs.

    A row of a video's motion fills in as that is measured, and one of sound is empty until it is read.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._session = workspace.session
        self._choice = workspace.part(RowChoice)
        self.rows: list[list[Curve]] = []
        self._wanted: list[list[SignalEntry]] = []
        self._curves: dict[str, Curve | None] = {}
        self._proposal: Proposal | None = None
        self._source: Recording | None = None
        self._asked: dict[str, Hashable] = {}
        self._choice.changed.connect(self._refresh)
        self._session.edited.connect(self._load_slow_curves)
        workspace.measuring.advanced.connect(self._follow_measuring)
        workspace.reviewer.offers_changed.connect(self._follow_proposal)

    def signal_to_propose_from(self, curve: Curve) -> str:
        """The curve's signal; or its point, if that is plotted whole, so that examples choose the axis."""
        name = curve.signal.name
        entry = next(entry for row in self._wanted for entry in row if entry.name == name)
        if entry.kind == "sound":
            # One sound's wave is never like the next one's, but its loudness is.
            return f"{name.rpartition(' ')[0]} loudness"
        if entry.derivation in (*COMPONENT_NAMES, "speed") and entry.inputs[0].is_point:
            point = entry.inputs[0]
            if {part.name for part in components_of(point)} <= self._choice.names:
                return point.name
        return name

    def is_picked(self, curve: Curve) -> bool:
        """Whether a click on this curve chooses its signal, or leaves the choice to the examples."""
        name = curve.signal.name
        # Examples do not choose among signals that take long to measure.
        is_slow = any(entry.is_slow for row in self._wanted for entry in row if entry.name == name)
        return is_slow or self._choice.is_picked(name)

    def _follow_proposal(self) -> None:
        review = self._workspace.reviewer.review
        if (
            review
            and review.from_examples
            and self._session.clicked_signal
            and not self._session.chosen_signal
        ):
            # Whatever the examples choose, the curves that are being clicked stay where they are.
            return
        proposal = self._proposal = self._workspace.reviewer.proposal
        follows_marker = any(pick.follows == "marker" for pick in self._choice.signals)
        may_switch = follows_marker and not self._session.chosen_signal
        if proposal and may_switch and proposal.marker in self._session.markers.marker_names:
            self._session.show_marker(proposal.marker)
        if _names(self._rows_wanted()) != _names(self._wanted):
            self._refresh()

    def _rows_wanted(self) -> list[list[SignalEntry]]:
        rows = [[self._choice.signals[pick] for pick in row] for row in self._choice.rows]
        proposal = self._proposal
        if not (rows and proposal and proposal.curve):
            return rows
        try:
            parts = components_of(find_signal(self._session.markers, proposal.curve))
        except InputError:
            # A script's proposer may name a signal of its own making.
            return rows
        plotted = self._choice.names
        is_envelope = parts[0].derivation == "envelope" and proposal.signal in plotted
        if is_envelope or any(part.name in plotted for part in parts):
            return rows
        return [*rows, parts]

    def _refresh(self) -> None:
        self._forget_other_data()
        self._wanted = self._rows_wanted()
        entries = {entry.name: entry for row in self._wanted for entry in row}
        self._curves = {name: curve for name, curve in self._curves.items() if name in entries}
        for name, entry in entries.items():
            if name not in self._curves and not entry.is_slow:
                self._curves[name] = self._load_now(entry)
        self._load_slow_curves()
        self._show()

    def _forget_other_data(self) -> None:
        rec = None
        if self._session.current:
            rec = self._session.markers
        if rec is None or self._source is None or rec.positions is not self._source.positions:
            self._curves = {}
            self._asked = {}
        elif rec.cameras != self._source.cameras:
            # Keypoints move with their video, and change as they are corrected.
            for entry in (entry for row in self._wanted for entry in row):
                if any(origin.kind == "keypoint" for origin in entry.origins):
                    self._curves.pop(entry.name, None)
                    self._asked = {}
        self._source = rec

    def _load_now(self, entry: SignalEntry) -> Curve | None:
        try:
            return _load(entry, self._session.markers, self._session.recording)
        except Exception as error:
            # A script's own signal can fail in any way, and must not take the other rows with it.
            self._workspace.report(InputError(f'"{entry.name}" cannot be plotted: {error}'))
            return None

    def _follow_measuring(self) -> None:
        # Starting over at each report could keep the curves of a very long video from ever being done.
        if not self._workspace.jobs.is_running(_MOTION_JOB):
            self._load_slow_curves()

    def _load_slow_curves(self) -> None:
        """Work out the videos' signals in the background, and again whenever a video is moved in time."""
        videos_of = {}
        for row in self._wanted:
            for entry in row:
                if entry.is_slow:
                    videos_of[entry.name] = videos_behind(self._session.markers, entry)
        measuring = self._workspace.measuring
        measuring.measure(set().union(*videos_of.values()))

        begun = {path for path, motion in measuring.motions.items() if motion is not NOTHING_MEASURED}
        of_motion = [name for name, videos in videos_of.items() if videos and videos <= begun]
        of_sound = [name for name, videos in videos_of.items() if not videos]
        self._load_later(_MOTION_JOB, "", of_motion, measuring.motions)
        self._load_later(_SOUND_JOB, "Reading the sound", of_sound, {})

    def _load_later(self, job: str, title: str, names: list[str], motions: Mapping[str, VideoMotion]) -> None:
        """Start a job that makes these curves, unless they were made from the same before."""
        if not names:
            self._asked.pop(job, None)
            self._workspace.jobs.cancel(job)
            return
        rec = self._session.markers
        timing = tuple((each.path, each.offset, each.pace) for each in rec.cameras)
        asked = tuple(names), timing, tuple(motions.values())
        if asked == self._asked.get(job):
            return
        self._asked[job] = asked

        def work(progress: Progress) -> dict[str, Curve]:
            with MotionSoFar(motions):
                return {name: _load(find_signal(rec, name), rec, rec, progress) for name in names}

        def done(curves: dict[str, Curve]) -> None:
            self._curves.update(curves)
            self._show()
            self._follow_measuring()

        self._workspace.jobs.run(title, work, done, key=job)

    def _show(self) -> None:
        self.rows = []
        for row in self._wanted:
            curves = [self._curves.get(entry.name) for entry in row]
            self.rows.append([curve for curve in curves if curve])
        self._workspace.plots.set_names(_names(self._wanted))
        self._workspace.plots.has_curves = any(self.rows)
        self._workspace.commands.refresh()
        self.changed.emit()


def _names(rows: list[list[SignalEntry]]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(entry.name for entry in row) for row in rows)


def _load(entry: SignalEntry, shown: Recording, source: Recording, progress: Progress = no_progress) -> Curve:
    """`shown` is the recording with its gaps filled, and `source` as it was measured."""
    signal = entry.load(progress)
    if entry.derivation in COMPONENT_NAMES:
        filled = None
        if source.setup.cleanup.fill_gaps_up_to and entry.inputs[0].kind == "marker":
            filled = np.isnan(source.signal(entry.name).values) & ~np.isnan(signal.values)
        return Curve(signal, COMPONENT_NAMES.index(entry.derivation), filled, side=side_of(shown, entry))
    if entry.kind == "sound":
        return Curve(signal, spectra=spectrogram_named(shown, entry.name, progress))
    marks: list[int] = []
    if entry.kind == "video":
        # Dots on a video's motion show its dynamic instants, to compare with the cuts.
        for proposal in propose(shown, "instants", signal=signal):
            marks += proposal.cuts.tolist()
    return Curve(signal, marks=tuple(marks), side=side_of(shown, entry))
