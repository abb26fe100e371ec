"""How a recognizer did: accuracy per class and the confusion matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from mocaviewer.analysis.table import Column, Table, Tabular
from mocaviewer.model import Ints, Recording
from mocaviewer.wording import first_few

_ACTUAL_AND_PREDICTED = Column("actual", "Actual"), Column("predicted", "Predicted")


@dataclass(frozen=True)
class Prediction:
    """One tested instance, and its first sample. Both count from 0. From video, `camera` saw it."""

    path: Path | None
    instance: int
    sample: int
    actual: str
    predicted: str
    camera: str = ""


@dataclass(frozen=True, repr=False)
class Evaluation(Tabular):
    """The predictions of a `method` that had `learnt` these classes.

    Its tables are "classes", "predictions" and "confusion". From video, `unfilmed` counts the instances
    that were left out because the video does not reach them.
    """

    method: str
    learnt: tuple[str, ...]
    predictions: tuple[Prediction, ...]
    unfilmed: int = 0

    def __repr__(self) -> str:
        return f"<Evaluation of {self.method}: mean class accuracy {self.mean_class_accuracy:.3f}>"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The classes that were learnt or tested, in the order of `confusion`."""
        return tuple(sorted({*self.learnt, *(each.actual for each in self.predictions)}))

    @cached_property
    def confusion(self) -> Ints:
        """Counts of instances, with the actual class by row and the predicted one by column."""
        number = {name: k for k, name in enumerate(self.classes)}
        counts = np.zeros((len(number), len(number)), dtype=np.int64)
        for each in self.predictions:
            counts[number[each.actual], number[each.predicted]] += 1
        return counts

    @property
    def class_accuracy(self) -> dict[str, float]:
        """The share recognised of each class that was tested. One that was never learnt scores 0."""
        rows = enumerate(zip(self.classes, self.confusion, strict=True))
        return {name: float(row[k] / row.sum()) for k, (name, row) in rows if row.any()}

    @property
    def mean_class_accuracy(self) -> float:
        return float(np.mean(list(self.class_accuracy.values())))

    @property
    def class_accuracy_std(self) -> float:
        """The standard deviation of accuracy over the tested classes, the ± of the MoCA paper's Table 6."""
        return float(np.std(list(self.class_accuracy.values())))

    @property
    def accuracy(self) -> float:
        """The share of all instances, in which large classes weigh more."""
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def mistakes(self) -> list[Prediction]:
        return [each for each in self.predictions if each.actual != each.predicted]

    @property
    def summary(self) -> str:
        right = len(self.predictions) - len(self.mistakes)
        return (
            f"Mean class accuracy {self.mean_class_accuracy:.3f} ± {self.class_accuracy_std:.3f}; "
            f"{right} of {len(self.predictions)} instances right ({self.method})."
        )

    def _table_makers(self) -> dict[str, Callable[[], Table]]:
        return {
            "classes": self._classes_table,
            "predictions": self._predictions_table,
            "confusion": self._confusion_table,
        }

    def _classes_table(self) -> Table:
        counts = dict(zip(self.classes, self.confusion.sum(axis=1).tolist(), strict=True))
        columns = Column("action", "Class"), Column("instances", "Instances"), Column("accuracy", "Accuracy")
        return Table(columns, [(name, counts[name], share) for name, share in self.class_accuracy.items()])

    def _predictions_table(self) -> Table:
        columns = (
            Column("path", "File"),
            Column("instance", "Instance", is_position=True),
            Column("sample", "Sample", is_position=True),
            *_ACTUAL_AND_PREDICTED,
            Column("camera", "Camera"),
        )
        rows = [
            (str(each.path or ""), each.instance, each.sample, each.actual, each.predicted, each.camera)
            for each in self.predictions
        ]
        return Table(columns, rows)

    def _confusion_table(self) -> Table:
        rows = [
            (self.classes[actual], self.classes[predicted], int(count))
            for (actual, predicted), count in np.ndenumerate(self.confusion)
        ]
        return Table((*_ACTUAL_AND_PREDICTED, Column("instances", "Instances")), rows)


def cautions(
    evaluation: Evaluation,
    training: Sequence[Recording],
    test: Sequence[Recording],
    trained_on: Sequence[str],
) -> list[str]:
    """What a person should know before quoting the figures. `trained_on` is the recognizer's."""
    tested_paths = {each.path for each in evaluation.predictions}
    learnt_paths = {rec.path for rec in training if rec.name in trained_on}
    left_out = [rec.name for rec in training if rec.path not in learnt_paths]
    left_out += [rec.name for rec in test if rec.path not in tested_paths]
    in_both = [rec.name for rec in test if rec.path in learnt_paths & tested_paths]
    lacking = "no cuts or no class"
    if evaluation.predictions[0].camera:
        lacking = "no cuts, no class or no such video"
    found = {
        f"left out, with {lacking}": left_out,
        "both trained and tested on, which flatters the score": in_both,
        "tested but never learnt, so scored 0": [c for c in evaluation.classes if c not in evaluation.learnt],
    }
    notes = [f"{what}: {first_few(names, 8)}" for what, names in found.items() if names]
    if evaluation.unfilmed:
        notes.append(
            f"left out of the test, lying outside their video: {evaluation.unfilmed} of the instances"
        )
    return notes
