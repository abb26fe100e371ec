"""Times that are written as a date or as a clock shows them."""

from datetime import UTC, datetime

from mocaviewer.io.text import parse_time


def stamp_seconds(cell: str) -> float | None:
    """Seconds in "00:01:02.50" or, since 1970, in "2024-05-01 12:00:00.250". None for anything else."""
    if ":" not in cell:
        return None
    seconds = parse_time(cell)
    if seconds is not None:
        return seconds
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
