import gc
import os
import subprocess
import sys
import threading
import time
from collections import Counter

import numpy as np
import psutil
import pytest

import mocaviewer as mv
from mocaviewer.video import disk_cache, proxy
from mocaviewer.video.decoder import Decoder
from mocaviewer.video.loader import FrameLoader
from tests.videos import frame_number, write_numbered_video

SOURCE, PANE, COUNT = (128, 96), (64, 48), 300
PANE_BYTES = 4 * 64 * 48


class Watched(FrameLoader):
    """Waits as the window does: it looks again only when told that something has changed."""

    def __init__(self, paths, **options):
        self.changed = threading.Event()
        super().__init__(paths, self.changed.set, **options)

    def until(self, look):
        while not (found := look()):
            assert self.changed.wait(60)
            self.changed.clear()
        return found

    def wait(self, frame, good=lambda picture: True, camera=0):
        return self.until(lambda: (picture := self.picture(camera, frame)) and good(picture) and picture)

    def show(self, frame, size=PANE, **how):
        count = len(self.infos)
        self.request([frame] * count, sizes=[size] * count, **how)
        return [self.wait(frame, camera=camera) for camera in range(count)]

    def prepare(self):
        self.until(lambda: all(self.infos) and self.preparation is None)


def eventually(look):
    deadline = time.monotonic() + 60
    while not look():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    kinds = {"short.avi": {}, "long.mp4": {"g": 100, "bf": 3}, "long.avi": {"g": 50, "codec": "libx264"}}
    return [write_numbered_video(folder / name, COUNT, size=SOURCE, **kinds[name]) for name in kinds]


@pytest.fixture
def load(monkeypatch):
    monkeypatch.setattr(proxy, "_START_DELAY", 0)
    loaders = []

    def start(*paths, **options):
        loaders.append(Watched(paths, **options))
        return loaders[-1]

    yield start
    for loader in loaders:
        loader.close(wait=True)


@pytest.fixture
def steps(monkeypatch):
    """Counts the decoding steps of each thread."""
    counts, advance = Counter(), Decoder.advance

    def counted(self, target):
        counts[threading.current_thread().name] += 1
        return advance(self, target)

    monkeypatch.setattr(Decoder, "advance", counted)
    return counts


@pytest.mark.parametrize("pictures", [0, 5, 60, 5000])
def test_any_use_shows_the_right_frames_within_the_budget(videos, load, pictures):
    budget = 3 * pictures * PANE_BYTES
    loader, random, frame = load(*videos, budget=budget), np.random.default_rng(pictures), 0
    for _ in range(25):
        stride, dragging = [(0, False), (0, True), (1, False), (-1, False), (4, False)][random.integers(5)]
        loader.expect(random.integers(COUNT, size=(4, 3)))
        loader.request(random.integers(COUNT, size=3), sizes=[PANE] * 3)
        for move in [random.integers(COUNT)] + [stride or random.choice([-1, 1])] * 4:
            frame = int(frame + move) % COUNT
            for picture in loader.show(frame, stride=stride, dragging=dragging):
                assert picture.frame == frame_number(picture.pixels) == frame
            assert loader.nbytes <= max(budget, 6 * PANE_BYTES)


def test_pictures_are_bgra_at_the_size_shown_but_no_larger_than_the_source(videos, load):
    loader = load(videos[1])
    pixels = loader.show(77, size=(61, 45))[0].pixels
    assert pixels.shape == (45, 61, 4)
    assert pixels.flags.c_contiguous
    assert pixels[0, 30] == pytest.approx([0, 0, 220, 255], abs=25)
    loader.show(77, size=(1280, 960))
    full = loader.wait(77, lambda picture: picture.pixels.shape == (96, 128, 4))
    with mv.open_video(videos[1]) as video:
        assert np.abs(full.pixels[..., 2::-1] - video[77].astype(int)).max() <= 2
        assert np.array_equal(loader.infos[0].times, video.times)


@pytest.mark.parametrize(("gain", "gamma"), [(2, 1), (1, 2.2), (0.5, 0.8)])
def test_tone(videos, load, gain, gamma):
    loader = load(videos[0])
    plain = loader.show(9)[0].pixels
    loader.set_tone(gain, gamma)
    pixels = loader.wait(9, lambda picture: picture.pixels is not plain).pixels
    expected = 255 * np.minimum(plain[..., :3] / 255 * gain, 1) ** (1 / gamma)
    assert np.abs(pixels[..., :3] - expected).max() <= 0.51
    assert (pixels[..., 3] == 255).all()


def test_expected_frames_and_neighbours_are_decoded_unasked(videos, load):
    loader = load(*videos[:2])
    loader.show(150)
    loader.expect([(20, 260), (None, 40), (9999, -1)])
    wanted = [(0, 20), (1, 260), (1, 40), (0, 149), (1, 149), (0, 151), (1, 151)]
    eventually(lambda: all(loader.picture(*place) for place in wanted))


@pytest.mark.parametrize(("stride", "most"), [(1, 1.1), (-1, 1.4)])
def test_playing_decodes_each_frame_about_once(videos, load, steps, stride, most):
    loader = load(videos[1])
    for frame in range(COUNT)[::stride]:
        loader.show(frame, stride=stride)
    assert steps["video long.mp4"] <= most * COUNT


