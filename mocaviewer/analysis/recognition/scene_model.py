"""What is learnt from other recordings about labelling scenes, and how it is kept between runs."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mocaviewer import __version__
from mocaviewer.analysis.recognition.kernel_ridge import KernelRidge
from mocaviewer.analysis.recognition.named_arrays import prefixed, with_prefix
from mocaviewer.analysis.recognition.sample_features import SampleFeatures
from mocaviewer.analysis.recognition.scene_examples import TrainingSet
from mocaviewer.analysis.recognition.threads import on_one_core
from mocaviewer.model import Floats, Instance, Ints, Recording
from mocaviewer.progress import Progress, part
from mocaviewer.video import disk_cache

# Raise it with any change to the descriptors, the examples or the classifier, so that all is learnt anew.
_METHOD_VERSION = 2
_CLASSIFIERS = ("of_instances", "of_windows", "of_courses")


@dataclass(frozen=True, eq=False)
class SceneModel:
    """Three classifiers and the order in which labels came.

    Attributes
    ----------
    labels, pause
        The classes, and the position of the pause among them.
    is_linking, is_still
        Which labels come up between others, as carrying does, and which hold no movement.
    sequence
        The classes of the annotated scenes' instances in order, with -1 between scenes.
    of_instances
        Classifies a whole instance. Its last class is for a stretch that is no single instance.
    of_windows, of_courses
        Classify an instant: by a summary of the window around it, and by what comes just before and after.
    """

    labels: tuple[str, ...]
    pause: int
    is_linking: NDArray[np.bool_]
    is_still: NDArray[np.bool_]
    sequence: Ints
    of_instances: KernelRidge
    of_windows: KernelRidge
    of_courses: KernelRidge


def learn(
    recordings: Sequence[Recording],
    instances: Sequence[Sequence[Instance]],
    features: SampleFeatures,
    progress: Progress,
) -> SceneModel:
    """The model for these instances of each recording, from the cache if it has been learnt before."""
    streams = [features.samples(rec) for rec in recordings]
    rates = [rec.rate for rec in recordings]
    key = _key(streams, rates, instances, features)
    stored = disk_cache.read(key, 0)
    if stored is not None:
        return _unpacked(stored)

    model = _fit(TrainingSet(streams, rates, instances, features), progress)
    packed = _packed(model)
    disk_cache.trim(room=len(packed))
    disk_cache.write(key, [packed])
    return model


@on_one_core()
def _fit(examples: TrainingSet, progress: Progress) -> SceneModel:
    count = len(examples.labels)
    of_instances = KernelRidge.fit(*examples.instances(part(progress, 0, 0.35)), count + 1)
    of_windows = KernelRidge.fit(*examples.windows(part(progress, 0.5, 0.7)), count)
    of_courses = KernelRidge.fit(*examples.courses(part(progress, 0.8, 0.95)), count)
    sequence = np.array([label for scene in examples.sequences for label in (*scene, -1)], dtype=np.intp)
    return SceneModel(
        examples.labels,
        examples.pause,
        examples.is_linking,
        examples.is_still,
        sequence,
        of_instances,
        of_windows,
        of_courses,
    )


def _key(
    streams: Sequence[Floats],
    rates: Sequence[float],
    instances: Sequence[Sequence[Instance]],
    features: SampleFeatures,
) -> str:
    digests = [hashlib.sha256(stream.tobytes()).hexdigest() for stream in streams]
    facts = __version__, _METHOD_VERSION, features.settings, digests, rates, instances
    return "scenes-" + disk_cache.name_for(*facts)


def _packed(model: SceneModel) -> bytes:
    arrays = dict(vars(model))
    for name in _CLASSIFIERS:
        arrays |= prefixed(name, vars(arrays.pop(name)))
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def _unpacked(stored: bytes) -> SceneModel:
    arrays = dict(np.load(io.BytesIO(stored), allow_pickle=False))
    return SceneModel(
        tuple(arrays["labels"].tolist()),
        int(arrays["pause"]),
        arrays["is_linking"],
        arrays["is_still"],
        arrays["sequence"],
        *(KernelRidge(**with_prefix(name, arrays)) for name in _CLASSIFIERS),
    )
