"""Find the recordings in a folder, and the videos that go with each."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mocaviewer.errors import FileError
from mocaviewer.io import moca
from mocaviewer.io.formats import looks_like_recording, recording_suffixes
from mocaviewer.io.keypoints import holds_keypoints, is_exported_table, video_of_keypoints
from mocaviewer.io.listing import per_folder
from mocaviewer.io.store import layout, sidecar
from mocaviewer.io.takes import takes_among
from mocaviewer.io.tiers import clad
from mocaviewer.model import Camera
from mocaviewer.model.names import SEPARATOR, longest_stem, readable
from mocaviewer.model.setup import MAX_CAMERAS
from mocaviewer.video.image_folders import is_image_folder
from mocaviewer.video.suffixes import is_video, videos_among

MAX_FILES = 500_000
_SPLIT_ORDER = {"training": 0, "test": 1, "scenes": 2}


@dataclass(frozen=True)
class Entry:
    """A recording that has been found but not read. `group` is its folder within the dataset."""

    path: Path
    group: str = ""

    @property
    def name(self) -> str:
        return readable(self.path.stem)

    @property
    def action(self) -> str:
        return action_of(self.path)


def action_of(path: Path) -> str:
    """The action a file is named after: `dish` for `dish_test.mat`, `walk` for `Walk_03.c3d`."""
    # A converted file may keep its source's suffix, as in `walk_03.trc.mat`.
    stem = readable(path.stem)
    if stem.lower().endswith(recording_suffixes()):
        stem = Path(stem).stem
    if take := moca.take_of(stem):
        return take.action
    # MoCA's videos add their camera's number: DISH_TE_1.
    if is_video(path) and (take := moca.take_of(stem.rpartition("_")[0])):
        return take.action
    # NTU and AIR-Act2Act names are lettered numbers, in which A is the action: S001C001P001R001A017.
    if coded := re.match(r"(?=(?:[a-z]\d{3}){3})(?:[a-z]\d{3})*?(a\d{3})", stem.lower()):
        return coded[1]
    return re.sub(r"[\s_\-.]*\d+$", "", stem.lower()) or stem


def actions_of(paths: Iterable[Path]) -> dict[Path, str]:
    """Like `action_of`, but `walk_03_retake` is a `walk` if there is a take such as `walk_01` beside it."""
    actions = {path: action_of(path) for path in paths}
    known = set(actions.values())
    for path, action in actions.items():
        without_remark = re.sub(r"[\s_\-.]*\d+\D+$", "", action)
        if without_remark in known:
            actions[path] = without_remark
    return actions


def absolute(path: Path | str) -> Path:
    """Without `..` but with links kept, since videos are looked for beside the link."""
    return Path(os.path.normpath(Path(path).expanduser().absolute()))


def find_recordings(path: Path | str, *, lone_videos: bool = False) -> list[Entry]:
    """The recordings in a folder and below it, in natural order; or the one file that is named.

    With `lone_videos`, a video that belongs to no marker file is a recording too. CLAD's always are.
    """
    root = absolute(path)
    if root.is_file():
        return [Entry(root)]
    if not root.is_dir():
        raise FileError(path, "no such file or folder")
    files = list(_walk(root))
    found = _without_companions([file for file in files if _is_marker_file(file)], files)
    if lone_videos:
        # A video that was tracked is still a recording of its own.
        lone = _lone_videos(files, [file for file in found if not video_of_keypoints(file)])
        found = [file for file in found if not _is_only_a_track(file)]
        found += _one_for_each_take(lone)
    else:
        found += [file for file in files if is_video(file) and clad.is_clad_video(file)]
    if not found:
        raise FileError(path, "no recordings in this folder or below it")
    shared = Path(os.path.commonpath([file.parent for file in found]))
    entries = [Entry(file, readable("/".join(file.parent.relative_to(shared).parts))) for file in found]
    return sorted(entries, key=_place_in_list)


def _place_in_list(entry: Entry) -> tuple[int, list[str], list[str]]:
    split = _SPLIT_ORDER.get(entry.group, len(_SPLIT_ORDER))
    return split, _natural(entry.group), _natural(entry.name)


def find_split(folder: Path | str, split: str | None) -> list[Entry]:
    """The recordings in the subfolder named `split`, or all of them for None."""
    entries = [e for e in find_recordings(folder) if split in (None, e.path.parent.name, e.group)]
    if not entries:
        raise FileError(folder, f'has no recordings in a folder named "{split}"')
    return entries


def is_earlier_output(file: Path, folder: Path, output: Path) -> bool:
    """Whether `file` lies in an `output` folder within the dataset's `folder`, and so is no input."""
    return absolute(folder) in absolute(output).parents and absolute(output) in file.parents


