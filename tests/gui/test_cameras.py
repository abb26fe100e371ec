from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

import mocaviewer as mv
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.model import Camera
from mocaviewer.video import disk_cache
from tests.exported_takes import NAMES, capture
from tests.marker_files import write_c3d
from tests.recordings import write_moca
from tests.videos import frame_number, write_numbered_video

# File, frames per second, and the second of the markers' clock at which it starts.
VIDEOS = (("a.avi", 30, 0.0), ("b.mp4", 25, 0.5), ("c.mp4", 60, -0.25))


@pytest.fixture
def filmed(new_window, tmp_path):
    for name, fps, _ in VIDEOS:
        write_numbered_video(tmp_path / name, 5 * fps, fps, g=50, bf=2)
    rec = mv.load(write_moca(tmp_path / "take.mat", index=(101, 178, 301)))
    mv.save(rec.with_cameras(Camera(str(tmp_path / name), name, offset) for name, _, offset in VIDEOS))
    return new_window(rec.path)


def painted_frames(app):
    """Read from the pixels that each pane draws."""
    frames = []
    for pane in app.workspace.part(CameraPanel).panes:
        image = pane.grab(pane.picture_area().toRect()).toImage().convertToFormat(QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        frames.append(None if pane.message else frame_number(pixels))
    return frames


def expected_frames(sample):
    frames = (int(np.floor((sample / 100 - offset) * fps + 0.5 + 1e-6)) for _, fps, offset in VIDEOS)
    return [frame if frame >= 0 else None for frame in frames]


def test_each_pane_shows_the_playheads_frame_after_steps_and_jumps(filmed):
    for keys, sample in (
        ([], 100),
        (["Right"] * 3, 103),
        (["Down"], 107),
        (["Up", "Up"], 100),
        (["Alt+Right"], 177),
        (["Shift+Right"], 277),
        (["Left"], 276),
        (["End"], 399),
        (["Home"], 0),
    ):
        filmed.press(*keys)
        assert filmed.sample == sample
        assert painted_frames(filmed) == expected_frames(sample)
    assert "No picture at this moment" in filmed.window.workspace.part(CameraPanel).panes[1].message


def test_a_pane_tells_when_its_video_runs_in_the_seconds_of_the_plots(new_window, tmp_path):
    rec = mv.load(write_c3d(tmp_path / "cropped.c3d", positions=capture(0), names=NAMES, first_frame=700))
    write_numbered_video(tmp_path / "a.avi", 31, 30)
    mv.save(rec.with_cameras([Camera(str(tmp_path / "a.avi"), "a", 0.5)]))
    app = new_window(rec.path)
    app.press("Home")
    assert "covers 7.50 to 8.50 s" in app.workspace.part(CameraPanel).panes[0].message


@pytest.mark.parametrize(("start", "key"), [(100, "L"), (390, "J")])
def test_cameras_keep_together_while_playing(filmed, start, key):
    feed, seen = filmed.window.workspace.feed, []
    filmed.window.workspace.playback.seek(start)
    filmed.settle()
    feed.presented.connect(lambda: seen.append([picture and picture.frame for picture in feed.pictures]))
    filmed.qtbot.keyClick(filmed.window, key.lower())
    filmed.until(lambda: abs(filmed.sample - start) > 80)
    filmed.press("K")
    assert painted_frames(filmed) == expected_frames(filmed.sample)
    assert seen
    instants = [expected_frames(sample) for sample in range(400)]
    assert all(frames in instants for frames in seen)


def test_the_video_follows_a_dragged_cut_and_a_typed_sample(filmed):
    filmed.drag(177, 230)
    assert painted_frames(filmed) == expected_frames(filmed.cuts[1])
    filmed.press("Ctrl+G")
    filmed.type("333")
    filmed.press("Return")
    assert (filmed.sample, painted_frames(filmed)) == (332, expected_frames(332))
    filmed.press("Right")
    assert filmed.sample == 333


def test_an_instance_plays_to_its_end_or_loops(filmed):
    playback = filmed.window.workspace.playback
    filmed.press("Shift+Space")
    filmed.until(lambda: not playback.playing)
    assert filmed.sample == 177
    samples = []
    playback.moved.connect(samples.append)
    filmed.press("]", "]", "Ctrl+L", "Space")
    filmed.until(lambda: np.any(np.diff(samples) < 0))
    assert 177 <= min(samples) <= max(samples) <= 300


def test_a_video_that_is_gone_is_said_in_its_pane(filmed, new_window, tmp_path):
    # Windows renames no file that is open.
    filmed.workspace.shut_down()
    (tmp_path / "b.mp4").rename(tmp_path / "elsewhere.bin")
    again = new_window(tmp_path / "take.mat")
    assert "b.mp4" in again.workspace.part(CameraPanel).panes[1].message
    assert painted_frames(again) == [30, None, 75]


def test_enlarging_and_brightening(filmed):
    panel = filmed.window.workspace.part(CameraPanel)
    filmed.press("E", "E")
    assert [pane.isVisible() for pane in panel.panes] == [False, True, False]
    dark = filmed.window.workspace.feed.pictures[1].pixels[..., :3].mean()
    panel.tone.sliders["gamma"].setValue(250)
    filmed.until(lambda: filmed.window.workspace.feed.pictures[1].pixels[..., :3].mean() > dark + 20)
    filmed.press("Shift+E", "Right")
    assert painted_frames(filmed) == expected_frames(101)


def test_the_contact_sheet_shows_the_frame_at_each_cut(filmed):
    filmed.press("Ctrl+2")
    thumbnails = filmed.window.workspace.panels.docks["Contact Sheet"].widget().thumbnails
    filmed.until(lambda: len(thumbnails.pictures) == 3)
    for cut in filmed.cuts:
        image = (
            thumbnails.pictures[expected_frames(cut)[0]].toImage().convertToFormat(QImage.Format.Format_RGB32)
        )
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        assert frame_number(pixels) == expected_frames(cut)[0]


def test_the_real_video_shows_the_published_frames(new_window, real_data):
    app = new_window(real_data / "moca/data/mocap/test/dish_test.mat")
    for sample, frame in ((868, 80), (869, 81), (932, 100)):
        app.workspace.playback.seek(sample - 1)
        app.settle()
        assert app.workspace.part(CameraPanel).panes[0].frame + 1 == frame


def test_attached_videos_are_placed_against_a_cropped_trial_and_can_be_detached(
    new_window, tmp_path, monkeypatch
):
    rec = mv.load(write_moca(tmp_path / "take.mat"))
    mv.save(replace(rec.with_cuts([]), first_frame=100, path=None), tmp_path / "cropped.c3d")
    videos = [write_numbered_video(tmp_path / name, count) for name, count in (("a.mp4", 400), ("b.mp4", 9))]
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: videos)
    app = new_window(tmp_path / "cropped.c3d")
    app.run("attach_videos")
    assert painted_frames(app) == [30, 0]
    assert "b.mp4 lasts only 0.30 s" in app.banner("videos")
    app.on_dialog(lambda dialog: dialog.accept())
    app.run("detach_video")
    assert [camera.name for camera in app.session.recording.cameras] == ["b"]


def test_the_tone_bar_comes_and_goes(filmed):
    bar = filmed.workspace.part(CameraPanel).tone
    filmed.press("B")
    assert bar.isVisible()
    filmed.press("B")
    assert not bar.isVisible()


def test_clearing_the_cache(new_window):
    disk_cache.write("entry", [b"prepared"])
    assert disk_cache.cache_size()
    new_window().run("clear_cache")
    assert disk_cache.cache_size() == 0


def test_a_nudge_by_one_frame_follows_uneven_frames(new_window, tmp_path):
    times = np.cumsum([0] + [0.2] * 5 + [0.02] * 40)
    write_numbered_video(tmp_path / "take.mp4", len(times), times=times)
    app = new_window(write_moca(tmp_path / "take.mat", index=(95, 178, 301)))
    shown = []
    for command in ["sync_forward_frame"] * 2 + ["sync_back_frame"] * 4:
        app.run(command)
        shown += painted_frames(app)
    assert shown == [6, 7, 6, 5, 4, 3]
