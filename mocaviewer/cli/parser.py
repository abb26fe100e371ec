"""The parser of every command's options."""

import argparse
from collections.abc import Callable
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
