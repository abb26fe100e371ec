"""Run the tests on Windows' Python under Wine, on Linux.

    python3 packaging/wine.py [OPTIONS]   the options go to pytest

It needs Wine and Xvfb (on Debian: wine, wine64, xvfb and xauth), and micromamba, which fetches that Python
from conda-forge. The first run sets all of it up in build/wine, which takes about 3 GB.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
HOME = ROOT / "build" / "wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
PYTHON_VERSION = "3.12"
# Later releases need an icuuc.dll that Wine lacks.
QT = "PySide6-Essentials==6.8.3"
# pip judges "only on Windows" by the system that it runs on.
ONLY_ON_WINDOWS = ("colorama", "tzdata")
# Files are several times slower under Wine, and on Windows one test's timeout ends the whole run.
TIMEOUT_SECONDS = 900

LIBRARY_OVERRIDES = (
    "mscoree,mshtml=",  # no offer to install Mono and Gecko
    "ucrtbase=n,b",  # Microsoft's C library, since numpy needs more than Wine's has
    "mountmgr.sys=",  # it is asked for the drive's number at every stat, which more than doubles the time
)

# Around functions that Wine lacks, in every process. Qt waits, since tests check that it is not loaded.
SITECUSTOMIZE = """
import _winapi
import sys

del _winapi.CopyFile2


class WithoutDesktopSettings:
    def find_spec(self, name, path, target=None):
        if name == "PySide6.QtWidgets":
            from PySide6.QtGui import QGuiApplication

            QGuiApplication.setDesktopSettingsAware(False)


sys.meta_path.insert(0, WithoutDesktopSettings())
"""


def say(message: str) -> None:
    print(f"wine: {message}", file=sys.stderr, flush=True)


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["test"]]
    portable = [each for each in wanted if "linux" not in each and not each.startswith("PySide6")]
    # The tracking models are fetched with pip.
    return [*portable, QT, *ONLY_ON_WINDOWS, "pip"]


def install_python() -> None:
    say(f"fetching Python {PYTHON_VERSION} for Windows")
    create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge", "--platform", "win-64"]
    subprocess.run([*create, "--prefix", str(PYTHON), f"python={PYTHON_VERSION}"], check=True)
    # Wine cannot answer its questions about the system, and Python manages without it.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)


def install_packages() -> None:
    """Does nothing if the same ones have been installed before."""
    pins = [
        line
        for line in CONSTRAINTS.read_text(encoding="utf-8").splitlines()
        if not line.lower().startswith(("pyside6", "shiboken6"))
    ]
    digest = hashlib.sha256("\n".join([*pins, *requirements()]).encode()).hexdigest()
    stamp = HOME / "installed.txt"
    if stamp.exists() and stamp.read_text(encoding="ascii") == digest:
        return

    say("installing the pinned dependencies for Windows")
    shutil.rmtree(PACKAGES, ignore_errors=True)
    (HOME / "constraints.txt").write_text("\n".join(pins), encoding="utf-8")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", str(PACKAGES)]
    for_windows = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary=:all:"]
    subprocess.run(
        [*pip, *for_windows, "--constraint", str(HOME / "constraints.txt"), *requirements()], check=True
    )
    stamp.write_text(digest, encoding="ascii")


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def environment() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    variables["WINEPREFIX"] = str(HOME / "prefix")
    variables["WINEDEBUG"] = "-all"
    variables["WINEDLLOVERRIDES"] = ";".join(LIBRARY_OVERRIDES)
    variables["WINEPATH"] = ";".join(map(windows_path, (PYTHON, PYTHON / "Library" / "bin")))
    if data := variables.get("MOCAVIEWER_TEST_DATA"):
        variables["MOCAVIEWER_TEST_DATA"] = windows_path(Path(data).resolve())
    return variables


def main(options: list[str]) -> int:
    missing = [program for program in ("wine", "xvfb-run", "micromamba") if not shutil.which(program)]
    if missing:
        say(f"these programs are needed and missing: {', '.join(missing)}")
        return 1
    if not (PYTHON / "python.exe").exists():
        install_python()
    install_packages()
    (PACKAGES / "sitecustomize.py").write_text(SITECUSTOMIZE, encoding="utf-8")
    (PACKAGES / "mocaviewer.pth").write_text(windows_path(ROOT), encoding="utf-8")

    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    pytest = ["wine", str(PYTHON / "python.exe"), "-m", "pytest", "-p", "no:cacheprovider"]
    pytest += [f"--timeout={TIMEOUT_SECONDS}", *options]
    # A process that a test leaves behind would keep the pipe open, so all in our prefix end with pytest.
    then_stop_wine = ["sh", "-c", '"$@"; status=$?; wineserver --kill; exit $status', "sh"]
    # Pipes, which Wine passes on whatever this script itself was given.
    with subprocess.Popen(
        [*display, *then_stop_wine, *pytest],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as tests:
        assert tests.stdout
        while output := os.read(tests.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.buffer.flush()
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
