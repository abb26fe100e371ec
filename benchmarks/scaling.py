"""Each feature through the API, the command line and the window, at the usual size and ten times it."""

import argparse
import os
import shutil
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import Mock, patch

import numpy as np
import pympi
from scipy.io import loadmat, savemat
from scipy.signal import butter, sosfiltfilt

import mocaviewer as mv
from benchmarks.common import processor_seconds
from benchmarks.scaling_inputs import Inputs
from benchmarks.stage import longest_hold, scratch, window_on
from mocaviewer import experiment
from mocaviewer.cli.output import print_table
from mocaviewer.editing.plot_rows import Pick
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.opening import open_path, reopen
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.plots.choice import RowChoice
from mocaviewer.io.dataset import find_recordings
from mocaviewer.locations import user_folder

_SIGNAL = "lowpass(PALM.z,6)"
Act = Callable[[Workspace, Inputs], object]


class Feature(NamedTuple):
    """The ways to do one job on one of the `Inputs`, which is named by `source`.

    `api` and `peer` take its path. In `command`, IN stands for that path and OUT for a new one.
    `window` acts once the path, or else the input named by `opened`, is open.
    """

    name: str
    source: str
    api: Callable[[Path, Inputs], object] | None
    command: str = ""
    window: Act | None = None
    opened: str = ""
    peer: tuple[str, Callable[[Path], object]] | None = None


def press(*commands: str, choose: Callable[[Inputs], Path] | None = None) -> Act:
    """Run commands of the window. Forms get their defaults, and questions for a file what `choose` gives."""

    def act(workspace: Workspace, inputs: Inputs) -> None:
        path = None
        if choose is not None:
            path = choose(inputs)
        chosen = Mock(return_value=path)
        confirmed = Mock(return_value=True)
        with patch.multiple(
            dialogs, form=confirmed, choose_file=chosen, choose_folder=chosen, choose_output=chosen
        ):
            for name in commands:
                workspace.commands[name].trigger()

    return act


def save_without_a_cut(path: Path, inputs: Inputs) -> None:
    rec = mv.load(path)
    mv.save(rec.with_tier(rec.index.removing([rec.index.cuts[-1]])))


def save_with_scipy(path: Path) -> None:
    variables = {name: value for name, value in loadmat(path).items() if not name.startswith("__")}
    savemat(scratch() / "scipy.mat", variables, do_compression=True)


def filter_with_scipy(path: Path) -> None:
    sosfiltfilt(butter(2, 6, fs=100, output="sos"), np.nan_to_num(loadmat(path)["PALM"][:, 2]))


def plot_filtered(workspace: Workspace, inputs: Inputs) -> None:
    choice = workspace.part(RowChoice)
    choice.choose([(Pick(_SIGNAL),)])
    choice.reset()


def agree_on_each(path: Path, inputs: Inputs) -> None:
    for entry in find_recordings(path):
        mv.agree(mv.load(entry.path, annotator="first"), mv.load(entry.path, annotator="second"))


def export_site(path: Path, inputs: Inputs) -> None:
    experiment.export_site(experiment.read_design(path), inputs.output())


def export_site_from_window(workspace: Workspace, inputs: Inputs) -> None:
    shutil.rmtree(inputs.design.with_name("pilot-web"), ignore_errors=True)
    press("export_web", choose=lambda inputs: inputs.design)(workspace, inputs)


def exported(suffix: str, what: str | None = None) -> Callable[[Path, Inputs], object]:
    return lambda path, inputs: mv.export(path, inputs.output(suffix), what)


