"""How quickly the window answers, on MoCA and on a recording a thousand times its size."""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

import mocaviewer as mv
from benchmarks.common import run_from_command_line, seconds
from benchmarks.scaling_inputs import Inputs
from benchmarks.stage import (
    Painted,
    idle_for,
    longest_hold,
    scratch,
    three_camera_moca,
    time_until,
    window_on,
)
from mocaviewer.cli.output import print_table
from mocaviewer.gui.core.application import application
from mocaviewer.gui.core.opening import go_to, open_path
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.gui.features.inspection.gaps import GapPanel
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.launch import wait_until_idle
from mocaviewer.gui.window import Window
from mocaviewer.model import Camera

Row = tuple[str, str]
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# How long a person looks at one cut before going to the next.
GLANCE = 0.3

BARE_WINDOW = """
import os, pyqtgraph, vispy.scene
from PySide6.QtWidgets import QApplication, QSplitter
app = QApplication([])
window, canvas = QSplitter(), vispy.scene.SceneCanvas(app="pyside6")
window.addWidget(pyqtgraph.PlotWidget())
window.addWidget(canvas.native)
canvas.native.frameSwapped.connect(lambda: os._exit(0))
window.resize(1920, 1080)
window.show()
app.exec()
"""
OUR_WINDOW = """
import os, sys
from mocaviewer.cli import main, view
def exit_on_first_picture(*what, guard=view.needing_qt):
    from mocaviewer.gui.features.cameras.pane import CameraPane
    paint = CameraPane.paintEvent
    CameraPane.paintEvent = lambda pane, event: (paint(pane, event), pane.frame is None or os._exit(0))[0]
    return guard(*what)
view.needing_qt = exit_on_first_picture
main.main(sys.argv[1:])
"""


def playback(
    window: Window,
    painted: Painted,
    direction: int,
    speed: float,
    cpu_clock: Callable[[], float] = time.process_time,
) -> str:
    """A frame is late unless every camera has painted it by the time that the next is due."""
    timemap = window.workspace.feed.timemap
    clock = window.workspace.playback.clock
    count = len(window.workspace.feed.cameras)
    times = timemap.frame_seconds[0]
    first, last = (5, len(times) - 5)[::direction]
    start = timemap.sample_of_frame(0, first)
    window.workspace.playback.stop_at(start)
    wait_until_idle(window)
    window.workspace.playback.set_speed(speed)
    painted.log.clear()
    began, cpu = time.perf_counter(), cpu_clock()
    window.workspace.playback.play(direction)
    idle_for(abs(times[last] - times[first]) / speed)
    clock.tick()
    elapsed, cpu = time.perf_counter() - began, cpu_clock() - cpu
    drift = abs(clock.sample - start) / clock.rate / speed - elapsed
    window.workspace.playback.pause()
    frames = range(first + direction, last - direction, direction)
    deadline = {
        k: began + abs((times[k] + times[k + direction]) / 2 - start / clock.rate) / speed for k in frames
    }
    on_time = {(camera, k) for at, camera, k in painted.log if at <= deadline.get(k, 0)}
    late = sum(any((camera, k) not in on_time for camera in range(count)) for k in frames)
    load = f"clock off by {abs(drift) * 1000:.0f} ms, {cpu / elapsed:.0%} of a core"
    return f"{late / len(frames):.1%} of {len(frames)} late, {load}"


def against_opencv(window: Window, ours: list[float], samples: list[int]) -> str:
    captures = [cv2.VideoCapture(camera.path) for camera in window.workspace.feed.cameras]

    def read(sample: int) -> None:
        for capture, frame in zip(captures, window.workspace.feed.timemap.frames_at(sample), strict=True):
            capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
            capture.read()

    peer = np.mean([seconds(lambda sample=sample: read(sample)) for sample in samples])
    return f"{np.mean(ours) * 1000:.1f} ms; OpenCV {peer * 1000:.0f} ms; {peer / np.mean(ours):.1f}×"


def cut_jumps(window: Window, painted: Painted) -> str:
    window.workspace.playback.stop_at(window.workspace.session.tier.cuts[0])
    ours, samples = [], []
    for name in ["next_cut"] * 12 + ["previous_cut"] * 6:
        idle_for(GLANCE)
        start = time.perf_counter()
        time_until(window.workspace.commands[name].trigger, painted.current)
        ours.append(painted.log[-1][0] - start)
        samples.append(window.workspace.playback.sample)
    return against_opencv(window, ours, samples)


def updates(send: Callable[[int], object]) -> str:
    """The window's own time for each of 200 inputs, 60 a second, until all is painted."""
    times = []
    for step in range(200):
        times.append(seconds(lambda step=step: (send(step), application().processEvents())))
        idle_for(max(0.001, 1 / 60 - times[-1]))
    return f"median {np.median(times) * 1000:.1f} ms, 95% under {np.percentile(times, 95) * 1000:.1f} ms"


