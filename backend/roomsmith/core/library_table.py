"""The table in which the user corrects a library, as it comes back from a spreadsheet."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from .errors import InputError
from .names import plain_name
from .room_json import UNITS

Row = dict[str, str]

SIZE_COLUMNS = ("width", "depth", "height")
COLUMNS = (
    "id",
    "name",
    "category",
    "like",
    *SIZE_COLUMNS,
    "front",
    "up",
    "author",
    "licence",
    "source",
    "note",
)
_NEEDED = COLUMNS[:-2]
_UNNAMED = "unnamed column"
_SPELLINGS = {"license": "licence"}
_LENGTH = re.compile(rf"(\d{{0,20}}[.,]?\d{{1,20}}(?:e[+-]?\d\d?)?)\s*({'|'.join(UNITS)})?")
_FORMULA = re.compile(r"'*[=+\-@]")  # a spreadsheet runs a cell that starts so, unless it has a leading '


def table_bytes(rows: Iterable[Row]) -> bytes:
    """Columns that the user has added follow ours."""
    rows = list(rows)
    columns = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
    text = io.StringIO()
    for line in (columns, *([row.get(column, "") for column in columns] for row in rows)):
        # By default, LibreOffice also splits at a semicolon that is not in quotes.
        writer = csv.writer(text, quoting=csv.QUOTE_ALL if ";" in "".join(line) else csv.QUOTE_MINIMAL)
        writer.writerow([f"'{cell}" if _FORMULA.match(cell) else cell for cell in line])
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark to read UTF-8


def metres_in(cell: str) -> float:
    """0 if the cell holds no length."""
    match = _LENGTH.fullmatch(cell.lower())
    if match is None or (match[2] == "mm" and re.search(r"[.,]\d{3}$", match[1])):  # thousands, or not?
        return 0.0
    return float(match[1].replace(",", ".")) * UNITS[match[2] or "m"]


def read_table(path: Path) -> dict[int, Row]:
    """The rows that are not empty, by their number in a spreadsheet."""
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
        return _rows(text)
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror}. Run `roomsmith library add` to write it again."
        ) from error
    except UnicodeError as error:
        raise InputError(f'{path}: is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except csv.Error as error:
        raise InputError(f'{path}: is not a CSV table ({error}). Save it as "CSV UTF-8".') from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _rows(text: str) -> dict[int, Row]:
    # The header is the line with the column `category`. It shows the separator; titles may precede it.
    header = re.search(
        r"""([,;\t|])["' ]*category["' ]*(?:[,;\t|\r\n]|$)""", text, re.IGNORECASE
    ) or re.search(r"""category["' ]*([,;\t|])""", text, re.IGNORECASE)
    if header is None:
        raise InputError(f"has no header with the column 'category'. Restore it: {','.join(COLUMNS)}")
    columns: list[str] = []
    rows = {}
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=header[1], skipinitialspace=True, strict=True)
    for number, line in enumerate(lines, 1):
        cells = [
            cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in map(str.strip, line)
        ]
        if not columns:
            columns = _columns(cells) if "category" in map(plain_name, cells) else []
        elif any(cells[len(columns) :]):
            raise InputError(
                f"row {number} has more cells than the header. Quote text that holds {header[1]!r}."
            )
        elif any(cells):
            row = rows[number] = dict(zip(columns, cells + [""] * len(columns), strict=False))
            row["id"] = unicodedata.normalize("NFC", row["id"].lower())
    if not columns:
        raise InputError(f"has no header. Restore it: {','.join(COLUMNS)}")
    unused = {c for c in columns if c.startswith(_UNNAMED) and not any(row[c] for row in rows.values())}
    return {number: {c: cell for c, cell in row.items() if c not in unused} for number, row in rows.items()}


def _columns(cells: list[str]) -> list[str]:
    plain = [_SPELLINGS.get(name, name) for name in map(plain_name, cells)]
    columns = [name if name in COLUMNS else cell for name, cell in zip(plain, cells, strict=True)]
    for column in COLUMNS:
        if columns.count(column) > 1:
            raise InputError(f"has the column {column!r} twice. Remove one.")
        if column in _NEEDED and column not in columns:
            near = get_close_matches(column, [name for name in plain if name not in COLUMNS], n=1)
            remedy = f"Rename {near[0]!r}." if near else "Put it back."
            raise InputError(f"has no column {column!r}. {remedy}")
    # What the user keeps under no heading, or under one twice, is to survive the next import.
    first = {column: number for number, column in reversed(list(enumerate(columns)))}
    return [c if c and first[c] == n else f"{c or _UNNAMED} ({n + 1})" for n, c in enumerate(columns)]
