"""Find the instances that move most like a given one. No labels are needed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mocaviewer.analysis.recognition.body import body_of
from mocaviewer.analysis.recognition.classes import single_action
from mocaviewer.analysis.recognition.clips import clips_of
from mocaviewer.analysis.recognition.features import describe_clips
from mocaviewer.analysis.recognition.others import Recordings, as_recordings, comparable
from mocaviewer.analysis.recognition.threads import on_one_core
from mocaviewer.analysis.recognition.variations import describe_retakes, recut
from mocaviewer.analysis.recognition.video_features import VideoFeatures
from mocaviewer.analysis.recognition.views import cameras_like, own_camera, video_source, view_of
from mocaviewer.errors import InputError
from mocaviewer.model import Floats, Instance, Ints, Recording
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.progress import Progress, no_progress, part

_RETAKES = 3000
_AXES = 40
_SHRINKAGE = 0.3


@dataclass(frozen=True)
class SimilarInstance:
    """An instance, counted from 0, with its label or its recording's action.

    `similarity` is 1 for the same movement and about 0 for an unrelated one.
    """

    recording: Recording
    instance: int
    label: str
    similarity: float


class _Described(NamedTuple):
    """A row for each instance or, from video, for each view of one.

    `retakes` are the descriptors of made-up takes of the rows that were `drawn`.
    """

    owners: Ints
    numbers: Ints
    descriptors: Floats
    drawn: Ints
    retakes: Floats


class SimilarityIndex:
    """Places every instance so that what differs between takes of one movement counts least.

    With `video`, the first recording is seen through one camera and the others through those like it.
    """

    @on_one_core()
    def __init__(
        self, recordings: list[Recording], progress: Progress = no_progress, video: FromVideo | None = None
    ) -> None:
        self._recordings = recordings
        if video:
            described = _describe_video(recordings, video, progress)
        else:
            described = _describe_markers(recordings, progress)
        self._owners = described.owners
        self._numbers = described.numbers
        descriptors = described.descriptors
        spread = descriptors - descriptors.mean(axis=0)
        nuisance = described.retakes - descriptors[described.drawn]
        places = spread @ _telling_axes(nuisance, spread)
        self._places = places / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-9)

    def nearest(
        self, source: int, instance: int, count: int, *, elsewhere: bool = False
    ) -> list[SimilarInstance]:
        """Matches for an instance of the recording at position `source`, best first, without itself."""
        query = np.flatnonzero((self._owners == source) & (self._numbers == instance))
        if not len(query):
            raise _unfilmed(self._recordings[source])
        similarity = self._places @ self._places[query[0]]
        seen = {(source, instance)}
        matches: list[SimilarInstance] = []
        for row in np.argsort(-similarity, kind="stable"):
            if len(matches) >= count:
                break
            owner, number = int(self._owners[row]), int(self._numbers[row])
            rec = self._recordings[owner]
            is_left_out = rec.index.cuts[number] in rec.index.left_out
            if is_left_out or (owner, number) in seen or (elsewhere and owner == source):
                continue
            seen.add((owner, number))
            label = single_action(rec)
            if rec.labels:
                label = rec.labels[number]
            matches.append(SimilarInstance(rec, number, label, float(similarity[row].clip(0, 1))))
        return matches


def _unfilmed(rec: Recording) -> InputError:
    return InputError(f"that instance of {rec.name} lies outside its video")


def _describe_markers(recordings: list[Recording], progress: Progress) -> _Described:
    body = body_of(recordings)
    clips = clips_of(recordings, [rec.instances for rec in recordings], body.markers)
    numbers = np.concatenate([np.arange(len(rec.instances)) for rec in recordings])
    random = np.random.default_rng(0)
    drawn = random.integers(len(clips), size=_RETAKES)
    retakes = describe_retakes(recut(clips[drawn], random), body, random, part(progress, 0.2, 0.9))
    return _Described(clips.sources, numbers, describe_clips(clips, body), drawn, retakes)


def _describe_video(recordings: list[Recording], video: FromVideo, progress: Progress) -> _Described:
    first = recordings[0]
    camera = own_camera(first, video)
    views, owners = [view_of(first, camera)], [0]
    for owner, rec in enumerate(recordings[1:], start=1):
        for each in cameras_like(camera, first, rec):
            views.append(view_of(rec, each))
            owners.append(owner)
    features = VideoFeatures(video)
    # Only the video that is searched from has to be readable.
    kept = features.readable(views, part(progress, 0, 0.8))
    views, owners = [views[k] for k in kept], [owners[k] for k in kept]

    instances: list[list[Instance]] = []
    numbers: list[int] = []
    for view in views:
        filmed = features.filmed(view, view.instances)
        instances.append(list(filmed.values()))
        numbers += filmed
    if not instances[0]:
        raise _unfilmed(first)
    clips = features.clips(views, instances)
    random = np.random.default_rng(0)
    drawn = random.integers(len(clips), size=_RETAKES)
    retakes = features.describe_retakes(recut(clips[drawn], random), random, part(progress, 0.8, 1))
    descriptors = features.describe(clips)
    return _Described(np.array(owners)[clips.sources], np.array(numbers), descriptors, drawn, retakes)


def _telling_axes(nuisance: Floats, spread: Floats) -> Floats:
    """The directions in which instances differ most, measured against how retakes of one differ."""
    scale = np.sqrt((nuisance**2).mean(axis=0) + (spread**2).mean(axis=0)) + 1e-3
    nuisance, spread = nuisance / scale, spread / scale
    values, vectors = np.linalg.eigh(nuisance.T @ nuisance / len(nuisance))
    whitening = vectors / np.sqrt(values.clip(min=0) + _SHRINKAGE)
    white = spread @ whitening
    _, principal_axes = np.linalg.eigh(white.T @ white)
    return whitening @ principal_axes[:, -_AXES:] / scale[:, None]


def index_around(rec: Recording, dataset: Recordings, source: Source, progress: Progress) -> SimilarityIndex:
    """The index of `rec`, at position 0, and of the other recordings that can be compared with it."""
    video = video_source(source, [rec])
    others = []
    for other in as_recordings(dataset, video):
        is_itself = other is rec or (other.path is not None and other.path == rec.path)
        if other.instances and not is_itself:
            others.append(other)
    if not video:
        others = comparable(rec, others)
    return SimilarityIndex([rec, *others], progress, video)


def find_similar(
    rec: Recording,
    instance: int,
    dataset: Recordings,
    *,
    count: int = 20,
    elsewhere: bool = False,
    source: Source = None,
    progress: Progress = no_progress,
) -> list[SimilarInstance]:
    """Find the instances whose movement is most like one of `rec`.

    Parameters
    ----------
    rec
        The recording that holds the instance.
    instance
        Its number, from 0.
    dataset
        Where to search: a folder, or recordings.
    count
        How many to return at most.
    elsewhere
        Leave out the instances of `rec` itself.
    source
        "markers", "video" or a `FromVideo`. By default it is the video only if `rec` has no markers.
    progress
        Told how far the work is.

    Returns
    -------
    list of SimilarInstance
        The most similar first.
    """
    if not 0 <= instance < rec.index.instance_count:
        raise InputError(
            f"{rec.name} has {rec.index.instance_count} instances, counted from 0, not {instance}"
        )
    return index_around(rec, dataset, source, progress).nearest(0, instance, count, elsewhere=elsewhere)
