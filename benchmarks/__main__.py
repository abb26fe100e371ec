"""Run every benchmark, each in a process of its own so that none warms another's caches."""

import subprocess
import sys
from pathlib import Path

from benchmarks.common import run_from_command_line

NAMES = (
    "video",
    "window",
    "plots",
    "endurance",
    "proposals",
    "effort",
    "ablation",
    "gait",
    "measures",
    "reading",
    "large_files",
    "sync",
    "tracking",
    "export",
    "tiers",
    "scaling",
    "experiment",
    "recognition",
    "scenes",
    "video_recognition",
)


def main(data: Path) -> None:
    """Run all benchmarks and print their tables."""
    failed = []
    for name in NAMES:
        print(f"\n== {name} ==", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", data]):
            failed.append(name)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


run_from_command_line(main)
