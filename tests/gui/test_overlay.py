from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import mocaviewer as mv
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.drawing.overlay import KEYPOINT_COLOUR, MARKER_COLOUR
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.gui.features.overlay.distances import DistancePanel
from mocaviewer.gui.features.overlay.guide import Guide
from mocaviewer.model import Camera
from tests.filmed import film, pixels_at, true_calibration, wandering, write_deeplabcut, write_toml

REC = wandering(1, seconds=2)
PIXELS = pixels_at(REC, np.arange(60) / 30)


@pytest.fixture
def overlaid(new_window, tmp_path):
    video = film(REC, tmp_path / "a.avi", offset=0, seconds=2)
    keypoints = write_deeplabcut(tmp_path / "k.csv", ["wrist"], PIXELS[:, [2]] + 5)
    camera = Camera(str(video), "a", calibration=true_calibration(), keypoints=str(keypoints))
    mv.save(REC, tmp_path / "take.mat")
    mv.save(mv.load(tmp_path / "take.mat").with_cameras([camera]))
    return new_window(tmp_path / "take.mat")


def picture(app):
    return app.workspace.part(CameraPanel).panes[0].grab().toImage()


def test_names_are_drawn_on_request(overlaid):
    plain = picture(overlaid)
    overlaid.press("Shift+D")
    assert picture(overlaid) != plain
    overlaid.press("Shift+D")
    assert picture(overlaid) == plain


def test_the_distances_come_and_go(overlaid):
    overlaid.run("keypoint_distances")
    panel = overlaid.window.findChild(DistancePanel)
    overlaid.until(lambda: panel.distances)
    assert panel.distances[0].median_px == pytest.approx(np.hypot(5, 5))
    overlaid.run("keypoint_distances")
    assert not panel.isVisible()


@pytest.mark.parametrize(("gone", "kept"), [("calibration", "keypoints"), ("keypoints", "calibration")])
def test_removing_one_overlay_keeps_the_other(overlaid, gone, kept):
    before = picture(overlaid)
    overlaid.run(f"remove_{gone}")
    camera = overlaid.session.recording.cameras[0]
    assert not getattr(camera, gone)
    assert getattr(camera, kept)
    assert picture(overlaid) != before


def test_keypoints_that_do_not_cover_the_video_get_a_note(overlaid, new_window, tmp_path, monkeypatch):
    assert not overlaid.banner("keypoints")
    short = write_deeplabcut(tmp_path / "short.csv", ["wrist"], PIXELS[:33, [2]])
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: short)
    overlaid.run("load_keypoints")
    assert "33 rows for the 60 frames" in overlaid.banner("keypoints")
    overlaid.run("save")
    overlaid.run("remove_keypoints")
    assert not overlaid.banner("keypoints")
    assert "33 rows for the 60 frames" in new_window(tmp_path / "take.mat").banner("keypoints")


def test_loading_a_calibration_keeps_what_a_job_changed_meanwhile(overlaid, tmp_path, monkeypatch):
    session = overlaid.session
    overlaid.run("remove_calibration")

    def change_the_camera_then_accept(*_):
        camera = replace(session.recording.cameras[0], offset=0.25)
        session.edit("Meanwhile", session.recording.with_camera(0, camera))
        return True

    write_toml(tmp_path / "rig.toml", {"a": 0})
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: tmp_path / "rig.toml")
    monkeypatch.setattr(dialogs, "form", change_the_camera_then_accept)
    overlaid.run("load_calibration")
    overlaid.until(lambda: session.recording.cameras[0].calibration)
    assert session.recording.cameras[0].offset == 0.25


def restored(source, target, *, flip_rows, flag, squeeze):
    """A copy that is stored narrower or upside down, and says or does not say so."""
    with av.open(str(source)) as old, av.open(str(target), "w") as new:
        stream = new.add_stream("libx264", 30)
        width = round(480 / squeeze)
        stream.codec_context.width, stream.codec_context.height = width, 360
        stream.codec_context.sample_aspect_ratio = squeeze
        stream.set_display_rotation(0, vflip=flag)
        for frame in old.decode():
            rgb = frame.to_ndarray(format="rgb24", width=width, height=360)
            rows = np.ascontiguousarray(rgb[::-1] if flip_rows else rgb)
            new.mux(stream.encode(av.VideoFrame.from_ndarray(rows, format="rgb24")))
        new.mux(stream.encode(None))
    return target


@pytest.mark.parametrize(("flip_rows", "flag"), [(False, False), (True, True), (False, True), (True, False)])
def test_clicks_calibrate_anamorphic_and_mirrored_video(new_window, tmp_path, flip_rows, flag):
    source = film(REC, tmp_path / "source.avi", offset=0, seconds=2)
    restored(source, tmp_path / "take.mp4", flip_rows=flip_rows, flag=flag, squeeze=Fraction(3, 2))
    mv.save(REC, tmp_path / "take.mat")
    app = new_window(tmp_path / "take.mat")
    app.press("Ctrl+K")
    guide, pane = app.window.findChild(Guide), app.workspace.part(CameraPanel).panes[0]

    def on_screen(frame, marker):
        x, y = (PIXELS[frame, marker] + 0.5) / (480, 360)
        area = pane.picture_area()
        return area.topLeft() + QPointF(x * area.width(), (y if flip_rows == flag else 1 - y) * area.height())

    for _ in range(18):
        place = on_screen(pane.frame, guide.marker.currentIndex())
        QTest.mouseClick(pane, Qt.MouseButton.LeftButton, pos=place.toPoint())
        app.settle()
    assert guide.calibrating.camera.calibration.error < 1
    drawn = pane.from_video().map(QPointF(*guide.calibrating.expected(45, "WRIST")))
    assert (drawn - on_screen(45, 2)).manhattanLength() < 4

    app.press("Shift+Down", "Return")
    *_, x, y = guide.calibrating.camera.clicks[-1]
    assert pane.from_video().map(QPointF(x, y)).y() > pane.picture_area().center().y() + 5


def test_the_exported_view_has_the_overlay_and_the_tiers(overlaid, tmp_path):
    def first_picture(rec, name, **options):
        mv.export(rec, tmp_path / name, samples=(0, 5), **options)
        with mv.open_video(tmp_path / name) as view:
            return view[0].astype(int)

    def count_of(colour, pixels):
        return (np.abs(pixels - list(bytes.fromhex(colour[1:]))).max(axis=2) < 60).sum()

    rec = overlaid.session.recording
    drawn, plain = first_picture(rec, "drawn.mp4"), first_picture(rec, "plain.mp4", overlay=False)
    for colour in (MARKER_COLOUR, KEYPOINT_COLOUR):
        assert count_of(colour, drawn[:440, :640]) > count_of(colour, plain[:440, :640]) + 3
    coded = rec.with_tier(mv.IntervalTier("behaviour", items=(mv.Interval(0, 5, "stir"),)))
    mv.export(coded, tmp_path / "plots.svg")
    assert "behaviour" in (tmp_path / "plots.svg").read_text()
    assert np.abs(first_picture(coded, "coded.mp4") - drawn)[640:].mean() > 3
