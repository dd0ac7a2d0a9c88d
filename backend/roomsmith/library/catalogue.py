"""Retrieval: for a category and a predicted size, the asset of nearest size. No mesh is opened."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ..core.assets import Fit, Shape
from ..core.categories import CATEGORIES, Size
from ..core.library import open_libraries
from ..core.listings import Listing, catalogue_json, own_categories, read_catalogue_json
from ..core.room import Piece
from ..furniture.assets import asset_ids, native_size, shape_of
from .nearest import SizeIndex

# How much further from the wanted size than the nearest asset another may be, and still be drawn.
# A built-in asset is rebuilt to any size, so there the wider choice costs no fit.
_BUILT_IN_MARGIN = 0.2
_USER_MARGIN = 0.1


class Catalogue:
    """The built-in assets and the user's. In a category where the user has assets, only those are used."""

    def __init__(self, listings: Iterable[Listing] = ()) -> None:
        self._listings = {listing.id: listing for listing in listings}
        self.labels = own_categories(self._listings.values())  # own category -> the one it is placed like
        by_label: dict[str, list[tuple[Size, Listing]]] = {}
        for _, listing in sorted(self._listings.items()):
            by_label.setdefault(listing.category, []).append((listing.size, listing))
        self._indexes = {label: SizeIndex(items, _USER_MARGIN) for label, items in by_label.items()}
        self._placed_like: dict[str, list[str]] = {}
        for label, like in self.labels.items():
            self._placed_like.setdefault(like, [like]).append(label)

    @classmethod
    def open(cls, paths: Iterable[Path]) -> "Catalogue":
        return cls(open_libraries(paths).values())

    @classmethod
    def from_json(cls, data: Any) -> "Catalogue":
        return cls(read_catalogue_json(data))

    def to_json(self) -> dict[str, Any]:
        return catalogue_json(self._listings.values())

    def retrieve(self, category: str, size: Size, draw: float, label: str | None = None) -> Fit:
        """An asset to place as the built-in `category`; `draw` in [0, 1) chooses among near ties.

        Unless `label` names one of them, the category and those placed like it are equally likely.
        """
        if label is None and category in self._placed_like:
            labels = self._placed_like[category]
            share, draw = divmod(draw * len(labels), 1)
            label = labels[int(share)]
        index = self._indexes.get(label or category)
        if index is not None:
            return _scaled(index.pick(size, draw), size)
        size = _within_range(category, size)
        asset = _built_in_index(category).pick(size, draw)
        return Fit(asset, category, size, shape_of(asset, size))

    def refit(self, asset: str, size: Size) -> Fit | None:
        """This very asset, as near to `size` as it may go. None if it is unknown."""
        if asset in self._listings:
            return _scaled(self._listings[asset], size)
        category = _built_in_categories().get(asset)
        if category is None:
            return None
        size = _within_range(category, size)
        return Fit(asset, category, size, shape_of(asset, size))

    def shape(self, asset: str, size: Size) -> Shape | None:
        if asset in self._listings:
            return self._listings[asset].shape_at(size)
        return shape_of(asset, size) if asset in _built_in_categories() else None

    def assets_of(self, label: str) -> list[str]:
        """The ids that retrieval chooses from for a label."""
        own = sorted(listing.id for listing in self._listings.values() if listing.category == label)
        return own or (asset_ids(label) if label in CATEGORIES else [])

    def warnings(self, pieces: Iterable[Piece]) -> list[str]:
        """Names the categories among `pieces` that the user's libraries could not fill."""
        if not self._listings:
            return []
        filled = sorted({piece.category for piece in pieces if piece.asset in _built_in_categories()})
        return [f"built-in assets stand in for what the library lacks: {', '.join(filled)}"] if filled else []


def _scaled(listing: Listing, wanted: Size) -> Fit:
    size = listing.size_near(wanted)
    return Fit(listing.id, listing.category, size, listing.shape_at(size))


def _within_range(category: str, size: Size) -> Size:
    # Spelt out, because this runs for every candidate that the sampler draws.
    limits = CATEGORIES[category]
    (w0, d0, h0), (w1, d1, h1), (w, d, h) = limits.smallest, limits.largest, size
    return (
        w0 if w < w0 else w1 if w > w1 else int(w * 1000 + 0.5) / 1000,
        d0 if d < d0 else d1 if d > d1 else int(d * 1000 + 0.5) / 1000,
        h0 if h < h0 else h1 if h > h1 else int(h * 1000 + 0.5) / 1000,
    )


@cache
def _built_in_index(category: str) -> SizeIndex[str]:
    return SizeIndex(((native_size(asset), asset) for asset in asset_ids(category)), _BUILT_IN_MARGIN)


@cache
def _built_in_categories() -> dict[str, str]:
    return {asset: category for category in CATEGORIES for asset in asset_ids(category)}
