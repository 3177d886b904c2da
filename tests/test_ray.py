"""A folder job on a real cluster of two nodes, both on the loopback interface."""

import os
import signal
import subprocess
import sys
import time

import pytest
from test_folders import HARD, OTHER, PROGRAM, contents, make

pytestmark = pytest.mark.slow

# Outside cluster mode, which is the default on Linux alone, Ray keeps to 127.0.0.1.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
START = """
import sys
from ray.cluster_utils import Cluster

node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
cluster = Cluster(True, head_node_args=node | {"include_dashboard": False})
cluster.add_node(**node)
print(cluster.address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def cluster():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", START], env=os.environ | LOOPBACK, **pipes
    ) as head:
        yield head.stdout.readline().strip(), head.pid


def busy_workers(ancestor):
    """The workers of our own cluster that are in the middle of a batch."""
    listing = subprocess.check_output(["ps", "-eo", "pid=,ppid=,args="], text=True)
    rows = [line.split(maxsplit=2) for line in listing.splitlines()]
    parents = {int(pid): int(parent) for pid, parent, _ in rows}

    def is_ours(pid):
        return pid == ancestor or (pid in parents and is_ours(parents[pid]))

    return [int(p) for p, _, name in rows if name.startswith("ray::Worker.run") and is_ours(int(p))]


def test_the_output_is_that_of_a_local_run_even_if_a_worker_is_killed(command, cluster, tmp_path):
    address, head = cluster
    files = {f"{n}.md": f"In block {n}: {HARD}\nIn flat {n}: {OTHER}" for n in range(60)}
    source = make(tmp_path / "in", files)
    assert command("ctrlsimp", source, "-o", tmp_path / "local", "--no-cache").returncode == 0

    job = [PROGRAM, source, "-o", tmp_path / "ray", "--ray", address, "--no-cache"]
    with subprocess.Popen(job, env=os.environ | LOOPBACK) as process:
        while not (workers := busy_workers(head)):
            assert process.poll() is None
            time.sleep(0.1)
        os.kill(workers[0], signal.SIGKILL)
    assert process.returncode == 0
    assert contents(tmp_path / "ray") == contents(tmp_path / "local") != contents(source)
