import numpy as np
from PySide6.QtCore import Qt
from scipy.io import loadmat

import mocaviewer as mv

ALT = Qt.KeyboardModifier.AltModifier


def test_open_propose_edit_undo_save_and_reopen(new_window, dataset):
    app = new_window(dataset)
    app.press("Ctrl+F")
    app.type("bowl test")
    app.press("Return")
    path = app.session.document.path
    assert path.name == "mixing_test.mat"
    assert app.cuts == []

    app.press("P")
    proposed = app.proposed
    assert len(proposed) > 5
    assert (app.cuts, app.sample) == ([], proposed[0])
    app.press("Return", "Del", "A")
    assert app.cuts == [proposed[0], *proposed[2:]]

    app.press("Esc")
    app.drag(proposed[2], proposed[2] + 12, modifier=ALT)
    moved = app.cuts[1]
    assert abs(moved - proposed[2] - 12) <= 1
    assert app.sample == moved
    app.press(".", ".")
    assert app.cuts[1] == moved + 2
    app.press("Ctrl+Z")
    assert app.cuts[1] == moved
    app.press("Ctrl+Z")
    assert app.cuts[1] == proposed[2]
    app.press("Ctrl+Shift+Z")
    assert app.window.isWindowModified()

    cuts = app.cuts
    app.press("Ctrl+S")
    assert not app.window.isWindowModified()
    index = loadmat(path, mat_dtype=True)["index"]
    assert index.dtype == np.float64
    assert index.tolist() == [[cut + 1 for cut in cuts]]
    assert new_window(path).cuts == cuts == mv.load(path).cuts.tolist()
