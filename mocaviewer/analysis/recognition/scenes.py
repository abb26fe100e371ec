"""Suggest cuts and labels for a scene, from other recordings and from what is labelled in it already."""

import numpy as np

from mocaviewer.analysis.recognition.others import (
    Recordings,
    as_recordings,
)
from mocaviewer.analysis.recognition.scene_labeller import SceneLabeller, SuggestedLabels
from mocaviewer.analysis.recognition.views import video_source
from mocaviewer.model import Recording
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.progress import Progress, no_progress, part


class _LastLabeller:
    """The labeller that was made last, and what of. After a correction it is asked again."""

    def __init__(self) -> None:
        self._last: tuple[list[Recording], FromVideo | None, SceneLabeller] | None = None

    def __call__(
        self, scene: Recording, others: Recordings, progress: Progress, source: Source = None
    ) -> SceneLabeller:
        video = video_source(source, [scene])
        inputs = [scene.with_cuts([]), *as_recordings(others, video)]
        if self._last is not None:
            last_inputs, last_video, labeller = self._last
            is_alike = video == last_video and len(inputs) == len(last_inputs)
            if is_alike and all(map(_is_same, inputs, last_inputs)):
                return labeller
        labeller = SceneLabeller(scene, inputs[1:], progress, video)
        self._last = inputs, video, labeller
        return labeller


labeller_for = _LastLabeller()


def _is_same(a: Recording, b: Recording) -> bool:
    """In all that is learnt from."""
    if (a.path, a.rate, a.marker_names, a.skeleton) != (b.path, b.rate, b.marker_names, b.skeleton):
        return False
    if a.index.kept_instances != b.index.kept_instances or a.cameras != b.cameras:
        return False
    return a.positions is b.positions or np.array_equal(a.positions, b.positions, equal_nan=True)


def suggest_labels(
    rec: Recording,
    others: Recordings = (),
    *,
    keep_cuts: bool = True,
    source: Source = None,
    progress: Progress = no_progress,
) -> SuggestedLabels:
    """Suggest a label for each instance, and cuts too if there are none.

    Instances of `rec` that have a label keep their cuts and that label, and similar ones follow them. So
    correct an instance, and ask again.

    Parameters
    ----------
    rec
        The recording to label.
    others
        A folder, or recordings. It learns from the annotated ones, and never from `rec` or a copy of it.
        Without any it goes by the labels in `rec`, and gives "" to a movement that is like none of those.
    keep_cuts
        Label the instances that `rec` has. Otherwise all but its labelled instances is cut afresh.
    source
        "markers", "video" or a `FromVideo`. By default it is the video only if `rec` has no markers.
    progress
        Told how far the work is.

    Returns
    -------
    SuggestedLabels
        Where nothing is being done the label is "pause".

    Raises
    ------
    InputError
        If neither `rec` nor `others` has a label to learn.
    """
    labeller = labeller_for(rec, others, part(progress, 0, 0.9), source)
    if keep_cuts and rec.instances:
        return labeller.label(rec)
    return labeller.cut_and_label(rec, keep_cuts=keep_cuts, progress=part(progress, 0.9, 1))
