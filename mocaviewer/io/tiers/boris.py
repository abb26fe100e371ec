"""BORIS's exports: aggregated events, with a row per state; and tabular events, with a row per key press."""

import re
from collections.abc import Iterable

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.text import Row
from mocaviewer.io.tiers import clocks
from mocaviewer.io.tiers.boris_media import Observation, Video, place_observation, queued
from mocaviewer.io.tiers.columns import Table
from mocaviewer.io.tiers.placing import Imported, Options, Span
from mocaviewer.model import Recording
from mocaviewer.model.tiers import folded

_BEHAVIOUR, _KIND, _START = ("behavior",), ("behavior_type", "status"), ("time", "start_s", "start")
REQUIRED = (_BEHAVIOUR, _KIND, _START)
_MEDIA = ("media_file_name", "media_file_path", "media_file")
_PLAYER = re.compile(r"\|?\s*player #\d+:", re.IGNORECASE)
# They repeat what is imported, or what the video itself tells.
_DERIVED = (
    *("duration_s", "fps", "fps_frame_s", "image_index", "image_index_start", "image_index_stop"),
    *("observation_duration", "observation_duration_by_subject_by_observation", "coding_duration"),
    *("observation_type", "source", "media_duration_s", "total_length", "total_duration"),
)
# By how many seconds BORIS's length of a video may differ from ours.
_SLACK = 0.5


def read_boris(table: Table, above: list[Row], rec: Recording, options: Options) -> Imported:
    """`above` are the lines over the header, where older tabular exports describe the observation."""
    table.check_widths()
    table.keep_part(observations(table), table.take(["observation_id"]), rec, options)
    spans = _spans(table)
    time_offset = _time_offset(table, above)
    players = _listed_players(table) or _inferred_players(table, above, time_offset, rec)
    imported = place_observation(Observation(spans, players, time_offset), table.path, rec, options)
    imported.notes += table.notes + table.unused_note(_DERIVED)
    if above:
        imported.notes.append("The lines above the table, which describe the observation, were not imported.")
    return imported


def observations(table: Table) -> dict[str, list[str]]:
    """The videos of each observation in the table. One without an id is called ""."""
    name, media, source = table.take(["observation_id"]), table.take(_MEDIA), table.take(["source"])
    found: dict[str, dict[str, None]] = {}
    distinct_rows = dict.fromkeys((row.cell(name), row.cell(media), row.cell(source)) for row in table.rows)
    for observation, own_video, all_videos in distinct_rows:
        links = [own_video]
        for player in _links_by_player(all_videos):
            links += player
        found.setdefault(observation, {}).update(dict.fromkeys(filter(None, links)))
    return {observation: list(links) for observation, links in found.items()}


def label_of(behaviour: str, modifiers: Iterable[str]) -> str:
    """A behaviour with its modifiers in brackets. BORIS joins several sets of them by "|"."""
    chosen = [each.strip() for joined in modifiers for each in joined.split("|")]
    details = ", ".join(each for each in chosen if each not in ("", "None", "NA"))
    if not details:
        return behaviour
    return f"{behaviour} ({details})"


def _spans(table: Table) -> list[Span]:
    start, stop = table.take(_START), table.take(["stop_s", "stop"])
    kind, subject, behaviour = table.take(_KIND), table.take(["subject"]), table.take(_BEHAVIOUR)
    modifiers = [table.take([key]) for key in sorted(table.columns) if key.startswith("modifier")]
    spans, untimed, unpaired = [], [], []
    begun: dict[tuple[str, str], tuple[float, int]] = {}
    for row in table.rows:
        time, where = table.time_in(row, start), f"line {row.line}"
        status = text.column_key(folded(row.cell(kind))).upper()
        who = row.cell(subject)
        if who.casefold() == "no focal subject":
            who = ""
        what = (label_of(row.cell(behaviour), map(row.cell, modifiers)), who)
        if time is None:
            untimed.append(row.line)
        elif status == "START":
            if what in begun:
                unpaired.append(begun[what][1])
            begun[what] = time, row.line
        elif status == "STOP" and what in begun:
            spans.append(Span(begun.pop(what)[0], time, *what, where))
        elif status == "POINT":
            spans.append(Span(time, None, *what, where))
        elif status == "STATE" and row.cell(stop).lstrip("-")[:1].isdigit():
            spans.append(Span(time, table.time_in(row, stop), *what, where))
        else:
            unpaired.append(row.line)
    unpaired += [line for _, line in begun.values()]
    table.note_rows("Left out, having no time", untimed)
    table.note_rows("Left out, lacking a start or a stop", sorted(unpaired))
    return spans


