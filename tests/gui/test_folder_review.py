import numpy as np

import mocaviewer as mv
from mocaviewer.gui.features.review.folder import FolderReview
from tests.motions import arm, repeated, stirring, uneven


def test_the_other_takes_are_reviewed_from_the_least_certain(new_window, tmp_path):
    wanted = {}
    for seed, name in enumerate(("a", "b", "c")):
        path, cuts = repeated(stirring, uneven(10, 60, seed))
        if name == "c":
            path[cuts[5] : cuts[7]] *= 0.4
        wanted[name] = cuts[:-1] + np.diff(cuts) // 2
        rec = arm(path)
        if name == "a":
            rec = rec.with_cuts(wanted[name])
        mv.save(rec, tmp_path / f"{name}.mat")
    app = new_window(tmp_path)
    app.press("Ctrl+Shift+P")
    assert [take.path.stem for take in app.workspace.part(FolderReview).takes] == ["c", "b"]
    app.until(lambda: app.session.document.path.stem == "c" and app.proposed)
    assert app.cuts == []
    assert np.abs(wanted["c"][5:7] - app.sample).min() <= 2
    app.press("A", "Ctrl+U")
    assert app.workspace.part(FolderReview).list.item(0).text() == "c: done"
    app.until(lambda: app.session.document.path.stem == "b" and app.proposed)
    app.press("Return", "Ctrl+U")
    assert app.workspace.part(FolderReview).list.item(1).text() == "b: 9 proposals left"
    assert "Not done: b." in app.window.statusBar().currentMessage()
    app.show("a")
    app.show("b")
    app.until(lambda: len(app.proposed) == 9)
    app.press("A")
    assert np.abs(np.array(app.cuts) - wanted["b"]).max() <= 2


def test_recordings_that_cannot_be_proposed_for_are_counted_with_the_cause(app):
    app.show("walk_2")
    app.press("H", "Ctrl+Shift+P")
    review = app.workspace.part(FolderReview)
    assert [take.path.stem for take in review.takes] == ["walk_2"]
    without_feet = sum(not entry.name.startswith("walk") for entry in app.session.entries)
    assert review.left_out.isVisibleTo(review)
    assert review.left_out.text().startswith(f"Left out: {without_feet} recordings (no heel and toe markers")
    app.until(lambda: app.session.document.path.stem == "walk_2")


def test_the_list_says_how_many_takes_of_other_actions_it_leaves_out(new_window, tmp_path):
    for seed, name in enumerate(("beat_tr", "beat_test", "stir_tr")):
        path, cuts = repeated(stirring, uneven(10, 60, seed))
        rec = arm(path).with_cuts(cuts[:-1]) if name == "beat_tr" else arm(path)
        mv.save(rec, tmp_path / f"{name}.mat")
    app = new_window(tmp_path)
    app.show("beat_tr")
    app.press("Ctrl+Shift+P")
    review = app.workspace.part(FolderReview)
    assert [take.path.stem for take in review.takes] == ["beat_test"]
    assert review.left_out.isVisibleTo(review)
    assert review.left_out.text() == "Left out: 1 recording of other actions."
    review.include_all.click()
    app.until(lambda: len(review.takes) == 2)
    assert not review.include_all.isVisibleTo(review)
