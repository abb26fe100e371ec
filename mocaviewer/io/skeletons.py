"""Skeleton definitions, recognised from marker names."""

import tomllib
from collections.abc import Sequence

from mocaviewer.locations import RESOURCES
from mocaviewer.model import Skeleton


def recognise(marker_names: Sequence[str]) -> Skeleton:
    for file in sorted((RESOURCES / "skeletons").glob("*.toml")):
        definition = tomllib.loads(file.read_text(encoding="utf-8"))
        bones = tuple(map(tuple, definition["bones"]))
        if {name for bone in bones for name in bone} <= set(marker_names):
            return Skeleton(definition["name"], bones, definition["lead"])
    return Skeleton()
