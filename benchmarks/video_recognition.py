"""Recognition from video: on the demo's three cameras, and on MoCA's one video at hand."""

import tempfile
import time
from pathlib import Path

import numpy as np

import mocaviewer as mv
from benchmarks.common import run_from_command_line
from benchmarks.scenes import labels_by_sample
from mocaviewer.analysis.recognition.others import as_recordings
from mocaviewer.analysis.recognition.similar import SimilarityIndex
from mocaviewer.analysis.recognition.view_tables import compare_views
from mocaviewer.cli.output import print_table
from mocaviewer.cli.recognize_tables import print_view_tables
from mocaviewer.demo import write_demo
from mocaviewer.demo.takes import TAKES
from mocaviewer.signals.frame_network import RESNET
from mocaviewer.signals.pretrained import models_folder

# The dish video shows no movement before the first of these samples, nor after the second.
_DISH_STILL = 760, 1880


def _sources() -> list[mv.FromVideo]:
    if RESNET.is_in(models_folder()):
        return [mv.FromVideo(), mv.FromVideo(network=True)]
    return [mv.FromVideo()]


def views(demo: Path) -> None:
    """Two of the demo's test takes are left for people to cut, so all get their computed cuts here."""
    cuts = {take.name: take.perform().cuts for take in TAKES}
    training = as_recordings(demo / "data" / "mocap" / "training")
    test = [rec.with_cuts(cuts[rec.name]) for rec in as_recordings(demo / "data" / "mocap" / "test")]
    for source in _sources():
        start = time.process_time()
        within, across = compare_views(training, test, source)
        print(f"\n{source}: {time.process_time() - start:.0f} CPU seconds")
        print_view_tables(within, across, test, as_json=False)


def scenes(demo: Path) -> None:
    dataset = as_recordings(demo / "data" / "mocap")
    labelled = [rec for rec in dataset if rec.labels]
    rows = []
    for camera in labelled[0].cameras:
        given, from_nothing = [], []
        for scene in labelled:
            source = mv.FromVideo([camera.name])
            unlabelled = scene.with_labels([""] * len(scene.labels))
            suggested = mv.suggest_labels(unlabelled, dataset, source=source)
            given += np.equal(suggested.labels, scene.labels).tolist()
            found = mv.suggest_labels(scene.with_cuts([]), dataset, source=source)
            published = labels_by_sample(scene.cuts, scene.labels, scene)
            from_nothing += (labels_by_sample(found.cuts, found.labels, scene) == published).tolist()
        rows.append((camera.name, float(np.mean(given)), float(np.mean(from_nothing))))
    print("\nThe demo's scenes, share with the right label")
    print_table(("camera", "instances, cuts given", "samples, from nothing"), rows)


def dish(data: Path) -> None:
    """Among stretches as long as a repetition, do the repetitions rank above the still ones?"""
    rec = mv.load(data / "moca" / "data" / "mocap" / "test" / "dish_test.mat")
    step = int(np.median(np.diff(rec.cuts)))
    before = np.arange(rec.cuts[0] - step, 610, -step)
    after = np.arange(rec.cuts[-1] + step, 2060, step)
    whole = rec.with_cuts([*before, *rec.cuts, *after])
    repetitions = {k for k, each in enumerate(whole.instances) if rec.cuts[0] <= each.start < rec.cuts[-1]}
    still = {
        k
        for k, each in enumerate(whole.instances)
        if each.stop <= _DISH_STILL[0] or each.start >= _DISH_STILL[1]
    }
    for source in _sources():
        index = SimilarityIndex([whole], video=source)
        above_still = 0
        for query in repetitions:
            order = [match.instance for match in index.nearest(0, query, len(whole.instances))]
            last = max(order.index(k) for k in repetitions - {query})
            above_still += still.isdisjoint(order[:last])
        print(
            f"\n{source}: of {len(repetitions)} repetitions of the dish, {above_still} rank all the others "
            f"above the {len(still)} still stretches"
        )


def main(data: Path) -> None:
    """Within and across the demo's views, its scenes, and Find Similar on the real dish video."""
    with tempfile.TemporaryDirectory() as folder:
        demo = write_demo(folder)
        views(demo)
        scenes(demo)
    dish(data)


if __name__ == "__main__":
    run_from_command_line(main)
