"""Rename a label in one annotation, or across a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mocaviewer.editing.tier_edits import replacing
from mocaviewer.errors import InputError, MocaviewerError
from mocaviewer.io import project, team
from mocaviewer.io.loading import load
from mocaviewer.io.store import layout
from mocaviewer.io.store.saving import save
from mocaviewer.io.store.sources import holds_own_index
from mocaviewer.model import Annotation, CutTier
from mocaviewer.model.tiers import as_intervals
from mocaviewer.progress import Progress, no_progress


@dataclass
class Renamed:
    """`changes` are (recording, annotator, items). `problems` name the files that were left as they are."""

    changes: list[tuple[Path, str, int]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(items for _, _, items in self.changes)


def count_label(annotation: Annotation, label: str) -> int:
    return sum(item.label == label for tier in annotation.tiers for item in as_intervals(tier))


def renaming(annotation: Annotation, old: str, new: str) -> Annotation:
    """The annotation with the label `new` wherever it has `old`."""
    for tier in annotation.tiers:
        if not isinstance(tier, CutTier):
            items = [item for item in tier.items if item.label == old]
            renamed = [replace(item, label=new) for item in items]
            annotation = annotation.with_tier(replacing(tier, items, renamed))
        elif old in tier.labels:
            labels = {number: new for number, label in enumerate(tier.instance_labels) if label == old}
            annotation = annotation.with_tier(tier.labelling(labels))
    return annotation


def rename_in_files(
    recordings: Sequence[Path],
    old: str,
    new: str,
    *,
    annotator: str = "",
    everyone: bool = False,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Renamed:
    """Rename in one annotator's files, the shared ones by default, keeping a copy of each file replaced."""
    if not old or not new:
        raise InputError("the old and the new label must not be empty")
    result = Renamed()
    for done, path in enumerate(recordings):
        progress(done / len(recordings))
        names = team.annotators(path)
        if holds_own_index(path) or layout.work_path(path).exists():
            names = ["", *names]
        if not everyone:
            names = [name for name in names if name == annotator]
        for name in names:
            try:
                items = _rename_in_file(path, name, old, new, dry_run)
            except (MocaviewerError, OSError) as error:
                result.problems.append(str(error))
                continue
            if items:
                result.changes.append((path, name, items))
    progress(1.0)
    return result


def rename_in_vocabulary(file: Path, old: str, new: str) -> None:
    """The label keeps its key and colour, unless it merges into one that has its own."""
    colours = project.read_vocabulary(file)
    if old not in colours or old == new:
        return
    coding = project.read_coding(file)
    if new in colours:
        del colours[old]
    else:
        coding = coding.renamed(old, new)
        # The order is that of the number keys, so the label keeps its place.
        labels = list(colours)
        labels[labels.index(old)] = new
        colours = dict(zip(labels, colours.values(), strict=True))
    project.write_vocabulary(file, colours, coding)


def _rename_in_file(path: Path, annotator: str, old: str, new: str, dry_run: bool) -> int:
    rec = load(path, annotator=annotator)
    items = count_label(rec.annotation, old)
    if items and not dry_run and old != new:
        save(rec.with_annotation(renaming(rec.annotation, old, new)))
    return items
