import os
import subprocess
import sys

import pytest

from roomsmith.core.errors import InputError
from roomsmith.core.files import whole_file, write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "out.json").write_text("old")
    return tmp_path / "out.json"


def run_on(path, code):
    start = "import os, sys, pathlib; from roomsmith.core.files import *; path = pathlib.Path(sys.argv[1])\n"
    return subprocess.run([sys.executable, "-c", start + code, path], capture_output=True, text=True)


def test_an_interrupt_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), whole_file(old) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


def test_a_kill_leaves_the_old_file(old):
    assert (
        run_on(old, "with whole_file(path) as draft: draft.write_text('half'); os._exit(9)").returncode == 9
    )
    assert old.read_text() == "old"


@posix
def test_a_full_disk_is_named_and_leaves_the_old_file(old):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert "Free some space" in run_on(old, f"{limit}; write_whole(path, 'x' * 10_000)").stderr
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o600)
    (link := old.with_name("link.json")).symlink_to(old)
    write_whole(link, "new")
    assert link.is_symlink() and old.read_text() == "new" and old.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can write another's file")
def test_a_file_keeps_its_owner(old):
    os.chown(old, 1234, 1234)
    write_whole(old, "new")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 1234)


def test_of_two_writers_the_later_one_leaves_its_file_whole(old):
    with whole_file(old) as slow:
        slow.write_text("the slow one's")
        write_whole(old, "the quick one's, which is longer")
    assert old.read_text() == "the slow one's" and list(old.parent.iterdir()) == [old]


@posix
@pytest.mark.parametrize("name", [".", "pipe", "loop", "out.json/below.json", "x" * 300])
def test_a_place_that_cannot_take_a_file_is_refused_before_the_work(old, name):
    os.mkfifo(old.with_name("pipe"))
    old.with_name("loop").symlink_to("loop")
    with pytest.raises(InputError, match="cannot be written"), whole_file(old.parent / name):
        pytest.fail("the work began")
