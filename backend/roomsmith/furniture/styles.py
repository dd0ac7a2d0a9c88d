"""Named styles. A room stores "<name>/<number>", and the number draws its palette from the style."""

from functools import lru_cache

from ..core.errors import InputError
from ..core.names import known_name
from . import materials
from .colors import blend, darker
from .dice import Dice
from .materials import fabric, glowing, leather, plain, textured, timber
from .model import Material
from .palette import Palette
from .tastes import TASTES, Taste, any_taste

STYLES = (*TASTES, "random")

_METALS = {
    "iron": materials.IRON,
    "steel": materials.STEEL,
    "chrome": materials.CHROME,
    "brass": materials.BRASS,
    "bronze": materials.BRONZE,
}


def style_name(name: str | None, number: int) -> str:
    """What a room stores. With no name, the number also picks one of the named styles."""
    chosen = Dice(str(number)).pick(*TASTES) if name is None else known_name("style", name, STYLES)
    return f"{chosen}/{number}"


@lru_cache(maxsize=64)
def palette(style: str | None) -> Palette:
    name, _, number = (style or STYLES[0]).partition("/")
    name = known_name("style", name, STYLES)
    if number and not number.removeprefix("-").isdecimal():
        raise InputError(f"the style {str(style)[:80]!r} must end in a whole number, as in '{name}/7'.")
    dice = Dice(f"{name}/{number or 0}")
    return _Decorator(TASTES.get(name) or any_taste(dice), dice, name == "random").palette()


