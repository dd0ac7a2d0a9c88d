"""Starts two Ray nodes, runs `roomsmith dataset OUT ...` on them, and kills one while it holds a room."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == ["lo"]
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

from ray.cluster_utils import Cluster  # noqa: E402 (it reads the environment as it loads)


def renders(raylet):
    return any("roomsmith.dataset.worker" in " ".join(child.cmdline()) for child in raylet.children(True))


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    os.environ["RAY_TMPDIR"] = scratch
    small = {"num_cpus": 1, "object_store_memory": 100 * 2**20, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(initialize_head=True, head_node_args=small | {"include_dashboard": False})
    second = cluster.add_node(**small)
    raylet = psutil.Process(second.all_processes["raylet"][0].process.pid)
    run = subprocess.Popen(
        [sys.executable, "-m", "roomsmith", "dataset", *sys.argv[1:], "--ray", cluster.address]
    )
    while run.poll() is None and not (any(Path(sys.argv[1]).glob("rooms/0*")) and renders(raylet)):
        time.sleep(0.02)
    # Frozen first, the node is sure to be left holding a room.
    doomed = [raylet, *raylet.children(recursive=True)]
    for process in doomed[1:]:
        process.suspend()
    time.sleep(1)
    for process in doomed:
        process.kill()
    status = run.wait()
    cluster.shutdown()
sys.exit(status)
