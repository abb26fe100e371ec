"""Small MoCA-style files for tests."""

import numpy as np
from scipy.io import loadmat, savemat
from scipy.io.matlab import varmats_from_mat

from mocaviewer.io.moca import MARKERS


def moca_variables(samples=400, index=(11, 101, 201), seed=0, **extra):
    random = np.random.default_rng(seed)
    markers = {name: random.normal(size=(samples, 3)).cumsum(axis=0).astype(np.float32) for name in MARKERS}
    markers["LIT"][5:8] = np.nan
    return {**markers, "units": "mm", "index": np.array([index], dtype=np.float64), **extra}


def write_moca(path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    savemat(path, moca_variables(**options), do_compression=True)
    return path


def stored_index(path):
    return loadmat(path, mat_dtype=True)["index"].ravel().tolist()


def variable_bytes(path):
    with path.open("rb") as file:
        return {name: part.getvalue()[128:] for name, part in varmats_from_mat(file)}


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
