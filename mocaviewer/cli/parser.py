"""The parser of every command's options."""

import argparse
import glob
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Parser(argparse.ArgumentParser):
    """Refuses two values for an option that takes one, where argparse would silently keep the last."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.register("action", None, _StoreOnce)


def add_subcommand(
    group: "argparse._SubParsersAction[argparse.ArgumentParser]",
    name: str,
    run: Callable[[argparse.Namespace], int | None],
    summary: str,
) -> argparse.ArgumentParser:
    """The parser of such as `team assign`. The parsed arguments have `run` as their `subcommand`."""
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(subcommand=run)
    return parser


class ExpandWildcards(argparse.Action):
    """For an argument that takes several files: Windows' shells leave `*.zip` for the program to expand."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if sys.platform == "win32":
            values = [match for value in values for match in _matches(value)]
        setattr(namespace, self.dest, values)


def _matches(pattern: Path | str) -> list[Path | str]:
    """The files that match, as paths or texts like `pattern`. If there are none, the pattern itself."""
    text = str(pattern)
    if "*" not in text and "?" not in text:
        return [pattern]
    # Brackets are ordinary characters on Windows.
    names = sorted(glob.glob(text.replace("[", "[[]")))  # noqa: PTH207  (Path.glob takes no absolute pattern)
    if not names:
        return [pattern]
    return [type(pattern)(name) for name in names]


class _StoreOnce(argparse.Action):
    _given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if self._given and getattr(namespace, self.dest) != values:
            raise argparse.ArgumentError(self, "takes one value, but was given more than once")
        self._given = True
        setattr(namespace, self.dest, values)
