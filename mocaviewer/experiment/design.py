"""The settings of an experiment, and the TOML file that holds them."""

import difflib
import os
import re
import textwrap
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import msgspec
import tomli_w
from msgspec import Meta

from mocaviewer.errors import FileError, InputError
from mocaviewer.experiment.conditions import WORDS, Condition, parse_condition
from mocaviewer.io.dataset import absolute
from mocaviewer.io.listing import on_disk
from mocaviewer.io.store.outputs import write_atomically
from mocaviewer.io.text import read_text
from mocaviewer.model.names import readable

FORMAT = 2
# What version 1 did by default. A file or a run of that version keeps its trials by these.
VERSION_1_DEFAULTS = {"match_durations": False, "catch_every": 0}
_VERSION_1_IN_WORDS = {"match_durations": "unmatched durations", "catch_every": "no catch trials"}
MAX_CONDITIONS = 24
MAX_TRIALS = 10_000
# A shortest response above this many seconds was meant as milliseconds, and would void every answer.
_MAX_SHORTEST_RESPONSE = 10
KEYS = ("Left", "Right", "Up", "Down", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
INSTRUCTIONS = (
    "You will see three movements side by side.\n"
    "The one in the middle is the Target. It shows the same action as A or as B.\n\n"
    "Decide which, as accurately and as quickly as you can."
)
CONSENT = (
    "This study records your participant id, your answers and their times, your browser and screen size.\n"
    "Taking part is voluntary. You can stop at any time by closing this page."
)
# These change nothing that a participant sees in a trial.
_NO_DIFFERENCE = ("dataset", "shortest_response", "consent", "completion_code", "send_to")

Seconds = Annotated[float, Meta(ge=0, le=600)]
Count = Annotated[int, Meta(ge=0, le=MAX_TRIALS)]


class Design(msgspec.Struct, frozen=True, kw_only=True):
    """`HELP` explains each setting. `changed` gives a checked copy."""

    dataset: str = ""
    actions: tuple[str, ...] = ()
    trials: Annotated[int, Meta(ge=1, le=MAX_TRIALS)] = 120
    trials_per_pair: Count = 0
    seed: Annotated[int, Meta(ge=0)] = 1
    match_durations: bool = True
    duration_ratio: Annotated[float, Meta(ge=1, le=10)] = 1.25
    other_recording: bool = True
    scenes: bool = False
    shortest: Seconds = 0.25
    longest: Seconds = 5.0
    longest_gap: Seconds = 0.1
    figure: Literal["skeleton", "points", "video"] = "skeleton"
    inverted: bool = False
    azimuth: Annotated[float, Meta(ge=-360, le=360)] = -40.0
    elevation: Annotated[float, Meta(ge=-90, le=90)] = 18.0
    centred: bool = True
    camera: str = "Lateral"
    loop: bool = True
    blank: Seconds = 0.2
    random_start: bool = True
    conditions: Annotated[tuple[str, ...], Meta(max_length=MAX_CONDITIONS)] = ()
    order: Literal["blocked", "interleaved"] = "blocked"
    fixation: Seconds = 0.5
    time_limit: Seconds = 0.0
    pause: Seconds = 0.5
    practice: Count = 6
    break_every: Count = 40
    catch_every: Count = 20
    shortest_response: Annotated[float, Meta(ge=0, le=_MAX_SHORTEST_RESPONSE)] = 0.2
    key_a: str = "Left"
    key_b: str = "Right"
    instructions: str = INSTRUCTIONS
    consent: str = CONSENT
    completion_code: str = ""
    send_to: str = "download"

    def __post_init__(self) -> None:
        # A design is stored as text, which cannot hold a name that is not UTF-8. `on_disk` finds it again.
        msgspec.structs.force_setattr(self, "dataset", readable(self.dataset))

    def changed(self, /, **settings: Any) -> Self:
        """A copy with other settings.

        Parameters
        ----------
        **settings
            By their names in a design file, such as `trials=20`.

        Raises
        ------
        InputError
            If a setting is unknown, or its value cannot be used.
        """
        values = msgspec.structs.asdict(self) | settings
        for name in settings:
            _check_name(name)
        for name in ("key_a", "key_b"):
            values[name] = str(values[name]).strip().title()
        for name in ("figure", "order"):
            values[name] = str(values[name]).strip().lower()
        for name in ("camera", "completion_code", "send_to"):
            values[name] = str(values[name]).strip()
        for name in ("actions", "conditions"):
            if isinstance(values[name], str):
                values[name] = [each.strip() for each in values[name].split(",") if each.strip()]
        if values["send_to"].lower() in ("download", "jatos"):
            values["send_to"] = values["send_to"].lower()
        try:
            design = msgspec.convert(values, type(self))
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$.")
            name = re.split(r"\W", place)[0]
            raise InputError(f"{name} cannot be {values[name]!r} ({cause}). {HELP[name]}") from error
        design._check()
        return design

    def looks(self) -> dict[str, Condition]:
        """The conditions by name. Without any, the design's own look is the one, and its name is empty."""
        own = Condition("", self.figure, self.inverted, self.azimuth, self.elevation, self.camera)
        if not self.conditions:
            return {"": own}
        looks: dict[str, Condition] = {}
        for text in self.conditions:
            condition = parse_condition(text, own)
            if condition.name in looks:
                raise InputError(f'two conditions are called "{condition.name}"')
            for other in looks.values():
                if replace(other, name=condition.name) == condition:
                    raise InputError(f'the conditions "{other.name}" and "{condition.name}" look the same')
            looks[condition.name] = condition
        return looks

    def differences(self, other: "Design") -> dict[str, tuple[Any, Any]]:
        """Both values of each setting that differs, among those that make the trials what they are."""
        differences = {}
        for name in HELP:
            mine, theirs = getattr(self, name), getattr(other, name)
            if mine != theirs and name not in _NO_DIFFERENCE:
                differences[name] = mine, theirs
        return differences

    def _check(self) -> None:
        """Refuse what the settings' types alone allow."""
        for key in (self.key_a, self.key_b):
            if key not in KEYS:
                raise InputError(f'"{key}" is no answer key; use a letter, a digit, Left, Right, Up or Down')
        if self.key_a == self.key_b:
            raise InputError("A and B need different keys")
        if self.shortest > self.longest:
            raise InputError("the shortest instance cannot be longer than the longest")
        count = len(self.looks())
        if self.trials < count and not self.trials_per_pair:
            raise InputError(f"{count} conditions need at least {count} trials")
        if not re.fullmatch(r"download|jatos|https?://[^\s/]+\S*|/\S*", self.send_to):
            raise InputError(f"send_to cannot be {self.send_to!r}. {HELP['send_to']}")


def _check_name(name: str) -> None:
    if name in HELP:
        return
    if name in WORDS:
        raise InputError(f'"{name}" is a condition, not a setting; write conditions = ["{name}"]')
    near = difflib.get_close_matches(name.lower(), HELP, n=1)
    if near:
        raise InputError(f'there is no setting "{name}"; is "{near[0]}" meant?')
    raise InputError(f'there is no setting "{name}"')


HELP = {
    "dataset": "The folder of recordings, from this file's folder.",
    "actions": "The actions to compare; none means all.",
    "trials": "Trials in total, shared among the conditions, without practice and catch trials.",
    "trials_per_pair": "Trials for each pair of actions in each condition; 0 means use the total.",
    "seed": "With the participant's id, it fixes every random choice.",
    "match_durations": "Use only triplets whose durations are alike.",
    "duration_ratio": "With matched durations, the most that a trial's longest may be of its shortest.",
    "other_recording": "Take the Target and its match from different recordings, if their durations allow.",
    "scenes": "Also use recordings of several actions for the actions that have recordings of their own.",
    "shortest": "Leave out instances shorter than this, in seconds.",
    "longest": "Leave out instances longer than this, in seconds.",
    "longest_gap": "Leave out instances in which a marker is missing for longer, in seconds.",
    "figure": 'What is shown: "skeleton", "points" or "video".',
    "inverted": "Turn the pictures upside down.",
    "azimuth": "The viewpoint's angle around the vertical, in degrees.",
    "elevation": "The viewpoint's angle above the floor, in degrees.",
    "centred": "Centre each figure in its place, so that where it stood in the room tells nothing.",
    "camera": "For video: the camera's name, or its number from 1.",
    "loop": "Repeat each stimulus until the answer; otherwise show it once.",
    "blank": "Seconds of blank between repeats.",
    "random_start": "Start each loop at a random point, so that the Target and its match are not in step.",
    "conditions": (
        'The ways in which each participant sees the stimuli, such as ["normal", "points inverted", '
        f'"side: azimuth=90"]. The words are {", ".join(WORDS)}, azimuth=, elevation= and camera=.'
    ),
    "order": 'Conditions come "blocked", in an order that is counterbalanced by id, or "interleaved".',
    "fixation": "Seconds of fixation cross before the stimuli.",
    "time_limit": "Seconds allowed for an answer; 0 means no limit.",
    "pause": "Seconds of empty screen after a trial.",
    "practice": "Practice trials with feedback, which are logged but not analysed.",
    "break_every": "Trials between breaks; 0 means no breaks.",
    "catch_every": "Add a catch trial, whose Target is a copy of A or B, per this many trials; 0 means none.",
    "shortest_response": "Answers quicker than this, in seconds, are logged but not scored.",
    "key_a": "The key that answers A: a letter, a digit, Left, Right, Up or Down.",
    "key_b": "The key that answers B.",
    "instructions": "What the participant reads first. The keys are shown under it.",
    "consent": "On the web: what the participant agrees to before anything is recorded.",
    "completion_code": "On the web: the code shown at the end, such as Prolific's; empty means make one.",
    "send_to": 'On the web: where the data goes. "download", "jatos", or an address starting https:// or /.',
}


def read_design(path: Path | str) -> Design:
    """Read a design.

    Parameters
    ----------
    path
        A TOML file. Settings that it leaves out take the defaults of its format.

    Returns
    -------
    Design
        Its `dataset` is an absolute path.
    """
    file = absolute(path)
    values = _read_values(file)
    try:
        version = values.pop("format", 1)
        if version not in (1, FORMAT):
            raise InputError(f"has format {version!r}, not {FORMAT}; it may be from a newer mocaviewer")
        if version == 1:
            values = VERSION_1_DEFAULTS | values
        design = Design().changed(**values)
        if not design.dataset:
            raise InputError('names no dataset; add a line such as dataset = "../MoCA"')
    except InputError as error:
        raise FileError(path, str(error)) from error
    return design.changed(dataset=str(absolute(file.parent / Path(design.dataset).expanduser())))


def format_note(path: Path | str) -> str:
    """What a design loses by not stating its format, or "" if nothing.

    Such a file cannot be told from one that was typed for version 1, whose runs must resume.
    """
    values = _read_values(absolute(path))
    losses = [words for name, words in _VERSION_1_IN_WORDS.items() if name not in values]
    if "format" in values or not losses:
        return ""
    return (
        f"The design has no format line, so it gets the old defaults: {' and '.join(losses)}. "
        f"Start it with format = {FORMAT} for a new study, or with format = 1 to keep these trials"
    )


def _read_values(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file, limit=2**20))
    except tomllib.TOMLDecodeError as error:
        raise FileError(file, f"is not a design in TOML: {error}") from error


def write_design(design: Design, path: Path | str) -> None:
    """Write every setting under its explanation.

    Parameters
    ----------
    design
        Its dataset is written relative to the file, so that the two can be moved together.
    path
        The TOML file to write.
    """
    dataset = str(absolute(on_disk(design.dataset)))
    with suppress(ValueError):  # On Windows there is no way from one drive to another.
        dataset = os.path.relpath(dataset, absolute(path).parent)
    parts = [f"# A motion similarity experiment for mocaviewer.\nformat = {FORMAT}\n"]
    for name, value in (msgspec.structs.asdict(design) | {"dataset": Path(dataset).as_posix()}).items():
        comment = textwrap.fill(HELP[name], 100, initial_indent="# ", subsequent_indent="# ")
        parts.append(f"{comment}\n{tomli_w.dumps({name: value}, multiline_strings=True)}")
    write_atomically(Path(path), readable("\n".join(parts)).encode())


def results_folder(design_file: Path) -> Path:
    """Where a design's runs go by default. The copy beside a run belongs to that run's folder."""
    if design_file.name.startswith("sub-") and design_file.with_suffix(".json").exists():
        return design_file.parent
    return design_file.with_name(f"{design_file.stem}-results")
