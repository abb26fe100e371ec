"""Commands about the skeleton."""

from mocaviewer.gui.command import Command, has_markers
from mocaviewer.io.moca import VIEWPOINTS

# fmt: off
COMMANDS = (
    *(Command(f"view_{name.lower()}", "View/Skeleton", 30, name, "space.handlers:look_from",
              (f"Alt+{k + 1}",), angles,
              has_markers) for k, (name, angles) in enumerate(VIEWPOINTS.items())),
    Command("trail", "View/Skeleton", 31, "Trail", "space.handlers:redraw", needs=has_markers,
            remembered=True),
    Command("draw_bones", "View/Skeleton", 32, "Draw Bones", "space.handlers:draw_bones", needs=has_markers,
            checked=lambda window: window.skeleton.drawing_bones),
    Command("save_skeleton", "View/Skeleton", 32, "Save the Definition…", "space.handlers:save",
            needs=has_markers),
)
# fmt: on
