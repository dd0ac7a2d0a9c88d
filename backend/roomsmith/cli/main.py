"""The `roomsmith` command. Each command's module imports torch or bpy only once it runs."""

import io
import signal
import sys
from importlib import import_module

import click

from .. import __version__
from ..core.errors import InputError, RoomsmithError

_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class _Commands(click.Group):
    """Finds each command as `command` in a module of this package, and loads only the one that runs."""

    def __init__(self, name: str, modules: dict[str, str], help: str) -> None:
        super().__init__(name, help=help, context_settings=_HELP)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.modules, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.modules:
            return import_module(f".{self.modules[cmd_name]}", __package__).command
        return self.commands.get(cmd_name)


_SIMPLE = ("demo", "furnish", "check", "dataset", "annotate", "library", "serve", "doctor")
_MODELS = ("layout", "segmenter")

roomsmith = _Commands(
    "roomsmith", {name: name for name in _SIMPLE}, "Furnished rooms and labelled indoor images."
)
roomsmith.add_command(_Commands("train", {m: f"train_{m}" for m in _MODELS}, "Train or fine-tune a model."))
roomsmith.add_command(_Commands("evaluate", {m: f"evaluate_{m}" for m in _MODELS}, "Score a model."))
click.version_option(__version__, prog_name="roomsmith")(roomsmith)


def _tidy_up_when_terminated() -> None:
    """By default, `kill` and a closed terminal end Python on the spot, and leave half-written drafts."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def main() -> None:
    _tidy_up_when_terminated()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name in another script must not end a report
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        roomsmith(prog_name="roomsmith")
    except RoomsmithError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except ImportError as error:
        click.echo(f"Error: {error}. `roomsmith doctor` says what is missing and how to get it.", err=True)
        sys.exit(1)
    except (OSError, MemoryError) as error:
        click.echo(f"Error: {str(error) or 'out of memory'}.", err=True)
        sys.exit(1)
