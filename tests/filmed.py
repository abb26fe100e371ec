"""Recordings with videos whose true timing and lenses are known."""

from dataclasses import replace

import cv2
import numpy as np
import tomli_w

import mocaviewer as mv
from mocaviewer.demo.lens import LENSES, SIZE
from mocaviewer.io.moca import MARKERS
from mocaviewer.io.sync_table import write_sync_table
from mocaviewer.model import Calibration, Recording
from mocaviewer.video.writer import VideoWriter

OFFSET = 1.237
PUBLISHED = 1.0
_POSE = np.array(
    [[0, 330, 330], [-60, 280, 120], [90, 160, 170], [130, 120, 180], [170, 110, 200], [120, 70, 150]]
)


def wandering(seed, seconds=8.0, rate=100.0):
    """An arm that never repeats itself."""
    rng, time = np.random.default_rng(seed), np.arange(round(seconds * rate))[:, None, None] / rate
    path = (10 * np.sin(2 * np.pi * (rng.uniform(0.2, 1.8, (12, 3)) * time + rng.random((12, 3))))).sum(
        axis=1
    )
    return Recording(_POSE + path[:, None] * np.linspace(0.3, 1, 6)[:, None], MARKERS, rate)


def circling(seconds=12.0):
    """An arm that repeats itself exactly, twice a second."""
    angle = 4 * np.pi * np.arange(round(seconds * 100)) / 100
    path = np.column_stack([50 * np.cos(angle), 20 * np.sin(angle), 0 * angle])
    return Recording(_POSE + path[:, None], MARKERS, 100.0)


def pixels_at(rec, seconds, view=1):
    """(times, markers, 2), worked out without the code under test."""
    columns = rec.positions.reshape(rec.sample_count, -1).T
    poses = np.column_stack([np.interp(seconds, np.arange(rec.sample_count) / rec.rate, c) for c in columns])
    return LENSES[view].project(poses.reshape(len(poses), -1, 3))[0]


def film(rec, path, offset=OFFSET, seconds=6.0, fps=30, view=1):
    """Each marker is a shaded ball."""
    with VideoWriter(path, SIZE, fps) as video:
        for pose in pixels_at(rec, offset + np.arange(round(seconds * fps)) / fps, view):
            picture = np.full((*SIZE[::-1], 3), 30, np.uint8)
            for centre in (pose * 16).round().astype(int).tolist():
                for radius, grey in ((18, 110), (11, 240), (5, 60)):
                    cv2.circle(picture, centre, 16 * radius, (grey,) * 3, -1, cv2.LINE_AA, 4)
            video.write(picture)
    return path


def write_take(folder, views=(0, 1)):
    """mixing_tr with MoCA's names. Its videos start at OFFSET, and its table says PUBLISHED."""
    rec = wandering(1).with_cuts([200, 350, 500])
    mv.save(rec, folder / "mixing_tr.mat")
    write_sync_table(folder / "synch_index.csv", {("mixing", "training"): (200, 30), ("pan", "test"): (7, 8)})
    for view in views:
        film(rec, folder / f"MIXING_TR_{view}.avi", view=view)
    return folder / "mixing_tr.mat"


def true_calibration(view=1):
    lens = LENSES[view]
    matrix = ((lens.focal, 0.0, (SIZE[0] - 1) / 2), (0.0, lens.focal, (SIZE[1] - 1) / 2), (0.0, 0.0, 1.0))
    rotation, translation = cv2.Rodrigues(lens.axes)[0].ravel(), -lens.axes @ lens.position
    return Calibration(SIZE, matrix, (0.0,) * 4, tuple(rotation.tolist()), tuple(translation.tolist()))


def write_toml(path, views, millimetres=1000, y_up=False, **changes):
    """`views` gives the view of each camera name."""
    tables = {}
    for k, (name, view) in enumerate(views.items()):
        lens = true_calibration(view)
        if y_up:
            lens = replace(lens, rotation=cv2.Rodrigues(LENSES[view].axes[:, [1, 2, 0]])[0].ravel().tolist())
        tables[f"cam_{k}"] = {
            "name": name,
            "size": lens.size,
            "matrix": lens.matrix,
            "distortions": lens.distortion,
            "rotation": lens.rotation,
            "translation": [each / millimetres for each in lens.translation],
            **changes,
        }
    path.write_text(tomli_w.dumps(tables | {"metadata": {"error": 0.4}}))
    return path


def write_deeplabcut(path, names, pixels):
    rows = [
        ["scorer", *["model"] * 3 * len(names)],
        ["bodyparts", *(name for name in names for _ in range(3))],
        ["coords", *["x", "y", "likelihood"] * len(names)],
        *(
            [frame, *(cell for x, y in pose for cell in (x, y, 0.9))]
            for frame, pose in enumerate(pixels.tolist())
        ),
    ]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path
