"""`roomsmith dataset`: furnished rooms as labelled frames."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..blender.frames import PRESETS, QUALITIES, TIMES
from ..core.errors import InputError, RoomsmithError
from ..core.names import plain_name
from ..dataset.settings import DEFAULT_COUNT, FORMATS, LABELS, TRAINING_SEED, Machine, Settings, Shard
from . import options

if TYPE_CHECKING:
    from ..dataset.writer import Summary

_DEFAULTS = Settings()
_POSITIVE = click.IntRange(min=1)
_FAILURES_SHOWN = 10


def _numbers(pattern: str, example: str, kind: type) -> Any:
    """A callback that reads the groups of `pattern` as numbers."""

    def parse(_context: click.Context, option: click.Parameter, text: str | None) -> tuple | None:
        if text is None:
            return None
        if not (match := re.fullmatch(pattern, text.replace(" ", ""), re.IGNORECASE)):
            raise InputError(f"{option.opts[0]} {text!r} is not {option.metavar}. Write, say, {example}.")
        return tuple(map(kind, match.groups()))

    return parse


def _choice(name: str, choices: tuple[str, ...], help: str) -> Any:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(
        f"--{name}", type=kind, default=getattr(_DEFAULTS, name), show_default=True, help=help
    )


size_option = click.option(
    "--size",
    default="640x480",
    show_default=True,
    metavar="WxH",
    callback=_numbers(r"(\d{1,9})[x×*](\d{1,9})", "640x480", int),
    help="Width and height of a frame.",
)
quality_option = _choice("quality", QUALITIES, "Of the pictures. Labels are exact at each.")
blender_option = click.option(
    "--blender", type=options.PATH, help="Render with this Blender executable, in place of the bpy module."
)


@click.command()
@click.argument("out", type=options.PATH)
@click.option("--rooms", type=options.PATH, help="A .json or .jsonl file. By default floors are generated.")
@click.option("--count", type=_POSITIVE, help=f"Rooms in all.  [default: all of --rooms, or {DEFAULT_COUNT}]")
@click.option("--views", type=int, default=_DEFAULTS.views, show_default=True, help="Frames of each room.")
@size_option
@options.seed
@quality_option
@_choice("labels", LABELS, "The renderer's exact masks, HTC's predicted ones, or both.")
@click.option(
    "--format",
    "formats",
    type=click.Choice(FORMATS, case_sensitive=False),
    multiple=True,
    help="COCO is always written; yolo adds labels/ and data.yaml. Repeatable.",
)
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Make these room types. Repeatable.")
@options.wanted
@options.unwanted
@options.fullness
@options.style
@options.libraries
@options.layout_model
@options.units
@click.option("--as-is", is_flag=True, help="Render the rooms of --rooms without adding furniture.")
@_choice("camera", PRESETS, "Who holds the camera.")
@click.option(
    "--intrinsics",
    metavar="FX,FY,CX,CY",
    callback=_numbers(",".join([r"(\d+\.?\d*)"] * 4), "525,525,319.5,239.5", float),
    help="One lens for all frames, in pixels. By default lenses vary.",
)
@_choice("time", TIMES, "Daylight, lamps, or either.")
@click.option("--normals", is_flag=True, help="Also write surface normals.")
@click.option("--amodal", is_flag=True, help="Also write each object's unhidden mask and its visible share.")
@click.option(
    "--classes",
    multiple=True,
    metavar="CATEGORY[=NAME],...",
    help="Annotate only these categories, under these names; coco stands for COCO's. Repeatable.",
)
@click.option(
    "--min-area", type=_POSITIVE, default=1, help="Annotate only objects that show this many pixels."
)
@click.option(
    "--val-share", type=float, default=_DEFAULTS.val_share, show_default=True, help="Of the rooms, for val."
)
@options.weights
@options.device
@click.option("--workers", type=_POSITIVE, help="Blender processes. By default, what suits the machine.")
@click.option("--threads", type=click.IntRange(1, 1024), help="For each worker.")
@click.option("--timeout", type=click.IntRange(1, 10**6), help="Seconds after which a frame counts as hung.")
@blender_option
@click.option(
    "--shard",
    default="0/1",
    metavar="I/N",
    callback=_numbers(r"(\d{1,9})/(\d{1,9})", "0/4", int),
    help="Make every Nth room, from room I on. Shards count from 0.",
)
@click.option("--ray", metavar="ADDRESS", help="Render on this running Ray cluster.")
@click.option("--merge", is_flag=True, help="Only write annotations and report for the rooms made so far.")
@click.option("--frames", type=options.PATH, multiple=True, help="Add frames that the add-on has rendered.")
@click.option("--progress-file", type=options.PATH, help="Keep the progress in this JSON file.")
def command(
    out: Path,
    rooms: Path | None,
    units: str,
    count: int | None,
    shard: tuple[int, int],
    merge: bool,
    frames: tuple[Path, ...],
    progress_file: Path | None,
    **chosen: Any,
) -> None:
    """Render labelled frames of furnished rooms into the folder OUT.

    The same command resumes a run that was stopped, and a larger --count extends it.
    """
    from ..dataset.intake import add_frames
    from ..dataset.plan import RoomFile
    from ..dataset.run import Summary, make_dataset, merge_dataset

    machine = Machine(**{name: chosen.pop(name) for name in Machine.__dataclass_fields__})
    settings = _settings(chosen)
    if merge:
        summary = Summary(total=merge_dataset(out, _typed(settings)))
    elif frames:
        summary = add_frames(out, frames, settings, machine.device, progress_file)
    else:
        given = RoomFile(rooms, settings.types, units) if rooms else None
        try:
            summary = make_dataset(
                out,
                settings,
                given,
                count=count,
                shard=Shard(*shard),
                machine=machine,
                progress_file=progress_file,
            )
        except KeyboardInterrupt:
            click.echo("The same command goes on from here; --merge annotates what is there.", err=True)
            raise
    _print_summary(out, summary)
    raise_for_failures(summary)


def _settings(chosen: dict[str, Any]) -> Settings:
    if chosen["seed"] >= TRAINING_SEED:
        raise InputError(f"seeds from {TRAINING_SEED} up trained the shipped weights. Use a smaller --seed.")
    classes = (entry.strip() for entries in chosen["classes"] for entry in entries.split(","))
    chosen.update(types=tuple(map(plain_name, chosen["types"])), classes=tuple(filter(None, classes)))
    return Settings(**chosen)


def _typed(settings: Settings) -> dict[str, Any]:
    """The settings that the command line names. Libraries aside, which a merge does not open."""
    source = click.get_current_context().get_parameter_source
    record = settings.to_json("given", None)
    named = record.keys() - {"rooms", "libraries"}
    return {
        key: record[key] for key in sorted(named) if source(key) is not click.core.ParameterSource.DEFAULT
    }


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _print_summary(out: Path, summary: "Summary") -> None:
    total = summary.total
    if total is None:
        click.echo(f"Rooms made: {summary.made:,}. Other shards still run; the last one merges annotations.")
        return
    frames, rooms = _counted(total.frames, "frame"), _counted(total.rooms, "room")
    masks = f", {_counted(total.instances.total(), 'exact mask')}" if total.instances else ""
    click.echo(f"{out}: {frames} of {rooms} ({summary.made:,} new){masks}.")
    if total.score and total.score["mask"]["AP"] is not None:
        click.echo(f"HTC's mask AP against the exact masks: {total.score['mask']['AP']:.1f}")
    if total.warning_count:
        click.echo(f"Warnings, listed in the report: {total.warning_count:,}")
    click.echo(f"Report: {out / 'report.html'}")


def raise_for_failures(summary: "Summary") -> None:
    """Exit status 2 if only bad rooms are missing, 1 if a worker was lost for good."""
    if not (failures := sorted(summary.failures, key=lambda failure: failure.number)):
        return
    lines = [f"\n  {failure.number}: {failure.message}" for failure in failures[:_FAILURES_SHOWN]]
    more = "\n  and more: see the report." if len(failures) > _FAILURES_SHOWN else ""
    kind = InputError if all(failure.bad_input for failure in failures) else RoomsmithError
    raise kind(f"rooms left out: {len(failures):,}. The same command tries them again.{''.join(lines)}{more}")
