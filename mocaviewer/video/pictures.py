"""Pictures ready to be shown, within a memory budget."""

from collections import OrderedDict
from collections.abc import Callable, Container
from typing import NamedTuple

from mocaviewer.model.arrays import Image
from mocaviewer.video.geometry import Size
from mocaviewer.video.pixels import Tone


class Look(NamedTuple):
    """How a frame was made into a picture."""

    size: Size
    tone: Tone


class Picture(NamedTuple):
    """`pixels` is contiguous (height, width, 4) BGRA, or None with the reason in `error`.

    A `reduced` picture is the right frame with less detail.
    """

    frame: int
    pixels: Image | None
    error: str = ""
    reduced: bool = False

    @property
    def nbytes(self) -> int:
        if self.pixels is None:
            return 0
        return self.pixels.nbytes


class _Entry(NamedTuple):
    picture: Picture
    look: Look


class PictureCache:
    """One thread changes it; any thread may `get`."""

    def __init__(self) -> None:
        self._entries: OrderedDict[int, _Entry] = OrderedDict()
        self.nbytes = 0

    def get(self, frame: int) -> Picture | None:
        entry = self._entries.get(frame)
        if entry is None:
            return None
        return entry.picture

    def holds(self, frame: int, look: Look, *, reduced_will_do: bool = False) -> bool:
        entry = self._entries.get(frame)
        if entry is None or entry.look != look:
            return False
        return reduced_will_do or not entry.picture.reduced

    def touch(self, frame: int) -> None:
        if frame in self._entries:
            self._entries.move_to_end(frame)

    def put(self, picture: Picture, look: Look) -> None:
        old = self.get(picture.frame)
        if old:
            self.nbytes -= old.nbytes
        self._entries[picture.frame] = _Entry(picture, look)
        self.touch(picture.frame)
        self.nbytes += picture.nbytes

    def shrink(self, budget: int, keep: Container[int]) -> None:
        """Drop the least recently used pictures; those in `keep` go last."""
        for spared in (keep, ()):
            while self.nbytes > budget:
                frame = next((frame for frame in self._entries if frame not in spared), None)
                if frame is None or len(self._entries) == 1:
                    break
                self._drop(frame)

    def discard(self, unwanted: Callable[[Picture], bool]) -> None:
        for frame, entry in list(self._entries.items()):
            if unwanted(entry.picture):
                self._drop(frame)

    def _drop(self, frame: int) -> None:
        self.nbytes -= self._entries.pop(frame).picture.nbytes
