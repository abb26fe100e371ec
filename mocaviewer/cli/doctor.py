"""`mocaviewer doctor`: what works on this machine, and how to fix what does not."""

import argparse
import ctypes
import platform
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from mocaviewer import __version__
from mocaviewer.cli.output import add_json_option, exit_status, print_json
from mocaviewer.gui.core import display
from mocaviewer.locations import RESOURCES, user_folder

# Module, and the package that holds it.
_PACKAGES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "av": "av",
    "cv2": "opencv-python-headless",
    "sklearn": "scikit-learn",
}
_DECODERS = ("h264", "hevc", "mpeg4", "mjpeg", "vp9")
_ENCODERS = ("libx264", "mpeg4")


class Result(NamedTuple):
    """`status` is "ok", "note" (it works, with a limit) or "problem"."""

    check: str
    status: str
    detail: str
    fix: str = ""


def configure(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    system = Result(
        "mocaviewer", "ok", f"{__version__}, Python {platform.python_version()}, {platform.platform()}"
    )
    results = [system, *_system_libraries(), *_window(), *_packages(), *_codecs(), *_folders()]
    if args.json:
        print_json({"checks": [result._asdict() for result in results]})
    else:
        for result in results:
            print(f"{result.status:8}{result.check:18}{result.detail}")
            if result.fix:
                print(f"{'':26}Fix: {result.fix}")
    return exit_status([result for result in results if result.status == "problem"])


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _system_libraries() -> Iterator[Result]:
    if sys.platform == "linux":
        needed = tomllib.loads((RESOURCES / "system-libraries.toml").read_text(encoding="utf-8"))
        if missing := {library: package for library, package in needed.items() if not _loads(library)}:
            fix = f"sudo apt-get install {' '.join(missing.values())} (Debian's and Ubuntu's names)"
            yield Result("system libraries", "problem", f"Qt lacks {', '.join(missing)}", fix)
        else:
            yield Result("system libraries", "ok", f"all {len(needed)} that Qt needs")


def _window() -> Iterator[Result]:
    try:
        from mocaviewer.gui.core.application import application, is_on_screen, opengl_renderer
    except ImportError as error:
        fix = "install any system libraries above, then reinstall mocaviewer"
        yield Result("display", "problem", f"Qt cannot be loaded: {error}", fix)
        return
    app = application()
    if not is_on_screen():
        fix = "run on a desktop, connect with `ssh -X`, or render the window with --screenshot OUT.png"
        if display.has_display():
            yield Result("display", "problem", "one is named, but Qt cannot use it", fix)
        else:
            yield Result("display", "note", "none; only the window needs one", fix)
        return
    screens = (f"{s.size().width()}×{s.size().height()} at {s.refreshRate():.0f} Hz" for s in app.screens())
    yield Result("display", "ok", f"{app.platformName()}: {', '.join(screens)}")
    if renderer := opengl_renderer():
        yield Result("OpenGL", "ok", renderer)
    else:
        fix = "none is needed; for OpenGL, update the graphics driver (Debian: libgl1-mesa-dri)"
        yield Result("OpenGL", "note", "not available, so 3D views are drawn without it", fix)


def _packages() -> Iterator[Result]:
    for module, package in _PACKAGES.items():
        try:
            yield Result(module, "ok", str(getattr(import_module(module), "__version__", "present")))
        except (ImportError, OSError) as error:
            yield Result(module, "problem", str(error), f"pip install --force-reinstall {package}")


def _codecs() -> Iterator[Result]:
    try:
        import av
    except ImportError:
        return
    for check, names in (("video decoders", _DECODERS), ("video encoders", _ENCODERS)):
        if missing := [name for name in names if name not in av.codecs_available]:
            fix = "pip install --force-reinstall --only-binary av av"
            yield Result(check, "problem", f"FFmpeg lacks {', '.join(missing)}", fix)
        else:
            yield Result(check, "ok", ", ".join(names))


def _folders() -> Iterator[Result]:
    for kind in ("config", "data", "cache", "log"):
        folder = user_folder(kind)
        try:
            nearest = next(each for each in (folder, *folder.parents) if each.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            fix = "set MOCAVIEWER_HOME to a folder that you can write to"
            yield Result(f"{kind} folder", "problem", f"{folder}: {error.strerror}", fix)
        else:
            yield Result(f"{kind} folder", "ok", str(folder))
