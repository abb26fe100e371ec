"""What the plots' commands do."""

from importlib import import_module

from mocaviewer.editing.plot_rows import Pick
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots.choice import RowChoice
from mocaviewer.gui.features.plots.panel import PlotPanel
from mocaviewer.signals.sound import cameras_with_sound


def zoom(workspace: Workspace, factor: float) -> None:
    view = workspace.view
    view.zoom(factor, min(max(workspace.playback.sample, view.first), view.last))


def zoom_to_fit(workspace: Workspace) -> None:
    first, last = workspace.session.span or (0, workspace.session.recording.sample_count - 1)
    margin = 0.03 * (last - first)
    workspace.view.show(first - margin, last + margin)


def redraw(workspace: Workspace) -> None:
    workspace.part(PlotPanel).timeline.redraw_curves()


def toggle_row(workspace: Workspace, pick: Pick) -> None:
    workspace.part(RowChoice).toggle(pick)


def toggle_sound_row(workspace: Workspace, pick: Pick) -> None:
    if cameras_with_sound(workspace.session.recording):
        toggle_row(workspace, pick)
    else:
        workspace.say("No video of this recording has sound.")


def is_plotted(workspace: Workspace, pick: Pick) -> bool:
    return bool(workspace.part(RowChoice).plotted_as(pick))


def default_rows(workspace: Workspace) -> None:
    workspace.part(RowChoice).reset()


def choose_signals(workspace: Workspace) -> None:
    from mocaviewer.gui.features.plots.signal_list import SignalList

    panel = workspace.panels.show("Signals", lambda: workspace.part(SignalList), beside="Recordings")
    panel.search.setFocus()
    panel.search.selectAll()


def derive_signal(workspace: Workspace) -> None:
    """It starts from what is selected in the Signals panel, or else from what was last worked on."""
    from mocaviewer.gui.features.plots.derive_dialog import DeriveDialog
    from mocaviewer.gui.features.plots.signal_list import SignalList, available_signals

    # Loaded while the person chooses, so that the first filter does not hold the window.
    workspace.jobs.run("", lambda _: import_module("scipy.signal"))
    session = workspace.session
    selected = []
    if "Signals" in workspace.panels.docks and workspace.part(SignalList).isVisible():
        selected = [entry.name for entry in workspace.part(SignalList).selected()]
    if not selected:
        selected = [session.chosen_signal or session.marker or session.clicked_signal]
    dialog = DeriveDialog(workspace.window, session.markers, available_signals(workspace), selected)
    if dialog.exec() and dialog.signal:
        workspace.part(RowChoice).add([dialog.signal])
    dialog.deleteLater()


def type_sample(workspace: Workspace) -> None:
    workspace.part(PlotPanel).transport.type_sample()
