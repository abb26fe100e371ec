import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QTabBar, QTabWidget, QWidget

from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.features.editor.table import ItemTable
from tests.gui.monkey import Monkey
from tests.takes import write_take
from tests.videos import write_numbered_video


def in_sight(app):
    return {title for title, dock in app.workspace.panels.docks.items() if not dock.visibleRegion().isEmpty()}


def test_a_panel_with_nothing_to_show_takes_no_room(new_window, tmp_path):
    write_take(tmp_path / "filmed.mat", frames=30)
    write_take(tmp_path / "plain.mat")
    write_numbered_video(tmp_path / "alone.mp4", 10, size=(96, 64))
    app = new_window()
    assert in_sight(app) == set()
    app.open(tmp_path)
    always = {"Recordings", "Propose", "Instances"}
    for name, more in (("filmed", {"Cameras", "Skeleton"}), ("plain", {"Skeleton"}), ("alone", {"Cameras"})):
        app.show(name)
        assert in_sight(app) == always | more
    assert app.workspace.panels.docks["Cameras"].height() > 0.6 * app.window.height()

    # What was only put away comes back in the next session; what a person closed does not.
    app.workspace.panels.docks["Instances"].close()
    app.workspace.panels.remember()
    again = new_window(tmp_path)
    again.show("filmed")
    assert in_sight(again) == {"Recordings", "Propose", "Cameras", "Skeleton"}


def test_sizes_that_a_person_chose_stay_for_the_next_take(app):
    dock = app.workspace.panels.docks["Skeleton"]
    app.window.resizeDocks([dock], [222], Qt.Orientation.Vertical)
    app.show("mixing_test")
    assert dock.height() == 222


@pytest.mark.parametrize("command", ["statistics", "trajectories", "histograms", "recognize"])
def test_tools_dock_beside_the_plots_on_a_small_screen_and_give_the_room_back(app, command):
    app.window.resize(1366, 740)
    app.settle()
    app.run("reset_layout")
    docks = app.workspace.panels.docks
    before = set(docks)
    widths = docks["Recordings"].width(), docks["Instances"].width()
    app.run(command)
    (tool,) = (docks[title] for title in set(docks) - before)
    app.settle()
    assert tool.width() > 480
    assert not tool.isFloating() and app.window.width() == 1366
    assert app.window.centralWidget().height() >= 380
    tool.close()
    app.settle()
    assert (docks["Recordings"].width(), docks["Instances"].width()) == widths


def test_full_screen_and_back(app):
    app.run("full_screen")
    assert app.window.isFullScreen()
    app.run("full_screen")
    assert not app.window.isFullScreen()


def test_the_theme_is_remembered_and_colours_the_file_dialog(app):
    app.run("theme_dark")
    dialog = QFileDialog(app.window, options=QFileDialog.Option.DontUseNativeDialog)
    for name in ("backButton", "forwardButton", "toParentButton"):
        arrow = dialog.findChild(QAbstractButton, name).icon().pixmap(72).toImage()
        assert arrow.pixelColor(36, 36).lightness() > 200
    app.run("theme_system")
    assert settings().value("theme") == "system" and app.workspace.commands["theme_system"].isChecked()


def test_a_floating_panel_comes_back_where_it_was(app, new_window):
    dock = app.workspace.panels.docks["Skeleton"]
    dock.setFloating(True)
    dock.setGeometry(300, 200, 400, 350)
    app.settle()
    app.workspace.panels.remember()
    again = new_window()
    dock = again.workspace.panels.docks["Skeleton"]
    again.until(dock.isVisible)
    assert dock.geometry().getRect() == (300, 200, 400, 350)


def test_a_side_panel_is_a_tab_again_after_a_reset(app):
    window = app.window
    for command in ("gaps", "reset_layout", "gaps"):
        app.run(command)
    assert window.tabifiedDockWidgets(window.workspace.panels.docks["Recordings"]) == [
        window.workspace.panels.docks["Gaps"]
    ]


def test_the_instances_need_no_sideways_scrolling_on_a_small_screen(app):
    app.window.resize(1366, 700)
    app.run("reset_layout")
    assert app.workspace.part(ItemTable).table.horizontalScrollBar().maximum() == 0


def test_closing_with_saved_recordings_behind_the_shown_one(app):
    app.press("M")
    app.show("mixing_test")
    app.press("M")
    app.show("mixing_tr")
    app.run("save_all")
    app.workspace.shut_down(discard=True)
    assert not app.session.documents


@pytest.mark.random_use
def test_random_use_meets_no_fault(new_window, dataset):
    for other in dataset.glob("data/mocap/*/*.mat"):
        if "mixing" not in other.name:
            other.unlink()
    app = new_window()
    monkey = Monkey(app.window, seed=1, without=("demo", "recognize", "suggest_labels", "find_similar"))
    monkey.run(20)
    app.open(dataset)
    monkey.run(100)
    assert not app.banner("unexpected"), monkey.done


def test_the_buttons_of_a_panel_follow_the_theme(app):
    button = app.workspace.panels.docks["Cameras"].findChild(QAbstractButton, "qt_dockwidget_closebutton")
    lightness = []
    for command in ("theme_dark", "theme_light"):
        app.run(command)
        lightness.append(button.icon().pixmap(72).toImage().pixelColor(36, 36).lightness())
    assert lightness[0] > 200 > 50 > lightness[1]


def test_a_tool_that_was_behind_another_tab_last_time_comes_up_in_front(app, new_window, dataset):
    app.run("measures")
    app.workspace.panels.docks["Recordings"].raise_()
    app.settle()
    app.workspace.panels.remember()
    again = new_window(dataset)
    again.run("measures")
    assert "Measures" in in_sight(again)


def test_open_lists_and_pages_of_tabs_are_dark_in_the_dark_theme(app):
    app.run("theme_dark")
    box = QComboBox(app.window)
    box.addItems(["a", "b", "c"])
    box.show()
    box.showPopup()
    pages = QTabWidget(app.window)
    pages.addTab(QWidget(), "a")
    pages.resize(200, 200)
    pictures = [widget.grab().toImage() for widget in (box.view(), pages)]
    box.hidePopup()
    app.run("theme_system")
    for picture in pictures:
        assert picture.pixelColor(picture.width() - 8, picture.height() - 8).lightness() < 50


def test_a_side_widens_for_the_titles_of_its_tabs(app):
    app.window.resize(1366, 740)
    app.settle()
    for title in ("Progress", "Agreement"):
        app.workspace.panels.show(title, QWidget, beside="Recordings")
    app.settle()
    (bar,) = [bar for bar in app.window.findChildren(QTabBar) if bar.isVisible() and bar.count() == 3]
    assert bar.width() >= bar.sizeHint().width()
