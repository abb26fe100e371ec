"""Recognizers as `.npz` files of numbers and text. Loading one runs no code from it."""

import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from mocaviewer.analysis.recognition import video_classifier
from mocaviewer.analysis.recognition.body import Body
from mocaviewer.analysis.recognition.clips import clips_at
from mocaviewer.analysis.recognition.named_arrays import Arrays
from mocaviewer.analysis.recognition.recognizer import FLOW, FLOW_AND_FRAMES, METHODS, Recognizer
from mocaviewer.analysis.recognition.video_features import VideoFeatures
from mocaviewer.errors import FileError
from mocaviewer.io.store.outputs import replacing
from mocaviewer.model import Recording
from mocaviewer.model.source import FromVideo

VERSION = 2
_VERSION_KEY = "mocaviewer_recognizer"
_LEARNT = "learnt_"
_KNOWN_METHODS = (*METHODS, FLOW, FLOW_AND_FRAMES)


def save_recognizer(recognizer: Recognizer, path: Path) -> None:
    if path.suffix.lower() != ".npz":
        raise FileError(path, "a model's name must end in .npz")
    arrays: dict[str, Any] = {
        _VERSION_KEY: VERSION,
        "method": recognizer.method,
        "classes": recognizer.classes,
        "source": recognizer.source,
        "trained_on": np.array(recognizer.trained_on, dtype=str),
        **{_LEARNT + name: array for name, array in recognizer.arrays.items()},
    }
    if recognizer.body:
        arrays.update(vars(recognizer.body))
    if recognizer.video:
        arrays["cameras"] = np.array(recognizer.video.cameras, dtype=str)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


def load_recognizer(path: Path | str, *, models: Path | str | None = None) -> Recognizer:
    """Read a model written by `Recognizer.save`.

    Parameters
    ----------
    path
        The model's file.
    models
        For one that uses the frame network, the folder that holds it, if not the usual one.

    Returns
    -------
    Recognizer
        Ready to predict.

    Raises
    ------
    FileError
        If the file is no such model, is damaged, or comes from a later version.
    """
    try:
        with Path(path).open("rb") as file:
            stored = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
        if int(stored[_VERSION_KEY]) > VERSION or str(stored["method"]) not in _KNOWN_METHODS:
            raise FileError(path, "was saved by a later version of mocaviewer; update to use it")
        recognizer = _from_arrays(stored, models)
        # Arrays that do not fit together fail here, where the file can be named.
        _try_out(recognizer)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror or error}") from error
    except (BadZipFile, EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise FileError(path, "is not a recognition model saved by mocaviewer, or is damaged") from error
    return recognizer


def _from_arrays(stored: Arrays, models: Path | str | None) -> Recognizer:
    method = str(stored["method"])
    classes = tuple(stored["classes"].tolist())
    learnt = {name.removeprefix(_LEARNT): a for name, a in stored.items() if name.startswith(_LEARNT)}
    # Version 1 does not name its recordings.
    trained_on = tuple(map(str, stored.get("trained_on", ())))
    if method in METHODS:
        markers = tuple(stored["markers"].tolist())
        body = Body(markers, stored["bones"], stored["lengths"], stored["hips"], int(stored["lead"]))
        return Recognizer(method, classes, body, learnt, None, trained_on)
    video = FromVideo(tuple(stored["cameras"].tolist()), method == FLOW_AND_FRAMES, models)
    return Recognizer(method, classes, None, learnt, video, trained_on)


def _try_out(recognizer: Recognizer) -> None:
    if recognizer.body:
        markers = recognizer.body.markers
        recognizer.predict(Recording(np.zeros((2, len(markers), 3)), markers, 1.0))
    if recognizer.video:
        features = VideoFeatures(recognizer.video)
        still = clips_at(np.zeros((2, features.value_count, 1)), 1.0, np.array([[0, 1]]))
        scores = video_classifier.scores(recognizer.arrays, still, features)
        if scores.shape != (1, len(recognizer.classes)):
            raise ValueError("the classifier has other classes")