class _Decorator:
    """Makes one room's choices from a taste."""

    def __init__(self, taste: Taste, dice: Dice, wild: bool) -> None:
        self.taste, self.dice, self.wild = taste, dice, wild
        self.seed = dice.below(1000)
        self.ground = dice.pick("e9e4d8", "e2dccd", "ecebe6")
        pool = taste.accents.split()
        # One accent leads, and the others are greyed so as not to fight it.
        greyed = (0, 0, 0) if wild else (0.08, 0.4, 0.5)
        self.accents = [blend(pool.pop(dice.below(len(pool))), "8f8a80", share) for share in greyed]
        self.wood = timber(self.one(taste.woods), dice.between(0.32, 0.5), seed=self.seed % 8)
        self.wall = self.one(taste.walls)

    def one(self, choices: str) -> str:
        return self.dice.pick(*choices.split())

    def finish(self, choices: str, roughness: float) -> Material:
        pattern, *colors = self.one(choices).split(":")
        return textured(pattern, colors, roughness, self.seed % 16) if colors else self.wood

    def printed(self, color: str) -> Material:
        pattern = self.one(self.taste.prints)
        if pattern in ("weave", "mottle"):
            return textured(pattern, (color,), 0.9)
        pair = (self.ground, color) if self.dice.chance(0.65) else (color, self.ground)
        return textured(pattern, (*pair, blend(self.accents[2], color, 0.4)), 0.9, self.dice.below(16))

    def cover(self, color: str) -> Material:
        if self.dice.chance(self.taste.leather):
            return leather(self.one(self.taste.leathers))
        if self.wild and self.dice.chance(0.25):
            return self.printed(color)
        return textured("mottle", (color,), 0.8) if self.dice.chance(0.2) else fabric(color)

    def carpet(self) -> Material:
        return textured(
            "pile",
            (blend(self.one("b9ae9c a5a29c c9c0b0"), self.accents[1], 0.5 if self.wild else 0.1),),
            1.0,
        )

    def floor(self) -> Material:
        pattern = self.one(self.taste.floors)
        if pattern in ("planks", "herringbone"):
            return timber(
                self.one(self.taste.floor_woods), self.dice.between(0.3, 0.48), pattern, self.seed % 8
            )
        if pattern == "concrete":
            return textured(pattern, ("aaa7a1", "85827d"), 0.4)
        return self.carpet() if pattern == "pile" else self.finish(self.taste.floor_tiles, 0.3)

    def feature_wall(self) -> Material:
        feature, tint = self.one(self.taste.features), blend(self.accents[1], self.wall, 0.35)
        if feature in ("none", "paint"):
            return plain("wall", self.wall if feature == "none" else tint, 0.85)
        colors = {
            "brick": (self.one("8c6452 80594b d9d5cd"), "b9b2a6"),
            "concrete": (darker(self.wall, 0.14), darker(self.wall, 0.3)),
        }
        paper = (self.wall, blend(tint, self.wall, 0.4), blend("7d8a68", self.wall, 0.5))
        return textured(feature, colors.get(feature, paper), 0.85, self.seed % 16)

    def rug(self) -> Material:
        pattern, (first, second, third) = self.one(self.taste.rugs), self.accents
        neutral = self.one("c9b896 b5b0a6 d6cfc0")
        colors = {
            "persian": (
                self.one(f"8a2f2a 9c4a35 {first}"),
                self.one(f"232c45 {darker(second, 0.3)}"),
                "d9c9a5",
            ),
            "berber": (self.ground, darker(third, 0.45)),
            "kilim": (blend(first, neutral, 0.3), self.ground, blend(second, neutral, 0.3)),
            "bordered": (
                blend(neutral, first, self.dice.pick(0, 0.1, 0.6)),
                darker(blend(neutral, second, 0.4), 0.2),
            ),
            "distressed": (neutral, blend(first, neutral, 0.45), self.ground),
        }
        return textured(pattern, colors[pattern], 1.0, self.dice.below(32))

    def palette(self) -> Palette:
        taste, dice, (first, second, third) = self.taste, self.dice, self.accents
        paint, floor = plain("paint", self.one(taste.paints), 0.4), self.floor()
        metal, tiles = _METALS[self.one(taste.metals)], self.finish(taste.tiles, 0.18)
        floor_tiles, white = self.finish(taste.floor_tiles, 0.32), plain("paint", "eeede8", 0.38)
        trim = self.wood if dice.chance(0.25 if self.wild else 0.08) else white
        linen = self.one("f6ecda f3eee4 efe2c8")
        sheets = blend("eeece7", third, dice.pick(0, 0, 0.3))
        return Palette(
            wood=self.wood,
            other_wood=timber(
                darker(self.one(taste.woods), dice.pick(0, 0.25)), 0.45, seed=8 + self.seed % 8
            ),
            carcass=paint if dice.chance(taste.painted) else self.wood,
            paint=paint,
            metal=metal,
            stone=textured(
                "marble", dice.pick(("ebe9e4", "8f8d8c"), ("ebe9e4", "a89880"), ("2c2d2f", "9a9890")), 0.2
            ),
            upholstery=self.cover(self.one(taste.upholstery)),
            accent=self.cover(dice.pick(first, second, self.one(taste.upholstery))),
            cushions=(fabric(first), self.printed(second), self.printed(first), fabric(self.ground)),
            bedding=self.printed(blend(dice.pick(first, second), self.ground, dice.pick(0.1, 0.35, 0.8))),
            sheets=plain("cotton", sheets, 0.85),
            curtain=self.printed(blend(second, self.ground, dice.pick(0.1, 0.5, 0.9))),
            towel=textured("pile", (blend(first, "eeece7", dice.pick(0.1, 0.4, 1)),), 1.0),
            shade=glowing(
                textured("lampshade", (linen, blend(linen, "9c7c50", 0.4)), 0.9, self.seed % 8), 1.1
            ),
            colors=(self.ground, first, second, third),
            rugs=(self.rug(), self.rug()),
            art=tuple(taste.art.split()),
            seed=self.seed,
            fronts=self.wood
            if dice.chance(0.45 if self.wild else 0.3)
            else plain("paint", self.one(taste.paints), 0.35),
            worktop=self.finish(taste.worktops, 0.25),
            appliance=dice.pick(
                materials.STEEL,
                materials.STEEL,
                materials.WHITE,
                materials.WHITE,
                plain("enamel", "1d1e20", 0.25),
            ),
            tap=dice.pick(materials.CHROME, materials.CHROME, metal),
            front_style=self.one(taste.fronts),
            handle_style=self.one(taste.handles),
            living_floor=floor,
            bedroom_floor=self.carpet() if dice.chance(0.3) else floor,
            kitchen_floor=floor if floor.roughness < 0.9 and dice.chance(0.45) else floor_tiles,
            bathroom_floor=floor_tiles,
            wall_paint=plain("wall", self.wall, 0.85),
            feature_wall=self.feature_wall(),
            tiles=tiles,
            splashback=self.finish(taste.tiles, 0.15),
            ceiling=plain("ceiling", "f1f0ec", 0.9),
            trim=trim,
            door=self.wood if dice.chance(0.3) else trim,
            window_frame=materials.IRON if metal is materials.IRON and dice.chance(0.5) else trim,
        )
