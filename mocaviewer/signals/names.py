"""Find a signal by its name.

A name is one of the recording's own, `NAME.derivation` or `derivation(NAME,...)`. Labs put dots, commas,
brackets and spaces in their names, so a name is not split into tokens. Each way to read it is tried
against the names that the recording really has.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations, pairwise
from math import inf

from mocaviewer.errors import InputError
from mocaviewer.io import anatomy
from mocaviewer.model import Recording, Signal
from mocaviewer.model.tiers import folded
from mocaviewer.signals.derivations import DERIVATIONS, Derivation
from mocaviewer.signals.deriving import components_of, derive
from mocaviewer.signals.entry import SignalEntry
from mocaviewer.signals.sound import SOUND_VIEWS, sound_signals
from mocaviewer.signals.sources import own_signals
from mocaviewer.wording import first_few

# Limits on the name of a derived signal, which bound the ways to read it.
_MOST_CHARACTERS, _MOST_COMMAS = 400, 24
_MOST_LISTED = 12


def listed_signals(rec: Recording) -> list[SignalEntry]:
    """Each of the recording's own signals, followed by its components and, for a point, its speed."""
    own = _with_sound(rec)
    entries = []
    for entry in own.values():
        parts = components_of(entry)
        if entry.is_point:
            parts.append(derive(DERIVATIONS["speed"], [entry]))
        entries.append(entry)
        entries += [part for part in parts if part.name not in own]
    return entries


def _with_sound(rec: Recording) -> dict[str, SignalEntry]:
    own = own_signals(rec)
    for entry in sound_signals(rec):
        own.setdefault(entry.name, entry)
    return own


def signal_names(rec: Recording) -> tuple[str, ...]:
    return tuple(entry.name for entry in listed_signals(rec))


def side_of(rec: Recording, entry: SignalEntry) -> str:
    """The side of the body, "Left" or "Right", that all of a signal comes from; otherwise ""."""
    known = anatomy.sides([*rec.marker_names, *(channel.name for channel in rec.channels)])
    found = {known.get(origin.name, "") for origin in entry.origins}
    if len(found) > 1:
        return ""
    return found.pop()


def find_signal(rec: Recording, name: str) -> SignalEntry:
    """The signal that `name` stands for, with its name as the recording spells it. Nothing is computed.

    Raises
    ------
    InputError
        If there is none, or more than one.
    """
    if not isinstance(name, str):
        raise InputError(f'a signal is named by text, such as "PALM.z", not by {type(name).__name__} values')
    own = own_signals(rec)
    # Telling whether there is sound takes opening the videos, which other names should not wait for.
    if any(word in name.casefold() for word in ("sound", *SOUND_VIEWS)):
        own = _with_sound(rec)
    if name not in own and (len(name) > _MOST_CHARACTERS or name.count(",") > _MOST_COMMAS):
        raise InputError(
            f"a signal's name can have at most {_MOST_CHARACTERS} characters and {_MOST_COMMAS} commas"
        )
    try:
        return _Parser(own).read(name)
    except _Unknown as unknown:
        raise InputError(f"{rec.name} has {_what_is_missing(own, unknown.name)}") from None


def entry_for(rec: Recording, signal: str | Signal | None) -> SignalEntry | None:
    """The entry of a signal that a caller gave by name or as values; None if they gave none."""
    if signal is None or signal == "":
        return None
    if not isinstance(signal, Signal):
        return find_signal(rec, signal)
    if not (len(signal.values) and 0 < signal.rate < inf):
        raise InputError(f'the signal "{signal.name}" needs values and a positive rate')
    return SignalEntry.of(signal)


