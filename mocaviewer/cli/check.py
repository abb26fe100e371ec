"""`mocaviewer check`: list suspect cuts and labels in a recording or a folder."""

import argparse
from pathlib import Path
from typing import Any

from mocaviewer.cli.options import add_recording_options, load_recording
from mocaviewer.cli.output import add_json_option, print_json, print_table, terminal_progress, warn
from mocaviewer.errors import MocaviewerError

_COLUMNS = ("recording", "instance", "sample", "kind", "message")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder; nothing is changed")
    add_json_option(parser)
    add_recording_options(parser, videos=False)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.io.dataset import find_recordings
    from mocaviewer.segmentation import check

    entries, progress = find_recordings(args.path), terminal_progress("checking")
    findings: list[dict[str, Any]] = []
    errors, instances = [], 0
    for done, entry in enumerate(entries, 1):
        try:
            rec = load_recording(args, entry.path)
        except (MocaviewerError, OSError) as error:
            if not args.path.is_dir():
                raise
            warn(error)
            errors.append({"path": entry.path, "message": str(error)})
        else:
            instances += rec.index.instance_count
            for instance, sample, kind, message in check(rec):
                row = (rec.name, instance + 1, sample + 1, kind, message)
                findings.append(dict(zip(_COLUMNS, row, strict=True)) | {"path": entry.path})
        progress(done / len(entries))
    recordings = len(entries) - len(errors)
    if args.json:
        print_json({"findings": findings, "recordings": recordings, "instances": instances, "errors": errors})
    else:
        if findings:
            print_table(_COLUMNS, ([finding[column] for column in _COLUMNS] for finding in findings))
        print(f"Recordings: {recordings}. Instances: {instances}. Findings: {len(findings) or 'none'}.")
    return 1 if errors else 0
