"""`mocaviewer propose`: propose cuts for a recording or a folder, and save the chosen ones."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli import propose_gait, propose_tier
from mocaviewer.cli.folders import for_each_recording
from mocaviewer.cli.options import load_recording
from mocaviewer.cli.output import exit_status, print_json, print_table, terminal_progress
from mocaviewer.cli.propose_options import SETTINGS, add_propose_options
from mocaviewer.cli.propose_samples import chosen_examples, chosen_range
from mocaviewer.errors import FileError, InputError
from mocaviewer.progress import Progress

if TYPE_CHECKING:
    from mocaviewer.io.dataset import Entry
    from mocaviewer.model import Event, Interval, Recording
    from mocaviewer.proposals import Proposal

_RECORDING_SUFFIXES = (".mat", ".c3d")


def configure(parser: argparse.ArgumentParser) -> None:
    add_propose_options(parser)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.io.dataset import find_recordings

    _check_options(args)
    # The recordings among which to look for one to follow, if --like names a folder.
    args.takes = None
    if args.like and args.like.is_dir():
        args.takes = find_recordings(args.like)
    if args.path.is_dir():
        return _run_on_folder(args)
    result = _handle(args, args.path, args.output)
    if args.json:
        print_json(result)
    elif args.gait:
        propose_gait.print_events(result)
    else:
        _print_proposals(result, args.choose)
    return 0


def _check_options(args: argparse.Namespace) -> None:
    if _extrema_settings(args) and args.minima is None and args.maxima is None:
        raise InputError("--min-spacing, --prominence and --smoothing need --minima or --maxima")
    if (args.heels or args.toes or args.markers_only) and not args.gait:
        raise InputError("--heels, --toes and --markers-only need --gait")
    if args.gait and args.choose > 1:
        raise InputError("--gait gives one proposal; --markers-only leaves the force plates out of it")
    if args.like and not args.like.exists():
        raise FileError(args.like, "no such file or folder")
    if args.tier and not (args.follow or args.like):
        raise InputError("--tier needs --follow or --like")
    if args.choose < 1:
        raise InputError(f"--choose counts from 1, so it cannot be {args.choose}")


def _extrema_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in SETTINGS if getattr(args, name) is not None}


def _run_on_folder(args: argparse.Namespace) -> int:
    if args.examples or args.example_frames:
        raise InputError("--examples are samples of one recording; for a folder, use --like or --follow")
    if args.output and args.output.is_file():
        raise FileError(args.output, "is a file; a folder of recordings needs a folder")

    def handle(entry: "Entry", _: Progress) -> dict[str, Any]:
        return _handle(args, entry.path, _output_for(args, entry.path))

    results, errors = for_each_recording(args.path, "proposing", handle, output=args.output)
    if args.json:
        print_json({"recordings": results, "errors": errors})
    elif results:
        _print_folder(args, results)
    return exit_status(errors)


def _output_for(args: argparse.Namespace, path: Path) -> Path | None:
    """Where the copy of one of a folder's recordings goes, if anywhere."""
    from mocaviewer.io.dataset import absolute

    if args.output is None:
        return None
    output: Path = args.output / path.relative_to(absolute(args.path))
    if output.suffix.lower() in _RECORDING_SUFFIXES:
        return output
    if args.gait:
        return output.with_name(f"{output.name}.c3d")
    return output.with_name(f"{output.name}.mat")


def _handle(args: argparse.Namespace, path: Path, output: Path | None) -> dict[str, Any]:
    from mocaviewer.io.store.outputs import check_output

    if output:
        is_recording = output.suffix.lower() in _RECORDING_SUFFIXES
        check_output(output, overwrite=args.overwrite, as_recording=is_recording)
    rec = load_recording(args, path)
    added = 0
    try:
        examples = chosen_examples(args, rec)
        like = _take_to_follow(args, path)
        proposals = _propose(args, rec, examples, like)
        if proposals and args.choose > len(proposals):
            raise InputError(f"--choose must be from 1 to {len(proposals)}, not {args.choose}")
        if output or args.save:
            rec, added = _with_proposal(args, rec, proposals, examples, like)
            _save(args, rec, output, added)
    except InputError as error:
        raise FileError(path, str(error)) from error
    saved_to = output
    if added and not output:
        saved_to = path
    listed = [_as_json(rec, proposal) for proposal in proposals]
    return {"recording": rec.name, "path": path, "proposals": listed, "added": added, "output": saved_to}


def _as_json(rec: "Recording", proposal: "Proposal") -> dict[str, Any]:
    from mocaviewer.proposals.proposal import AXIS_NAMES

    axis = None
    if proposal.axis is not None:
        axis = AXIS_NAMES[proposal.axis]
    fields: dict[str, Any] = {
        "description": proposal.description,
        "index": proposal.cuts + 1,
        "frames": [rec.frame_number(cut) for cut in proposal.cuts.tolist()],
        "confidence": proposal.confidence.round(2),
        "marker": proposal.marker,
        "axis": axis,
        "kind": proposal.kind,
        "signal": proposal.signal,
        "curve": proposal.curve,
        "items": [_item_as_json(item) for item in proposal.items],
    }
    if proposal.items:
        fields["events"] = propose_gait.events_as_json(rec, proposal)
    return fields


def _item_as_json(item: "Interval | Event") -> dict[str, Any]:
    from mocaviewer.editing.tier_edits import extent

    start, stop = extent(item)
    return {"start": start + 1, "stop": stop + 1, "label": item.label, "subject": item.subject}


