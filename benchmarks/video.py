"""Video frames against OpenCV and decord: `python -m benchmarks.video DATA`."""

import importlib.util
import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

import av
import cv2
import numpy as np

import mocaviewer as mv
from benchmarks.common import run_from_command_line, seconds
from mocaviewer.cli.output import print_table
from mocaviewer.video.loader import FrameLoader

Read = Callable[[int], object]
PANE = (420, 315)
ROUNDS = 3
LOOK_SECONDS = 0.5  # how long the user looks at a cut before jumping to the next


def write_long_gop(source: Path, target: Path, count: int = 750) -> Path:
    """Real footage as 1080p H.264 with B-frames and a keyframe every 250."""
    options = {"g": "250", "bf": "3", "sc_threshold": "0", "preset": "veryfast"}
    with av.open(str(target), "w") as container, mv.open_video(source) as video:
        stream = container.add_stream("libx264", 30, width=1920, height=1080, options=options)
        for pixels in islice(chain(*(video.frames(size=(1920, 1080)) for _ in range(count))), count):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode(None))
    return target


@contextmanager
def ours(path: Path) -> Iterator[Read]:
    with mv.open_video(path) as video:
        yield video.__getitem__


@contextmanager
def opencv(path: Path) -> Iterator[Read]:
    capture = cv2.VideoCapture(str(path))

    def read(frame: int) -> object:
        if capture.get(cv2.CAP_PROP_POS_FRAMES) != frame:
            capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
        return capture.read()[1]

    yield read
    capture.release()


@contextmanager
def decord(path: Path) -> Iterator[Read]:
    from decord import DECORDError, VideoReader

    reader = VideoReader(str(path))
    with suppress(DECORDError):  # it fails on some files
        yield lambda frame: reader[frame].asnumpy()


# decord has no build for some platforms.
PEERS = [opencv, decord] if importlib.util.find_spec("decord") else [opencv]


def mean_ms(reader: Callable, path: Path, frames: Sequence[int]) -> float:
    with reader(path) as read:
        return 1000 * float(np.mean([seconds(lambda: read(frame)) for frame in frames]))  # noqa: B023
    return np.nan


def compare(path: Path, frames: Sequence[int]) -> list[float]:
    """Readers take turns at a share of the frames each, so a change in load touches them all."""
    shares = [share.tolist() for share in np.array_split(frames, ROUNDS)]
    times = [[mean_ms(reader, path, share) for reader in (ours, *PEERS)] for share in shares]
    return np.mean(times, axis=0).tolist()


class Window:
    """The loader, used as the window uses it."""

    def __init__(self, path: Path, cameras: int) -> None:
        self._changed, self._cameras = threading.Event(), cameras
        self.loader = FrameLoader([path] * cameras, self._changed.set)

    def until(self, done: Callable[[], bool]) -> None:
        while not done():
            self._changed.wait()
            self._changed.clear()

    def request(self, frame: int, **how: float) -> None:
        self.loader.request([frame] * self._cameras, sizes=[PANE] * self._cameras, **how)

    def ready(self, frame: int) -> bool:
        return all(self.loader.picture(camera, frame) for camera in range(self._cameras))

    def show_ms(self, frame: int, **how: float) -> float:
        return 1000 * seconds(lambda: (self.request(frame, **how), self.until(lambda: self.ready(frame))))

    def prepare(self) -> None:
        self.until(lambda: all(self.loader.infos) and self.loader.preparation is None)

    def close(self) -> None:
        self.loader.close(wait=True)


def cut_jumps(path: Path, cuts: Sequence[int], cameras: int, look: float) -> list[float]:
    """To the last cut and back again, starting with only the first one shown."""
    route = [*range(len(cuts)), *range(len(cuts) - 2, -1, -1)]
    with closing(Window(path, cameras)) as window:
        times = []
        for k in route:
            times.append(window.show_ms(cuts[k]))
            near = [j for j in (k + 1, k - 1, k + 2, k - 2) if 0 <= j < len(cuts)]
            window.loader.expect([[cuts[j]] * cameras for j in near])
            time.sleep(look)
    frames = [cuts[k] for k in route[1:]]
    return [float(np.mean(times[1:])), *(cameras * mean_ms(peer, path, frames) for peer in PEERS)]


def scrubbing(path: Path, frames: Sequence[int]) -> list[float]:
    with closing(Window(path, 1)) as window:
        window.prepare()
        times = [window.show_ms(frame, dragging=True) for frame in frames]
    return [float(np.mean(times)), *(mean_ms(peer, path, frames) for peer in PEERS)]


def playback(path: Path, count: int, stride: int) -> list[object]:
    """Three cameras by the clock. A frame is late if it is not there when the next one is due."""
    frames, late = range(count)[:: int(np.sign(stride))], 0
    with closing(Window(path, 3)) as window:
        window.show_ms(frames[0])
        start, cpu = time.perf_counter(), time.process_time()
        for k, frame in enumerate(frames, 1):
            window.request(frame, stride=stride)
            time.sleep(max(start + k / (30 * abs(stride)) - time.perf_counter(), 0))
            late += not window.ready(frame)
        share = (time.process_time() - cpu) / (time.perf_counter() - start)
    return [f"{stride}×", 100 * late / count, 100 * share]


def comparisons(moca: Path, long_gop: Path, clips: Sequence[Path]) -> Iterator[tuple[str, list[float]]]:
    random = np.random.default_rng(0)
    yield "random frame, MoCA", compare(moca, random.permutation(439)[:300])
    yield "random frame, long GOP", compare(long_gop, random.permutation(750)[:45])
    for clip in clips:
        yield f"random frame, {clip.name}", compare(clip, random.permutation(100)[:24])
    yield "step back, MoCA", compare(moca, range(400, 100, -1))
    yield "step back, long GOP", compare(long_gop, range(440, 290, -1))
    yield "next cut, 3 × MoCA", cut_jumps(moca, range(5, 400, 19), 3, LOOK_SECONDS)
    yield "next cut without a pause, 3 × MoCA", cut_jumps(moca, range(5, 400, 19), 3, 0)
    yield "next cut, long GOP", cut_jumps(long_gop, range(5, 750, 61), 1, LOOK_SECONDS)
    yield "scrub, long GOP", scrubbing(long_gop, random.permutation(750)[:30].tolist())


def main(data: Path) -> None:
    """Mean milliseconds a frame, and the ratio to the faster peer."""
    moca = data / "moca/data/video/test/DISH_TE_1.avi"
    clips = sorted((data / "multicam/pose2sim_balancing").glob("*.mp4"))[:3]
    with tempfile.TemporaryDirectory() as folder:
        # Forced for this benchmark alone, so that nothing is prepared beforehand.
        home, os.environ["MOCAVIEWER_HOME"] = os.environ.get("MOCAVIEWER_HOME", ""), folder
        try:
            long_gop = write_long_gop(moca, Path(folder) / "long.mp4")
            rows = [
                [work, *ms, float(np.nanmin(ms[1:])) / ms[0]]
                for work, ms in comparisons(moca, long_gop, clips)
            ]
            print_table(["work, ms", "mocaviewer", *(peer.__name__ for peer in PEERS), "ratio"], rows)
            rows = [playback(moca, 439, stride) for stride in (1, -1, 2, -2)]
            print_table(["playing 3 × MoCA", "late %", "CPU % of one core"], rows)
        finally:
            os.environ["MOCAVIEWER_HOME"] = home


if __name__ == "__main__":
    run_from_command_line(main)
