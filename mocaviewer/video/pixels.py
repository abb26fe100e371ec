"""From decoded frames to arrays: fields, colour, scale, orientation and tone."""

from functools import lru_cache

import av
import numpy as np
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter

from mocaviewer.model.arrays import Image
from mocaviewer.video import colour
from mocaviewer.video.fields import deinterlaced
from mocaviewer.video.geometry import Geometry, Size

Tone = tuple[float, float]
"""Brightness gain and gamma."""

NEUTRAL: Tone = (1.0, 1.0)

# FFmpeg's scaler refuses these colour matrices, by their codes in ITU-T H.273, so the nearest stands in.
_NEAREST_MATRIX = {
    3: Colorspace.ITU601,
    8: Colorspace.ITU601,
    **dict.fromkeys(range(10, 18), Colorspace.BT2020),
}


class Converter:
    """Makes pictures look as a player shows them. It keeps its scaler, which is costly to set up."""

    def __init__(self, geometry: Geometry, interpolation: Interpolation = Interpolation.BILINEAR) -> None:
        self._geometry = geometry
        self._interpolation = interpolation
        self._reformatter = VideoReformatter()

    def changes(self, frame: av.VideoFrame) -> bool:
        """Whether showing this frame takes more than turning it into RGB."""
        as_stored = self._geometry.is_plain and not frame.interlaced_frame
        return not as_stored or colour.needs_mapping(frame) or frame.colorspace in _NEAREST_MATRIX

    def array(self, frame: av.VideoFrame, size: Size, layout: str) -> Image:
        """A new, upright, contiguous array. `layout` is "rgb24", "bgr24", "bgra" or "gray"."""
        if frame.interlaced_frame:
            frame = deinterlaced(frame)
        stored_size = self._geometry.turned(size)
        if colour.needs_mapping(frame):
            rgb = colour.to_screen(self._scaled(frame, stored_size, "rgb24"), frame)
            pixels = _in_layout(rgb, layout)
        else:
            pixels = self._scaled(frame, stored_size, layout)
        pixels = self._upright(pixels)
        # Many files have an alpha channel that means nothing, and some fill it with zeros.
        if layout == "bgra" and frame.format.name != "yuv420p":
            pixels[..., 3] = 255
        return pixels

    def _scaled(self, frame: av.VideoFrame, size: Size, layout: str) -> Image:
        matrix = _NEAREST_MATRIX.get(frame.colorspace)
        converted = self._reformatter.reformat(
            frame,
            *size,
            layout,
            src_colorspace=matrix,
            dst_colorspace=matrix,
            interpolation=self._interpolation,
            threads=1,
        )
        return np.asarray(converted.to_ndarray(), np.uint8)

    def _upright(self, pixels: Image) -> Image:
        if self._geometry.mirrored:
            pixels = pixels[::-1]
        if not self._geometry.turns:
            return np.array(pixels, order="C")
        # Moving whole pixels is several times quicker than moving their bytes.
        height, width = pixels.shape[:2]
        whole = pixels.reshape(height, -1).view(f"V{pixels.size // (width * height)}")
        turned = np.rot90(whole, self._geometry.turns).copy()
        return turned.view(np.uint8).reshape(turned.shape + pixels.shape[2:])


def _in_layout(rgb: Image, layout: str) -> Image:
    import cv2

    if layout == "rgb24":
        return rgb
    codes = {"bgr24": cv2.COLOR_RGB2BGR, "bgra": cv2.COLOR_RGB2BGRA, "gray": cv2.COLOR_RGB2GRAY}
    return np.asarray(cv2.cvtColor(rgb, codes[layout]), np.uint8)


@lru_cache(maxsize=2)
def _tone_table(tone: Tone) -> np.ndarray:
    """Maps two bytes at once, which halves the look-ups."""
    gain, gamma = tone
    levels = np.rint(255 * np.clip(gain * np.linspace(0, 1, 256), 0, 1) ** (1 / gamma)).astype(np.uint16)
    return (levels[:, None] << 8 | levels).ravel()


def toned(bgra: Image, tone: Tone) -> Image:
    if tone == NEUTRAL:
        return bgra
    result = _tone_table(tone).take(bgra.view(np.uint16), mode="wrap").view(np.uint8)
    if tone[0] < 1:
        result[..., 3] = 255
    return result
