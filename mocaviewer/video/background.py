"""Threads that sleep until poked and end when told."""

import atexit
import ctypes
import sys
import threading

from mocaviewer.errors import Cancelled


class BackgroundThread(threading.Thread):
    def __init__(self, name: str) -> None:
        super().__init__(name=name, daemon=True)
        self.stopping = threading.Event()
        self._poked = threading.Event()

    def poke(self) -> None:
        self._poked.set()

    def stop(self) -> None:
        self.stopping.set()
        self.poke()

    def cancel_if_stopping(self, fraction: float = 0.0) -> None:
        """Also serves as the progress callback of long work."""
        if self.stopping.is_set():
            raise Cancelled

    def sleep(self, seconds: float | None = None) -> None:
        self._poked.wait(seconds)
        self._poked.clear()
        self.cancel_if_stopping()


def return_freed_memory() -> None:
    """glibc keeps what each thread frees in a pool of its own, which over many videos looks like a leak."""
    if sys.platform == "linux":
        library = ctypes.CDLL(None)
        if hasattr(library, "malloc_trim"):
            library.malloc_trim(0)


@atexit.register
def _stop_all() -> None:
    """A thread still inside FFmpeg when the interpreter ends can crash it."""
    threads = [thread for thread in threading.enumerate() if isinstance(thread, BackgroundThread)]
    for thread in threads:
        thread.stop()
    for thread in threads:
        thread.join(2)
