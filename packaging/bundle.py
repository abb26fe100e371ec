"""Build the application for people without Python: `python packaging/bundle.py [FOLDER]`.

Needs the project and its `bundle` extra installed. The result is FOLDER/mocaviewer, by default in dist.
"""

import os
import shutil
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from packaging.requirements import Requirement
from PySide6.QtGui import QImage

ROOT = Path(__file__).resolve().parent.parent
ICON = ROOT / "resources" / "icons" / "mocaviewer.svg"

WITH_DATA = ("vispy",)
# matplotlib loads these by name when a figure is saved.
BACKENDS = ("agg", "pdf", "svg")
LEFT_OUT = (
    "tkinter",
    "pytest",
    "hypothesis",
    "mypy",
    "IPython",
    "decord",
    "ai_edge_litert",
    "safetensors",
    "setuptools",
)


def own_modules() -> list[str]:
    """Commands, readers and panels are all imported on first use."""
    files = (ROOT / "mocaviewer").rglob("*.py")
    return [
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in files
    ]


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            if package.name not in found:
                found[package.name] = package
                dependencies(package.name, found)
    return found


def copy_licences(folder: Path) -> None:
    """Each bundled package's own licence files, and a list of versions to find their sources by."""
    packages = dependencies("mocaviewer", {})
    for name, package in packages.items():
        for file in package.files or ():
            if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")) or "licenses" in file.parts:
                target = folder / name / "-".join(file.parts[1:])
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), target)
    versions = "".join(f"{name} {package.version}\n" for name, package in sorted(packages.items()))
    (folder / "versions.txt").write_text(versions, encoding="utf-8")


def prefer_pythons_own_libraries() -> None:
    """Conda's Python needs its own libexpat and others, where PyInstaller may find the system's first."""
    if sys.platform == "linux" and Path(sys.base_prefix, "conda-meta").is_dir():
        folders = [str(Path(sys.base_prefix, "lib")), os.environ.get("LD_LIBRARY_PATH", "")]
        os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))


def main(destination: Path) -> None:
    prefer_pythons_own_libraries()
    with tempfile.TemporaryDirectory() as work:
        options = ["--name=mocaviewer", "--noconfirm", "--log-level=WARN", f"--paths={ROOT}"]
        options += [f"--distpath={destination}", f"--workpath={work}", f"--specpath={work}"]
        options += [f"--add-data={ROOT / 'resources'}:mocaviewer/resources"]
        options += [f"--hidden-import={name}" for name in own_modules()]
        options += [f"--hidden-import=matplotlib.backends.backend_{name}" for name in BACKENDS]
        options += [f"--collect-data={name}" for name in WITH_DATA]
        options += [f"--exclude-module={name}" for name in LEFT_OUT]
        if sys.platform == "win32":
            QImage(str(ICON)).save(icon := str(Path(work, "mocaviewer.ico")))
            # One program is both the window and the command line; a console of its own is hidden.
            options += [f"--icon={icon}", "--hide-console=hide-early"]
        PyInstaller.__main__.run([*options, str(ROOT / "mocaviewer" / "__main__.py")])
    bundle = destination / "mocaviewer"
    copy_licences(bundle / "licences")
    extras = [ROOT / "LICENSE", ROOT / "packaging" / "THIRD-PARTY.md", ICON]
    if sys.platform == "linux":
        extras.append(ROOT / "packaging" / "mocaviewer.desktop")
    for file in extras:
        shutil.copy(file, bundle)
    print(f"Built {bundle}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist")
