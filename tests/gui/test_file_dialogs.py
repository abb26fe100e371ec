"""The file dialogs as people get them: the system's own, where it has any."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from mocaviewer.gui.core.dialogs import choose_output


@pytest.fixture
def parent(qapp, qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs, False)
    yield widget
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


def test_a_name_without_a_suffix_gets_the_first_kinds(parent, monkeypatch):
    suffixes = []

    def cancel(dialog):
        suffixes.append(dialog.defaultSuffix())
        return QFileDialog.DialogCode.Rejected.value

    monkeypatch.setattr(QFileDialog, "exec", cancel)
    assert choose_output(parent, "Export", "cuts", "Table (*.csv *.tsv);;Array (*.npy)") is None
    assert suffixes == ["csv"]
