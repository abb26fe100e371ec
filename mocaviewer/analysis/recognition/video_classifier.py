"""Tell classes apart by the descriptors of video clips."""

import numpy as np

from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.kernel_ridge import KernelRidge
from mocaviewer.analysis.recognition.named_arrays import Arrays
from mocaviewer.analysis.recognition.variations import balanced_draw, recut
from mocaviewer.analysis.recognition.video_features import VideoFeatures
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress, part


def fit(clips: Clips, classes: Ints, features: VideoFeatures, progress: Progress) -> Arrays:
    """Learn from takes that are varied in phase, tempo, size, direction and place."""
    random = np.random.default_rng(0)
    # Shuffled, since the kernels' centres are taken at even steps.
    drawn = random.permutation(balanced_draw(classes, random))
    descriptors = features.describe_retakes(recut(clips[drawn], random), random, part(progress, 0, 0.8))
    return vars(KernelRidge.fit(descriptors, classes[drawn], classes.max() + 1))


def scores(arrays: Arrays, clips: Clips, features: VideoFeatures) -> Floats:
    """(clips, classes), each row summing to 1."""
    classifier = KernelRidge(**arrays)
    return classifier.probabilities(classifier.points(features.describe(clips)))
