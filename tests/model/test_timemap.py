import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.model import Camera, TimeMap


def timemap(offset, fps=30, frames=439):
    return TimeMap(100, 2109, [Camera("a.avi", offset=offset).mocap_seconds(np.arange(frames) / fps)])


def test_the_nearest_frame_is_shown():
    times = timemap(7.99 - 59 / 30)
    assert [times.frame_at(0, sample) for sample in (867, 868, 931)] == [79, 80, 99]


def test_no_frame_is_shown_outside_the_video():
    times = timemap(6.0)
    assert [times.frame_at(0, sample) for sample in (598, 599, 2061, 2062)] == [None, 0, 438, None]


def test_stepping_moves_even_with_a_camera_faster_than_the_markers():
    assert timemap(0, fps=240).step_frames(50, 1) == 51


@given(st.floats(0, 3), st.sampled_from([25, 29.97, 30, 60]), st.integers(400, 600))
def test_a_step_shows_exactly_the_next_frame(offset, fps, sample):
    times = timemap(offset, fps)
    for step in (1, -1):
        assert times.frame_at(0, times.step_frames(sample, step)) == times.frame_at(0, sample) + step


def test_the_next_change_of_frame_is_the_first_sample_that_shows_another():
    timemap = TimeMap(100, 500, [None, 0.513 + np.arange(90) / 29.97])
    for sample in range(60, 330):
        for direction in (1, -1):
            change, frame = timemap.next_change(sample, direction), timemap.frame_at(1, sample)
            assert timemap.frame_at(1, change) == frame + direction
            assert timemap.frame_at(1, change - direction) == frame
    assert timemap.next_change(0, 1) is None
