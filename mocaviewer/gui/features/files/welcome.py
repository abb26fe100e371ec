"""What stands in for the plots while no recording is open."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mocaviewer.gui.core.opening import open_path, recent_paths
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row, scaled_font, tooltip
from mocaviewer.gui.core.workspace import Workspace

_MOST_RECENT = 4


class Welcome(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        title = label("Open some motion capture")
        title.setFont(scaled_font(title.font(), 1.6))
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offered = (workspace.commands[name] for name in ("open_folder", "open_file", "demo"))
        buttons = [button(action.text(), action.trigger) for action in offered]
        recent: list[QWidget] = []
        for path in recent_paths()[:_MOST_RECENT]:
            link = button(path.name, partial(open_path, workspace, path))
            link.setToolTip(tooltip(str(path)))
            link.setFlat(True)
            recent.append(link)
        if recent:
            recent.insert(0, label("Recent:", quiet=True))
        self.setLayout(
            column(
                STRETCH,
                title,
                hint("Drop a dataset folder, a recording or a video on this window."),
                row(STRETCH, *buttons, STRETCH),
                row(STRETCH, *recent, STRETCH),
                STRETCH,
                spacing=10,
            )
        )
