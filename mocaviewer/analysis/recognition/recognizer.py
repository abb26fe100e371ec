"""Train a recognizer, apply it, and score it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from mocaviewer.analysis.recognition import DEFAULT_METHOD, video_classifier
from mocaviewer.analysis.recognition.body import Body, body_of
from mocaviewer.analysis.recognition.classes import classed_instances
from mocaviewer.analysis.recognition.clips import Clips, clips_of
from mocaviewer.analysis.recognition.evaluation import Evaluation, Prediction
from mocaviewer.analysis.recognition.lie import lie_curve
from mocaviewer.analysis.recognition.linear import Histograms, WarpedCurves, joint_positions
from mocaviewer.analysis.recognition.motion import Motion
from mocaviewer.analysis.recognition.named_arrays import Arrays
from mocaviewer.analysis.recognition.others import Recordings, as_recordings
from mocaviewer.analysis.recognition.threads import on_one_core
from mocaviewer.analysis.recognition.video_features import VideoFeatures
from mocaviewer.analysis.recognition.views import chosen_cameras, video_source, view_of, views_of
from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Instance, Ints, Recording
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.progress import Progress, no_progress, part


class Method(Protocol):
    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays: ...

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        """(clips, classes), highest for the likeliest class."""


METHODS: dict[str, Method] = {
    "motion": Motion(),
    "histograms": Histograms(space=True, velocity=True),
    "histograms-space": Histograms(space=True, velocity=False),
    "histograms-velocity": Histograms(space=False, velocity=True),
    "lie": WarpedCurves(lie_curve),
    "positions": WarpedCurves(joint_positions),
}
FLOW, FLOW_AND_FRAMES = "flow", "flow+frames"
_NEEDS_CLASSES = "needs cut instances that are labelled, or files named after their action"
_NOTHING_TO_LEARN = f"there is nothing to learn from; training {_NEEDS_CLASSES}"
_NOTHING_TO_TEST = f"there is nothing to test on; it {_NEEDS_CLASSES}"


@dataclass(frozen=True, eq=False, repr=False)
class Recognizer:
    """A trained model. It judges each instance by that instance's own samples alone.

    Attributes
    ----------
    method
        As given to `train_recognizer`. From video it is "flow", or "flow+frames" with the network.
    classes
        What it tells apart.
    body, video
        The markers or else the cameras that it was trained on. The other is None.
    trained_on
        The names of the recordings that it learnt from. A model of the first format does not know them.
    """

    method: str
    classes: tuple[str, ...]
    body: Body | None
    arrays: Arrays
    video: FromVideo | None = None
    trained_on: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Recognizer {self.method}: {len(self.classes)} classes, {self.input_in_words}>"

    @property
    def source(self) -> str:
        """What it was trained on, and so needs: "markers" or "video"."""
        if self.video:
            return "video"
        return "markers"

    @property
    def input_in_words(self) -> str:
        if self.body:
            return f"{len(self.body.markers)} markers"
        if self.video and self.video.cameras:
            return f"video of camera {' and '.join(self.video.cameras)}"
        return "video"

    def predict(self, rec: Recording) -> list[str]:
        """The class of each instance, or of the whole recording if it has none.

        From video, the cameras that it was trained on vote or, if `rec` has none of them, all do. An
        instance that no video shows gets "".
        """
        instances = rec.instances or [Instance(0, rec.sample_count - 1, "")]
        if self.video:
            return self._predict_from_video(rec, instances, self.video)
        return self._classify([rec], [instances], no_progress)

    def evaluate(
        self, test: Recordings, *, cameras: Sequence[str] | None = None, progress: Progress = no_progress
    ) -> Evaluation:
        """Compare the predictions with the classes of some recordings.

        Parameters
        ----------
        test
            A folder, or recordings.
        cameras
            For a model of video, the cameras to test on, if not those that it was trained on. An instance
            is tested once for each of them that shows it.
        progress
            Told how far the work is.

        Returns
        -------
        Evaluation
            The predictions and their scores.
        """
        recordings = as_recordings(test, self.video or "markers")
        if self.video:
            return self._evaluate_on_video(recordings, cameras, self.video, progress)
        if cameras:
            raise InputError("the model was trained on markers, so it cannot be tested on cameras")
        recordings, instances = classed_instances(recordings, self.classes)
        if not recordings:
            raise InputError(_NOTHING_TO_TEST)
        predicted = self._classify(recordings, instances, progress)
        return Evaluation(self.method, self.classes, _predictions(recordings, instances, predicted))

    def save(self, path: Path | str) -> None:
        """Write the model as an `.npz` of plain arrays, replacing any file of that name."""
        from mocaviewer.analysis.recognition.storage import save_recognizer

        save_recognizer(self, Path(path))

    @on_one_core()
    def _classify(
        self, recordings: list[Recording], instances: list[list[Instance]], progress: Progress
    ) -> list[str]:
        assert self.body
        clips = clips_of(recordings, instances, self.body.markers)
        best: list[int] = []
        for rows in clips.batches():
            progress(rows.start / len(clips))
            best.extend(METHODS[self.method].scores(self.arrays, clips[rows], self.body).argmax(axis=1))
        progress(1.0)
        return [self.classes[k] for k in best]

    @on_one_core()
    def _predict_from_video(self, rec: Recording, instances: list[Instance], video: FromVideo) -> list[str]:
        features = VideoFeatures(video)
        views = [view_of(rec, camera) for camera in chosen_cameras(rec, video.cameras)]
        votes = np.zeros((len(instances), len(self.classes)))
        for view in views or views_of([rec], ()):
            filmed = features.filmed(view, instances)
            if filmed:
                clips = features.clips([view], [list(filmed.values())])
                votes[list(filmed)] += video_classifier.scores(self.arrays, clips, features)
        names = np.array(self.classes)[votes.argmax(axis=1)]
        return [str(name) for name in np.where(votes.any(axis=1), names, "")]

    @on_one_core()
    def _evaluate_on_video(
        self, recordings: list[Recording], cameras: Sequence[str] | None, video: FromVideo, progress: Progress
    ) -> Evaluation:
        if cameras is not None:
            video = replace(video, cameras=cameras)
        features = VideoFeatures(video)
        views, classed = classed_instances(
            views_of(recordings, video.cameras), self.classes, needs_markers=False
        )
        views, instances = features.filmed_only(views, classed, part(progress, 0, 0.9))
        if not views:
            raise InputError(_NOTHING_TO_TEST)
        scores = video_classifier.scores(self.arrays, features.clips(views, instances), features)
        predicted = [self.classes[k] for k in scores.argmax(axis=1)]
        progress(1.0)
        predictions = _predictions(views, instances, predicted, name_cameras=True)
        unfilmed = sum(map(len, classed)) - len(predictions)
        return Evaluation(self.method, self.classes, predictions, unfilmed)


def _predictions(
    recordings: list[Recording],
    instances: list[list[Instance]],
    predicted: list[str],
    *,
    name_cameras: bool = False,
) -> tuple[Prediction, ...]:
    answers = iter(predicted)
    predictions = []
    for rec, own in zip(recordings, instances, strict=True):
        camera = ""
        if name_cameras:
            camera = rec.cameras[0].name
        for each in own:
            number = rec.index.instance_at(each.start) or 0
            predictions.append(Prediction(rec.path, number, each.start, each.label, next(answers), camera))
    return tuple(predictions)


@on_one_core()
def train_recognizer(
    training: Recordings,
    *,
    method: str = DEFAULT_METHOD,
    source: Source = None,
    progress: Progress = no_progress,
) -> Recognizer:
    """Learn to tell classes of movement apart. The same input gives the same model.

    Parameters
    ----------
    training
        A folder, or recordings. An instance's class is its label, or the recording's action where the
        recording has no labels.
    method
        For markers: "motion", "histograms", "histograms-space", "histograms-velocity", "lie" or "positions".
    source
        "markers", "video" or a `FromVideo`. By default it is the video only if no recording has markers.
    progress
        Told how far the work is.

    Returns
    -------
    Recognizer
        The trained model.
    """
    if method not in METHODS:
        raise InputError(f'there is no method "{method}"; choose from {", ".join(METHODS)}')
    recordings = as_recordings(training, source)
    video = video_source(source, recordings)
    if video is None:
        recognizer = _train_on_markers(recordings, method, progress)
    elif method == DEFAULT_METHOD:
        recognizer = _train_on_video(recordings, video, progress)
    else:
        raise InputError(f'the method "{method}" is for markers, and cannot learn from video')
    progress(1.0)
    return recognizer


def _train_on_markers(recordings: list[Recording], method: str, progress: Progress) -> Recognizer:
    recordings, instances = classed_instances(recordings)
    if not recordings:
        raise InputError(_NOTHING_TO_LEARN)
    body = body_of(recordings)
    clips = clips_of(recordings, instances, body.markers)
    names, classes = _classes_of(clips)
    arrays = METHODS[method].fit(clips, classes, body, progress)
    return Recognizer(method, names, body, arrays, trained_on=_names(recordings))


def _train_on_video(recordings: list[Recording], video: FromVideo, progress: Progress) -> Recognizer:
    features = VideoFeatures(video)
    views, instances = classed_instances(views_of(recordings, video.cameras), needs_markers=False)
    views, instances = features.filmed_only(views, instances, part(progress, 0, 0.8))
    if not views:
        raise InputError(_NOTHING_TO_LEARN)
    clips = features.clips(views, instances)
    names, classes = _classes_of(clips)
    arrays = video_classifier.fit(clips, classes, features, part(progress, 0.8, 1))
    method = FLOW
    if video.network:
        method = FLOW_AND_FRAMES
    return Recognizer(method, names, None, arrays, video, _names(views))


def _classes_of(clips: Clips) -> tuple[tuple[str, ...], Ints]:
    """The names of the classes, and the position of each clip's among them."""
    names, classes = np.unique(clips.labels, return_inverse=True)
    if len(names) < 2:
        raise InputError(f'training needs at least two classes, but every instance is "{names[0]}"')
    return tuple(names.tolist()), classes


def _names(recordings: list[Recording]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(rec.name for rec in recordings))
