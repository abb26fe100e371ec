"""Videos whose frames carry their own number, from 0, as a grid of black and white cells."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

GRID = 4


def numbered_picture(number, size=(320, 240)):
    """RGB. Bit k is cell k in reading order; a red strip along the top shows which way is up."""
    width, height = size
    cells = ((number >> np.arange(GRID * GRID)) & 1).reshape(GRID, GRID).astype(np.uint8) * 200 + 20
    gray = cells[np.arange(height) * GRID // height][:, np.arange(width) * GRID // width]
    # A moving ripple gives the encoder motion, so frames really depend on their neighbours.
    gray = gray + ((np.arange(width) + 3 * number) % 16).astype(np.uint8)
    picture = np.dstack([gray] * 3)
    picture[: height // 16] = (220, 0, 0)
    return picture


def frame_number(pixels):
    """The number in a whole gray, RGB or BGRA picture of any scale."""
    height, width = pixels.shape[:2]
    centres = (np.arange(GRID) + 0.5) / GRID
    gray = pixels if pixels.ndim == 2 else pixels[..., 1]
    bits = gray[(centres * height).astype(int)][:, (centres * width).astype(int)].ravel() > 127
    return int(bits @ (1 << np.arange(GRID * GRID)))


def write_numbered_video(
    path,
    count,
    fps=30,
    size=(320, 240),
    *,
    codec=None,
    pix_fmt="yuv420p",
    times=None,
    rotation=0,
    index_first=False,
    **options,
):
    """MPEG-4 for .avi, else H.264. `options` go to the encoder: `g=250, bf=3`.

    `times` gives each frame's seconds. With `rotation` (degrees anticlockwise) the frames are stored
    turned, so that they are upright, and of `size`, once a player applies it. `index_first` makes
    an .mp4 that still opens when truncated.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = codec or ("mpeg4" if path.suffix.lower() == ".avi" else "libx264")
    defaults = {"preset": "veryfast", "sc_threshold": 0} if codec == "libx264" else {"sc_threshold": 10**9}
    options = {name: str(value) for name, value in {"g": 12, "threads": 1, **defaults, **options}.items()}
    rate = Fraction(fps).limit_denominator(1001)
    tick = 1 / rate if times is None else Fraction(1, 1000)
    with av.open(str(path), "w", options={"movflags": "+faststart"} if index_first else {}) as container:
        stream = container.add_stream(codec, rate, options=options)
        stream.width, stream.height = size[::-1] if rotation % 180 else size
        stream.pix_fmt, stream.codec_context.time_base = pix_fmt, tick
        if rotation:
            stream.set_display_rotation(rotation)
        for number in range(count):
            picture = np.ascontiguousarray(np.rot90(numbered_picture(number, size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24").reformat(format=pix_fmt, threads=1)
            frame.pts, frame.time_base = number if times is None else round(times[number] * 1000), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
