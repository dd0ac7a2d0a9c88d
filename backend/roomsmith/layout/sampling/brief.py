"""What a room has to get, from its type's essentials and the user's wishes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

from ...core.categories import CATEGORIES
from ...core.errors import InputError
from ...core.names import known_name
from ...core.request import Wishes
from ...core.room_json import MAX_OBJECTS
from ..boxes import Box
from ..essentials import ESSENTIALS, Essential, expected

# Asking for the first brings one of the second, unless the room has one.
_GOES_WITH = {
    "office_chair": ("desk",),
    "monitor": ("desk",),
    "laptop": ("desk", "dining_table"),
    "microwave": ("counter",),
    "nightstand": ("double_bed", "single_bed"),
    "coffee_table": ("sofa", "corner_sofa"),
    "chair": ("dining_table", "desk"),
    "pillow": ("sofa", "corner_sofa", "double_bed", "single_bed"),
    **dict.fromkeys(
        ("table_lamp", "book", "vase", "bowl", "cup", "bottle"),
        ("cabinet", "dresser", "nightstand", "desk", "dining_table", "coffee_table", "counter"),
    ),
}


@dataclass(frozen=True)
class Want:
    label: str
    kind: str  # differs from the label for a category of the user's own
    count: int

    @property
    def hosts(self) -> tuple[str, ...]:
        """The kinds of which it needs one. A desk seats one."""
        return ("dining_table",) if self.kind == "chair" and self.count > 1 else _GOES_WITH.get(self.kind, ())

    def short(self, boxes: Sequence[Box]) -> int:
        return max(
            0, self.count - sum((box.fit.category if box.fit else box.kind) == self.label for box in boxes)
        )


@dataclass(frozen=True)
class Brief:
    wants: tuple[Want, ...]
    unwanted: frozenset[str]
    fullness: float

    @classmethod
    def of(cls, wishes: Wishes, labels: Mapping[str, str]) -> "Brief":
        """`labels` maps the user's own categories to built-in ones. Raises InputError for bad wishes."""
        if not isinstance(wishes.wanted, Mapping) or isinstance(wishes.unwanted, str):
            raise InputError(
                "`wanted` is a dict and `unwanted` a list. Write, say, {'chair': 4} and ['rug']."
            )
        known = [*CATEGORIES, *labels]
        unwanted = frozenset(known_name("category", name, known) for name in wishes.unwanted)
        counts: dict[str, int] = {}
        for name, count in wishes.wanted.items():
            label = known_name("category", name, known)
            if not isinstance(count, Integral) or count < 0:
                raise InputError(f"{count!r} of {label} are wanted. Give a whole number, 0 or more.")
            counts[label] = counts.get(label, 0) + count
        if both := sorted(unwanted & counts.keys()):
            raise InputError(f"{both[0]} is both wanted and unwanted. Name it once.")
        if sum(counts.values()) > MAX_OBJECTS:
            raise InputError(
                f"more pieces are wanted than the limit of {MAX_OBJECTS:,} a room. Ask for fewer."
            )
        if not 0 <= wishes.fullness <= 1:
            raise InputError(f"a fullness of {wishes.fullness} is outside 0 to 1.")
        if "tv" in unwanted and "tv_stand" not in counts:
            unwanted |= {"tv_stand"}
        wants = tuple(Want(label, labels.get(label, label), count) for label, count in counts.items())
        return cls(wants, unwanted, wishes.fullness)

    def essentials(self, room_type: str, area: float) -> tuple[list[Essential], list[Essential]]:
        """Those to search for, and those that a floor this small gets only if they happen to fit."""
        every = ESSENTIALS[room_type][1]
        sought = expected(room_type, area) or [essential for essential in every if not essential.area]
        hoped = [essential for essential in every if essential not in sought]
        return self._permitted(sought), self.hosts(self.wants) + self._permitted(hoped)

    def hosts(self, wants: Sequence[Want]) -> list[Essential]:
        return self._permitted([Essential(want.hosts) for want in wants if want.hosts])

    def _permitted(self, essentials: list[Essential]) -> list[Essential]:
        """Without unwanted kinds; and where a wanted kind would do, only that."""
        wanted = {want.kind for want in self.wants}
        found = []
        for essential in essentials:
            kinds = tuple(kind for kind in essential.kinds if kind not in self.unwanted)
            if kinds := tuple(kind for kind in kinds if kind in wanted) or kinds:
                found.append(replace(essential, kinds=kinds))
        return found
