"""Errors whose message is written for the person using the product."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class MocaviewerError(Exception):
    """Something the user can put right. The window and the command line show the message alone."""


class InputError(MocaviewerError, ValueError):
    """An argument or setting that cannot be used."""


class FileError(MocaviewerError):
    """A file that cannot be read or written. The message names the file, then the cause.

    Attributes
    ----------
    path
        The file or folder.
    cause
        What is wrong with it, in words that follow its name.
    """

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = Path(path)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class OutputExists(FileError):
    """A file that would be replaced, which the person has not agreed to."""

    def __init__(self, path: Path | str, cause: str = "") -> None:
        super().__init__(path, cause or "exists; choose another name, or replace it with --overwrite")


class Cancelled(MocaviewerError):
    """Raised by a progress callback to stop long work."""


def naming(error: Exception, path: Path) -> FileError:
    """`error` with a file in its message: its own if it has one, else `path`."""
    if isinstance(error, OSError):
        return FileError(error.filename or path, f"cannot be used: {error.strerror or error}")
    if isinstance(error, FileError):
        return error
    return FileError(path, str(error))


@contextmanager
def needing_qt(what: str) -> Iterator[None]:
    """Around an import of `gui`, which fails where Qt's system libraries are missing."""
    try:
        yield
    except ImportError as error:
        advice = "`mocaviewer doctor` says what to install"
        raise InputError(f"{what} cannot be drawn without Qt ({error}); {advice}") from error
