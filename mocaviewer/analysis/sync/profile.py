"""A video's motion profile on the recording's clock, and proposals from it where there are no markers."""

from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from mocaviewer import segmentation
from mocaviewer.analysis.sync.flow import VideoMotion, video_motion
from mocaviewer.model import Camera, Channel, Ints, Recording
from mocaviewer.progress import Progress, no_progress


def motion_profile(rec: Recording, camera: Camera, motion: VideoMotion) -> Channel:
    """The mean speed of the picture at each sample; NaN where the video does not reach."""
    seconds = (np.arange(rec.sample_count) / rec.rate - camera.offset) / camera.pace
    values = np.full(rec.sample_count, np.nan)
    if len(motion.speed):
        margin = motion.times[1]
        covered = (seconds > -margin) & (seconds < motion.times[-1] + margin)
        values[covered] = np.interp(seconds[covered], motion.middles, motion.speed)
    return Channel(camera.name, values, rec.rate, "px/s", "video")


def dynamic_instants(rec: Recording, profile: Channel) -> Ints:
    """The samples at which the video's movement starts, stops, or slows and picks up again."""
    video_alone = Recording(np.empty((rec.sample_count, 0, 3)), (), rec.rate, channels=(profile,))
    return segmentation.propose_dynamic_instants(video_alone).cuts


def with_motion_profile(rec: Recording, progress: Progress = no_progress) -> Recording:
    """Ready to propose from: without markers, that takes the first camera's motion profile."""
    if rec.marker_names or not rec.cameras or any(channel.kind == "video" for channel in rec.channels):
        return rec
    profile = motion_profile(rec, rec.cameras[0], video_motion(rec.cameras[0].path, progress))
    return replace(rec, channels=(*rec.channels, profile))


@wraps(segmentation.propose_cuts)
def propose_cuts(
    rec: Recording, *, like: Recording | None = None, **options: Any
) -> list[segmentation.Proposal]:
    return segmentation.propose_cuts(
        with_motion_profile(rec), like=like and with_motion_profile(like), **options
    )
