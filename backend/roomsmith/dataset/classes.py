"""Class ids. They come from fixed lists, never from what a run happens to show."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..blender.frames import SHELL_CLASSES
from ..core.categories import CATEGORIES
from ..core.errors import InputError
from ..core.names import known_name, plain_name

# One 8-bit range serves categories and semantic images alike. 0 is unknown; 255, which many trainers
# ignore, is left free.
BUILT_IN = {name: index for index, name in enumerate(CATEGORIES, 1)}
OWN = range(100, 250)
STRUCTURE = {name: index for index, name in enumerate(SHELL_CLASSES, 250)}

# The ids of the COCO 2017 detection task, for the classes that a room can show.
COCO_IDS = {
    "bench": 15, "bottle": 44, "cup": 47, "bowl": 51, "chair": 62, "couch": 63, "potted plant": 64, "bed": 65,
    "dining table": 67, "toilet": 70, "tv": 72, "laptop": 73, "microwave": 78, "oven": 79, "sink": 81,
    "refrigerator": 82, "book": 84, "clock": 85, "vase": 86,
}  # fmt: skip
_PAST_COCO = 100  # added to the ids of other classes listed beside COCO's


@dataclass(frozen=True, slots=True)
class Classes:
    semantic: dict[str, int]  # every category and part of the building -> its value in semantic images
    annotated: dict[str, int]  # category -> its id in the annotations; the others are left out of them
    names: dict[int, str]  # id in the annotations -> name, in the order of YOLO's class numbers

    def predicted(self, name: str) -> int | None:
        """The id for a segmenter's class, which may know the categories or this dataset's own names."""
        if name in self.annotated:
            return self.annotated[name]
        return next((index for index, known in self.names.items() if known == name), None)


def classes_of(own: Sequence[str], choice: Iterable[str] = ()) -> Classes:
    """`own` lists the user's categories in the order in which the dataset met them; `choice` holds the
    entries of --classes."""
    ids = BUILT_IN | _own_ids(own)
    renamed = _renaming(choice, ids)
    if not renamed:
        return Classes(ids | STRUCTURE, ids, {index: name for name, index in ids.items()})
    coco = any(plain_name(entry) == "coco" for entry in choice)
    by_name: dict[str, int] = {}
    for category, name in renamed.items():  # a merged class takes the lowest id among its categories
        index = COCO_IDS.get(name, ids[category] + _PAST_COCO) if coco else ids[category]
        by_name[name] = min(index, by_name.get(name, index))
    if not coco:
        by_name |= {name: ids[name] for name in by_name if renamed.get(name) == name}
    annotated = {category: by_name[name] for category, name in renamed.items()}
    return Classes(ids | STRUCTURE, annotated, dict(sorted((i, name) for name, i in by_name.items())))


def _own_ids(own: Sequence[str]) -> dict[str, int]:
    """An id follows from the name, so that it is the same in every run; on a clash, the next free one."""
    if len(own) > len(OWN):
        raise InputError(
            f"there are {len(own)} categories beside the built-in ones, over the limit of {len(OWN)} that "
            "8-bit semantic images allow. Merge some of them."
        )
    ids: dict[str, int] = {}
    for name in own:
        start = zlib.crc32(name.encode(errors="replace"))
        slots = (OWN[(start + step) % len(OWN)] for step in range(len(OWN)))
        ids[name] = STRUCTURE.get(name) or next(slot for slot in slots if slot not in ids.values())
    return ids


def _renaming(choice: Iterable[str], known: dict[str, int]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for entry in choice:
        if plain_name(entry) == "coco":
            renamed = {name: c.coco for name, c in CATEGORIES.items() if c.coco} | renamed
            continue
        category, equals, name = (part.strip() for part in entry.partition("="))
        if equals and not name:
            raise InputError(f"--classes: {entry!r} gives no new name. Write, say, armchair=chair.")
        category = category if category in known else known_name("category", category, known)
        renamed[category] = name or category
    return renamed
