"""Share a dataset's recordings out among people, some of them to two, so that agreement can be measured."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mocaviewer.errors import InputError
from mocaviewer.io import project, team
from mocaviewer.io.dataset import absolute, find_recordings
from mocaviewer.io.listing import on_disk
from mocaviewer.io.store import submissions

OVERLAP = 0.2


@dataclass(frozen=True)
class Assignments:
    """Each person's recordings, and the folder whose file says so.

    Those who have `left` keep what they have handed in, and get no more.
    """

    folder: Path
    recordings: Mapping[str, tuple[Path, ...]]
    left: tuple[str, ...] = ()

    @property
    def people(self) -> list[str]:
        """Those who still take part."""
        return [name for name in self.recordings if name not in self.left]

    def of(self, name: str) -> tuple[Path, ...] | None:
        """None for someone who takes no part, such as the lead."""
        for person, recordings in self.recordings.items():
            if person.casefold() == name.casefold():
                return recordings
        return None

    def people_for(self, recording: Path) -> list[str]:
        return [person for person, recordings in self.recordings.items() if recording in recordings]


def assignments_for(start: Path) -> Assignments | None:
    """Those of the file in or above `start`."""
    file = project.find(project.ASSIGNMENTS, absolute(start))
    if file is None:
        return None
    listed = project.read_assignments(file)
    recordings = {
        name: tuple(on_disk(str(absolute(file.parent / each))) for each in own)
        for name, own in listed.items()
    }
    return Assignments(file.parent, recordings, tuple(project.read_leavers(file)))


def assign(folder: Path, names: Iterable[str], overlap: float = OVERLAP, *, seed: int = 0) -> Assignments:
    """Share out the folder's recordings among these people, and write that down in the folder.

    Whoever has a recording already, by assignment or by saved work, keeps it. So this can be run again
    when recordings are added, or when people join or leave. Those who leave keep only what they have
    handed in, which is then still paid and is not done again.
    """
    folder = absolute(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; recordings are assigned within a dataset")
    recordings = [entry.path for entry in find_recordings(folder, lone_videos=True)]
    earlier = assignments_for(folder) or Assignments(folder, {})
    known = [*earlier.recordings, *team.everyone(recordings)]
    people: list[str] = []
    for name in filter(str.strip, names):
        people.append(team.checked_name(name, [*people, *known]))
    people = list(dict.fromkeys(people))

    had = {}
    for recording in recordings:
        assigned = earlier.people_for(recording)
        involved = {*assigned, *team.annotators(recording)}
        staying = [name for name in people if name in involved]
        leaving = [name for name in assigned if name not in people and _has_handed_in(recording, name)]
        had[recording] = staying + leaving
    shares = share_out(had, people, overlap, seed)

    listed = {name: [each.relative_to(folder).as_posix() for each in own] for name, own in shares.items()}
    left = tuple(name for name in shares if name not in people)
    project.write_assignments(folder / project.ASSIGNMENTS, listed, left)
    return Assignments(folder, shares, left)


def _has_handed_in(recording: Path, name: str) -> bool:
    attempts = submissions.attempts(recording, name)
    return bool(attempts) and not attempts[-1].problems


def share_out(
    had: Mapping[Path, Sequence[str]], people: Sequence[str], overlap: float, seed: int
) -> dict[str, tuple[Path, ...]]:
    """Give every recording to one person and the share `overlap` of them to a second.

    `had` has the people who keep each recording; only `people` get more. Loads come out even, and so do
    the pairs of people.
    """
    if not people:
        raise InputError("name at least one annotator")
    if not 0 <= overlap <= 1:
        raise InputError(f"the overlap is a share from 0 to 1, such as 0.2, not {overlap:g}")

    given = {recording: list(names) for recording, names in had.items()}
    # At random, so that neither a person nor the overlap gets only one action or one day's takes.
    order = list(given)
    random.Random(seed).shuffle(order)
    wanted = 0
    if overlap and len(people) > 1:
        wanted = max(round(overlap * len(order)), 1)
    # Those that nobody has yet get two people first.
    single = [each for each in order if len(given[each]) < 2]
    single.sort(key=lambda each: len(given[each]))
    already_doubled = len(order) - len(single)
    doubled = set(single[: max(0, wanted - already_doubled)])

    load = Counter(name for names in given.values() for name in names)
    pairs = Counter(frozenset(names) for names in given.values() if len(names) == 2)
    for recording in sorted(order, key=lambda each: each not in doubled):
        names = given[recording]
        needed = 1
        if recording in doubled:
            needed = 2
        while len(names) < needed:
            free = [name for name in people if name not in names]
            chosen = min(free, key=lambda name: (load[name], pairs[frozenset([*names, name])]))
            names.append(chosen)
            load[chosen] += 1
            if len(names) == 2:
                pairs[frozenset(names)] += 1
    everyone = dict.fromkeys([*people, *load])
    return {name: tuple(each for each in given if name in given[each]) for name in everyone}
