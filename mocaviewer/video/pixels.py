"""From decoded frames to arrays: colour, scale, rotation and tone."""

from functools import lru_cache

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from mocaviewer.model.arrays import Image

Size = tuple[int, int]
"""Width and height."""

Tone = tuple[float, float]
"""Brightness gain and gamma."""

NEUTRAL: Tone = (1.0, 1.0)


class Converter:
    """Keeps its scaler between frames, since setting one up costs more than using it."""

    def __init__(self, turns: int) -> None:
        self._turns, self._reformatter = turns, VideoReformatter()

    def array(self, frame: av.VideoFrame, size: Size, layout: str) -> Image:
        """A new, upright, contiguous array in an FFmpeg pixel format such as "rgb24"."""
        width, height = size[::-1] if self._turns % 2 else size
        converted = self._reformatter.reformat(frame, width, height, layout, threads=1)
        pixels = converted.to_ndarray()
        if self._turns:
            # Moving whole pixels is several times quicker than moving their bytes.
            whole = pixels.reshape(height, -1).view(f"V{pixels.size // (width * height)}")
            turned = np.rot90(whole, self._turns).copy()
            return turned.view(np.uint8).reshape(turned.shape + pixels.shape[2:])
        return np.array(pixels, np.uint8, order="C")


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
