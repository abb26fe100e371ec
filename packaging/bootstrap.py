"""Set up a checkout, then run something in it.

    python packaging/bootstrap.py demo [OPTIONS]   open the demo
    python packaging/bootstrap.py test [OPTIONS]   run the tests; the options go to pytest
    python packaging/bootstrap.py lint             check style, types and imports

The first run makes .venv and installs the pinned dependencies. On Debian and Ubuntu it also
installs the system libraries that are missing, with sudo unless run as root.
If MOCAVIEWER_TEST_MODELS names a folder, `test` fetches the tracking models into it and tests them too.
The head of constraints.txt gives the command that regenerates the pins; add --upgrade to raise them.
"""

# Only the standard library, and syntax that an old Python can parse, so that it can be told to upgrade.
from __future__ import annotations

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
OLDEST_PYTHON = (3, 11)
TESTED_PYTHON = "3.13"
FIRST_UNBUILT_PYTHON = (3, 15)
OLDEST_MACOS = 14
TEST_PROGRAMS = {"Xvfb": "xvfb", "xauth": "xauth"}
LINTERS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("mypy", "packaging/bootstrap.py"),
    ("lint-imports",),
)


def say(message: str) -> None:
    print(f"bootstrap: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path, cwd: Path | None = None) -> bool:
    return subprocess.call(command, cwd=cwd) == 0


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_system_packages(task: str) -> list[str]:
    """Debian's names for what this Linux system lacks."""
    import tomllib

    libraries = tomllib.loads((ROOT / "resources" / "system-libraries.toml").read_text(encoding="utf-8"))
    missing = [package for library, package in libraries.items() if task != "lint" and not loads(library)]
    if task == "test":
        missing += [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    # Debian ships the part of venv that installs pip as a package of its own.
    if not (PROGRAMS / "pip").exists() and not find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages(packages: list[str]) -> None:
    """A failure is only reported, since much of the product works without a window."""
    names = " ".join(packages)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if not all(map(shutil.which, ["apt-get", *sudo])):
        say(f"these system packages are missing (Debian's names); have them installed: {names}")
        return
    say(f"installing system packages with {' '.join([*sudo, 'apt-get'])}: {names}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    succeeds(*apt, "update")  # one unreachable source fails this, yet the rest may be enough
    if not succeeds(*apt, "install", "-y", "--no-install-recommends", *packages):
        say(f"that failed; ask an administrator to run: apt-get install {names}")


def advice_for_this_system() -> str:
    """What to do where a dependency has no ready-built package, which is never compiled here."""
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    with_another = f"Python {TESTED_PYTHON}, delete {VENV} and run this again with it."
    if sys.version_info[:2] >= FIRST_UNBUILT_PYTHON:
        return f"Not all dependencies are built for this Python yet. Install {with_another}"
    if platform.system() == "Windows" and "arm" in sysconfig.get_platform():
        return f"Not all dependencies are built for Windows on ARM. Install the x64 {with_another}"
    if platform.system() == "Darwin" and int(platform.mac_ver()[0].partition(".")[0] or 0) < OLDEST_MACOS:
        return f"PyAV, which decodes the videos, is built for macOS {OLDEST_MACOS} and later. Upgrade macOS."
    if platform.system() == "Linux" and is_arm:
        return "mat-io is not built for Linux on ARM. Install a C compiler, then mocaviewer with pip."
    return f"Once that is fixed, run this again. To change to another Python, first delete {VENV}."


def install_project(task: str) -> None:
    """Does nothing if the same files have been installed from this place before."""
    sources = [bytes(ROOT), CONSTRAINTS.read_bytes(), (ROOT / "pyproject.toml").read_bytes()]
    fingerprint = hashlib.sha256(b"\0".join(sources)).hexdigest()
    stamp = VENV / f"bootstrap-{task}.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == fingerprint:
        return
    if not shutil.which("pip", path=PROGRAMS) or not PYTHON.exists():
        say(f"creating {VENV}")
        if not succeeds(sys.executable, "-m", "venv", VENV):
            sys.exit(f"bootstrap: {VENV} could not be created; delete what there is of it and try again")
    say("installing the pinned dependencies; the first time takes a minute or two")
    project = "." if task == "demo" else f".[{task}]"
    pip = [
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        "--only-binary=:all:",
        "--editable",
        project,
    ]
    # Compiling OpenCV or PyAV takes very long, and on an older system only older releases come ready built.
    if not succeeds(PYTHON, *pip, "--constraint", CONSTRAINTS, cwd=ROOT):
        say("the pinned versions could not be installed; trying the newest that are built for this system")
        if not succeeds(PYTHON, *pip, cwd=ROOT):
            sys.exit(f"bootstrap: pip failed for the reason above. {advice_for_this_system()}")
    for done in {"demo", task}:
        (VENV / f"bootstrap-{done}.txt").write_text(fingerprint, encoding="ascii")
    say(f"done; the command is {PROGRAMS / 'mocaviewer'}")


def run(task: str, options: list[str]) -> int:
    if task == "demo":
        return subprocess.call([PYTHON, "-m", "mocaviewer", "demo", *options])
    if task == "test":
        models = os.environ.get("MOCAVIEWER_TEST_MODELS")
        if models and not succeeds(PYTHON, "-m", "mocaviewer", "track", "--download", "--models", models):
            say("the tracking models could not be fetched, so the tests that need them are skipped")
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=2", *options], cwd=ROOT)
    passed = [succeeds(PROGRAMS / program, *words, cwd=ROOT) for program, *words in LINTERS]
    return 0 if all(passed) else 1


def with_newer_python(words: list[str]) -> int:
    for minor in (13, 12, 11):
        newer = shutil.which(f"python3.{minor}")
        if newer:
            say(f"this Python is too old; using {newer}")
            return subprocess.call([newer, __file__, *words])
    sys.exit(f"bootstrap: mocaviewer needs Python 3.11 or later, and this is {sys.version.split()[0]}")


def main(words: list[str]) -> int:
    if not words or words[0] not in ("demo", "test", "lint"):
        print(__doc__)
        return 0 if words in (["-h"], ["--help"]) else 2
    if sys.version_info < OLDEST_PYTHON:
        return with_newer_python(words)
    task, *options = words
    missing = missing_system_packages(task) if sys.platform == "linux" else []
    if missing:
        install_system_packages(missing)
    install_project(task)
    return run(task, options)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