FEATURES = (
    Feature(
        "read",
        "take",
        lambda path, _: mv.load(path),
        "info IN",
        lambda workspace, _: reopen(workspace),
        peer=("SciPy", loadmat),
    ),
    Feature(
        "edit and save",
        "take",
        save_without_a_cut,
        window=press("next_cut", "nudge_right", "save"),
        peer=("SciPy", save_with_scipy),
    ),
    Feature("versions", "take", lambda path, _: mv.versions(mv.load(path)), "versions IN", press("versions")),
    Feature(
        "derived signal",
        "take",
        lambda path, _: mv.load(path).signal(_SIGNAL),
        f"export IN -o OUT.csv --channels --signal {_SIGNAL}",
        plot_filtered,
        peer=("SciPy", filter_with_scipy),
    ),
    Feature(
        "gaps",
        "take",
        lambda path, _: mv.clean(mv.load(path), fill_gaps=0.1),
        "export IN -o OUT.mat --fill-gaps 0.1",
        press("gaps"),
    ),
    Feature("check", "take", None, "check IN", press("check")),
    Feature(
        "import ELAN",
        "elan",
        lambda path, inputs: mv.read_tiers(path, mv.load(inputs.take)),
        window=lambda workspace, inputs: workspace.importers[".eaf"](inputs.elan),
        opened="take",
        peer=("pympi", lambda path: pympi.Eaf(str(path)).get_annotation_data_for_tier("coding")),
    ),
    Feature(
        "export ELAN",
        "take",
        exported(".eaf", "tiers"),
        "export IN -o OUT.eaf --tiers",
        press("export_tiers", choose=lambda inputs: inputs.output(".eaf")),
    ),
    Feature(
        "gait events",
        "walk",
        lambda path, _: mv.propose_gait_events(mv.load(path)),
        "propose IN --gait",
        press("propose_gait"),
    ),
    Feature(
        "strides",
        "walk",
        lambda path, _: mv.measure(path, tier="strides").table("strides"),
        "measure IN --tier strides --table strides",
        press("make_strides", "measures"),
    ),
    Feature(
        "measures",
        "take",
        lambda path, _: mv.measure(path, _SIGNAL).table("instances"),
        f"measure IN --signal {_SIGNAL}",
        press("measures"),
    ),
    Feature("data frame", "walk", lambda path, _: mv.load(path).to_dataframe()),
    Feature("tidy CSV", "walk", exported(".csv", "tidy"), "export IN -o OUT.csv --tidy"),
    Feature(
        "C3D",
        "take",
        exported(".c3d"),
        "export IN -o OUT.c3d",
        press("export_recording", choose=lambda inputs: inputs.output(".c3d")),
    ),
    Feature("figure", "take", exported(".pdf"), "export IN -o OUT.pdf"),
    Feature(
        "trajectories",
        "take",
        exported(".png", "trajectories"),
        "export IN -o OUT.png --trajectories",
        press("trajectories"),
    ),
    Feature(
        "statistics", "dataset", lambda path, _: mv.statistics(path).actions, "stats IN", press("statistics")
    ),
    Feature("find similar", "dataset", None, window=press("next_cut", "find_similar")),
    Feature(
        "recognition",
        "dataset",
        lambda path, _: mv.train_recognizer(mv.load_dataset(path), method="histograms"),
        "recognize --train IN --method histograms --save OUT.npz",
    ),
    Feature("agreement", "dataset", agree_on_each, "agree IN", press("agreement")),
    Feature("team status", "dataset", None, "team status IN", press("team_progress")),
    Feature(
        "plan a run",
        "design",
        lambda path, _: experiment.make_plan(experiment.load_pool(experiment.read_design(path)), "1"),
        "experiment plan IN --participant 1",
        press("open_design", choose=lambda inputs: inputs.design),
        "take",
    ),
    Feature(
        "web export",
        "design",
        export_site,
        "experiment export IN --web -o OUT",
        export_site_from_window,
        "take",
    ),
    Feature(
        "results",
        "runs",
        lambda path, _: experiment.analyse(experiment.read_runs([path])),
        "experiment results IN",
        press("experiment_results", choose=lambda inputs: inputs.runs),
        "take",
    ),
    Feature(
        "list Kinect samples",
        "kinect_samples",
        lambda path, _: find_recordings(path, lone_videos=True),
        "info IN",
        lambda workspace, inputs: open_path(workspace, inputs.kinect_samples),
        "take",
        ("os.walk", lambda path: list(os.walk(path))),
    ),
    Feature(
        "sync",
        "filmed",
        lambda path, inputs: mv.find_sync(mv.load(path), inputs.video),
        "sync IN",
        press("sync_find"),
    ),
    Feature("follow a point", "video", None, "track IN --point hand=100,150,90 -o OUT.csv"),
)


