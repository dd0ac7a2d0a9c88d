"""What each style chooses from. Choices are separated by spaces; one given twice is twice as likely."""

from dataclasses import dataclass, fields, replace

from .colors import from_hsv
from .dice import Dice


@dataclass(frozen=True, slots=True)
class Taste:
    woods: str
    floor_woods: str
    floors: str  # patterns, for living rooms
    paints: str  # of furniture and kitchen fronts
    walls: str
    features: str  # of one wall: none, paint, brick, concrete or a wallpaper's pattern
    upholstery: str
    leathers: str
    accents: str
    prints: str  # patterns, for cushions, bedding and curtains
    metals: str
    worktops: str  # pattern:ground:figure, or wood
    tiles: str  # pattern:tile:grout
    floor_tiles: str
    fronts: str
    handles: str
    rugs: str
    art: str
    painted: float  # the chance that chests and wardrobes are painted
    leather: float  # the chance of a leather sofa


TASTES = {
    "scandinavian": Taste(
        woods="d9bd94 d2b083 e0c9a6 c9a474",
        floor_woods="d8c0a0 cdb08a e0cfb4",
        floors="planks planks planks herringbone",
        paints="ecebe6 e6e4dd b7c0b4 aeb8bf",
        walls="eeece7 e9e6df dfe2df e4e0d8",
        features="none none paint",
        upholstery="a9a9a6 c9c4b9 85898c 8b9aa3",
        leathers="b07a48",
        accents="d1a348 7e9aa8 8fa48c c99a8c 45525e b9b2a4",
        prints="weave weave stripes geometric plaid",
        metals="iron steel brass",
        worktops="wood wood marble:eceae6:a5a5a5",
        tiles="subway:efefec:b5b5b2 tiles:ecece8:c4c4c0 tiles:c3d0cb:ecece8",
        floor_tiles="flags:b9b8b4:8f8e8a flags:d5d2cb:a8a59e",
        fronts="flat flat shaker",
        handles="knob edge bar",
        rugs="berber bordered distressed",
        art="shapes botanical landscape abstract",
        painted=0.5,
        leather=0.05,
    ),
    "modern": Taste(
        woods="7a5a42 a8896a 57483e b9a088",
        floor_woods="a8937c 8a7460 bcae9c",
        floors="planks planks flags herringbone",
        paints="eeeeec 3c3f43 b5b0a8 e4e2de",
        walls="ecebe9 dcdad6 d2cec7 e6e3de",
        features="none paint paint concrete",
        upholstery="55585c 8d8b88 d3cec5 34404f",
        leathers="232222 d9d4ca 6b625a",
        accents="23475a b5763a 39584c 9a9791 8a3b32 c2a878",
        prints="weave weave mottle geometric stripes",
        metals="chrome iron steel brass",
        worktops="marble:efeeec:8c8c90 granite:2b2b2d:55555a concrete:dddbd6:bdbab4",
        tiles="flags:e6e4e0:c4c2be flags:a5a39f:85837f flags:cfc5b6:aca292",
        floor_tiles="flags:626366:48494b flags:c9c6c0:a09d97",
        fronts="flat flat flat slatted",
        handles="bar edge",
        rugs="distressed bordered distressed",
        art="abstract skyline shapes",
        painted=0.55,
        leather=0.3,
    ),
    "mid_century": Taste(
        woods="9a6238 85532f a9703f 74492c",
        floor_woods="b98d5c c49d6d a87a4c",
        floors="planks herringbone",
        paints="e9e2d0 6f8f88 d5a848 dfd8c6",
        walls="ece5d6 e7dfcc dcdccd efeadf",
        features="none paint paint geometric",
        upholstery="38666b b98a32 6d7548 a3553a 9a948a",
        leathers="9a5a2c 6e3d20",
        accents="d19a2e 2c666c c0582e 70783c 2e3d55 d9c9a5",
        prints="weave mottle geometric geometric stripes",
        metals="brass brass iron",
        worktops="granite:e4ded2:a08c74 wood marble:ebe7df:a39a8c",
        tiles="tiles:9cc0b8:e9e6dd tiles:e6c9bb:efebe2 subway:ece6d6:bdb6a5",
        floor_tiles="granite:d9d2c4:8d7b68 chequer:e6e0d0:6f8a80",
        fronts="flat flat slatted",
        handles="knob bow edge",
        rugs="kilim berber persian",
        art="shapes shapes abstract botanical",
        painted=0.08,
        leather=0.25,
    ),
    "industrial": Taste(
        woods="8a6544 6d5038 9c7b58",
        floor_woods="86694e 6f5a48 9a8268",
        floors="planks concrete concrete",
        paints="34373a 4a5250 2d3742",
        walls="dcdad5 c9c7c2 e6e3dd",
        features="brick brick concrete",
        upholstery="56585a 6d6a60 3f4a4a",
        leathers="7a4526 54331f 2a2624",
        accents="9c4a2a 3b4d5c 5c6448 b08a42 77736c 2e2e30",
        prints="weave weave stripes plaid",
        metals="iron iron bronze",
        worktops="concrete:a3a19c:7d7b77 wood granite:2b2b2d:4d4d50",
        tiles="subway:ecebe6:4d4d4d subway:3d5650:c4c2ba flags:9a9894:6f6d6a",
        floor_tiles="concrete:97958f:73716c flags:55565a:3a3b3d",
        fronts="flat shaker",
        handles="bar bow",
        rugs="distressed persian kilim",
        art="skyline skyline abstract shapes",
        painted=0.25,
        leather=0.7,
    ),
    "traditional": Taste(
        woods="6a3b24 7d4a2a 54301f 96643a",
        floor_woods="9c6c42 80552f b08552",
        floors="planks herringbone herringbone",
        paints="ece6d6 e4dcc8 3d4f5e",
        walls="e9dfc8 ddd2b8 cfd6cc e6d9c8",
        features="none stripes floral paint",
        upholstery="c4b394 7a3532 4c5e4a a89878 3c4a63",
        leathers="5a2c1e 3f2a1e",
        accents="8a2e2c 27385a b8964e 44593f a87c68 6d7f96",
        prints="mottle floral stripes plaid",
        metals="brass bronze",
        worktops="granite:c4ad8a:5e4632 marble:ece8e0:9a9284 granite:2a2826:5e5648",
        tiles="flags:dfd2ba:bdb098 tiles:eee9dd:c9c2b2 subway:ece6d6:c4bca8",
        floor_tiles="chequer:e6e2d8:35353a flags:c9b597:9c8a70",
        fronts="raised raised shaker",
        handles="knob bow",
        rugs="persian persian bordered",
        art="landscape landscape meadow meadow botanical",
        painted=0.15,
        leather=0.25,
    ),
    "farmhouse": Taste(
        woods="b8905e a67c4e c4a070 94704c",
        floor_woods="b08e64 9c7a54 c0a47e",
        floors="planks",
        paints="ece8dc 9aa88f 8fa1ac e6dfcd",
        walls="efeadd e6e0d0 dde0d4 e9e2d6",
        features="none paint floral",
        upholstery="d4cab5 b9b09c 93a0a3 a39a86",
        leathers="8a5632",
        accents="6f8499 8a9a74 b0614a c9ab6a 4a5a6a a88c7c",
        prints="weave plaid stripes floral patchwork",
        metals="iron bronze brass",
        worktops="wood wood marble:ece9e2:a8a398",
        tiles="subway:efece4:bfbab0 tiles:e9e4d6:c0b9a8 subway:b4c2b4:ece9e0",
        floor_tiles="flags:b57a56:cfc0a8 flags:c4b8a2:988d78 chequer:e6e0d2:8a8d88",
        fronts="shaker shaker raised",
        handles="knob bow",
        rugs="bordered kilim persian",
        art="botanical landscape meadow",
        painted=0.55,
        leather=0.1,
    ),
    "japandi": Taste(
        woods="c7a67c b8956a 5e4a3a d0b690",
        floor_woods="cdb592 c0a57e",
        floors="planks",
        paints="d9d1c2 33312e c2b8a5",
        walls="e6dfd2 ddd5c5 ebe6dc",
        features="none none concrete paint",
        upholstery="d6cdbb bdb29d 9a9483",
        leathers="a67a50",
        accents="a5694a 77795c 3a3835 bfa583 8d8a7d 5c6668",
        prints="weave weave weave stripes",
        metals="iron bronze",
        worktops="concrete:dcd5c7:c0b7a5 granite:d9d3c7:a89e8c",
        tiles="flags:d9cfbd:bdb29e tiles:c9c4b2:e4dfd2",
        floor_tiles="flags:b5ab99:948a78 flags:6d6a65:55524e",
        fronts="flat slatted slatted",
        handles="edge knob",
        rugs="bordered bordered berber",
        art="shapes botanical abstract",
        painted=0.1,
        leather=0.05,
    ),
}


