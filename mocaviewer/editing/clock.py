"""The one clock. Playback follows elapsed time, so a slow frame never slows the recording."""

import time
from collections.abc import Callable

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)


class Clock:
    """Which sample is shown now.

    Attributes
    ----------
    direction
        1 forward, -1 in reverse, 0 paused.
    span
        First and last sample to play between, or None for the whole recording.
    """

    def __init__(self, rate: float, sample_count: int, now: Callable[[], float] = time.perf_counter) -> None:
        self.rate = rate
        self.sample_count = sample_count
        self.direction = 0
        self.speed = 1.0
        self.looping = False
        self.span: tuple[int, int] | None = None
        self._now = now
        self._position = 0.0
        self._read_at = now()

    @property
    def sample(self) -> int:
        return round(self._position)

    @property
    def velocity(self) -> float:
        """Recording seconds per real second, negative in reverse."""
        return self.direction * self.speed

    def seconds_until(self, sample: int) -> float:
        """Real seconds from now until playback shows `sample`."""
        ahead = abs(sample - self._position) - 0.5
        return ahead / (self.speed * self.rate) - (self._now() - self._read_at)

    def seek(self, sample: int) -> None:
        self._position = float(min(max(sample, 0), self.sample_count - 1))
        self._read_at = self._now()
        if self.span and not self.span[0] <= sample <= self.span[1]:
            self.span = None

    def play(self, direction: int = 1, span: tuple[int, int] | None = None) -> None:
        """Start from here, or from the far end if there is nothing left to play this way."""
        self.tick()
        self.direction = direction
        self.span = span
        first, last = self._limits()
        if direction > 0 and not first <= self.sample < last:
            self._position = float(first)
        elif direction < 0 and not first < self.sample <= last:
            self._position = float(last)

    def pause(self) -> None:
        self._position = float(self.sample)
        self.direction = 0
        self.span = None

    def set_speed(self, speed: float) -> None:
        self.tick()
        self.speed = speed

    def tick(self) -> None:
        """Advance by the time since the last call."""
        now = self._now()
        position = self.position_at(now)
        self._read_at = now
        if position is not None:
            self._position = position
            return
        first, last = self._limits()
        self._position = float(first)
        if self.direction > 0:
            self._position = float(last)
        self.pause()

    def position_at(self, when: float) -> float | None:
        """The fractional sample at a time to come, if nothing is changed; None once playback has ended."""
        position = self._position + (when - self._read_at) * self.velocity * self.rate
        first, last = self._limits()
        if not self.direction or first <= position <= last:
            return position
        if self.looping and last > first:
            return first + (position - first) % (last - first)
        return None

    def _limits(self) -> tuple[int, int]:
        return self.span or (0, self.sample_count - 1)
