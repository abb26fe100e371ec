"""Where the product's resources and the user's own files live."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_PACKAGE = Path(__file__).parent

# The wheel carries resources/ inside the package; a checkout has it beside the package.
RESOURCES = _PACKAGE / "resources"
if not RESOURCES.is_dir():
    RESOURCES = _PACKAGE.parent / "resources"


def user_folder(kind: Literal["config", "data", "cache", "log"]) -> Path:
    """The platform's folder of that kind, or one under `MOCAVIEWER_HOME`. It may not exist yet."""
    home = os.environ.get("MOCAVIEWER_HOME")
    if home:
        return Path(home) / kind
    folders = platformdirs.PlatformDirs("mocaviewer", appauthor=False)
    return Path(getattr(folders, f"user_{kind}_dir"))
