import pytest

from tests.experiments import write_dataset


@pytest.fixture
def folder(tmp_path):
    return write_dataset(tmp_path / "data")
