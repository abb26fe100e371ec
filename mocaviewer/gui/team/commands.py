"""The Team menu."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, always, has_dataset, has_recording

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def _is_named(window: "Window") -> bool:
    return bool(window.session.annotator)


def _may_look(window: "Window") -> bool:
    return has_recording(window) and not window.session.blind


def _may_publish(window: "Window") -> bool:
    return _is_named(window) and _may_look(window) and bool(window.session.tier.cuts)


# fmt: off
COMMANDS = (
    Command("annotator", "Team", 10, "Annotate As…", "team.identity:choose", needs=always),
    Command("blind", "Team", 10, "Work Blind", "team.identity:toggle_blind", needs=_is_named,
            checked=lambda window: window.session.blind),
    Command("show_others", "Team", 10, "Show Others' Work", "team.others:refresh", needs=_may_look,
            remembered=True),
    Command("agreement", "Team", 20, "Agreement and Consensus", "team.agreement:show", ("Ctrl+Shift+A",),
            needs=_may_look),
    Command("previous_dispute", "Team", 20, "Previous Disagreement", "team.agreement:step", ("Shift+G",),
            (-1,),
            _may_look),
    Command("next_dispute", "Team", 20, "Next Disagreement", "team.agreement:step", ("G",), (1,), _may_look),
    Command("publish", "Team", 20, "Publish as Index…", "team.identity:publish", needs=_may_publish),
    Command("vocabulary", "Team", 30, "Vocabulary…", "team.vocabulary:edit", needs=has_dataset),
    Command("rename_label", "Team", 30, "Rename a Label Everywhere…", "team.renaming:rename"),
    Command("task", "Team", 40, "Task", "team.task:show"),
    Command("hand_in", "Team", 40, "Hand In…", "team.task:hand_in", ("Ctrl+Return",)),
)
# fmt: on


def install(window: "Window") -> None:
    from mocaviewer.gui.settings import settings
    from mocaviewer.gui.team.others import Others
    from mocaviewer.gui.team.project import Project

    window.session.annotator = str(settings().value("annotator", ""))
    Project(window)
    Others(window)
