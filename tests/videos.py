"""Videos whose frames carry their own number, from 0, as a grid of black and white cells."""

import re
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
        context = stream.codec_context
        context.width, context.height = size[::-1] if rotation % 180 else size
        context.pix_fmt, context.time_base = pix_fmt, tick
        if rotation:
            stream.set_display_rotation(rotation)
        for number in range(count):
            picture = np.ascontiguousarray(np.rot90(numbered_picture(number, size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24").reformat(format=pix_fmt, threads=1)
            frame.pts, frame.time_base = number if times is None else round(times[number] * 1000), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def _golomb(value):
    bits = f"{value + 1:b}"
    return "0" * (len(bits) - 1) + bits


def _unit(header, bits):
    bits += "1"
    bits += "0" * (-len(bits) % 8)
    payload = int(bits, 2).to_bytes(len(bits) // 8)
    return b"\0\0\0\1" + bytes([header]) + re.sub(rb"\0\0(?=[\0-\3])", b"\0\0\3", payload)


def _field(luma, number, bottom):
    """One field as uncompressed H.264 macroblocks. `number` counts frames since the keyframe."""
    is_key = number == 0 and not bottom
    bits = _golomb(0) + _golomb(7) + _golomb(0) + f"{number:04b}1{bottom:b}" + _golomb(0) * is_key
    bits += f"{2 * number + bottom:08b}" + ("00" if is_key else "0") + _golomb(0)
    for row in range(0, len(luma), 16):
        for column in range(0, luma.shape[1], 16):
            bits += _golomb(25)
            bits += "0" * (-len(bits) % 8)
            bits += "".join(f"{level:08b}" for level in luma[row : row + 16, column : column + 16].ravel())
            bits += "10000000" * 128
    return _unit(0x65 if is_key else 0x61, bits)


def write_field_coded_video(path, count, *, packet_per_field=True):
    """96×64 H.264 at 25 fps with each field a picture, as camcorders write it and x264 cannot."""
    timing = "00001" + f"{1:032b}{50:032b}1" + "0000"
    sequence = f"{77:08b}{0:08b}{30:08b}" + "".join(map(_golomb, (0, 0, 0, 4, 2))) + "0"
    sequence += _golomb(5) + _golomb(1) + "0010" + "1" + timing
    parameters = _unit(0x67, sequence) + _unit(0x68, "1100111000111000")
    with av.open(str(path), "w") as container:
        stream = container.add_mux_stream("h264", 25, width=96, height=64)
        for number in range(count):
            luma = numbered_picture(number, (96, 64))[..., 1].clip(16, 235)
            parts = [_field(luma[bottom::2], number % 12, bottom) for bottom in (0, 1)]
            if number % 12 == 0:
                parts[0] = parameters + parts[0]
            for bottom, part in enumerate(parts if packet_per_field else [b"".join(parts)]):
                packet = av.Packet(part)
                packet.stream, packet.time_base = stream, Fraction(1, 50)
                packet.pts = packet.dts = 2 * number + bottom
                packet.is_keyframe = number % 12 == 0 and not bottom
                container.mux(packet)
    return path
