"""A user's asset as the generator sees it: size and shape, but no mesh. Requests can carry these."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .assets import Shape, Solid, Surface
from .categories import CATEGORIES, Size
from .errors import InputError

FORMAT = 1
USER_PREFIX = "user/"
STRETCH = 0.1  # a user's mesh is scaled by at most this share along each axis
SMALLEST, LARGEST = 0.002, 8.0  # metres, along any axis
MAX_PARTS = 64  # surfaces, and solids, of one asset
# Their boxes are as high as a tap, a headboard or a backrest. Scaling that would move the worktop or seat.
_KEEP_HEIGHT = {
    *("kitchen_sink", "washbasin", "stove", "double_bed", "single_bed"),
    *("chair", "office_chair", "armchair", "sofa", "corner_sofa"),
}


@dataclass(frozen=True, slots=True)
class Listing:
    id: str
    category: str
    like: str  # the built-in category whose rules it follows; its own, if that is built in
    size: Size
    shape: Shape  # of the mesh scaled to a box of 1 × 1 × 1

    def size_near(self, wanted: Size) -> Size:
        """The size nearest to `wanted` that the mesh may be scaled to, in whole millimetres."""
        width, depth, height = self.size
        x, y, z = wanted[0] / width, wanted[1] / depth, wanted[2] / height
        if abs(width - depth) < 0.02 * width:  # what is round or square stays so
            x = y = min(x, y)
        if self.like in _KEEP_HEIGHT:
            z = 1.0
        return _stretched(width, x), _stretched(depth, y), _stretched(height, z)

    def shape_at(self, size: Size) -> Shape:
        w, d, h = size
        surfaces, solids = self.shape.surfaces, self.shape.solids
        return Shape(
            tuple([Surface(x0 * w, y0 * d, x1 * w, y1 * d, z * h) for x0, y0, x1, y1, z in surfaces]),
            tuple(
                [Solid(x0 * w, y0 * d, z0 * h, x1 * w, y1 * d, z1 * h) for x0, y0, z0, x1, y1, z1 in solids]
            ),
        )


def _stretched(length: float, factor: float) -> float:
    factor = 1 - STRETCH if factor < 1 - STRETCH else 1 + STRETCH if factor > 1 + STRETCH else factor
    return int(length * factor * 1000 + 0.5) / 1000


def shape_json(shape: Shape) -> dict[str, Any]:
    return {"surfaces": [list(s) for s in shape.surfaces], "solids": [list(s) for s in shape.solids]}


def read_shape(data: dict[str, Any]) -> Shape:
    """Raises KeyError, TypeError or ValueError unless `data` is a shape within the unit box."""
    if max(len(data["surfaces"]), len(data["solids"])) > MAX_PARTS:
        raise ValueError(f"more than {MAX_PARTS} surfaces or solids")
    shape = Shape(
        tuple(Surface(*map(float, part)) for part in data["surfaces"]),
        tuple(Solid(*map(float, part)) for part in data["solids"]),
    )
    if not all(abs(value) <= 1 for part in (*shape.surfaces, *shape.solids) for value in part):
        raise ValueError("a surface or solid lies outside the asset's box")
    return shape


def catalogue_json(listings: Iterable[Listing]) -> dict[str, Any]:
    assets = [
        {"id": a.id, "category": a.category, "like": a.like, "size": list(a.size), **shape_json(a.shape)}
        for a in listings
    ]
    return {"format": FORMAT, "assets": assets}


def read_catalogue_json(data: Any) -> list[Listing]:
    remedy = "Send what Catalogue.to_json() returns."
    if not isinstance(data, dict) or not isinstance(data.get("assets"), list):
        raise InputError(f"the catalogue has no list of assets. {remedy}")
    if data.get("format") != FORMAT:
        found = str(data.get("format"))[:20]
        raise InputError(
            f"the catalogue has format {found}, but this version reads {FORMAT}. Update Roomsmith."
        )
    listings = []
    for number, entry in enumerate(data["assets"]):
        try:
            listings.append(_read_listing(entry))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            cause = f"no {error}" if isinstance(error, KeyError) else str(error)[:200]
            raise InputError(f"asset {number} of the catalogue is malformed: {cause}. {remedy}") from error
    return listings


def _read_listing(entry: dict[str, Any]) -> Listing:
    asset, category, like = entry["id"], entry["category"], entry["like"]
    width, depth, height = size = tuple(map(float, entry["size"]))
    if not (isinstance(asset, str) and asset.startswith(USER_PREFIX)):
        raise ValueError(f"its id does not start with {USER_PREFIX}")
    if not (isinstance(category, str) and category and like in CATEGORIES):
        raise ValueError("it needs a category, and a built-in one as `like`")
    if category in CATEGORIES and like != category:
        raise ValueError(f"{category} is built in, and cannot be placed like another category")
    if not all(math.isfinite(length) and SMALLEST <= length <= LARGEST for length in size):
        raise ValueError(f"its size is not between {SMALLEST} and {LARGEST} m")
    return Listing(asset, category, like, (width, depth, height), read_shape(entry))


def own_categories(listings: Iterable[Listing]) -> dict[str, str]:
    """Each category that is the user's own, with the built-in one that it is placed like."""
    own: dict[str, str] = {}
    for listing in listings:
        if (
            listing.category != listing.like
            and own.setdefault(listing.category, listing.like) != listing.like
        ):
            raise InputError(
                f"category {listing.category!r} is placed like both {own[listing.category]} and "
                f"{listing.like}. Give all its assets the same `like` in the library's table."
            )
    return dict(sorted(own.items()))
