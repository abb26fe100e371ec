"""Data that comes back from the web, as runs.

Each participant's data carries its own plan, packed so that the answers are not there to be read.
The page hands it back untouched, and so the results need no file but the data.
"""

import zlib
from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from dataclasses import dataclass, replace
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from mocaviewer.errors import InputError
from mocaviewer.experiment.plan import Side, participant_id
from mocaviewer.experiment.record import Display, Response, Run, check_answers, decode_run
from mocaviewer.experiment.timing import frame_timing

FORMAT = 1
_MARK = b'"mocaviewer_web"'
# Anyone can send data to an open address, so sizes are limited to well above any real run's.
_LARGEST_PLAN_BYTES = 2**26
_MOST_FRAMES = 10**6
_USUAL_HZ = 60.0
_SLOWEST_HZ = 45.0

_Milliseconds = Annotated[int, Meta(ge=0, le=10**9)]
_Frames = Annotated[int, Meta(ge=1, le=_MOST_FRAMES)]


@dataclass(frozen=True)
class _Answer:
    """`gaps` counts the intervals between frames by their length."""

    answer: Side | None
    seconds: float | None
    gaps: dict[_Milliseconds, _Frames]
    screen: tuple[int, int]
    clock: str
    sitting: int
    restarts: int


@dataclass(frozen=True)
class _Returned:
    mocaviewer_web: int
    participant: str
    packed: str
    responses: list[_Answer]


def pack(run: Run) -> str:
    return b64encode(zlib.compress(msgspec.json.encode(run))).decode()


def is_from_the_web(content: bytes) -> bool:
    return _MARK in content[:1000]


def returned_runs(content: bytes) -> list[Run]:
    """The runs in a file from the web, which holds one, or one on each line. Empty for any other file."""
    if not is_from_the_web(content):
        return []
    runs = []
    for number, line in enumerate(content.removeprefix(BOM_UTF8).splitlines(), 1):
        if not line.strip():
            continue
        try:
            runs.append(_as_run(msgspec.json.decode(line, type=_Returned)))
        except (msgspec.DecodeError, zlib.error, ValueError) as error:
            raise InputError(f"line {number} of this data from the web cannot be read ({error})") from error
    return runs


def _as_run(returned: _Returned) -> Run:
    if returned.mocaviewer_web > FORMAT:
        raise InputError("it was exported by a newer mocaviewer")
    blank = decode_run(zlib.decompressobj().decompress(b64decode(returned.packed), _LARGEST_PLAN_BYTES))
    plan = replace(blank.plan, participant=participant_id(returned.participant))
    run = replace(blank, plan=plan, responses=[_as_response(each) for each in returned.responses])
    check_answers(run)
    return run


def _as_response(given: _Answer) -> Response:
    if sum(given.gaps.values()) > _MOST_FRAMES:
        raise InputError("a trial has too many frames")
    gaps = np.repeat(list(given.gaps), np.array(list(given.gaps.values()), dtype=int)) / 1000
    display = Display("web", given.screen, _refresh_rate(gaps), locked=True)
    timing = frame_timing([0.0, *np.cumsum(gaps)], display.refresh_rate)
    return Response(given.answer, given.seconds, timing, display, given.clock, given.sitting, given.restarts)


def _refresh_rate(gaps: np.ndarray) -> float:
    """A browser does not tell it. The quicker frames show it, since late ones only ever take longer.

    Few displays are slower than 60 Hz, so a browser that manages 30 is late with every frame.
    """
    gaps = gaps[gaps > 0]
    if not len(gaps):
        return _USUAL_HZ
    quick = np.percentile(gaps, 25, method="lower")
    rate = 1 / float(gaps[np.abs(gaps - quick) < 0.3 * quick].mean())
    if rate < _SLOWEST_HZ:
        return _USUAL_HZ
    return round(rate, 0)
