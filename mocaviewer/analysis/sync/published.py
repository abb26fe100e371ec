"""Put the sync of recordings into MoCA's `synch_index.csv`, which holds much less."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import moca
from mocaviewer.io.sync_table import Pairs, read_sync_table, write_sync_table
from mocaviewer.model import Camera, Floats, Recording
from mocaviewer.video import open_video

# Seconds. Less is rounding, not loss.
_NEGLIGIBLE = 0.006


def camera_named(rec: Recording, wanted: str) -> int:
    """The position of the camera with this name, or with this number from 1."""
    names = [camera.name for camera in rec.cameras]
    for position, name in enumerate(names):
        if wanted.casefold() in (name.casefold(), str(position + 1)):
            return position
    raise InputError(f'{rec.name} has no camera "{wanted}"; it has {", ".join(names) or "none"}')


def export_sync_table(chosen: Sequence[tuple[Recording, int]], output: Path) -> list[str]:
    """Write a copy of the dataset's table with a pair for each changed sync, from the camera given.

    Returns what the table could not hold, in words. The dataset's own table is never replaced.
    """
    pairs: Pairs = {}
    for table in dict.fromkeys(moca.find_sync_table(rec.path) for rec, _ in chosen if rec.path):
        if table is None:
            continue
        if output.exists() and output.samefile(table):
            raise FileError(output, "is the dataset's own table; write the copy elsewhere")
        pairs |= read_sync_table(table)
    losses = []
    for rec, position in chosen:
        take = moca.take_of(rec.name)
        camera = rec.cameras[position]
        if take is None:
            losses.append(f"{rec.name}: left out, since the table is for takes named like dish_tr or Scene1.")
            continue
        if rec.setup.cameras is None:
            if take not in pairs:
                losses.append(f"{rec.name}: left out, since it has no sync yet.")
            continue
        with open_video(camera.path) as video:
            pair, error = _best_pair(rec, camera.mocap_seconds(video.times))
        if take.action.startswith("scene"):
            # A scene belongs to neither split, and the table gives its pair under both.
            pairs[take.action, "training"] = pairs[take.action, "test"] = pair
        else:
            pairs[take.action, take.split] = pair
        losses += [f"{rec.name}: {loss}" for loss in _losses(rec, camera, error)]
    write_sync_table(output, pairs)
    return losses


def _best_pair(rec: Recording, seconds: Floats) -> tuple[tuple[int, int], float]:
    """The (sample, frame) that the table's fixed rates place best, and the worst error it leaves."""
    samples = np.round(seconds * rec.rate)
    inside = np.flatnonzero((samples >= 0) & (samples < rec.sample_count))
    if not len(inside):
        raise InputError(f"the video of {rec.name} lies wholly outside its samples")
    # The offset that each frame really has, and the one that the table would give all frames with its pair.
    true = seconds[inside] - inside / moca.FPS
    stated = samples[inside] / rec.rate - inside / moca.FPS
    errors = np.maximum(stated - true.min(), true.max() - stated)
    best = int(errors.round(6).argmin())
    return (int(samples[inside[best]]), int(inside[best])), float(errors[best])


def _losses(rec: Recording, camera: Camera, error: float) -> list[str]:
    losses = []
    if error > _NEGLIGIBLE:
        losses.append(f"the table has no drift, so frames of {camera.name} are up to {error:.3f} s off.")
    for other in rec.cameras:
        apart = other.offset - camera.offset
        if abs(apart) > _NEGLIGIBLE:
            losses.append(f"{other.name} loses its own offset, {apart:+.3f} s from that of {camera.name}.")
        elif abs(other.pace - camera.pace) * rec.duration > 2 * _NEGLIGIBLE:
            losses.append(f"{other.name} loses its own drift.")
    return losses
