"""Rewrite the parts of the manual that come from the program: `python docs/refresh.py`."""

import os
import tempfile
from pathlib import Path

from mocaviewer.demo import write_demo
from mocaviewer.gui import cutting
from mocaviewer.gui.application import application
from mocaviewer.gui.help import key_sheet
from mocaviewer.gui.launch import save_picture, wait_until_idle
from mocaviewer.gui.theme import theme
from mocaviewer.gui.window import Window

DOCS = Path(__file__).parent
KEYS = "# Keys and mouse\n\nF1 shows this sheet in the window. On a Mac, Ctrl is ⌘ and Alt is ⌥.\n\n"


def take_screenshots(demo: Path) -> None:
    application()
    window = Window()
    window.resize(1440, 810)
    window.panels.reset()
    window.show()

    def shoot(name: str, look: str) -> None:
        theme.choose(look)
        window.statusBar().clearMessage()
        wait_until_idle(window)
        save_picture(window, DOCS / "images" / f"{name}.png")

    window.open(demo)
    wait_until_idle(window)
    window.go_to(demo / "data/mocap/training/mixing_tr.mat", 0)
    wait_until_idle(window)
    examples = window.session.tier.cuts[:3]
    window.session.edit_cuts("", window.session.tier.with_cuts([]))
    for cut in examples:
        cutting.add_cut(window, cut)
    wait_until_idle(window)
    window.reviewer.go_on(examples[-1])
    shoot("annotating", "dark")
    window.shut_down(discard=True)


if __name__ == "__main__":
    (DOCS / "keys.md").write_text(KEYS + key_sheet(), encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MOCAVIEWER_HOME"] = scratch
        take_screenshots(write_demo(Path(scratch, "demo")))
