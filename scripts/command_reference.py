"""Writes docs/commands.md from the commands' own help. Run it after changing an option."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from roomsmith.cli.main import roomsmith

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
HEAD = """# Commands

`scripts/command_reference.py` writes this page from each command's `--help`.

The exit status is 0 on success, 2 for bad input, and 1 otherwise. Progress goes to standard error.
"""


def commands(context: click.Context) -> Iterator[click.Context]:
    """Those that run, and not the groups that hold them."""
    group = context.command
    if not isinstance(group, click.Group):
        yield context
        return
    for name in group.list_commands(context):
        if (command := group.get_command(context, name)) and not command.hidden:
            yield from commands(click.Context(command, context, name))


def prose(text: str) -> str:
    """Help text as one line of Markdown, in which an option's name is code."""
    text = " ".join(text.split()).replace("|", r"\|")
    return re.sub(r"`[^`]*`|(--[a-z][a-z0-9-]*|\S*<\w+>\S*)", lambda m: f"`{m[1]}`" if m[1] else m[0], text)


def section(context: click.Context) -> Iterator[str]:
    command = context.command
    yield f"\n## {title(context)}\n"
    yield f"`{' '.join([context.command_path, *command.collect_usage_pieces(context)])}`\n"
    yield prose(inspect.cleandoc(command.help or ""))
    options = (parameter for parameter in command.params if isinstance(parameter, click.Option))
    if records := [record for option in options if (record := option.get_help_record(context))]:
        yield "\n| Option | Meaning |\n|---|---|"
        for names, meaning in records:
            names = names.replace("|", r"\|")
            yield f"| `{names}` | {prose(meaning)} |"


def title(context: click.Context) -> str:
    return context.command_path.removeprefix("roomsmith ")


def page() -> str:
    found = list(commands(click.Context(roomsmith, info_name="roomsmith")))
    links = ", ".join(f"[{name}](#{name.replace(' ', '-')})" for name in map(title, found))
    return "\n".join([HEAD, links, *(line for context in found for line in section(context)), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
