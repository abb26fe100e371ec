"""`mocaviewer demo`: generate the synthetic dataset, and open it."""

import argparse
from pathlib import Path

from mocaviewer.cli.options import add_overwrite_option, refuse_existing
from mocaviewer.cli.output import terminal_progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--write", type=Path, metavar="DIR", help="write the dataset here and do not open it")
    parser.add_argument("--screenshot", type=Path, metavar="OUT.png", help="render the window to a PNG")
    add_overwrite_option(parser)


def run(args: argparse.Namespace) -> None:
    from mocaviewer.demo import default_folder, start_demo, write_demo
    from mocaviewer.demo.gait_lab import WALKS
    from mocaviewer.demo.takes import TAKES

    progress = terminal_progress("Generating the demo")
    if args.write and not args.screenshot:
        folder = write_demo(args.write, progress=progress)
        count = len(TAKES) + len(WALKS)
        # With `view`, since a folder called "demo" would otherwise be taken for this command.
        print(f'{folder} holds {count} synthetic recordings. Open them with: mocaviewer view "{folder}"')
        return

    from mocaviewer.cli.view import require_display, show

    refuse_existing(args, args.screenshot)
    require_display(args.screenshot)
    folder = args.write or default_folder()
    first = start_demo(folder, progress)
    if args.screenshot:
        write_demo(folder, progress=progress)
    show(folder, screenshot=args.screenshot, first=first, is_demo=True)
