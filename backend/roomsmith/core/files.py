"""Writing files whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, RoomsmithError

MAX_PIXELS = 100_000_000  # of any picture that is read or written
DRAFT_PREFIX = ".part-"  # how `whole_file` names what it has not finished


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a new file beside `path`, with its suffix, that takes its place if the block succeeds.

    The file is made on entry, so enter before long work: an unwritable place is then refused at once.
    """
    target = Path(os.path.realpath(path))  # through a link, not over it
    draft = target.parent / f"{DRAFT_PREFIX}{secrets.token_hex(6)}{path.suffix}"
    try:
        if os.path.lexists(target) and not target.is_file():  # replacing a device would destroy it
            raise OSError(errno.EINVAL, "it is a folder" if target.is_dir() else "it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
        if target.exists():
            _inherit(draft, target.stat())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Choose another place.") from error
    try:
        yield draft
        try:
            draft.replace(target)
        except PermissionError as error:  # Windows, while another program has the file open
            raise InputError(
                f"{path}: cannot be replaced: {error.strerror}. Close it, and run again."
            ) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise RoomsmithError(f"{path}: {error.strerror}. Free some space and run again.") from error
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _inherit(draft: Path, old: os.stat_result) -> None:
    with suppress(AttributeError, OSError):  # Windows has no owners, and only root may give a file away
        os.chown(draft, old.st_uid, old.st_gid)
    with suppress(OSError):  # nor does every file system have modes
        draft.chmod(old.st_mode | 0o200)


def same_file(first: Path, second: Path) -> bool:
    """Through links and other spellings too."""
    try:
        return first.samefile(second)
    except OSError:
        return False


def write_whole(path: Path, content: str | bytes) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
