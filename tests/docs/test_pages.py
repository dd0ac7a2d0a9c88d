"""What the manual names exists. `test_blocks.py` runs it."""

import ast
import inspect
import pkgutil
import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

import roomsmith
from roomsmith.cli.main import roomsmith as cli

ROOT = Path(__file__).parents[2].resolve()
# From the command's name to a comment, a redirection or the line's end
COMMAND = re.compile(r"(?:^|\s)roomsmith (.*?)(?=\s[#>&|;]|$)", re.MULTILINE)


def find_command(line):
    command, arguments = cli, shlex.split(re.sub(r"\$\w+", "0", line))
    while isinstance(command, click.Group) and arguments and not arguments[0].startswith("-"):
        command = command.get_command(click.Context(command), arguments.pop(0))
        assert command, f"no such command: roomsmith {line}"
    return command, arguments


def parse(line):
    command, arguments = find_command(line)
    return command.make_context(f"roomsmith {line}", arguments).params


@pytest.mark.parametrize("line", ["furnish a.json", "dataset a --quality fine", "dataset a --frames-each 2"])
def test_a_wrong_line_does_not_parse(line):
    with pytest.raises(click.UsageError):
        parse(line)


def test_command_lines_parse(page):
    for _, code in page.blocks("sh"):
        for line in COMMAND.findall(code):
            parse(line)


def test_commands_in_the_text_have_the_options_that_they_are_given(page):
    for line in (line for code in page.inline_code() for line in COMMAND.findall(code)):
        command, arguments = find_command(line)
        known = {name for option in command.get_params(click.Context(command)) for name in option.opts}
        assert {word for word in arguments if re.match(r"--?[a-z]", word)} <= known, line


def test_python_blocks_import_what_exists(page):
    for _, code in page.blocks("python"):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("roomsmith"):
                assert all(pkgutil.resolve_name(f"{node.module}.{alias.name}") for alias in node.names)


def test_links_lead_to_files_and_headings(page, pages):
    for path, anchor in page.links():
        assert path.exists() and (not anchor or anchor in pages[path].anchors()), f"{path}#{anchor}"


def test_the_scripts_and_tests_that_are_named_exist(page):
    code = " ".join([*page.inline_code(), *(code for _, code in page.blocks("sh"))])
    named = re.findall(r"(?<![\w/])(?:scripts|tests|backend|blender_addon)/[\w./-]*", code)
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_index_leads_to_every_page(pages):
    index = ROOT / "docs" / "README.md"
    assert pages.keys() - {path for path, _ in pages[index].links()} <= {index, ROOT / "README.md"}


def test_the_command_reference_is_current():
    script = runpy.run_path(ROOT / "scripts" / "command_reference.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run scripts/command_reference.py"


def test_the_python_reference_has_every_public_name_with_its_parameters(pages):
    spans = pages[ROOT / "docs" / "python.md"].inline_code()
    assert set(roomsmith.__all__) <= {span.partition("(")[0] for span in spans}
    modules = [span for span in spans if span.startswith("roomsmith.")]
    homes = [roomsmith, *map(pkgutil.resolve_name, modules)]
    for name, parameters in (
        call.groups() for span in spans if (call := re.fullmatch(r"([\w.]+)(\(.*\))", span))
    ):
        first, _, method = name.partition(".")
        thing = next(getattr(home, first) for home in homes if hasattr(home, first))
        real = inspect.signature(getattr(thing, method) if method else thing).parameters
        stated = inspect.signature(eval(f"lambda {parameters[1:-1]}: None")).parameters
        assert list(stated) == [key for key in real if key != "self"], name
        for key, parameter in stated.items():
            assert parameter.default in (real[key].default, ...), f"{name}: {key}"
