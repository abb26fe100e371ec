"""Unlimited undo as a list of labelled snapshots."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from mocaviewer.model import Recording


class _Step(NamedTuple):
    label: str
    recording: Recording
    gesture: Hashable


class History:
    """Snapshots share their positions, so a step costs only what it changed."""

    def __init__(self, recording: Recording) -> None:
        self._steps = [_Step("", recording, None)]
        self._at = 0

    @property
    def current(self) -> Recording:
        return self._steps[self._at].recording

    @property
    def after_undo(self) -> Recording:
        return self._steps[max(0, self._at - 1)].recording

    @property
    def after_redo(self) -> Recording:
        return self._steps[min(len(self._steps) - 1, self._at + 1)].recording

    @property
    def undo_label(self) -> str:
        return self._steps[self._at].label

    @property
    def redo_label(self) -> str:
        if self._at + 1 == len(self._steps):
            return ""
        return self._steps[self._at + 1].label

    def push(self, label: str, recording: Recording, gesture: Hashable = None) -> None:
        """Add a step. Steps in a row with the same `gesture`, such as one drag, become one."""
        if self.redo_label and recording.work == self.current.work:
            # What changes nothing must not cost the steps that could be redone.
            return
        del self._steps[self._at + 1 :]
        if gesture is not None and gesture == self._steps[-1].gesture:
            self._steps.pop()
        if recording.work != self._steps[-1].recording.work:
            self._steps.append(_Step(label, recording, gesture))
        self._at = len(self._steps) - 1

    def revise(self, change: Callable[[Recording], Recording]) -> None:
        """Change every step in a way that is no edit, so that undo does not take it back."""
        self._steps = [step._replace(recording=change(step.recording)) for step in self._steps]

    def undo(self) -> None:
        self._at = max(0, self._at - 1)

    def redo(self) -> None:
        self._at = min(len(self._steps) - 1, self._at + 1)
