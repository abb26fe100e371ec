"""Any three instances, full screen, with no design file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QGridLayout, QSpinBox

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.errors import MocaviewerError
from mocaviewer.experiment.clips import Clip, chosen_clip
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.plan import Trial
from mocaviewer.experiment.wording import PLACES
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.experiment import fields
from mocaviewer.gui.features.experiment.design_form import FIGURES
from mocaviewer.gui.features.experiment.preview import PREVIEW_SIZE, Preview
from mocaviewer.gui.features.experiment.screens import Triplet, pixels_of
from mocaviewer.gui.features.experiment.stimuli import Studio
from mocaviewer.gui.features.experiment.viewing import Viewing
from mocaviewer.io.moca import VIEWPOINTS
from mocaviewer.progress import Progress

_JOB = "triplet"
_A, _B, _TARGET = range(len(PLACES))


class _Picks:
    """The recording and instance in each place, kept for as long as the window is."""

    def __init__(self, workspace: Workspace) -> None:
        self.by_place: dict[int, tuple[Path, int]] = {}


def _picks(workspace: Workspace) -> dict[int, tuple[Path, int]]:
    return workspace.part(_Picks).by_place


def pick(workspace: Workspace, place: int) -> None:
    instance = workspace.session.tier.instance_at(workspace.playback.sample)
    if instance is None:
        workspace.say("Move the playhead into an instance first.")
        return
    path = workspace.session.document.path
    _picks(workspace)[place] = path, instance
    workspace.say(f"{PLACES[place]} is instance {instance + 1} of {path.stem}. F5 shows the three.")


def choose(workspace: Workspace) -> None:
    workspace.playback.pause()
    TripletDialog(workspace).open()


class TripletDialog(QDialog):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window)
        self._workspace = workspace
        self._paths = [entry.path for entry in workspace.session.entries]
        self.recordings = [QComboBox() for _ in PLACES]
        self.numbers = [QSpinBox() for _ in PLACES]
        self._facts = [label(quiet=True) for _ in PLACES]
        self.preview = Preview()
        self.status = fields.paragraph()
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        for position, place in enumerate((_A, _TARGET, _B)):
            self._fill(place)
            chooser = row(label(PLACES[place]), self.recordings[place], self.numbers[place])
            chooser.setStretch(1, 1)
            grid.addLayout(column(chooser, self._facts[place]), 0, position)
            grid.setColumnStretch(position, 1)
        self.inverted = QCheckBox("Upside down")
        self.figure = QComboBox()
        self.figure.addItems(list(FIGURES.values()))
        self.viewpoint = QComboBox()
        self.viewpoint.addItems(list(VIEWPOINTS))
        self.display = fields.ScreenChoice()
        self.go = button("Show Full Screen", self._present)
        looks = self.figure, self.viewpoint, self.inverted
        buttons = row(*looks, STRETCH, self.display, self.go, button("Close", self.reject))
        self.setLayout(column(self.preview, grid, self.status, buttons, margin=14, spacing=10))
        fields.finish(self, "Show Three Instances", (1000, 560), self.go)
        for box in (*self.recordings, self.figure, self.viewpoint):
            box.currentIndexChanged.connect(self._refresh)
        for number in self.numbers:
            number.valueChanged.connect(self._refresh)
        self.inverted.toggled.connect(self._refresh)
        self._refresh()

    def done(self, result: int) -> None:
        self._workspace.jobs.cancel(_JOB)
        super().done(result)

    def _fill(self, place: int) -> None:
        box = self.recordings[place]
        number = self.numbers[place]
        recording, instance = self._first_choice(place)
        box.addItems([f"{entry.group}/{entry.name}".lstrip("/") for entry in self._workspace.session.entries])
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setCurrentIndex(recording)
        number.setRange(1, 99_999)
        number.setValue(instance + 1)
        number.setToolTip("Instance")
        box.setAccessibleName(f"Recording of {PLACES[place]}")
        number.setAccessibleName(f"Instance of {PLACES[place]}")

    def _first_choice(self, place: int) -> tuple[int, int]:
        """The positions of a recording and an instance: what was picked, or else a trial that makes sense."""
        picks = _picks(self._workspace)
        if place in picks and picks[place][0] in self._paths:
            path, instance = picks[place]
            return self._paths.index(path), instance
        shown = 0
        target = 1
        document = self._workspace.session.current
        if document and document.path in self._paths:
            shown = self._paths.index(document.path)
            if self._workspace.session.recording.index.instance_count < 2:
                target = 0
        following = (shown + 1) % len(self._paths)
        return {_A: (shown, 0), _B: (following, 0), _TARGET: (shown, target)}[place]

    def _refresh(self) -> None:
        self._load(PREVIEW_SIZE, self._show)

    def _present(self) -> None:
        screen = self.display.chosen()
        self._load(pixels_of(screen), self._show_full_screen)

    def _load(self, size: QSize, done: Callable[[Triplet], None]) -> None:
        session, view = self._workspace.session, self.viewpoint.currentText()
        boxes = zip(self.recordings, self.numbers, strict=True)
        picks = [(self._paths[box.currentIndex()], number.value() - 1) for box, number in boxes]
        _picks(self._workspace).update(enumerate(picks))
        reader = session.reader()
        azimuth, elevation = VIEWPOINTS[view]
        figure, inverted = list(FIGURES)[self.figure.currentIndex()], self.inverted.isChecked()
        design = Design().changed(
            figure=figure, inverted=inverted, azimuth=azimuth, elevation=elevation, camera=view
        )

        def work(progress: Progress) -> Triplet:
            clips: list[Clip] = []
            for path, instance in picks:
                clips.append(chosen_clip(cleaned(reader.read(path)), instance))
                progress(len(clips) / 3)
            a, b, target = (clip.stimulus for clip in clips)
            studio = Studio({clip.stimulus: clip for clip in clips}, design)
            return Triplet.load(studio, Trial(a, b, target), size, progress)

        self._workspace.jobs.run("", work, done, key=_JOB, failed=self._fail)

    def _show(self, triplet: Triplet) -> None:
        self.preview.play(triplet)
        keys = "In full screen, the left arrow answers A and the right arrow B; Esc comes back."
        self.status.setText(self._note_if_uncut() + keys)
        for facts, each in zip(self._facts, triplet.trial.stimuli, strict=True):
            facts.setText(f"{each.action or 'no label'}, {each.seconds:.2f} s")

    def _note_if_uncut(self) -> str:
        session = self._workspace.session
        chosen = [self._paths[box.currentIndex()] for box in self.recordings]
        if session.current is None or session.current.path not in chosen:
            return ""
        rec = session.recording
        if rec.index.instance_count:
            return ""
        return f"{rec.name} has no instances yet, so it is shown whole. Cut it, or choose another recording. "

    def _show_full_screen(self, triplet: Triplet) -> None:
        self._show(triplet)
        viewing = Viewing(triplet, self.display.chosen(), self)

        def ended() -> None:
            self.activateWindow()
            if viewing.answer:
                self.status.setText("The answer was {} after {:.2f} s.".format(*viewing.answer))
            viewing.deleteLater()

        viewing.ended.connect(ended)

    def _fail(self, error: Exception) -> None:
        self.preview.play(None)
        self.status.setText(f"Cannot be shown: {error}.")
        for facts in self._facts:
            facts.clear()
        if not isinstance(error, MocaviewerError):
            self._workspace.report(error)
