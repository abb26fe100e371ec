"""What every benchmark needs: a stopwatch and a command line."""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def processor_seconds(work: Callable[[], object]) -> float:
    """Of all threads, and of the programs that `work` runs. A busy machine changes this far less."""

    def used() -> float:
        children = os.times()
        return time.process_time() + children.children_user + children.children_system

    start = used()
    work()
    return used() - start


def run_from_command_line(main: Callable[[Path], None]) -> None:
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("data", type=Path, help="the folder of real files; see docs/performance.md")
    main(parser.parse_args().data)
