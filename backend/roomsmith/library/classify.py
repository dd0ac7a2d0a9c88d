"""Which categories an asset may be of, by the words around it, and which of them its size bears out."""

import math
import re
from dataclasses import dataclass

from ..core.categories import CATEGORIES, Size
from .importers.found import Found
from .vocabulary import OTHER_PHRASES, OTHER_PLACES, OTHER_THINGS, OUTDOORS, SETTINGS, UNPLACED, WORDS

_UNLIKELY = 0.03  # the misfit that each step down a word's list of meanings is worth
_FAVOURED = 0.08
_MISPLACED = 0.6  # a floor piece that its source hangs up, or the reverse
_ALWAYS_HUNG = ("wall_cabinet", "wall_shelf", "ceiling_lamp", "picture", "clock")
_HUNG = 1.0  # metres: what starts higher up does not stand on the floor


@dataclass(frozen=True, slots=True)
class Clue:
    costs: dict[str, float]  # the possible categories, with how much speaks against each apart from size
    basis: str  # for the user: where they come from, or why there are none
    stated: bool = False  # the user or the source names the category itself, so no size overrules it


def _singular(word: str) -> str:
    if word.endswith("shelves"):
        return word[:-3] + "f"
    if word.endswith(("ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def _words(text: str) -> tuple[str, ...]:
    """ "SM_DiningChairs02" gives sm, dining, chair."""
    spaced = re.sub(r"(?<=[a-zA-Z][a-z])(?=[A-Z][a-zA-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", text)
    return tuple(_singular(word) for word in re.findall(r"[^\W\d_]+", spaced.lower()))


_PHRASES = {_words(phrase.replace(" ", gap)): names for gap in ("", " ") for phrase, names in WORDS.items()}
_NAMES = {_words(name): name for name in CATEGORIES}


def _meaning(text: str) -> tuple[str, ...] | None:
    """The categories that a name can mean: None if it says nothing, and none if it names something else."""
    words = _words(text)
    # In English the last noun is the thing ("table lamp"), up to any "with cushion".
    words = next((words[:i] for i, word in enumerate(words) if i and word in ("with", "on", "for")), words)
    if not OTHER_PLACES.isdisjoint(words) or any(phrase in " ".join(words) for phrase in OTHER_PHRASES):
        return ()
    spans = [
        (a, b) for b in range(len(words), 0, -1) for a in range(max(b - 3, 0), b) if words[a:b] in _PHRASES
    ]
    if not spans:
        return None
    # "sofa_light_grey" is no lamp.
    start, end = next(((a, b) for a, b in spans if words[a:b] != ("light",)), spans[0])
    return () if not OTHER_THINGS.isdisjoint(words[end : end + 1]) else _PHRASES[words[start:end]]


def clue_for(found: Found, folders: tuple[str, ...]) -> Clue:
    if found.category:
        return Clue({found.category: 0.0}, "its label", stated=True)
    groups = [("its catalogue", group) for group in found.groups]
    places = [("its folder", folder) for folder in folders]
    by_name = _meaning(found.name)
    for basis, text in (groups + places)[:1]:
        # A folder called "nightstand" settles it, but "chairs" also holds the armchair.
        name = _NAMES.get(_words(text))
        if name and not (by_name and name not in by_name and set(by_name) <= set(_meaning(text) or ())):
            return Clue({name: 0.0}, basis, stated=True)
    if by_name == () or (by_name is None and not UNPLACED.isdisjoint(_words(found.name))):
        return Clue({}, "its name is that of something with no category")
    marks = {word for text in (*found.tags, *found.groups) for word in _words(text)}
    if marks & OUTDOORS and "indoor" not in marks:
        return Clue({}, "it is marked as being for outdoors")
    texts = [("its name", found.name), *groups, *(("its tags", tag) for tag in found.tags), *places]
    meanings = [(basis, meaning) for basis, text in texts if (meaning := _meaning(text))]
    if not meanings:
        return Clue({}, "no word in its name, tags or folders gives a category")
    basis, names = meanings[0]
    around = {word for _, text in texts for word in _words(text)}
    favoured = {name for word in around & SETTINGS.keys() for name in SETTINGS[word]}
    favoured |= {meaning[0] for _, meaning in meanings[1:] if len(meaning) == 1}
    costs = {
        name: _UNLIKELY * min(rank, 2) - _FAVOURED * (name in favoured) + _misplaced(name, found.elevation)
        for rank, name in enumerate(names)
    }
    return Clue(costs, basis)


def _misplaced(category: str, elevation: float | None) -> float:
    if elevation is None:
        return 0.0
    mounts = CATEGORIES[category].mounts
    if elevation >= _HUNG:
        return _MISPLACED * (mounts == ("floor",)) + _FAVOURED * (mounts == ("surface",))
    return _MISPLACED * (category in _ALWAYS_HUNG and elevation == 0)


def misfit(size: Size, category: str) -> float:
    """How far a size lies outside the category's range: 0 within it, about 0.5 for double in one length."""
    limits = CATEGORIES[category]
    total = 0.0
    for length, low, high in zip(size, limits.smallest, limits.largest, strict=True):
        slack = 0.03 + 0.03 * max(limits.smallest)  # so that a thin side may be several times as thick
        beyond = math.log((length + slack) / (min(max(length, low), high) + slack))
        total += beyond**2 + 0.002 * math.log((length + slack) / (math.sqrt(low * high) + slack)) ** 2
    return total
