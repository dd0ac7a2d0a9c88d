"""The entries of a JSON or JSON Lines file, one at a time, so that memory does not grow with the file."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from .errors import InputError
from .room_json import MAX_OBJECTS, MAX_POINTS

MAX_TEXT = 8 * 2**20  # characters of one room; at every other limit, one has under 3 million
NOT_TEXT = "is not UTF-8 or UTF-16 text. Save it as JSON in UTF-8."
_TOO_LONG = (
    f"a room's text is over the limit of {MAX_TEXT >> 20} MiB. A room may have {MAX_POINTS:,} outline points "
    f"and {MAX_OBJECTS:,} objects: simplify or split it."
)
_STEP = 2**20
_BLANK = re.compile(r"[\s\ufeff]*")
_UNDECODED = re.compile("[\ud800-\udfff]")  # what "surrogateescape" leaves for bytes that are not text
_ANSWER = re.compile(r'\{\s*"rooms"\s*:\s*(?=\[)')  # the server's answer, saved as it came

Entry = tuple[str, Any]  # the words that locate it in the file, and its value or its InputError


def lines_of(text: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_TEXT), ""), 1):
        place = f"line {number}: "
        if len(line) == MAX_TEXT and not line.endswith("\n"):
            yield place, InputError(_TOO_LONG)
            while line and not line.endswith("\n"):
                line = text.readline(_STEP)
        elif number == 1 and line.strip() in ("{", "["):
            raise InputError("its JSON runs over several lines. Give the file the ending .json.")
        elif (cursor := _Cursor(line.rstrip())).next_mark():
            try:
                yield place, cursor.only_value("Put each room on a line of its own.")
            except InputError as error:
                yield place, error


def entries_of(text: TextIO) -> Iterator[Entry]:
    """Of a list, or the one value that the file holds."""
    cursor = _Cursor("", text)
    if not cursor.next_mark():
        return
    if answer := _ANSWER.match(cursor.text, cursor.at):
        cursor.at = answer.end()
    if not cursor.take("["):
        yield "", cursor.only_value("One room a line needs the ending .jsonl.")
        return
    number = 0
    try:
        while not cursor.take("]"):
            if number and not cursor.take(","):
                raise cursor.broken("Expecting ',' or ']'")
            yield f"entry {number + 1}: ", cursor.value()
            number += 1
        if (answer and not cursor.take("}")) or cursor.next_mark():
            raise cursor.broken("More follows the list of rooms")
    except InputError as error:
        if not number:
            raise
        yield "", InputError(f"{error} Nothing after that was read.")


class _Cursor:
    """A place in a text, of which one room's worth is held."""

    def __init__(self, text: str, rest: TextIO | None = None) -> None:
        self.text, self.at, self._rest = text, 0, rest
        self._lines = self._columns = 0  # that came before `text`
        self._whole_file = rest is not None

    def next_mark(self) -> str:
        """Moves past blanks. Empty at the end."""
        while True:
            self.at = _BLANK.match(self.text, self.at).end()  # type: ignore[union-attr]
            if self._rest is None or len(self.text) - self.at > MAX_TEXT:
                return self.text[self.at : self.at + 1]
            self._lines, self._columns = self._place(self.at)
            more = self._rest.read(wanted := MAX_TEXT + _STEP - len(self.text) + self.at)
            self.text, self.at = self.text[self.at :] + more, 0
            self._rest = self._rest if len(more) == wanted else None

    def take(self, mark: str) -> bool:
        found = self.next_mark() == mark
        self.at += found
        return found

    def value(self) -> Any:
        """Returns an InputError if only this value is bad, and raises one if its end cannot be found."""
        self.next_mark()
        start, repeated = self.at, []

        def fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            if len(found := dict(pairs)) < len(pairs):
                repeated.append(Counter(key for key, _ in pairs).most_common(1)[0][0])
            return found

        try:
            value, self.at = json.JSONDecoder(object_pairs_hook=fields).raw_decode(self.text, start)
        except json.JSONDecodeError as error:
            cut_short = error.pos - start > MAX_TEXT - 10 or error.msg.startswith("Unterminated")
            if self._rest and cut_short:
                raise InputError(_TOO_LONG) from None
            self.at = error.pos
            raise self.broken(error.msg) from None
        except (RecursionError, ValueError):
            raise InputError(
                "the JSON is nested too deeply or holds an endless number. Correct it."
            ) from None
        if self.at - start > MAX_TEXT:
            return InputError(_TOO_LONG)
        if not self.text.isascii() and _UNDECODED.search(self.text, start, self.at):
            return InputError(NOT_TEXT)
        if repeated:
            return InputError(f"the key {repeated[0][:60]!r} stands twice in one object. Join or remove one.")
        return value

    def only_value(self, remedy: str) -> Any:
        value = self.value()
        if self.next_mark():
            raise self.broken("Extra data", remedy)
        return value

    def broken(self, cause: str, remedy: str = "Correct it.") -> InputError:
        if _UNDECODED.match(self.text, self.at):
            return InputError(NOT_TEXT)
        lines, columns = self._place(self.at)
        line = f"line {lines + 1}, " if self._whole_file else ""
        ahead = self.text[self.at : self.at + 16]
        found = repr(ahead) if ahead else "the end"
        if ahead[:1] in ("/", "#"):
            remedy = "JSON has no comments: remove it."
        elif ahead[:1] in ("]", "}") and self.text[: self.at].rstrip().endswith(","):
            remedy = "Remove the comma before it."
        return InputError(
            f"broken JSON at {line}column {columns + 1}: {cause.removesuffix(' at')} at {found}. {remedy}"
        )

    def _place(self, at: int) -> tuple[int, int]:
        lines = self.text.count("\n", 0, at)
        return self._lines + lines, at - self.text.rfind("\n", 0, at) - 1 + (0 if lines else self._columns)
