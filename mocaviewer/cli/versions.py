"""`mocaviewer versions`: list what has been kept of a recording, and go back to one of them."""

import argparse
from pathlib import Path

from mocaviewer.cli.options import add_recording_options, recording_options
from mocaviewer.cli.output import add_json_option, print_json, print_table
from mocaviewer.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="RECORDING", help="whose versions to list")
    parser.add_argument("--restore", type=int, metavar="N", help="go back to version N; the present is kept")
    add_json_option(parser)
    add_recording_options(parser, videos=False)
    # Someone whose only work is an orphan has no file under this recording's name yet.
    parser.set_defaults(saves_work=True)


def run(args: argparse.Namespace) -> None:
    from mocaviewer.io.loading import open_recording
    from mocaviewer.io.store.restoring import restore
    from mocaviewer.io.store.versions import versions

    # Not `load`: an index that cannot be used is a reason to go back.
    opened = open_recording(args.path, **recording_options(args))
    found = versions(opened.recording)
    listed = [
        {
            "number": number,
            "time": f"{version.time:%Y-%m-%d %H:%M:%S}",
            "description": version.description,
            "contents": version.contents,
            "kind": version.kind,
            "same_take": version.same_take,
            "path": version.path,
        }
        for number, version in enumerate(found, 1)
    ]
    if args.restore is not None:
        if not 1 <= args.restore <= len(found):
            raise InputError(f"{args.path} has no version {args.restore}; it has {len(found) or 'none'}")
        restore(opened.recording, found[args.restore - 1])
        chosen = listed[args.restore - 1]
        if args.json:
            print_json({"restored": chosen})
        else:
            print(f"{args.path} now has the version of {chosen['time']}: {chosen['contents']}.")
    elif args.json:
        print_json({"versions": listed})
    elif listed:
        columns = ("number", "time", "description", "contents")
        print_table(("", "saved", "version", "holds"), ([row[name] for name in columns] for row in listed))
    else:
        print(f"Nothing has been saved or kept for {args.path}.")
