"""`mocaviewer propose --gait`: foot strikes and foot offs for a trial or a folder."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.output import print_table
from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.model import Recording
    from mocaviewer.proposals import Proposal


def proposals_for(
    args: argparse.Namespace, rec: "Recording", within: tuple[int, int] | None
) -> list["Proposal"]:
    from mocaviewer.analysis.cleanup import cleaned
    from mocaviewer.proposals import propose
    from mocaviewer.proposals.gait.proposer import marker_settings

    if args.signal or args.marker:
        raise InputError("--gait watches the feet; choose their markers with --heels and --toes")
    if args.markers_only:
        rec = replace(rec, force_plates=())
    settings = marker_settings(args.heels, args.toes)
    return propose(cleaned(rec), "gait", within=within, settings=settings)[:1]


def with_new_events(rec: "Recording", proposal: "Proposal") -> tuple["Recording", int]:
    """The recording with the proposed events that it lacks among its own, and how many those are."""
    from mocaviewer.model import Event
    from mocaviewer.proposals.gait.proposer import lacking

    proposed = [item for item in proposal.items if isinstance(item, Event)]
    new = [replace(event, accepted=True) for event in lacking(proposed, rec.events, rec.rate)]
    tier = replace(rec.file_events, items=tuple(sorted([*rec.file_events.items, *new])))
    return rec.with_tier(tier), len(new)


def events_as_json(rec: "Recording", proposal: "Proposal") -> list[dict[str, Any]]:
    events = []
    confidences = proposal.confidence.tolist()
    for sample, item, confidence in zip(proposal.cuts.tolist(), proposal.items, confidences, strict=True):
        event = {
            "sample": sample + 1,
            "frame": rec.frame_number(sample),
            "seconds": rec.lab_seconds(sample),
            "subject": item.subject,
            "label": item.label,
            "confidence": round(confidence, 2),
        }
        events.append(event)
    return events


def print_events(result: dict[str, Any]) -> None:
    if not result["proposals"]:
        print("No steps were found.")
    for proposal in result["proposals"]:
        print(f"{proposal['description'].capitalize()}:")
        columns = ("frame", "seconds", "subject", "label", "confidence")
        print_table(columns, ([event[column] for column in columns] for event in proposal["events"]))
    if result["output"]:
        print(f"Events added: {result['added']}. {_where(result['path'], result['output'])}")


def _where(source: Path, output: Path) -> str:
    if output == source:
        return "They are saved beside the recording; `mocaviewer export` writes them into a C3D file."
    return f"Saved to {output}."
