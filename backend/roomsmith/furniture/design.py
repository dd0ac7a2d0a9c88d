"""What a design is, and what it draws with."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..core.assets import Shape, Surface
from ..core.categories import Size
from .dice import Dice
from .kit import Kit
from .styles import palette


class Draft(Kit):
    """One piece being drawn, with the origin at the bottom centre of its box and the front at -Y."""

    def __init__(self, asset: str, size: Size, style: str | None) -> None:
        super().__init__()
        self.extent = size[0] / 2, size[1] / 2, size[2]  # designs call these x, y and h
        self.palette = room = palette(style)
        self.dice = Dice(asset)  # for construction, which is the same in every room
        self.decor = Dice(f"{asset} {room.seed}")  # for finishes and contents, which are not
        if self.decor.chance(0.35):
            carcass = self.decor.pick(room.other_wood, room.other_wood, room.paint)
            self.palette = replace(room, wood=room.other_wood, carcass=carcass)


def filled_box(x: float, y: float, h: float) -> Shape:
    return Shape()


def flat_top(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(0.02 - x, 0.04 - y, x - 0.02, y - 0.02, h),))


def round_top(x: float, y: float, h: float) -> Shape:
    return Shape((Surface(-0.69 * x, -0.69 * y, 0.69 * x, 0.69 * y, h),))


@dataclass(frozen=True, slots=True)
class Design:
    """A way to build a category. It has to work at every size in the category's range."""

    draw: Callable[[Draft], None]
    shape: Callable[[float, float, float], Shape] = filled_box  # from a draft's extent
    suits: tuple[Size, Size] | None = None  # the smallest and largest native size; None: the category's
    square: bool = False  # its native depth equals its width
    in_scale: bool = False  # its native sizes grow in all directions together
    crockery: bool = False  # shows plates, which a bathroom would not
    variations: int = 6  # how many asset ids it takes
