"""The pages that are made from the program: its keys, commands, design settings and API."""

import inspect
import json
import re
from functools import cached_property
from itertools import pairwise
from typing import Any

import mocaviewer as mv
from generators.commands import commands_page
from mocaviewer import experiment
from mocaviewer.experiment.design import HELP
from mocaviewer.gui.features.help.sheet import key_sheet
from mocaviewer.gui.window import all_commands

_KEYS = "# Keys and mouse\n\nF1 shows this sheet in the window. On a Mac, Ctrl is ⌘ and Alt is ⌥.\n\n"
_DESIGN = """# Design settings

These are the settings of an [experiment's design](experiments.md#the-design).

| Setting | Default | Meaning |
|---|---|---|
"""
# A longer default is a text for participants, which would not fit in the table.
_LONGEST_DEFAULT = 20
_API = """# Python API

[Scripting](scripting.md) has examples. Samples, frames and instances count from 0.

```text
import mocaviewer as mv
from mocaviewer import experiment
```"""

# A NumPy docstring's section starts with an underlined title.
_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_LISTS = ("Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns")


def keys_page() -> str:
    return _KEYS + key_sheet(all_commands())


def design_page() -> str:
    defaults = experiment.Design()
    rows = []
    for name, meaning in HELP.items():
        default = f"`{json.dumps(getattr(defaults, name))}`"
        if len(default) > _LONGEST_DEFAULT:
            default = "A standard text"
        rows.append(f"| `{name}` | {default} | {meaning} |\n")
    return _DESIGN + "".join(rows)


def api_page() -> str:
    public = {f"mv.{name}": getattr(mv, name) for name in mv.__all__}
    public |= {f"experiment.{name}": getattr(experiment, name) for name in experiment.__all__}
    functions = {name: value for name, value in public.items() if inspect.isfunction(value)}
    types = {name: value for name, value in public.items() if inspect.isclass(value)}

    blocks = [_API, f"Functions: {_links(functions)}.", f"Types: {_links(types)}.", "## Functions"]
    for name, function in functions.items():
        blocks += [f"### {name}", f"`{name}{_signature(function)}`", *_docstring(function)]
    blocks.append("## Types")
    for name, kind in types.items():
        blocks += [f"### {name}", *_docstring(kind), _fields(kind), _members(kind)]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _links(names: dict[str, Any]) -> str:
    return ", ".join(f"[{name.removeprefix('mv.')}](#{name.replace('.', '').lower()})" for name in names)


def _signature(function: Any) -> str:
    """Without annotations, whose text differs between versions of Python and numpy."""
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name in ("self", "cls"):
            continue
        default = parameter.default
        if inspect.isfunction(default):
            default = _Name(default.__name__)
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters))


class _Name(str):
    """A default that is shown by its name, since its `repr` holds an address."""

    def __repr__(self) -> str:
        return str(self)


def _text(value: Any) -> str:
    """The docstring as written. Python gives a record without one its signature instead."""
    text = inspect.cleandoc(value.__doc__ or "")
    if inspect.isclass(value) and text.startswith(f"{value.__name__}("):
        return ""
    return text


def _docstring(value: Any) -> list[str]:
    """A NumPy docstring as blocks of Markdown."""
    summary, *sections = _SECTION.split(_text(value))
    blocks = [summary.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        blocks.append(f"**{title}**")
        if title in _LISTS:
            blocks.append(_bullets(body))
        elif title == "Examples":
            blocks.append(f"```text\n{body.strip()}\n```")
        else:
            blocks.append(body.strip())
    return blocks


def _bullets(body: str) -> str:
    """Each entry is a line of names, and then the indented lines that explain them."""
    lines = body.strip().splitlines()
    starts = [number for number, line in enumerate(lines) if line[:1].strip()]
    bullets = []
    for start, stop in pairwise([*starts, len(lines)]):
        explanation = " ".join(" ".join(lines[start + 1 : stop]).split())
        bullets.append(f"- `{lines[start]}`: {explanation}".removesuffix(": "))
    return "\n".join(bullets)


def _fields(kind: type) -> str:
    """The fields of a record that its docstring does not name."""
    named = re.findall(r"\w+", " ".join(re.findall(r"^\S.*", _text(kind).partition("---")[2], re.MULTILINE)))
    fields = getattr(kind, "__dataclass_fields__", None) or getattr(kind, "_fields", ())
    others = [f"`{name}`" for name in fields if not name.startswith("_") and name not in named]
    if not others:
        return ""
    if named:
        return f"Other fields: {', '.join(others)}."
    return f"Fields: {', '.join(others)}."


def _members(kind: type) -> str:
    """The public methods and properties, each with its docstring's first paragraph."""
    bullets = []
    for name in dir(kind):
        if name.startswith("_"):
            continue
        member = inspect.getattr_static(kind, name)
        if isinstance(member, classmethod | staticmethod):
            member = member.__func__
        if inspect.isfunction(member):
            shown = name + _signature(member)
        elif isinstance(member, property | cached_property):
            shown = name
        else:
            continue
        summary = " ".join(_text(member).partition("\n\n")[0].split())
        bullets.append(f"- `{shown}`: {summary}".removesuffix(": "))
    if not bullets:
        return ""
    return "**Methods and properties**\n\n" + "\n".join(bullets)


PAGES = {
    "keys.md": keys_page,
    "commands.md": commands_page,
    "design-settings.md": design_page,
    "api.md": api_page,
}
