"""The course of a sitting. It is told the time, the keys and the frames, and does no I/O."""

from collections.abc import Callable
from datetime import datetime
from enum import Enum, auto

from mocaviewer.experiment import wording
from mocaviewer.experiment.plan import FEEDBACK_SECONDS, Side, Trial
from mocaviewer.experiment.record import Display, Response, Run
from mocaviewer.experiment.timing import frame_timing


class Phase(Enum):
    INSTRUCTIONS = auto()
    PRACTICE_OVER = auto()
    BREAK = auto()
    PAUSED = auto()
    BLANK = auto()
    FIXATION = auto()
    STIMULI = auto()
    FEEDBACK = auto()
    THANKS = auto()
    ENDED = auto()


WAITING = (Phase.INSTRUCTIONS, Phase.PRACTICE_OVER, Phase.BREAK)


class Sitting:
    """After each response `recorded` is called, and nothing goes on until `ready` is set again.

    Whoever sets it has saved the run and loaded the stimuli of `trial`.
    """

    def __init__(self, run: Run, display: Callable[[], Display], recorded: Callable[[], None]) -> None:
        self.run = run
        self.design = run.plan.design
        self.phase = Phase.INSTRUCTIONS
        self.ready = False
        self._display = display
        self._recorded = recorded
        self._sequence = run.plan.sequence
        self._number = 0
        if run.responses:
            self._number = run.responses[-1].sitting + 1
        self._frames: list[float] = []
        self._restarts = 0
        # Whether a page has just been read, which makes another before the same trial needless.
        self._introduced = False
        self._before_pause = self.phase

    @property
    def trial(self) -> Trial:
        """The one that is shown or comes next."""
        return self._sequence[len(self.run.responses)]

    @property
    def feedback(self) -> str:
        """About the last response."""
        last_trial = self._sequence[len(self.run.responses) - 1]
        return wording.feedback(self.run.responses[-1].answer, last_trial.correct)

    def elapsed(self, now: float) -> float:
        """Seconds since the first frame of this phase was presented."""
        if not self._frames:
            return 0.0
        return now - self._frames[0]

    def presented(self, now: float) -> None:
        """A frame of the present phase has gone to the display."""
        if self.phase is Phase.STIMULI or not self._frames:
            self._frames.append(now)

    def advance(self, now: float) -> None:
        """Go on if the phase has had its time. `now` is when the next frame will be presented."""
        elapsed, design = self.elapsed(now), self.design
        if self.phase is Phase.BLANK and self.ready and elapsed >= design.pause:
            self._enter(self._after_blank())
        elif self.phase is Phase.FIXATION and elapsed >= design.fixation:
            self._enter(Phase.STIMULI)
        elif self.phase is Phase.STIMULI and design.time_limit and elapsed >= design.time_limit:
            self._respond(None, now)
        elif self.phase is Phase.FEEDBACK and elapsed >= FEEDBACK_SECONDS:
            self._enter(Phase.BLANK)

    def press(self, key: str, now: float) -> None:
        """A key went down, by its name in a design, or "Space", "Enter" or "Esc"."""
        if self.phase is Phase.THANKS:
            if key in ("Space", "Enter", "Esc"):
                self._enter(Phase.ENDED)
        elif self.phase is Phase.PAUSED:
            if key == "Enter":
                self._enter(Phase.ENDED)
            elif key == "Space":
                self._enter(self._before_pause)
        elif key == "Esc":
            self.pause()
        elif self.phase in WAITING and key == "Space":
            self._introduced = True
            self._enter(Phase.BLANK)
        # A press that was queued while the first frame was drawn is delivered before the second.
        elif self.phase is Phase.STIMULI and len(self._frames) > 1:
            is_late = 0 < self.design.time_limit < self.elapsed(now)
            sides: dict[str, Side] = {self.design.key_a: "A", self.design.key_b: "B"}
            if key in sides and not is_late:
                self._respond(sides[key], now)

    def pause(self) -> None:
        """Hide everything and ask whether to stop. A trial that was under way starts again."""
        if self.phase in (Phase.PAUSED, Phase.THANKS, Phase.ENDED):
            return
        if self.phase is Phase.STIMULI:
            self._restarts += 1
        self._before_pause = Phase.BLANK
        if self.phase in WAITING:
            self._before_pause = self.phase
        self._enter(Phase.PAUSED)

    def _enter(self, phase: Phase) -> None:
        self.phase, self._frames = phase, []

    def _after_blank(self) -> Phase:
        if self.run.finished:
            return Phase.THANKS
        position = len(self.run.responses)
        if not self._introduced:
            if position == len(self.run.plan.practice) > 0:
                return Phase.PRACTICE_OVER
            if position in self.run.plan.breaks:
                return Phase.BREAK
        if self.design.fixation:
            return Phase.FIXATION
        return Phase.STIMULI

    def _respond(self, answer: Side | None, now: float) -> None:
        display = self._display()
        was_practice = self.trial.practice
        seconds = None
        if answer:
            seconds = round(self.elapsed(now), 4)
        timing = frame_timing(self._frames, display.refresh_rate)
        clock = datetime.now().astimezone().isoformat(timespec="seconds")
        response = Response(answer, seconds, timing, display, clock, self._number, self._restarts)
        self.run.responses.append(response)
        self.ready = False
        self._introduced = False
        self._restarts = 0
        if was_practice:
            self._enter(Phase.FEEDBACK)
        else:
            self._enter(Phase.BLANK)
        self._recorded()
