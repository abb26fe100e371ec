"""Commands of the similarity experiment."""

from functools import partial

from mocaviewer.gui.core.command import (
    Command,
    Feature,
    always,
    has_dataset,
    has_instances,
)
from mocaviewer.gui.core.workspace import Workspace


def _pick_instance(workspace: Workspace, place: int) -> None:
    from mocaviewer.gui.features.experiment import triplet

    triplet.pick(workspace, place)


def _choose_triplet(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import triplet

    triplet.choose(workspace)


def _new_design(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import designer

    designer.new_design(workspace)


def _open_design(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import designer

    designer.open_design(workspace)


def _run_participant(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import start

    start.ask(workspace)


def _choose_results(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import results

    results.choose(workspace)


def _export(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import exporting

    exporting.export_movies(workspace)


def _export_web(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import exporting

    exporting.export_web(workspace)


def _check_timing(workspace: Workspace) -> None:
    from mocaviewer.gui.features.experiment import timing_check

    timing_check.check_timing(workspace)


COMMANDS = (
    Command(
        "use_as_a",
        "Experiment",
        10,
        "Use This Instance as A",
        partial(_pick_instance, place=0),
        keys=("Shift+A",),
        needs=has_instances,
    ),
    Command(
        "use_as_b",
        "Experiment",
        10,
        "Use This Instance as B",
        partial(_pick_instance, place=1),
        keys=("Shift+B",),
        needs=has_instances,
    ),
    Command(
        "use_as_target",
        "Experiment",
        10,
        "Use This Instance as Target",
        partial(_pick_instance, place=2),
        keys=("Shift+T",),
        needs=has_instances,
    ),
    Command(
        "show_triplet",
        "Experiment",
        10,
        "Show Three Instances…",
        _choose_triplet,
        keys=("F5",),
        needs=has_dataset,
        uses_index=True,
    ),
    Command("new_design", "Experiment", 20, "New Design…", _new_design, needs=has_dataset, uses_index=True),
    Command("open_design", "Experiment", 20, "Open a Design…", _open_design, needs=always, uses_index=True),
    Command("run_participant", "Experiment", 30, "Run a Participant…", _run_participant, needs=always),
    Command("experiment_results", "Experiment", 30, "Results…", _choose_results, needs=always),
    Command("export_stimuli", "Experiment", 40, "Export the Stimuli…", _export, needs=always),
    Command("export_web", "Experiment", 40, "Export for the Web…", _export_web, needs=always),
    Command("check_timing", "Experiment", 40, "Check a Display's Timing…", _check_timing, needs=always),
)


EXPERIMENT = Feature(COMMANDS)
