"""`roomsmith library`: your own assets."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..core.categories import CATEGORIES
from ..core.errors import InputError
from ..core.library import read_library
from ..core.library_index import TABLE
from ..core.library_table import Row
from ..core.names import known_name
from ..core.room_json import UNITS
from . import options

_SHOWN = 15  # lines of a list in a summary

_libraries = click.argument("paths", metavar="[LIBRARY]...", nargs=-1, type=options.PATH)
_categories = click.option("--category", "categories", multiple=True, help="Only this category. Repeatable.")
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("library")
def command() -> None:
    """Index, list and draw your own assets."""


@command.command()
@click.argument("sources", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--library", "-o", "--out", required=True, type=options.PATH, help="The library's folder, new or not."
)
@click.option("--category", default="", help="Put all these assets in this category, which may be your own.")
@click.option("--like", default="", help="The built-in category that your own is placed like.")
@click.option(
    "--units", type=click.Choice(list(UNITS), case_sensitive=False), help="By default found by size."
)
@click.option(
    "--up", type=click.Choice(["y", "z"], case_sensitive=False), help="Up axis of OBJ and glTF files."
)
@click.option("--author", default="", help="Whom to credit for these assets.")
@click.option("--licence", "--license", "licence", default="", help="Their licence.")
@click.option("--blender", type=options.PATH, help="A Blender to read FBX and .blend with, in place of bpy.")
@_as_json
def add(sources: tuple[Path, ...], library: Path, as_json: bool, **settings: Any) -> None:
    """Index files, or folders of them: GLB, glTF, OBJ, FBX, .blend, .sh3f and 3D-FUTURE.

    Adding a source again reads its changes, and keeps earlier options and your corrections in the table.
    """
    from ..library import indexing

    outcome = indexing.add(sources, library, indexing.Settings(**settings))
    unclassified = [row for row in outcome.rows if not row["category"]]
    for file, cause in outcome.skipped:
        click.echo(f"Skipped {file}: {cause}", err=True)
    if as_json:
        summary = {
            "added": len(outcome.rows),
            "to_check": [row["name"] for row in _guessed(outcome.rows)],
            "unclassified": [row["name"] for row in unclassified],
            "skipped": [{"file": file, "cause": cause} for file, cause in outcome.skipped],
            "table": str(library / TABLE),
        }
        click.echo(json.dumps(summary))
    elif outcome.rows:
        _summarise(outcome.rows, library)
    if outcome.skipped:
        raise InputError(f"{len(outcome.skipped)} skipped as named above, {len(outcome.rows)} indexed.")
    if not outcome.rows:
        raise InputError("the sources hold no object assets. Mark objects or collections as assets.")


def _guessed(rows: list[Row]) -> list[Row]:
    """Those with more to note than where their category came from."""
    return [row for row in rows if row["category"] and ";" in row["note"]]


def _summarise(rows: list[Row], library: Path) -> None:
    counts = Counter(row["category"] for row in rows if row["category"])
    click.echo(f"Indexed {len(rows)} assets in {library}, {counts.total()} of them with a category.")
    if counts:
        click.echo("  " + ", ".join(f"{category} {count}" for category, count in sorted(counts.items())))
    unclassified = [row for row in rows if not row["category"]]
    for title, listed in (("To check", _guessed(rows)), ("Without a category, so not used", unclassified)):
        if listed:
            click.echo(f"{title} ({len(listed)}):")
            click.echo(
                "\n".join(f"  {row['name']} ({row['source']}): {row['note']}" for row in listed[:_SHOWN])
            )
        if len(listed) > _SHOWN:
            click.echo(f"  and {len(listed) - _SHOWN} more, all in the table")
    click.echo(
        f"Correct category, size and front in {library / TABLE}. `roomsmith library sheet` shows them."
    )


@command.command("list")
@_libraries
@options.libraries
@_categories
@_as_json
def list_assets(
    paths: tuple[Path, ...], libraries: tuple[Path, ...], categories: tuple[str, ...], as_json: bool
) -> None:
    """List the assets of libraries, or else the built-in ones."""
    from ..furniture.assets import asset_ids, native_size

    entries: list[dict[str, Any]] = []
    for library in (*paths, *libraries):
        assets, unclassified = read_library(library)
        keys = ("id", "name", "category", "like", "size", "author", "licence", "source")
        entries += [{key: getattr(asset, key) for key in keys} for asset in assets]
        entries += [{"id": row["id"], "name": row["name"], "category": None} for row in unclassified]
    if not (paths or libraries):
        entries = [{"id": a, "category": c, "size": native_size(a)} for c in CATEGORIES for a in asset_ids(c)]
    known = dict.fromkeys([*CATEGORIES, *(entry["category"] for entry in entries if entry["category"])])
    wanted = {known_name("category", category, known) for category in categories}
    entries = [entry for entry in entries if not wanted or entry["category"] in wanted]
    entries.sort(key=lambda entry: (entry["category"] is None, entry["category"] or ""))
    if as_json:
        click.echo(json.dumps(entries))
        return
    for entry in entries:
        size = " × ".join(f"{length:.2f}" for length in entry.get("size", ()))
        line = f"{entry['category'] or '(no category)':16} {size:19} {entry['id']:46} {entry.get('name', '')}"
        click.echo(line.rstrip())


@command.command()
@_libraries
@options.libraries
@click.option(
    "-o", "--out", "output", type=options.PATH, default="sheet.png", show_default=True, help=".png or .jpg"
)
@_categories
@click.option("--each", type=click.IntRange(min=1), help="At most so many assets of each category.")
@click.option("--unclassified", is_flag=True, help="Draw the assets that have no category instead.")
@options.style
@options.device
def sheet(
    paths: tuple[Path, ...],
    libraries: tuple[Path, ...],
    output: Path,
    categories: tuple[str, ...],
    each: int | None,
    unclassified: bool,
    style: str | None,
    device: str,
) -> None:
    """Draw a contact sheet of libraries, or else of the built-in designs.

    An asset whose front is right faces you and a little to your right.
    """
    from ..library.sheet import choose_tiles, write_sheets

    tiles = choose_tiles((*paths, *libraries), categories, each, unclassified)
    from ..blender.contact_sheet import draw_grid

    for path in write_sheets(tiles, output, partial(draw_grid, style=style, device=device)):
        click.echo(f"Wrote {path}")