def test_playback_too_fast_for_the_decoder_still_shows_frames(videos, load, monkeypatch):
    """The playhead moves on two frames for each packet decoded."""
    advance, playhead, shown, finished = Decoder.advance, iter(range(32, COUNT, 2)), [], threading.Event()

    def slow(self, target):
        time.sleep(0.004)
        if (frame := next(playhead, None)) is None:
            finished.set()
        else:
            loader.request([frame], sizes=[PANE], stride=16)
            shown.append(loader.picture(0, frame))
        return advance(self, target)

    monkeypatch.setattr(Decoder, "advance", slow)
    monkeypatch.setattr(proxy.Preparer, "_round", lambda self: False)
    loader = load(videos[1])
    loader.request([30], sizes=[PANE], stride=16)
    assert finished.wait(60)
    assert sum(picture is not None for picture in shown) >= 5


def test_hidden_panes_and_idle_time_cost_nothing(videos, load, steps):
    loader = load(videos[0], videos[0])
    loader.request([5, 5], sizes=[PANE, None])
    loader.wait(5)
    eventually(lambda: not any(worker.busy for worker in loader._workers))
    before = steps.total()
    time.sleep(0.1)
    assert steps.total() == before
    assert loader.picture(1, 5) is None


def test_dragging_uses_the_proxy_and_rest_restores_the_full_picture(tmp_path, load, monkeypatch):
    monkeypatch.setattr("mocaviewer.video.worker._REST_SECONDS", 600)
    path = write_numbered_video(
        tmp_path / "a.mp4", 140, size=(64, 512), g=100, rotation=90, colorspace="bt709"
    )
    loader = load(path)
    loader.prepare()
    for frame in (139, 0, 127, 128, 50):
        (reduced,) = loader.show(frame, size=(32, 256), dragging=True)
        assert (reduced.reduced, frame_number(reduced.pixels)) == (True, frame)
    loader.show(50, size=(32, 256))
    full = loader.wait(50, lambda picture: not picture.reduced)
    assert np.abs(full.pixels[2:10].astype(int) - reduced.pixels[2:10]).max() < 8
    assert not loader.show(127, size=(32, 256))[0].reduced


def test_a_drag_that_holds_still_gets_the_full_picture(videos, load):
    loader = load(videos[1])
    loader.prepare()
    loader.show(222, dragging=True)
    assert frame_number(loader.wait(222, lambda picture: not picture.reduced).pixels) == 222


def test_a_proxy_is_made_once_and_its_loss_does_no_harm(videos, load, steps, user_home):
    load(videos[0]).prepare()
    assert disk_cache.cache_size() == 0
    load(videos[1]).prepare()
    steps.clear()
    loader = load(videos[1])
    loader.prepare()
    assert steps.total() == 0 < disk_cache.cache_size()
    for path in user_home.glob("cache/video/*"):
        path.write_bytes(path.read_bytes()[:-500])
    assert frame_number(loader.show(200, dragging=True)[0].pixels) == 200
    disk_cache.clear_cache()
    assert disk_cache.cache_size() == 0
    assert frame_number(loader.show(20, dragging=True)[0].pixels) == 20


def test_the_disk_cache_is_bounded_and_forgets_the_oldest(videos, load, monkeypatch):
    load(videos[1]).prepare()
    old = set(disk_cache.entries())
    monkeypatch.setattr(disk_cache, "LIMIT", disk_cache.cache_size() * 3 // 4)
    load(videos[2]).prepare()
    assert 0 < disk_cache.cache_size() <= disk_cache.LIMIT
    assert not old <= set(disk_cache.entries())


def test_an_unusable_cache_folder_only_costs_time(videos, load, user_home):
    (user_home / "cache").write_text("in the way")
    loader = load(videos[1])
    loader.prepare()
    assert frame_number(loader.show(200, dragging=True)[0].pixels) == 200


def test_a_changed_file_is_opened_again(tmp_path, load):
    path = write_numbered_video(tmp_path / "a.mp4", 60, size=SOURCE, g=50)
    loader = load(path)
    loader.prepare()
    upright = loader.show(30)[0].pixels
    loader.show(55, dragging=True)
    write_numbered_video(path, 70, size=(96, 96), g=50, pix_fmt="gray")
    loader.request([30], sizes=[PANE], dragging=True)
    loader.until(lambda: len(loader.infos[0].times) == 70)
    assert loader.infos[0].size == (96, 96)
    assert loader.wait(30).pixels[0, 9, 2] < 120 < upright[0, 9, 2]


def test_one_bad_video_leaves_the_others_working_and_may_come_right(tmp_path, videos, load):
    loader = load(videos[0], tmp_path / "late.avi")
    loader.request([COUNT, 3], sizes=[PANE, PANE])
    assert loader.wait(COUNT).error == "has no frame 301"
    assert "cannot be opened" in loader.until(lambda: loader.infos[1]).error
    write_numbered_video(tmp_path / "draft.avi", 10).replace(tmp_path / "late.avi")
    assert [frame_number(picture.pixels) for picture in loader.show(4)] == [4, 4]


def test_closing_leaks_no_threads_or_files(videos):
    def use(times):
        for turn in range(times):
            loader = Watched(videos[turn % 3 :])
            if turn % 2:
                loader.show(turn)
            loader.close(wait=True)

    def held():
        return process.num_threads(), process.num_handles() if os.name == "nt" else process.num_fds()

    process = psutil.Process()
    use(2)
    gc.disable()
    try:
        before = held()
        use(20)
        eventually(lambda: all(now <= then for now, then in zip(held(), before, strict=True)))
    finally:
        gc.enable()


def test_a_program_ends_cleanly_without_closing(videos):
    code = (
        "import sys, time; from mocaviewer.video.loader import FrameLoader\n"
        "FrameLoader(sys.argv[1:], lambda: None).request([299] * 3, sizes=[(64, 48)] * 3); time.sleep(0.02)"
    )
    result = subprocess.run([sys.executable, "-c", code, *videos], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
