"""Look at and cut up motion capture. Samples and frames count from 0 here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# For editors and type checkers. A test keeps this list the same as `_PUBLIC`.
if TYPE_CHECKING:
    from mocaviewer.analysis.cleanup import Gap as Gap
    from mocaviewer.analysis.cleanup import Gaps as Gaps
    from mocaviewer.analysis.cleanup import clean as clean
    from mocaviewer.analysis.cleanup import find_gaps as find_gaps
    from mocaviewer.analysis.measures.dataset import Measures as Measures
    from mocaviewer.analysis.measures.dataset import measure as measure
    from mocaviewer.analysis.recognition.body import Body as Body
    from mocaviewer.analysis.recognition.evaluation import Evaluation as Evaluation
    from mocaviewer.analysis.recognition.evaluation import Prediction as Prediction
    from mocaviewer.analysis.recognition.recognizer import Recognizer as Recognizer
    from mocaviewer.analysis.recognition.recognizer import train_recognizer as train_recognizer
    from mocaviewer.analysis.recognition.scene_labeller import SuggestedLabels as SuggestedLabels
    from mocaviewer.analysis.recognition.scenes import suggest_labels as suggest_labels
    from mocaviewer.analysis.recognition.similar import SimilarInstance as SimilarInstance
    from mocaviewer.analysis.recognition.similar import find_similar as find_similar
    from mocaviewer.analysis.recognition.storage import load_recognizer as load_recognizer
    from mocaviewer.analysis.statistics import ActionStatistics as ActionStatistics
    from mocaviewer.analysis.statistics import InstanceStatistics as InstanceStatistics
    from mocaviewer.analysis.statistics import Statistics as Statistics
    from mocaviewer.analysis.statistics import statistics as statistics
    from mocaviewer.analysis.sync.matching import Candidate as Candidate
    from mocaviewer.analysis.sync.matching import Match as Match
    from mocaviewer.analysis.sync.matching import find_sync as find_sync
    from mocaviewer.analysis.sync.search import Alignment as Alignment
    from mocaviewer.analysis.sync.search import Search as Search
    from mocaviewer.analysis.sync.timing import Timing as Timing
    from mocaviewer.analysis.table import Column as Column
    from mocaviewer.analysis.table import Table as Table
    from mocaviewer.errors import Cancelled as Cancelled
    from mocaviewer.errors import FileError as FileError
    from mocaviewer.errors import InputError as InputError
    from mocaviewer.errors import MocaviewerError as MocaviewerError
    from mocaviewer.exporting import export as export
    from mocaviewer.exports.batch import Report as Report
    from mocaviewer.io.cropping import crop as crop
    from mocaviewer.io.formats import register_reader as register_reader
    from mocaviewer.io.instances import load_action as load_action
    from mocaviewer.io.instances import load_dataset as load_dataset
    from mocaviewer.io.instances import segment_action as segment_action
    from mocaviewer.io.loading import load as load
    from mocaviewer.io.store.restoring import restore as restore
    from mocaviewer.io.store.saving import save as save
    from mocaviewer.io.store.versions import Version as Version
    from mocaviewer.io.store.versions import versions as versions
    from mocaviewer.io.tiers.files import read_tiers as read_tiers
    from mocaviewer.io.tiers.placing import Imported as Imported
    from mocaviewer.model import Annotation as Annotation
    from mocaviewer.model import Calibration as Calibration
    from mocaviewer.model import Camera as Camera
    from mocaviewer.model import Cleanup as Cleanup
    from mocaviewer.model import CutTier as CutTier
    from mocaviewer.model import Event as Event
    from mocaviewer.model import EventTier as EventTier
    from mocaviewer.model import ForcePlate as ForcePlate
    from mocaviewer.model import Instance as Instance
    from mocaviewer.model import Interval as Interval
    from mocaviewer.model import IntervalTier as IntervalTier
    from mocaviewer.model import Recording as Recording
    from mocaviewer.model import Revision as Revision
    from mocaviewer.model import Setup as Setup
    from mocaviewer.model import Signal as Signal
    from mocaviewer.model import Skeleton as Skeleton
    from mocaviewer.model import Track as Track
    from mocaviewer.model.source import FromVideo as FromVideo
    from mocaviewer.progress import Progress as Progress
    from mocaviewer.proposals import Hints as Hints
    from mocaviewer.proposals import Proposal as Proposal
    from mocaviewer.proposals import Proposer as Proposer
    from mocaviewer.proposals import Setting as Setting
    from mocaviewer.proposals import propose as propose
    from mocaviewer.proposals import propose_cuts as propose_cuts
    from mocaviewer.proposals import register_proposer as register_proposer
    from mocaviewer.proposals.gait.proposer import propose_gait_events as propose_gait_events
    from mocaviewer.signals.derivations import Derivation as Derivation
    from mocaviewer.signals.derivations import Parameter as Parameter
    from mocaviewer.signals.derivations import register_derivation as register_derivation
    from mocaviewer.signals.entry import SignalEntry as SignalEntry
    from mocaviewer.signals.sources import register_signal as register_signal
    from mocaviewer.signals.tracking.subjects import Subject as Subject
    from mocaviewer.signals.tracking.subjects import track as track
    from mocaviewer.team.agreement import Agreement as Agreement
    from mocaviewer.team.agreement import Pair as Pair
    from mocaviewer.team.agreement import agree as agree
    from mocaviewer.video import open_video as open_video
    from mocaviewer.video.reader import Video as Video
    from mocaviewer.viewing import view as view

__version__ = "0.1.0"

# The public names of each module. They are imported on first use, so that `import mocaviewer` and `--help`
# cost nothing.
_PUBLIC = {
    "analysis.cleanup": ["Gap", "Gaps", "clean", "find_gaps"],
    "analysis.measures.dataset": ["Measures", "measure"],
    "analysis.recognition.body": ["Body"],
    "analysis.recognition.evaluation": ["Evaluation", "Prediction"],
    "analysis.recognition.recognizer": ["Recognizer", "train_recognizer"],
    "analysis.recognition.scene_labeller": ["SuggestedLabels"],
    "analysis.recognition.scenes": ["suggest_labels"],
    "analysis.recognition.similar": ["SimilarInstance", "find_similar"],
    "analysis.recognition.storage": ["load_recognizer"],
    "analysis.statistics": ["ActionStatistics", "InstanceStatistics", "Statistics", "statistics"],
    "analysis.sync.matching": ["Candidate", "Match", "find_sync"],
    "analysis.sync.search": ["Alignment", "Search"],
    "analysis.sync.timing": ["Timing"],
    "analysis.table": ["Column", "Table"],
    "errors": ["Cancelled", "FileError", "InputError", "MocaviewerError"],
    "exporting": ["export"],
    "model.source": ["FromVideo"],
    "exports.batch": ["Report"],
    "io.cropping": ["crop"],
    "io.formats": ["register_reader"],
    "io.instances": ["load_action", "load_dataset", "segment_action"],
    "io.loading": ["load"],
    "io.store.restoring": ["restore"],
    "io.store.saving": ["save"],
    "io.store.versions": ["Version", "versions"],
    "io.tiers.files": ["read_tiers"],
    "io.tiers.placing": ["Imported"],
    "model": [
        "Annotation",
        "Calibration",
        "Camera",
        "Cleanup",
        "CutTier",
        "Event",
        "EventTier",
        "ForcePlate",
        "Instance",
        "Interval",
        "IntervalTier",
        "Recording",
        "Revision",
        "Setup",
        "Signal",
        "Skeleton",
        "Track",
    ],
    "progress": ["Progress"],
    "proposals": ["Hints", "Proposal", "Proposer", "Setting", "propose", "propose_cuts", "register_proposer"],
    "proposals.gait.proposer": ["propose_gait_events"],
    "signals.derivations": ["Derivation", "Parameter", "register_derivation"],
    "signals.entry": ["SignalEntry"],
    "signals.sources": ["register_signal"],
    "signals.tracking.subjects": ["Subject", "track"],
    "team.agreement": ["Agreement", "Pair", "agree"],
    "video": ["open_video"],
    "video.reader": ["Video"],
    "viewing": ["view"],
}
_HOMES = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mocaviewer' has no attribute {name!r}")
    return getattr(import_module(f"mocaviewer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
