import pytest
from hypothesis import given
from hypothesis import strategies as st

from mocaviewer.editing.clock import SPEEDS, Clock


class Watch:
    time = 0.0

    def __call__(self):
        return self.time


@given(st.sampled_from(SPEEDS), st.sampled_from([1, -1]), st.lists(st.floats(0, 0.3), max_size=30))
def test_the_clock_stays_true_however_unevenly_it_is_read(speed, direction, waits):
    watch = Watch()
    clock = Clock(100, 10_000, watch)
    clock.seek(5000)
    clock.set_speed(speed)
    clock.play(direction)
    for wait in waits:
        watch.time += wait
        clock.tick()
    assert clock.sample == pytest.approx(5000 + direction * speed * 100 * sum(waits), abs=0.51)


@pytest.mark.parametrize(("looping", "sample", "direction"), [(False, 60, 0), (True, 30, 1)])
def test_a_span_stops_or_loops(looping, sample, direction):
    watch = Watch()
    clock = Clock(100, 1000, watch)
    clock.looping = looping
    clock.play(1, (10, 60))
    watch.time = 0.7
    clock.tick()
    assert (clock.sample, clock.direction) == (sample, direction)
