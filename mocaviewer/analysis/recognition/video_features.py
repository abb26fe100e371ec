"""Per-sample features of a view: its optical flow and, with the frame network, what is in view."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from mocaviewer.analysis.recognition.clips import Clips, clips_in
from mocaviewer.analysis.recognition.features import FRAMES
from mocaviewer.analysis.recognition.flow_descriptors import STILL, describe_flow
from mocaviewer.analysis.recognition.staging import Staging
from mocaviewer.errors import FileError
from mocaviewer.model import Floats, Instance, Recording
from mocaviewer.model.source import FromVideo
from mocaviewer.progress import Progress, no_progress, part, share_of
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.flow import GRID, flow_in_cells
from mocaviewer.signals.frame_network import frame_embeddings
from mocaviewer.signals.sampling import weighted_median

_FLOW_VALUES = GRID * GRID * 3
# The network's 512 numbers are turned onto this many fixed axes, so that they weigh about as the flow does.
_LOOK_VALUES = 96
# A video does not tell how far away things are, so its usual movement is taken to be this active.
_USUAL_ACTIVITY = 3.0


class _Series(NamedTuple):
    """(rows, values) that were measured at these seconds of a video."""

    times: Floats
    values: Floats

    def at(self, seconds: Floats) -> Floats:
        """Straight lines between the rows. The ends are held."""
        place = np.interp(seconds, self.times, np.arange(len(self.times)))
        before = place.astype(np.intp)
        after = np.minimum(before + 1, len(self.times) - 1)
        share = (place - before).astype(np.float32)[:, None]
        return self.values[before] * (1 - share) + self.values[after] * share


class VideoFeatures:
    """The `SampleFeatures` of views. A sample holds the flow's cells, then what the network sees."""

    def __init__(self, video: FromVideo) -> None:
        self._video = video
        self._measured: dict[str, list[_Series]] = {}

    @property
    def settings(self) -> object:
        return "video", self._video.network

    @property
    def value_count(self) -> int:
        """How many values a sample has."""
        if self._video.network:
            return _FLOW_VALUES + _LOOK_VALUES
        return _FLOW_VALUES

    def readable(self, views: Sequence[Recording], progress: Progress) -> list[int]:
        """Measure the videos, passing over any but the first that is missing or damaged.

        Returns the positions of the views that could be measured.
        """
        positions = []
        for position, view in enumerate(views):
            try:
                self._series(view, share_of(progress, position, len(views)))
            except FileError as error:
                if position == 0 or Path(error.path) != Path(view.cameras[0].path):
                    raise
            else:
                positions.append(position)
        return positions

    def samples(self, rec: Recording) -> Floats:
        """(samples, values, 1). Nothing moves where the video does not reach."""
        seconds = _video_seconds(rec)
        values = np.hstack([series.at(seconds) for series in self._series(rec)])
        values[~self._is_filmed(rec), :_FLOW_VALUES] = 0
        return values[..., None]

    def filmed(self, view: Recording, instances: Sequence[Instance]) -> dict[int, Instance]:
        """By their position, the instances that the video shows half of or more, cut down to that part."""
        shown = np.flatnonzero(self._is_filmed(view))
        if not len(shown):
            return {}
        parts = {}
        for number, each in enumerate(instances):
            start = max(each.start, int(shown[0]))
            stop = min(each.stop, int(shown[-1]))
            if stop - start >= (each.stop - each.start) / 2:
                parts[number] = Instance(start, stop, each.label)
        return parts

    def filmed_only(
        self, views: Sequence[Recording], instances: Sequence[Sequence[Instance]], progress: Progress
    ) -> tuple[list[Recording], list[list[Instance]]]:
        """The views that show any of their instances, and what they show of them."""
        kept_views, kept_instances = [], []
        for done, (view, own) in enumerate(zip(views, instances, strict=True)):
            # The slow part is done here, where it can be watched and cancelled.
            self._series(view, share_of(progress, done, len(views)))
            filmed = list(self.filmed(view, own).values())
            if filmed:
                kept_views.append(view)
                kept_instances.append(filmed)
        return kept_views, kept_instances

    def clips(self, views: Sequence[Recording], instances: Sequence[Sequence[Instance]]) -> Clips:
        return clips_in([self.samples(view) for view in views], [view.rate for view in views], instances)

    def activity(self, samples: Floats, rate: float) -> Floats:
        speed = smooth(samples[:, 2:_FLOW_VALUES:3, 0].mean(axis=1), 0.03 * rate)
        return speed / max(weighted_median(speed) / _USUAL_ACTIVITY, 2 * STILL)

    def describe(self, clips: Clips) -> Floats:
        descriptors = []
        for rows in clips.batches():
            batch = clips[rows]
            cells, look = _flow_and_look(batch)
            flow = describe_flow(cells, batch.seconds, np.zeros((len(batch), 2)))
            descriptors.append(np.hstack([flow, look]))
        return np.concatenate(descriptors)

    def describe_augmented(
        self, clips: Clips, staging: Staging, random: np.random.Generator, progress: Progress
    ) -> Floats:
        flows, looks = [], []
        for rows in clips.batches():
            progress(rows.start / len(clips))
            batch = clips[rows]
            cells, look = _flow_and_look(batch)
            cells = _refilmed(cells, staging[rows], random)
            seconds = batch.seconds * np.exp(random.normal(0, 0.25, len(batch)))
            flows.append(describe_flow(cells, seconds, random.normal(0, 0.06, (len(batch), 2))))
            looks.append(look)
        look = np.concatenate(looks)
        # Within a take the picture hardly changes, which would make its every detail seem to matter.
        noise = 0.7 * look.std(axis=0) * random.standard_normal(look.shape, dtype=np.float32)
        return np.hstack([np.concatenate(flows), look + noise])

    def describe_retakes(self, clips: Clips, random: np.random.Generator, progress: Progress) -> Floats:
        """The descriptors of one made-up take of each clip."""
        return self.describe_augmented(clips, Staging.unchanged(len(clips)), random, progress)

    def of_courses(self) -> "VideoFeatures":
        """The flow's descriptors hold its trends, and serve for this too."""
        return self

    def _series(self, view: Recording, progress: Progress = no_progress) -> list[_Series]:
        path = view.cameras[0].path
        if path not in self._measured:
            self._measured[path] = _measure(path, self._video, progress)
        return self._measured[path]

    def _is_filmed(self, view: Recording) -> NDArray[np.bool_]:
        times = self._series(view)[0].times
        # The first row stands for the time from frame 0 to twice its own.
        step = 2 * times[0]
        seconds = _video_seconds(view)
        return (seconds >= times[0] - step) & (seconds <= times[-1] + step)


