import pytest

from mocaviewer.demo import dataset


@pytest.fixture
def one_take(monkeypatch):
    """Shrinks the demo to its first recording, so that its videos are quick to render."""
    monkeypatch.setattr(dataset, "TAKES", dataset.TAKES[:1])
    return dataset.TAKES[0]
