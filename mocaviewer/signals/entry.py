"""What is known of a signal before its values are worked out."""

from collections.abc import Callable
from dataclasses import dataclass

from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Signal
from mocaviewer.model.signal import SignalKind
from mocaviewer.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class SignalEntry:
    """A signal as a list shows it. Its attributes are those of `Signal`, and these.

    Attributes
    ----------
    compute
        Gives the values.
    is_slow
        Whether that can take seconds, as measuring a video does.
    derivation, inputs
        For a derived signal or a component, the name of its derivation and what it is derived from.
    """

    name: str
    rate: float
    unit: str
    kind: SignalKind
    components: int
    compute: Callable[[Progress], Floats]
    is_slow: bool = False
    derivation: str = ""
    inputs: tuple["SignalEntry", ...] = ()

    @classmethod
    def of(cls, signal: Signal) -> "SignalEntry":
        """The entry of a signal whose values are at hand."""
        return cls(
            signal.name, signal.rate, signal.unit, signal.kind, signal.components, lambda _: signal.values
        )

    @property
    def origins(self) -> list["SignalEntry"]:
        """The recording's own signals that it comes from: itself, if it is one."""
        if not self.inputs:
            return [self]
        return [origin for each in self.inputs for origin in each.origins]

    @property
    def is_point(self) -> bool:
        """Whether it is the position of something, in space or in a picture."""
        return self.components > 1 and self.unit in ("mm", "px")

    def load(self, progress: Progress = no_progress) -> Signal:
        """Work out the values, which for a slow signal reports to `progress`."""
        signal = Signal(self.name, self.compute(progress), self.rate, self.unit, self.kind)
        if signal.components != self.components:
            raise InputError(
                f'"{self.name}" was registered with components={self.components}, '
                f"but its values have shape {signal.values.shape}"
            )
        return signal
