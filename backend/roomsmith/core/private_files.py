"""Files that hold a token."""

from pathlib import Path

from .files import whole_file


def write_private(path: Path, text: str) -> None:
    """Only its owner can read the file, from the moment that it exists."""
    with whole_file(path) as draft:
        draft.unlink()
        draft.touch(0o600, exist_ok=False)
        draft.write_text(text, encoding="utf-8")
