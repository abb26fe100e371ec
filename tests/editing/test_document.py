import errno
import os
import shutil

import pytest

import mocaviewer as mv
from mocaviewer.editing.document import Document
from mocaviewer.errors import FileError
from mocaviewer.io.store import layout
from mocaviewer.io.store.autosave import left_behind
from mocaviewer.io.store.conflicts import Conflict
from tests.recordings import snapshot, stored_index, variable_bytes, write_moca


@pytest.fixture
def path(tmp_path):
    return write_moca(tmp_path / "data" / "a.mat")


@pytest.fixture
def opened():
    documents = []

    def open_document(path, cuts=None, **options):
        documents.append(Document(path, **options))
        if cuts:
            documents[-1].edit("Cut", documents[-1].recording.with_cuts(cuts))
        return documents[-1]

    yield open_document
    for document in documents:
        document.close()


def test_opening_and_closing_leave_no_trace(path, opened):
    before = snapshot(path.parent)
    opened(path).close()
    assert snapshot(path.parent) == before


def test_a_drag_is_one_step_and_undoing_it_is_unmodified(path, opened):
    document = opened(path)
    for cut in (11, 12, 13):
        document.edit("Move", document.recording.with_cuts([cut, 100, 200]), gesture="drag")
    document.undo()
    assert not document.modified
    document.redo()
    assert document.recording.cuts[0] == 13


def test_an_edit_that_changes_nothing_keeps_what_can_be_redone(path, opened):
    document = opened(path)
    document.edit("Cut", document.recording.with_cuts([1, 2]))
    document.undo()
    document.edit("Cut", document.recording.with_cuts(document.recording.cuts))
    document.redo()
    assert document.recording.index.cuts == (1, 2)


def test_unsaved_edits_are_offered_back_but_not_while_they_are_open(path, opened):
    document = opened(path, [1, 2])
    assert document.edits_are_safe()
    assert left_behind(mv.load(path)) == []
    document.close()
    (edits,) = left_behind(mv.load(path))
    again = opened(path)
    again.restore(edits)
    again.save()
    again.close()
    assert (stored_index(path), left_behind(mv.load(path))) == ([2, 3], [])


def test_two_windows_do_not_overwrite_each_other(path, opened):
    first, second = opened(path, [1, 2]), opened(path, [3, 4])
    first.save()
    with pytest.raises(Conflict):
        second.save()
    assert stored_index(path) == [2, 3]
    second.save(overwrite=True)
    (kept,) = (layout.own_folder(path) / "replaced").glob("*.mat")
    assert (stored_index(path), stored_index(kept)) == ([4, 5], [2, 3])


@pytest.mark.parametrize("change", [{"index": (7, 8)}, {"seed": 1}, {"index": (8, 7)}])
def test_a_changed_index_or_marker_is_a_conflict(path, opened, change):
    document = opened(path, [1, 2])
    theirs = write_moca(path, **change).read_bytes()
    with pytest.raises(Conflict):
        document.save()
    assert path.read_bytes() == theirs


def test_a_variable_added_meanwhile_is_kept(path, opened):
    document = opened(path, [1, 2])
    write_moca(path, weight=70.0)
    document.save()
    assert "weight" in variable_bytes(path)
    assert stored_index(path) == [2, 3]


@pytest.mark.parametrize("writes_that_fit", [0, 1, 2, 3])
def test_a_full_disk_harms_nothing_and_a_retry_works(path, opened, monkeypatch, writes_that_fit):
    document, room = opened(path, [1, 2]), [None] * writes_that_fit
    assert document.edits_are_safe()

    def full(descriptor):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(FileError, match="No space left"):
            document.save()
    assert stored_index(path) in ([11, 101, 201], [2, 3])
    assert document.modified
    assert not list(path.parent.rglob(".draft*"))
    document.save()
    assert mv.load(path).cuts.tolist() == [1, 2]


def test_a_read_only_file_is_left_alone(path, opened):
    path.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        opened(path, [1, 2]).save()
    assert stored_index(path) == [11, 101, 201]


def test_edits_outlive_a_folder_that_vanishes(path, opened):
    document = opened(path)
    away = shutil.move(path.parent, path.parent.with_name("away"))
    document.edit("Cut", document.recording.with_cuts([1, 2]))
    with pytest.raises(FileError, match="no longer there"):
        document.save()
    document.close()
    assert not path.parent.exists()
    shutil.move(away, path.parent)
    assert left_behind(mv.load(path))[0].work[0].index.cuts == (1, 2)


def test_saving_over_an_invalid_index_keeps_a_copy_of_it(path, opened):
    mv.save(mv.load(path))
    write_moca(path, index=(9, 3))
    opened(path, [1, 2]).save()
    (kept,) = (layout.own_folder(path) / "replaced").glob("*.mat")
    assert stored_index(kept) == [9, 3]


def test_publishing_is_what_changes_the_mat(path, opened):
    document = opened(path, [1, 2], annotator="A")
    document.save()
    assert stored_index(path) == [11, 101, 201]
    document.publish()
    assert stored_index(path) == [2, 3]
