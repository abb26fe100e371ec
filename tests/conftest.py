import json
import os
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from mocaviewer.cli.main import main

pytest_plugins = ["tests.commands_run"]

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Keeps settings, caches and rescued edits out of the real user folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MOCAVIEWER_HOME", str(home))
    monkeypatch.delenv("MOCAVIEWER_MODELS", raising=False)
    return home


@pytest.fixture
def registries():
    """Forgets the readers, signals and proposers that a test registers."""
    from mocaviewer.io import formats
    from mocaviewer.proposals import PROPOSERS
    from mocaviewer.signals import derivations, sources

    with (
        patch.object(formats, "_READERS", list(formats._READERS)),
        patch.dict(sources.REGISTERED),
        patch.dict(derivations.DERIVATIONS),
        patch.dict(PROPOSERS),
    ):
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real files. Read them in place or copy them; never write there."""
    folder = os.environ.get("MOCAVIEWER_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MOCAVIEWER_TEST_DATA is not set to a folder of real files")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real_models():
    """The folder of MediaPipe's models."""
    from mocaviewer.signals.tracking.models import MEDIAPIPE

    pytest.importorskip("ai_edge_litert")
    folder = os.environ.get("MOCAVIEWER_TEST_MODELS", "")
    if not folder or not MEDIAPIPE.is_in(Path(folder)):
        pytest.skip("MOCAVIEWER_TEST_MODELS is not set to a folder of the tracking models")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def qapp():
    """On Linux it has a private virtual display, so tests neither need nor disturb a desktop."""
    if sys.platform == "linux":
        from pyvirtualdisplay import Display

        # Qt dies with its display, so the display ends by itself once Qt has gone.
        Display(size=(1920, 1080), extra_args=["-terminate"]).start()
        os.environ["QT_QPA_PLATFORM"] = "xcb"
    from PySide6.QtCore import QCoreApplication, Qt

    from mocaviewer.gui.core.application import application

    # A test cannot work the file dialogs of Windows and macOS themselves.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return application()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process: `cli("info", path, "--json").json`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run
