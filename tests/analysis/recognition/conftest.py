import pytest

from mocaviewer.analysis.recognition.others import as_recordings
from mocaviewer.demo import write_demo


@pytest.fixture(scope="session")
def mocap(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("recognition") / "demo", videos=False) / "data" / "mocap"


@pytest.fixture(scope="session")
def takes(mocap):
    """The demo's recordings by name."""
    return {rec.name: rec for rec in as_recordings(mocap)}


@pytest.fixture(scope="session")
def training(takes):
    return [rec for name, rec in takes.items() if name.endswith("_tr")]
