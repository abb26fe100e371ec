"""Write the demo's files."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from mocaviewer.demo.gait_lab import WALKS
from mocaviewer.demo.lens import LENSES, SIZE
from mocaviewer.demo.performance import SNAP, measured
from mocaviewer.demo.takes import TAKES, DemoTake
from mocaviewer.errors import FileError
from mocaviewer.io import moca
from mocaviewer.io.dataset import action_of
from mocaviewer.io.mat.writer import write_mat
from mocaviewer.io.store.copies import save_copy
from mocaviewer.io.store.outputs import make_folder, write_atomically
from mocaviewer.io.sync_table import Pairs, write_sync_table
from mocaviewer.locations import user_folder
from mocaviewer.model import Recording
from mocaviewer.progress import Progress, no_progress

_TITLE = "# Synthetic demo data from mocaviewer"
_README = f"""{_TITLE}

Nothing here was recorded: a program computed the arm's movement, rendered the videos and placed the
cuts and labels. The folders, names and variables follow the MoCA dataset, so whatever works here
works there. The C3D files in `gait` are computed walks over force plates, one with its events. Do not
use these files as evidence about human movement.

Edit them freely. Writing the demo here again keeps every file that exists and adds the missing
ones, so delete a file to get it back as new.

The real dataset is at https://github.com/Malga-Vision/MoCA-Project.
"""


def default_folder() -> Path:
    return user_folder("data") / "synthetic-demo"


def write_demo(folder: Path | str, *, videos: bool = True, progress: Progress = no_progress) -> Path:
    """Write the synthetic dataset into a new or empty folder, and return that folder.

    In an earlier demo only the missing files are written, so edits stay and an interrupted run is
    completed. Any other folder that holds files is refused.
    """
    root = Path(folder).expanduser()
    _claim(root)
    for take in TAKES:
        if _is_wanted(root / take.mat_path):
            write_mat(_recording(take), root / take.mat_path)
    for walk in WALKS:
        if _is_wanted(root / walk.path):
            save_copy(walk.recording(), root / walk.path)
    table = root / "public functions" / moca.SYNC_TABLE
    if _is_wanted(table):
        write_sync_table(table, _sync_pairs())
    if videos:
        _write_videos(root, TAKES, progress)
    progress(1.0)
    return root


def start_demo(folder: Path, progress: Progress = no_progress) -> Path:
    """Write all but the later takes' videos, which take the longest. Returns the recording to show first."""
    root = write_demo(folder, videos=False)
    _write_videos(root, TAKES[:1], progress)
    progress(1.0)
    return root / TAKES[0].mat_path


def _claim(root: Path) -> None:
    """Label the folder as synthetic, unless that would mix the demo with someone's own files."""
    readme = root / "README.md"
    if readme.is_file() and _TITLE.encode() in readme.read_bytes():
        return
    if root.is_file() or any(not entry.name.startswith(".") for entry in root.glob("*")):
        raise FileError(root, "is in use; write the demo into a new or empty folder")
    if _is_wanted(readme):
        write_atomically(readme, _README.encode())


def _is_wanted(path: Path) -> bool:
    """Whether the file is still to be written, in which case its folder is made."""
    if path.exists():
        return False
    make_folder(path.parent)
    return True


def _recording(take: DemoTake) -> Recording:
    truth = take.perform()
    recording = Recording(measured(truth.positions, take.rng), moca.MARKERS, moca.RATE)
    if take.annotated:
        recording = recording.with_cuts(truth.cuts)
    if take.split == "scenes":
        recording = recording.with_labels(truth.labels)
    return recording


def _sync_pairs() -> Pairs:
    pairs: Pairs = {}
    for take in TAKES:
        splits = [take.split]
        if take.split == "scenes":  # As in the published table, a scene has its pair under both splits.
            splits = ["training", "test"]
        for split in splits:
            pairs[action_of(take.mat_path), split] = (SNAP, take.snap_frame)
    return pairs


def _write_videos(root: Path, takes: Sequence[DemoTake], progress: Progress) -> None:
    """In threads, since drawing and encoding release the interpreter's lock."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        jobs = []
        for take, view in product(takes, range(len(LENSES))):
            path = root / take.video_path(view)
            if _is_wanted(path):
                jobs.append(pool.submit(_write_video, take, view, path))
        try:
            for done, job in enumerate(jobs):
                progress(done / len(jobs))
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _write_video(take: DemoTake, view: int, path: Path) -> None:
    from mocaviewer.demo.filming import frames
    from mocaviewer.video.writer import VideoWriter

    with VideoWriter(path, SIZE, moca.FPS) as video:
        for picture in frames(take.perform(), view, take.offset):
            video.write(picture)
