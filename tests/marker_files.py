"""Small files in each maker's layout, all holding the same two markers."""

import json

import ezc3d
import numpy as np

NAMES = ("Ann:palm", "Ann:élbow")
POSITIONS = np.round(np.random.default_rng(5).uniform(-1500, 1500, (6, 2, 3)), 2)
POSITIONS[2, 1] = np.nan
AS_Y_UP = np.roll(POSITIONS, -1, axis=-1)


def cells(values, gap=""):
    return [gap if np.isnan(value) else f"{value:.8g}" for value in np.ravel(values)]


def table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def above_x(names):
    return [cell for name in names for cell in (name, "", "")]


def thrice(names):
    return [name for name in names for _ in range(3)]


def plain():
    header = ["time", *(f"{name}_{axis} (mm)" for name in NAMES for axis in "xyz")]
    return [header, *([k / 100, *cells(sample)] for k, sample in enumerate(POSITIONS))]


def deeplabcut():
    header = [["scorer", *["DLC_3D"] * 6], ["bodyparts", *thrice(NAMES)], ["coords", *"xyzxyz"]]
    return header + [[k, *cells(sample)] for k, sample in enumerate(POSITIONS)]


def nexus():
    return [
        *(["Events"], [100], ["Subject", "Context", "Name", "Time (s)", "Description"]),
        *(["Ann", "Left", "Foot Strike", 0.13, "The heel lands"], []),
        *(
            ["Devices"],
            [200],
            ["", "", "EMG - Voltage"],
            ["Frame", "Sub Frame", "VL", "RF"],
            ["", "", "V", "V"],
        ),
        *([11 + k // 2, k % 2, k / 4, -k] for k in range(12)),
        *([], ["Model Outputs"], [100], ["", "", "Ann:LKneeAngles"], ["Frame", "Sub Frame", *"XYZ"]),
        ["", "", *["deg"] * 3],
        *([11 + k, 0, k, 0, 0] for k in range(6)),
        *([], ["Trajectories"], [100], ["", "", *above_x(NAMES)], ["Frame", "Sub Frame", *"XYZXYZ"]),
        ["", "", *["mm"] * 6],
        *([11 + k, 0, *cells(sample)] for k, sample in enumerate(POSITIONS)),
    ]


def motive():
    about = ["Format Version", 1.23, "Export Frame Rate", 100.0, "Total Exported Frames", 6]
    return [
        [*about, "Length Units", "Meters"],
        [],
        ["", "Type", *["Rigid Body"] * 8, *["Rigid Body Marker"] * 4, *["Marker"] * 6],
        ["", "Name", *["Ann"] * 8, *[NAMES[0]] * 4, *thrice(NAMES)],
        ["", "ID", *[1] * 18],
        [
            "",
            "",
            *["Rotation"] * 4,
            *["Position"] * 3,
            "Error",
            *["Position"] * 3,
            "Quality",
            *["Position"] * 6,
        ],
        ["Frame", "Time (Seconds)", *"XYZWXYZ", "", *"XYZ", "", *"XYZXYZ"],
        *(
            [k, k / 100, 0, 0, 0, 1, 1, 2, 3, 0.1, 4, 5, 6, 1, *cells(s / 1000)]
            for k, s in enumerate(AS_Y_UP)
        ),
    ]


def qualisys(*, titles=False, clock=False):
    header = [["NO_OF_FRAMES", 6], ["NO_OF_MARKERS", 2], ["FREQUENCY", 100], ["DATA_INCLUDED", "3D"]]
    header += [["EVENT", "Start", 14 if clock else 4, 0.03], ["MARKER_NAMES", *NAMES]]
    header += [["Frame", "Time"] * clock + [f"{name} {axis}" for name in NAMES for axis in "XYZ"]] * titles
    return header + [[11 + k, k / 100] * clock + cells(s, "0.000") for k, s in enumerate(POSITIONS)]


def trc(positions=AS_Y_UP, names=NAMES):
    return [
        ["PathFileType", 4, "(X/Y/Z)", "walk.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [100.0, 100.0, len(positions), len(names), "mm"],
        ["Frame#", "Time", *above_x(names)],
        ["", "", *(f"{axis}{k + 1}" for k in range(len(names)) for axis in "XYZ")],
        [],
        *([k + 1, k / 100, *cells(sample)] for k, sample in enumerate(positions)),
    ]


BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 9 9 9
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Right Hand
  {
    OFFSET 10 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.008333
1 2 3 0 0 0 0 0 0
1 2 3 90 90 0 90 0 0
"""


def kinect_body(offset):
    return np.arange(1, 76).reshape(25, 3) / 100 + offset


def ntu(frames):
    """`frames` holds a dictionary of joints by tracking id per frame."""
    rows = [[len(frames)]]
    for bodies in frames:
        rows.append([len(bodies)])
        for body, joints in bodies.items():
            rows += [[72057594037900000 + body, *[0] * 9], [25], *([*cells(j), *[0] * 9] for j in joints)]
    return table(rows, " ")


def air(frames):
    def body(joints):
        return {
            "joints": [dict(zip("xyz", joint, strict=True), depthX=1, depthY=2) for joint in joints.tolist()]
        }

    return json.dumps([[None if joints is None else body(joints) for joints in slots] for slots in frames])


def write_c3d(path, *, positions=POSITIONS, names=NAMES, first_frame=0, events=(), **point_parameters):
    """Written by ezc3d, at 100 Hz with one analog channel at 200 Hz."""
    file = ezc3d.c3d()
    file["header"]["points"]["first_frame"] = first_frame
    for name, value in {"RATE": [100.0], "LABELS": list(names), "UNITS": ["mm"], **point_parameters}.items():
        file.add_parameter("POINT", name, value)
    file["parameters"]["ANALOG"]["RATE"]["value"] = [200]
    file["parameters"]["ANALOG"]["LABELS"]["value"] = ["EMG"]
    file["data"]["points"] = positions.T.copy()
    file["data"]["analogs"] = np.arange(2.0 * len(positions)).reshape(1, 1, -1)
    for minutes, seconds, label, context in events:
        file.add_event([minutes, seconds], label=label, context=context)
    file.write(str(path))
    return path


TEXT_FILES = {
    "plain.csv": table(plain()),
    "deeplabcut.csv": table(deeplabcut()),
    "nexus.csv": table(nexus()),
    "motive.csv": table(motive()),
    "qualisys.tsv": table(qualisys(clock=True), "\t"),
    "walk.trc": table(trc(), "\t"),
    "arm.bvh": BVH,
    "two.skeleton": ntu([{1: kinect_body(0), 2: kinect_body(1)}] * 2),
    "two.joint": air([[kinect_body(0), None, kinect_body(1)]] * 2),
}


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
