"""The default method: posture and movement features, learnt from many made-up takes of each class."""

import numpy as np

from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.ensemble import fit_ensemble, probabilities
from mocaviewer.analysis.recognition.features import describe_clips, describe_posture
from mocaviewer.analysis.recognition.lie import from_usual_pose
from mocaviewer.analysis.recognition.linear import Histograms, WarpedCurves, joint_positions
from mocaviewer.analysis.recognition.named_arrays import Arrays, prefixed, with_prefix
from mocaviewer.analysis.recognition.variations import balanced_draw, describe_retakes, recut, retake
from mocaviewer.model import Floats, Ints
from mocaviewer.progress import Progress, part

# An instance is motionless if it moves less than this share of what the calmest class does.
_STILL_SHARE = 0.4
# The published methods take time by the square of their examples.
_MOST_EXAMPLES = 800
_HISTOGRAMS = Histograms(space=True, velocity=True)


class Motion:
    """The published methods err on other instances than the ensemble does, so they get a say too.

    A performer may stop in the middle of a take. Such instances are judged by posture alone.
    """

    def fit(self, clips: Clips, classes: Ints, body: Body, progress: Progress) -> Arrays:
        random = np.random.default_rng(0)
        posture = _fit_posture(clips, classes, body, random, part(progress, 0, 0.1))

        extents = clips.extents()
        still_below = _STILL_SHARE * min(np.median(extents[classes == k]) for k in np.unique(classes))
        is_moving = extents >= still_below
        clips, classes = clips[is_moving], classes[is_moving]
        drawn = balanced_draw(classes, random)
        features = describe_retakes(recut(clips[drawn], random), body, random, part(progress, 0.1, 0.3))
        movement = fit_ensemble(features, classes[drawn], part(progress, 0.3, 0.7))
        movement["still_below"] = np.array(still_below)

        most = max(_MOST_EXAMPLES, 5 * classes.max())
        if len(clips) > most:
            some = np.unique(drawn[:most])
            clips, classes = clips[some], classes[some]
        histograms = _HISTOGRAMS.fit(clips, classes, body, part(progress, 0.7, 0.75))
        curves = _curves_method(body).fit(clips, classes, body, part(progress, 0.75, 1))
        return {
            **prefixed("posture", posture),
            **prefixed("movement", movement),
            **prefixed("histograms", histograms),
            **prefixed("curves", curves),
        }

    def scores(self, arrays: Arrays, clips: Clips, body: Body) -> Floats:
        movement = with_prefix("movement", arrays)
        scores = np.log(probabilities(movement, describe_clips(clips, body)) + 0.01)
        scores += _HISTOGRAMS.scores(with_prefix("histograms", arrays), clips, body)
        scores += _curves_method(body).scores(with_prefix("curves", arrays), clips, body)

        is_still = clips.extents() < movement["still_below"]
        if is_still.any():
            postures = describe_posture(clips[is_still].resampled(8), body)
            scores[is_still] = probabilities(with_prefix("posture", arrays), postures)
        return scores


def _curves_method(body: Body) -> WarpedCurves:
    """Relative geometry needs a pair of bones."""
    if len(body.bones) > 1:
        return WarpedCurves(from_usual_pose)
    return WarpedCurves(joint_positions)


def _fit_posture(
    clips: Clips, classes: Ints, body: Body, random: np.random.Generator, progress: Progress
) -> Arrays:
    drawn = balanced_draw(classes, random)[:6000]
    instants = random.integers(clips.spans[drawn, 0], clips.spans[drawn, 1], endpoint=True)
    poses = body.facing_forward(clips.positions[instants, None])
    varied = retake(poses, body, random, random.uniform(0, 0.8, len(drawn)))
    return fit_ensemble(describe_posture(varied, body), classes[drawn], progress)
