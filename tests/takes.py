"""Small MoCA-like takes on disk, with videos whose frames carry their number."""

import numpy as np

import mocaviewer as mv
from mocaviewer.io import moca
from tests.videos import write_numbered_video

CUTS = [50, 100, 160, 250]


def write_take(path, *, cuts=CUTS, labels=None, frames=0, seed=0, samples=300, **video):
    """3 s at 100 Hz. PALM misses samples 70 to 74 and 120 to 149. The video is 30 fps from 0 s."""
    rng = np.random.default_rng(seed)
    seconds = np.arange(samples)[:, None, None] / 100
    positions = rng.uniform(-300, 300, (6, 3)) + rng.uniform(10, 80, (6, 3)) * np.sin(
        6 * seconds + rng.random((6, 3))
    )
    positions[70:75, 3] = positions[120:150, 3] = np.nan
    rec = mv.Recording(positions.astype(np.float32), moca.MARKERS, 100.0).with_cuts(cuts)
    path.parent.mkdir(parents=True, exist_ok=True)
    mv.save(rec.with_labels(labels) if labels else rec, path)
    if frames:
        write_numbered_video(path.with_name(f"{path.stem}_cam.mp4"), frames, **{"size": (96, 64), **video})
    return path


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
