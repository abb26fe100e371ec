import pytest
from PySide6.QtWidgets import QLineEdit

from tests.teams import write_take


@pytest.fixture
def take(tmp_path):
    return write_take(tmp_path / "lab" / "stir.mat", [10, 100, 200, 300])


@pytest.fixture
def fill():
    """`app.on_dialog(fill("a", "b"))` types into a form's fields, in order, and presses OK."""

    def with_texts(*texts):
        def act(dialog):
            for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=False):
                field.setText(text)
            dialog.accept()

        return act

    return with_texts