class _Unknown(InputError):
    """A part of a name that stands for nothing. Near misses are looked for only if no reading works."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class _Parser:
    def __init__(self, own: dict[str, SignalEntry]) -> None:
        self._own = own
        self._outcomes: dict[str, SignalEntry | InputError] = {}

    def read(self, text: str) -> SignalEntry:
        if text not in self._outcomes:
            try:
                self._outcomes[text] = self._read_afresh(text)
            except InputError as error:
                self._outcomes[text] = error
        outcome = self._outcomes[text]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome

    def _read_afresh(self, text: str) -> SignalEntry:
        """An exact name comes first, then a derived signal, then a name that is loosely typed."""
        if text in self._own:
            return self._own[text]
        text = text.strip()
        if text in self._own:
            return self._own[text]
        try:
            return self._derived(text)
        except InputError:
            meant = self._loosely_named(text)
            if meant is None:
                raise
            return meant

    def _derived(self, text: str) -> SignalEntry:
        if len(text) > 2 and text[0] == text[-1] == '"':
            return self.read(text[1:-1])
        base, dot, suffix = text.rpartition(".")
        derivation = DERIVATIONS.get(suffix.casefold())
        if base and dot and derivation:
            if len(derivation.inputs) > 1:
                raise _misused(derivation)
            return self._apply(derivation, [base])
        # A table's columns "gyr_x", "gyr_y" and "gyr_z" are read as one signal, "gyr".
        column = re.fullmatch(r"(.+)[_ ]([xyz])", text, re.IGNORECASE)
        if column and self._loosely_named(column[1]):
            return self._apply(DERIVATIONS[column[2].lower()], [column[1]])
        word, bracket, rest = text.partition("(")
        derivation = DERIVATIONS.get(word.strip().casefold())
        if derivation and bracket and rest.endswith(")"):
            return self._call(derivation, rest[:-1])
        raise _Unknown(text)

    def _call(self, derivation: Derivation, arguments: str) -> SignalEntry:
        counts = [len(derivation.inputs)]
        if derivation.parameter:
            counts.append(len(derivation.inputs) + 1)
        readings = []
        problem = _misused(derivation)
        for parts in _splits(arguments, counts):
            try:
                readings.append(self._apply(derivation, parts))
            except InputError as error:
                # Of the readings that fail, the one to explain is that which a person would see in it.
                if parts == _split_outside_brackets(arguments):
                    problem = error
        if len(readings) > 1:
            raise InputError(f"this can mean {readings[0].name} or {readings[1].name}; write one of these")
        if not readings:
            raise problem
        return readings[0]

    def _apply(self, derivation: Derivation, arguments: list[str]) -> SignalEntry:
        count = len(derivation.inputs)
        inputs = [self.read(argument) for argument in arguments[:count]]
        value = None
        if len(arguments) > count:
            try:
                value = float(arguments[count])
            except ValueError:
                raise InputError(f'"{arguments[count]}" in {derivation.usage} must be a number') from None
        entry = derive(derivation, inputs, value)
        if entry.name in self._own:
            # A channel is called that, so the name would lead to the channel when it is read again.
            return replace(entry, name=f"{derivation.name}({','.join(arguments)})")
        return entry

    def _loosely_named(self, text: str) -> SignalEntry | None:
        """The one signal of that name but for letter case, or else but for its "subject:" too."""
        wanted = folded(text)
        names = [name for name in self._own if folded(name) == wanted]
        if not names:
            names = [name for name in self._own if folded(name.rpartition(":")[2]) == wanted]
        if len(names) > 1:
            raise InputError(f'"{text}" can mean {_alternatives(names)}')
        if not names:
            return None
        return self._own[names[0]]


def _misused(derivation: Derivation) -> InputError:
    return InputError(f"{derivation.name} is written as {derivation.usage}")


def _splits(text: str, counts: list[int]) -> Iterator[list[str]]:
    """Every way to split `text` at commas into one of these numbers of parts."""
    commas = [k for k, character in enumerate(text) if character == ","]
    for count in counts:
        for chosen in combinations(commas, count - 1):
            edges = [-1, *chosen, len(text)]
            yield [text[before + 1 : after] for before, after in pairwise(edges)]


def _split_outside_brackets(text: str) -> list[str]:
    parts = [""]
    depth = 0
    for character in text:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _what_is_missing(own: dict[str, SignalEntry], name: str) -> str:
    """Such as 'no signal "PLAM"; did you mean "PALM"?'."""
    missing = f'no signal "{name}"'
    if not own:
        return f"{missing}, nor any other"
    candidates = list(own)
    base, _, _ = name.rpartition(".")
    if base:
        candidates += [f"{base}.{each}" for each in DERIVATIONS if folded(base) in map(folded, own)]
    word, bracket, rest = name.partition("(")
    if bracket:
        candidates += [f"{each}({rest}" for each in get_close_matches(word.casefold(), DERIVATIONS)]
    by_folded = {folded(each): each for each in candidates if folded(each) != folded(name)}
    near = [each for each in by_folded if name.strip() and folded(name) in each]
    near = near[:3] or get_close_matches(folded(name), by_folded)
    if near:
        return f"{missing}; did you mean {_alternatives([by_folded[each] for each in near])}?"
    return f"{missing}; it has {first_few(list(own), _MOST_LISTED)}"


def _alternatives(names: list[str]) -> str:
    return " or ".join(f'"{name}"' for name in names)
