"""The File menu."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, always, has_dataset, has_markers, has_recording

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def _has_events(window: "Window") -> bool:
    return has_recording(window) and bool(
        window.session.recording.source_events or window.session.recording.annotation.event_tiers
    )


# fmt: off
COMMANDS = (
    Command("open_folder", "File", 10, "Open a Folder…", "files.opening:choose_folder", ("Ctrl+O",),
            needs=always),
    Command("open_file", "File", 10, "Open a Recording…", "files.opening:choose_file", ("Ctrl+Shift+O",),
            needs=always),
    Command("clear_recent", "File/Open Recent", 10, "Clear This List", "files.opening:clear_recent",
            needs=always),
    Command("demo", "File", 10, "Open the Demo", "files.opening:open_demo", needs=always),
    Command("previous_recording", "File", 20, "Previous Recording", "files.opening:step", ("PgUp",), (-1,),
            has_dataset),
    Command("next_recording", "File", 20, "Next Recording", "files.opening:step", ("PgDown",), (1,),
            has_dataset),
    Command("save", "File", 30, "Save", "files.saving:save", ("Ctrl+S",)),
    Command("save_as", "File", 30, "Save As…", "files.saving:save_as", ("Ctrl+Shift+S",)),
    Command("save_all", "File", 30, "Save All", "files.saving:save_all"),
    Command("revert", "File", 30, "Revert to the Saved File…", "files.saving:revert"),
    Command("restore_original", "File", 30, "Restore the Original…", "files.saving:restore_original"),
    Command("import_cuts", "File/Import", 40, "Cuts…", "files.exchange:import_cuts"),
    Command("cuts_from_events", "File/Import", 40, "Cuts from the Events…", "files.exchange:cuts_from_events",
            needs=_has_events),
    Command("export_cuts", "File/Export", 40, "Cuts…", "files.exchange:export_cuts", ("Ctrl+E",)),
    Command("export_recording", "File/Export", 40, "The Recording as .mat or .c3d…",
            "files.exchange:export_recording", needs=has_markers),
    Command("reading", "File", 50, "Rate, Unit and Up Axis…", "files.reading:change", needs=has_markers),
    Command("quit", "File", 90, "Quit", "files.saving:quit_program", ("Ctrl+Q",), needs=always),
)
# fmt: on


def install(window: "Window") -> None:
    from mocaviewer.gui.files import notices, opening

    window.commands.menus["File/Open Recent"].aboutToShow.connect(lambda: opening.list_recent(window))
    window.session.opened.connect(lambda: notices.post_findings(window))
    window.activated.connect(lambda: notices.post_if_stale(window))
    window.session.autosave_failed.connect(lambda error: notices.post_autosave_failure(window, error))
