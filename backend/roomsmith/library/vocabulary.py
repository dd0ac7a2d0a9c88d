"""The English words for things in a room. Each names the categories that it can mean, the likeliest first."""

from ..core.categories import CATEGORIES

_MEANINGS = {
    "double_bed single_bed": "bed, bedstead, bed frame",
    "double_bed": "king bed, queen bed, king size bed, queen size bed",
    "single_bed": "twin bed, day bed, daybed, bunk bed, child bed, kids bed",
    "nightstand": "night stand, night table, bedside, bedside table, bedside cabinet, bed side table",
    "wardrobe": "closet, armoire",
    "dresser": "chest, chest of drawers, drawer chest, commode, tallboy",
    "dresser counter nightstand": "drawers",
    "dressing_table": "vanity table, makeup table",
    "washbasin dressing_table": "vanity",
    "desk": "desk table, writing table, computer table, office table, workstation, bureau",
    "office_chair": "desk chair, swivel chair, task chair, computer chair, gaming chair",
    "chair armchair office_chair": "chair",
    "chair": "dining chair, kitchen chair, folding chair",
    "armchair": "arm chair, lounge chair, easy chair, club chair, wing chair, recliner, rocking chair",
    "stool": "barstool, bar chair",
    "ottoman": "pouf, pouffe, puff, footstool, footrest, beanbag, bean bag",
    "sofa corner_sofa armchair": "sofa, couch, settee, loveseat, love seat, divan, sofa bed",
    "corner_sofa": "sectional, sectional sofa, corner couch, l sofa, l shaped sofa",
    "dining_table coffee_table side_table console_table desk": "table",
    "dining_table": "dinner table, kitchen table",
    "coffee_table": "tea table, cocktail table",
    "side_table": "end table, lamp table, accent table",
    "console_table": "console, hall table, sofa table",
    "tv_stand": "tv cabinet, tv unit, tv bench, tv table, tv console, television cabinet, television stand, "
    "media console, media unit, lowboard",
    "bookshelf": "bookcase, book case, book shelf, shelving",
    "bookshelf wall_shelf": "shelf",
    "wall_shelf": "floating shelf",
    "cabinet counter wall_cabinet wardrobe": "cabinet, cupboard",
    "cabinet": "sideboard, credenza, buffet, locker, vitrine, filing cabinet",
    "counter": "countertop, worktop, island, kitchen island, base cabinet, lower cabinet",
    "wall_cabinet": "upper cabinet, wall cupboard, medicine cabinet",
    "table_lamp floor_lamp ceiling_lamp": "lamp",
    "table_lamp": "desk lamp, bedside lamp, desk light",
    "floor_lamp": "standing lamp, floor light, uplight",
    "ceiling_lamp": "ceiling light, pendant, pendant lamp, pendant light, hanging lamp, hanging light, "
    "chandelier, chandelier lamp",
    "ceiling_lamp table_lamp floor_lamp": "light",
    "plant": "houseplant, cactus, succulent, orchid, fern, ficus, bonsai, monstera, yucca, flower pot",
    "trash_can": "trashcan, trash, bin, dustbin, wastebasket, waste basket, garbage can",
    "kitchen_sink washbasin": "sink, sink cabinet",
    "washbasin": "wash basin, lavatory, bathroom sink, washstand",
    "stove": "cooker, kitchen range, gas range",
    "refrigerator": "fridge",
    "dishwasher": "dish washer",
    "washing_machine": "washer",
    "toilet": "wc, water closet",
    "bathtub": "bath, tub",
    "rug": "carpet, bathmat, bath mat, doormat",
    "tv": "television",
    "monitor": "computer screen, desktop, imac",
    "laptop": "macbook",
    "microwave": "microwave oven",
    "cup": "mug, teacup",
    "pillow": "cushion",
    "picture": "painting, poster, picture frame, photo frame, artwork, wall art",
    "curtain": "drape, blind",
}

WORDS: dict[str, tuple[str, ...]] = {name.replace("_", " "): (name,) for name in CATEGORIES} | {
    phrase.strip(): tuple(names.split())
    for names, phrases in _MEANINGS.items()
    for phrase in phrases.split(",")
}

# After a word of ours, these make it another thing: a table fan, a towel rack.
OTHER_THINGS = {
    "box", "brush", "bulb", "cake", "control", "cover", "dispenser", "door", "extension", "fan", "faucet",
    "freezer", "handle", "head", "holder", "hook", "house", "knob", "paper", "rack", "rail", "remote", "rod",
    "switch", "tap", "tennis",
}  # fmt: skip
# Things with no category here, which their tags would pass off as one: a hood is tagged "cooker".
UNPLACED = {
    "candle", "cot", "crib", "dryer", "fryer", "futon", "hammock", "hood", "horse", "lantern", "mattress",
    "oven", "projector", "room", "spotlight", "workbench",
}  # fmt: skip
OUTDOORS = {"outdoor", "exterior"}
# Anywhere in a name, these say that it does not belong in the rooms that we furnish.
OTHER_PLACES = {
    "baby", "barbecue", "beach", "camping", "changing", "children", "doll", "football", "garden", "hospital",
    "mezzanine", "outdoor", "park", "picnic", "pool", "porch", "sconce", "street", "toy", "traffic",
}  # fmt: skip
OTHER_PHRASES = (
    "wall lamp",
    "wall light",
    "shower curtain",
    "high chair",
    "child chair",
    "deck chair",
    "track light",
)

# A word anywhere around an asset that favours some of the categories that its name allows.
SETTINGS = {
    "kitchen": ("counter", "wall_cabinet", "kitchen_sink"),
    "bathroom": ("washbasin",),
    "bedroom": ("wardrobe", "dressing_table", "dresser"),
    "office": ("office_chair",),
    "dining": ("chair", "dining_table"),
    "corner": ("corner_sofa",),
    "double": ("double_bed",),
    "single": ("single_bed",),
}
