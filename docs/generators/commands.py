"""The page of commands, made from their parsers. argparse has no public way to list what a parser holds."""

import argparse
from importlib import import_module

from mocaviewer.cli.main import COMMANDS
from mocaviewer.cli.options import add_overwrite_option, add_recording_options
from mocaviewer.cli.parser import Parser

_INTRODUCTION = """# Commands

`mocaviewer COMMAND --help` says the same as this page. A display is needed only to open the window,
and to run or time an experiment.

- Samples, frames and instances count from 1, starting at the file's first sample.
- A mistake gives one line on stderr, which names the file and the cause, and a non-zero exit status.
- In a folder, a file that cannot be read is reported, the rest are done, and the exit status is 1.
- No output replaces an existing file without `--overwrite`."""


def commands_page() -> str:
    shared = _shared_options()
    contents = ", ".join(f"[{name}](#{name})" for name in COMMANDS)
    blocks = [_INTRODUCTION, f"Commands: {contents}.", "## Shared options", _table(shared)]
    for name, summary in COMMANDS.items():
        parser = Parser(prog=f"mocaviewer {name}")
        import_module(f"mocaviewer.cli.{name}").configure(parser)
        blocks += _section(parser, summary, shared)
    return "\n\n".join(blocks) + "\n"


def _shared_options() -> list[argparse.Action]:
    parser = Parser(add_help=False)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_overwrite_option(parser)
    add_recording_options(parser)
    return parser._actions


def _section(parser: argparse.ArgumentParser, summary: str, shared: list[argparse.Action]) -> list[str]:
    """A command's blocks of Markdown, followed by those of its subcommands."""
    words = parser.prog.split()
    blocks = [f"{'#' * len(words)} {' '.join(words[1:])}", f"{summary[0].upper()}{summary[1:]}."]
    arguments = [action for action in parser._actions if action.dest != "help"]

    if isinstance(arguments[0], argparse._SubParsersAction):
        subcommands = arguments[0]
        for choice in subcommands._choices_actions:
            blocks += _section(subcommands.choices[choice.dest], choice.help or "", shared)
        return blocks

    blocks.append(f"`{_usage(parser.prog, arguments)}`")
    shared_rows = {_row(action) for action in shared}
    own = [action for action in arguments if _row(action) not in shared_rows]
    if own:
        blocks.append(_table(own))
    others = [f"`{action.option_strings[0]}`" for action in arguments if action not in own]
    if others:
        blocks.append(f"Shared options: {', '.join(others)}.")
    if parser.epilog:
        blocks.append(f"```text\n{parser.epilog.strip()}\n```")
    return blocks


def _usage(command: str, arguments: list[argparse.Action]) -> str:
    """The command with its positional arguments and the options that it cannot do without."""
    words = [command]
    for action in arguments:
        if not action.option_strings:
            words.append(_value(action))
        elif action.required:
            words.append(f"{max(action.option_strings, key=len)} {_value(action)}")
    return " ".join(words)


def _table(arguments: list[argparse.Action]) -> str:
    return "\n".join(["| Argument | Meaning |", "|---|---|", *map(_row, arguments)])


def _row(action: argparse.Action) -> str:
    written = f"{', '.join(action.option_strings)} {_value(action)}".strip()
    meaning = (action.help or "") % vars(action)
    return f"| `{written}` | {meaning} |"


def _value(action: argparse.Action) -> str:
    """What stands for the argument's value, such as "[PATH]"; "" for a switch."""
    if action.nargs == 0:
        return ""
    if isinstance(action.metavar, tuple):
        return " ".join(action.metavar)

    if action.metavar:
        name = action.metavar
    elif action.choices:
        name = "{" + ",".join(action.choices) + "}"
    else:
        name = action.dest.upper()

    if action.nargs == "?":
        return f"[{name}]"
    if action.nargs in ("+", "*"):
        return f"{name} ..."
    return name
