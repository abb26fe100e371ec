"""A video with no motion capture, as a recording with a sample per frame."""

from pathlib import Path

import numpy as np

from mocaviewer.model import Camera, Recording, Setup
from mocaviewer.video import open_video


def read_video(path: Path, setup: Setup) -> Recording:
    with open_video(path) as video:
        frames, times, fps, notes = len(video), video.times, float(video.fps), [video.note]
    if np.abs(times * fps - np.arange(frames)).max() > 0.5:
        notes.append("The frames are unevenly spaced, so a sample's number may differ from its frame's.")
    # A corrected rate, as for slow-motion footage, keeps one sample per frame.
    rate = setup.rate or fps
    camera = Camera(str(path), path.stem, pace=fps / rate)
    return Recording(
        np.empty((frames, 0, 3)),
        (),
        rate,
        path=path,
        found_cameras=(camera,),
        notes=tuple(filter(None, notes)),
    )
