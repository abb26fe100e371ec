"""A video with no motion capture, as a recording with a sample per frame."""

from pathlib import Path

import numpy as np

from mocaviewer.model import Camera, Recording, Setup
from mocaviewer.video import open_video


def read_video(path: Path, setup: Setup) -> Recording:
    with open_video(path) as video:
        frames, span, fps = len(video), float(video.times[-1] - video.times[0]), float(video.fps)
    notes: tuple[str, ...] = ()
    samples = round(span * fps) + 1
    if samples != frames:
        notes = (f"The video's {frames} frames are unevenly spaced; its time is cut into {samples} samples.",)
    # A corrected rate, as for slow-motion footage, keeps one sample per frame.
    rate = setup.rate or fps
    camera = Camera(str(path), path.stem, pace=fps / rate)
    return Recording(np.empty((samples, 0, 3)), (), rate, path=path, found_cameras=(camera,), notes=notes)
