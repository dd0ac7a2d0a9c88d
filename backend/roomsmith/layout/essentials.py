"""What makes a room complete."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Essential:
    kinds: tuple[str, ...]  # any of these will do
    count: int = 1
    area: float = 0.0  # m²: expected only from this floor area, where that is more than the room type's

    def __str__(self) -> str:
        names = " or ".join(kind.replace("_", " ") for kind in self.kinds)
        return names if self.count == 1 else f"{names} (×{self.count})"


# The floor area from which a room type's essentials are expected, and the essentials.
ESSENTIALS = {
    "bedroom": (7.0, (Essential(("double_bed", "single_bed")), Essential(("wardrobe", "dresser"), area=9.0))),
    "living_room": (
        10.0,
        (Essential(("sofa", "corner_sofa")), Essential(("coffee_table",)), Essential(("tv",))),
    ),
    "dining_room": (7.0, (Essential(("dining_table",)), Essential(("chair",), count=2))),
    "office": (5.0, (Essential(("desk",)), Essential(("office_chair", "chair")))),
    "kitchen": (
        5.0,
        tuple(Essential((kind,)) for kind in ("kitchen_sink", "stove", "refrigerator", "counter")),
    ),
    "bathroom": (
        2.5,
        (Essential(("toilet",)), Essential(("washbasin",)), Essential(("bathtub", "shower"), area=4.0)),
    ),
}


def expected(room_type: str, area: float) -> list[Essential]:
    """The essentials that a floor of this area needs to be complete."""
    least, essentials = ESSENTIALS[room_type]
    return [essential for essential in essentials if area + 1e-9 >= max(least, essential.area)]


def lacking(essentials: Iterable[Essential], kinds: Iterable[str]) -> list[Essential]:
    counts = Counter(kinds)
    return [e for e in essentials if sum(counts[kind] for kind in e.kinds) < e.count]
