"""The default method: posture and movement features, learnt from many made-up takes of each class."""

import numpy as np

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.ensemble import Arrays, fit_ensemble, probabilities
from mocaviewer.analysis.recognition.features import describe_clips
from mocaviewer.analysis.recognition.linear import Histograms
from mocaviewer.analysis.recognition.variations import balanced_draw, describe_retakes, recut
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress

# A performer may stop in the middle of a take; the posture then has to tell the action.
_STILL_SHARE = 0.08
# The histograms err on other instances than the ensemble does, so they get a say.
_HISTOGRAMS, _HISTOGRAM_WEIGHT, _MOST_HISTOGRAMS = Histograms(space=True, velocity=True), 1.0, 2000


class Motion:
    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays:
        random = np.random.default_rng(0)
        drawn = balanced_draw(classes, random)
        still = random.random(len(drawn)) < _STILL_SHARE
        features = describe_retakes(
            recut(clips[drawn], random), still, body, random, lambda f: progress(0.3 * f)
        )
        arrays = fit_ensemble(features, classes[drawn], lambda f: progress(0.3 + 0.6 * f))
        some = np.unique(drawn[:_MOST_HISTOGRAMS]) if len(clips) > _MOST_HISTOGRAMS else slice(None)
        return arrays | _HISTOGRAMS.fit(clips[some], classes[some], body, lambda f: progress(0.9 + 0.1 * f))

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        belief = np.log(probabilities(arrays, describe_clips(clips, body)) + 0.01)
        return belief + _HISTOGRAM_WEIGHT * _HISTOGRAMS.scores(arrays, clips, body)