def dragging(window: Window) -> str:
    timeline = window.workspace.part(PlotPanel).timeline
    cuts = [
        cut
        for cut in window.workspace.session.tier.cuts
        if window.workspace.view.first < cut < window.workspace.view.last
    ]
    cut = cuts[len(cuts) // 2]
    window.workspace.playback.stop_at(cut)
    wait_until_idle(window)

    def send(kind: QEvent.Type, offset: float) -> None:
        point = QPointF(timeline.x_of(cut) + offset, 60)
        application().sendEvent(
            timeline, QMouseEvent(kind, point, point, LEFT, LEFT, Qt.KeyboardModifier.AltModifier)
        )

    send(QEvent.Type.MouseButtonPress, 0)
    result = updates(lambda step: send(QEvent.Type.MouseMove, 20 * np.sin(step / 6)))
    send(QEvent.Type.MouseButtonRelease, 0)
    return result


def zooming(window: Window) -> str:
    """From the whole take in to about a second, and out again."""
    timeline = window.workspace.part(PlotPanel).timeline
    point = QPointF(timeline.width() / 2, 60)
    window.workspace.commands["zoom_all"].trigger()
    turn = round(np.log(window.workspace.session.recording.duration) / 50 / 0.002)

    def send(step: int) -> None:
        delta = QPoint(0, turn if step % 100 < 50 else -turn)
        wheel = QWheelEvent(
            point, point, QPoint(), delta, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
        )
        application().sendEvent(timeline, wheel)

    return updates(send)


def switching(window: Window, painted: Painted, paths: list[Path]) -> str:
    plots, cameras, session = [], [], window.workspace.session
    for path in paths * 5:
        idle_for(GLANCE)
        shown = lambda path=path: session.document.path == path  # noqa: E731
        plots.append(time_until(lambda path=path: go_to(window.workspace, path, 1000), shown))
        plots[-1] += seconds(application().processEvents)
        painted.log.clear()
        window.workspace.part(CameraPanel).repaint_panes()
        cameras.append(plots[-1] + time_until(lambda: None, lambda: painted.log and painted.current()))
    return f"plots {np.mean(plots) * 1000:.0f} ms, cameras {np.mean(cameras) * 1000:.0f} ms"


def launch(recording: Path) -> str:
    def run(script: str) -> float:
        return seconds(lambda: subprocess.run([sys.executable, "-c", script, recording], check=True))

    compileall.compile_dir(Path(mv.__file__).parent, quiet=1)  # as pip does on installing
    bare, ours = np.median([(run(BARE_WINDOW), run(OUR_WINDOW)) for _ in range(7)], axis=0)
    return f"{ours:.2f} s; an empty plot and canvas {bare:.2f} s; {ours / bare:.2f} times as long"


def huge_recording(video: Path) -> Path:
    """An hour at 200 Hz with 100 markers, 30,000 gaps, 5,000 cuts and eight cameras."""
    random, count = np.random.default_rng(0), 720_000
    phase = np.arange(count, dtype=np.float32)[:, None, None] * np.float32(2 * np.pi / 144)
    shape = (1, 100, 3)
    positions = np.sin(phase + random.uniform(0, 6, shape).astype(np.float32)) * 80 + random.normal(
        0, 300, shape
    ).astype(np.float32)
    for marker in range(100):
        for start in random.integers(0, count, 300):
            positions[start : start + random.integers(1, 80), marker] = np.nan
    rec = mv.Recording(positions.round(), tuple(f"M{k}" for k in range(100)), 200).with_cuts(
        np.arange(0, count, 144)
    )
    mv.save(rec.with_cameras(Camera(str(video), f"Camera {k + 1}") for k in range(8)), scratch() / "hour.mat")
    return scratch() / "hour.mat"


def filling_gaps(window: Window) -> str:
    window.workspace.commands["gaps"].trigger()
    wait_until_idle(window)
    panel = window.findChild(GapPanel)
    assert panel is not None
    start = time.perf_counter()
    held = longest_hold(window, lambda: panel.longest.setValue(0.2))
    return f"{time.perf_counter() - start:.1f} s, of which the window is held {1000 * held:.0f} ms at most"


def proposing_on(video: Path) -> str:
    """With an empty cache, and P pressed as soon as the video is open."""
    with window_on(None) as window:
        workspace = window.workspace
        opened = time_until(lambda: open_path(workspace, video), lambda: workspace.session.current)
        curves = opened + time_until(
            workspace.commands["propose"].trigger, lambda: workspace.plots.has_curves
        )
        proposals = curves + time_until(lambda: None, lambda: workspace.reviewer.open)
    return f"open after {opened:.1f} s, curves after {curves:.1f} s, proposals after {proposals:.1f} s"


def measure(data: Path) -> Iterator[Row]:
    moca = three_camera_moca(data)
    dish = [moca / "data/mocap" / name for name in ("training/dish_tr.mat", "test/dish_test.mat")]
    yield "launch to first picture", launch(dish[1])
    with window_on(dish[1]) as window:
        painted = Painted(window)
        yield "jump to a cut", cut_jumps(window, painted)
        for speed in (1, 2):
            for name, direction in (("forward", 1), ("reverse", -1)):
                yield f"play {name} at {speed}×", playback(window, painted, direction, speed)
        yield "drag a cut", dragging(window)
        yield "zoom the plots", zooming(window)
        window.workspace.commands["undo"].trigger()
        yield "switch recording", switching(window, painted, dish)
        idle_for(1)
        cpu = time.process_time()
        idle_for(5)
        yield "idle", f"{(time.process_time() - cpu) / 5:.1%} of a core"
    with window_on(huge_recording(moca / "data/video/test/DISH_TE_1.avi")) as window:
        painted = Painted(window)
        yield "an hour: jump to a cut", cut_jumps(window, painted)
        yield "an hour: play forward at 1×", playback(window, painted, 1, 1)
        window.workspace.view.show(0, 2800)
        yield "an hour: drag a cut", dragging(window)
        yield "an hour: zoom the plots", zooming(window)
        yield "an hour: change the gap length", filling_gaps(window)
    yield "an hour of video", proposing_on(Inputs(data, scratch() / "long", scale=246).video)


def main(data: Path) -> None:
    """Time the window at 1920×1080."""
    print_table(("in the window", "measured"), measure(data))


if __name__ == "__main__":
    run_from_command_line(main)
