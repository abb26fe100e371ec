"""How recognition's long work reports on itself and shares the processor."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from mocaviewer.progress import Progress


def part(progress: Progress, start: float, stop: float) -> Progress:
    """Progress for a stage that takes the whole from `start` to `stop`."""
    return lambda fraction: progress(start + (stop - start) * fraction)


@contextmanager
def on_one_core() -> Iterator[None]:
    """The products here are small: on a busy machine BLAS threads spend many times longer waiting."""
    with threadpool_limits(1, user_api="blas"):
        yield
