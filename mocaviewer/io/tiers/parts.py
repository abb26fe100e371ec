"""Which part of a file, such as an observation or the rows of one video, is about which recording."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mocaviewer.io.tiers.clocks import media_name
from mocaviewer.io.tiers.placing import NeedsChoice, Options
from mocaviewer.model import Recording
from mocaviewer.model.names import longest_stem
from mocaviewer.model.tiers import folded

Parts = Mapping[str, Sequence[str]]
"""By the name of each part, the videos that it was made on, where the file says."""


def choose_part(path: Path, parts: Parts, rec: Recording, options: Options) -> str:
    """The part that `options` asks for, the only one, or the one named like `rec` or made on its video."""
    if options.part:
        wanted = f'"{options.part}"'
        chosen = [part for part in parts if part == options.part]
        chosen = chosen or [part for part in parts if folded(part) == folded(options.part)]
    elif len(parts) == 1:
        return next(iter(parts))
    else:
        wanted = rec.name
        chosen = _parts_about(parts, rec)
    if len(chosen) != 1:
        cause = f"holds work on {len(parts)} recordings, and {len(chosen) or 'none'} named like {wanted}"
        raise NeedsChoice(path, cause, "part", chosen or list(parts))
    return chosen[0]


def _parts_about(parts: Parts, rec: Recording) -> list[str]:
    """The closest kind of match that there is."""
    own = {folded(rec.name), *(media_name(camera.path) for camera in rec.cameras)}
    named = [part for part in parts if folded(part) == folded(rec.name)]
    filmed = [part for part, links in parts.items() if own.intersection(map(media_name, links))]
    alike = [part for part, links in parts.items() if any(is_called(name, own) for name in (part, *links))]
    return named or filmed or sorted(alike)


def assign_parts(parts: Parts, recordings: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each recording of a dataset with the parts made on its videos, or else the one named like it."""
    by_stem: dict[str, list[Path]] = {}
    for recording in recordings:
        by_stem.setdefault(media_name(recording.name), []).append(recording)
    filmed: dict[Path, dict[str, None]] = {}
    for part, links in parts.items():
        for link in links:
            stem = longest_stem(media_name(link), by_stem)
            for recording in by_stem.get(stem or "", []):
                filmed.setdefault(recording, {})[part] = None
    longest_first = sorted(parts, key=len, reverse=True)
    assigned = []
    for recording in recordings:
        if recording in filmed:
            assigned += [(recording, part) for part in filmed[recording]]
            continue
        named = (part for part in longest_first if is_called(part, [media_name(recording.name)]))
        if part := next(named, ""):
            assigned.append((recording, part))
    return assigned


def is_called(name: str, stems: Iterable[str]) -> bool:
    """Whether `name`, with or without a suffix, is one of these files' stems or how one begins."""
    forms = {folded(name), media_name(name)} - {""}
    return any(longest_stem(folded(stem), forms) for stem in stems)
