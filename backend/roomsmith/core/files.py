"""Writing files whole or not at all."""

import errno
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, RoomsmithError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a new file beside `path`, with its suffix, that takes its place if the block succeeds.

    The file is made on entry, so enter before long work: an unwritable place is then refused at once.
    """
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f".part-{secrets.token_hex(6)}{path.suffix}")
    try:
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
        if target.exists():
            draft.chmod(target.stat().st_mode | 0o200)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Choose another place.") from error
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise RoomsmithError(f"{path}: {error.strerror}. Free some space and run again.") from error
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
