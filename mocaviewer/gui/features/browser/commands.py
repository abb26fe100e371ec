"""Commands that go through the dataset's recordings."""

from functools import partial

from mocaviewer.gui.core.command import Command, Feature, has_dataset
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.browser import panel

COMMANDS = (
    Command(
        "find", "File", 20, "Filter the Recordings", panel.focus_filter, keys=("Ctrl+F",), needs=has_dataset
    ),
    Command(
        "previous_recording",
        "File",
        20,
        "Previous Recording",
        partial(panel.step, steps=-1),
        keys=("PgUp",),
        needs=has_dataset,
    ),
    Command(
        "next_recording",
        "File",
        20,
        "Next Recording",
        partial(panel.step, steps=1),
        keys=("PgDown",),
        needs=has_dataset,
    ),
)


def install(workspace: Workspace) -> None:
    workspace.panels.offer("Recordings", workspace.part(panel.Browser))


BROWSER = Feature(COMMANDS, install)