def find_cameras(recording: Path, rate: float) -> tuple[tuple[Camera, ...], tuple[str, ...]]:
    """A recording's cameras as far as names tell, for listings: no recording or video is read.

    `io.cameras` finds and places those of a recording that has been read.
    """
    cameras, notes = moca.find_cameras(recording, rate)
    if cameras:
        return cameras, notes
    return tuple(Camera(str(video), video.stem) for video in videos_of(recording)), ()


def videos_of(recording: Path, camera_ids: Sequence[str] = ()) -> list[Path]:
    """The videos beside a recording that carry its name, or the id of one of its cameras.

    Those of `camera_ids`, which a C3D file lists, come first and in that order.
    """
    if tracked := video_of_keypoints(recording):
        return [tracked]
    named = _videos_by_owner(recording.parent).get(recording.stem.lower(), [])
    listed: list[Path] = []
    for camera_id in camera_ids:
        own = [video for video in named if bears_id(video, camera_id)]
        listed += own or _renamed_trials_video(recording, camera_id)
    return list(dict.fromkeys([*listed, *named]))[:MAX_CAMERAS]


def cameras_of_take(video: Path) -> list[Path]:
    """A video that belongs to no marker file, followed by the other cameras of its take."""
    take = _takes(video.parent).get(video, [])
    return [video, *(other for other in take if other != video)]


def home_of_take(path: Path) -> Path:
    """The camera that a take's work is saved under: this one, unless only another has any."""
    if not is_video(path) or not path.is_file():
        return path
    return next(filter(_has_work, cameras_of_take(path)), path)


@per_folder
def _takes(folder: Path, names: list[str]) -> dict[Path, list[Path]]:
    lone = [video for video in _videos_by_owner(folder).get(None, []) if is_video(video)]
    return {video: take for take in takes_among(lone) for video in take}


def _one_for_each_take(videos: list[Path]) -> list[Path]:
    """A take goes by its first camera, unless work was saved under others: those all stay in sight."""
    takes: dict[Path, list[Path]] = {}
    for folder in {video.parent for video in videos}:
        takes |= _takes(folder)
    listed = []
    for video in videos:
        take = takes.get(video)
        if take is None or video in (list(filter(_has_work, take)) or take[:1]):
            listed.append(video)
    return listed


def _is_only_a_track(file: Path) -> bool:
    """Whether this is a table that was tracked here in the video beside it, and has not been annotated."""
    return video_of_keypoints(file) is not None and is_exported_table(file) and not _has_work(file)


def _has_work(recording: Path) -> bool:
    if layout.work_path(recording).exists() or layout.annotators(recording):
        return True
    autosaves = layout.names_in(layout.own_folder(recording) / layout.AUTOSAVE)
    return any(name.startswith(recording.name) for name in autosaves)


def bears_id(video: Path, camera_id: str) -> bool:
    """Whether a camera's id is a part of the video's name, as in Vicon's `Walk01.2125530.20240131.avi`."""
    return _id_pattern(camera_id).search(video.name) is not None


def _id_pattern(camera_id: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|{SEPARATOR}){re.escape(camera_id)}(?:{SEPARATOR}|$)", re.IGNORECASE)


def _renamed_trials_video(recording: Path, camera_id: str) -> list[Path]:
    """A camera's one video that can be this trial's, although it does not start with the trial's name.

    A camera keeps its id from trial to trial, so the id alone is not enough.
    """
    pattern = _id_pattern(camera_id)
    by_owner = _videos_by_owner(recording.parent)
    trials: dict[Path, str] = {}
    for videos in by_owner.values():
        for video in videos:
            if found := pattern.search(video.name):
                trials[video] = video.name[: found.start()].lower()
    # `Walk01_filtered.c3d` was made from the trial that `Walk01.2125530.avi` shows.
    original = _owner(recording, set(trials.values()))
    fitting = [video for video, trial in trials.items() if trial == original]
    if not fitting:
        fitting = [video for video in trials if bears_id(video, recording.stem)]
    if not fitting and len(_recording_stems(recording.parent)) == 1:
        fitting = list(trials)
    if len(fitting) > 1:
        return []
    return fitting


