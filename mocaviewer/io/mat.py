"""MATLAB files with one (samples, 3) variable per marker, as MoCA publishes them."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from mocaviewer.model import Annotation, CutTier, Recording, Skeleton

MOCA_MARKERS = ("SHOULDER", "ELBOW", "WRIST", "PALM", "IND", "LIT")


def read_mat(path: Path) -> Recording:
    variables = loadmat(path)
    cuts = tuple((variables["index"].ravel().astype(int) - 1).tolist()) if "index" in variables else ()
    labels = tuple(str(cell[0]) for cell in variables["labels"].ravel()) if "labels" in variables else ()
    bones = (*zip(MOCA_MARKERS[:4], MOCA_MARKERS[1:5], strict=True), ("PALM", "LIT"))
    return Recording(
        np.stack([variables[name] for name in MOCA_MARKERS], axis=1),
        MOCA_MARKERS,
        100.0,
        Annotation(CutTier(cuts=cuts, labels=labels)),
        path=path,
        found_skeleton=Skeleton("MoCA", bones, "PALM"),
    )
