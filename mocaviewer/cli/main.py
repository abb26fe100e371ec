"""The `mocaviewer` command. Only the chosen command's module is imported, so `--help` is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from mocaviewer import __version__
from mocaviewer.cli.annotators import settle_annotator
from mocaviewer.cli.options import with_axes_joined
from mocaviewer.cli.output import prepare_streams, warn
from mocaviewer.cli.parser import Parser
from mocaviewer.errors import MocaviewerError, naming

# Each is a module here with `configure(parser)` and `run(args)`, which may return an exit status.
COMMANDS = {
    "view": "open a folder or a recording in the window (the default)",
    "demo": "generate a small synthetic dataset and open it",
    "info": "describe a recording or a folder",
    "propose": "propose cuts or gait events",
    "check": "list suspect cuts and labels, and work whose recording is gone",
    "versions": "list a recording's earlier versions, and go back to one",
    "export": "write cuts, instances, clips or a copy in another format",
    "stats": "compute statistics per action",
    "measure": "measure instances or strides: tables, mean curves and time budgets",
    "sync": "find each video's offset from its motion or its sound",
    "overlay": "calibrate cameras and measure 2D keypoints against the markers",
    "track": "track hands, a body or any point in a video",
    "agree": "measure how well annotators agree",
    "team": "assign and collect work, build a consensus, import annotations, rename labels",
    "recognize": "train and test action recognition",
    "experiment": "plan, run and analyse a similarity experiment",
    "doctor": "check the display, OpenGL, codecs and libraries",
}
# The exit status that shells give a program that Ctrl+C has ended.
_INTERRUPTED = 130


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mocaviewer",
        usage="mocaviewer [PATH] [--screenshot OUT.png]\n       mocaviewer COMMAND [--help] ...",
        description="Look at and cut up motion capture. Samples, frames and instances count from 1.",
        epilog="commands:\n" + "\n".join(f"  {name:12}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mocaviewer {__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    prepare_streams()
    if words[:1] in (["-h"], ["--help"], ["--version"]):
        _overview().parse_args(words[:1])
    name = "view"
    if words and words[0] in COMMANDS:
        name = words.pop(0)
    elif words and words[0].isalpha() and not Path(words[0]).exists():
        warn(f"{words[0]}: no such command, file or folder; `mocaviewer --help` lists the commands")
        return 1
    command = import_module(f"mocaviewer.cli.{name}")
    parser = Parser(prog=f"mocaviewer {name}", description=COMMANDS[name])
    parser.set_defaults(saves_work=name == "view")
    command.configure(parser)
    try:
        args = parser.parse_args(with_axes_joined(words))
        settle_annotator(args)
        return int(command.run(args) or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; keep Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (MocaviewerError, OSError) as error:
        if isinstance(error, OSError) and error.filename:
            warn(naming(error, error.filename))
        else:
            warn(error)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
