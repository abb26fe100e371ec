"""Which state of its files a recording was read from."""

from dataclasses import dataclass, field

from mocaviewer.model.cuts import CutTier


@dataclass(frozen=True)
class Revision:
    """A stamp of the source and a digest of `annotator`'s annotation file, empty where there is none."""

    annotator: str
    source: tuple[int, ...]
    work: bytes
    index: CutTier = field(default=CutTier(), compare=False)
    """The cuts that the source itself held."""
