"""The stimulus window without the main window, for the command line."""

import signal
from pathlib import Path

from PySide6.QtCore import QEventLoop, SignalInstance
from PySide6.QtGui import QScreen

from mocaviewer.errors import InputError
from mocaviewer.experiment.design import Design
from mocaviewer.gui.core.application import application, is_on_screen
from mocaviewer.gui.features.experiment.fields import describe_screen
from mocaviewer.gui.features.experiment.runner import Runner, prepare
from mocaviewer.gui.features.experiment.screens import pixels_of
from mocaviewer.gui.features.experiment.viewing import TimingCheck, Viewing, sample_triplet
from mocaviewer.progress import Progress


def run_participant(design: Design, participant: str, folder: Path, display: int, progress: Progress) -> str:
    """Returns how the sitting ended, in words. `display` counts from 1."""
    screen = _screen(display)
    runner = Runner(*prepare(design, participant, folder, progress), screen)
    _wait_for(runner.ended)
    if runner.error:
        raise runner.error
    return runner.outcome


def check_timing(design: Design | None, seconds: float, display: int = 1) -> TimingCheck:
    screen = _screen(display)
    viewing = Viewing(sample_triplet(design, pixels_of(screen)), screen, seconds=seconds)
    _wait_for(viewing.ended)
    if viewing.check is None:
        raise InputError("the timing check was stopped before its end")
    return viewing.check


def _screen(number: int) -> QScreen:
    screens = application().screens()
    if not is_on_screen():
        raise InputError("there is no display to show stimuli on; `mocaviewer doctor` says what is missing")
    if not 1 <= number <= len(screens):
        known = "; ".join(describe_screen(k, screen) for k, screen in enumerate(screens, 1))
        raise InputError(f"there is no display {number}; there is {known}")
    return screens[number - 1]


def _wait_for(ended: SignalInstance) -> None:
    loop = QEventLoop()
    ended.connect(loop.quit)
    # Every answer is on disk, so Ctrl+C may end the program at once.
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    loop.exec()
    signal.signal(signal.SIGINT, before)
