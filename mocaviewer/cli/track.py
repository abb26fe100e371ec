"""`mocaviewer track`: find hands, a body or any point in a video, and triangulate them."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.models import add_model_options, ready_models
from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    load_recording,
    refuse_existing,
)
from mocaviewer.cli.output import add_json_option, print_json, print_table, terminal_progress, warn
from mocaviewer.cli.overlay import add_calibration_options, with_calibration
from mocaviewer.cli.track_questions import found_row, picked
from mocaviewer.errors import FileError, InputError

if TYPE_CHECKING:
    from mocaviewer.io.keypoints import Keypoints
    from mocaviewer.model import Camera, Recording
    from mocaviewer.signals.tracking.points import Click

Rows = list[dict[str, Any]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, nargs="?", metavar="PATH", help="a video, or a recording with some"
    )
    what = parser.add_argument_group("what to track (default: nothing new, and the saved tracks are used)")
    what.add_argument("--model", choices=["hands", "body"], help="find these with a pretrained model")
    what.add_argument(
        "--pick",
        action="append",
        default=[],
        metavar="NAME",
        help='whom to keep, such as "right hand", "person 2" or "all"; may be repeated',
    )
    what.add_argument(
        "--point",
        action="append",
        default=[],
        type=_click,
        metavar="NAME=FRAME,X,Y",
        help="follow a point from this pixel; again with the same name to correct it",
    )
    what.add_argument("--camera", metavar="NAME", help="only this camera of a recording")
    add_model_options(parser)
    saving = parser.add_argument_group("saving (by default nothing is changed)")
    saving.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write DeepLabCut's CSV")
    saving.add_argument("--save", action="store_true", help="keep the tracks with the recording")
    saving.add_argument("--triangulate", type=Path, metavar="OUT.c3d", help="write 3D markers; or a .mat")
    add_overwrite_option(saving)
    add_calibration_options(parser)
    add_json_option(parser)
    add_recording_options(parser)


def _click(text: str) -> tuple[str, "Click"]:
    number = r"\s*(\d+(?:\.\d*)?)\s*"
    match = re.fullmatch(rf"\s*(\S.*?)\s*=\s*(\d+)\s*,{number},{number}", text)
    if not match or int(match[2]) < 1:
        raise argparse.ArgumentTypeError(
            f'"{text}" is not a name, a frame from 1 and a pixel, as cup=1,320,240'
        )
    return match[1], (int(match[2]) - 1, float(match[3]), float(match[4]))


def run(args: argparse.Namespace) -> None:
    from mocaviewer.io.keypoints import camera_keypoints, joined, write_keypoints
    from mocaviewer.io.store.saving import save_cameras

    if args.path is None:
        if not args.download:
            raise InputError("name a video to track, or give --download to fetch the models only")
        print(f"The models are in {_models_folder(args)}")
        return
    _check_options(args)
    if args.model:
        import cv2

        # On the models' small crops OpenCV's workers only spin. The setting is the whole process's.
        cv2.setNumThreads(1)
    rec = with_calibration(args, load_recording(args, args.path))
    positions = _positions(args, rec)
    rows: Rows = []
    keypoints: dict[int, Keypoints] = {}
    for position in positions:
        camera, found = _tracked(args, rec, rec.cameras[position], rows)
        rec = rec.with_camera(position, camera)
        if found:
            keypoints[position] = joined(tuple(found))
        elif saved := camera_keypoints(camera):
            keypoints[position] = saved
    if not keypoints:
        raise FileError(args.path, "has no tracks yet; give --model hands, --model body or --point")

    if args.save:
        save_cameras(rec, args.annotator)
    if args.output:
        write_keypoints(args.output, keypoints[positions[0]])
    if args.triangulate:
        _write_triangulated(args.triangulate, rec, keypoints)
    if args.json:
        print_json({"recording": rec.name, "found": rows})
    elif rows:
        header = ("camera", "found", "frames", "of", "x", "y", "kept")
        print_table(header, [list(row.values()) for row in rows])


def _check_options(args: argparse.Namespace) -> None:
    from mocaviewer.analysis.overlay.triangulation import check_markers_path

    if not (args.output or args.save or args.triangulate or args.json):
        raise InputError("say what to do with the tracks: --output OUT.csv, --save or --triangulate OUT.c3d")
    if args.pick and not args.model:
        raise InputError("--pick needs --model")
    if args.output and args.output.suffix.lower() != ".csv":
        raise FileError(args.output, "must be a .csv")
    for path in filter(None, (args.output, args.triangulate)):
        if not path.parent.is_dir():
            raise FileError(path, "its folder does not exist")
    refuse_existing(args, args.output)
    if args.triangulate:
        check_markers_path(args.triangulate, args.path, overwrite=args.overwrite)


def _positions(args: argparse.Namespace, rec: "Recording") -> list[int]:
    """Those of the cameras to work on."""
    from mocaviewer.analysis.sync.published import camera_named
    from mocaviewer.io.dataset import absolute

    if not rec.cameras:
        raise FileError(args.path, "has no video; attach one with --video")
    if args.triangulate and sum(camera.calibration is not None for camera in rec.cameras) < 2:
        raise InputError("--triangulate needs two calibrated cameras; give --calibration")
    if args.camera:
        return [camera_named(rec, args.camera)]
    if len(rec.cameras) == 1 or not (args.output or args.point):
        return list(range(len(rec.cameras)))
    paths = [Path(camera.path) for camera in rec.cameras]
    if absolute(args.path) in paths:
        return [paths.index(absolute(args.path))]
    raise InputError(f"name one camera with --camera: {', '.join(each.name for each in rec.cameras)}")


def _tracked(
    args: argparse.Namespace, rec: "Recording", camera: "Camera", rows: Rows
) -> tuple["Camera", list["Keypoints"]]:
    """The camera, with its new tracks if they are to be saved, and their keypoints. It adds to `rows`."""
    from mocaviewer.signals.tracking import keeping, subjects

    assert rec.path
    progress = terminal_progress(f"Tracking in {camera.name}")
    found = []
    if args.model:
        everyone = subjects.track(camera.path, args.model, models=_models_folder(args), progress=progress)
        kept = picked(args, camera, everyone)
        rows += [found_row(camera, each.name, each.pixels, each in kept) for each in everyone]
        if not kept:
            warn(f"found no {args.model} in {camera.name}")
        found.append(subjects.keypoints_of(kept or subjects.nobody(camera.path, args.model)))
        if args.save and kept:
            camera = camera.with_track(keeping.stored_track(rec.path, args.model, found[-1]))
    for name in dict.fromkeys(name for name, _ in args.point):
        clicks = next((track.clicks for track in camera.tracks if track.name == name), ())
        for click in (click for named, click in args.point if named == name):
            clicks = keeping.with_point_click(clicks, click)
        found.append(keeping.followed_keypoints(camera, name, clicks, progress))
        rows.append(found_row(camera, name, found[-1].pixels, True))
        if args.save:
            camera = camera.with_track(keeping.stored_track(rec.path, name, found[-1], clicks))
    return camera, found


def _write_triangulated(path: Path, rec: "Recording", keypoints: dict[int, "Keypoints"]) -> None:
    from mocaviewer.analysis.overlay.triangulation import save_markers, triangulate

    result = triangulate(rec, keypoints=keypoints)
    for note in save_markers(result, rec, path):
        warn(note)
    warn(f"wrote {path}: {result.summary}")


def _models_folder(args: argparse.Namespace) -> Path:
    from mocaviewer.signals.tracking import models

    if args.model:
        models.require_runtime()
    return ready_models(args, models.MEDIAPIPE)
