"""`mocaviewer [PATH]`: open the window."""

import argparse
import gc
from importlib import import_module
from pathlib import Path
from typing import Any

from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    recording_options,
    refuse_existing,
)
from mocaviewer.errors import FileError, InputError, needing_qt
from mocaviewer.gui.core import display


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", type=Path, metavar="PATH", help="a dataset folder, a recording or a video"
    )
    parser.add_argument(
        "--screenshot", type=Path, metavar="OUT.png", help="render the window to a PNG and exit"
    )
    add_overwrite_option(parser)
    add_recording_options(parser)
    # Without the option the window takes the name that it remembers. An empty name makes it forget.
    parser.set_defaults(annotator=None)


def run(args: argparse.Namespace) -> None:
    for path in (args.path, *(args.video or ())):
        if path and not path.exists():
            raise FileError(path, "no such file or folder; `mocaviewer --help` lists the commands")
    refuse_existing(args, args.screenshot)
    require_display(args.screenshot)
    show(args.path, screenshot=args.screenshot, **recording_options(args))


def require_display(screenshot: Path | None) -> None:
    if not screenshot and not display.has_display():
        raise InputError(display.NO_DISPLAY)


def show(path: Path | None, **options: Any) -> None:
    """`options` are those of `gui.launch.launch`."""
    # The window takes over the collecting of cycles, and until then there is only start-up to slow down.
    gc.disable()
    # PySide reads the source of every module imported after it, so what is sure to be needed goes first.
    needed = ["editing.labelling", "editing.proposing", "editing.plot_rows"]
    if path:
        needed.append("video.loader")
    if path and (path.is_dir() or path.suffix.lower() == ".mat"):
        needed.append("io.mat.reader")
    for name in needed:
        import_module(f"mocaviewer.{name}")
    with needing_qt("the window"):
        from mocaviewer.gui.launch import launch
    launch(path, **options)
