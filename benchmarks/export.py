"""Exports and statistics against the scripts that a lab would write for the same job."""

import csv
import itertools
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np
from scipy.io import loadmat

import mocaviewer as mv
from benchmarks.common import run_from_command_line, seconds
from mocaviewer.model import Camera, TimeMap

Work = Callable[[Path], object]
_ROUNDS = 2


def frame_spans(rec: mv.Recording) -> list[tuple[int, int]]:
    with mv.open_video(rec.cameras[0].path) as video:
        timemap = TimeMap(rec.rate, rec.sample_count, [rec.cameras[0].mocap_seconds(video.times)])
    frames = [timemap.frame_at(0, cut) for cut in rec.index.cuts]
    return list(itertools.pairwise(frame for frame in frames if frame is not None))


def opencv_clips(video: str, spans: list[tuple[int, int]], folder: Path) -> None:
    capture = cv2.VideoCapture(video)
    size = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    for k, (first, last) in enumerate(spans):
        clip = cv2.VideoWriter(str(folder / f"{k}.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 30, size)
        capture.set(cv2.CAP_PROP_POS_FRAMES, first)
        for _ in range(first, last + 1):
            clip.write(capture.read()[1])
        clip.release()


def opencv_frames(video: str, first: int, last: int, folder: Path) -> None:
    capture = cv2.VideoCapture(video)
    for frame in range(last + 1):
        capture.grab()
        if frame >= first and frame % 15 == 0:
            cv2.imwrite(str(folder / f"{frame}.jpg"), capture.retrieve()[1])


def csv_instances(rec: mv.Recording, folder: Path) -> None:
    with (folder / "instances.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        for k, (start, stop, label) in enumerate(rec.instances, 1):
            for column, marker in enumerate(rec.marker_names):
                track = rec.positions[start : stop + 1, column].astype(float).round(6).tolist()
                writer.writerows(
                    (rec.name, k, label, marker, row + 1, row / rec.rate, *xyz, 0)
                    for row, xyz in enumerate(track, start)
                )


def numpy_statistics(training: Path, folder: Path) -> list[object]:
    rows: list[object] = []
    for path in sorted(training.glob("*.mat")):
        variables = loadmat(path)
        palm, index = variables["PALM"], variables["index"].ravel().astype(int)
        parts = [palm[a - 1 : b] for a, b in itertools.pairwise(index)]
        velocities = [np.gradient(part, axis=0) for part in parts]
        rows += [
            np.mean([np.nanstd(each, axis=0, ddof=1) for each in all_], axis=0)
            for all_ in (parts, velocities)
        ]
        rows.append(np.median([np.nanmedian(np.linalg.norm(each, axis=1)) for each in velocities]))
    return rows


def repeated(rec: mv.Recording, times: int, video: Path) -> mv.Recording:
    """The part of a take that its video covers, several times over, as H.264 with a keyframe every 250."""
    with av.open(rec.cameras[0].path) as source, av.open(str(video), "w") as target:
        stream = target.add_stream("libx264", 30, options={"preset": "ultrafast", "g": "250"})
        frames = [frame.reformat(646, 482) for frame in source.decode(video=0)]
        stream.codec_context.width, stream.codec_context.height = 646, 482
        for number, frame in enumerate(frames * times):
            frame.pts, frame.time_base, frame.pict_type = number, 1 / stream.average_rate, 0
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    first, length = round(rec.cameras[0].offset * rec.rate), round(len(frames) / 30 * rec.rate)
    positions = np.resize(rec.positions[first : first + length], (length * times, *rec.positions.shape[1:]))
    longer = replace(rec.with_cuts([]), positions=positions, found_cameras=(Camera(str(video), "long"),))
    return longer.with_cuts(np.add.outer(length * np.arange(times), rec.cuts - first).ravel())


def compare(name: str, ours: Work, peer_name: str, peer: Work, scratch: Path) -> None:
    """The best of a few interleaved rounds, by the clock and by processor time."""
    best = np.full((2, 2), np.inf)
    for _, (k, work) in itertools.product(range(_ROUNDS), enumerate((ours, peer))):
        folder, start = Path(tempfile.mkdtemp(dir=scratch)), time.process_time()
        best[k] = np.minimum(best[k], (seconds(partial(work, folder)), time.process_time() - start))
        shutil.rmtree(folder)
    clock, processor = best[1] / best[0]
    times = f"{best[0, 0]:7.2f} s  {peer_name:12}{best[1, 0]:7.2f} s"
    print(f"{name:28}{times}  {clock:4.1f}×  ({processor:.1f}× by processor time)")


def main(data: Path) -> None:
    """Time exports of MoCA's dish_test and of a take ten times as long, and the training statistics."""
    mocap = data / "moca" / "data" / "mocap"
    with tempfile.TemporaryDirectory() as name:
        scratch, dish = Path(name), mv.load(mocap / "test" / "dish_test.mat")
        for size, rec in (("dish_test", dish), ("10× H.264", repeated(dish, 10, scratch / "long.mp4"))):
            video, spans = rec.cameras[0].path, frame_spans(rec)
            for what, suffix, peer_name, peer in (
                ("clips", "mp4", "OpenCV", partial(opencv_clips, video, spans)),
                ("frames", "jpg", "OpenCV", partial(opencv_frames, video, spans[0][0], spans[-1][1])),
                ("instances", "csv", "csv module", partial(csv_instances, rec)),
            ):
                compare(
                    f"{what}, {size}",
                    partial(mv.export, rec, what=what, format=suffix),
                    peer_name,
                    peer,
                    scratch,
                )
        training = mocap / "training"
        compare(
            "statistics, training",
            lambda _: mv.statistics(training).actions,
            "NumPy loop",
            partial(numpy_statistics, training),
            scratch,
        )
        taken = seconds(partial(mv.export, dish, scratch / "view.mp4"))
        print(f"{'view, dish_test':28}{taken:7.2f} s  for {dish.duration:.1f} s of video")


if __name__ == "__main__":
    run_from_command_line(main)
