"""Train on one folder, test on another, and step through the mistakes."""

from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QSplitter, QWidget

from mocaviewer.analysis.recognition import DEFAULT_METHOD, METHOD_WORDS
from mocaviewer.analysis.recognition.evaluation import Evaluation, Prediction, cautions
from mocaviewer.analysis.recognition.recognizer import Recognizer, train_recognizer
from mocaviewer.analysis.recognition.views import camera_key
from mocaviewer.charts.confusion import recognition_chart
from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.chart_view import ChartView
from mocaviewer.gui.core.exporting import save_figure, save_file
from mocaviewer.gui.core.opening import go_to
from mocaviewer.gui.core.widgets import STRETCH, button, column, hint, label, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.recognition.source import uses_video, with_video
from mocaviewer.model import Camera
from mocaviewer.model.source import FromVideo
from mocaviewer.progress import Progress, part
from mocaviewer.wording import counted, sentence

_START = "Choose the folders and press Run. Classes come from labels, or else from the files' names."
_VIDEO = "video"
_METHOD_WORDS = METHOD_WORDS | {_VIDEO: "the optical flow of the videos, in place of markers"}
_ONE_FOLDER = "Open a folder that has training and test recordings in separate subfolders."


class RecognitionPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._recognizer: Recognizer | None = None
        self.evaluation: Evaluation | None = None
        self.listed: list[Prediction] = []
        self.training, self.test, self.method = QComboBox(), QComboBox(), QComboBox()
        for name, words in _METHOD_WORDS.items():
            self.method.addItem(name)
            self.method.setItemData(self.method.count() - 1, words, Qt.ItemDataRole.ToolTipRole)
        self.training_camera, self.test_camera = QComboBox(), QComboBox()
        self._cameras = QWidget()
        self._cameras.setLayout(
            row(label("Train with"), self.training_camera, label("Test with"), self.test_camera, STRETCH)
        )
        self.run = button("Run", self._run)
        self.saving = button("Save Figure…", self._save_figure), button("Save Model…", self._save_model)
        self.matrix = ChartView(workspace.jobs)
        self.list = QListWidget()
        self._caption = label(wrap=True)
        self.hint = hint()
        self.notes = label(quiet=True, wrap=True)
        self._results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._lay_out()

        self.matrix.chosen.connect(self._choose_cell)
        self.matrix.pointed.connect(lambda text: self.matrix.setToolTip(tooltip(text)))
        self.list.clicked.connect(self._visit)
        self.list.activated.connect(self._visit)
        workspace.session.dataset_changed.connect(self._list_folders)
        self.method.currentIndexChanged.connect(self._list_cameras)
        self._list_folders()

    def _lay_out(self) -> None:
        self.list.setAlternatingRowColors(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = QWidget()
        side.setLayout(column(self._caption, self.list, spacing=4))
        self._results.addWidget(self.matrix)
        self._results.addWidget(side)
        self._results.setStretchFactor(0, 1)
        self._results.setSizes([500, 110])
        folders = row(label("Train on"), self.training, label("Test on"), self.test, STRETCH)
        layout = column(folders, row(label("Method"), self.method, self.run, STRETCH), margin=6)
        layout.addWidget(self._cameras)
        layout.addWidget(self._results, 1)
        layout.addWidget(self.hint, 1)
        layout.addWidget(self.notes)
        layout.addLayout(row(STRETCH, *self.saving))
        self.setLayout(layout)

    def _list_folders(self) -> None:
        self._workspace.jobs.cancel("recognize")
        groups = list(dict.fromkeys(entry.group for entry in self._workspace.session.entries))
        training, test = _likely_folders(groups)
        for box, chosen in ((self.training, training), (self.test, test)):
            box.clear()
            for group in groups:
                box.addItem(group or "(top folder)", group)
            box.setCurrentIndex(chosen)
        if uses_video(self._workspace):
            self.method.setCurrentText(_VIDEO)
        self._list_cameras()
        self.run.setEnabled(len(groups) > 1)
        self._present(None, None, "")
        if len(groups) > 1:
            self.hint.setText(_START)
        else:
            self.hint.setText(_ONE_FOLDER)

    def _list_cameras(self) -> None:
        """Those of the recording that is shown, which stands for the dataset."""
        session = self._workspace.session
        cameras: tuple[Camera, ...] = ()
        if session.current:
            cameras = session.recording.cameras
        self._cameras.setVisible(self.method.currentText() == _VIDEO and len(cameras) > 1)
        for box in (self.training_camera, self.test_camera):
            box.clear()
            box.addItem("All cameras", "")
            for place, camera in enumerate(cameras):
                box.addItem(camera.name, camera_key(camera, place))

    def _run(self) -> None:
        if self.method.currentText() == _VIDEO:
            with_video(self._workspace, _chosen(self.training_camera), self._evaluate)
        else:
            self._evaluate(None)

    def _evaluate(self, video: FromVideo | None) -> None:
        reader = self._workspace.session.reader()
        method = self.method.currentText()
        test_cameras = None
        if video:
            method = DEFAULT_METHOD
            test_cameras = _chosen(self.test_camera)
        folders = [
            [entry.path for entry in self._workspace.session.entries if entry.group == box.currentData()]
            for box in (self.training, self.test)
        ]

        def work(progress: Progress) -> tuple[Recognizer, Evaluation, str]:
            read_training = reader.read_examples(folders[0], part(progress, 0, 0.05))
            read_test = reader.read_examples(folders[1], part(progress, 0.05, 0.1))
            training, test = read_training.recordings, read_test.recordings
            recognizer = train_recognizer(
                training, method=method, source=video, progress=part(progress, 0.1, 0.7)
            )
            evaluation = recognizer.evaluate(test, cameras=test_cameras, progress=part(progress, 0.7, 1))
            notes = " ".join(map(sentence, cautions(evaluation, training, test, recognizer.trained_on)))
            return recognizer, evaluation, (notes + read_training.note + read_test.note).strip()

        self._present(None, None, "")
        self.hint.setText("The result will appear here; the status bar shows the progress.")
        self._workspace.jobs.run(
            "Recognising actions",
            work,
            lambda made: self._present(*made),
            key="recognize",
            failed=self._explain,
        )

    def _explain(self, error: Exception) -> None:
        if isinstance(error, MocaviewerError):
            self.hint.setText(sentence(error))
        else:
            self._workspace.report(error)

    def _present(self, recognizer: Recognizer | None, evaluation: Evaluation | None, notes: str) -> None:
        self._recognizer = recognizer
        self.evaluation = evaluation
        if evaluation is None:
            self.matrix.show_chart(None)
        else:
            self.matrix.show_chart(recognition_chart(evaluation))
        self._list_instances()
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))
        self._results.setVisible(evaluation is not None)
        self.hint.setVisible(evaluation is None)
        for each in self.saving:
            each.setEnabled(evaluation is not None)

    def _choose_cell(self, cell: tuple[str, str]) -> None:
        """A second click lets the cell go."""
        if cell == self.matrix.marked:
            self.matrix.marked = None
        else:
            self.matrix.marked = cell
        self.matrix.update()
        self._list_instances()

    def _list_instances(self) -> None:
        cell = self.matrix.marked
        if self.evaluation is None:
            self.listed = []
            caption = ""
        elif cell is None:
            self.listed = self.evaluation.mistakes
            caption = f"{counted(len(self.listed), 'mistake')}. Click a cell to list its instances."
        else:
            predictions = self.evaluation.predictions
            self.listed = [each for each in predictions if (each.actual, each.predicted) == cell]
            caption = f"{counted(len(self.listed), 'instance')} of {cell[0]} taken for {cell[1]}."
        self._caption.setText(caption)
        self.list.clear()
        self.list.addItems([_in_words(each) for each in self.listed])

    def _visit(self, index: QModelIndex) -> None:
        prediction = self.listed[index.row()]
        if prediction.path:
            go_to(self._workspace, prediction.path, prediction.sample)

    def _save_figure(self) -> None:
        if self.matrix.chart:
            save_figure(self._workspace, self.matrix.chart)

    def _save_model(self) -> None:
        if self._recognizer:
            save_file(self._workspace, "recognizer.npz", "Model (*.npz)", self._recognizer.save)


def _likely_folders(groups: list[str]) -> tuple[int, int]:
    """The positions of the folders to train and to test on at first: by name, or else the last tests."""
    test = len(groups) - 1
    for position, group in enumerate(groups):
        if "test" in group.lower():
            test = position
            break
    if test == 0 and len(groups) > 1:
        return 1, test
    return 0, test


def _chosen(cameras: QComboBox) -> list[str]:
    """The camera that a box shows, or none for all."""
    if cameras.currentData():
        return [cameras.currentData()]
    return []


def _in_words(prediction: Prediction) -> str:
    instance = f"{Path(prediction.path or '').stem} #{prediction.instance + 1} {prediction.camera}"
    return f"{instance.strip()} → {prediction.predicted}"


def show(workspace: Workspace) -> None:
    workspace.panels.show("Recognition", lambda: RecognitionPanel(workspace), beside="Recordings", wide=True)
