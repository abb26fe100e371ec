"""Follow any point of a video from the frames in which a person clicked it.

Optical flow carries the point from frame to frame. Its look at the click keeps it from drifting, and finds
it again after it was hidden.
"""

from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.io.readers.poses import LEAST_LIKELIHOOD
from mocaviewer.model import Floats, Image
from mocaviewer.progress import Progress, no_progress
from mocaviewer.signals.peaks import peak_shifts
from mocaviewer.video import open_video

if TYPE_CHECKING:
    from mocaviewer.video.reader import Video

Click = tuple[int, float, float]
"""A frame, and a pixel of the video's raster."""

# A patch's radius, as a share of the picture's length and at least in pixels.
_RADIUS_SHARE, _LEAST_RADIUS = 1 / 64, 7
# In radii: how far drift is corrected, and how far a point may move in a frame.
_NEAR, _FAR = 0.4, 6
# Correlations: with the frame before, to be the same thing; and with the click, to be moved or found by it.
_CONTINUES, _RESEMBLES, _RECOGNISED = 0.7, 0.6, 0.85
# Between two clicks the later one takes over only where it fits better by this, since it corrects onwards.
_EARLIER_CLICK_BONUS = 0.05


class Followed(NamedTuple):
    """(frames, 2) pixels of the raster, NaN where the point is lost, and (frames,) likelihoods."""

    clicks: tuple[Click, ...]
    pixels: Floats
    likelihoods: Floats


def follow_point(
    path: Path | str,
    clicks: Sequence[Click],
    before: Followed | None = None,
    progress: Progress = no_progress,
) -> Followed:
    """Follow a point through a whole video, forwards and backwards from each click.

    Parameters
    ----------
    clicks
        At most one in a frame. The track goes through each.
    before
        The track from earlier clicks. It is kept wherever the clicks on both sides are the same.
    """
    ordered = tuple(sorted(clicks))
    with open_video(path) as video:
        if not ordered or ordered[0][0] < 0 or ordered[-1][0] >= len(video):
            raise InputError(f"a point needs a click in one of the video's {len(video)} frames")
        width, height = video.geometry.raster
        if not all(-1 < x < width and -1 < y < height for _, x, y in ordered):
            raise InputError(f"a click must lie inside the video's {width}×{height} pixels")
        rows = np.zeros((len(video), 3))
        known = set()
        if before and len(before.pixels) == len(video):
            rows = np.column_stack([before.pixels, before.likelihoods])
            known = set(pairwise((None, *before.clicks, None)))
        stretches = [ends for ends in pairwise((None, *ordered, None)) if ends not in known]
        runs = [_runs(first, last, len(video)) for first, last in stretches]
        total = sum(len(frames) for stretch in runs for _, frames in stretch)
        done = count()

        def report(_: float) -> None:
            progress(next(done) / total)

        for stretch in runs:
            found = [_run(video, click, frames, report) for click, frames in stretch]
            frames = stretch[0][1]
            if len(found) == 2:
                rows[frames] = _spliced(found[0], found[1][::-1])
            else:
                rows[frames] = found[0]
    progress(1.0)
    return Followed(ordered, rows[:, :2], rows[:, 2])


def _runs(first: Click | None, last: Click | None, frame_count: int) -> list[tuple[Click, range]]:
    """The frames from each end of a stretch to the other. None stands for an end of the video."""
    start, stop = 0, frame_count
    if first:
        start = first[0]
    if last:
        stop = last[0] + 1
    frames = range(start, stop)
    return [(click, order) for click, order in ((first, frames), (last, frames[::-1])) if click]


def _spliced(forwards: Floats, backwards: Floats) -> Floats:
    """The run from the earlier click, then that from the later one, changing where that fits best."""
    lead = forwards[:-1, 2] + _EARLIER_CLICK_BONUS - backwards[:-1, 2]
    change = int(lead.cumsum().argmax()) + 1
    return np.concatenate([forwards[:change], backwards[change:]])


def _run(video: "Video", click: Click, frames: range, report: Progress) -> Floats:
    """(frames, 3) x, y and likelihood, starting from the click in the first of these frames."""
    rows = np.full((len(frames), 3), (np.nan, np.nan, 0.0))
    pictures = (next(video.frames(frame, frame + 1, gray=True)) for frame in frames)
    follower = _Follower(next(pictures), video.geometry.to_shown(np.array(click[1:])))
    rows[0] = *click[1:], 1.0
    for row, picture in enumerate(pictures, 1):
        report(0.0)
        if follower.advance(picture):
            rows[row] = *video.geometry.to_raster(follower.place), follower.likelihood
    return rows


