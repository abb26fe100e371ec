"""At a virtual sound server: how far the sound is from the clock, and what playing with it costs."""

import tempfile
import time
from pathlib import Path

import av
import numpy as np

import mocaviewer as mv
from benchmarks.common import run_from_command_line
from benchmarks.plots import with_channels
from benchmarks.stage import Painted, window_on
from benchmarks.window import playback
from mocaviewer.editing.clock import Clock
from mocaviewer.editing.plot_rows import Pick
from mocaviewer.gui.features.plots.choice import RowChoice
from mocaviewer.sound.player import Cue, Player, Source
from mocaviewer.sound.summary import sound_summary
from tests.sound_server import Tape, sound_server
from tests.sounds import RATE, babble, lag_of, write_sounding_video

_HISS = 0.1 * np.random.default_rng(0).standard_normal(20 * RATE)


def _lateness(player: Player, tape: Tape, video: Path, speed: float, span: tuple[int, int] | None) -> str:
    """In real milliseconds, at 30 instants."""
    clock = Clock(1, 20)
    clock.speed, clock.looping = speed, True
    clock.play(span=span)
    player.follow(Cue((Source(str(video), clock.position_at),), 1, 1.0))
    time.sleep(0.7)
    first, count = len(tape), RATE // 50
    time.sleep(3.5)
    late = []
    for start in range(first, first + 3 * RATE, RATE // 10):
        heard = (lag_of(tape.samples(start, count), _HISS) + count / 2) / RATE
        shown = clock.position_at(tape.time_of(start + count // 2)) or 0
        late.append(1000 * (shown - heard) / speed)
    return "median {:+.0f} ms, quartiles {:+.0f} and {:+.0f}".format(*np.percentile(late, (50, 25, 75)))


def _with_sound(video: str, sounding: Path) -> Path:
    """A copy of a video's pictures with another's sound."""
    path = sounding.with_name("with_sound.mov")
    with av.open(video) as seen, av.open(str(sounding)) as heard, av.open(str(path), "w") as target:
        sources = seen.streams.video[0], heard.streams.audio[0]
        copies = [target.add_stream_from_template(source) for source in sources]
        for container, source, copy in zip((seen, heard), sources, copies, strict=True):
            for packet in container.demux(source):
                if packet.size:
                    packet.stream = copy
                    target.mux(packet)
    return path


def _playing_in_the_window(data: Path, folder: Path, tape: Tape) -> str:
    """Three of MoCA's cameras with sound, over ten rows of signals at 1000 Hz."""
    dish = mv.load(data / "moca/data/mocap/test/dish_test.mat")
    video = _with_sound(dish.cameras[0].path, write_sounding_video(folder / "babble.mp4", babble(14.6)))
    rec = mv.load(with_channels(dish, 1))
    mv.save(rec.with_cameras(mv.Camera(str(video), f"Camera {k + 1}") for k in range(3)))
    assert tape.ident is not None
    tape_clock = time.pthread_getcpuclockid(tape.ident)
    with window_on(rec.path) as window:
        window.workspace.part(RowChoice).choose([(Pick(channel.name),) for channel in rec.channels])
        return playback(
            window, Painted(window), 1, 1, lambda: time.process_time() - time.clock_gettime(tape_clock)
        )


def main(data: Path) -> None:
    """Time the sound. It needs PulseAudio."""
    with tempfile.TemporaryDirectory() as folder, sound_server() as tape:
        video = write_sounding_video(Path(folder, "hiss.mkv"), _HISS, codec="flac")
        player = Player(print)
        player.start()
        for speed, span in ((1, None), (1, (3, 4)), (0.5, None), (2, None)):
            print(f"{speed}×, loop {span}: late by", _lateness(player, tape, video, speed, span))
        player.close()
        print("In the window:", _playing_in_the_window(data, Path(folder), tape))
        video = write_sounding_video(Path(folder, "long.mp4"), babble(120), fps=2)
        started = time.process_time()
        sound_summary(video)
        print(f"Summing up AAC: {120 / (time.process_time() - started):.0f} times real time")


if __name__ == "__main__":
    run_from_command_line(main)
