"""The default method: posture and movement features, learnt from many made-up takes of each class."""

import numpy as np

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.ensemble import Arrays, fit_ensemble, probabilities
from mocaviewer.analysis.recognition.features import describe_clips, describe_posture
from mocaviewer.analysis.recognition.linear import Histograms
from mocaviewer.analysis.recognition.stages import part
from mocaviewer.analysis.recognition.variations import balanced_draw, describe_retakes, recut, retake
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress

# The histograms err on other instances than the ensemble does, so they get a say.
_HISTOGRAMS, _MOST_HISTOGRAMS = Histograms(space=True, velocity=True), 2000
# An instance is motionless if it moves less than this share of what the calmest class does.
_STILL_SHARE = 0.4
_POSTURE = "posture_"


class Motion:
    """A performer may stop in the middle of a take. Such instances are judged by posture alone."""

    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays:
        random = np.random.default_rng(0)
        extents = clips.extents()
        still_below = _STILL_SHARE * min(np.median(extents[classes == k]) for k in np.unique(classes))
        posture = _fit_posture(clips, classes, body, random, part(progress, 0, 0.15))

        clips, classes = clips[extents >= still_below], classes[extents >= still_below]
        drawn = balanced_draw(classes, random)
        varied = recut(clips[drawn], random)
        features = describe_retakes(varied, body, random, part(progress, 0.15, 0.4))
        movement = fit_ensemble(features, classes[drawn], part(progress, 0.4, 0.95))
        some = np.unique(drawn[:_MOST_HISTOGRAMS]) if len(clips) > _MOST_HISTOGRAMS else slice(None)
        movement |= _HISTOGRAMS.fit(clips[some], classes[some], body, part(progress, 0.95, 1))
        return (
            movement | {_POSTURE + k: v for k, v in posture.items()} | {"still_below": np.array(still_below)}
        )

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        scores = np.log(probabilities(arrays, describe_clips(clips, body)) + 0.01)
        scores += _HISTOGRAMS.scores(arrays, clips, body)
        if (still := clips.extents() < arrays["still_below"]).any():
            posture = {k.removeprefix(_POSTURE): v for k, v in arrays.items() if k.startswith(_POSTURE)}
            scores[still] = probabilities(posture, describe_posture(clips[still].resampled(8), body))
        return scores


def _fit_posture(
    clips: Clips, classes: Ints, body: Body, random: np.random.Generator, progress: Progress
) -> Arrays:
    drawn = balanced_draw(classes, random)[:6000]
    instants = random.integers(clips.spans[drawn, 0], clips.spans[drawn, 1], endpoint=True)
    poses = body.facing_forward(clips.positions[instants, None])
    varied = retake(poses, body, random, random.uniform(0, 0.8, len(drawn)))
    return fit_ensemble(describe_posture(varied, body), classes[drawn], progress)
