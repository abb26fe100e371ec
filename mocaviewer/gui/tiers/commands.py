"""The commands of tiers."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, has_recording

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def _has_tiers(window: "Window") -> bool:
    return has_recording(window) and len(window.session.recording.annotation.tiers) > 1


# fmt: off
COMMANDS = (
    Command("start_interval", "Edit/Tiers", 50, "Start an Interval at the Playhead", "tiers.marking:start",
            ("Q",)),
    Command("end_interval", "Edit/Tiers", 50, "End the Interval at the Playhead", "tiers.marking:end",
            ("W",)),
    Command("add_event", "Edit/Tiers", 50, "Add an Event at the Playhead", "tiers.marking:add_event", ("T",)),
    Command("move_start", "Edit/Tiers", 55, "Move Its Start to the Playhead", "tiers.marking:move_edge",
            ("Shift+Q",), (0,), _has_tiers),
    Command("move_end", "Edit/Tiers", 55, "Move Its End to the Playhead", "tiers.marking:move_edge",
            ("Shift+W",), (1,), _has_tiers),
    Command("previous_item", "Edit/Tiers", 60, "Previous Interval or Event", "tiers.marking:step",
            ("Alt+Up",), (-1,)),
    Command("next_item", "Edit/Tiers", 60, "Next Interval or Event", "tiers.marking:step", ("Alt+Down",),
            (1,)),
    Command("next_tier", "Edit/Tiers", 60, "Next Tier", "tiers.managing:next_tier", ("R",)),
    Command("tier_table", "Edit/Tiers", 60, "Search and Edit in a Table", "tiers.table:show", ("Ctrl+T",)),
    Command("new_tier", "Edit/Tiers", 70, "New Tier…", "tiers.managing:new_tier"),
    Command("rename_tier", "Edit/Tiers", 70, "Rename the Tier…", "tiers.managing:rename_tier",
            needs=_has_tiers),
    Command("remove_tier", "Edit/Tiers", 70, "Remove the Tier", "tiers.managing:remove_tier",
            needs=_has_tiers),
    Command("copy_tier", "Edit/Tiers", 75, "Copy the Tier as Mine", "tiers.managing:copy_tier"),
    Command("tier_as_cuts", "Edit/Tiers", 75, "Use the Tier as the Cuts", "tiers.managing:use_as_cuts"),
    Command("import_tiers", "File/Import", 50, "Tiers from ELAN, BORIS, CLAD or a Table…",
            "tiers.exchange:import_tiers"),
    Command("export_tiers", "File/Export", 50, "Tiers for ELAN, CLAD or a Spreadsheet…",
            "tiers.exchange:export_tiers"),
)
# fmt: on


def install(window: "Window") -> None:
    from mocaviewer.gui.tiers.board import Board
    from mocaviewer.gui.tiers.strip import Strip

    window.plots.add_strip(Strip(window, Board(window)))