def _propose(
    args: argparse.Namespace, rec: "Recording", examples: Sequence[int] | None, like: "Recording | None"
) -> list["Proposal"]:
    from mocaviewer.proposals import propose

    within = chosen_range(args, rec)
    if args.gait:
        return propose_gait.proposals_for(args, rec, within)
    progress = terminal_progress("measuring the video's motion")
    signal = args.signal
    if args.marker:
        signal = rec.marker_names[rec.marker_column(args.marker)]
    if args.dynamic_instants:
        return propose(rec, "instants", signal=signal, within=within, progress=progress)
    for kind, typed in (("minima", args.minima), ("maxima", args.maxima)):
        if typed is not None:
            signal = _extrema_signal(rec, signal, typed, within, progress)
            settings = _extrema_settings(args) | {"kind": kind}
            return propose(rec, "extrema", signal=signal, within=within, settings=settings, progress=progress)

    if args.tier:
        tier = propose_tier.tier_named(args.tier, rec, like)
        return propose(rec, signal=signal, like=like, within=within, tier=tier, progress=progress)
    if args.follow:
        examples = rec.index.cuts
        if not examples:
            raise InputError("has no cuts to follow")
    return propose(rec, signal=signal, examples=examples, like=like, within=within, progress=progress)


def _extrema_signal(
    rec: "Recording", watched: str | None, typed: str, within: tuple[int, int] | None, progress: Progress
) -> str | None:
    """The signal meant by what follows --minima or --maxima: nothing, an axis, or a signal's name."""
    from mocaviewer.proposals.choice import default_curve
    from mocaviewer.proposals.proposal import AXIS_NAMES

    if not typed:
        return watched
    axis = typed.lower()
    if axis not in AXIS_NAMES:
        if watched:
            raise InputError(f'name one signal, not both "{watched}" and "{typed}"')
        return typed
    if watched:
        return f"{watched}.{axis}"
    return default_curve(rec, axis, within, progress)


def _take_to_follow(args: argparse.Namespace, path: Path) -> "Recording | None":
    """`--like` itself, or the first other take of the same action with cuts in that folder."""
    from mocaviewer.io.dataset import actions_of

    if args.like is None:
        return None
    if args.takes is None:
        return load_recording(args, args.like)
    actions = actions_of([path, *(entry.path for entry in args.takes)])
    for entry in args.takes:
        if actions[entry.path] == actions[path] and not entry.path.samefile(path):
            other = load_recording(args, entry.path)
            if other.instances or any(tier.name == args.tier for tier in other.tiers):
                return other
    raise InputError(f'{args.like} holds no other annotated take of "{actions[path]}"')


def _with_proposal(
    args: argparse.Namespace,
    rec: "Recording",
    proposals: list["Proposal"],
    examples: Sequence[int] | None,
    like: "Recording | None",
) -> tuple["Recording", int]:
    """The recording with the chosen proposal beside what is there, and how many items that adds."""
    from mocaviewer.proposals import new_cuts

    if not proposals:
        if args.gait:
            return rec, 0  # A static trial has no steps, which is no fault.
        raise InputError("nothing repeats, so nothing was saved")
    chosen = proposals[args.choose - 1]
    if args.gait:
        return propose_gait.with_new_events(rec, chosen)
    if args.tier:
        return propose_tier.with_new_items(rec, propose_tier.tier_named(args.tier, rec, like), chosen)
    new = set(new_cuts(chosen, rec.cuts).cuts.tolist())
    by_hand = new.intersection(examples or ())
    index = rec.index.adding(by_hand).adding(new, accepted=True)
    return rec.with_tier(index), len(new)


def _save(args: argparse.Namespace, rec: "Recording", output: Path | None, added: int) -> None:
    """Write a copy to `output`, or else save what was added with the recording itself."""
    from mocaviewer.io.store.outputs import make_folder
    from mocaviewer.io.store.saving import save
    from mocaviewer.team.task_rules import rules_for

    if output:
        if args.path.is_dir():
            make_folder(output.parent)
        save(rec, output, annotator=args.annotator)
        return
    assert rec.path
    rules = rules_for(rec.path.parent)
    if rules and not rules.lets_propose(args.annotator):
        raise InputError("the task asks annotators to work without proposals")
    if added:
        save(rec, annotator=args.annotator)


def _print_folder(args: argparse.Namespace, results: list[dict[str, Any]]) -> None:
    header = ["recording", "proposal"]
    if args.output or args.save:
        header += ["added", "saved to"]
    rows = []
    for result in results:
        row = [result["recording"], _description(result, args), result["added"], result["output"] or ""]
        rows.append(row[: len(header)])
    print_table(header, rows)


def _description(result: dict[str, Any], args: argparse.Namespace) -> str:
    if result["proposals"]:
        return str(result["proposals"][args.choose - 1]["description"])
    if args.gait:
        return "no steps"
    return "nothing repeats"


def _print_proposals(result: dict[str, Any], chosen: int) -> None:
    if not result["proposals"]:
        print("Nothing to propose. Try --examples, another --signal, or --dynamic-instants.")
        return
    rows = (
        (number, each["description"], float(each["confidence"].mean()))
        for number, each in enumerate(result["proposals"], 1)
    )
    print_table(("", "proposal", "confidence"), rows)
    proposal = result["proposals"][chosen - 1]
    what = "Cuts"
    if proposal["items"]:
        what = "Items"
        columns = ("start", "stop", "label", "subject")
        print()
        print_table(columns, ([item[column] for column in columns] for item in proposal["items"]))
    else:
        print(f"\nCuts of proposal {chosen}:", ",".join(map(str, proposal["index"])))
        if proposal["frames"] != proposal["index"].tolist():
            print("As the frames that the window shows:", ",".join(map(str, proposal["frames"])))
    if result["output"]:
        print(f"{what} added: {result['added']}. Saved to {result['output']}.")
