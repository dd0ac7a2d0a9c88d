"""The built-in object categories and room types."""

from dataclasses import dataclass

Size = tuple[float, float, float]  # metres: width, depth, height

ROOM_TYPES = ("bedroom", "living_room", "dining_room", "office", "kitchen", "bathroom")


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    mounts: tuple[str, ...]  # of floor, flat, surface, wall and ceiling; the usual one first
    coco: str | None  # the COCO class that covers it
    smallest: Size  # the range in which such things are made
    largest: Size


# Category ids in datasets and weights follow this order: add new rows at the end.
# Kitchen worktops are 0.9 m high. The boxes of sinks, basins and baths include their taps.
_TABLE = (
    ("double_bed", "floor", "bed", (1.3, 1.95, 0.8), (2.0, 2.25, 1.25)),
    ("single_bed", "floor", "bed", (0.8, 1.9, 0.7), (1.15, 2.15, 1.1)),
    ("nightstand", "floor", None, (0.32, 0.3, 0.42), (0.6, 0.45, 0.62)),
    ("wardrobe", "floor", None, (0.6, 0.48, 1.8), (3.0, 0.65, 2.3)),
    ("dresser", "floor", None, (0.5, 0.38, 0.7), (1.7, 0.52, 1.25)),
    ("dressing_table", "floor", None, (0.7, 0.38, 0.73), (1.3, 0.5, 0.8)),
    ("desk", "floor", None, (0.8, 0.48, 0.73), (1.9, 0.85, 0.77)),
    ("office_chair", "floor", "chair", (0.55, 0.55, 0.88), (0.7, 0.7, 1.25)),
    ("chair", "floor", "chair", (0.4, 0.44, 0.76), (0.52, 0.58, 1.0)),
    ("armchair", "floor", "chair", (0.65, 0.68, 0.72), (0.98, 0.95, 1.05)),
    ("stool", "floor", "chair", (0.3, 0.3, 0.42), (0.44, 0.44, 0.75)),
    ("bench", "floor", "bench", (0.85, 0.32, 0.42), (1.7, 0.48, 0.5)),
    ("ottoman", "floor", None, (0.38, 0.38, 0.34), (0.9, 0.7, 0.46)),
    ("sofa", "floor", "couch", (1.25, 0.75, 0.72), (2.7, 1.02, 0.95)),
    ("corner_sofa", "floor", "couch", (2.1, 1.45, 0.72), (3.3, 2.1, 0.95)),
    ("coffee_table", "floor", None, (0.55, 0.4, 0.33), (1.35, 0.9, 0.48)),
    ("side_table", "floor", None, (0.32, 0.32, 0.42), (0.58, 0.58, 0.64)),
    ("console_table", "floor", None, (0.75, 0.26, 0.72), (1.5, 0.42, 0.88)),
    ("dining_table", "floor", "dining table", (0.7, 0.65, 0.73), (2.8, 1.3, 0.78)),
    ("tv_stand", "floor", None, (0.75, 0.32, 0.38), (2.2, 0.48, 0.62)),
    ("bookshelf", "floor", None, (0.45, 0.25, 0.8), (1.8, 0.4, 2.2)),
    ("cabinet", "floor", None, (0.35, 0.3, 0.7), (1.9, 0.6, 2.1)),
    ("floor_lamp", "floor", None, (0.28, 0.28, 1.3), (0.52, 0.52, 1.85)),
    ("plant", "floor,surface", "potted plant", (0.14, 0.14, 0.18), (0.85, 0.85, 1.9)),
    ("trash_can", "floor", None, (0.18, 0.18, 0.24), (0.4, 0.38, 0.7)),
    ("counter", "floor", None, (0.15, 0.55, 0.9), (2.6, 1.0, 0.9)),
    ("kitchen_sink", "floor", "sink", (0.5, 0.55, 1.2), (1.2, 0.65, 1.2)),
    ("stove", "floor", "oven", (0.5, 0.55, 0.93), (0.9, 0.65, 0.93)),
    ("refrigerator", "floor", "refrigerator", (0.5, 0.55, 1.35), (0.92, 0.75, 2.0)),
    ("dishwasher", "floor", None, (0.45, 0.55, 0.9), (0.6, 0.65, 0.9)),
    ("washing_machine", "floor", None, (0.55, 0.48, 0.82), (0.64, 0.64, 0.88)),
    ("toilet", "floor", "toilet", (0.35, 0.56, 0.72), (0.44, 0.74, 0.86)),
    ("washbasin", "floor,wall", "sink", (0.36, 0.28, 0.35), (1.3, 0.55, 1.05)),
    ("bathtub", "floor", None, (1.1, 0.65, 0.62), (1.9, 0.85, 0.75)),
    ("shower", "floor", None, (0.7, 0.7, 1.95), (1.5, 1.0, 2.15)),
    ("rug", "flat", None, (0.5, 0.35, 0.008), (4.0, 3.2, 0.008)),
    ("tv", "surface,wall", "tv", (0.6, 0.05, 0.36), (1.7, 0.26, 1.05)),
    ("table_lamp", "surface", None, (0.15, 0.15, 0.28), (0.36, 0.36, 0.62)),
    ("monitor", "surface", "tv", (0.46, 0.15, 0.36), (0.75, 0.22, 0.52)),
    ("laptop", "surface", "laptop", (0.29, 0.23, 0.19), (0.38, 0.31, 0.25)),
    ("book", "surface", "book", (0.12, 0.17, 0.02), (0.24, 0.3, 0.12)),
    ("vase", "surface", "vase", (0.08, 0.08, 0.15), (0.24, 0.24, 0.5)),
    ("microwave", "surface", "microwave", (0.43, 0.31, 0.25), (0.56, 0.42, 0.33)),
    ("bowl", "surface", "bowl", (0.13, 0.13, 0.05), (0.32, 0.32, 0.14)),
    ("cup", "surface", "cup", (0.07, 0.07, 0.07), (0.13, 0.1, 0.13)),
    ("bottle", "surface", "bottle", (0.05, 0.05, 0.14), (0.1, 0.1, 0.34)),
    ("pillow", "surface", None, (0.34, 0.14, 0.11), (0.75, 0.48, 0.48)),
    ("picture", "wall", None, (0.25, 0.025, 0.25), (1.6, 0.04, 1.1)),
    ("mirror", "wall", None, (0.32, 0.02, 0.4), (1.3, 0.05, 1.7)),
    ("wall_shelf", "wall", None, (0.4, 0.14, 0.2), (1.4, 0.26, 0.6)),
    ("wall_cabinet", "wall", None, (0.25, 0.16, 0.35), (1.4, 0.38, 0.85)),
    ("clock", "wall", "clock", (0.22, 0.035, 0.22), (0.5, 0.06, 0.5)),
    ("curtain", "wall", None, (0.6, 0.07, 0.7), (5.0, 0.14, 3.2)),
    ("radiator", "wall", None, (0.4, 0.07, 0.35), (1.6, 0.12, 1.3)),
    ("towel", "wall", None, (0.28, 0.06, 0.38), (0.7, 0.11, 0.85)),
    ("ceiling_lamp", "ceiling", None, (0.2, 0.2, 0.07), (1.0, 0.75, 1.1)),
)

CATEGORIES = {
    name: Category(name, tuple(mounts.split(",")), coco, smallest, largest)
    for name, mounts, coco, smallest, largest in _TABLE
}
