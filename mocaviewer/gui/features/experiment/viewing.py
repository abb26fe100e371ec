"""One triplet on the stimulus window, outside any run: to look at, or to time the display with."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QPainter, QRegion, QScreen

from mocaviewer.demo.performance import perform
from mocaviewer.experiment.clips import cut_clips
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.plan import Trial
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import load_pool
from mocaviewer.experiment.record import Display
from mocaviewer.experiment.timing import MOST_LATE, FrameTiming, frame_timing
from mocaviewer.gui.features.experiment.screens import Triplet, paint_places
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.gui.features.experiment.stimulus_window import StimulusWindow
from mocaviewer.io import moca
from mocaviewer.io.skeletons import recognise
from mocaviewer.model import Recording
from mocaviewer.progress import Progress, no_progress

# The window system is still busy going full screen, as it is behind a run's instructions.
_SETTLING_SECONDS = 1.0
# The share of the display's refresh rate that the frames must reach.
_LEAST_RATE = 0.98


@dataclass(frozen=True)
class TimingCheck:
    """`cpu_ms` is this program's processor time per frame."""

    display: Display
    timing: FrameTiming
    cpu_ms: float
    passed: bool

    def __str__(self) -> str:
        display, timing = self.display, self.timing
        verdict = "Not good enough"
        if self.passed:
            verdict = "Good"
        pace = "paced by a timer, not locked to its refresh"
        if display.locked:
            pace = "locked to its refresh"
        return (
            f"{verdict}: {timing.per_second:g} frames a second, "
            f"{timing.late} of {timing.frames:,} late ({timing.late_share:.2%}), the longest "
            f"{timing.longest_ms:g} ms, {self.cpu_ms:.1f} ms of processor time each.\nThe display is "
            f"{display.size[0]}×{display.size[1]} at {display.refresh_rate:g} Hz; frames were {pace}.\n"
            "Keyboard and screen latency are not measured."
        )


class Viewing(QObject):
    """Shows `triplet` until Esc or an answer; or, for a timing check, for `seconds`.

    After `ended`, `answer` holds a side and its seconds, and `check` the timing of a full check.
    """

    ended = Signal()

    def __init__(
        self, triplet: Triplet, screen: QScreen, parent: QObject | None = None, *, seconds: float = 0
    ) -> None:
        super().__init__(parent)
        self.over = False
        self.window = StimulusWindow(screen)
        self.answer: tuple[str, float] | None = None
        self.check: TimingCheck | None = None
        self._triplet, self._seconds = triplet, seconds
        self._onset = self._cpu = 0.0
        self._frames: list[float] = []
        self.window.ended.connect(self.ended)
        self.window.present(self)

    def advance(self, now: float) -> Hashable:
        frames = self._frames
        if len(frames) > 1 and frames[-1] - frames[0] >= self._seconds:
            display = self.window.display()
            cpu_ms = 1000 * (time.process_time() - self._cpu) / (len(frames) - 1)
            timing = frame_timing(frames, display.refresh_rate)
            is_quick = timing.per_second >= _LEAST_RATE * display.refresh_rate
            self.check = TimingCheck(display, timing, cpu_ms, is_quick and timing.late_share < MOST_LATE)
            self.over = True
        return None

    def moving(self, size: QSize) -> QRegion:
        return self._triplet.region(size)

    def paint(self, painter: QPainter, size: QSize, now: float, *, whole: bool) -> None:
        if whole:
            paint_places(painter, size, self._triplet.design)
        self._triplet.paint(painter, size, max(now - (self._onset or now), 0))

    def presented(self, now: float) -> None:
        self._onset = self._onset or now
        if self._seconds and now - self._onset > _SETTLING_SECONDS:
            self._cpu = self._cpu or time.process_time()
            self._frames.append(now)

    def press(self, key: str, now: float) -> None:
        design = self._triplet.design
        sides = {design.key_a: "A", design.key_b: "B"}
        if key == "Esc":
            self.over = True
        elif key in sides and self._onset and not self._seconds:
            self.answer = sides[key], now - self._onset
            self.over = True

    def lost_keyboard(self) -> None:
        """Nothing is logged here, so the stimuli go on."""


def sample_triplet(design: Design | None, size: QSize, progress: Progress = no_progress) -> Triplet:
    """A trial of the design, or three synthetic arms. It loops without a blank, so every frame is full."""
    if design:
        pool = load_pool(design.changed(loop=True, blank=0), progress)
        return Triplet.load(Studio(pool.clips, pool.design), make_plan(pool, "1").trials[0], size, progress)
    acted = perform([("reaching", 3)], np.random.default_rng(0))
    rec = Recording(acted.positions, moca.MARKERS, moca.RATE, found_skeleton=recognise(moca.MARKERS))
    rec = rec.with_cuts(acted.cuts)
    clips = {clip.stimulus: clip for clip in cut_clips(rec, "", rec.instances, rec.marker_names)}
    a, b, target = clips
    return Triplet.load(Studio(clips, Design(blank=0)), Trial(a, b, target, (0.0, 0.5, 1.0)), size)
