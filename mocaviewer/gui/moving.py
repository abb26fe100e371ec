"""Commands that move the playhead."""

from bisect import bisect_left, bisect_right

from mocaviewer.editing.clock import SPEEDS
from mocaviewer.gui.window import Window


def toggle(window: Window) -> None:
    if window.playback.playing:
        window.playback.pause()
    else:
        window.playback.play()


def shuttle(window: Window, direction: int) -> None:
    if window.playback.clock.direction == direction:
        change_speed(window, 1)
    else:
        window.playback.set_speed(min(window.playback.clock.speed, 1.0))
        window.playback.play(direction)


def stop(window: Window) -> None:
    window.playback.pause()
    window.playback.set_speed(min(window.playback.clock.speed, 1.0))


def change_speed(window: Window, steps: int) -> None:
    position = SPEEDS.index(window.playback.clock.speed) + steps
    window.playback.set_speed(SPEEDS[min(max(position, 0), len(SPEEDS) - 1)])


def play_instance(window: Window) -> None:
    if passage := window.playback.passage():
        window.playback.stop_at(passage[0])
        window.playback.play(1, passage)
    else:
        window.say("The playhead is not in an instance.")


def toggle_loop(window: Window) -> None:
    window.playback.set_looping(not window.playback.clock.looping)


def step_samples(window: Window, samples: int) -> None:
    window.playback.stop_at(window.playback.sample + samples)


def step_frames(window: Window, frames: int) -> None:
    window.playback.stop_at(window.feed.timemap.step_frames(window.playback.sample, frames))


def step_seconds(window: Window, seconds: int) -> None:
    window.playback.seek(window.playback.sample + round(seconds * window.session.recording.rate))


def step_cuts(window: Window, direction: int) -> None:
    """Go to the neighbouring cut or proposal, and select it."""
    stops, here = window.reviewer.stops(), window.playback.sample
    position = bisect_right(stops, here) if direction > 0 else bisect_left(stops, here) - 1
    if 0 <= position < len(stops):
        window.playback.seek(stops[position])
        window.session.select([stops[position]], window.session.span)


def go_to_end(window: Window, direction: int) -> None:
    window.playback.stop_at(0 if direction < 0 else window.session.recording.sample_count)


def type_sample(window: Window) -> None:
    window.plots.transport.type_sample()
