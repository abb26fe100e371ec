"""All that is known about one participant's run."""

from dataclasses import dataclass, field

from mocaviewer.experiment.plan import Plan, Side
from mocaviewer.experiment.timing import FrameTiming

FORMAT = 1


@dataclass(frozen=True)
class Display:
    """`size` is in device pixels. `locked` says that frames waited for the display's refresh."""

    name: str
    size: tuple[int, int]
    refresh_rate: float
    locked: bool


@dataclass(frozen=True)
class Response:
    """`answer` and `seconds` are None if time ran out.

    `restarts` counts the times that the trial was seen and broken off earlier in the same sitting.
    """

    answer: Side | None
    seconds: float | None
    timing: FrameTiming
    display: Display
    clock: str
    sitting: int = 0
    restarts: int = 0


@dataclass
class Run:
    """`responses` and each of `models` follow `plan.sequence`; `fingerprints` are the pool's."""

    format: int
    version: str
    plan: Plan
    fingerprints: dict[str, str]
    models: dict[str, list[Side]]
    responses: list[Response] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return len(self.responses) == len(self.plan.practice) + len(self.plan.trials)

    @property
    def next_trial(self) -> str:
        """Such as "trial 12 of 120"."""
        plan, position = self.plan, len(self.responses)
        if position < len(plan.practice):
            return f"practice trial {position + 1} of {len(plan.practice)}"
        return f"trial {plan.number(position)} of {len(plan.trials)}"
