"""What a person decided about a recording, apart from its annotation."""

from dataclasses import dataclass, replace
from typing import TypeVar

from mocaviewer.model.arrays import Floats
from mocaviewer.model.skeleton import Skeleton

MAX_CAMERAS = 8

Vector = tuple[float, float, float]
_Seconds = TypeVar("_Seconds", float, Floats)


@dataclass(frozen=True)
class Calibration:
    """OpenCV's pinhole camera, from the recording's millimetres to pixels.

    Attributes
    ----------
    size
        The width and height in pixels of the image that it was made for.
    matrix : (3, 3)
        The focal lengths and the principal point, in pixels.
    distortion
        OpenCV's coefficients: 4, 5, 8, 12 or 14 of them.
    rotation, translation : (3,)
        From the recording's axes to the camera's: a Rodrigues vector in radians, and millimetres.
    error
        The root-mean-square reprojection error in pixels, where it is known.
    fisheye
        Whether `distortion` is that of OpenCV's fisheye model.
    """

    size: tuple[int, int]
    matrix: tuple[Vector, Vector, Vector]
    distortion: tuple[float, ...]
    rotation: Vector
    translation: Vector
    error: float | None = None
    fisheye: bool = False


@dataclass(frozen=True)
class Track:
    """Keypoints that were tracked here.

    Attributes
    ----------
    name
        That of the model, or of the one point that was followed.
    path
        Their table.
    clicks
        For a point, the frame and pixel of each click that it is followed from, in order.
    """

    name: str
    path: str
    clicks: tuple[tuple[int, float, float], ...] = ()


@dataclass(frozen=True)
class Camera:
    """A video of the recording, and how its clock relates to the markers' clock.

    Attributes
    ----------
    path, name
        The video, or folder of images, and what to call it.
    offset
        The recording's seconds at the video's first frame.
    pace
        The recording's seconds per second of video; not 1 where the clocks drift.
    marks
        The (frame, sample) pairs that a person marked as the same instant.
    calibration, clicks
        How it sees the markers, and the frame, marker and pixel of each click that this was fitted to.
    keypoints
        The path of a file of 2D keypoints to draw over the video.
    tracks
        What was tracked in it here.
    """

    path: str
    name: str = ""
    offset: float = 0.0
    pace: float = 1.0
    marks: tuple[tuple[int, int], ...] = ()
    calibration: Calibration | None = None
    keypoints: str = ""
    clicks: tuple[tuple[int, str, float, float], ...] = ()
    tracks: tuple[Track, ...] = ()

    @property
    def keypoint_files(self) -> tuple[str, ...]:
        """The paths of all its keypoints: those that were loaded, and those that were tracked."""
        return tuple(filter(None, (self.keypoints, *(track.path for track in self.tracks))))

    def with_track(self, track: Track) -> "Camera":
        """Add a track, or replace the one of the same name."""
        tracks = {each.name: each for each in (*self.tracks, track)}
        return replace(self, tracks=tuple(tracks.values()))

    def mocap_seconds(self, video_times: Floats) -> Floats:
        """When each frame was taken, on the markers' clock.

        Parameters
        ----------
        video_times : (frames,)
            The seconds of every frame from the first on, as `Video.times` has them.

        Returns
        -------
        ndarray
            (frames,) seconds since the recording's first sample.
        """
        return self.offset + (video_times - video_times[0]) * self.pace

    def video_seconds(self, seconds: _Seconds) -> _Seconds:
        """How far into the video an instant lies. It is the inverse of `mocap_seconds`.

        Parameters
        ----------
        seconds
            One time on the markers' clock, or an array of them.
        """
        return (seconds - self.offset) / self.pace


@dataclass(frozen=True)
class Cleanup:
    """Corrections applied on top of the source's markers, which never change.

    Attributes
    ----------
    fill_gaps_up_to
        The longest gap to fill, in seconds.
    removed_markers
        The names of those to leave out.
    """

    fill_gaps_up_to: float = 0.0
    removed_markers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setup:
    """Choices stored beside the annotation. None means "as the file or the dataset says".

    Attributes
    ----------
    cameras, skeleton
        In place of those that were found.
    rate, units, up
        What the file is read as: samples per second, a unit such as "m", and an axis such as "-y".
    cleanup
        The gaps that are filled and the markers that are removed.
    """

    cameras: tuple[Camera, ...] | None = None
    skeleton: Skeleton | None = None
    rate: float | None = None
    units: str | None = None
    up: str | None = None
    cleanup: Cleanup = Cleanup()