def _time_offset(table: Table, above: list[Row]) -> float:
    for row in above:
        if text.column_key(row[0]) == "time_offset_s":
            return table.time_in(row, 1) or 0
    return table.time_in(table.first_row, table.take(["time_offset_s"])) or 0


def _links_by_player(source: str) -> list[list[str]]:
    """From "player #1:a.mp4;b.mp4|player #2:c.mp4"."""
    return [[link.strip() for link in player.split(";")] for player in _PLAYER.split(source)[1:]]


def _listed_players(table: Table) -> list[list[Video]]:
    """Newer exports list every video with its length, in each row."""
    players = _links_by_player(table.first_row.cell(table.take(["source"])))
    stated = re.split(r"[;|]", table.first_row.cell(table.take(["media_duration_s"])))
    lengths = iter(map(text.parse_number, stated))
    return [queued(links, [next(lengths, None) for _ in links]) for links in players]


def _inferred_players(
    table: Table, above: list[Row], time_offset: float, rec: Recording
) -> list[list[Video]]:
    """Older exports name only each row's video and the length of all together."""
    media, start = table.take(_MEDIA), table.take(_START)
    total = table.time_in(table.first_row, table.take(["total_length", "total_duration"]))
    times: dict[str, list[float]] = {}
    for row in table.rows:
        time = table.time_in(row, start)
        if time is not None and row.cell(media) not in ("", "NA", "Not found"):
            times.setdefault(row.cell(media), []).append(time - time_offset)
    links = sorted(times, key=lambda link: min(times[link]))
    queue = [row.cell(1) for row in above if text.column_key(row[0]) == "player_1"] or links
    videos = []
    for link in links:
        length = _length(rec, link)
        if length is not None:
            places = (link == queue[0], link == queue[-1])
            videos.append(Video(link, _start_in_queue(times[link], length, total, *places)))
        elif link == links[0]:
            videos.append(Video(link, 0.0))
        elif clocks.camera_showing(rec, link):
            videos.append(Video(link, None))
        else:
            # Another recording's video, which has begun by its first row.
            videos.append(Video(link, min(times[link])))
    if not videos:
        return []
    return [videos]


def _start_in_queue(
    times: list[float], length: float, total: float | None, may_be_first: bool, may_be_last: bool
) -> float | None:
    """Where a video starts if it is the first or the last, and its rows' times tell which."""
    if total is not None and total - length < _SLACK:
        return 0.0
    starts = []
    if may_be_first:
        starts.append(0.0)
    if may_be_last and total is not None:
        starts.append(total - length)
    fitting = [s for s in starts if s - _SLACK <= min(times) and max(times) <= s + length + _SLACK]
    if len(fitting) != 1:
        return None
    return fitting[0]


def _length(rec: Recording, link: str) -> float | None:
    """Seconds to the last frame of one of the recording's videos, which is how BORIS measures it."""
    from mocaviewer.video import open_video

    camera = clocks.camera_showing(rec, link)
    if camera is None:
        return None
    if camera.path == str(rec.path):
        return (rec.sample_count - 1) / rec.rate
    try:
        with open_video(camera.path) as video:
            return float(video.times[-1] - video.times[0])
    except FileError:
        return None
