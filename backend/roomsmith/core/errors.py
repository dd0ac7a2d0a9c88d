"""The errors that users are meant to read: each names the thing, the cause and the remedy."""

from collections.abc import Collection
from difflib import get_close_matches


class RoomsmithError(Exception):
    """A failure with a message for the user. Commands exit with status 1."""


class InputError(RoomsmithError):
    """The user's input is at fault. Commands exit with status 2, the server answers 400."""


def unknown_name(kind: str, name: object, known: Collection[str]) -> InputError:
    """The error for a name that is not on a list, with the nearest one that is."""
    nearest = get_close_matches(str(name), known, n=1)
    remedy = f"Did you mean {nearest[0]!r}?" if nearest else f"Use one of: {', '.join(known)}."
    return InputError(f"unknown {kind} {str(name)[:80]!r}. {remedy}")