def _measure(path: str, video: FromVideo, progress: Progress) -> list[_Series]:
    series = []
    if video.network:
        # First, so that a missing network is found out at once.
        times, embeddings = frame_embeddings(path, video.models, part(progress, 0, 0.5))
        series.append(_Series(times, dct(embeddings, norm="ortho")[:, 1 : _LOOK_VALUES + 1]))
        progress = part(progress, 0.5, 1)
    times, cells = flow_in_cells(path, progress)
    if not len(cells):
        raise FileError(path, "has a single frame, so it shows no movement")
    middles = (times[:-1] + times[1:]) / 2 - times[0]
    return [_Series(middles, cells.reshape(len(cells), -1)), *series]


def _video_seconds(view: Recording) -> Floats:
    """For each sample, the seconds since the video's first frame."""
    camera = view.cameras[0]
    return camera.video_seconds(np.arange(view.sample_count) / view.rate)


def _flow_and_look(clips: Clips) -> tuple[Floats, Floats]:
    """Each clip's cells at `FRAMES` steps, and the mean of what the network sees in it."""
    values = clips.resampled(FRAMES)[..., 0]
    cells = values[..., :_FLOW_VALUES].reshape(len(clips), FRAMES, GRID, GRID, 3)
    return cells, values[..., _FLOW_VALUES:].mean(axis=1)


def _refilmed(cells: Floats, staging: Staging, random: np.random.Generator) -> Floats:
    """The flow as a camera that stands a little otherwise would have seen it in another take."""
    count = len(cells)
    backwards = staging.linking & (random.random(count) < 0.5)
    cells[backwards] = cells[backwards, ::-1] * (-1, -1, 1)

    angle = random.normal(0, np.radians(15), count)
    stretch = np.exp(random.normal(0, 0.2, count))
    change = np.zeros((count, 3, 3), dtype=np.float32)
    change[:, 0, 0] = np.cos(angle) * stretch
    change[:, 0, 1] = np.sin(angle) / stretch
    change[:, 1, 0] = -np.sin(angle) * stretch
    change[:, 1, 1] = np.cos(angle) / stretch
    change[:, 2, 2] = 1

    values = cells.reshape(count, -1, 3)
    amount = values[..., 2].mean(axis=1)
    # In a pause a person still stirs, or else the picture does not change at all.
    stirring = 0.2 * STILL * np.exp(random.normal(0, 1.5, count))
    gain_in_pause = np.minimum(stirring / (amount + 1e-9), 0.1)
    gain = np.where(staging.frozen, gain_in_pause, np.exp(random.normal(0, 0.4, count)))
    change *= gain[:, None, None]
    return (values @ change).reshape(cells.shape)
