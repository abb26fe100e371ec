"""The step from a recording to per-sample features. Scene labelling knows recordings only through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from mocaviewer.analysis.recognition.body import Body, body_of
from mocaviewer.analysis.recognition.clips import Clips, marker_positions
from mocaviewer.analysis.recognition.features import Describer, describe_clips
from mocaviewer.analysis.recognition.scene_descriptors import describe_course, describe_with_outline
from mocaviewer.analysis.recognition.staging import Staging
from mocaviewer.analysis.recognition.variations import describe_retakes
from mocaviewer.model import Floats, Recording
from mocaviewer.progress import Progress
from mocaviewer.signals.filters import smooth
from mocaviewer.signals.kinematics import speed

_MOST_MARKERS = 12


class SampleFeatures(Protocol):
    """What is measured at each sample, and how a stretch of samples is summed up."""

    @property
    def settings(self) -> object:
        """All that the results depend on besides the recordings. Its `repr` goes into the cache's key."""

    def samples(self, rec: Recording) -> Floats:
        """(samples, points, components) values without gaps, on the recording's clock."""

    def activity(self, samples: Floats, rate: float) -> Floats:
        """(samples,) how fast things move. About 1 is a slow, deliberate movement."""

    def describe(self, clips: Clips) -> Floats:
        """(clips, descriptors) for clips of `samples`."""

    def describe_augmented(
        self, clips: Clips, staging: Staging, random: np.random.Generator, progress: Progress
    ) -> Floats:
        """As `describe`, for each clip as it might have been in another take."""

    def of_courses(self) -> "SampleFeatures":
        """The same samples, with descriptors that tell what goes on at the very middle of a clip."""


def features_for(scene: Recording, others: Sequence[Recording]) -> SampleFeatures:
    """The features that a scene and the recordings it is labelled from all have."""
    recordings = others or [scene]
    body = body_of(recordings, also_in=scene, most_markers=_MOST_MARKERS)
    if not len(body.hips) and _reaches_out(body, recordings[0]):
        # An arm has no hips to tell its heading by. The line from shoulder to hand does as well.
        body = replace(body, hips=np.array([body.root, body.lead]))
    return MarkerFeatures(body)


def _reaches_out(body: Body, rec: Recording) -> bool:
    """Whether the lead marker is mostly beside the root, and not above or below it."""
    positions = marker_positions(rec, body.markers)
    x, y, z = (positions[:, body.lead] - positions[:, body.root]).T
    return bool(np.median(np.hypot(x, y)) > np.median(np.abs(z)))


@dataclass(frozen=True, eq=False)
class MarkerFeatures:
    """The positions of a body's markers."""

    body: Body
    describer: Describer = describe_with_outline

    @property
    def settings(self) -> object:
        body = self.body
        return body.markers, body.bones.tolist(), body.hips.tolist(), body.lead, body.size

    def samples(self, rec: Recording) -> Floats:
        return marker_positions(rec, self.body.markers)

    def activity(self, samples: Floats, rate: float) -> Floats:
        """The speed of the fastest marker, in bone lengths per second."""
        smoothed = smooth(samples, 0.03 * rate)
        speeds = [speed(track, rate) for track in smoothed.swapaxes(0, 1)]
        return np.max(speeds, axis=0) / self.body.size

    def describe(self, clips: Clips) -> Floats:
        return describe_clips(clips, self.body, self.describer)

    def describe_augmented(
        self, clips: Clips, staging: Staging, random: np.random.Generator, progress: Progress
    ) -> Floats:
        return describe_retakes(clips, self.body, random, progress, self.describer, staging)

    def of_courses(self) -> "MarkerFeatures":
        return replace(self, describer=describe_course)
