"""A participant's sitting on the stimulus window."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QPainter, QRegion, QScreen

from mocaviewer.experiment import wording
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.pool import load_pool
from mocaviewer.experiment.runs import OpenRun
from mocaviewer.experiment.sitting import WAITING, Phase, Sitting
from mocaviewer.gui.core.jobs import Jobs
from mocaviewer.gui.features.experiment import screens
from mocaviewer.gui.features.experiment.screens import Triplet
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.gui.features.experiment.stimulus_window import StimulusWindow
from mocaviewer.progress import Progress, no_progress


def prepare(
    design: Design, participant: str, folder: Path, progress: Progress = no_progress
) -> tuple[OpenRun, Studio]:
    """The slow part of starting a run, for any thread."""
    pool = load_pool(design, progress)
    studio = Studio(pool.clips, design)
    progress(1.0)
    return OpenRun(pool, participant, folder), studio


class Runner(QObject):
    """Between trials, a thread saves the run and then loads the next stimuli; during one, nothing else runs.

    After `ended`, `error` holds whatever broke the sitting off.
    """

    ended = Signal()

    def __init__(
        self, opened: OpenRun, studio: Studio, screen: QScreen, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.opened = opened
        self.window = StimulusWindow(screen)
        self.sitting = Sitting(opened.run, self.window.display, self._save_and_load)
        self.error: Exception | None = None
        self._studio = studio
        self._jobs = Jobs()
        self._triplet: Triplet | None = None
        self._saved = len(opened.run.responses)
        self.window.ended.connect(self._end)
        self._save_and_load()
        self.window.present(self)

    @property
    def over(self) -> bool:
        # Waiting for the thread lets an error in the last save be reported.
        return self.error is not None or (self.sitting.phase is Phase.ENDED and not self._jobs.busy)

    @property
    def outcome(self) -> str:
        run, table = self.opened.run, self.opened.path.with_suffix(".csv")
        if self.opened.table_error:
            return f"{self.opened.table_error}. Every answer is saved; export the table from the results."
        if run.finished:
            return f"{run.plan.participant} has finished. The trials are in {table}"
        return f"{run.plan.participant} stopped. Run the same id again to go on at {run.next_trial}."

    def advance(self, now: float) -> Hashable:
        self.sitting.advance(now)
        return self.sitting.phase, len(self.opened.run.responses)

    def moving(self, size: QSize) -> QRegion:
        if self._triplet and self.sitting.phase is Phase.STIMULI:
            return self._triplet.region(size)
        return QRegion()

    def paint(self, painter: QPainter, size: QSize, now: float, *, whole: bool) -> None:
        sitting, run = self.sitting, self.opened.run
        match sitting.phase:
            case Phase.STIMULI if self._triplet:
                if whole:
                    screens.paint_places(painter, size, sitting.design)
                self._triplet.paint(painter, size, max(sitting.elapsed(now), 0))
            case Phase.FIXATION:
                screens.paint_places(painter, size, sitting.design)
                screens.paint_fixation(painter, size)
            case Phase.INSTRUCTIONS:
                prompt = wording.begin(practice=sitting.trial.practice)
                if run.responses:
                    prompt = f"{run.plan.participant} goes on at {run.next_trial}.\n{prompt}"
                screens.paint_instructions(painter, size, sitting.design, prompt)
            case Phase.FEEDBACK:
                screens.paint_message(painter, size, sitting.feedback)
            case Phase.PRACTICE_OVER:
                screens.paint_message(painter, size, wording.PRACTICE_OVER, wording.GO_ON)
            case Phase.BREAK:
                text = wording.take_a_break(run.plan, len(run.responses))
                screens.paint_message(painter, size, text, wording.GO_ON)
            case Phase.PAUSED:
                text = "Stop the experiment?\nThe answers so far are kept, and it can be taken up again."
                screens.paint_message(painter, size, text, f"Press Enter to stop.\n{wording.GO_ON}")
            case Phase.THANKS:
                screens.paint_message(painter, size, wording.THANKS, "Press Enter to close.")

    def presented(self, now: float) -> None:
        self.sitting.presented(now)

    def press(self, key: str, now: float) -> None:
        self.sitting.press(key, now)

    def lost_keyboard(self) -> None:
        if self.sitting.phase not in WAITING:
            self.sitting.pause()

    def _save_and_load(self) -> None:
        run = self.opened.run
        size = self.window.pixels
        self._triplet = None

        def work(progress: Progress) -> Triplet | None:
            if len(run.responses) > self._saved:
                self.opened.save()
            if run.finished:
                return None
            return Triplet.load(self._studio, self.sitting.trial, size, progress)

        self._jobs.run("", work, self._loaded, failed=self._fail)

    def _loaded(self, triplet: Triplet | None) -> None:
        self._triplet = triplet
        self._saved = len(self.opened.run.responses)
        self.sitting.ready = True

    def _fail(self, error: Exception) -> None:
        self.error = error

    def _end(self) -> None:
        self._jobs.stop()
        self._jobs.deleteLater()
        self.opened.close()
        self.ended.emit()
