"""What a command and a feature are, and the conditions that commands commonly need."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from mocaviewer.gui.core.switches import Switch
from mocaviewer.gui.core.workspace import Workspace

Handler = Callable[[Workspace], object]
Condition = Callable[[Workspace], bool]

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


def always(workspace: Workspace) -> bool:
    return True


def has_dataset(workspace: Workspace) -> bool:
    return bool(workspace.session.entries)


def has_recording(workspace: Workspace) -> bool:
    return workspace.session.current is not None


def has_markers(workspace: Workspace) -> bool:
    return bool(workspace.session.marker)


def has_video(workspace: Workspace) -> bool:
    return has_recording(workspace) and bool(workspace.session.recording.cameras)


def has_keypoints(workspace: Workspace) -> bool:
    return has_video(workspace) and any(each.keypoint_files for each in workspace.session.recording.cameras)


def has_markers_and_video(workspace: Workspace) -> bool:
    return has_markers(workspace) and has_video(workspace)


def has_instances(workspace: Workspace) -> bool:
    return workspace.session.tier.instance_count > 0


@dataclass(frozen=True)
class Command:
    """One row of the table that drives menus, tooltips, the help sheet and the docs.

    Attributes
    ----------
    menu, group
        Such as "File" or "View/Theme". Commands of one group stand together in it, and groups go in
        order of their number.
    run
        Called with the workspace. One that needs a slow import makes it in its own body.
    keys
        Qt's names for the shortcuts; the first is the one shown.
    needs
        Whether the command is enabled.
    switch
        The command shows this switch, and toggles it before `run`.
    checked
        Whether the command is ticked, for a state that is no switch.
    uses_index
        It shows or learns from the shared index, so it is refused during blind work.
    proposes
        It leads to proposals, so it is refused where a task has switched them off.
    reviews
        It answers proposals, so it is refused while labels are being learnt for them.
    """

    name: str
    menu: str
    group: int
    text: str
    run: Handler | None = None
    _: KW_ONLY
    keys: tuple[str, ...] = ()
    needs: Condition = has_recording
    icon: str = ""
    switch: Switch | None = None
    checked: Condition | None = None
    uses_index: bool = False
    proposes: bool = False
    reviews: bool = False


@dataclass(frozen=True)
class Feature:
    """`install` is called once, when every command has its action, to offer panels and connect signals."""

    commands: Sequence[Command]
    install: Handler | None = None


def in_menu_order(commands: Iterable[Command]) -> list[Command]:
    titles = [menu.replace("&", "") for menu in MENUS]

    def place(command: Command) -> tuple[int, int]:
        top_menu = command.menu.partition("/")[0]
        return titles.index(top_menu), command.group

    return sorted(commands, key=place)
