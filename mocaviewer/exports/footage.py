"""Exports of video: a clip per instance, and frames by label."""

import glob
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from mocaviewer.analysis.folders import default_label
from mocaviewer.exports.names import safe_name
from mocaviewer.exports.source import Output, Source, without_shared_cuts
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.model import Floats, Instance, TimeMap
from mocaviewer.progress import Progress
from mocaviewer.wording import first_few

_MOST_LISTED = 8


def plan_clips(source: Source, folder: Path) -> list[Output]:
    """Only instances that a video shows whole, since part of one would pass for all of it."""
    outputs = []
    for camera, camera_name in source.cameras.items():
        uncovered = []
        for number, instance in source.instances.items():
            first = source.timemap.frame_at(camera, instance.start)
            last = source.timemap.frame_at(camera, instance.stop)
            if first is None or last is None:
                uncovered.append(str(number))
                continue
            path = folder / _clip_name(source, number, instance.label, camera_name)
            outputs.append(Output(path, partial(_write_clip, source, camera, range(first, last + 1))))
        if uncovered:
            numbers = first_few(uncovered, _MOST_LISTED)
            source.notes.append(f"no clips of the instances that {camera_name} does not cover: {numbers}")
    _note_leftovers(source, folder.glob("*"), rf"_\d+_(.*_)?({_any_camera(source)})", outputs)
    return outputs


def _clip_name(source: Source, number: int, label: str, camera_name: str) -> str:
    digits = max(2, len(str(len(source.all_instances))))
    parts = [source.name, f"{number:0{digits}}"]
    if label:
        parts.append(safe_name(label))
    return "_".join([*parts, camera_name]) + source.suffix


def plan_frames(source: Source, folder: Path) -> list[Output]:
    """Frames at even steps from the start of each video, in a folder for each label."""
    by_folder = source.options.label_by_folder
    if by_folder and source.folder:
        # The label's folder takes the place of the recording's, which has the same name.
        folder = folder.parent
    stretches = _labelled_stretches(source)
    outputs: dict[Path, Output] = {}
    for camera, camera_name in source.cameras.items():
        frames = _frames_at_steps(source.video(camera).times, source.options.every)
        samples = np.array([source.timemap.sample_of_frame(camera, frame) for frame in frames])
        stem = source.name
        if camera_name != source.name:
            stem += f"_{camera_name}"
        for stretch in stretches:
            first, stop = samples.searchsorted([stretch.start, stretch.stop + 1])
            for frame in frames[first:stop]:
                path = folder / safe_name(stretch.label) / f"{stem}_{frame + 1:06}{source.suffix}"
                outputs[path] = Output(path, partial(_write_frame, source, camera, frame))
    if not by_folder:
        earlier = folder.glob(f"*/{glob.escape(source.name)}_*")
        _note_leftovers(source, earlier, rf"(_({_any_camera(source)}))?_\d{{6,}}", outputs.values())
    return list(outputs.values())


def _labelled_stretches(source: Source) -> list[Instance]:
    """The samples to take frames from, with their label. Without cuts, that is the whole take."""
    instances = source.kept_instances
    if not source.all_instances:
        instances = [Instance(0, source.rec.sample_count - 1, "")]
    fallback = default_label(source.path, any(instance.label for instance in instances))
    stretches = []
    for start, stop, label in without_shared_cuts(instances):
        if source.options.label_by_folder:
            label = source.path.parent.name
        stretches.append(Instance(max(start, source.first), min(stop, source.last), label or fallback))
    return stretches


def _frames_at_steps(times: Floats, seconds: float) -> list[int]:
    """The frames nearest to each multiple of `seconds` since the first, given each frame's time."""
    times = times - times[0]
    steps = TimeMap(1 / seconds, 1, [times])
    nearest = {steps.frame_at(0, step) for step in range(int(times[-1] / seconds) + 2)}
    return sorted(frame for frame in nearest if frame is not None)


def _any_camera(source: Source) -> str:
    """A regular expression for the cameras' names."""
    return "|".join(map(re.escape, source.cameras.values()))


def _note_leftovers(source: Source, files: Iterable[Path], tail: str, outputs: Iterable[Output]) -> None:
    """After cuts or labels change, an earlier export's files would pass for part of this one.

    `tail` is a regular expression for what follows the recording's name in the name of such a file.
    """
    pattern = re.compile(re.escape(source.name) + tail)
    alike = {file for file in files if file.suffix == source.suffix and pattern.fullmatch(file.stem)}
    leftovers = alike - {output.path for output in outputs}
    if leftovers:
        examples = f"{len(leftovers)}, such as {min(leftovers)}"
        source.notes.append(f"files of an earlier export that this one does not make: {examples}")


def _write_clip(source: Source, camera: int, frames: range, path: Path, progress: Progress) -> None:
    from mocaviewer.exports.clips import write_clip

    write_clip(source.decoder(camera), frames, path, progress)


def _write_frame(source: Source, camera: int, frame: int, path: Path, progress: Progress) -> None:
    import cv2

    from mocaviewer.video.pixels import Converter

    decoder = source.decoder(camera)
    picture = Converter(decoder.geometry).array(decoder.decode(frame), decoder.geometry.size, "bgr24")
    write_atomically(path, cv2.imencode(source.suffix, picture)[1].tobytes())
