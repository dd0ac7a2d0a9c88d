"""Opens the user's libraries: the index, with the corrections in the table laid over it."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .assets import Shape, Solid, Surface
from .categories import CATEGORIES, Size
from .errors import InputError, unknown_name
from .library_index import MESHES, TABLE, Record, read_index
from .library_mesh import SIDES, Mesh, read_mesh, turn_matrix
from .library_table import SIZE_COLUMNS, Row, metres_in, read_table
from .listings import LARGEST, SMALLEST, Listing, own_categories
from .measure import measure
from .names import known_name, plain_name

_SOFT = {"double_bed", "single_bed", "sofa", "corner_sofa", "armchair"}
# Only these may reach into another's box. The rest are retrieved faster without their solids.
_INTERLOCKING = {
    *("chair", "office_chair", "stool", "bench", "ottoman", "armchair", "corner_sofa"),
    *("dining_table", "desk", "dressing_table", "console_table", "coffee_table", "side_table", "counter"),
}
_SHELL_CLASSES = ("wall", "floor", "ceiling", "door", "window")


@dataclass(frozen=True, slots=True)
class UserAsset(Listing):
    name: str
    author: str
    licence: str
    source: str  # the file that it was imported from
    mesh_file: Path
    front: str  # the side of the stored mesh that is its front
    up: str

    def mesh(self, size: Size) -> Mesh:
        return read_mesh(self.mesh_file).transformed(turn_matrix(self.front, self.up)).fitted(size)


class Credit(NamedTuple):
    name: str
    author: str
    licence: str
    source: str


def open_libraries(paths: Iterable[Path]) -> dict[str, UserAsset]:
    """The assets that have a category, by id. Of one that is in several libraries, the first counts."""
    assets: dict[str, UserAsset] = {}
    libraries = [Path(path) for path in paths]
    for library in libraries:
        assets = {asset.id: asset for asset in read_library(library)[0]} | assets
    if libraries and not assets:  # or else the built-in assets would fill every room unnoticed
        raise InputError(f"{libraries[0] / TABLE}: no asset has a category. Fill in that column.")
    own_categories(assets.values())
    return assets


def read_library(library: Path) -> tuple[list[UserAsset], list[Row]]:
    """The assets that have a category, and the rows of those that have none."""
    records, rows = read_index(library), read_table(library / TABLE)
    likes = {plain_name(row["category"]): row["like"] for row in rows.values() if row["like"]}
    assets, unclassified, seen = [], [], set()
    for number, row in rows.items():
        try:
            if row["id"] not in records:
                near = get_close_matches(row["id"][:80], records.keys() - {r["id"] for r in rows.values()}, 1)
                remedy = f"Did you mean {near[0]!r}?" if near else "Add its source again, or delete the row."
                raise InputError(f"the library has no asset {row['id'][:80]!r}. {remedy}")
            if row["id"] in seen:
                raise InputError(f"{row['id']} has an earlier row too. Delete one of them.")
            seen.add(row["id"])
            if row["category"]:
                labels = category_and_like(
                    row["category"], row["like"] or likes.get(plain_name(row["category"]), "")
                )
                assets.append(_asset(library, records[row["id"]], row, *labels))
            else:
                unclassified.append(row)
        except InputError as error:
            raise InputError(f"{library / TABLE}, row {number}: {error}") from error
    return assets, unclassified


def category_and_like(category: str, like: str) -> tuple[str, str]:
    """Checks a category as the user typed it, and the built-in one that it is placed like."""
    category = plain_name(category)
    if category in CATEGORIES:
        if like and plain_name(like) != category:
            raise InputError(
                f"{category} is built in and has its own rules. Leave `like` empty, or rename it."
            )
        return category, category
    if not like:
        raise InputError(
            f"{unknown_name('category', category, CATEGORIES)} "
            "If it is a category of your own, give the built-in one that it is placed like as `like`."
        )
    if category in _SHELL_CLASSES or not re.fullmatch(r"\w+", category) or len(category.encode()) > 50:
        raise InputError(
            f"{category[:60]!r} cannot name a category. Use up to 50 letters, digits and underscores, "
            f"and none of: {', '.join(_SHELL_CLASSES)}."
        )
    return category, known_name("category in `like`", like, CATEGORIES)


def _asset(library: Path, record: Record, row: Row, category: str, like: str) -> UserAsset:
    front = known_name("side in `front`", row["front"] or "front", SIDES)
    up = known_name("side in `up`", row["up"] or "top", SIDES)
    turned = (front, up) != ("front", "top")
    if turned and np.dot(SIDES[front], SIDES[up]) != 0:
        raise InputError(f"`front` ({front}) and `up` ({up}) must be neighbouring sides. Change one of them.")
    turn = turn_matrix(front, up) if turned else np.eye(3)
    size = _size(row, record.size, abs(turn).argmax(axis=1).tolist())
    mesh_file = library / MESHES / record.mesh
    measures = record.measures if up == "top" else measure(read_mesh(mesh_file).transformed(turn), size)
    surfaces = (measures.soft if like in _SOFT else measures.hard).surfaces
    shape = Shape(surfaces, measures.hard.solids if like in _INTERLOCKING else ())
    if turned and up == "top":
        shape = _turned_shape(shape, turn[:2, :2])
    credit = (row["name"], row["author"], row["licence"], record.row.get("source", ""))
    return UserAsset(record.id, category, like, size, shape, *credit, mesh_file, front, up)


def _size(row: Row, imported: Size, axes: list[int]) -> Size:
    """The size in the row. `axes` says along which axis of the stored mesh each of its lengths lies."""
    given = {axis: _length(column, row[column]) for axis, column in enumerate(SIZE_COLUMNS) if row[column]}

    def scales_of(lengths: dict[int, float]) -> list[float]:
        return [length / imported[axes[axis]] for axis, length in lengths.items()] or [1.0]

    # The user may have swapped the lengths along with a turn, or not: what distorts the mesh less is meant.
    swapped = {axis: given[stored] for axis, stored in enumerate(axes) if stored in given}
    given = min(given, swapped, key=lambda lengths: max(scales_of(lengths)) / min(scales_of(lengths)))
    scales = scales_of(given)
    lengths = [given.get(axis, imported[axes[axis]] * sum(scales) / len(scales)) for axis in range(3)]
    if max(lengths) > LARGEST:
        raise InputError(
            f"the asset would measure {max(lengths):g} m, over the limit of {LARGEST:g}. Sizes are in metres."
        )
    width, depth, height = (max(round(length, 3), SMALLEST) for length in lengths)
    return width, depth, height


def _length(column: str, cell: str) -> float:
    length = metres_in(cell)
    if not length > 0:
        raise InputError(f"the {column} {cell[:40]!r} is not a plain length. Write metres, such as 0.45.")
    return length


def _turned_shape(shape: Shape, turn: np.ndarray) -> Shape:
    def span(part: Surface | Solid) -> list[float]:
        return np.sort(np.array([[part.x0, part.y0], [part.x1, part.y1]]) @ turn.T, axis=0).ravel().tolist()

    surfaces = [(*span(surface), surface.z) for surface in shape.surfaces]
    solids = [(*span(solid)[:2], solid.z0, *span(solid)[2:], solid.z1) for solid in shape.solids]
    return Shape(tuple(map(Surface._make, surfaces)), tuple(map(Solid._make, solids)))


def credits(assets: Mapping[str, UserAsset], used: Iterable[str]) -> list[Credit]:
    """Whom to credit for the assets with the ids `used`, as plain text."""
    chosen = (assets[asset] for asset in used if asset in assets)
    return sorted({Credit(asset.name, asset.author, asset.licence, asset.source) for asset in chosen})


def fingerprint(assets: Mapping[str, UserAsset]) -> str:
    """Changes with whatever would change a room or its pictures, and not with where the libraries lie."""
    facts = sorted(
        (a.id, a.category, a.like, a.size, a.mesh_file.name, a.front, a.up) for a in assets.values()
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
