"""The commands of the core window, and the features that add their own."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from mocaviewer.gui.command import (
    Command,
    always,
    has_dataset,
    has_instances,
)

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window

MENUS = (
    "&File",
    "&Edit",
    "&Play",
    "P&ropose",
    "&View",
    "&Cameras",
    "&Analyse",
    "&Team",
    "E&xperiment",
    "&Help",
)

# Each is a package here whose `commands` module has `COMMANDS`, and may have `install(window)`.
FEATURES: tuple[str, ...] = (
    "files",
    "review",
    "cameras",
    "sync",
    "overlay",
    "plots",
    "space",
    "inspection",
    "exporting",
    "recognition",
    "experiment",
    "tiers",
    "team",
)  # fmt: skip


def _can_undo(window: "Window") -> bool:
    document = window.session.current
    return bool(document and (document.history.undo_label or window.reviewer.can_take_back_rejection))


def _can_redo(window: "Window") -> bool:
    return bool(window.session.current and window.session.current.history.redo_label)


def _theme_is(choice: str) -> Command:
    def chosen(window: "Window") -> bool:
        from mocaviewer.gui.theme import theme

        return theme.choice == choice

    text = "Follow the System" if choice == "system" else choice.title()
    return Command(
        f"theme_{choice}", "View/Theme", 90, text, "panels:set_theme", (), (choice,), always, checked=chosen
    )


# fmt: off
CORE = (
    Command("undo", "Edit", 10, "Undo", "cutting:undo", ("Ctrl+Z",), needs=_can_undo),
    Command("redo", "Edit", 10, "Redo", "cutting:redo", ("Ctrl+Shift+Z", "Ctrl+Y"), needs=_can_redo),
    Command("add_cut", "Edit", 20, "Add a Cut at the Playhead", "cutting:add_at_playhead", ("M",)),
    Command("remove", "Edit", 20, "Remove or Reject, and Go On", "cutting:remove", ("Del", "Backspace")),
    Command("nudge_left", "Edit", 20, "Nudge Earlier", "cutting:nudge", (",",), (-1,)),
    Command("nudge_right", "Edit", 20, "Nudge Later", "cutting:nudge", (".",), (1,)),
    Command("click_adds", "Edit", 20, "A Click on the Plots Adds a Cut", "plots.handlers:refresh", ("C",),
            icon="cut", remembered=True),
    Command("select_all", "Edit", 30, "Select All Cuts", "cutting:select_all", ("Ctrl+A",)),
    Command("range_from", "Edit", 30, "Start the Range Here", "cutting:set_range_end", ("I",), (0,)),
    Command("range_to", "Edit", 30, "End the Range Here", "cutting:set_range_end", ("O",), (1,)),
    Command("escape", "Edit", 30, "Deselect, or Dismiss Proposals", "cutting:escape", ("Esc",)),
    Command("label", "Edit", 40, "Label the Instance…", "cutting:type_label", ("F2",), needs=has_instances),
    *(Command(f"label_{k}", "Edit/Label with", 40, f"Label {k}", "cutting:label_by_number", (str(k),),
              (k - 1,), has_instances) for k in range(1, 10)),
    Command("unlabel", "Edit/Label with", 41, "No Label", "cutting:set_label", ("0",), ("",), has_instances),

    Command("play", "Play", 10, "Play or Pause", "moving:toggle", ("Space",), icon="play"),
    Command("reverse", "Play", 10, "Reverse, then Faster", "moving:shuttle", ("J",), (-1,), icon="reverse"),
    Command("stop", "Play", 10, "Stop", "moving:stop", ("K",)),
    Command("forward", "Play", 10, "Forward, then Faster", "moving:shuttle", ("L",), (1,)),
    Command("slower", "Play", 10, "Slower", "moving:change_speed", ("[",), (-1,)),
    Command("faster", "Play", 10, "Faster", "moving:change_speed", ("]",), (1,)),
    Command("play_instance", "Play", 20, "Play This Instance", "moving:play_instance", ("Shift+Space",)),
    Command("loop", "Play", 20, "Loop the Instance", "moving:toggle_loop", ("Ctrl+L",), icon="loop",
            checked=lambda window: window.playback.clock.looping),
    Command("previous_sample", "Play", 30, "Back One Sample", "moving:step_samples", ("Left",), (-1,)),
    Command("next_sample", "Play", 30, "Forward One Sample", "moving:step_samples", ("Right",), (1,)),
    Command("previous_frame", "Play", 30, "Back One Video Frame", "moving:step_frames", ("Up",), (-1,),
            icon="step-back"),
    Command("next_frame", "Play", 30, "Forward One Video Frame", "moving:step_frames", ("Down",), (1,),
            icon="step-forward"),
    Command("previous_second", "Play", 30, "Back One Second", "moving:step_seconds", ("Shift+Left",), (-1,)),
    Command("next_second", "Play", 30, "Forward One Second", "moving:step_seconds", ("Shift+Right",), (1,)),
    Command("previous_cut", "Play", 40, "Previous Cut", "moving:step_cuts", ("Alt+Left",), (-1,),
            icon="previous-cut"),
    Command("next_cut", "Play", 40, "Next Cut", "moving:step_cuts", ("Alt+Right",), (1,), icon="next-cut"),
    Command("start", "Play", 40, "Go to the Start", "moving:go_to_end", ("Home",), (-1,)),
    Command("end", "Play", 40, "Go to the End", "moving:go_to_end", ("End",), (1,)),
    Command("go_to", "Play", 40, "Go to Sample…", "moving:type_sample", ("Ctrl+G",)),

    Command("find", "File", 20, "Filter the Recordings", "browser:focus_filter", ("Ctrl+F",),
            needs=has_dataset),
    *map(_theme_is, ("system", "light", "dark")),
    Command("reset_layout", "View/Panels", 90, "Reset the Layout", "panels:reset_layout", needs=always),
    Command("full_screen", "View", 90, "Full Screen", "panels:toggle_full_screen", ("F11",), needs=always),

    Command("keys", "Help", 10, "Keys and Mouse", "help:show_keys", ("F1", "?"), needs=always),
    Command("about", "Help", 90, "About mocaviewer", "help:show_about", needs=always),
)
# fmt: on


def feature_modules() -> list[ModuleType]:
    return [import_module(f"mocaviewer.gui.{name}.commands") for name in FEATURES]


def all_commands() -> list[Command]:
    """In the order of the menus."""
    commands = [*CORE, *(command for module in feature_modules() for command in module.COMMANDS)]
    order = [menu.replace("&", "") for menu in MENUS]
    return sorted(commands, key=lambda command: (order.index(command.menu.partition("/")[0]), command.group))
