"""The course of a sitting. It is told the time, the keys and the frames, and does no I/O."""

from collections.abc import Callable
from datetime import datetime
from enum import Enum, auto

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
        self.run, self.design = run, run.plan.design
        self.phase, self.ready = Phase.INSTRUCTIONS, False
        self._display, self._recorded, self._sequence = display, recorded, run.plan.sequence
        self._number = run.responses[-1].sitting + 1 if run.responses else 0
        self._frames: list[float] = []
        self._restarts, self._introduced = 0, False
        self._before_pause = self.phase

    @property
    def trial(self) -> Trial:
        """The one that is shown or comes next."""
        return self._sequence[len(self.run.responses)]

    @property
    def was_correct(self) -> bool | None:
        """About the last response; None if time ran out."""
        answer = self.run.responses[-1].answer
        return answer and answer == self._sequence[len(self.run.responses) - 1].correct

    def elapsed(self, now: float) -> float:
        """Seconds since the first frame of this phase was presented."""
        return now - self._frames[0] if self._frames else 0.0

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
            if key in ("Space", "Enter"):
                self._enter(Phase.ENDED if key == "Enter" else self._before_pause)
        elif key == "Esc":
            self.pause()
        elif self.phase in WAITING and key == "Space":
            self._introduced = True
            self._enter(Phase.BLANK)
        # A press that was queued while the first frame was drawn is delivered before the second.
        elif self.phase is Phase.STIMULI and len(self._frames) > 1:
            late = self.design.time_limit and self.elapsed(now) > self.design.time_limit
            if key in (self.design.key_a, self.design.key_b) and not late:
                self._respond("A" if key == self.design.key_a else "B", now)

    def pause(self) -> None:
        """Hide everything and ask whether to stop. A trial that was under way starts again."""
        if self.phase not in (Phase.PAUSED, Phase.THANKS, Phase.ENDED):
            self._restarts += self.phase is Phase.STIMULI
            self._before_pause = self.phase if self.phase in WAITING else Phase.BLANK
            self._enter(Phase.PAUSED)

    def _enter(self, phase: Phase) -> None:
        self.phase, self._frames = phase, []

    def _after_blank(self) -> Phase:
        if self.run.finished:
            return Phase.THANKS
        done, every = len(self.run.responses) - len(self.run.plan.practice), self.design.break_every
        if done == 0 and self.run.plan.practice and not self._introduced:
            return Phase.PRACTICE_OVER
        if done > 0 and every and done % every == 0 and not self._introduced:
            return Phase.BREAK
        return Phase.FIXATION if self.design.fixation else Phase.STIMULI

    def _respond(self, answer: Side | None, now: float) -> None:
        display, practice = self._display(), self.trial.practice
        seconds = round(self.elapsed(now), 4) if answer else None
        timing = frame_timing(self._frames, display.refresh_rate)
        clock = datetime.now().astimezone().isoformat(timespec="seconds")
        self.run.responses.append(
            Response(answer, seconds, timing, display, clock, self._number, self._restarts)
        )
        self.ready, self._introduced, self._restarts = False, False, 0
        self._enter(Phase.FEEDBACK if practice else Phase.BLANK)
        self._recorded()
