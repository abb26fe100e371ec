"""Time `mv.load` against the libraries a script would use, on real files and on copies ten times as long."""

import importlib.util
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import c3d
import ezc3d
import numpy as np

import mocaviewer as mv
from benchmarks.common import run_from_command_line, seconds
from mocaviewer.cli.output import print_table

ROUNDS = 7
C3D_FILES = ("c3d/Qualisys.c3d", "c3d/task.c3d", "c3d/FunctionalWalk.c3d")
# The lines of header, the separator, and whether the first column counts frames.
TABLES = {
    "csv/vicon_nexus_markers.csv": (5, ",", True),
    "csv/058_OF_DLC_3D.csv": (3, ",", True),
    "tsv/qualisys_swing_3D.tsv": (10, "\t", False),
    "trc/subject01_walk1.trc": (6, "\t", True),
}
Peers = dict[str, Callable[[], object]]


def c3d_peers(path: Path) -> Peers:
    def with_c3d() -> object:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return np.array([points for _, points, _ in c3d.Reader(file).read_frames()])

    return {"ezc3d": lambda: ezc3d.c3d(str(path)), "c3d": with_c3d}


def table_peers(path: Path, header: int, separator: str) -> Peers:
    """They are told the layout and give bare numbers. `loadtxt` cannot read gaps."""
    peers: Peers = {"numpy": lambda: np.genfromtxt(path, delimiter=separator, skip_header=header)}
    if importlib.util.find_spec("pandas"):
        import pandas as pd

        peers["pandas"] = lambda: pd.read_csv(path, sep=separator, skiprows=header, header=None).to_numpy()
    return peers


def longer_table(path: Path, header: int, separator: str, counted: bool, folder: Path) -> Path:
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = lines[header:] * 10
    if counted:
        rows = [f"{k}{separator}{row.partition(separator)[2]}" for k, row in enumerate(rows, 1)]
    (folder / path.name).write_text("\n".join([*lines[:header], *rows, ""]), encoding="utf-8")
    return folder / path.name


def longer_c3d(path: Path, folder: Path) -> Path:
    rec = mv.load(path)
    analogs = tuple(replace(c, values=np.tile(c.values, 10)) for c in rec.channels if c.kind == "analog")
    longer = replace(rec, positions=np.tile(rec.positions, (10, 1, 1)), channels=analogs, path=None)
    mv.save(longer, folder / path.name)
    return folder / path.name


def compare(path: Path, peers: Peers) -> list[object]:
    """The best time of each, taken in turns."""
    rate, units = (30, "cm") if "DLC" in path.name else (None, None)
    works = {"ours": lambda: mv.load(path, rate=rate, units=units), **peers}
    best = dict(
        zip(works, np.min([list(map(seconds, works.values())) for _ in range(ROUNDS)], axis=0), strict=True)
    )
    ratios = ", ".join(f"{name} {best[name] / best['ours']:.1f}" for name in peers)
    return [path.name, path.stat().st_size / 1e6, float(best["ours"]) * 1000, ratios]


def main(data: Path) -> None:
    """Time reading. pandas takes part if it is installed."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in C3D_FILES:
            for path in (data / name, longer_c3d(data / name, Path(folder))):
                rows.append(compare(path, c3d_peers(path)))
        for name, (header, separator, counted) in TABLES.items():
            for path in (data / name, longer_table(data / name, header, separator, counted, Path(folder))):
                rows.append(compare(path, table_peers(path, header, separator)))
    print_table(["file", "MB", "ms", "peer's time / ours"], rows)


if __name__ == "__main__":
    run_from_command_line(main)
