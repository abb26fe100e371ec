"""Interlaced frames, whose odd and even rows were taken at different instants.

FFmpeg's filters for this look at the neighbouring frames, so a picture would depend on how it was reached.
"""

import av
import numpy as np

# Odd, so as to meet every component where they are packed together.
_COLUMN_STEP = 5
# Of 255 levels between neighbouring rows. Less is noise.
_TOOTH = 10
_ROWS_OF_A_COMB = 6


def deinterlaced(frame: av.VideoFrame) -> av.VideoFrame:
    """The top field, with the other kept wherever it lies between the rows above and below it.

    A frame without any comb is returned as it is, since many camcorders call whole frames interlaced.
    """
    if frame.format.has_palette or not _shows_combing(frame):
        return frame
    result = av.VideoFrame(frame.width, frame.height, frame.format.name)
    result.colorspace, result.color_range = frame.colorspace, frame.color_range
    result.color_primaries, result.color_trc = frame.color_primaries, frame.color_trc
    for plane in range(len(frame.planes)):
        source, target = _rows(frame, plane), _rows(result, plane)
        # Rows are padded, and not alike.
        width = min(source.shape[1], target.shape[1])
        source, target = source[:, :width], target[:, :width]
        target[:] = source
        above, between, below = source[:-2:2], source[1:-1:2], source[2::2]
        at_least = np.maximum(between, np.minimum(above, below))
        target[1:-1:2] = np.minimum(at_least, np.maximum(above, below))
    return result


def _shows_combing(frame: av.VideoFrame) -> bool:
    """Whether rows anywhere are light and dark in turn."""
    rows = _rows(frame, 0)
    extra_bits = max(frame.format.components[0].bits - 8, 0)
    width = frame.width
    if not frame.format.is_planar:
        width *= frame.format.padded_bits_per_pixel // 8 // rows.itemsize
    levels = rows[:, :width:_COLUMN_STEP] >> extra_bits
    steps = np.diff(levels.astype(np.int16), axis=0)
    # With every other step reversed, a comb is a run of steps the same way.
    steps[::2] *= -1
    for teeth in (steps > _TOOTH, steps < -_TOOTH):
        for _ in range(_ROWS_OF_A_COMB - 2):
            teeth = teeth[1:] & teeth[:-1]
        if teeth.any():
            return True
    return False


def _rows(frame: av.VideoFrame, number: int) -> np.ndarray:
    """One plane's values, in place and with the padding of its rows."""
    plane = frame.planes[number]
    if frame.format.components[0].bits <= 8:
        kind = "u1"
    elif frame.format.is_big_endian:
        kind = ">u2"
    else:
        kind = "<u2"
    return np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)
