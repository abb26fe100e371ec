"""Export stimuli as MP4 files with tables of conditions, for PsychoPy or jsPsych."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QImage, QPainter

from mocaviewer.errors import InputError
from mocaviewer.experiment import wording
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.design import Design, write_design
from mocaviewer.experiment.plan import ROLES, Plan, Trial
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import load_pool
from mocaviewer.experiment.table import Row, planned_rows, write_rows
from mocaviewer.gui.features.experiment.screens import BACKGROUND, Triplet, paint_places
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.io.store.outputs import check_empty, filling, make_folder, write_atomically
from mocaviewer.progress import Progress, no_progress
from mocaviewer.video.writer import VideoWriter

_FPS = 60
_SQUARE, _SCREEN = QRect(0, 0, 480, 480), QSize(1280, 560)
_TRIAL_SECONDS = 10.0
# PsychoPy has a variable `participant` and, by default, a routine `trial` of its own.
_RENAMED = {"participant": "subject", "trial": "trial_number"}

Shown = Trial | tuple[Stimulus, str]
"""What one movie shows: a whole trial, or an instance in a condition."""


def export_stimuli(
    design: Design,
    participants: Sequence[str],
    folder: Path,
    *,
    whole_trials: bool = False,
    progress: Progress = no_progress,
) -> int:
    """Fill a new or empty folder, wholly or not at all, and return the number of movies.

    There is a movie per instance and condition, or with `whole_trials` one per trial.
    Their names give nothing away.
    """
    check_empty(folder)
    if not participants:
        raise InputError("name at least one participant")
    pool = load_pool(design)
    plans = [make_plan(pool, each) for each in participants]
    studio = Studio(pool.clips, design)
    trials = [trial for plan in plans for trial in plan.sequence]
    shown: list[Shown] = list(trials)
    if not whole_trials:
        shown = [(each, trial.condition) for trial in trials for each in trial.stimuli]
    order = Chance("names").shuffled(dict.fromkeys(shown))
    names = {each: f"movies/{number:05}.mp4" for number, each in enumerate(order, 1)}
    with filling(folder) as draft:
        make_folder(draft / "movies")
        for done, (each, name) in enumerate(names.items()):
            movie = _movie(studio, each)
            _write(draft / name, movie, partial(progress, done / len(names)))
        for plan in plans:
            rows = _conditions(plan, names)
            write_rows(draft / f"conditions_{plan.participant}.csv", rows)
            write_atomically(draft / f"conditions_{plan.participant}.json", msgspec.json.encode(rows))
    write_design(design, folder / "design.toml")
    progress(1.0)
    return len(names)


class Movie(NamedTuple):
    """`paint` draws the frame at a time in seconds."""

    size: QSize
    seconds: float
    paint: Callable[[QPainter, float], None]


def _movie(studio: Studio, shown: Shown) -> Movie:
    if isinstance(shown, Trial):
        return _trial_movie(studio, shown)
    return _instance_movie(studio, *shown)


def _instance_movie(studio: Studio, stimulus: Stimulus, condition: str) -> Movie:
    """It ends with the blank, so that a player which loops it shows what a run does."""
    design = studio.design
    picture = studio.picture(stimulus, _SQUARE.width(), condition)
    is_still = studio.looks[condition].still

    def paint(painter: QPainter, at: float) -> None:
        if is_still or at <= stimulus.seconds:
            picture.paint(painter, _SQUARE, at)

    seconds = stimulus.seconds
    if is_still:  # All last alike, and none blinks.
        seconds = 1.0
    elif design.loop:
        seconds += design.blank
    return Movie(_SQUARE.size(), seconds, paint)


def _trial_movie(studio: Studio, trial: Trial) -> Movie:
    triplet, design = Triplet.load(studio, trial, _SCREEN), studio.design

    def paint(painter: QPainter, at: float) -> None:
        paint_places(painter, _SCREEN, design)
        triplet.paint(painter, _SCREEN, at)

    seconds = max(each.seconds for each in trial.stimuli) + design.blank
    if design.loop:
        seconds = max(_TRIAL_SECONDS, seconds)
    return Movie(_SCREEN, design.time_limit or seconds, paint)


def _write(path: Path, movie: Movie, report: Callable[[], None]) -> None:
    size, seconds, paint = movie
    image = QImage(size, QImage.Format.Format_RGB32)
    with VideoWriter(path, (size.width(), size.height()), _FPS) as writer:
        for frame in range(ceil(round(seconds * _FPS, 6))):
            report()
            image.fill(BACKGROUND)
            with QPainter(image) as painter:
                paint(painter, frame / _FPS)
            rgb = image.convertToFormat(QImage.Format.Format_RGB888)
            writer.write(np.frombuffer(rgb.constBits(), np.uint8).reshape(size.height(), size.width(), 3))


def _conditions(plan: Plan, names: dict[Shown, str]) -> list[Row]:
    keys = {"A": plan.design.key_a, "B": plan.design.key_b}
    rows = []
    for trial, planned in zip(plan.sequence, planned_rows(plan), strict=True):
        row: Row = {}
        if trial in names:
            row["movie"] = names[trial]
        else:
            for role, each in zip(ROLES, trial.stimuli, strict=True):
                row[f"{role}_movie"] = names[each, trial.condition]
        row["correct_key"] = keys[trial.correct].lower()
        row["correct_key_js"] = wording.browser_key(keys[trial.correct])
        for name, value in planned.items():
            row[_RENAMED.get(name, name)] = value
        rows.append(row)
    return rows