# Rooms store only "random/<number>", so what that draws from must not grow with TASTES.
_MIXED = ("scandinavian", "modern", "mid_century", "industrial", "traditional", "farmhouse", "japandi")


def any_taste(dice: Dice) -> Taste:
    """Each choice from another style, and colours that no decorator would put together."""

    def colors(saturation: float, darkest: float, lightest: float) -> str:
        return " ".join(
            from_hsv(dice.between(0, 1), saturation * dice.between(0.1, 1), dice.between(darkest, lightest))
            for _ in range(4)
        )

    mixed = Taste(*(getattr(TASTES[dice.pick(*_MIXED)], field.name) for field in fields(Taste)))
    tile = colors(0.4, 0.5, 0.92).split()[0]
    return replace(
        mixed,
        floors=f"{mixed.floors} pile flags",
        paints=f"{mixed.paints} {mixed.paints} 222224 f0f0ee {colors(0.6, 0.3, 0.9)}",
        walls=f"{mixed.walls} {colors(0.42, 0.6, 0.93)}",
        upholstery=f"{mixed.upholstery} {colors(0.7, 0.15, 0.8)}",
        accents=f"{mixed.accents} {colors(0.8, 0.2, 0.7)} {colors(0.55, 0.4, 0.9)}",
        prints="weave weave mottle stripes plaid geometric floral patchwork",
        tiles=f"{mixed.tiles} tiles:{tile}:dddddd",
        art="landscape meadow skyline abstract shapes botanical portrait",
    )
