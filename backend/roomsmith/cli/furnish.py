"""`roomsmith furnish`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

import click
from tqdm import tqdm

from ..core.errors import InputError
from ..core.files import whole_file
from ..core.request import Region, Wishes
from ..core.room import Room
from ..core.room_files import SUFFIXES, write_rooms
from . import options
from .room_stream import RoomStream

_PLANS_A_SHEET = 24
_WARNINGS_SHOWN = 10
_ENDINGS = (*SUFFIXES, ".png", ".glb", ".blend")


@click.command("furnish")
@click.argument("rooms", type=options.PATH)
@click.option("-o", "--out", type=options.PATH, required=True, help=f"Ends in {', '.join(_ENDINGS)}.")
@options.room_type
@options.seed
@click.option("--count", "variations", type=click.IntRange(min=1), default=1, help="Variations of each room.")
@options.wanted
@options.unwanted
@options.fullness
@options.style
@options.layout_model
@options.libraries
@options.units
@options.device
@click.option("--raw", is_flag=True, help="The network's samples with no validity handling, for research.")
@click.option("--add", metavar="CATEGORY", help="Only add one piece of this category.")
@click.option(
    "--suggest",
    "region",
    type=(float, float, float, float),
    metavar="X0 Y0 X1 Y1",
    help="Only add one piece in this region, in metres: the network's choice, or that of --add.",
)
def command(
    rooms: Path,
    out: Path,
    room_type: str | None,
    seed: int,
    variations: int,
    wanted: dict[str, int],
    unwanted: tuple[str, ...],
    fullness: float,
    style: str | None,
    model: str,
    libraries: tuple[Path, ...],
    units: str,
    device: str,
    raw: bool,
    add: str | None,
    region: Region | None,
) -> None:
    """Furnish the rooms of a file around what they already hold."""
    ending = out.suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"{out}: has an unknown ending. Use one of: {', '.join(_ENDINGS)}.")
    if add is not None or region:
        _refuse_whole_room_options()
    if add is not None and not add.strip():
        raise InputError("--add names no category. Write, say, --add armchair.")
    stream = RoomStream(rooms, room_type, units)

    def furnished() -> Iterator[Room]:
        from ..layout.furnish import Furnisher
        from ..library.catalogue import Catalogue

        furnisher = Furnisher(model, device, Catalogue.open(libraries))
        jobs = ((number * variations + k, room) for number, room in stream for k in range(variations))
        if add or region:
            yield from stream.good(furnisher.add(room, add, seed + number, region) for number, room in jobs)
        else:
            wishes = Wishes(wanted, unwanted, fullness, style, raw)
            yield from stream.good(furnisher.furnish(jobs, seed, wishes))

    results = _warning_of(stream.guarding(out, furnished()))
    if ending in SUFFIXES:
        write_rooms(results, out)
    else:
        _write_files(results, out, libraries)
    stream.exit_if_any_was_bad()


def _refuse_whole_room_options() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if (
            option.name in ("wanted", "unwanted", "fullness", "style", "raw")
            and context.get_parameter_source(option.name) is click.core.ParameterSource.COMMANDLINE
        ):
            raise InputError(
                f"{option.opts[0]} is for a whole room, and --add and --suggest place one piece. "
                "Leave it out, or run the two in turn."
            )


def _warning_of(rooms: Iterable[Room]) -> Iterator[Room]:
    shown = count()
    for room in rooms:
        for warning in room.warnings:
            if next(shown) < _WARNINGS_SHOWN:
                tqdm.write(f"Warning: {room.name}: {warning}", file=sys.stderr)
        yield room
    if (more := next(shown) - _WARNINGS_SHOWN) > 0:
        click.echo(f"{more:,} more warnings are not shown.", err=True)


def _write_files(rooms: Iterator[Room], out: Path, libraries: tuple[Path, ...]) -> None:
    """A scene holds one room and a picture one sheet of plans; more of either are numbered."""
    pictures = out.suffix.lower() == ".png"
    groups = iter(lambda: list(islice(rooms, _PLANS_A_SHEET if pictures else 1)), [])
    first = list(islice(groups, 2))
    for number, group in enumerate(chain(first, groups)):
        path = out if len(first) == 1 else out.with_stem(f"{out.stem}_{number:04}")
        if pictures:
            from ..layout.plan import draw_sheet

            with whole_file(path) as draft:
                draw_sheet(group).save(draft, "PNG")
        else:
            from ..blender.export import export_room
            from ..core.library import open_libraries

            export_room(group[0], path, open_libraries(libraries))
        click.echo(f"Wrote {path}", err=True)
