"""Rewrite the parts of the manual that come from the program.

The pages of keys, commands, design settings and the API take a few seconds, and need no display.
"""

import argparse
import os
import tempfile
from pathlib import Path

from generators.pages import PAGES

DOCS = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", action="store_true", help="also make the pictures and the animation")
    parser.add_argument("--demo", type=Path, help="an untouched demo to copy, instead of generating one")
    options = parser.parse_args()

    for name, make_page in PAGES.items():
        (DOCS / name).write_text(make_page(), encoding="utf-8", newline="\n")
    if options.pictures:
        make_pictures(options.demo)


def make_pictures(untouched_demo: Path | None) -> None:
    from generators.pictures import take_pictures

    from mocaviewer.demo import write_demo

    with tempfile.TemporaryDirectory() as scratch:
        # The pictures must neither show nor change anyone's own settings.
        os.environ["MOCAVIEWER_HOME"] = scratch
        take_pictures(untouched_demo or write_demo(Path(scratch, "demo")), Path(scratch), DOCS / "images")


if __name__ == "__main__":
    main()
