"""`mocaviewer team import` and `export`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    load_recording,
)
from mocaviewer.cli.output import exit_status, print_json, warn
from mocaviewer.errors import FileError, InputError, MocaviewerError, naming


def configure_import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a file or an export of ELAN or BORIS, a CLAD file or a table"
    )
    parser.add_argument(
        "path",
        type=Path,
        metavar="PATH",
        help="the recording; or a dataset, if the file names its recordings",
    )
    parser.add_argument("--unit", choices=["seconds", "milliseconds", "samples"], help="of a table's times")
    parser.add_argument(
        "--fps", type=float, help="the rate of the file's frames, if it is not the recording's"
    )
    parser.add_argument(
        "--offset", type=float, metavar="SECONDS", help="the recording's time at the file's time 0"
    )
    parser.add_argument(
        "--part", metavar="NAME", help="the video or observation to take from a file of several"
    )
    parser.add_argument("--dry-run", action="store_true", help="only report")
    add_recording_options(parser, videos=False)
    parser.set_defaults(saves_work=True)


def run_import(args: argparse.Namespace) -> int:
    from mocaviewer.io.dataset import find_recordings
    from mocaviewer.io.tiers.files import parts_for

    if args.path.is_dir():
        if args.part:
            raise InputError("--part is for one recording, not for a dataset")
        targets = parts_for(args.file, [entry.path for entry in find_recordings(args.path, lone_videos=True)])
    else:
        targets = [(args.path, args.part)]
    results = []
    errors = []
    for path, part in targets:
        try:
            results.append(_import(args, path, part))
        except (MocaviewerError, OSError) as error:
            if not args.path.is_dir():
                raise
            errors.append(naming(error, path))
            warn(errors[-1])
    if args.json:
        print_json({"recordings": results, "errors": errors})
        return exit_status(errors)

    verb = "got"
    if args.dry_run:
        verb = "would get"
    for result in results:
        for tier in result["tiers"]:
            print(f"{result['recording']} {verb} the {tier['kind']} tier {tier['name']}: {tier['count']:,}")
        for note in result["notes"]:
            print(f"  {note}")
    return exit_status(errors)


def _import(args: argparse.Namespace, path: Path, part: str | None) -> dict[str, Any]:
    from mocaviewer.editing.tier_edits import adding_tiers
    from mocaviewer.io.store.saving import save
    from mocaviewer.io.tiers.files import read_tiers
    from mocaviewer.model.tiers import filled_tiers, kind_of, size_of

    rec = load_recording(args, path)
    imported = read_tiers(args.file, rec, unit=args.unit, fps=args.fps, offset=args.offset, part=part)
    if not imported.tiers and not args.path.is_dir():
        raise FileError(args.file, f"holds nothing to import. {' '.join(imported.notes)}".strip())
    annotation, notes = adding_tiers(rec.annotation, imported.tiers, args.annotator)
    added = [tier for tier in filled_tiers(annotation) if tier != rec.annotation.tier(tier.name)]
    if added and not args.dry_run:
        save(replace(rec, annotation=annotation), annotator=args.annotator)
    tiers = [{"name": tier.name, "kind": kind_of(tier), "count": size_of(tier)} for tier in added]
    return {"recording": rec.name, "tiers": tiers, "notes": imported.notes + notes}


def configure_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RECORDING", help="whose tiers to write")
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        required=True,
        metavar="OUT",
        help=".eaf (ELAN), .txt (CLAD), .csv or .tsv",
    )
    parser.add_argument("--format", choices=["elan", "clad", "table"], help="if it is not the suffix's")
    parser.add_argument(
        "--everyone", action="store_true", help="every annotator's tiers, and the shared ones"
    )
    add_overwrite_option(parser)
    add_recording_options(parser)


def run_export(args: argparse.Namespace) -> None:
    from mocaviewer.io import team
    from mocaviewer.io.store.outputs import Sources, check_output
    from mocaviewer.io.tiers.files import write_tiers
    from mocaviewer.team.together import write_everyones

    rec = load_recording(args, args.path)
    check_output(args.output, Sources([args.path]), overwrite=args.overwrite)
    if args.everyone:
        notes = write_everyones(rec, args.output, args.format)
    else:
        notes = write_tiers(rec, args.output, args.format)
    assert rec.path
    named = team.annotators(rec.path)
    if named and not args.annotator and not args.everyone:
        notes.append(f"This is the shared annotation; add --everyone, or --annotator for {', '.join(named)}.")
    if args.json:
        print_json({"output": args.output, "notes": notes})
        return
    for note in notes:
        warn(note)
    print(f"Wrote {args.output}")
