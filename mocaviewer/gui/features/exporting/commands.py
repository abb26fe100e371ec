"""File > Export. The exports load on first use."""

from functools import partial

from mocaviewer.gui.core.command import Command, Feature, has_recording
from mocaviewer.gui.core.workspace import Workspace


def _has_data(workspace: Workspace) -> bool:
    if not has_recording(workspace):
        return False
    rec = workspace.session.recording
    return bool(rec.marker_names or rec.channels)


def _export_shown(workspace: Workspace, kind: str) -> None:
    from mocaviewer.gui.core.exporting import export_shown

    export_shown(workspace, kind)


def _show_dialog(workspace: Workspace) -> None:
    from mocaviewer.gui.features.exporting import dialog

    workspace.catch_up()
    dialog.show(workspace)


COMMANDS = (
    Command("export_cuts", "File/Export", 40, "Cuts…", partial(_export_shown, kind="cuts"), keys=("Ctrl+E",)),
    Command(
        "export_tiers",
        "File/Export",
        40,
        "Tiers for ELAN, CLAD or a Spreadsheet…",
        partial(_export_shown, kind="tiers"),
    ),
    Command(
        "export_recording",
        "File/Export",
        40,
        "The Recording as .mat or .c3d…",
        partial(_export_shown, kind="recording"),
        needs=_has_data,
    ),
    Command(
        "export",
        "File/Export",
        41,
        "Recordings, Instances, Clips, Video or Plots…",
        _show_dialog,
        keys=("Ctrl+Shift+E",),
    ),
)


EXPORTING = Feature(COMMANDS)
