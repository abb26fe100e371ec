import ctypes
import sys
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QKeySequence

from mocaviewer.analysis.orbit import Orbit
from mocaviewer.gui.core.application import has_opengl
from mocaviewer.gui.core.drawing.shapes import Dots, Lines, Quads
from mocaviewer.gui.core.drawing.space_view import SpaceView
from mocaviewer.gui.core.theme import icon
from mocaviewer.gui.core.widgets import CloseButton
from mocaviewer.gui.features.cameras.panel import CameraPanel
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.gui.features.skeleton.panel import SkeletonPanel
from mocaviewer.gui.window import all_commands

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
sees_opengl = pytest.mark.skipif(UNDER_WINE, reason="Wine leaves any OpenGL window inside another one black")


def pixels_of(widget):
    """What is on the screen, which for OpenGL is not what `grab` gives."""
    image = widget.screen().grabWindow(widget.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return (
        np.frombuffer(image.constBits(), np.uint8)
        .reshape(image.height(), image.width(), 4)[..., :3]
        .astype(int)
    )


@sees_opengl
def test_vispy_and_qpainter_draw_the_same_scene(qapp, qtbot):
    if not has_opengl():
        pytest.skip("there is no OpenGL here")
    face = np.array([[[-500, 0, -500], [0, 0, -500], [0, 0, 0], [-500, 0, 0]]], dtype=float)
    shapes = [
        Quads(face, np.array([[0, 0.6, 0, 0.5]])),
        Lines(np.array([[[-600.0, 0, 300], [600, 200, -200]]]), "#d55e00", 8),
        Dots(np.array([[300.0, 0, 500], [np.nan] * 3]), "#0072b2", 30),
    ]
    pictures = []
    for opengl in (True, False):
        view = SpaceView(opengl=opengl)
        qtbot.addWidget(view)
        view.setFixedSize(300, 200)
        view.set_shapes(shapes)
        with qtbot.waitExposed(view):
            view.show()
        assert view.uses_opengl == opengl
        qtbot.waitUntil(lambda view=view: np.ptp(pixels_of(view)) > 200, timeout=30_000)
        pictures.append(pixels_of(view))
        view.hide()
    drawn = np.abs(pictures[1] - pictures[1][0, 0]).max(axis=2) > 60
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 60).sum() < 0.08 * drawn.sum()


def test_viewpoints_follow_matlabs_convention():
    points = np.eye(3) * 100
    right, _, up = Orbit(0, 0).project(points, 200, 200) - (100, 100, 0)
    assert right[0] > 0 > up[1]
    assert Orbit(-180, 90).project(points, 200, 200)[1, 1] > 100


def test_clicking_markers_plots_them_or_draws_a_bone(app):
    view = app.workspace.part(SkeletonPanel).view

    def click(name):
        x, y, _ = view.orbit.project(
            app.session.recording.marker(name)[app.sample], view.width(), view.height()
        )
        app.qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))

    click("ELBOW")
    assert app.workspace.plots.names == (("ELBOW.x",), ("ELBOW.y",), ("ELBOW.z",))
    app.run("draw_bones")
    click("SHOULDER")
    click("WRIST")
    assert app.session.recording.skeleton.bones[-1] == ("SHOULDER", "WRIST")


@pytest.mark.parametrize("way", ["Esc", "the cross", "Done", "another recording"])
def test_drawing_bones_ends_with_its_notice(app, way):
    app.run("draw_bones")
    assert app.workspace.commands["draw_bones"].isChecked()
    if way == "Esc":
        app.press("Esc")
    elif way == "the cross":
        app.window.banners.shown["bones"].findChild(CloseButton).click()
    elif way == "Done":
        app.answer_banner("bones", "Done")
    else:
        app.press("PgDown")
    assert not app.workspace.commands["draw_bones"].isChecked()
    assert app.banner("bones") == ""


def test_the_cross_of_the_brightness_bar_follows_the_theme(app):
    cross = app.workspace.part(CameraPanel).tone.findChild(CloseButton)
    for choice in ("dark", "light"):
        app.run(f"theme_{choice}")
        assert cross.icon().cacheKey() == icon("close").cacheKey()


def test_no_two_commands_share_a_name_or_a_key(qapp):
    commands = all_commands()
    used = Counter(
        [*(c.name for c in commands), *(QKeySequence(key).toString() for c in commands for key in c.keys)]
    )
    assert [name for name, count in used.items() if count > 1 or not name] == []


def test_the_window_fits_a_small_laptop_in_both_themes(app):
    assert app.window.minimumSizeHint().width() <= 1366
    assert app.window.minimumSizeHint().height() <= 700
    app.run("theme_dark")
    dark = np.median(pixels_of(app.workspace.part(PlotPanel).timeline))
    app.run("theme_light")
    assert dark < 60 < 200 < np.median(pixels_of(app.workspace.part(PlotPanel).timeline))


@sees_opengl
def test_the_skeleton_is_on_screen_when_floated_and_docked_again(app):
    view, dock = app.workspace.part(SkeletonPanel).view, app.workspace.panels.docks["Skeleton"]

    def middle_of_view():
        x, y = view.mapToGlobal(view.rect().center()).toTuple()
        return view.screen().grabWindow(0, x, y, 1, 1).toImage().pixel(0, 0)

    for floating in (True, False):
        dock.setFloating(floating)
        view.set_shapes([Dots(np.array([view.orbit.centre], dtype=float), "#ff0000", 40)])
        app.until(lambda: middle_of_view() == 0xFFFF0000)
    assert view.grab().toImage().pixel(view.rect().center()) == 0xFFFF0000


@sees_opengl
def test_a_3d_view_that_only_shrinks_is_drawn_again(qapp, qtbot):
    view = SpaceView()
    qtbot.addWidget(view)
    view.resize(300, 400)
    view.set_shapes([Dots(np.zeros((1, 3)), "#ff00ff", 30)])

    def dot_is_in_the_middle():
        pixels = pixels_of(view)
        return pixels[len(pixels) // 2, 150].tolist() == [255, 0, 255]

    with qtbot.waitExposed(view):
        view.show()
    qtbot.waitUntil(dot_is_in_the_middle, timeout=30_000)
    view.resize(300, 120)
    qtbot.waitUntil(lambda: view.height() == 120 and dot_is_in_the_middle(), timeout=30_000)
