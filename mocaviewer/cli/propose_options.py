"""The options of `mocaviewer propose`. Samples are typed from 1 and parsed to count from 0."""

import argparse
import re
from pathlib import Path

from mocaviewer.cli.options import add_overwrite_option, add_recording_options, frame_range, sample_range
from mocaviewer.cli.output import add_json_option

SETTINGS = ("min_spacing", "prominence", "smoothing")
_BY_FRAMES = "the same by the frame numbers that the window shows, which differ in a cropped trial"


def add_propose_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder")
    watched = parser.add_mutually_exclusive_group()
    watched.add_argument(
        "--signal",
        metavar="NAME",
        help="the signal to watch, such as PALM.z, Force.Fz1 or 'angle(SHOULDER,ELBOW,WRIST)' "
        "(default: the lead marker or, without markers, the signal that fits best)",
    )
    watched.add_argument("--marker", help="the marker to watch")
    part = parser.add_mutually_exclusive_group()
    part.add_argument(
        "--range",
        "--samples",
        type=sample_range,
        metavar="FIRST-LAST",
        help="propose in these samples only; the file's first sample is 1",
    )
    part.add_argument("--lab-frames", type=frame_range, metavar="FIRST-LAST", help=_BY_FRAMES)
    parser.add_argument(
        "--tier", metavar="NAME", help="propose this tier's intervals or events, with --follow or --like"
    )
    way = parser.add_argument_group(
        "how to cut (default: from the movement alone)"
    ).add_mutually_exclusive_group()
    way.add_argument(
        "--examples", type=_samples, metavar="868,932,986", help="follow the cuts at these samples"
    )
    way.add_argument("--example-frames", type=_numbers, metavar="868,932,986", help=_BY_FRAMES)
    way.add_argument("--follow", action="store_true", help="follow the cuts the recording already has")
    way.add_argument(
        "--like",
        type=Path,
        metavar="OTHER",
        help="follow an annotated recording, or a folder's take of the same action",
    )
    way.add_argument("--dynamic-instants", action="store_true", help="cut at the minima of speed")
    way.add_argument("--gait", action="store_true", help="propose foot strikes and foot offs, not cuts")
    for extrema in ("minima", "maxima"):
        way.add_argument(
            f"--{extrema}",
            nargs="?",
            const="",
            metavar="SIGNAL",
            help=f"cut at the {extrema} of the watched signal, of its x, y, z or speed, or of another signal",
        )
    manual = parser.add_argument_group("settings for --minima and --maxima")
    manual.add_argument("--min-spacing", type=float, metavar="SECONDS", help="between cuts (default: 0.2)")
    manual.add_argument(
        "--prominence", type=float, metavar="SHARE", help="of the signal's range (default: 0.2)"
    )
    manual.add_argument("--smoothing", type=float, metavar="SECONDS", help="of the signal (default: 0.03)")
    gait = parser.add_argument_group("settings for --gait")
    gait.add_argument("--heels", nargs=2, metavar=("LEFT", "RIGHT"), help="default: told by their names")
    gait.add_argument("--toes", nargs=2, metavar=("LEFT", "RIGHT"), help="default: told by their names")
    gait.add_argument("--markers-only", action="store_true", help="do not use the force plates")
    saving = parser.add_argument_group("saving (cuts and events that are already there always stay)")
    where = saving.add_mutually_exclusive_group()
    where.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="write to this file, or for a folder into this one"
    )
    where.add_argument("--save", action="store_true", help="add the cuts to the recording itself")
    saving.add_argument(
        "--choose", type=int, default=1, metavar="N", help="the proposal to save (default: 1)"
    )
    add_overwrite_option(saving)
    add_json_option(parser)
    add_recording_options(parser, videos=False)


def _numbers(text: str) -> list[int]:
    words = re.split(r"[,;\s]+", text.strip(" ,[]"))
    if not all(word.isdecimal() and int(word) >= 1 for word in words):
        raise argparse.ArgumentTypeError(f'"{text}" is not a list of samples from 1, such as 868,932,986')
    return [int(word) for word in words]


def _samples(text: str) -> list[int]:
    return [number - 1 for number in _numbers(text)]
