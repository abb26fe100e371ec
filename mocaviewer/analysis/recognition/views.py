"""Whether to recognise from video, and through which cameras.

A view is a recording as one camera saw it: with its annotation and that camera, and nothing else.
"""

import filecmp
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mocaviewer.errors import InputError
from mocaviewer.io import moca
from mocaviewer.model import Camera, Recording, Setup
from mocaviewer.model.source import FromVideo, Source
from mocaviewer.wording import first_few


def video_source(source: Source, recordings: Sequence[Recording]) -> FromVideo | None:
    """How to use the video of these recordings, or None to use their markers."""
    if isinstance(source, FromVideo):
        return source
    if source == "video":
        return FromVideo()
    if source == "markers":
        return None
    if source is not None:
        raise InputError(f'the source must be "markers", "video" or a FromVideo, not {source!r}')
    if any(rec.cameras for rec in recordings) and not any(rec.marker_names for rec in recordings):
        return FromVideo()
    return None


def view_of(rec: Recording, camera: Camera) -> Recording:
    no_markers = np.empty((rec.sample_count, 0, 3))
    return replace(
        rec, positions=no_markers, marker_names=(), channels=(), found_cameras=(camera,), setup=Setup()
    )


def chosen_cameras(rec: Recording, wanted: Sequence[str]) -> list[Camera]:
    """Those of its cameras that are `wanted`, by name or by place from 1; all if none is."""
    if not wanted:
        return list(rec.cameras)
    return [camera for place, camera in enumerate(rec.cameras) if _is_wanted(camera, place, wanted)]


def _is_wanted(camera: Camera, place: int, wanted: Sequence[str]) -> bool:
    names = {camera.name.casefold(), str(place + 1)}
    # Without markers, MoCA's cameras are named after their files.
    view = moca.view_name(Path(camera.path))
    if view:
        names.add(view.casefold())
    return any(name.casefold() in names for name in wanted)


def views_of(recordings: Sequence[Recording], wanted: Sequence[str]) -> list[Recording]:
    """Each recording's views through the `wanted` cameras. Raises `InputError` for one that none has."""
    names = list(dict.fromkeys(camera.name for rec in recordings for camera in rec.cameras))
    if not names:
        raise InputError(f"{_in_words(recordings)} no video to recognise from")
    for name in wanted:
        if not any(chosen_cameras(rec, [name]) for rec in recordings):
            raise InputError(f'{_in_words(recordings)} no camera "{name}"; there are {first_few(names, 8)}')
    return [view_of(rec, camera) for rec in recordings for camera in chosen_cameras(rec, wanted)]


def _in_words(recordings: Sequence[Recording]) -> str:
    if len(recordings) == 1:
        return f"{recordings[0].name} has"
    return "the recordings have"


def own_camera(rec: Recording, video: FromVideo) -> Camera:
    """The one camera through which a scene is labelled, or an instance is searched for."""
    return views_of([rec], video.cameras)[0].cameras[0]


def cameras_like(camera: Camera, rec: Recording, other: Recording) -> list[Camera]:
    """The camera of `other` that stands where this one of `rec` does or, if that is not known, all."""
    namesakes = [each for each in other.cameras if each.name.casefold() == camera.name.casefold()]
    if namesakes:
        return namesakes
    if len(other.cameras) == len(rec.cameras):
        return [other.cameras[rec.cameras.index(camera)]]
    return list(other.cameras)


def shares_video(rec: Recording, other: Recording) -> bool:
    """Whether both have one video, under whatever name."""
    return any(_is_same_file(mine, theirs) for mine in rec.cameras for theirs in other.cameras)


def _is_same_file(a: Camera, b: Camera) -> bool:
    try:
        return a.path == b.path or filecmp.cmp(a.path, b.path, shallow=False)
    except OSError:
        return False


def camera_key(camera: Camera, place: int) -> str:
    """What picks a camera in other takes too: its name or, if that is its file's, its place from 1."""
    if camera.name and camera.name not in Path(camera.path).name:
        return camera.name
    return str(place + 1)


def common_cameras(recordings: Iterable[Recording]) -> list[str]:
    """The `camera_key` of each camera of the recording that has most."""
    cameras = max((rec.cameras for rec in recordings), key=len, default=())
    return [camera_key(camera, place) for place, camera in enumerate(cameras)]
