"""A team's vocabulary, task and assignments: TOML files in any folder above a recording."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from mocaviewer.errors import FileError, InputError
from mocaviewer.io import text
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.model.names import readable

VOCABULARY, TASK = "mocaviewer-vocabulary.toml", "mocaviewer-task.toml"
ASSIGNMENTS = "mocaviewer-assignments.toml"
VERSION = 1
_LIMIT = 4 * 2**20
_KEY = re.compile(r"[1-9]|(Shift\+)?[A-Z]")
_KEPT_KEYS = ("Q", "W", "T")

Count = Annotated[int, Meta(ge=0)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A misspelt rule must not pass for no rule."""


class _Vocabulary(_Strict, frozen=True):
    version: int = VERSION
    events: list[str] = []
    labels: dict[str, str] | list[str] = {}
    keys: dict[str, str] = {}


@dataclass(frozen=True)
class Coding:
    """How a vocabulary's labels are coded: the `keys` chosen for some, and those that are `events`."""

    keys: Mapping[str, str] = field(default_factory=dict)
    events: frozenset[str] = frozenset()

    def renamed(self, old: str, new: str) -> "Coding":
        """With `new` coded as `old` was."""
        keys = dict(self.keys)
        if old in keys:
            keys[new] = keys.pop(old)
        events = self.events
        if old in events:
            events = events - {old} | {new}
        return Coding(keys, events)


class Question(_Strict, frozen=True):
    """Any of `answers`, or a number `between` two, is right. Without either, any answer is."""

    text: str
    answers: tuple[str | bool | float, ...] = ()
    between: tuple[float, float] | None = None
    recording: str = ""


class Task(_Strict, frozen=True):
    """The rules of an assignment. A limit of 0 is no limit. `minimum_counts` are by recording.

    `leads` are not held to `blind` or `proposals`. `pay` is for each recording that passes.
    """

    version: int = VERSION
    instructions: str = ""
    blind: bool = False
    letters_only: bool = False
    max_words: Count = 0
    vocabulary_only: bool = False
    require_subject: bool = False
    minimum_count: Count = 0
    minimum_counts: dict[str, Count] = {}
    max_attempts: Count = 0
    proposals: bool = True
    leads: tuple[str, ...] = ()
    pay: Amount = 0.0
    pay_per_item: Amount = 0.0
    questions: tuple[Question, ...] = ()

    def is_led_by(self, name: str) -> bool:
        return name.casefold() in (lead.casefold() for lead in self.leads)


class _Assignments(_Strict, frozen=True):
    version: int = VERSION
    people: dict[str, list[str]] = {}
    left: list[str] = []


Content = TypeVar("Content", _Vocabulary, Task, _Assignments)


def find(name: str, start: Path) -> Path | None:
    """The nearest file of that name in or above `start`."""
    return next((folder / name for folder in (start, *start.parents) if (folder / name).is_file()), None)


def read_task(path: Path) -> Task:
    return _read(path, Task)


def encode_task(task: Task) -> bytes:
    return msgspec.toml.encode({"version": VERSION} | msgspec.to_builtins(task))


def read_assignments(path: Path) -> dict[str, list[str]]:
    """Each person's recordings, by their paths below the file's folder."""
    return decode_assignments(text.read_bytes(path, _LIMIT), path)


def read_leavers(path: Path) -> list[str]:
    """Those in a file of assignments who have left, and only keep what they have handed in."""
    return _read(path, _Assignments).left


def decode_assignments(content: bytes, path: Path) -> dict[str, list[str]]:
    people = _decode(content.decode("utf-8-sig", "replace"), path, _Assignments).people
    for recording in (each for own in people.values() for each in own):
        if PureWindowsPath(recording).anchor or ".." in PureWindowsPath(recording).parts:
            raise FileError(path, f'"{recording}" must be a path below its own folder')
    return {name: [each.replace("\\", "/") for each in own] for name, own in people.items()}


def encode_assignments(people: Mapping[str, list[str]], left: Sequence[str] = ()) -> bytes:
    listed = {name: list(map(readable, own)) for name, own in people.items()}
    return msgspec.toml.encode({"version": VERSION, "left": list(left), "people": listed})


def write_assignments(path: Path, people: Mapping[str, list[str]], left: Sequence[str] = ()) -> None:
    write_atomically(path, encode_assignments(people, left))


def read_vocabulary(path: Path) -> dict[str, str]:
    """Colour by label, in the order of the number keys. A colour that is "" is left to the window."""
    colours = _read(path, _Vocabulary).labels
    if isinstance(colours, list):
        colours = dict.fromkeys(colours, "")
    for label, colour in colours.items():
        if colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise FileError(path, f'the colour of "{label}" must look like "#56b4e9", not "{colour}"')
    return colours


def read_coding(path: Path) -> Coding:
    """The keys and the events that a vocabulary names."""
    vocabulary = _read(path, _Vocabulary)
    for label in (*vocabulary.keys, *vocabulary.events):
        if label not in vocabulary.labels:
            raise FileError(path, f'names "{label}" among its keys or events, but not among its labels')
    try:
        return Coding(checked_keys(vocabulary.keys), frozenset(vocabulary.events))
    except InputError as error:
        raise FileError(path, f"cannot be used: {error}") from error


def checked_keys(keys: Mapping[str, str]) -> dict[str, str]:
    """The keys by label, spelt as in "R", "Shift+R" or "7"."""
    labels_by_key: dict[str, str] = {}
    for label, typed in keys.items():
        key = typed.replace(" ", "").title()
        if not _KEY.fullmatch(key):
            raise InputError(
                f'the key of "{label}" must be a letter, Shift+ a letter, or 1 to 9, not "{typed}"'
            )
        if key in _KEPT_KEYS:
            raise InputError(
                f'"{label}" cannot have the key {key}, since Q, W and T mark intervals and events'
            )
        if key in labels_by_key:
            raise InputError(f'"{labels_by_key[key]}" and "{label}" both have the key {key}')
        labels_by_key[key] = label
    return {label: key for key, label in labels_by_key.items()}


def write_vocabulary(path: Path, colours: dict[str, str], coding: Coding | None = None) -> None:
    """Without `coding`, the labels keep what the file says of them."""
    if coding is None and path.exists():
        coding = read_coding(path)
    coding = coding or Coding()
    content: dict[str, object] = {"version": VERSION}
    events = [label for label in colours if label in coding.events]
    if events:
        content["events"] = events
    content["labels"] = colours
    keys = {label: key for label, key in coding.keys.items() if label in colours}
    if keys:
        content["keys"] = keys
    write_atomically(path, msgspec.toml.encode(content))


def _read(path: Path, kind: type[Content]) -> Content:
    return _decode(text.read_text(path, limit=_LIMIT), path, kind)


def _decode(toml: str, path: Path, kind: type[Content]) -> Content:
    try:
        content = tomllib.loads(toml)
        version = content.get("version")
        if isinstance(version, int) and version > VERSION:
            raise FileError(path, f"is for a newer mocaviewer (format {version}); upgrade")
        return msgspec.convert(content, kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise FileError(path, f"cannot be used: {error}") from error
