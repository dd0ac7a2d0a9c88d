"""Ray runs only inside a network namespace that holds nothing but its own loopback."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs Ray")]
# Its own process ids too, so that nothing that Ray starts outlives the test.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def isolated(*command):
    if not (shutil.which("unshare") and shutil.which("ip")) or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs a network namespace")
    loopback = ["sh", "-c", 'ip link set lo up && "$@"', "sh"]
    command = [*ISOLATED, *loopback, sys.executable, *map(str, command)]
    return subprocess.run(command, capture_output=True, text=True, timeout=900)


def test_a_cluster_that_loses_a_node_ends_as_if_undisturbed(tmp_path, arguments, undisturbed, labels_in):
    result = isolated(Path(__file__).parent / "two_nodes.py", tmp_path, *arguments)
    assert result.returncode == 0, result.stderr
    assert "nodes: 2, workers: 2" in result.stderr
    assert "attempt 1 of 3" in result.stderr
    assert labels_in(tmp_path) == labels_in(undisturbed)


@pytest.mark.parametrize(("address", "message"), [("local", "starts none"), ("auto", "no Ray cluster")])
def test_no_cluster_is_started(tmp_path, arguments, address, message):
    result = isolated("-m", "roomsmith", "dataset", tmp_path / "set", *arguments, "--ray", address)
    assert result.returncode == 2
    assert message in result.stderr
    assert not (tmp_path / "set").exists()
