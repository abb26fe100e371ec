"""`mocaviewer check`: list suspect cuts and labels, and work whose recording is gone."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.folders import for_each_recording
from mocaviewer.cli.options import add_recording_options, load_recording
from mocaviewer.cli.output import add_json_option, exit_status, print_json, print_table

if TYPE_CHECKING:
    from mocaviewer.io.store.orphans import Orphan


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder; nothing is changed")
    add_json_option(parser)
    add_recording_options(parser, videos=False)


def run(args: argparse.Namespace) -> int:
    # The recordings that each orphan's work was made on.
    orphans: dict[Orphan, list[Path]] = {orphan: [] for orphan in _orphans(args)}
    checked, errors = for_each_recording(
        args.path, "checking", lambda entry, _: _check(args, entry.path, orphans)
    )
    findings = [finding for _, found in checked for finding in found]
    instances = sum(count for count, _ in checked)
    listed = [
        {"path": orphan.path, "recording": orphan.recording, "annotator": orphan.annotator, "fits": fits}
        for orphan, fits in orphans.items()
        if fits or args.path.is_dir()
    ]
    if args.json:
        counts = {"recordings": len(checked), "instances": instances}
        print_json({"findings": findings, **counts, "orphans": listed, "errors": errors})
        return exit_status(errors)

    if findings:
        _print_findings(findings)
    for orphan in listed:
        print(_in_words(orphan))
    summary = f"Recordings: {len(checked)}. Instances: {instances}. Findings: {len(findings) or 'none'}."
    if listed:
        summary += f" Orphaned annotations: {len(listed)}."
    print(summary)
    return exit_status(errors)


def _print_findings(findings: list[dict[str, Any]]) -> None:
    columns = ["recording", "instance", "sample", "frame", "kind", "message"]
    # Only in a cropped trial does the window show other numbers than the samples.
    if all(finding["frame"] == finding["sample"] for finding in findings):
        columns.remove("frame")
    print_table(columns, ([finding[column] for column in columns] for finding in findings))


def _orphans(args: argparse.Namespace) -> list["Orphan"]:
    from mocaviewer.io.dataset import absolute
    from mocaviewer.io.store import orphans

    path = absolute(args.path)
    folders = orphans.folders_under(path) if path.is_dir() else orphans.folders_near(path)
    return [orphan for orphan in orphans.orphans_in(folders) if args.annotator in ("", orphan.annotator)]


def _check(
    args: argparse.Namespace, path: Path, orphans: dict["Orphan", list[Path]]
) -> tuple[int, list[dict[str, Any]]]:
    """The recording's number of instances, and its findings. It joins the orphans that are of its take."""
    from mocaviewer.io.store.revisions import data_of
    from mocaviewer.proposals import check

    rec = load_recording(args, path)
    for orphan, fits in orphans.items():
        if orphan.on(data_of(rec), thorough=False):
            fits.append(path)
    findings = [
        {
            "recording": rec.name,
            "instance": finding.instance + 1,
            "sample": finding.sample + 1,
            "frame": rec.frame_number(finding.sample),
            "kind": finding.kind,
            "message": finding.message,
            "path": path,
        }
        for finding in check(rec)
    ]
    return rec.index.instance_count, findings


def _in_words(orphan: dict[str, Any]) -> str:
    text = f"{orphan['path']} is an orphan: {orphan['recording'].name} is gone."
    if not orphan["fits"]:
        return text
    recording = orphan["fits"][0]
    return f"{text} It was made on what is now {recording}; `mocaviewer versions` brings it back."
