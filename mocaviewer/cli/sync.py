"""`mocaviewer sync`: find each video's offset from its motion or sound, for a recording or a folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mocaviewer.cli.folders import for_each_recording
from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    load_recording,
    refuse_existing,
)
from mocaviewer.cli.output import add_json_option, exit_status, print_json, print_table, warn
from mocaviewer.errors import FileError, InputError
from mocaviewer.progress import Progress
from mocaviewer.video.suffixes import is_video

if TYPE_CHECKING:
    from mocaviewer.analysis.sync.matching import Match
    from mocaviewer.model import Camera, Recording

Fields = dict[str, Any]
"""What `--json` prints of a recording or a camera."""


class _Synced(NamedTuple):
    """A recording with the sync that was found, what to print of it, and the camera for the table."""

    recording: "Recording"
    fields: Fields
    table_camera: int


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording or a folder")
    saving = parser.add_argument_group("saving (by default nothing is changed)")
    saving.add_argument("--save", action="store_true", help="keep the sync of the cameras that matched")
    saving.add_argument(
        "--no-drift", action="store_true", help="keep the offset alone, even if the clocks drift"
    )
    saving.add_argument("--table", type=Path, metavar="OUT.csv", help="write a copy of synch_index.csv")
    saving.add_argument("--camera", metavar="NAME", help="the camera for --table (default: the surest)")
    saving.add_argument(
        "--as-saved", action="store_true", help="write --table from the saved sync; match nothing"
    )
    add_overwrite_option(saving)
    add_json_option(parser)
    add_recording_options(parser)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.analysis.sync.published import export_sync_table

    _check(args)
    handled, errors = for_each_recording(
        args.path, "matching", lambda entry, progress: _handle(args, entry.path, progress), lone_videos=True
    )
    synced = [each for each in handled if each is not None]
    if not synced and not errors:
        if args.path.is_dir():
            raise FileError(args.path, "no recording here has a video to match to its markers or by sound")
        raise FileError(args.path, "has no video; name one with --video")
    cameras = []
    for each in synced:
        cameras += each.fields["cameras"]
        for failure in each.fields["errors"]:
            warn(failure)
            errors.append(failure)

    table = None
    lost = []
    if args.table and synced:
        table = args.table
        lost = export_sync_table([(each.recording, each.table_camera) for each in synced], table)
    if not args.json:
        _print(args, cameras)
        if table:
            print(f"Wrote {table}.")
            print("\n".join(lost) or "Nothing was lost.")
    elif args.path.is_dir():
        print_json({"cameras": cameras, "errors": errors, "table": table, "lost": lost})
    else:
        print_json(synced[0].fields | {"table": table, "lost": lost})
    return exit_status(errors)


def _check(args: argparse.Namespace) -> None:
    if args.video and args.path.is_dir():
        raise InputError("--video belongs to one recording, not to a folder")
    if (args.camera or args.as_saved) and not args.table:
        raise InputError("--camera and --as-saved need --table")
    refuse_existing(args, args.table)


def _handle(args: argparse.Namespace, path: Path, progress: Progress) -> _Synced | None:
    """None if there is nothing to match."""
    from mocaviewer.analysis.sync.cameras import match_cameras
    from mocaviewer.analysis.sync.matching import trusted_timings
    from mocaviewer.analysis.sync.published import camera_named
    from mocaviewer.analysis.sync.timing import frame_times, retimed, share_a_clock
    from mocaviewer.io.cameras import with_videos
    from mocaviewer.io.store.saving import save_cameras

    if args.path.is_dir() and is_video(path) and not _can_match_by_sound(path):
        return None
    rec = load_recording(args, path)
    if args.video and rec.path and is_video(rec.path):
        # A video stays its own first camera, which the others are matched to.
        rec = with_videos(rec, [rec.path, *args.video])
    if not rec.cameras:
        return None
    if is_video(path) and len(rec.cameras) == 1:
        raise FileError(path, "has no markers to be matched to; name another video of the take with --video")
    table_camera = None
    if args.camera:
        table_camera = camera_named(rec, args.camera)
    matches: dict[int, Match] = {}
    failures: dict[int, FileError] = {}
    if not args.as_saved:
        matches, failures = match_cameras(rec, progress)
    if failures and not matches:
        raise next(iter(failures.values()))
    timings = trusted_timings(matches, drift=not args.no_drift)
    synced = rec
    if timings and (args.save or args.table):
        synced = retimed(rec, frame_times(rec), timings, together=share_a_clock(rec))
    if timings and args.save:
        save_cameras(synced, args.annotator)
    cameras = []
    for position, match in matches.items():
        is_saved = args.save and synced.cameras[position] != rec.cameras[position]
        cameras.append(_described(rec, rec.cameras[position], match) | {"saved": is_saved})
    if table_camera is None:
        table_camera = next(iter(timings), 0)  # The surest comes first.
    fields = {"recording": rec.name, "path": rec.path, "cameras": cameras, "errors": list(failures.values())}
    return _Synced(synced, fields, table_camera)


def _can_match_by_sound(video: Path) -> bool:
    from mocaviewer.io.dataset import cameras_of_take
    from mocaviewer.sound.track import has_sound

    return len(cameras_of_take(video)) > 1 and has_sound(video)


def _described(rec: "Recording", camera: "Camera", match: "Match") -> Fields:
    drift = None
    if match.drift:
        drift = {"offset": round(match.drift.offset, 4), "pace": round(match.drift.pace, 6)}
    return {
        "recording": rec.name,
        "camera": camera.name,
        "video": camera.path,
        "offset": round(match.offset, 4),
        "confidence": round(match.confidence, 3),
        "verdict": match.verdict,
        "method": match.method,
        "message": match.message,
        "drift": drift,
        "alternatives": [round(each.offset, 4) for each in match.candidates[1:]],
        "current_offset": round(camera.offset, 4),
    }


def _print(args: argparse.Namespace, cameras: list[Fields]) -> None:
    if not cameras:
        return
    rows = []
    for camera in cameras:
        offsets = f"{camera['current_offset']:7.3f}", f"{camera['offset']:7.3f}"
        video = Path(camera["video"]).name
        rows.append([camera["recording"], video, *offsets, camera["confidence"], camera["verdict"]])
    print_table(("recording", "video", "now (s)", "found (s)", "confidence", "verdict"), rows)
    print()
    for camera in cameras:
        notes = []
        if camera["verdict"] != "matched":
            notes.append(camera["message"])
        if camera["alternatives"]:
            notes.append(f"Also possible: {', '.join(f'{each:.3f}' for each in camera['alternatives'])} s.")
        drift = camera["drift"]
        if camera["verdict"] == "matched" and drift:
            notes.append(
                f"The clocks drift by {drift['pace'] - 1:+.2%}. "
                f"Corrected for that, the first frame is at {drift['offset']:.3f} s."
            )
        if notes:
            print(f"{Path(camera['video']).name}:", *notes)
    saved = sum(camera["saved"] for camera in cameras)
    if args.save:
        print(f"Saved a new sync for {saved} of {len(cameras)} videos.")
    elif any(camera["verdict"] == "matched" for camera in cameras):
        print("Nothing was saved; --save keeps what matched.")
