"""`mocaviewer overlay`: calibrate cameras from a file, and measure 2D keypoints against them."""

import argparse
from dataclasses import replace
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.options import (
    add_overwrite_option,
    add_recording_options,
    load_recording,
    refuse_existing,
)
from mocaviewer.cli.output import add_json_option, print_json, print_table, warn
from mocaviewer.errors import FileError, InputError

if TYPE_CHECKING:
    from mocaviewer.model import Camera, Recording


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a recording")
    add_calibration_options(parser)
    points = parser.add_argument_group("keypoints (default: the saved ones)")
    points.add_argument("--keypoints", type=Path, metavar="FILE", help="from DeepLabCut, SLEAP or CLAD")
    points.add_argument(
        "--camera", metavar="NAME", help="the camera that they belong to, if there are several"
    )
    points.add_argument("--pair", action="append", default=[], metavar="JOINT=MARKER", help="may be repeated")
    saving = parser.add_argument_group("saving (by default nothing is changed)")
    saving.add_argument(
        "--save", action="store_true", help="keep the calibration and keypoints for the window"
    )
    saving.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write the distances")
    add_overwrite_option(saving)
    add_json_option(parser)
    add_recording_options(parser)


def add_calibration_options(parser: argparse.ArgumentParser) -> None:
    rig = parser.add_argument_group("calibration (default: the saved one)")
    rig.add_argument("--calibration", type=Path, metavar="FILE.toml", help="from Pose2Sim or Anipose")
    rig.add_argument("--calibration-units", metavar="UNIT", help="of its translations (default: guessed)")
    rig.add_argument(
        "--calibration-up",
        type=str.lower,
        choices=["x", "y", "z"],
        help="its vertical axis (default: guessed)",
    )


def run(args: argparse.Namespace) -> None:
    from mocaviewer.analysis.overlay.distances import write_distances
    from mocaviewer.io.store.saving import save_cameras

    refuse_existing(args, args.output)
    rec = _with_keypoints(args, with_calibration(args, load_recording(args, args.path)))
    if not any(camera.calibration for camera in rec.cameras):
        raise FileError(
            args.path, "has no calibrated camera; give --calibration, or click markers in the window"
        )
    cameras = [_described(args, rec, camera) for camera in rec.cameras if camera.calibration]
    if args.output:
        if not any(camera["joints"] for camera in cameras):
            raise InputError("--output needs --keypoints of a calibrated camera")
        write_distances(args.output, ((camera["camera"], camera["joints"]) for camera in cameras))
    if args.save:
        save_cameras(rec, args.annotator)
    if args.json:
        listed = [camera | {"joints": [joint._asdict() for joint in camera["joints"]]} for camera in cameras]
        print_json({"recording": rec.name, "cameras": listed})
        return
    print_table(("camera", "markers in view", "reprojection error"), map(_camera_row, cameras))
    for camera in cameras:
        if camera["joints"]:
            print(f"\nKeypoints of {camera['camera']}")
            header = ("joint", "marker", "paired by", "frames", "median px", "mean px", "95% px", "median mm")
            print_table(header, camera["joints"])


def _camera_row(camera: dict[str, Any]) -> tuple[str, str, str]:
    in_view = "no markers"
    if not isnan(camera["in_view"]):
        in_view = f"{camera['in_view']:.0%}"
    error = "not known"
    if camera["error"]:
        error = f"{camera['error']:.1f} px"
    return camera["camera"], in_view, error


def with_calibration(args: argparse.Namespace, rec: "Recording") -> "Recording":
    from mocaviewer.analysis.overlay.rig import calibrated, read_rig

    if not args.calibration:
        return rec
    rec, rig = read_rig(rec, args.calibration)
    rig = replace(rig, units=args.calibration_units or rig.units, up=args.calibration_up or rig.up)
    rec = calibrated(rec, rig)
    pairs = ", ".join(f"{name} for {c.name}" for name, c in zip(rig.names, rec.cameras, strict=True) if name)
    warn(f"{args.calibration}: read in {rig.units} with {rig.up.upper()} up; {pairs}")
    return rec


def _with_keypoints(args: argparse.Namespace, rec: "Recording") -> "Recording":
    from mocaviewer.analysis.sync.published import camera_named
    from mocaviewer.io.dataset import absolute

    if not args.keypoints:
        return rec
    if len(rec.cameras) > 1 and not args.camera:
        raise InputError(
            f"say whose keypoints these are with --camera: {', '.join(c.name for c in rec.cameras)}"
        )
    k = camera_named(rec, args.camera or "1")
    if not rec.cameras[k].calibration:
        raise InputError(f"{rec.cameras[k].name} is not calibrated; give --calibration")
    return rec.with_camera(k, replace(rec.cameras[k], keypoints=str(absolute(args.keypoints))))


def _described(args: argparse.Namespace, rec: "Recording", camera: "Camera") -> dict[str, Any]:
    from mocaviewer.analysis.cleanup import cleaned
    from mocaviewer.analysis.overlay.distances import coverage_note, keypoint_distances
    from mocaviewer.analysis.overlay.rig import share_in_view
    from mocaviewer.io.keypoints import camera_keypoints, remembered_keypoints
    from mocaviewer.video import open_video

    assert camera.calibration
    markers = cleaned(rec)
    joints, notes = [], []
    keypoints = camera_keypoints(camera)
    if keypoints and markers.marker_names:
        pairs = {}
        for typed in args.pair:
            joint, _, marker = typed.partition("=")
            pairs[joint] = marker
        with open_video(camera.path) as video:
            joints = keypoint_distances(markers, camera, video.times, video.geometry.raster, keypoints, pairs)
        for path in map(Path, camera.keypoint_files):
            if note := coverage_note(remembered_keypoints(path), path, len(video), video.path):
                warn(note)
                notes.append(note)
    return {
        "camera": camera.name,
        "video": camera.path,
        "offset": camera.offset,
        "in_view": share_in_view(markers, camera.calibration),
        "error": camera.calibration.error,
        "joints": joints,
        "notes": notes,
    }
