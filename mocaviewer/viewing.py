"""`mocaviewer.view`. It stands above the window, which it starts as the command line does."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from mocaviewer.cli.view import require_display, show
from mocaviewer.errors import FileError


def view(
    path: Path | str | None = None,
    *,
    rate: float | None = None,
    units: str | None = None,
    up: str | None = None,
    videos: Sequence[Path | str] = (),
    annotator: str = "",
    screenshot: Path | str | None = None,
) -> None:
    """Open the window, with the readers, signals and proposers that were registered, until it is closed.

    Parameters
    ----------
    path
        A dataset folder, a recording or a video. Without one, the window starts empty.
    rate, units, up, videos, annotator
        As for `load`.
    screenshot
        Render the window to this PNG instead, which needs no display.

    Raises
    ------
    MocaviewerError
        If a file does not exist, or there is no display to open the window on.
    """
    opened = _existing(path)
    attached = [_existing(video) for video in videos]
    picture = None
    if screenshot is not None:
        picture = Path(screenshot)
    require_display(picture)
    # The window takes over errors and Ctrl+C, which the script needs back when it goes on.
    on_error = sys.excepthook
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        show(
            opened,
            screenshot=picture,
            rate=rate,
            units=units,
            up=up,
            videos=attached or None,
            annotator=annotator,
        )
    finally:
        sys.excepthook = on_error
        signal.signal(signal.SIGINT, on_interrupt)


def _existing(path: Path | str | None) -> Path | None:
    if path is None:
        return None
    if not Path(path).exists():
        raise FileError(path, "no such file or folder")
    return Path(path)
