from contextlib import closing

import pytest

import mocaviewer as mv
from mocaviewer.editing.document import Document
from mocaviewer.errors import InputError
from mocaviewer.io import team
from mocaviewer.io.loading import open_recording
from mocaviewer.io.summary import summarise
from tests.teams import annotate, write_take


def test_an_annotators_choice_of_rate_does_not_share_their_work(tmp_path):
    take = write_take(tmp_path / "stir.mat", [10, 100])
    annotate(take, "first", [5, 50], items=[(0, 9, "mine")])
    with closing(Document(take, annotator="first", rate=50)) as document:
        document.remember_reading()
    shared = open_recording(take)
    assert (shared.recording.rate, shared.recording.annotation.interval_tiers) == (50, ())
    assert shared.last_saved_index is None


def test_everyones_work_is_found_and_its_stamp_follows_it(tmp_path):
    take = write_take(tmp_path / "stir.mat", [10, 100])
    annotate(take, "a/b", [5, 50], items=[(0, 9, "x")])
    rec, stamp = mv.load(take), team.stamp(take, "a/b")
    assert [team.annotation_of(rec, who).index.cuts for who in ("a/b", team.SHARED)] == [(5, 50), (10, 100)]
    assert (summarise(take).items, summarise(take, "a/b").items) == (0, 1)
    annotate(take, "a/b", [5, 50, 90])
    assert team.stamp(take, "a/b") != stamp


def test_the_shared_annotation_is_nobodys_name():
    with pytest.raises(InputError):
        team.checked_name(" Index", [])
