"""Frame numbers of a video that is a recording by itself. If its rate varies, they are not its samples."""

from collections.abc import Iterable

import numpy as np

from mocaviewer.io.tiers.placing import Span
from mocaviewer.model import Floats, Recording, TimeMap


def timed_by_frames(spans: list[Span], rec: Recording) -> list[Span]:
    """Spans whose frames were taken for samples, at the true times of those frames."""
    times = _uneven_frame_times(rec)
    if times is None:
        return spans

    def true_time(seconds: float) -> float:
        frame = round(seconds * rec.rate)
        nearest = min(max(frame, 0), len(times) - 1)
        return float(times[nearest]) + (frame - nearest) / rec.rate

    return [span.retimed(true_time) for span in spans]


def frames_of(samples: Iterable[int], rec: Recording) -> dict[int, int]:
    """The frame that each sample shows, from 0; the sample itself unless the rate varies."""
    times = _uneven_frame_times(rec)
    if times is None:
        return {sample: sample for sample in samples}
    timemap = TimeMap(rec.rate, rec.sample_count, [times])
    shown = {}
    for sample in samples:
        frame = timemap.frame_at(0, sample)
        if frame is None:
            frame = len(times) - 1
        shown[sample] = frame
    return shown


def _uneven_frame_times(rec: Recording) -> Floats | None:
    from mocaviewer.video import open_video

    camera = next((each for each in rec.found_cameras if each.path == str(rec.path)), None)
    if camera is None:
        return None
    with open_video(camera.path) as video:
        times = camera.mocap_seconds(video.times)
    if np.array_equal(np.round(times * rec.rate), np.arange(rec.sample_count)):
        return None
    return times
