"""Write the static site. Its scripts are in resources/web; all that they show is decided here."""

import hashlib
import shutil
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

import msgspec

from mocaviewer import __version__
from mocaviewer.errors import InputError
from mocaviewer.experiment import record, wording
from mocaviewer.experiment.chance import Chance
from mocaviewer.experiment.clips import Stimulus
from mocaviewer.experiment.conditions import counterbalanced_orders
from mocaviewer.experiment.design import CONSENT, Design
from mocaviewer.experiment.observers import Observers
from mocaviewer.experiment.plan import FEEDBACK_SECONDS, Plan, participant_id
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import load_pool
from mocaviewer.experiment.web import returns
from mocaviewer.experiment.web.stimuli import WebStimuli
from mocaviewer.io.store.outputs import check_empty, filling, make_folder
from mocaviewer.locations import RESOURCES
from mocaviewer.progress import Progress, no_progress
from mocaviewer.wording import counted

PLANS = 48
MAX_PLANS = 2000

Numbers = dict[tuple[Stimulus, str], int]
"""What the page calls each stimulus in each condition."""


@dataclass(frozen=True)
class Site:
    """What was written, and what the experimenter should know before publishing it."""

    page: Path
    plans: int
    completion_code: str
    notes: tuple[str, ...]

    def __str__(self) -> str:
        plans = counted(self.plans, "plan")
        summary = f"Wrote {self.page} with {plans}. The completion code is {self.completion_code}."
        return " ".join([summary, *(f"{note}." for note in self.notes)])


def export_site(
    design: Design,
    folder: Path | str,
    *,
    plans: int = PLANS,
    participants: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Site:
    """Write the experiment as a static site, wholly or not at all.

    Parameters
    ----------
    design
        The experiment.
    folder
        New or empty.
    plans
        How many to make, those of the ids 01, 02 and so on. It is rounded up until each order of
        the conditions has as many as any other.
    participants
        Make these ids' plans instead.
    progress
        Called with the fraction done.

    Returns
    -------
    Site
        Its `page`, its `completion_code`, and `notes` on what to see to before publishing it.
    """
    folder = Path(folder)
    check_empty(folder)
    ids = _ids(design, plans, participants)
    pool = load_pool(design)
    observers = Observers(pool)
    fingerprints = pool.fingerprints()
    # The record goes to the participant's browser, which need not learn the experimenter's folders.
    public = design.changed(dataset="", completion_code="")
    runs = []
    for done, participant in enumerate(ids):
        progress(0.5 * done / len(ids))
        plan = replace(make_plan(pool, participant), design=public, notes=())
        models = observers.answers(plan.sequence)
        runs.append(record.Run(record.FORMAT, __version__, plan, fingerprints, models))

    # The name under which browsers keep unfinished runs, so that another study never resumes them.
    digest = hashlib.sha256(msgspec.json.encode([runs[0].plan, fingerprints, ids])).hexdigest()
    code = design.completion_code or digest[-8:].upper()
    numbers = _numbers([run.plan for run in runs], digest)
    stimuli = WebStimuli(pool)
    with filling(folder) as draft:
        _copy_page(draft, design)
        _write_data(draft, "study", _study(design, digest[:16], ids, code))
        for number, run in enumerate(runs, 1):
            trials = _trials(run.plan, numbers)
            _write_data(draft, f"plans/{number}", {"trials": trials, "packed": returns.pack(run)})
        for (stimulus, condition), number in numbers.items():
            progress(0.5 + 0.5 * (number - 1) / len(numbers))
            _write_data(draft, f"stimuli/{number}", stimuli.describe(stimulus, condition))
    progress(1.0)
    return Site(folder / "index.html", len(ids), code, _notes(design))


def _ids(design: Design, plans: int, participants: Sequence[str]) -> list[str]:
    if participants:
        return [participant_id(each) for each in participants]
    if not 1 <= plans <= MAX_PLANS:
        raise InputError(f"a site holds from 1 to {MAX_PLANS:,} plans")
    orders = len(counterbalanced_orders(len(design.looks())))
    count = ceil(plans / orders) * orders
    return [participant_id(f"{number:02}") for number in range(1, count + 1)]


def _numbers(plans: Sequence[Plan], seed: str) -> Numbers:
    """In a random order, so that instances of one action do not have neighbouring numbers."""
    trials = [trial for plan in plans for trial in plan.sequence]
    shown = dict.fromkeys((each, trial.condition) for trial in trials for each in trial.stimuli)
    return {each: number for number, each in enumerate(Chance(seed).shuffled(shown), 1)}


def _study(design: Design, name: str, ids: Sequence[str], code: str) -> dict[str, Any]:
    return {
        "format": returns.FORMAT,
        "name": name,
        "ids": [each.removeprefix("sub-").lower() for each in ids],
        "sendTo": design.send_to,
        "code": b64encode(code.encode()).decode(),
        "keys": [wording.browser_key(design.key_a), wording.browser_key(design.key_b)],
        "keyNames": [wording.key_name(design.key_a), wording.key_name(design.key_b), ""],
        "places": wording.PLACES,
        "loop": design.loop,
        "blank": design.blank,
        "fixation": design.fixation,
        "timeLimit": design.time_limit,
        "pause": design.pause,
        "feedback": FEEDBACK_SECONDS,
        "text": {
            "consent": design.consent.strip(),
            "instructions": wording.instructions(design),
            "begin": wording.begin(practice=design.practice > 0),
            "goOn": wording.GO_ON,
            "thanks": wording.THANKS,
        },
    }


def _trials(plan: Plan, numbers: Numbers) -> list[dict[str, Any]]:
    """Only practice says which answer is right, for its feedback."""
    trials = []
    for position, trial in enumerate(plan.sequence):
        entry: dict[str, Any] = {
            "stimuli": [numbers[each, trial.condition] for each in trial.stimuli],
            "starts": trial.starts,
            "progress": plan.progress(position),
        }
        if trial.practice:
            entry["feedback"] = {
                "A": wording.feedback("A", trial.correct),
                "B": wording.feedback("B", trial.correct),
                "none": wording.feedback(None, trial.correct),
            }
        elif position == len(plan.practice) > 0:
            entry["page"] = wording.PRACTICE_OVER
        elif position in plan.breaks:
            entry["page"] = wording.take_a_break(plan, position)
        trials.append(entry)
    return trials


def _copy_page(draft: Path, design: Design) -> None:
    for source in (RESOURCES / "web").rglob("*.*"):
        copy = draft / source.relative_to(RESOURCES / "web")
        make_folder(copy.parent)
        shutil.copyfile(source, copy)
    if design.send_to == "jatos":  # JATOS itself serves this script.
        page = draft / "index.html"
        page.write_bytes(
            page.read_bytes().replace(b"</head>", b'  <script src="jatos.js"></script>\n</head>')
        )


def _write_data(draft: Path, name: str, content: dict[str, Any]) -> None:
    """As a script, which is the only data that a page opened from a file may load."""
    path = draft / f"{name}.js"
    make_folder(path.parent)
    path.write_bytes(b"deliver(" + msgspec.json.encode(content) + b");\n")


def _notes(design: Design) -> tuple[str, ...]:
    notes = []
    if design.consent.strip() in ("", CONSENT):
        notes.append("Set consent to the text that your ethics approval asks for")
    if design.send_to == "download":
        notes.append("Participants download their data and must pass it on to you; send_to changes that")
    return tuple(notes)
