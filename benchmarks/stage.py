"""The real window on a 1920×1080 display, for the benchmarks that time it."""

import atexit
import gc
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from mocaviewer.gui.core.application import application
from mocaviewer.gui.core.opening import open_path
from mocaviewer.gui.launch import wait_until_idle
from mocaviewer.gui.window import Window


@cache
def scratch() -> Path:
    """A folder for inputs and settings. On Linux this also starts a virtual display."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["MOCAVIEWER_HOME"] = str(folder / "home")
    if sys.platform == "linux":
        from pyvirtualdisplay import Display

        # Qt dies with its display, so the display ends by itself once Qt has gone.
        Display(size=(1920, 1080), extra_args=["-terminate"]).start()
    application()
    return folder


@cache
def three_camera_moca(data: Path) -> Path:
    """A copy of MoCA in which both dish takes have the one shared video as all three cameras."""
    folder = shutil.copytree(data / "moca", scratch() / "moca", copy_function=shutil.copyfile)
    source = data / "moca/data/video/test/DISH_TE_1.avi"
    for each in (folder, *filter(Path.is_dir, folder.rglob("*"))):
        each.chmod(0o755)
    for name in (f"DISH_{take}_{view}.avi" for take in ("TE", "TR") for view in range(3)):
        shutil.copyfile(source, folder / "data/video/test" / name)
    return folder


@contextmanager
def window_on(path: Path | None) -> Iterator[Window]:
    scratch()
    window = Window()
    window.setGeometry(0, 0, 1920, 1080)
    window.workspace.panels.reset()
    window.show()
    if path is not None:
        open_path(window.workspace, path)
    wait_until_idle(window)
    gc.freeze()  # as `launch` does
    try:
        yield window
    finally:
        window.workspace.shut_down(discard=True)
        window.hide()
        window.deleteLater()


def idle_for(seconds: float) -> None:
    loop = QEventLoop()
    # A plain long timer may fire 5% early.
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


def time_until(act: Callable[[], object], finished: Callable[[], object]) -> float:
    """Seconds from `act` until `finished`, with the window running meanwhile."""
    start = time.perf_counter()
    act()
    while not finished():
        application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    return time.perf_counter() - start


def longest_hold(window: Window, act: Callable[[], object]) -> float:
    """The most processor seconds for which the window took no input, from `act` until all is shown."""
    beats = [time.thread_time()]
    pulse = QTimer(interval=10)
    pulse.timeout.connect(lambda: beats.append(time.thread_time()))
    pulse.start()
    act()
    wait_until_idle(window)
    pulse.stop()
    return float(np.diff(beats).max())


class Painted:
    """Notes when each camera pane really paints each frame."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self.log: list[tuple[float, int, int | None]] = []
        self._now: dict[int, int | None] = {}
        window.workspace.cameras.overlays.append(lambda painter, pane: self._note(pane.camera, pane.frame))

    def _note(self, camera: int, frame: int | None) -> None:
        self._now[camera] = frame
        self.log.append((time.perf_counter(), camera, frame))

    def current(self) -> bool:
        """Whether every camera has painted the playhead's frame."""
        wanted = self._window.workspace.feed.timemap.frames_at(self._window.workspace.playback.sample)
        return all(frame is None or self._now.get(camera) == frame for camera, frame in enumerate(wanted))
