"""The File menu."""

from mocaviewer.gui.core import saving
from mocaviewer.gui.core.command import Command, Feature, always, has_markers, has_recording
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.files import demo, exchange, handlers, notices, versions
from mocaviewer.gui.features.files.welcome import Welcome


def _has_events(workspace: Workspace) -> bool:
    if not has_recording(workspace):
        return False
    rec = workspace.session.recording
    return bool(rec.source_events or rec.annotation.event_tiers)


COMMANDS = (
    Command(
        "open_folder", "File", 10, "Open a Folder…", handlers.choose_folder, keys=("Ctrl+O",), needs=always
    ),
    Command(
        "open_file",
        "File",
        10,
        "Open a Recording…",
        handlers.choose_file,
        keys=("Ctrl+Shift+O",),
        needs=always,
    ),
    Command("clear_recent", "File/Open Recent", 10, "Clear This List", handlers.clear_recent, needs=always),
    Command("demo", "File", 10, "Open the Demo", demo.open_demo, needs=always),
    Command("save", "File", 30, "Save", saving.save, keys=("Ctrl+S",)),
    Command("save_as", "File", 30, "Save As…", saving.save_as, keys=("Ctrl+Shift+S",)),
    Command("save_all", "File", 30, "Save All", saving.save_all),
    Command("revert", "File", 30, "Revert to the Saved File…", saving.revert),
    Command("versions", "File", 30, "Versions…", versions.show),
    Command("restore_original", "File", 30, "Restore the Original…", versions.restore_original),
    Command("import_cuts", "File/Import", 40, "Cuts…", exchange.import_cuts),
    Command(
        "cuts_from_events",
        "File/Import",
        40,
        "Cuts from the Events…",
        exchange.cuts_from_events,
        needs=_has_events,
    ),
    Command("reading", "File", 50, "Rate, Unit and Up Axis…", handlers.change_reading, needs=has_markers),
    Command("quit", "File", 90, "Quit", handlers.quit_program, keys=("Ctrl+Q",), needs=always),
)


def install(workspace: Workspace) -> None:
    workspace.panels.offer("Welcome", Welcome(workspace))
    workspace.commands.menus["File/Open Recent"].aboutToShow.connect(lambda: handlers.list_recent(workspace))
    workspace.session.opened.connect(lambda: notices.post_findings(workspace))
    workspace.activated.connect(lambda: notices.post_if_stale(workspace))
    workspace.session.autosave_failed.connect(lambda error: notices.post_autosave_failure(workspace, error))


FILES = Feature(COMMANDS, install)
