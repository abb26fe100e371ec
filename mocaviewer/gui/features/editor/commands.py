"""The commands that edit the active tier."""

from functools import partial
from pathlib import Path

from mocaviewer.editing import labelling, placing, selecting, tier_managing, undoing
from mocaviewer.editing.editor import INDEX
from mocaviewer.editing.label_keys import DIGITS
from mocaviewer.gui.core.command import Command, Feature, has_recording
from mocaviewer.gui.core.widgets import menu_text
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.editor import handlers
from mocaviewer.gui.features.editor.curve_tool import CurveTool
from mocaviewer.gui.features.editor.handlers import at_playhead, editing
from mocaviewer.gui.features.editor.key_bar import KeyBar
from mocaviewer.gui.features.editor.label_keys import LabelKeys
from mocaviewer.gui.features.editor.mouse import CLICK_ADDS
from mocaviewer.gui.features.editor.ongoing import OngoingIntervals
from mocaviewer.gui.features.editor.strip import Strip
from mocaviewer.gui.features.editor.table import ItemTable
from mocaviewer.model import FILE_EVENTS


def _can_undo(workspace: Workspace) -> bool:
    return has_recording(workspace) and bool(undoing.undo_label(workspace.editor))


def _can_redo(workspace: Workspace) -> bool:
    return has_recording(workspace) and bool(undoing.redo_label(workspace.editor))


def _is_beside_the_index(workspace: Workspace) -> bool:
    return has_recording(workspace) and workspace.editor.active != INDEX


def _can_remove_tier(workspace: Workspace) -> bool:
    return _is_beside_the_index(workspace) and not workspace.editor.active.owner


def _can_rename_tier(workspace: Workspace) -> bool:
    return _can_remove_tier(workspace) and workspace.editor.active.name != FILE_EVENTS


def _label_command(digit: str) -> Command:
    def press(workspace: Workspace) -> None:
        workspace.part(LabelKeys).press_digit(digit)

    return Command(f"label_{digit}", "Edit/Label with", 40, f"Label {digit}", press, keys=(digit,))


def _import_file(workspace: Workspace, file: Path) -> None:
    from mocaviewer.gui.features.editor import exchange

    exchange.import_file(workspace, file)


def _import_tiers(workspace: Workspace) -> None:
    from mocaviewer.gui.features.editor import exchange

    exchange.import_tiers(workspace)


