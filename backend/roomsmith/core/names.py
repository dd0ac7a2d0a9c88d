"""Names as people type them."""

import re
import unicodedata
from collections.abc import Collection

from .errors import unknown_name


def plain_name(name: str) -> str:
    """ "Living Room" and "living-room" both give "living_room"."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().lower())


def known_name(kind: str, name: object, known: Collection[str]) -> str:
    """The entry of `known` that `name` spells, or an InputError that offers the nearest."""
    plain = plain_name(str(name))
    if plain not in known:
        raise unknown_name(kind, plain, known)
    return plain
