"""What kind of thing each label is, going by its annotated instances and never by its name.

Each function takes the clips' `classes`, and gives a truth value for each of `label_count` labels.
"""

import numpy as np
from numpy.typing import NDArray

from mocaviewer.analysis.recognition.clips import Clips
from mocaviewer.analysis.recognition.sequences import calm_shares
from mocaviewer.model import Floats, Ints


def linking_labels(
    clips: Clips, classes: Ints, in_scene: NDArray[np.bool_], label_count: int
) -> NDArray[np.bool_]:
    """Those that come up between others, as carrying does.

    Either the scenes keep coming back to one, or in its take each instance leads away and the next back.
    """
    is_change = in_scene[1:] & (np.diff(clips.sources) == 0) & (np.diff(classes) != 0)
    entries = np.bincount(classes[1:][is_change], minlength=label_count)
    is_linking = entries >= max(2, 2 * entries.mean())

    is_repeated = ~in_scene & (np.diff(clips.runs) > 2 * np.diff(clips.spans)).ravel()
    for label in np.unique(classes[is_repeated]):
        shifts = net_shifts(clips[is_repeated & (classes == label)])
        is_linking[label] |= np.quantile(shifts, 0.25) > 0.8
    return is_linking


def still_labels(clips: Clips, classes: Ints, activity: Floats, label_count: int) -> NDArray[np.bool_]:
    """Those in which nothing moves, such as a held pose. `activity` goes with the clips' positions."""
    shares = calm_shares(activity, clips.spans)
    is_still = np.zeros(label_count, dtype=bool)
    for label in np.unique(classes):
        is_still[label] = np.median(shares[classes == label]) > 0.9
    return is_still


def net_shifts(clips: Clips) -> Floats:
    """How far from its start each clip ends, as a share of the farthest it gets. A cycle has about 0."""
    poses = clips.resampled(16)
    distances = np.linalg.norm(poses - poses[:, :1], axis=(2, 3))
    return distances[:, -1] / (distances.max(axis=1) + 1e-6)
