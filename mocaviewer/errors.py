"""Errors whose message is written for the person using the product."""

from pathlib import Path


class MocaviewerError(Exception):
    """Something the user can put right. The window and the command line show the message alone."""


class InputError(MocaviewerError, ValueError):
    """An argument or setting that cannot be used."""


class FileError(MocaviewerError):
    """A file that cannot be read or written. The message names the file, then the cause."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = Path(path), cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Cancelled(MocaviewerError):
    """Raised by a progress callback to stop long work."""
