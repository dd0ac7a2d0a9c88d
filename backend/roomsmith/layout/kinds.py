"""Sets of categories that the rules treat alike."""

from ..core.categories import CATEGORIES

BEDS = frozenset({"double_bed", "single_bed"})
SOFAS = frozenset({"sofa", "corner_sofa"})
SEATS = frozenset({"chair", "office_chair", "stool", "bench", "armchair"})
TABLES = frozenset({"dining_table", "desk", "dressing_table", "console_table", "coffee_table", "side_table"})
KITCHEN_UNITS = frozenset({"counter", "kitchen_sink", "stove", "dishwasher", "refrigerator"})
FIXTURES = frozenset({"toilet", "washbasin", "bathtub", "shower"})
NO_OBSTACLE = frozenset({"rug", "curtain", "picture", "mirror", "towel"})
USED_FROM_FRONT = SOFAS | FIXTURES | (KITCHEN_UNITS - {"counter"}) | {"wardrobe", "dresser", "bookshelf"}

_ANY_MOUNT = ("floor", "surface", "wall", "ceiling")
_MOUNTS = {name: category.mounts for name, category in CATEGORIES.items()}


def mounts(kind: str) -> tuple[str, ...]:
    """A category that we do not know may be mounted in any way."""
    return _MOUNTS.get(kind, _ANY_MOUNT)