def afresh(work: Callable[[], object]) -> float:
    """Processor seconds with an empty cache."""
    shutil.rmtree(user_folder("cache"), ignore_errors=True)
    return processor_seconds(work)


def by_api(feature: Feature, inputs: Inputs) -> float:
    assert feature.api is not None
    return afresh(partial(feature.api, getattr(inputs, feature.source), inputs))


def by_peer(feature: Feature, inputs: Inputs) -> float:
    assert feature.peer is not None
    return afresh(partial(feature.peer[1], getattr(inputs, feature.source)))


def by_command(feature: Feature, inputs: Inputs) -> float:
    words = []
    for word in feature.command.split():
        if word == "IN":
            word = str(getattr(inputs, feature.source))
        elif word.startswith("OUT"):
            word = str(inputs.output(word.removeprefix("OUT")))
        words.append(word)

    def run() -> None:
        ended = subprocess.run([sys.executable, "-m", "mocaviewer", *words], capture_output=True, text=True)
        # A command that ends with findings, as `check` may, has still printed its table.
        if ended.returncode and not ended.stdout:
            raise RuntimeError(ended.stderr)

    return afresh(run)


def by_window(feature: Feature, inputs: Inputs) -> tuple[float, float]:
    """The processor seconds until all is shown, and the longest that the window's thread was held."""
    assert feature.window is not None
    act = feature.window
    getattr(inputs, feature.source)
    with window_on(getattr(inputs, feature.opened or feature.source)) as window:
        holds: list[float] = []
        taken = afresh(lambda: holds.append(longest_hold(window, partial(act, window.workspace, inputs))))
        for key in ("error", "unexpected"):
            if key in window.workspace.notices.shown:
                raise RuntimeError(window.workspace.notices.shown[key].text)
    return taken, holds[0]


def in_milliseconds(seconds: Sequence[float]) -> str:
    return "; ".join(f"{1000 * each:.0f}" for each in seconds)


def measure(features: Sequence[Feature], sizes: Sequence[Inputs]) -> Iterator[list[str]]:
    for feature in features:
        api = command = window = held = peer = ""
        # What runs in this process runs once beforehand, to import what it needs.
        if feature.api:
            by_api(feature, sizes[0])
            api = in_milliseconds([by_api(feature, inputs) for inputs in sizes])
        if feature.peer:
            by_peer(feature, sizes[0])
            peer = f"{feature.peer[0]} {in_milliseconds([by_peer(feature, inputs) for inputs in sizes])}"
        if feature.command:
            command = in_milliseconds([by_command(feature, inputs) for inputs in sizes])
        if feature.window:
            by_window(feature, sizes[0])
            totals, holds = zip(*(by_window(feature, inputs) for inputs in sizes), strict=True)
            window = in_milliseconds(totals)
            held = in_milliseconds(holds)
        yield [feature.name, api, command, window, held, peer]


def main() -> None:
    """Print processor milliseconds of all threads, at the usual size and at ten times it."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("data", type=Path, help="the folder of real files; see docs/performance.md")
    parser.add_argument("features", nargs="*", help="only these, by their names in the table")
    parser.add_argument(
        "--scales", type=int, nargs="+", default=[1, 10], help="other multiples of the usual size"
    )
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "The export leaves out")
    features = [each for each in FEATURES if each.name in args.features or not args.features]
    sizes = [Inputs(args.data, scratch() / f"scale-{scale}", scale) for scale in args.scales]
    print_table(("feature", "API", "command", "window", "window held", "peer"), measure(features, sizes))


if __name__ == "__main__":
    main()
