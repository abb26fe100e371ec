import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.analysis.sync.timing import Timing, as_found, marked, retimed
from mocaviewer.errors import InputError
from mocaviewer.model import Camera
from tests.filmed import wandering

REC = wandering(0, 30).with_cuts([10, 500]).with_cameras([Camera("a", "a", 1.0), Camera("b", "b", 1.5)])
TIMES = [np.arange(600) / 30, np.arange(500) / 25]


def sample_of(rec, camera, frame):
    return rec.cameras[camera].mocap_seconds(TIMES[camera])[frame] * rec.rate


@given(st.integers(0, 200), st.integers(0, 900), st.integers(300, 599), st.integers(1000, 2999))
def test_two_marks_both_hold_and_cuts_stay(frame, sample, later_frame, later_sample):
    rec = marked(REC, TIMES, 0, frame, sample)
    assert (sample_of(rec, 0, frame), rec.cameras[0].pace) == (pytest.approx(sample), 1)
    rec = marked(rec, TIMES, 0, later_frame, later_sample)
    assert sample_of(rec, 0, [frame, later_frame]) == pytest.approx([sample, later_sample], abs=1e-6)
    assert (rec.annotation, rec.cameras[1]) == (REC.annotation, REC.cameras[1])


def test_a_mark_close_to_another_corrects_it():
    camera = marked(marked(REC, TIMES, 0, 30, 250), TIMES, 0, 32, 250).cameras[0]
    assert (camera.marks, camera.pace) == (((32, 250),), 1)


def test_marks_in_the_wrong_order_are_refused():
    with pytest.raises(InputError, match="frame 301 cannot be sample 101 if frame 31 is sample 251"):
        marked(marked(REC, TIMES, 0, 30, 250), TIMES, 0, 300, 100)


def test_cameras_that_move_together_keep_showing_the_same_instant():
    rec = marked(marked(REC, TIMES, 0, 45, 300, together=True), TIMES, 1, 400, 1790, together=True)
    assert rec.cameras[0].pace == rec.cameras[1].pace == pytest.approx(14.9 / 15)
    assert sample_of(rec, 0, [45, 495]) == pytest.approx(sample_of(rec, 1, [25, 400]))
    assert sample_of(rec, 0, 45) == pytest.approx(300)


def test_a_nudge_carries_the_mark_along_and_a_reset_drops_it():
    rec = retimed(marked(REC, TIMES, 0, 30, 250), TIMES, {0: Timing(1.53)})
    assert rec.cameras[0].marks == ((30, 253),)
    assert as_found(rec, TIMES, [0]).cameras == (Camera("a", "a"), REC.cameras[1])
