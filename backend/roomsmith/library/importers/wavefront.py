"""The text of OBJ and MTL files."""

import json
import re


def statement_lines(data: bytes) -> bytes:
    """One statement a line. Names are bytes in no stated encoding, and stay so."""
    text = data.decode(json.detect_encoding(data), errors="surrogateescape").encode(errors="surrogateescape")
    return re.sub(rb"\\[ \t]*\n", b" ", text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))


def with_decimal_points(numbers: bytes) -> bytes:
    """Some exporters follow the user's locale."""
    return numbers if b"." in numbers else numbers.replace(b",", b".")