COMMANDS = (
    Command("undo", "Edit", 10, "Undo", handlers.undo, keys=("Ctrl+Z",), needs=_can_undo),
    Command("redo", "Edit", 10, "Redo", handlers.redo, keys=("Ctrl+Shift+Z", "Ctrl+Y"), needs=_can_redo),
    Command("add_cut", "Edit", 20, "Add a Cut at the Playhead", handlers.add_cut, keys=("M",)),
    Command(
        "start_interval", "Edit", 20, "Start an Interval", at_playhead(placing.start_interval), keys=("Q",)
    ),
    Command("end_interval", "Edit", 20, "End the Interval", at_playhead(placing.end_interval), keys=("W",)),
    Command("add_event", "Edit", 20, "Add an Event", at_playhead(placing.add_event), keys=("T",)),
    Command(
        "click_adds",
        "Edit",
        20,
        "A Click on the Plots Adds a Cut or an Event",
        keys=("C",),
        icon="cut",
        switch=CLICK_ADDS,
    ),
    Command(
        "remove",
        "Edit",
        25,
        "Remove or Reject, and Go On",
        editing(placing.remove),
        keys=("Del", "Backspace"),
        reviews=True,
    ),
    Command(
        "nudge_left", "Edit", 25, "Nudge Earlier", at_playhead(partial(placing.nudge, by=-1)), keys=(",",)
    ),
    Command("nudge_right", "Edit", 25, "Nudge Later", at_playhead(partial(placing.nudge, by=1)), keys=(".",)),
    Command(
        "move_start",
        "Edit",
        25,
        "Move It, or Its Start, to the Playhead",
        at_playhead(partial(placing.move_edge, edge=0)),
        keys=("Shift+Q",),
    ),
    Command(
        "move_end",
        "Edit",
        25,
        "Move Its End to the Playhead",
        at_playhead(partial(placing.move_edge, edge=1)),
        keys=("Shift+W",),
    ),
    Command("select_all", "Edit", 30, "Select All", editing(selecting.select_all), keys=("Ctrl+A",)),
    Command(
        "range_from",
        "Edit",
        30,
        "Start the Range Here",
        at_playhead(partial(selecting.set_range_end, end=0)),
        keys=("I",),
    ),
    Command(
        "range_to",
        "Edit",
        30,
        "End the Range Here",
        at_playhead(partial(selecting.set_range_end, end=1)),
        keys=("O",),
    ),
    Command(
        "escape",
        "Edit",
        30,
        "Deselect, Dismiss Proposals, or Go Back to the Index",
        handlers.escape,
        keys=("Esc",),
    ),
    Command("label", "Edit", 40, "Label…", handlers.type_label, keys=("F2",)),
    *map(_label_command, DIGITS),
    Command(
        "unlabel",
        "Edit/Label with",
        41,
        "No Label",
        at_playhead(partial(labelling.set_label, label="")),
        keys=("0",),
    ),
    Command("subject", "Edit", 42, "Subject of New Items…", handlers.choose_subject),
    Command(
        "leave_out",
        "Edit",
        42,
        "Leave Out, or Take Back In",
        at_playhead(labelling.toggle_left_out),
        keys=("X",),
    ),
    Command("next_tier", "Edit/Tiers", 60, "Next Tier", editing(selecting.next_tier), keys=("R",)),
    Command(
        "previous_item",
        "Edit/Tiers",
        60,
        "Previous Interval or Event",
        partial(handlers.step_beside_the_index, direction=-1),
        keys=("Alt+Up",),
    ),
    Command(
        "next_item",
        "Edit/Tiers",
        60,
        "Next Interval or Event",
        partial(handlers.step_beside_the_index, direction=1),
        keys=("Alt+Down",),
    ),
    Command(
        "tier_table", "Edit/Tiers", 60, "Search and Edit in the Table", handlers.show_table, keys=("Ctrl+T",)
    ),
    Command("new_tier", "Edit/Tiers", 70, "New Tier…", handlers.new_tier),
    Command(
        "rename_tier", "Edit/Tiers", 70, "Rename the Tier…", handlers.rename_tier, needs=_can_rename_tier
    ),
    Command(
        "remove_tier",
        "Edit/Tiers",
        70,
        "Remove the Tier",
        editing(tier_managing.remove_tier),
        needs=_can_remove_tier,
    ),
    Command("copy_tier", "Edit/Tiers", 75, "Copy the Tier as Mine", editing(tier_managing.copy_tier)),
    Command(
        "tier_as_cuts",
        "Edit/Tiers",
        75,
        "Use the Tier as the Cuts",
        handlers.use_as_cuts,
        needs=_is_beside_the_index,
    ),
    Command(
        "previous_cut",
        "Play",
        40,
        "Previous Cut, Interval or Event",
        partial(handlers.step, direction=-1),
        keys=("Alt+Left",),
        icon="previous-cut",
    ),
    Command(
        "next_cut",
        "Play",
        40,
        "Next Cut, Interval or Event",
        partial(handlers.step, direction=1),
        keys=("Alt+Right",),
        icon="next-cut",
    ),
    Command("import_tiers", "File/Import", 50, "Tiers from ELAN, BORIS, CLAD or a Table…", _import_tiers),
)


def _name_undo_and_redo(workspace: Workspace) -> None:
    undone = redone = ""
    if has_recording(workspace):
        undone = undoing.undo_label(workspace.editor)
        redone = undoing.redo_label(workspace.editor)
    workspace.commands["undo"].setText(menu_text(f"Undo {undone}".strip()))
    workspace.commands["redo"].setText(menu_text(f"Redo {redone}".strip()))


def install(workspace: Workspace) -> None:
    workspace.plots.make_tool = partial(CurveTool, workspace)
    workspace.plots.lanes += [workspace.part(Strip), workspace.part(KeyBar)]
    workspace.panels.offer("Instances", workspace.part(ItemTable))
    workspace.part(OngoingIntervals)
    for suffix in (".eaf", ".boris"):
        workspace.importers[suffix] = partial(_import_file, workspace)
    workspace.commands.menus["Edit"].aboutToShow.connect(partial(_name_undo_and_redo, workspace))
    # A key that is held down must not start and end its interval over and over.
    for name in ("start_interval", "end_interval", "add_event", *(f"label_{digit}" for digit in DIGITS)):
        workspace.commands[name].setAutoRepeat(False)


EDITOR = Feature(COMMANDS, install)
