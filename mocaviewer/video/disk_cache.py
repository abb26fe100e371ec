"""The bounded folder that holds reduced copies of videos."""

from contextlib import suppress
from pathlib import Path

from mocaviewer.locations import user_folder


def folder() -> Path:
    return user_folder("cache") / "video"


def cache_size() -> int:
    """Bytes in use."""
    return sum(path.stat().st_size for path in folder().glob("*"))


def clear_cache() -> None:
    for path in folder().glob("*"):
        with suppress(OSError):
            path.unlink()
