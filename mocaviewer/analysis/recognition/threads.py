"""How recognition's long work shares the processor."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def on_one_core() -> Iterator[None]:
    """The products here are small: on a busy machine BLAS threads spend many times longer waiting."""
    with threadpool_limits(1, user_api="blas"):
        yield
