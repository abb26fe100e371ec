"""Options shared by the commands that read recordings or write files."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.output import warn
from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.model import Recording


def add_recording_options(parser: argparse.ArgumentParser, *, videos: bool = True) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--rate", type=float, metavar="HZ", help="samples per second, if the file lacks it")
    group.add_argument("--units", help="unit of the positions (mm, cm, dm, m, in, ft), if the file lacks it")
    group.add_argument("--up", type=_axis, metavar="AXIS", help="the file's vertical axis, such as y or -y")
    group.add_argument("--annotator", default="", metavar="NAME", help="use this person's annotation")
    if videos:
        group.add_argument(
            "--video", action="append", type=Path, metavar="FILE", help="attach a video; may be repeated"
        )


def _axis(text: str) -> str:
    from mocaviewer.io.units import axis_of

    try:
        return axis_of(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def with_axes_joined(words: list[str]) -> list[str]:
    """`--up -y` as `--up=-y`, since argparse would take `-y` for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--up"] and word.lower() in ("-x", "-y", "-z"):
            joined[-1] = f"--up={word}"
        else:
            joined.append(word)
    return joined


def add_overwrite_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace output files that exist")


def refuse_existing(args: argparse.Namespace, *outputs: Path | None) -> None:
    """Refuse before the work what the store would refuse after it, and what needs `--overwrite`."""
    from mocaviewer.io.store.outputs import check_output

    for path in filter(None, outputs):
        check_output(path, overwrite=args.overwrite)


def sample_range(text: str) -> tuple[int, int]:
    """A first and a last sample, typed from 1 and returned from 0."""
    match = re.fullmatch(r"\s*(\d+)\s*[-–:,]\s*(\d+)\s*", text)
    if not match or not 1 <= int(match[1]) < int(match[2]):
        raise argparse.ArgumentTypeError(f'"{text}" is not a first and a last sample from 1, such as 868-932')
    return int(match[1]) - 1, int(match[2]) - 1


def frame_range(text: str) -> tuple[int, int]:
    """A first and a last of the lab's frame numbers, as they were typed."""
    first, last = sample_range(text)
    return first + 1, last + 1


def recording_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `load` that the command line asks for; `videos` only if it offers --video."""
    options = {"rate": args.rate, "units": args.units, "up": args.up, "annotator": args.annotator}
    if "video" in args:
        options["videos"] = args.video
    return options


def load_recording(args: argparse.Namespace, path: Path) -> "Recording":
    """Load with the shared options, and pass on what the person should know about the file."""
    from mocaviewer.io.loading import load

    recording = load(path, **recording_options(args))
    for note in recording.notes:
        warn(f"{path}: {note}")
    return recording
