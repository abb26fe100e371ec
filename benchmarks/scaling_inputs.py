"""What a lab has on its disk, at the usual size or `scale` times that. Each input is made on first use."""

import json
import os
import shutil
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

import mocaviewer as mv
from mocaviewer import experiment
from mocaviewer.demo.walker import Walker
from mocaviewer.experiment.record import Display, Response
from mocaviewer.experiment.runs import OpenRun
from mocaviewer.experiment.timing import FrameTiming
from mocaviewer.video.writer import VideoWriter

_LABELS = ("stir", "pour", "reach", "rest")


class Inputs:
    """`data` is the folder of real files, and `folder` takes what is made from them."""

    def __init__(self, data: Path, folder: Path, scale: int) -> None:
        self._moca = data / "moca/data"
        self._folder = folder
        self._scale = scale
        self._outputs = count()

    def output(self, suffix: str = "") -> Path:
        """A name that is not in use."""
        return self._place("out", f"{next(self._outputs)}{suffix}")

    @cached_property
    def take(self) -> Path:
        """MoCA's `mixing_tr` of 20 s with labelled cuts, short gaps, and a tier of 200 intervals."""
        rec = mv.load(self._moca / "mocap/training/mixing_tr.mat")
        rec = self._repeated(rec, 0, rec.sample_count)
        positions = rec.positions.copy()
        positions[np.arange(len(positions)) % 200 > 194, 0] = np.nan
        rec = replace(rec, positions=positions)
        rec = rec.with_labels([_LABELS[k % 4] for k in range(len(rec.instances))])
        starts = np.linspace(0, rec.sample_count - 20, 200 * self._scale).astype(int).tolist()
        intervals = [mv.Interval(start, start + 6, _LABELS[k % 4]) for k, start in enumerate(starts)]
        return self._saved(
            rec.with_tier(mv.IntervalTier("coding", items=tuple(intervals))), "take", "take.mat"
        )

    @cached_property
    def elan(self) -> Path:
        path = self._place("elan", "take.eaf")
        mv.export(self.take, path, "tiers")
        return path

    @cached_property
    def walk(self) -> Path:
        """Ten strides of 35 markers, with their events."""
        markers = Walker().markers(np.arange(1100 * self._scale) / 110)
        rec = mv.Recording(np.stack(list(markers.values()), axis=1), tuple(markers), 100.0)
        path = self._saved(rec, "walk", "walk.c3d")
        mv.save(mv.load(path).with_events(mv.propose_gait_events(rec)))
        return path

    @cached_property
    def dataset(self) -> Path:
        """MoCA's 20 training streams. Two people have annotated each, a few samples apart."""
        random = np.random.default_rng(0)
        for copy in range(self._scale):
            for source in sorted((self._moca / "mocap/training").glob("*.mat")):
                path = self._place(f"dataset/{copy}/training", source.name)
                shutil.copyfile(source, path)
                rec = mv.load(path)
                for name in ("first", "second"):
                    cuts = (rec.cuts + random.integers(-3, 4, len(rec.cuts))).clip(0, rec.sample_count - 1)
                    mv.save(mv.load(path, annotator=name).with_cuts(cuts), annotator=name)
        return self._folder / "dataset"

    @cached_property
    def kinect_samples(self) -> Path:
        """500 folders as AIR-Act2Act has them, of one sample with three depth maps."""
        joints = [{"x": 0.01 * k, "y": 0.05 * k, "z": 2.5} for k in range(25)]
        skeletons = self._place("kinect-parts", "sample.joint")
        skeletons.write_text(json.dumps([[{"joints": joints}]] * 100))
        depth = self._place("kinect-parts", "depth.png")
        cv2.imwrite(str(depth), np.full((424, 512), 2500, np.uint16))
        for number in range(500 * self._scale):
            name = f"C001P{number // 50 + 1:03}A{number // 5 % 10 + 1:03}S{number % 5 + 1:03}"
            os.link(skeletons, self._place(f"kinect/{name}", f"{name}.joint"))
            for frame in range(3):
                os.link(depth, self._place(f"kinect/{name}/{name}_depth", f"frame_{frame:03}.png"))
        return self._folder / "kinect"

    @cached_property
    def video(self) -> Path:
        """MoCA's dish video of 15 s at 320×240. Its packets are repeated, which takes no encoding."""
        once = self._place("once", "dish.mp4")
        size = 320, 240
        dish = self._moca / "video/test/DISH_TE_1.avi"
        with mv.open_video(dish) as frames, VideoWriter(once, size, 30) as writer:
            for picture in frames.frames(size=size):
                writer.write(picture)
        path = self._place("video", "dish.mp4")
        with av.open(str(once)) as source, av.open(str(path), "w") as target:
            original = source.streams.video[0]
            stream = target.add_stream_from_template(original)
            for repeat in range(self._scale):
                source.seek(0)
                for packet in source.demux(original):
                    if packet.size:
                        packet.pts += repeat * original.duration
                        packet.dts += repeat * original.duration
                        packet.stream = stream
                        target.mux(packet)
        return path

    @cached_property
    def filmed(self) -> Path:
        """The markers that go with `video`."""
        rec = self._repeated(mv.load(self._moca / "mocap/test/dish_test.mat"), 612, 2075)
        return self._saved(rec.with_cameras([mv.Camera(str(self.video), "dish")]), "filmed", "dish.mat")

    @cached_property
    def design(self) -> Path:
        """The default experiment on `dataset`."""
        path = self._place("experiment", "pilot.toml")
        experiment.write_design(experiment.Design(dataset=str(self.dataset)), path)
        return path

    @cached_property
    def runs(self) -> Path:
        """Ten participants, who are always right."""
        design = experiment.Design(dataset=str(self._moca / "mocap/training"))
        pool = experiment.load_pool(design)
        folder = self._folder / "runs"
        timing = FrameTiming(60, 0, 17, 60)
        display = Display("simulated", (1920, 1080), 60.0, False)
        for participant in range(10 * self._scale):
            opened = OpenRun(pool, str(participant + 1), folder)
            for trial in opened.run.plan.sequence:
                opened.run.responses.append(Response(trial.correct, 1.0, timing, display, ""))
            opened.save()
            opened.close()
        return folder

    def _repeated(self, rec: mv.Recording, start: int, stop: int) -> mv.Recording:
        """These samples and their cuts, `scale` times over."""
        positions = np.tile(rec.positions[start:stop], (self._scale, 1, 1))
        cuts = rec.cuts[(rec.cuts >= start) & (rec.cuts < stop)] - start
        repeats = (stop - start) * np.arange(self._scale)
        return mv.Recording(positions, rec.marker_names, rec.rate).with_cuts(
            np.add.outer(repeats, cuts).ravel()
        )

    def _saved(self, rec: mv.Recording, folder: str, name: str) -> Path:
        path = self._place(folder, name)
        mv.save(rec, path)
        return path

    def _place(self, folder: str, name: str) -> Path:
        (self._folder / folder).mkdir(parents=True, exist_ok=True)
        return self._folder / folder / name
