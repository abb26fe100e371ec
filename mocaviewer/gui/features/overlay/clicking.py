"""A calibration by clicks that is under way: which marker to ask for next, and in which frame.

How far it has got is read from the camera's clicks, so undo takes it back too.
"""

from dataclasses import replace

import numpy as np

from mocaviewer.analysis.overlay.clicks import (
    FEWEST_CLICKS,
    click_errors,
    refitted,
    suggested_frames,
    suggested_markers,
)
from mocaviewer.analysis.overlay.projection import in_picture, pose_at, project
from mocaviewer.errors import InputError
from mocaviewer.gui.core.camera_choice import open_info
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Camera, Floats


class ClickCalibration:
    def __init__(self, workspace: Workspace, position: int) -> None:
        self._workspace = workspace
        self.position = position
        self.info = open_info(workspace, position)
        self.document = workspace.session.document
        self._video = self.camera.path
        self._frames = suggested_frames(workspace.session.markers, self.camera, self.info.times)
        if not self._frames:
            raise InputError(
                f"The video of {self.camera.name} lies outside the markers' time. Sync it first."
            )
        self._skipped: set[tuple[int, str]] = set()

    @property
    def camera(self) -> Camera:
        return self.document.recording.cameras[self.position]

    @property
    def is_shown(self) -> bool:
        """Whether the window still shows this recording, with this video in its place."""
        cameras = self._workspace.feed.cameras
        if self._workspace.session.current is not self.document or self.position >= len(cameras):
            return False
        return cameras[self.position].path == self._video

    @property
    def stops(self) -> list[int]:
        """The samples of the suggested frames, which move with the sync."""
        timemap = self._workspace.feed.timemap
        return [timemap.clamp(timemap.sample_of_frame(self.position, frame)) for frame in self._frames]

    @property
    def is_fitted(self) -> bool:
        """Whether the calibration comes from the clicks."""
        return len(self.camera.clicks) >= FEWEST_CLICKS and self.camera.calibration is not None

    def frame_at(self, sample: int) -> int | None:
        return self._workspace.feed.timemap.frame_at(self.position, sample)

    def worst_click(self) -> tuple[int, str, float]:
        """The frame and the marker of the click that fits worst, and by how many pixels it misses."""
        errors = np.nan_to_num(click_errors(self.document.recording, self.camera, self.info.times))
        frame, marker, _, _ = self.camera.clicks[int(errors.argmax())]
        return frame, marker, float(errors.max())

    def expected(self, frame: int, marker: str) -> Floats | None:
        """The marker's pixel by the clicks so far."""
        if not self.is_fitted or not self.camera.calibration:
            return None
        return project(self.camera.calibration, self._point(frame, marker)[None])[0]

    def wanted(self, frame: int | None) -> list[str]:
        """The markers still to click in a frame. Those known to be out of the picture are not asked for."""
        if frame is None:
            return []
        done = self._skipped | {click[:2] for click in self.camera.clicks}
        shown = self._workspace.session.markers.marker_names
        wanted = []
        for marker in suggested_markers(self.document.recording, self._seconds_of(frame)):
            if marker not in shown or (frame, marker) in done:
                continue
            pixel = self.expected(frame, marker)
            if pixel is None or in_picture(pixel, self.info.geometry.raster):
                wanted.append(marker)
        return wanted

    def next_stop(self, after: int) -> int | None:
        """The next suggested frame that still lacks a click, starting over at the first."""
        waiting = [stop for stop in self.stops if self.wanted(self.frame_at(stop))]
        if not waiting:
            return None
        return next((stop for stop in waiting if stop > after), waiting[0])

    def place(self, frame: int, marker: str, pixel: tuple[float, float] | None) -> None:
        """Click a marker, or with None say that it cannot be seen. Either replaces an earlier click."""
        clicks = [click for click in self.camera.clicks if click[:2] != (frame, marker)]
        if pixel is None:
            self._skipped.add((frame, marker))
            self._set_clicks(f"Unclick {marker}", tuple(clicks))
            return
        if np.isnan(self._point(frame, marker)).any():
            raise InputError(
                f"{marker} was not captured at frame {frame + 1}, so a click on it tells nothing."
            )
        x, y = pixel
        self._set_clicks(f"Click {marker}", (*clicks, (frame, marker, round(x, 2), round(y, 2))))

    def _set_clicks(self, step: str, clicks: tuple[tuple[int, str, float, float], ...]) -> None:
        if clicks == self.camera.clicks:
            return
        camera = replace(self.camera, clicks=clicks)
        if self.is_fitted:
            # It came from the old clicks. One that came from a file stays until there are enough.
            camera = replace(camera, calibration=None)
        rec = self.document.recording
        geometry = self.info.geometry
        camera = refitted(rec, camera, self.info.times, geometry.raster, geometry.raster_aspect)
        self._workspace.session.edit(step, rec.with_camera(self.position, camera))

    def _seconds_of(self, frame: int) -> float:
        return float(self.camera.mocap_seconds(self.info.times)[frame])

    def _point(self, frame: int, marker: str) -> Floats:
        """(3,) where a marker was at a frame."""
        rec = self.document.recording
        point: Floats = pose_at(rec, self._seconds_of(frame))[rec.marker_column(marker)]
        return point
