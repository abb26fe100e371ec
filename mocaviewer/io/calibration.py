"""Camera calibrations in the TOML that Anipose and Pose2Sim write: a table per camera."""

import tomllib
from pathlib import Path

import msgspec
import numpy as np

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.model import Calibration
from mocaviewer.model.setup import Vector

_LIMIT = 2**20


class _Table(msgspec.Struct):
    size: tuple[float, float]
    matrix: tuple[Vector, Vector, Vector]
    rotation: Vector
    translation: Vector
    distortions: tuple[float, ...] = (0.0,) * 4
    name: str | int = ""
    fisheye: bool = False


def read_calibrations(path: Path) -> dict[str, Calibration]:
    """By camera name. Translations are in the file's own unit and axes, which it does not state."""
    try:
        content = tomllib.loads(text.read_text(path, limit=_LIMIT))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FileError(path, f"is not a TOML file ({error})") from error
    tables = {key: table for key, table in content.items() if isinstance(table, dict)}
    stated = tables.get("metadata", {}).get("error")
    # Pose2Sim writes 0 where it has not measured the error.
    overall = None
    if isinstance(stated, int | float) and 0 < stated < np.inf:
        overall = float(stated)
    found: dict[str, Calibration] = {}
    for key, table in tables.items():
        if "matrix" not in table:
            continue
        try:
            camera = msgspec.convert(table, _Table)
        except msgspec.ValidationError as error:
            raise FileError(path, f"[{key}] is not a whole calibration: {error}") from error
        if cause := _fault(camera):
            raise FileError(path, f"[{key}] {cause}")
        name = str(camera.name) or key
        if name in found:
            raise FileError(path, f'names two cameras "{name}"')
        size = round(camera.size[0]), round(camera.size[1])
        found[name] = Calibration(
            size,
            camera.matrix,
            camera.distortions,
            camera.rotation,
            camera.translation,
            overall,
            camera.fisheye,
        )
    if not found:
        raise FileError(path, "holds no camera: no table has a size, matrix, rotation and translation")
    return found


def _fault(camera: _Table) -> str:
    numbers = [camera.size, *camera.matrix, camera.rotation, camera.translation, camera.distortions]
    counts = [4, 5, 8, 12, 14]
    if camera.fisheye:
        counts = [4]
    if not np.isfinite(np.concatenate(numbers)).all():
        return "holds a number that is not finite"
    if min(*camera.size, camera.matrix[0][0], camera.matrix[1][1]) < 1:
        return "has a size or a focal length of less than one pixel"
    if len(camera.distortions) not in counts:
        return (
            f"has {len(camera.distortions)} distortions; OpenCV's model takes {' or '.join(map(str, counts))}"
        )
    return ""
