"""Suggest Labels: learn from the rest of the dataset, and hand the result to the usual review."""

from functools import partial

from mocaviewer.analysis.recognition.scene_labeller import SceneLabeller
from mocaviewer.analysis.recognition.scenes import labeller_for
from mocaviewer.editing.dataset_reader import Batch
from mocaviewer.editing.editor import INDEX
from mocaviewer.editing.proposing import Question
from mocaviewer.gui.core.reviewer import LEARNING_JOB
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.recognition.source import with_source
from mocaviewer.model.source import Source
from mocaviewer.progress import Progress, part
from mocaviewer.wording import counted


def suggest(workspace: Workspace) -> None:
    with_source(workspace, partial(_suggest_from, workspace))


def _suggest_from(workspace: Workspace, source: Source) -> None:
    reader = workspace.session.reader()
    rec = workspace.session.markers
    other_paths = [path for path in reader.paths if path != rec.path]

    def learn(progress: Progress) -> tuple[Batch, SceneLabeller]:
        others = reader.read_examples(other_paths, part(progress, 0, 0.1))
        # The proposer then finds this labeller ready.
        return others, labeller_for(rec, others.recordings, part(progress, 0.1, 1), source)

    def review(learnt: tuple[Batch, SceneLabeller]) -> None:
        others, labeller = learnt
        if workspace.session.current is None or workspace.session.current.path != rec.path:
            return
        workspace.panels.docks["Propose"].show()
        workspace.panels.docks["Propose"].raise_()
        workspace.editor.activate(INDEX)
        workspace.reviewer.start(Question("labels", others=others.recordings, source=source), learns=True)
        workspace.say(_source_in_words(labeller) + others.note)

    workspace.reviewer.dismiss()
    workspace.jobs.run("Learning labels", learn, review, key=LEARNING_JOB)


def _source_in_words(labeller: SceneLabeller) -> str:
    if not labeller.source_count:
        return "No other recording is annotated, so it goes by your labels in this one."
    labels = counted(len(labeller.labels), "label")
    recordings = counted(labeller.source_count, "other recording")
    if labeller.camera:
        return f"Learnt {labels} from the video of {recordings}. Camera: {labeller.camera.name}."
    return f"Learnt {labels} from {recordings}."
