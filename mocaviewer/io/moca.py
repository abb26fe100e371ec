"""What is particular to the MoCA dataset: its names, its folder layouts and its sync table."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mocaviewer.errors import FileError
from mocaviewer.io.listing import per_folder
from mocaviewer.model import Camera
from mocaviewer.video.suffixes import has_video_name, videos_among

MARKERS = ("SHOULDER", "ELBOW", "WRIST", "PALM", "IND", "LIT")
RATE = 100.0
FPS = 30.0
CAMERA_NAMES = ("Lateral", "Egocentric", "Frontal")
VIEWPOINTS = dict(zip(CAMERA_NAMES, ((-40, 18), (-180, 90), (0, 50)), strict=True))
"""The azimuth and elevation, as MATLAB's `view` takes them, that match each camera."""
SYNC_TABLE = "synch_index.csv"

# Table 2 of the MoCA paper.
ACTION_WORDS = {
    "carrot": "Shred a carrot",
    "cutting": "Cut the bread",
    "dish": "Clean a dish",
    "eating": "Eat",
    "eggs": "Beat eggs",
    "lemon": "Squeeze a lemon",
    "mezzaluna": "Mince with a crescent",
    "mixing": "Mix in a bowl",
    "openbottle": "Open a bottle",
    "pan": "Turn the pancake",
    "pestling": "Pestle",
    "pouringmult": "Pour water in containers",
    "pouringsingle": "Pour water in a mug",
    "reaching": "Reach an object",
    "rolling": "Roll the dough",
    "salad": "Wash the salad",
    "salting": "Salt",
    "spreading": "Spread cheese on bread",
    "table": "Clean the table",
    "transporting": "Transport an object",
}
# Table 3.
SCENE_WORDS = {
    "scene1": "Preparing an omelet",
    "scene2": "Grating cheese",
    "scene3": "Melting ingredients",
    "scene4": "Making a sandwich",
    "scene5": "Preparing a lemonade",
}
# The training videos of this action were published under its Italian name.
_SPELLINGS = {"pestare": "pestling"}
_TAKE = re.compile(r"(?P<action>.+)_(?P<split>tr|te|test)|(?P<scene>scene\d+)", re.IGNORECASE)


class Take(NamedTuple):
    """A row and a column pair of the sync table. Scenes have the same pair under both splits."""

    action: str
    split: str


def take_of(stem: str) -> Take | None:
    """The take that a name such as `dish_test`, `DISH_TE` or `Scene1` stands for."""
    match = _TAKE.fullmatch(stem.lower())
    if not match:
        return None
    action = match["action"] or match["scene"]
    action = _SPELLINGS.get(action, action)
    if match["split"] in ("te", "test"):
        return Take(action, "test")
    return Take(action, "training")


def in_words(action: str) -> str:
    return ACTION_WORDS.get(action) or SCENE_WORDS.get(action, action)


def markers_among(names: Iterable[str]) -> list[str]:
    """MoCA's markers as `names` spells them, in MoCA's order; none unless all six are there."""
    spelled = {name.upper(): name for name in sorted(names, reverse=True)}
    if not spelled.keys() >= set(MARKERS):
        return []
    return [spelled[name] for name in MARKERS]


@per_folder
def _plain_names(folder: Path, names: list[str]) -> dict[str, str]:
    return {name.lower().replace(" ", ""): name for name in names}


def _child(folder: Path, *names: str) -> Path | None:
    """The entry with one of these names, whatever its case and spaces."""
    there = _plain_names(folder)
    return next((folder / there[name] for name in names if name in there), None)


def data_folder(recording: Path) -> Path | None:
    """The folder holding `mocap` and `video`, in the GitHub layout or the figshare one."""
    return next((p.parent for p in recording.parents[:3] if p.name.lower() == "mocap"), None)


def find_sync_table(recording: Path) -> Path | None:
    folders = [recording.parent]
    if data := data_folder(recording):
        folders += [data, data.parent]
    for folder in folders:
        functions = _child(folder, "publicfunctions", "public_functions")
        for place in filter(None, (folder, functions)):
            if table := _child(place, SYNC_TABLE):
                return table
    return None


def view_name(video: Path) -> str:
    """The camera that a name such as `DISH_TE_1.avi` stands for, or "" for any other name."""
    shown = _take_and_view(video)
    if shown is None:
        return ""
    return CAMERA_NAMES[shown[1]]


def _take_and_view(video: Path) -> tuple[Take, int] | None:
    stem, _, view = video.stem.rpartition("_")
    take = take_of(stem)
    if take is None or view not in ("0", "1", "2"):
        return None
    return take, int(view)


@per_folder
def _views_in(folder: Path, names: list[str]) -> dict[Take, dict[int, Path]]:
    views: dict[Take, dict[int, Path]] = {}
    for video in videos_among(folder, sorted(names, reverse=True)):
        if shown := _take_and_view(video):
            take, view = shown
            views.setdefault(take, {})[view] = video
    return views


@per_folder
def _subfolders(folder: Path, names: list[str]) -> list[Path]:
    others = (folder / name for name in sorted(names) if name[0] != "." and not has_video_name(name))
    return [path for path in others if path.is_dir() and not path.is_symlink()]


def _tree(folder: Path) -> list[Path]:
    return [folder, *(each for subfolder in _subfolders(folder) for each in _tree(subfolder))]


def find_videos(recording: Path) -> dict[int, Path]:
    """The take's videos by view number, from beside the recording or the dataset's `video` folder."""
    take, data = take_of(recording.stem), data_folder(recording)
    if take is None:
        return {}
    folders = [recording.parent]
    if data and (videos := _child(data, "video", "videos")):
        folders += _tree(videos)
    found: dict[int, Path] = {}
    for folder in folders:
        found = _views_in(folder).get(take, {}) | found
    return dict(sorted(found.items()))


def find_cameras(recording: Path, rate: float) -> tuple[tuple[Camera, ...], tuple[str, ...]]:
    """The take's cameras, placed in time by the sync table, and a note if it could not place them."""
    videos = find_videos(recording)
    if not videos:
        return (), ()
    offset = 0.0
    notes: tuple[str, ...] = ()
    try:
        offset = _published_offset(recording, rate)
    except FileError as error:
        notes = (f"The videos are not synchronized and start with the markers ({error}).",)
    return tuple(Camera(str(path), CAMERA_NAMES[view], offset) for view, path in videos.items()), notes


def _published_offset(recording: Path, rate: float) -> float:
    from mocaviewer.io.sync_table import read_sync_table

    table, take = find_sync_table(recording), take_of(recording.stem)
    if table is None or take is None:
        raise FileError(SYNC_TABLE, "not found in the dataset")
    pair = read_sync_table(table).get(take)
    if pair is None:
        raise FileError(table, f"no row for {take.action}")
    sample, frame = pair
    return sample / rate - frame / FPS
