"""`roomsmith furnish`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from ..core.errors import InputError
from ..core.files import same_file, whole_file
from ..core.request import Region, Wishes
from ..core.room import Room
from ..core.room_files import SUFFIXES
from . import options
from .room_stream import RoomStream, is_stream, numbered_name, progress

if TYPE_CHECKING:
    from ..core.library import UserAsset

_PLANS_A_SHEET = 24
_WARNINGS_SHOWN = 10
_ENDINGS = (*SUFFIXES, ".png", ".glb", ".blend")
_Result = tuple[int, Room]  # with its place among all that were asked for


@click.command("furnish")
@click.argument("rooms", type=options.PATH)
@click.option(
    "-o",
    "--out",
    type=options.PATH,
    required=True,
    help=f"Ends in {', '.join(_ENDINGS)}; - prints JSON Lines.",
)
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
    as_rooms = out.suffix.lower() in SUFFIXES or is_stream(out)
    if not as_rooms and out.suffix.lower() not in _ENDINGS:
        raise InputError(f"{out}: has an unknown ending. Use one of: {', '.join(_ENDINGS)}.")
    if add is not None or region:
        _refuse_whole_room_options()
    if add is not None and not add.strip():
        raise InputError("--add names no category. Write, say, --add armchair.")
    stream = RoomStream(rooms, room_type, units)

    def furnished() -> Iterator[_Result]:
        from ..layout.furnish import Furnisher
        from ..library.catalogue import Catalogue

        furnisher = Furnisher(model, device, Catalogue.open(libraries))
        jobs, sent = tee((e.number * variations + k, e.room) for e in stream for k in range(variations))
        if add or region:
            results = furnisher.add_to_each(jobs, add, seed, region)
        else:
            results = furnisher.furnish(jobs, seed, Wishes(wanted, unwanted, fullness, style, raw))
        for result, (number, _) in zip(progress(results), sent, strict=True):
            if isinstance(result, InputError):
                stream.report(result)
            else:
                yield number, result

    results = _warning_of(furnished(), variations)
    if as_rooms:
        stream.write((room for _, room in results), out)
    else:
        _write_files(results, stream, out, libraries)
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


def _warning_of(results: Iterable[_Result], variations: int) -> Iterator[_Result]:
    shown = count()
    for number, room in results:
        for warning in room.warnings:
            if next(shown) < _WARNINGS_SHOWN:
                tqdm.write(
                    f"Warning: {numbered_name(number // variations, room)}: {warning}", file=sys.stderr
                )
        yield number, room
    if (more := next(shown) - _WARNINGS_SHOWN) > 0:
        click.echo(f"{more:,} more warnings are not shown.", err=True)


def _write_files(
    results: Iterator[_Result], stream: RoomStream, out: Path, libraries: tuple[Path, ...]
) -> None:
    """A picture holds one sheet of plans, and a scene one room. Where there are more, sheets are counted,
    and a scene has its room's number, whether or not those before it were good."""
    from ..core.library import open_libraries

    pictures = out.suffix.lower() == ".png"
    groups = iter(lambda: list(islice(results, _PLANS_A_SHEET if pictures else 1)), [])
    first = list(islice(groups, 2))
    alone = len(first) == 1 and (pictures or not stream.errors)
    assets = {} if pictures else open_libraries(libraries)
    for sheet, group in enumerate(chain(first, groups)):
        numbers, rooms = zip(*group, strict=True)
        path = out if alone else out.with_stem(f"{out.stem}_{sheet if pictures else numbers[0]:04}")
        if same_file(path, stream.path):
            raise InputError(f"{path}: is the room file itself, which would be lost. Write to another file.")
        if pictures:
            _write_plans(rooms, path)
        elif not _write_scene(rooms[0], stream, path, assets):
            continue
        click.echo(f"Wrote {path}", err=True)


def _write_plans(rooms: tuple[Room, ...], path: Path) -> None:
    from ..layout.plan import draw_sheet

    with whole_file(path) as draft:
        draw_sheet(rooms).save(draft, "PNG")


def _write_scene(room: Room, stream: RoomStream, path: Path, assets: dict[str, "UserAsset"]) -> bool:
    from ..blender.export import export_room

    try:
        export_room(room, path, assets)
    except InputError as error:
        if isinstance(error.__cause__, OSError):  # the place is at fault, and not this room
            raise
        stream.report(error)
        return False
    return True
