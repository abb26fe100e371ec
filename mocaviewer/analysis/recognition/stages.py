"""Progress of work that has several stages."""

from mocaviewer.progress import Progress


def part(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for a stage that takes the whole from `start` to `stop`."""
    return lambda fraction: progress(start + (stop - start) * fraction)
