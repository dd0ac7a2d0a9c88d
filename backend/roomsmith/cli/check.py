"""`roomsmith check`"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..core.doubts import doubts
from ..core.errors import InputError
from ..core.room import Room
from ..layout.check import Report, judge
from . import options
from .room_stream import RoomStream, is_stream, numbered_name, progress

if TYPE_CHECKING:
    from ..layout.furnish import Furnisher


@click.command("check")
@click.argument("rooms", type=options.PATH)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list with a report for each room.")
@click.option(
    "--fix", is_flag=True, help="Move the offending pieces, write the rooms to -o, and report on those."
)
@click.option(
    "-o", "--out", type=options.PATH, help="With --fix: a .json or .jsonl file, or - to print them."
)
@click.option(
    "--likelihood", is_flag=True, help="Also name the pieces that the model finds unlikely. Slower."
)
@options.room_type
@options.units
@options.seed
@options.layout_model
@options.libraries
@options.device
def command(
    rooms: Path,
    as_json: bool,
    fix: bool,
    out: Path | None,
    likelihood: bool,
    room_type: str | None,
    units: str,
    seed: int,
    model: str,
    libraries: tuple[Path, ...],
    device: str,
) -> None:
    """Say whether rooms are valid and complete, and which pieces stand oddly.

    Exits with 1 if a room is invalid.
    """
    if fix != (out is not None):
        raise InputError("--fix and -o go together. Give both, as in: --fix -o fixed.json")
    stream = RoomStream(rooms, room_type, units)
    verdicts: Counter[bool] = Counter()

    @cache
    def furnisher() -> "Furnisher":
        from ..layout.furnish import Furnisher
        from ..library.catalogue import Catalogue

        return Furnisher(model, device, Catalogue.open(libraries))

    say = partial(click.echo, err=out is not None and is_stream(out))

    def reported() -> Iterator[Room]:
        for number, room, floor in progress(stream):
            for doubt in doubts(room):
                click.echo(f"Warning: {numbered_name(number, room)}: {doubt}", err=True)
            if fix:
                room = furnisher().fix(room, seed, likelihood=likelihood)
            report = furnisher().check(room) if likelihood else judge(room, floor)
            if as_json:
                say((",\n" if verdicts else "[\n") + json.dumps(report.to_json()), nl=False)
            else:
                say(_text(numbered_name(number, room), report))
            verdicts[report.valid] += 1
            yield room
        if as_json:
            say("\n]")

    if out is None:
        for _ in reported():
            pass
    else:
        stream.write(reported(), out)
    if verdicts.total() > 1 and not as_json:
        say(f"{verdicts[True]:,} of {verdicts.total():,} rooms are valid.")
    stream.exit_if_any_was_bad()
    if verdicts[False]:
        sys.exit(1)


def _text(name: str, report: Report) -> str:
    verdict = f"{'valid' if report.valid else 'INVALID'}, {'complete' if report.complete else 'incomplete'}"
    lines = [f"{fault.rule}: {fault.message}" for fault in report.violations]
    lines += [f"missing: {essential}" for essential in report.missing]
    lines += [f"odd: {odd.message}" for odd in report.odd]
    return "\n  ".join([f"{name}: {verdict}", *lines])
