"""What the skeleton's commands do."""

from PySide6.QtWidgets import QLineEdit

from mocaviewer.errors import InputError
from mocaviewer.gui import dialogs
from mocaviewer.gui.window import Window
from mocaviewer.io.skeletons import save_definition
from mocaviewer.model import Skeleton


def look_from(window: Window, azimuth: float, elevation: float) -> None:
    window.skeleton.look_from(azimuth, elevation)


def redraw(window: Window) -> None:
    window.skeleton.redraw()


def draw_bones(window: Window) -> None:
    def finish() -> None:
        window.skeleton.draw_bones(False)
        window.skeleton.redraw()
        window.banners.dismiss("bones")
        window.commands.refresh()

    def finish_and_save() -> None:
        finish()
        window.commands["save_skeleton"].trigger()

    if window.skeleton.drawing_bones:
        finish()
        return
    window.skeleton.draw_bones(True)
    text = "Click markers in turn to join or part them. Click empty space to start a new chain."
    window.banners.post("bones", text, {"Save the Definition…": finish_and_save, "Done": finish})


def save(window: Window) -> None:
    skeleton = window.session.recording.skeleton
    if not skeleton.bones:
        raise InputError("There are no bones yet. Use View > Skeleton > Draw Bones first.")
    name = QLineEdit(skeleton.name or "My marker set")
    if dialogs.form(
        window, "Save the Definition", {"Name": name}, "Recordings with these markers will get these bones."
    ):
        path = save_definition(Skeleton(name.text().strip(), skeleton.bones, window.session.marker))
        window.say(f"Saved {path}")
