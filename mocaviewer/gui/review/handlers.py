"""Commands of the keyboard review."""

from mocaviewer.gui.moving import step_cuts
from mocaviewer.gui.widgets import counted
from mocaviewer.gui.window import Window


def propose(window: Window) -> None:
    window.propose.propose()


def use_method(window: Window, method: str) -> None:
    window.panels.docks["Propose"].show()
    window.panels.docks["Propose"].raise_()
    window.propose.use_method(method)


def next_way(window: Window) -> None:
    window.reviewer.choose((window.reviewer.chosen + 1) % len(window.reviewer.offers))


def accept(window: Window) -> None:
    reviewer, selected = window.reviewer, window.session.selected
    if not reviewer.active:
        step_cuts(window, 1)
        return
    reviewer.accept([each for each in reviewer.open if each.sample in selected])
    reviewer.go_on(max(selected, default=window.playback.sample - 1))


def accept_all(window: Window) -> None:
    """All of them, or those in the selected range."""
    first, last = window.session.span or (0, window.session.recording.sample_count)
    chosen = [each for each in window.reviewer.open if first <= each.sample <= last]
    window.reviewer.accept(chosen, settled=True)
    window.session.select()
    window.say(f"Accepted {counted(len(chosen), 'proposal')}. Alt+→ steps through the cuts; Ctrl+S saves.")


def least_certain(window: Window) -> None:
    """Each press goes to the next less doubtful one."""
    ranked = [each.sample for each in sorted(window.reviewer.open, key=lambda each: each.confidence)]
    here = next((k for k, sample in enumerate(ranked) if sample in window.session.selected), None)
    continuing = here is not None and ranked[here] == window.reviewer.last_doubted
    window.reviewer.last_doubted = ranked[((here or 0) + 1) % len(ranked) if continuing else 0]
    window.reviewer.go_to(window.reviewer.last_doubted)