class _Follower:
    """`place` is where the point was last seen, in the picture as it is shown."""

    def __init__(self, picture: Image, place: Floats) -> None:
        self._radius = max(_LEAST_RADIUS, round(_RADIUS_SHARE * max(picture.shape)))
        self._clicked = _patch(picture, place, self._radius)
        self._last_look = self._clicked
        self._previous = picture
        self._step = np.zeros(2)
        self._frames_lost = 0
        self.place = place
        self.likelihood = 1.0

    def advance(self, picture: Image) -> bool:
        """Go on to the next picture, and say whether the point is in it."""
        found = None
        if not self._frames_lost:
            found = self._carried(picture)
        if found is None:
            found = self._recognised(picture)
        self._previous = picture
        if found is None or not _is_inside(picture, found[0]):
            self._frames_lost += 1
            return False
        place, resemblance = found
        self._step = (place - self.place) / (1 + self._frames_lost)
        self._frames_lost = 0
        self._last_look = _patch(picture, place, self._radius)
        self.place = place
        self.likelihood = float(np.interp(resemblance, (0, 1), (LEAST_LIKELIHOOD, 1)))
        return True

    def _carried(self, picture: Image) -> tuple[Floats, float] | None:
        """Where the flow takes the point, and how like the click it looks there."""
        radius = self._radius
        guesses = (self._flow(picture), self.place + self._step)
        matches = [_best_match(picture, self._last_look, guess, _NEAR * radius) for guess in guesses]
        place, continuity = max(matches, key=lambda match: match[1])
        if continuity < _CONTINUES:
            return None
        corrected, resemblance = _best_match(picture, self._clicked, place, _NEAR * radius)
        if resemblance >= _RESEMBLES:
            return corrected, resemblance
        return place, resemblance

    def _flow(self, picture: Image) -> Floats:
        """By Lucas and Kanade's method, on the part of the pictures that the point can reach."""
        import cv2

        reach = (_FAR + 2) * self._radius
        before, after = (_patch(each, self.place, reach) for each in (self._previous, picture))
        centre = np.full((1, 1, 2), reach, np.float32)
        window = (2 * self._radius + 1,) * 2
        moved, _, _ = cv2.calcOpticalFlowPyrLK(
            before, after, centre, centre.copy(), winSize=window, maxLevel=3
        )
        return self.place + (moved - centre)[0, 0].clip(-reach, reach)

    def _recognised(self, picture: Image) -> tuple[Floats, float] | None:
        """Look for it as it was clicked or last seen, further off the longer it has been lost."""
        reach = min(2 + self._frames_lost, 2 * _FAR) * self._radius
        looks = (self._clicked, self._last_look)
        matches = [_best_match(picture, look, self.place, reach) for look in looks]
        place, resemblance = max(matches, key=lambda match: match[1])
        if resemblance < _RECOGNISED:
            return None
        return place, resemblance


def _patch(picture: Image, centre: Floats, radius: int) -> Image:
    import cv2

    size = 2 * radius + 1
    return np.asarray(cv2.getRectSubPix(picture, (size, size), (float(centre[0]), float(centre[1]))))


def _best_match(picture: Image, patch: Image, near: Floats, reach: float) -> tuple[Floats, float]:
    """The place within `reach` pixels that correlates best with a patch, and that correlation."""
    import cv2

    steps = round(reach)
    area = _patch(picture, near, len(patch) // 2 + steps)
    # A patch of one colour correlates with anything, and shows no movement.
    if patch.min() == patch.max():
        return near, 0.0
    scores = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
    row, column = np.unravel_index(scores.argmax(), scores.shape)
    peak = np.array([_summit(scores[row], int(column)), _summit(scores[:, column], int(row))])
    return near + peak - steps, float(scores[row, column])


def _summit(scores: np.ndarray, best: int) -> float:
    """The top of the parabola through the best score and its neighbours."""
    if not 0 < best < len(scores) - 1:
        return best
    return best + float(peak_shifts(scores, np.array([best]))[0])


def _is_inside(picture: Image, place: Floats) -> bool:
    height, width = picture.shape
    return bool(0 <= place[0] < width and 0 <= place[1] < height)
