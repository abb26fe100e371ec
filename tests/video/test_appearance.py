"""Every way out of a video shows what a player shows: the API, the window's pictures, proxies and clips."""

from contextlib import closing
from fractions import Fraction
from itertools import product

import av
import cv2
import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.exports.clips import write_clip
from mocaviewer.progress import no_progress
from mocaviewer.video import packets
from mocaviewer.video.decoder import Decoder
from mocaviewer.video.geometry import Geometry
from mocaviewer.video.pixels import Converter
from mocaviewer.video.proxy import Proxy, _ProxyEncoder

COLOURS = np.array([[[200, 40, 40], [40, 180, 60]], [[50, 60, 200], [128, 128, 128]]], np.uint8)
PATCHES = COLOURS.repeat(32, axis=0).repeat(48, axis=1)
BT709_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])


def write(path, frames, codec="libx264", prepare=None, options=None, **context):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 25, options=options or {})
        encoder = stream.codec_context
        encoder.width, encoder.height = frames[0].width, frames[0].height
        encoder.pix_fmt = frames[0].format.name
        for name, value in context.items():
            setattr(encoder, name, value)
        if prepare:
            prepare(stream)
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = number, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def coded(rgb=PATCHES, pix_fmt="yuv420p", **how):
    return [av.VideoFrame.from_ndarray(rgb, format="rgb24").reformat(format=pix_fmt, **how) for _ in range(3)]


def every_view(path, frame=1):
    """The frame as RGB, by the name of the way in which it came."""
    with mv.open_video(path) as video:
        size, views = video.size, {"api": video[frame]}
    with closing(Decoder(path, threads=1)) as decoder:
        bgra = Converter(decoder.geometry).array(decoder.decode(frame), size, "bgra")
        assert (bgra[..., 3] == 255).all()
        views["window"] = bgra[..., 2::-1]
        with closing(_ProxyEncoder(Proxy(path, decoder.reader.identity, 3), no_progress)) as proxy:
            jpeg = cv2.imdecode(np.frombuffer(proxy.jpeg(frame), np.uint8), cv2.IMREAD_COLOR)
        views["proxy"] = cv2.resize(jpeg[..., ::-1], size)
        for name in ("clip.mp4", "clip.avi"):
            write_clip(decoder, range(frame, frame + 2), path.with_name(name), no_progress)
            with av.open(str(path.with_name(name))) as clip:
                assert clip.streams.video[0].sample_aspect_ratio in (None, 0, 1)  # square, or not stated
                views[name] = next(clip.decode()).to_ndarray(format="rgb24")[: size[1], : size[0]]
    return views


def assert_patches(path, colours=COLOURS, size=(96, 64), tolerance=6):
    for name, rgb in every_view(path).items():
        assert rgb.shape[1::-1] == size, name
        middles = rgb[size[1] // 4 :: size[1] // 2, size[0] // 4 :: size[0] // 2][:2, :2]
        assert np.abs(middles.astype(int) - colours).max() <= tolerance, name


@pytest.mark.parametrize(("turns", "flip", "aspect"), list(product(range(4), (False, True), (1, 2))))
def test_all_orientations_and_pixel_shapes(tmp_path, turns, flip, aspect):
    path = write(
        tmp_path / "a.mp4",
        coded(),
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=flip),
        sample_aspect_ratio=Fraction(aspect),
    )
    expected = np.rot90(COLOURS, turns)
    if flip:
        expected = expected[:, ::-1]
    assert_patches(path, expected, (64, 96 * aspect) if turns % 2 else (96 * aspect, 64))

    # What a tracker finds in OpenCV's picture is drawn on the same thing.
    capture = cv2.VideoCapture(str(path))
    tracked = capture.read()[1][..., ::-1]
    capture.release()
    with mv.open_video(path) as video:
        assert video.geometry.raster == tracked.shape[1::-1]
        for place in ([10, 12], [55, 12], [10, 55]):
            shown = video.geometry.to_shown(np.array(place))
            x, y = shown.round().astype(int)
            assert np.abs(video[0][y, x].astype(int) - tracked[place[1], place[0]]).max() < 8
            assert video.geometry.to_raster(shown) == pytest.approx(place)


def test_narrow_pixels_give_the_stated_shape():
    assert Geometry((720, 480), pixel_aspect=8 / 9).size == (640, 480)
    assert Geometry((1440, 1080), pixel_aspect=4 / 3).size == (1920, 1080)


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv444p", "yuv420p10le"])
@pytest.mark.parametrize("levels", [1, 2])
@pytest.mark.parametrize(("matrix", "code"), [("ITU601", 6), ("ITU709", 1), ("BT2020", 9), ("BT2020", 10)])
def test_matrices_ranges_and_depths(tmp_path, pix_fmt, levels, matrix, code):
    frames = coded(pix_fmt=pix_fmt, dst_colorspace=matrix, dst_color_range=levels)
    assert_patches(write(tmp_path / "a.mp4", frames, colorspace=code, color_range=levels), tolerance=7)