@per_folder
def _recording_stems(folder: Path, names: list[str]) -> set[str]:
    """The names that a video can take after. Notes and keypoints take after the video instead."""
    suffixes = recording_suffixes()
    stems = set()
    for name in names:
        if name.startswith(".") or not name.lower().endswith(suffixes):
            continue
        file = folder / name
        if file.suffix.lower() in (".txt", ".h5", ".hdf5") and not looks_like_recording(file):
            continue
        if not video_of_keypoints(file):
            stems.add(file.stem.lower())
    return stems


@per_folder
def _videos_by_owner(folder: Path, names: list[str]) -> dict[str | None, list[Path]]:
    owned: dict[str | None, list[Path]] = {}
    videos = videos_among(folder, names)
    if videos:
        stems = _recording_stems(folder)
        for video in sorted(videos, key=lambda video: _natural(video.name)):
            owned.setdefault(_owner(video, stems), []).append(video)
    bare = [name for name in names if "." not in name and name != layout.FOLDER]
    if bare:
        stems = _recording_stems(folder)
        # A depth view says more than a body index, so it comes first.
        for name in sorted(bare, key=lambda name: (name.endswith("_body"), _natural(name))):
            owner = _owner(Path(name), stems)
            if owner and is_image_folder(folder / name):
                owned.setdefault(owner, []).append(folder / name)
    return owned


def _walk(root: Path) -> Iterator[Path]:
    # `walk` passes over folders that it may not read, which is right for all but the one named.
    next(root.iterdir(), None)
    count = 0
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != layout.FOLDER and name[0] != "."]
        subfolders[:] = clad.without_frame_folders(subfolders)
        subfolders[:] = _without_cameras(folder, subfolders, names)
        count += len(names) + 1
        if count > MAX_FILES:
            raise FileError(root, f"holds over {MAX_FILES:,} files; choose a folder closer to the recordings")
        yield from (Path(folder, name) for name in names if name[0] != ".")


def _without_cameras(folder: str, subfolders: list[str], names: list[str]) -> list[str]:
    """A recording's folders of images hold most of a dataset's files, and no recordings."""
    if not subfolders:
        return subfolders
    suffixes = recording_suffixes()
    stems = {name.rpartition(".")[0].lower() for name in names if name.lower().endswith(suffixes)}
    return [
        name for name in subfolders if not (_owner(Path(name), stems) and is_image_folder(Path(folder, name)))
    ]


def _is_marker_file(file: Path) -> bool:
    return (
        file.suffix.lower() in recording_suffixes()
        and not file.name.lower().endswith("_instances.mat")
        and looks_like_recording(file)
    )


def _without_companions(recordings: list[Path], files: list[Path]) -> list[Path]:
    """Leave out the keypoints of another recording's camera, and the HDF5 twin of a tracker's CSV."""
    tables = {file.with_suffix("") for file in recordings if file.suffix.lower() == ".csv"}
    recordings = [
        file for file in recordings if file.suffix.lower() != ".h5" or file.with_suffix("") not in tables
    ]
    keypoints = set(filter(holds_keypoints, recordings))
    others = [file for file in recordings if file not in keypoints]
    if not keypoints or not others:
        return recordings
    lone = {None, *_lone_videos(files, others)}
    attached = {path for file in others for path in _attached_keypoints(file)}
    companions = {file for file in keypoints if video_of_keypoints(file) not in lone or file in attached}
    return [file for file in recordings if file not in companions]


def _attached_keypoints(recording: Path) -> list[Path]:
    work = sidecar.readable_work(layout.work_path(recording), recording)
    if work is None:
        return []
    return [Path(camera.keypoints) for camera in work.setup.cameras or () if camera.keypoints]


def _owner(video: Path, stems: set[str]) -> str | None:
    return longest_stem(video.stem.lower(), stems)


def _lone_videos(files: list[Path], recordings: list[Path]) -> list[Path]:
    stems: dict[Path, set[str]] = {}
    for recording in recordings:
        stems.setdefault(recording.parent, set()).add(recording.stem.lower())
    takes = {moca.take_of(recording.stem) for recording in recordings} - {None}
    lone = []
    for video in filter(is_video, files):
        take = moca.take_of(video.stem.rpartition("_")[0])
        if take not in takes and not _owner(video, stems.get(video.parent, set())):
            lone.append(video)
    return lone


def _natural(text: str) -> list[str]:
    """A key that sorts "take2" before "take10"."""
    parts = re.split(r"(\d+)", text.lower())
    parts[1::2] = [number.zfill(20) for number in parts[1::2]]
    return parts
