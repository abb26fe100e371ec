"""`mocaviewer info`: describe a recording, or list a folder."""

import argparse
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.folders import for_each_recording
from mocaviewer.cli.options import add_recording_options, load_recording
from mocaviewer.cli.output import add_json_option, exit_status, print_json, print_table
from mocaviewer.progress import Progress

if TYPE_CHECKING:
    from mocaviewer.io.dataset import Entry
    from mocaviewer.model import Recording


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder")
    add_json_option(parser)
    add_recording_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.path.is_dir():
        return _list_folder(args)
    facts = _facts(load_recording(args, args.path))
    if args.json:
        print_json(facts)
    else:
        _print_facts(facts)
    return 0


def _facts(rec: "Recording") -> dict[str, Any]:
    import numpy as np

    from mocaviewer.io.dataset import action_of
    from mocaviewer.io.moca import in_words

    assert rec.path
    missing = np.isnan(rec.positions[..., 0]).sum(axis=0).tolist()
    return {
        "recording": rec.name,
        "path": rec.path,
        "action": in_words(action_of(rec.path)),
        "samples": rec.sample_count,
        "first_frame": rec.frame_number(0),
        "rate": rec.rate,
        "duration": rec.duration,
        "markers": list(rec.marker_names),
        "missing": {name: count for name, count in zip(rec.marker_names, missing, strict=True) if count},
        "skeleton": rec.skeleton.name,
        "channels": [channel.name for channel in rec.channels],
        "index": [cut + 1 for cut in rec.index.cuts],
        "labels": rec.labels,
        "events": [{"sample": e.sample + 1, "label": e.label, "subject": e.subject} for e in rec.events],
        "tiers": [tier.name for tier in rec.annotation.tiers[1:]],
        "videos": [camera.path for camera in rec.cameras],
        "cameras": [{"name": c.name, "video": c.path, "offset": c.offset} for c in rec.cameras],
        "notes": list(rec.notes),
    }


def _print_facts(facts: dict[str, Any]) -> None:
    name = facts["recording"]
    if facts["action"] != name.lower():
        name += f" ({facts['action']})"
    events = [f"{each['subject']} {each['label']} at {each['sample']}".strip() for each in facts["events"]]
    lines = [
        ("recording", name),
        ("samples", f"{facts['samples']} at {facts['rate']:g} Hz, {facts['duration']:.2f} s"),
        ("frames", _frames_in_words(facts)),
        ("markers", ", ".join(facts["markers"]) or "none"),
        ("missing", ", ".join(f"{name} {count}" for name, count in facts["missing"].items())),
        ("skeleton", facts["skeleton"]),
        ("channels", ", ".join(facts["channels"])),
        ("instances", str(_instance_count(facts))),
        ("index", " ".join(map(str, facts["index"]))),
        ("labels", ", ".join(label or "–" for label in facts["labels"])),
        ("events", ", ".join(events)),
        ("tiers", ", ".join(facts["tiers"])),
    ]
    for title, text in lines:
        if text:
            print(fill(text, 100, initial_indent=f"{title:11}", subsequent_indent=" " * 11))
    for camera in facts["cameras"]:
        print(f"{'video':11}{camera['name']}, from {camera['offset']:.2f} s: {camera['video']}")


def _frames_in_words(facts: dict[str, Any]) -> str:
    """Empty unless the trial was cropped, so that the window's numbers are not those of the samples."""
    first = facts["first_frame"]
    if first == 1:
        return ""
    last = first + facts["samples"] - 1
    return f"{first}-{last} in the window; the numbers below count the samples from 1"


def _instance_count(facts: dict[str, Any]) -> int:
    return max(0, len(facts["index"]) - 1)


def _list_folder(args: argparse.Namespace) -> int:
    def describe(entry: "Entry", _: Progress) -> dict[str, Any]:
        return _facts(load_recording(args, entry.path)) | {"group": entry.group}

    listed, errors = for_each_recording(args.path, "reading", describe, lone_videos=True)
    if args.json:
        print_json({"recordings": listed, "errors": errors})
    else:
        rows = []
        for facts in listed:
            name = f"{facts['group']}/{facts['path'].name}".lstrip("/")
            counts = len(facts["markers"]), _instance_count(facts), len(facts["videos"])
            rows.append((name, facts["action"], facts["duration"], *counts))
        print_table(("recording", "action", "seconds", "markers", "instances", "videos"), rows)
    return exit_status(errors)
