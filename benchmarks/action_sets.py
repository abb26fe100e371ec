"""UTKinect, Florence3D and MSR-Action3D as recordings, with the splits of Vemulapalli et al."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from mocaviewer.model import Floats, Instance, Recording, Skeleton

_Y_UP, _Z_UP = (2, 0, 1), (0, 1, 2)
# MSR's joint i is UTKinect's joint _UTKINECT_JOINTS[i], counted from 1.
_UTKINECT_JOINTS = np.array([5, 9, 3, 2, 13, 17, 1, 6, 10, 7, 11, 8, 12, 14, 18, 15, 19, 16, 20, 4])


@dataclass(frozen=True)
class ActionSet:
    """One recording per performance, and the subjects that train in each split."""

    name: str
    recordings: list[Recording]
    subjects: list[int]
    training_subjects: list[list[int]]

    def splits(self) -> Iterator[tuple[list[Recording], list[Recording]]]:
        takes = list(zip(self.recordings, self.subjects, strict=True))
        for training in self.training_subjects:
            yield [r for r, s in takes if s in training], [r for r, s in takes if s not in training]


class _Folder:
    def __init__(self, path: Path, rate: float, axes: tuple[int, int, int]) -> None:
        self.path, self.rate, self.axes = path, rate, axes
        model = self.read("body_model")["body_model"]
        self.names = [f"joint {k + 1}" for k in range(model["n_joints"])]
        self.names[model["left_hip_index"] - 1] = "HipLeft"
        self.names[model["right_hip_index"] - 1] = "HipRight"
        self.skeleton = Skeleton(bones=tuple((self.names[a], self.names[b]) for a, b in model["bones"] - 1))

    def read(self, name: str) -> dict:
        return loadmat(self.path / f"{name}.mat", simplify_cells=True)

    def recording(self, joints: Floats, action: object) -> Recording:
        """`joints` is (frames, joints, 3) in metres. Frames of zeros are ones the sensor lost."""
        positions = joints[:, :, self.axes] * 1000
        positions[~joints.any(axis=(1, 2))] = np.nan
        rec = Recording(positions, tuple(self.names), self.rate, found_skeleton=self.skeleton)
        return rec.with_cuts([0, len(joints) - 1]).with_labels([str(action)])

    def action_set(self, name: str, takes: list[tuple[Recording, int]]) -> ActionSet:
        training = self.read("tr_te_splits")["tr_subjects"].tolist()
        return ActionSet(name, [rec for rec, _ in takes], [subject for _, subject in takes], training)


def _utkinect_takes(folder: _Folder) -> Iterator[tuple[int, Floats, list[Instance]]]:
    """Each continuous take's subject, joints and actions."""
    listing = (folder.path / "joints" / "actionLabel.txt").read_text(encoding="ascii")
    for take, subject, segments in re.findall(r"(s(\d+)_e\d+)((?:\s+\w+:.*)+)", listing):
        rows = np.loadtxt(folder.path / "joints" / f"joints_{take}.txt")
        frames, first = np.unique(rows[:, 0], return_index=True)
        joints = rows[first, 1:].reshape(-1, 20, 3)[:, _UTKINECT_JOINTS - 1]
        instances = []
        for action, start, stop in re.findall(r"(\w+):\s+(\d+)\s+(\d+)", segments):
            inside = np.flatnonzero((frames >= int(start)) & (frames <= int(stop)))
            instances.append(Instance(int(inside[0]), int(inside[-1]), action))
        yield int(subject), joints, instances


def utkinect(actions: Path) -> list[ActionSet]:
    folder, takes = _Folder(actions / "UTKinect", 15, _Y_UP), []
    for subject, joints, instances in _utkinect_takes(folder):
        takes += [(folder.recording(joints[each.rows], each.label), subject) for each in instances]
    return [folder.action_set("UTKinect", takes)]


def utkinect_scenes(actions: Path) -> list[list[Recording]]:
    """Each subject's continuous takes. What lies between two published actions is labelled as a pause."""
    folder = _Folder(actions / "UTKinect", 15, _Y_UP)
    subjects: dict[int, list[Recording]] = {}
    for subject, joints, instances in _utkinect_takes(folder):
        starting = {each.start: each.label for each in instances}
        cuts = sorted({cut for each in instances for cut in (each.start, each.stop)})
        labels = [starting.get(cut, "pause") for cut in cuts[:-1]]
        scene = folder.recording(joints, "").with_cuts(cuts).with_labels(labels)
        subjects.setdefault(subject, []).append(scene)
    return list(subjects.values())


def florence(actions: Path) -> list[ActionSet]:
    folder = _Folder(actions / "Florence3D", 10, _Z_UP)
    takes = [
        (folder.recording(take["original_skeletal_data"].T, take["action"]), int(take["subject"]))
        for take in folder.read("skeletal_data")["skeletal_data"]
    ]
    return [folder.action_set("Florence3D", takes)]


def msr_action(actions: Path) -> list[ActionSet]:
    """The three overlapping subsets, which are scored apart."""
    folder, takes = _Folder(actions / "MSRAction3D", 15, _Y_UP), []
    for name in map(str.strip, folder.read("files_used")["files_used"]):
        rows = np.loadtxt(folder.path / "real_world_coordinates" / f"{name}_skeleton3D.txt")
        takes.append((folder.recording(rows[:, :3].reshape(-1, 20, 3), int(name[1:3])), int(name[5:7])))
    return [
        folder.action_set(f"MSR-Action3D AS{k}", [t for t in takes if int(t[0].labels[0]) in subset])
        for k, subset in enumerate(folder.read("tr_te_splits")["action_sets"], 1)
    ]