def pq(light):
    power = (light * 203 / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(light):
    scene = (light * 0.203) ** (1 / 1.2)
    return np.where(
        scene < 1 / 12, np.sqrt(3 * scene), 0.17883277 * np.log(abs(12 * scene - 0.28466892)) + 0.55991073
    )


def write_wide(path, colours, transfer, curve):
    signal = curve((colours / 255) ** 2.4 @ BT709_TO_BT2020.T)
    rgb = np.rint(255 * signal).astype(np.uint8).repeat(32, axis=0).repeat(48, axis=1)
    frames = coded(rgb, "yuv420p10le", dst_colorspace="BT2020")
    return write(path, frames, colorspace=9, color_primaries=9, color_trc=transfer)


@pytest.mark.parametrize(("transfer", "curve"), [(14, lambda light: light ** (1 / 2.4)), (16, pq), (18, hlg)])
def test_wide_gamut_and_hdr_come_back_to_their_colours(tmp_path, transfer, curve):
    colours = np.array([[[190, 90, 70], [80, 170, 90]], [[70, 80, 190], [128, 128, 128]]])
    assert_patches(write_wide(tmp_path / "a.mov", colours, transfer, curve), colours, tolerance=10)


@pytest.mark.parametrize(("transfer", "curve"), [(16, pq), (18, hlg)])
def test_hdr_highlights_stay_apart(tmp_path, transfer, curve):
    greys = np.array([[0, 255], [340, 480]])[..., None].repeat(3, axis=2)
    with mv.open_video(write_wide(tmp_path / "a.mov", greys, transfer, curve)) as video:
        black, white, bright, brightest = video[0][16::32, 24::48, 1].ravel()
        assert next(video.frames(gray=True))[16, 72] == pytest.approx(white, abs=2)
    assert black < 3
    assert 220 < white < bright - 5 < brightest - 10


@pytest.mark.parametrize("cached", [False, True])
@pytest.mark.parametrize(("name", "codec"), [("a.avi", "rawvideo"), ("a.mov", "png")])
def test_a_palette_holds_after_a_seek(tmp_path, monkeypatch, name, codec, cached):
    palette = np.full((256, 4), 255, np.uint8)
    palette[:4, 1:] = COLOURS.reshape(4, 3)
    numbers = np.arange(4, dtype=np.uint8).reshape(2, 2).repeat(32, axis=0).repeat(48, axis=1)
    frames = [av.VideoFrame.from_ndarray((numbers, palette), format="pal8") for _ in range(3)]
    if cached:
        monkeypatch.setattr(packets, "_MANY_PACKETS", 0)
    assert_patches(write(tmp_path / name, frames, codec))


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"), [("a.mov", "png", "rgba"), ("a.avi", "rawvideo", "bgra")]
)
def test_alpha_is_ignored(tmp_path, name, codec, pix_fmt):
    clear = np.dstack([PATCHES, np.zeros((64, 96), np.uint8)])
    frames = [av.VideoFrame.from_ndarray(clear, format="rgba").reformat(format=pix_fmt) for _ in range(3)]
    assert_patches(write(tmp_path / name, frames, codec))


@pytest.mark.parametrize("pix_fmt", ["gray", "gray16le"])
def test_grey_at_an_odd_size(tmp_path, pix_fmt):
    greys = np.array([[5, 90], [170, 250]], np.uint8)[..., None].repeat(3, axis=2)
    rgb = greys.repeat(32, axis=0).repeat(48, axis=1)[:63, :95].copy()
    assert_patches(write(tmp_path / "a.mkv", coded(rgb, pix_fmt), "ffv1"), greys, (95, 63))


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv422p10le"])
def test_interlaced_movement_is_shown_at_its_top_field(tmp_path, pix_fmt):
    woven = np.full((64, 96, 3), 30, np.uint8)
    woven[::2, 16:32] = woven[1::2, 56:72] = 220
    path = write(tmp_path / "a.m2ts", coded(woven, pix_fmt), options={"flags": "+ildct"})
    for name, rgb in every_view(path).items():
        assert rgb[4:-4, 24].min() > 200, name
        assert rgb[4:-4, 64].max() < 50, name


def test_the_reported_files(real_data):
    folder = real_data / "cases/video"
    with mv.open_video(folder / "grey_palette.avi") as video:
        assert [video[k].mean() for k in (7, 0, 29)] == [107, 100, 129]
    with mv.open_video(folder / "anamorphic.mp4") as video:
        assert video[3].shape == (270, 480, 3)
    with mv.open_video(folder / "bt2020_constant.mp4") as video:
        assert video[3].std() > 10
    with mv.open_video(folder / "mirrored.mp4") as video, av.open(str(video.path)) as stored:
        assert np.array_equal(video[0], next(stored.decode()).to_ndarray(format="rgb24")[:, ::-1])
