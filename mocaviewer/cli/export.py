"""`mocaviewer export`: cuts, instances, clips, frames and pictures, for a recording or a folder."""

import argparse
from pathlib import Path

from mocaviewer.cli.figures import add_size_option
from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    frame_range,
    recording_options,
    sample_range,
)
from mocaviewer.cli.output import add_json_option, exit_status, print_json, terminal_progress, warn

_KINDS = {
    "instances": "each instance's markers: mat (as segmentAction), npz or tidy csv",
    "tidy": "every marker and sample, cut or not, as a tidy csv; a folder can go into one file",
    "channels": "every analog channel and model output, or each --signal, as a tidy csv",
    "frame-numbers": "the cuts as frame numbers of each video: csv",
    "clips": "a frame-exact clip per instance and camera: mp4, avi, mov or mkv",
    "frames": "a frame every 0.5 s, in a folder per label: jpg or png",
    "view": "cameras, skeleton and plots playing together: mp4",
    "plots": "a marker's curves, or any signals, with the cuts: png, svg or pdf",
    "trajectories": "the markers' paths in 3D: png, svg or pdf",
    "tiers": "every tier: eaf, csv, tsv or txt (CLAD)",
    "nao": "the ten NAO joint angles of each Kinect body: csv",
    "gaps": "the gaps of each marker: csv",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder; never changed")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a file or a folder")
    parser.add_argument("--format", metavar="SUFFIX", help="the format, when OUT is a folder")
    add_overwrite_option(parser)
    add_json_option(parser)
    kinds = parser.add_argument_group(
        "what to write",
        "By default it follows the format: csv, tsv, npy, json and eaf hold the cuts, mat and c3d the "
        "recording, npz the instances, mp4 the view, and png, svg and pdf the plots.",
    ).add_mutually_exclusive_group()
    for name, summary in _KINDS.items():
        kinds.add_argument(f"--{name}", dest="what", action="store_const", const=name, help=summary)
    choices = parser.add_argument_group("choices")
    add = choices.add_argument
    add(
        "--cuts",
        "--cuts-from",
        dest="cuts_from",
        type=Path,
        metavar="FILE",
        help="take the cuts from this file, or a folder of them",
    )
    add("--tier", default="", metavar="NAME", help="use this tier of cuts or intervals, or strides")
    add(
        "--samples",
        "--range",
        type=sample_range,
        metavar="FIRST-LAST",
        help="only this range: the instances inside it, or the recording cropped to it; "
        "the file's first sample is 1",
    )
    add(
        "--lab-frames",
        type=frame_range,
        metavar="FIRST-LAST",
        help="the same by the frame numbers that the window shows, which differ in a cropped trial",
    )
    add("--fill-gaps", type=float, metavar="SECONDS", help="fill gaps up to this long by cubic spline")
    add("--remove-marker", action="append", default=[], metavar="NAME", help="leave out a marker or a body")
    add("--camera", action="append", default=[], metavar="NAME", help="only this camera; may be repeated")
    add("--every", type=float, default=0.5, metavar="SECONDS", help="time between frames (0.5)")
    add("--label-by-folder", action="store_true", help="label frames by the folder their recording is in")
    add("--marker", default="", metavar="NAME", help="the marker in the plots and the view")
    add("--signal", action="append", default=[], metavar="NAME", help="plot this instead; may be repeated")
    add_size_option(choices)
    add("--height", type=int, default=720, metavar="PIXELS", help="of the plots and the view (720)")
    add("--no-overlay", action="store_true", help="draw no markers or keypoints over the view's videos")
    add("--brightness", type=float, default=1.0, metavar="GAIN", help="of the videos in the view (1)")
    add("--gamma", type=float, default=1.0, help="of the videos in the view; above 1 lifts shadows (1)")
    add_recording_options(parser)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.exporting import export

    report = export(
        args.path,
        args.output,
        args.what,
        format=args.format,
        overwrite=args.overwrite,
        cuts_from=args.cuts_from,
        tier=args.tier,
        samples=args.samples,
        lab_frames=args.lab_frames,
        fill_gaps=args.fill_gaps,
        remove_markers=tuple(args.remove_marker),
        cameras=tuple(args.camera),
        every=args.every,
        label_by_folder=args.label_by_folder,
        marker=args.marker,
        signals=tuple(args.signal),
        height=args.height,
        size=args.size,
        tone=(args.brightness, args.gamma),
        overlay=not args.no_overlay,
        reading=recording_options(args),
        progress=terminal_progress("exporting"),
    )
    for message in (*report.notes, *report.errors):
        warn(message)
    kept = report.kept
    if kept:
        others = ""
        if len(kept) > 1:
            others = f", as do {len(kept) - 1} more"
        warn(f"{kept[0]}: exists{others}; add --overwrite to replace what exists")
    if not (report.written or kept or report.errors):
        warn(f"{args.path}: no recording has anything to export")
    if args.json:
        print_json({"written": report.written, "kept": kept, "errors": report.errors, "notes": report.notes})
    elif len(report.written) == 1:
        print(f"Wrote {report.written[0]}")
    elif report.written:
        print(f"Wrote {len(report.written):,} files in {args.output}")
    if not report.written:
        return 1
    return exit_status([*report.errors, *kept])
