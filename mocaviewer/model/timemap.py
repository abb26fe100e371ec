"""The one mapping between seconds, samples and each camera's frames."""

from collections.abc import Sequence

import numpy as np

from mocaviewer.model.arrays import Floats

# Keeps an instant that lies exactly between two frames from falling either way by rounding.
_TIE = 1e-7
# For stepping where no video covers the playhead.
_USUAL_FPS = 30.0


class TimeMap:
    """Sample 0 is at 0 s. Cameras are given by their position in the recording's `cameras`.

    `frame_seconds` holds each camera's `Camera.mocap_seconds`, or None while its video is not open.
    """

    def __init__(self, rate: float, sample_count: int, frame_seconds: Sequence[Floats | None] = ()) -> None:
        self.rate, self.sample_count = rate, sample_count
        self.frame_seconds = tuple(frame_seconds)
        self._frame_edges = [self._edges(times) for times in frame_seconds]

    def _edges(self, times: Floats | None) -> Floats | None:
        """(frames + 1,) seconds at which one frame gives way to the next."""
        if times is None:
            return None
        first_interval = last_interval = 1 / self.rate
        if len(times) > 1:
            first_interval, last_interval = times[1] - times[0], times[-1] - times[-2]
        start, end = times[0] - first_interval / 2, times[-1] + last_interval / 2
        middles = (times[:-1] + times[1:]) / 2
        return np.concatenate([[start], middles, [end]]) - _TIE

    def seconds(self, sample: float) -> float:
        return sample / self.rate

    def sample_at(self, seconds: float) -> int:
        """The nearest sample of the recording."""
        return self.clamp(round(seconds * self.rate))

    def clamp(self, sample: int) -> int:
        return min(max(sample, 0), self.sample_count - 1)

    def frame_at(self, camera: int, sample: float) -> int | None:
        """The frame nearest to `sample`, or None where the video does not cover it."""
        edges = self._frame_edges[camera]
        if edges is None:
            return None
        frame = int(edges.searchsorted(self.seconds(sample), side="right")) - 1
        if 0 <= frame < len(edges) - 1:
            return frame
        return None

    def frames_at(self, sample: float) -> tuple[int | None, ...]:
        return tuple(self.frame_at(camera, sample) for camera in range(len(self._frame_edges)))

    def next_change(self, sample: int, direction: int) -> int | None:
        """The nearest sample that way at which the first camera that covers `sample` shows another frame."""
        for camera, edges in enumerate(self._frame_edges):
            frame = self.frame_at(camera, sample)
            if edges is None or frame is None:
                continue
            first_of_this, first_of_next = np.ceil(edges[frame : frame + 2] * self.rate)
            if direction > 0:
                return int(first_of_next)
            return int(first_of_this) - 1
        return None

    def sample_of_frame(self, camera: int, frame: int) -> int:
        """The sample nearest to a frame. It lies outside the recording if the frame does."""
        times = self.frame_seconds[camera]
        if times is None:
            raise ValueError(f"the video of camera {camera} is not open")
        return round(float(times[frame]) * self.rate)

    def step_frames(self, sample: int, frames: int) -> int:
        """The sample `frames` video frames away, by the first camera that covers both ends."""
        target = sample + round(frames * self.rate / _USUAL_FPS)
        for camera, times in enumerate(self.frame_seconds):
            frame = self.frame_at(camera, sample)
            if times is not None and frame is not None and 0 <= frame + frames < len(times):
                target = self.sample_of_frame(camera, frame + frames)
                break
        if target == sample:
            # A camera faster than the markers would otherwise never leave the sample.
            target += int(np.sign(frames))
        return self.clamp(target)
